//! Writing a response piece by piece, and reading one line by line.

use std::convert::Infallible;
use std::io;

use axum::body::Body;
use futures_util::{TryStreamExt, stream};
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt, Lines};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio_util::io::StreamReader;

/// No more is read, so that a peer cannot fill the memory. The answer then counts as cut.
const MAX_ANSWER_BYTES: u64 = 64 << 20;

/// The writing end of a streamed response body.
pub struct BodyWriter(UnboundedSender<String>);

impl BodyWriter {
    pub fn send(&self, text: String) {
        // A reader that has left cancels the writer; see `body`.
        let _ = self.0.send(text);
    }
}

/// A body that `write` fills in the background. It is cancelled when the client hangs up.
pub fn body<F>(write: impl FnOnce(BodyWriter) -> F) -> Body
where
    F: Future<Output = ()> + Send + 'static,
{
    let (sender, mut receiver) = unbounded_channel();
    let writing = write(BodyWriter(sender.clone()));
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

pub fn lines(response: reqwest::Response) -> Lines<impl AsyncBufRead + Unpin> {
    let bytes = StreamReader::new(response.bytes_stream().map_err(io::Error::other));
    bytes.take(MAX_ANSWER_BYTES).lines()
}
