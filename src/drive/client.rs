//! HTTP to a deployment. Whatever goes wrong comes back as a `Response`.

use std::error::Error;
use std::future::pending;
use std::time::Duration;

use reqwest::{Method, RequestBuilder, header};
use serde_json::Value;
use tokio_util::sync::CancellationToken;

pub use super::network::Network;
use super::sse::Decoder;
pub use crate::net::encode;
use crate::transcript::{Break, Response};
use crate::{json, net};

const MAX_RESPONSE_BYTES: usize = 16 << 20;
const REQUEST_LIMIT: Duration = Duration::from_secs(60);
const LONGEST_PAUSE: Duration = Duration::from_secs(120);
pub const ATTEMPTS: usize = 3;

/// A URL that paths are added to.
#[derive(Clone)]
pub struct Root {
    pub url: String,
    http: reqwest::Client,
}

impl Root {
    pub fn new(url: &str, network: &Network) -> Result<Self, String> {
        Ok(Self {
            url: url.trim_end_matches('/').to_owned(),
            http: network.client_for(url)?,
        })
    }

    pub fn request(&self, method: &str, path: &str) -> RequestBuilder {
        let method = Method::from_bytes(method.as_bytes()).unwrap_or_default();
        self.http.request(method, format!("{}{path}", self.url))
    }
}

#[derive(Clone)]
pub struct Client {
    pub api: Root,
    pub services: Root,
    pub network: Network,
    pub stop: CancellationToken,
}

impl Client {
    /// `api` and `services` stand for `/api` and `/services` at the start of a path.
    pub fn new(
        api: &str,
        services: &str,
        network: &Network,
        stop: CancellationToken,
    ) -> Result<Self, String> {
        Ok(Self {
            api: Root::new(api, network)?,
            services: Root::new(services, network)?,
            network: network.clone(),
            stop,
        })
    }

    pub fn request(&self, method: &str, path: &str, body: Option<&Value>) -> RequestBuilder {
        let request = match path.strip_prefix("/services") {
            Some(path) => self.request_at(&self.services, method, path),
            None => self.request_at(&self.api, method, path.trim_start_matches("/api")),
        };
        match body {
            Some(body) => request.json(body),
            None => request,
        }
    }

    /// A request with the user's headers, so `root` must be on the deployment.
    pub fn request_at(&self, root: &Root, method: &str, path: &str) -> RequestBuilder {
        let headers = self.network.headers.clone();
        root.request(method, path).headers(headers)
    }

    /// Waits before another attempt, as long as the server asked if it did. False if interrupted.
    pub async fn pause(&self, attempt: usize, retry_after: Option<u64>) -> bool {
        let wait = Duration::from_secs(retry_after.unwrap_or(attempt as u64)).min(LONGEST_PAUSE);
        self.sleep(wait).await
    }

    /// False if interrupted.
    pub async fn sleep(&self, duration: Duration) -> bool {
        let slept = self.stop.run_until_cancelled(tokio::time::sleep(duration));
        slept.await.is_some()
    }

    /// Sends a request of the set-up or the clean-up that is safe to repeat. No check rests on it.
    pub async fn insist(&self, request: impl Fn() -> RequestBuilder) -> Response {
        let mut attempt = 1;
        loop {
            let response = send(request()).await;
            if !self.will_repeat(attempt, &response).await {
                return response;
            }
            attempt += 1;
        }
    }

    /// Whether `attempt`, which got `response`, is worth another. If so, waits until it is due.
    pub async fn will_repeat(&self, attempt: usize, response: &Response) -> bool {
        let is_lost = matches!(response.status, Some(502..=504))
            || matches!(response.broke, Some(Break::Damaged(_)));
        let may_pass = is_lost || response.may_pass();
        may_pass && attempt < ATTEMPTS && self.pause(attempt, response.retry_after).await
    }
}

pub async fn send(request: RequestBuilder) -> Response {
    let (response, body) = send_for_bytes(request).await;
    with_body(response, &body)
}

/// For a route that may answer with events for as long as anyone listens. Of such an answer it
/// gives only the status and the type.
pub async fn send_unless_it_streams(request: RequestBuilder) -> Response {
    let streams = CancellationToken::new();
    let on_frames = |_: &[Value]| streams.cancel();
    let (mut response, body) =
        exchange(request, REQUEST_LIMIT, streams.cancelled(), on_frames).await;
    if response.is_stream() {
        (response.broke, response.frames) = Default::default();
    }
    with_body(response, &body)
}

/// No interrupt cuts this short: a REST call that makes something must be heard out, or what it
/// made could not be removed.
///
/// Leaves the body out of the response, and gives its bytes as they came.
pub async fn send_for_bytes(request: RequestBuilder) -> (Response, Vec<u8>) {
    exchange(request, REQUEST_LIMIT, pending::<()>(), |_| {}).await
}

