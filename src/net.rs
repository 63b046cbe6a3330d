//! What the gate's servers and clients share: listening, keys and HTTP clients.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::http::{HeaderMap, header};
use axum::serve::{Listener, ListenerExt};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use tokio::net::TcpListener;
use tokio::task::JoinHandle;

/// The largest request body that any of our servers accepts.
pub const MAX_REQUEST_BYTES: usize = 8 << 20;

/// A server that stops accepting connections when it is dropped.
pub struct Server {
    pub address: SocketAddr,
    task: JoinHandle<()>,
}

impl Server {
    /// Serves plain HTTP. Port 0 picks a free one.
    pub async fn bind(address: SocketAddr, routes: Router) -> io::Result<Self> {
        // Without this, each small frame of a stream waits for the last one's acknowledgement.
        let listener = TcpListener::bind(address).await?.tap_io(|socket| {
            let _ = socket.set_nodelay(true);
        });
        Self::on(listener, routes)
    }

    pub fn on(listener: impl Listener<Addr = SocketAddr>, routes: Router) -> io::Result<Self> {
        let address = listener.local_addr()?;
        let routes = routes.layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES));
        let task = tokio::spawn(async move {
            let _ = axum::serve(listener, routes).await;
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
