//! HTTP to a deployment. Whatever goes wrong comes back as a `Response`.

use std::path::Path;
use std::time::Duration;

use reqwest::header::{self, HeaderMap};
use reqwest::{Method, RequestBuilder, Url};
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::sse::Decoder;
use crate::input::Invalid;
use crate::transcript::{Break, Response};
use crate::{json, net};

const MAX_RESPONSE_BYTES: usize = 16 << 20;
const CONNECT_LIMIT: Duration = Duration::from_secs(15);
const REQUEST_LIMIT: Duration = Duration::from_secs(60);
const LONGEST_PAUSE: Duration = Duration::from_secs(120);
pub const ATTEMPTS: usize = 3;

/// How to reach any deployment, whichever it is.
#[derive(Clone)]
pub struct Network {
    /// Sent with every call to the deployment, and to nothing else.
    pub headers: HeaderMap,
    pub authorities: Vec<reqwest::Certificate>,
    pub turn_limit: Duration,
}

impl Network {
    /// For our own servers on loopback.
    pub fn plain() -> Self {
        Self {
            headers: HeaderMap::new(),
            authorities: Vec::new(),
            turn_limit: REQUEST_LIMIT,
        }
    }

    pub fn read_authorities(path: &Path) -> Result<Vec<reqwest::Certificate>, Invalid> {
        let pem = crate::input::source::Source::read(path)?.text;
        let found = reqwest::Certificate::from_pem_bundle(pem.as_bytes()).unwrap_or_default();
        match found.is_empty() {
            true => Err(format!("{} holds no PEM certificate", path.display()).into()),
            false => Ok(found),
        }
    }

    /// A client for `url`. Proxies named in the environment are used, except for loopback.
    fn client_for(&self, url: &str) -> Result<reqwest::Client, String> {
        let host = Url::parse(url)
            .ok()
            .and_then(|url| url.host_str().map(str::to_owned));
        let host = host.unwrap_or_default();
        let address = host.trim_matches(['[', ']']).parse::<std::net::IpAddr>();
        let local = host == "localhost" || address.is_ok_and(|address| address.is_loopback());
        let builder = net::client()
            .connect_timeout(CONNECT_LIMIT)
            .user_agent("agenta-gate");
        let builder = match (local, url.starts_with("http:")) {
            (true, true) => builder.no_proxy().tls_certs_only([]),
            (true, false) => builder.no_proxy().tls_certs_merge(self.authorities.clone()),
            (false, _) => builder.tls_certs_merge(self.authorities.clone()),
        };
        builder
            .build()
            .map_err(|error| format!("cannot set up HTTP: {}", net::causes(&error)))
    }
}

/// A URL that paths are added to.
pub struct Root {
    url: String,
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

pub struct Client {
    api: Root,
    services: Root,
    network: Network,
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
        let (api, services) = (Root::new(api, network)?, Root::new(services, network)?);
        Ok(Self {
            api,
            services,
            network: network.clone(),
            stop,
        })
    }

    pub fn request(&self, method: &str, path: &str, body: Option<&Value>) -> RequestBuilder {
        let request = match path.strip_prefix("/services") {
            Some(path) => self.services.request(method, path),
            None => self.api.request(method, path.trim_start_matches("/api")),
        };
        let request = request.headers(self.network.headers.clone());
        match body {
            Some(body) => request.json(body),
            None => request,
        }
    }

    /// Sends an invoke. Only this is cut short by an interrupt: a REST call that makes
    /// something must be heard out, or what it made could not be removed.
    pub async fn stream(&self, request: RequestBuilder) -> Response {
        let request = request
            .header(header::ACCEPT, "text/event-stream")
            .header("x-ag-messages-format", "vercel");
        exchange(request, self.network.turn_limit, self.stop.cancelled()).await
    }

    /// Waits before another attempt, as long as the server asked if it did. False if interrupted.
    pub async fn pause(&self, attempt: usize, retry_after: Option<u64>) -> bool {
        let wait = Duration::from_secs(retry_after.unwrap_or(attempt as u64)).min(LONGEST_PAUSE);
        self.stop
            .run_until_cancelled(tokio::time::sleep(wait))
            .await
            .is_some()
    }

    /// Sends a request that is safe to repeat, until it meets no passing obstacle.
    pub async fn insist(&self, request: impl Fn() -> RequestBuilder) -> Response {
        let mut attempt = 1;
        loop {
            let response = send(request()).await;
            let passing = response.obstacle().is_some_and(|obstacle| obstacle.passing);
            if !passing || attempt == ATTEMPTS || !self.pause(attempt, response.retry_after).await {
                return response;
            }
            attempt += 1;
        }
    }
}

pub async fn send(request: RequestBuilder) -> Response {
    exchange(request, REQUEST_LIMIT, std::future::pending::<()>()).await
}

async fn exchange(request: RequestBuilder, limit: Duration, stop: impl Future) -> Response {
    let mut response = Response::default();
    let broke = tokio::select! {
        biased;
        _ = stop => Some(Break::Interrupted),
        read = read(request, &mut response) => read.err(),
        () = tokio::time::sleep(limit) => Some(Break::Deadline(limit.as_secs())),
    };
    Response { broke, ..response }
}

/// Fills `response` as the answer arrives, so that a break leaves all that came before it.
async fn read(request: RequestBuilder, response: &mut Response) -> Result<(), Break> {
    let cause = |error: reqwest::Error| net::causes(&error.without_url());
    let mut answer = request
        .send()
        .await
        .map_err(|error| Break::Unreachable(cause(error)))?;
    let header = |name| answer.headers().get(name)?.to_str().ok().map(str::to_owned);
    response.status = Some(answer.status().as_u16());
    response.content_type = header("content-type")
        .unwrap_or_default()
        .to_ascii_lowercase();
    response.trace_id = header("x-ag-trace-id");
    response.location = header("location");
    response.retry_after = header("retry-after").as_deref().and_then(seconds_until);

    let is_stream = response.is_stream();
    let (mut decoder, mut body, mut size) = (Decoder::default(), Vec::new(), 0);
    let cut = |error| Break::Damaged(format!("a connection cut in mid-answer ({})", cause(error)));
    while let Some(chunk) = answer.chunk().await.map_err(cut)? {
        size += chunk.len();
        if size > MAX_RESPONSE_BYTES {
            return Err(Break::Damaged(
                "an answer larger than the limit of 16 MiB".into(),
            ));
        }
        match is_stream {
            true => decoder
                .feed(&chunk, &mut response.frames)
                .map_err(Break::Damaged)?,
            false => body.extend_from_slice(&chunk),
        }
    }
    if !body.is_empty() {
        let text = String::from_utf8_lossy(&body);
        response.body = json::parse(&text).unwrap_or_else(|| text.into());
    }
    decoder.finish().map_err(Break::Damaged)
}

/// `Retry-After` is a number of seconds or a date.
fn seconds_until(retry_after: &str) -> Option<u64> {
    retry_after.trim().parse().ok().or_else(|| {
        let when = jiff::fmt::rfc2822::DateTimeParser::new()
            .parse_timestamp(retry_after)
            .ok()?;
        Some(
            (when.as_second() - jiff::Timestamp::now().as_second())
                .max(0)
                .unsigned_abs(),
        )
    })
}

/// Makes `text` one segment of a path, or one value of a query.
pub fn encode(text: &str) -> String {
    let encoded = text.bytes().map(|byte| match byte {
        b'-' | b'_' | b'.' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => char::from(byte).into(),
        _ => format!("%{byte:02X}"),
    });
    encoded.collect::<Vec<String>>().concat()
}
