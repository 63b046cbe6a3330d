//! What the gate's servers and clients share: listening, keys and HTTP clients.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::DefaultBodyLimit;
use axum::http::{HeaderMap, StatusCode, header};
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpListener;
use tokio::task::JoinHandle;
use tokio::time::timeout;
use tokio_io_timeout::TimeoutWriter;
use tokio_rustls::TlsAcceptor;

/// The largest request body that any of our servers accepts.
pub const MAX_REQUEST_BYTES: usize = 8 << 20;
const MAX_HEAD_BYTES: usize = 64 << 10;
const HANDSHAKE_LIMIT: Duration = Duration::from_secs(10);
/// For each of: the next request's head, its body, and room to write more of the answer.
pub const STALL_LIMIT: Duration = Duration::from_secs(25);

/// A server that stops accepting connections when it is dropped.
pub struct Server {
    pub address: SocketAddr,
    task: JoinHandle<()>,
}

impl Server {
    /// Serves plain HTTP. Port 0 picks a free one.
    pub async fn bind(address: SocketAddr, routes: Router) -> io::Result<Self> {
        Self::start(address, routes, None).await
    }

    /// With `tls`, serves HTTPS.
    pub async fn start(
        address: SocketAddr,
        routes: Router,
        tls: Option<TlsAcceptor>,
    ) -> io::Result<Self> {
        let mut listener = TcpListener::bind(address).await?;
        let address = listener.local_addr()?;
        let routes = routes.layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES));
        let task = tokio::spawn(async move {
            loop {
                let (socket, _) = Listener::accept(&mut listener).await;
                // Without this, each small frame of a stream waits for the last one's acknowledgement.
                let _ = socket.set_nodelay(true);
                let (routes, tls) = (routes.clone(), tls.clone());
                tokio::spawn(async move {
                    let Some(tls) = tls else {
                        return serve(socket, routes, STALL_LIMIT).await;
                    };
                    if let Ok(Ok(socket)) = timeout(HANDSHAKE_LIMIT, tls.accept(socket)).await {
                        serve(socket, routes, STALL_LIMIT).await;
                    }
                });
            }
        });
        Ok(Self { address, task })
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.task.abort();
    }
}

/// Serves one connection, until it ends or its client is idle or stalls.
async fn serve(socket: impl AsyncRead + AsyncWrite, routes: Router, limit: Duration) {
    let mut socket = TimeoutWriter::new(socket);
    socket.set_timeout(Some(limit));
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(limit)
        .max_buf_size(MAX_HEAD_BYTES)
        .serve_connection(
            TokioIo::new(Box::pin(socket)),
            TowerToHyperService::new(routes),
        );
    let _ = connection.await;
}

/// A request's whole body, or the status and the words to refuse it with.
pub async fn read_body(
    body: Body,
    max_bytes: usize,
    limit: Duration,
) -> Result<Bytes, (StatusCode, String)> {
    match timeout(limit, axum::body::to_bytes(body, max_bytes)).await {
        Ok(Ok(bytes)) => Ok(bytes),
        Ok(Err(_)) => {
            let why = format!(
                "the body is cut, or past the limit of {} MiB",
                max_bytes >> 20
            );
            Err((StatusCode::PAYLOAD_TOO_LARGE, why))
        }
        Err(_) => {
            let why = format!("the body took longer than the limit of {limit:?}");
            Err((StatusCode::REQUEST_TIMEOUT, why))
        }
    }
}

pub fn loopback(port: u16) -> SocketAddr {
    (Ipv4Addr::LOCALHOST, port).into()
}

/// 32 random hex digits from the operating system.
pub fn random_key() -> String {
    uuid::Uuid::new_v4().simple().to_string()
}

/// What follows `scheme` in the `Authorization` header.
pub fn credential<'a>(headers: &'a HeaderMap, scheme: &str) -> Option<&'a str> {
    let value = headers.get(header::AUTHORIZATION)?.to_str().ok()?;
    value.strip_prefix(scheme)?.strip_prefix(' ')
}

/// rustls prefers aws-lc for its post-quantum key exchange, but every CI job would compile it.
#[allow(deprecated)]
pub fn cryptography() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}

/// A client that follows no redirect, since that would carry the key elsewhere.
pub fn client() -> reqwest::ClientBuilder {
    let _ = cryptography().install_default();
    reqwest::Client::builder().redirect(reqwest::redirect::Policy::none())
}

/// A client for our own plain-HTTP servers: no proxy and no certificates to load.
pub fn local_client() -> reqwest::Client {
    let builder = client().no_proxy().tls_certs_only([]);
    builder.build().expect("a client with fixed settings")
}

/// Makes `text` one segment of a path, or one value of a query.
pub fn encode(text: &str) -> String {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
    utf8_percent_encode(text, RESERVED).to_string()
}

/// An error with its causes, which reqwest's own text leaves out.
pub fn causes(error: &dyn std::error::Error) -> String {
    let mut text = error.to_string();
    for cause in std::iter::successors(error.source(), |cause| cause.source()) {
        let cause = cause.to_string();
        if !text.ends_with(&cause) {
            text = format!("{text}: {cause}");
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use axum::routing::{get, post};
    use tokio::io::{AsyncWriteExt, duplex};
    use tokio::task::JoinSet;

    use super::*;

    #[tokio::test]
    async fn idle_and_stalled_clients_are_dropped_and_a_slow_answer_is_not() {
        const LIMIT: Duration = Duration::from_millis(50);
        let read = async |body| read_body(body, MAX_REQUEST_BYTES, LIMIT).await;
        let slow = async || tokio::time::sleep(STALL_LIMIT).await;
        let routes = Router::new()
            .route("/", post(read))
            .route("/large", get(async || "a".repeat(1 << 16)))
            .route("/slow", get(slow));
        let mut connections = JoinSet::new();
        for (sent, is_dropped) in [
            ("", true),
            ("POST / HTTP/1.1\r\nhost", true),
            ("POST / HTTP/1.1\r\ncontent-length: 0\r\n\r\n", true),
            ("POST / HTTP/1.1\r\ncontent-length: 9\r\n\r\nhalf", true),
            ("GET /large HTTP/1.1\r\n\r\n", true),
            ("GET /slow HTTP/1.1\r\n\r\n", false),
        ] {
            let (routes, (mut client, socket)) = (routes.clone(), duplex(1024));
            connections.spawn(async move {
                client.write_all(sent.as_bytes()).await.unwrap();
                let served = timeout(40 * LIMIT, serve(socket, routes, LIMIT)).await;
                assert_eq!(served.is_ok(), is_dropped, "{sent}");
            });
        }
        connections.join_all().await;
    }
}
