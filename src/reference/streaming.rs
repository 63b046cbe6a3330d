//! Writing a response piece by piece, and reading one line by line.

use std::convert::Infallible;

use axum::body::Body;
use futures_util::stream;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use crate::net;

/// Longer lines are an error, so that a peer that sends no line break cannot fill the memory.
const MAX_LINE_BYTES: usize = net::MAX_REQUEST_BYTES;

/// The writing end of a streamed response body.
pub struct Outlet(UnboundedSender<String>);

impl Outlet {
    pub fn send(&self, text: String) {
        // A reader that has left cancels the writer; see `body`.
        let _ = self.0.send(text);
    }
}

/// A body that `write` fills in the background. It is cancelled when the client hangs up.
pub fn body<F>(write: impl FnOnce(Outlet) -> F) -> Body
where
    F: Future<Output = ()> + Send + 'static,
{
    let (sender, mut receiver) = unbounded_channel();
    let writing = write(Outlet(sender.clone()));
    tokio::spawn(async move {
        tokio::select! {
            () = writing => {}
            () = sender.closed() => {}
        }
    });
    Body::from_stream(stream::poll_fn(move |context| {
        receiver
            .poll_recv(context)
            .map(|piece| piece.map(Ok::<_, Infallible>))
    }))
}

/// The complete lines of a response, as they arrive.
pub struct Lines {
    response: reqwest::Response,
    buffer: Vec<u8>,
    /// Where the next line starts in `buffer`.
    start: usize,
}

impl Lines {
    pub fn new(response: reqwest::Response) -> Self {
        Self {
            response,
            buffer: Vec::new(),
            start: 0,
        }
    }

    pub async fn next(&mut self) -> Result<Option<String>, String> {
        let mut searched = self.start;
        loop {
            if let Some(offset) = self.buffer[searched..]
                .iter()
                .position(|&byte| byte == b'\n')
            {
                let line = String::from_utf8_lossy(&self.buffer[self.start..searched + offset]);
                self.start = searched + offset + 1;
                return Ok(Some(line.trim_end().to_owned()));
            }
            self.buffer.drain(..std::mem::take(&mut self.start));
            searched = self.buffer.len();
            if searched > MAX_LINE_BYTES {
                return Err(format!("a line is longer than {MAX_LINE_BYTES} bytes"));
            }
            match self
                .response
                .chunk()
                .await
                .map_err(|error| net::causes(&error))?
            {
                Some(chunk) => self.buffer.extend_from_slice(&chunk),
                None => return Ok(None),
            }
        }
    }
}