/// Sends an invoke, and reads it until `limit` or `stop`. `on_frames` gets all the frames so far
/// when the stream opens and whenever more have come.
pub async fn stream(
    request: RequestBuilder,
    limit: Duration,
    stop: impl Future,
    on_frames: impl FnMut(&[Value]),
) -> Response {
    let request = request
        .header(header::ACCEPT, "text/event-stream")
        .header("x-ag-messages-format", "vercel");
    let (response, body) = exchange(request, limit, stop, on_frames).await;
    with_body(response, &body)
}

/// Gives `response` the JSON in `body`, or else its text.
pub fn with_body(mut response: Response, body: &[u8]) -> Response {
    if body.is_empty() || response.broke.is_some() {
        return response;
    }
    let text = String::from_utf8_lossy(body);
    match json::Budget::default().parse(&text) {
        Ok(parsed) => response.body = parsed.unwrap_or_else(|| text.into()),
        Err(why) => response.broke = Some(Break::Damaged(why)),
    }
    response
}

async fn exchange(
    request: RequestBuilder,
    limit: Duration,
    stop: impl Future,
    on_frames: impl FnMut(&[Value]),
) -> (Response, Vec<u8>) {
    let (mut response, mut body) = (Response::default(), Vec::new());
    let broke = tokio::select! {
        biased;
        _ = stop => Some(Break::Interrupted),
        read = read(request, &mut response, &mut body, on_frames) => read.err(),
        () = tokio::time::sleep(limit) => Some(Break::Deadline(limit.as_secs())),
    };
    (Response { broke, ..response }, body)
}

/// Fills `response` as the answer arrives, so that a break leaves all that came before it.
async fn read(
    request: RequestBuilder,
    response: &mut Response,
    body: &mut Vec<u8>,
    mut on_frames: impl FnMut(&[Value]),
) -> Result<(), Break> {
    let cause = |error: reqwest::Error| net::causes(&error.without_url());
    let mut answer = request.send().await.map_err(|error| {
        if error.is_connect() || error.is_builder() || is_tls_refusal(&error) {
            return Break::Unreachable(cause(error));
        }
        Break::Damaged(format!(
            "a request dropped with no answer ({})",
            cause(error)
        ))
    })?;
    *response = read_head(&answer);
    if response.is_stream() {
        on_frames(&[]);
    }

    let (mut decoder, mut size) = (Decoder::default(), 0);
    let cut = |error| Break::Damaged(format!("a connection cut in mid-answer ({})", cause(error)));
    while let Some(chunk) = answer.chunk().await.map_err(cut)? {
        size += chunk.len();
        if size > MAX_RESPONSE_BYTES {
            return Err(Break::Damaged(
                "an answer larger than the limit of 16 MiB".into(),
            ));
        }
        if !response.is_stream() {
            body.extend_from_slice(&chunk);
            continue;
        }
        let frames = &mut response.frames;
        let before = frames.len();
        decoder.feed(&chunk, frames).map_err(Break::Damaged)?;
        if frames.len() > before {
            on_frames(frames);
        }
    }
    decoder.finish().map_err(Break::Damaged)
}

/// Under TLS 1.3 a server refuses a client's certificate only after the connection is made.
fn is_tls_refusal(error: &reqwest::Error) -> bool {
    let mut causes = std::iter::successors(error.source(), |cause| (*cause).source());
    causes.any(|cause| {
        let wrapped = cause.downcast_ref().and_then(std::io::Error::get_ref);
        wrapped.is_some_and(|it| it.is::<rustls::Error>())
    })
}

fn read_head(answer: &reqwest::Response) -> Response {
    let header = |name| answer.headers().get(name)?.to_str().ok();
    let content_type = header("content-type").unwrap_or_default();
    Response {
        status: Some(answer.status().as_u16()),
        content_type: content_type.to_ascii_lowercase(),
        trace_id: header("x-ag-trace-id").map(str::to_owned),
        location: header("location").map(str::to_owned),
        retry_after: header("retry-after").and_then(seconds_until),
        ..Response::default()
    }
}

/// `Retry-After` is a number of seconds or a date.
fn seconds_until(retry_after: &str) -> Option<u64> {
    if let Ok(seconds) = retry_after.trim().parse() {
        return Some(seconds);
    }
    let parser = jiff::fmt::rfc2822::DateTimeParser::new();
    let when = parser.parse_timestamp(retry_after).ok()?;
    let seconds = when.as_second() - jiff::Timestamp::now().as_second();
    Some(seconds.max(0).unsigned_abs())
}
