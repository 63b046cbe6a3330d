//! An invoke whose stream is read in the background, so that the gate can act while it runs.

use std::time::{Duration, Instant};

use reqwest::RequestBuilder;
use serde_json::Value;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use super::client;
use crate::transcript::{Break, Response};

pub struct InFlight {
    /// The index of its exchange in the conversation.
    pub at: usize,
    reader: JoinHandle<(Response, Duration)>,
    new_frames: mpsc::UnboundedReceiver<Vec<Value>>,
    close: CancellationToken,
    /// Why the gate closed the connection, if it did.
    closed_for: Option<Break>,
}

impl InFlight {
    /// Only if it is `watched` can its frames be had before it ends.
    pub fn start(
        at: usize,
        request: RequestBuilder,
        limit: Duration,
        stop: &CancellationToken,
        watched: bool,
    ) -> Self {
        let (sender, new_frames) = mpsc::unbounded_channel();
        let mut passed_on = 0;
        let pass_on = move |frames: &[Value]| {
            if watched && sender.send(frames[passed_on..].to_vec()).is_ok() {
                passed_on = frames.len();
            }
        };
        let close = stop.child_token();
        let closed = close.clone().cancelled_owned();
        let reader = tokio::spawn(async move {
            let started = Instant::now();
            let response = client::stream(request, limit, closed, pass_on).await;
            (response, started.elapsed())
        });
        Self {
            at,
            reader,
            new_frames,
            close,
            closed_for: None,
        }
    }

    /// The frames that have come since the last call. `None` once the stream has ended.
    pub async fn more_frames(&mut self) -> Option<Vec<Value>> {
        let mut frames = self.new_frames.recv().await?;
        while let Ok(more) = self.new_frames.try_recv() {
            frames.extend(more);
        }
        Some(frames)
    }

    pub fn has_ended(&self) -> bool {
        self.new_frames.is_closed()
    }

    pub fn was_closed(&self) -> bool {
        self.close.is_cancelled()
    }

    /// Returns once the connection is closed.
    pub async fn close(&mut self, why: Break) {
        if !self.was_closed() {
            self.closed_for = Some(why);
        }
        self.close.cancel();
        while self.more_frames().await.is_some() {}
    }

    /// The whole response, and how long it took.
    pub async fn finish(self) -> (Response, Duration) {
        let (mut response, took) = self.reader.await.expect("reading a stream does not panic");
        if response.broke == Some(Break::Interrupted) {
            response.broke = self.closed_for.or(response.broke);
        }
        (response, took)
    }
}
