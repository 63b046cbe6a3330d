//! A wiremock server for a test that is not async.

use wiremock::matchers::any;
use wiremock::{Mock, MockServer, Respond, ResponseTemplate};

pub struct StandIn {
    pub url: String,
    server: MockServer,
}

impl StandIn {
    pub fn start(answer: impl Respond + 'static) -> Self {
        let server = block_on(MockServer::start());
        block_on(Mock::given(any()).respond_with(answer).mount(&server));
        let url = server.uri();
        Self { url, server }
    }

    /// Gives every request a web page.
    pub fn of_pages(status: u16) -> Self {
        let page = format!("<html><h1>Page {status}</h1></html>");
        Self::start(ResponseTemplate::new(status).set_body_raw(page, "text/html"))
    }

    pub fn requests(&self) -> usize {
        block_on(self.server.received_requests()).unwrap().len()
    }
}

/// The server has a thread of its own, and outlives this runtime.
fn block_on<T>(work: impl Future<Output = T>) -> T {
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_all().build().unwrap().block_on(work)
}
