//! A small MCP server for journeys to give to an agent.
//!
//! It keeps nothing and tells a caller only what that caller sent, so it takes no key.

use std::sync::Arc;

use axum::extract::Request;
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use axum::routing::any;
use axum::{Router, middleware};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool, object,
};
use rmcp::service::RequestContext;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Value, json};

use crate::input::harness::AGENT_TOOLS;
use crate::json::{count_values, items, text};
use crate::script::note::Note;
use crate::{net, script};

const ROUTE: &str = "/mcp";
/// Anyone may call it, and its library copies each value of a request several times.
const MAX_BYTES: usize = 2 << 20;
const MAX_VALUES: usize = 10_000;

/// Where the server stands beside the scripted model at `model_url`.
pub fn url_beside(model_url: &str) -> String {
    let root = model_url.trim_end_matches('/');
    format!("{}{ROUTE}", root.strip_suffix("/v1").unwrap_or(root))
}

/// The server, and under `/down` one that is never available.
pub fn routes() -> Router {
    // A deployment reaches it by whatever name its host has.
    let config = StreamableHttpServerConfig::default()
        .disable_allowed_hosts()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .with_max_request_body_bytes(MAX_BYTES);
    let sessions = Arc::new(NeverSessionManager::default());
    let server = StreamableHttpService::new(|| Ok(Tools), sessions, config);
    let down = any(async || StatusCode::SERVICE_UNAVAILABLE);
    Router::new()
        .route_service(ROUTE, server)
        .route_layer(middleware::map_request(within_limits))
        .route(&format!("{ROUTE}/down"), down)
}

async fn within_limits(request: Request) -> Result<Request, (StatusCode, String)> {
    let (head, body) = request.into_parts();
    let bytes = net::read_body(body, MAX_BYTES, net::STALL_LIMIT).await?;
    if count_values(&String::from_utf8_lossy(&bytes)) > MAX_VALUES {
        let why = format!("more JSON values than the limit of {MAX_VALUES}");
        return Err((StatusCode::PAYLOAD_TOO_LARGE, why));
    }
    Ok(Request::from_parts(head, bytes.into()))
}

/// Whether the model's `note` leaves room for this server to be the one that the agent was given.
/// If not, a missing tool proves nothing about the deployment, and the error says what to do.
pub fn was_given(note: &Note) -> Result<(), &'static str> {
    let mut offered = Vec::new();
    for name in items(&note.sent["tools"]).iter().map(text) {
        if name.starts_with("mcp__") && !name.starts_with(AGENT_TOOLS) {
            offered.extend(name.rsplit("__").next());
        }
    }
    if offered.is_empty() || tools().iter().any(|own| offered.contains(&&*own.name)) {
        return Ok(());
    }
    Err("another MCP server's tools; --mcp-url must be the /mcp of an `agenta-gate model`")
}

fn tools() -> Vec<Tool> {
    let properties = json!({"text": {"type": "string"}});
    let text = object(json!({"type": "object", "properties": properties, "required": ["text"]}));
    let nothing = object(json!({"type": "object", "properties": {}}));
    vec![
        Tool::new("echo", "Answers with the text.", text.clone()),
        Tool::new("fail", "Fails with the text.", text),
        Tool::new("headers", "Lists the request's HTTP headers.", nothing),
    ]
}

struct Tools;

impl ServerHandler for Tools {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
    }

    async fn list_tools(
        &self,
        _page: Option<PaginatedRequestParams>,
        _context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(tools()))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = call.arguments.unwrap_or_default();
        let text = arguments.get("text").and_then(Value::as_str);
        let http = context.extensions.get::<Parts>();
        let content = |text: String| vec![ContentBlock::text(text)];
        // The prefixes tell an answer from a copy of the call's input.
        let result = match (call.name.as_ref(), text, http) {
            ("echo", Some(text), _) => CallToolResult::success(content(format!("echoed-{text}"))),
            ("fail", Some(text), _) => CallToolResult::error(content(format!("failed-{text}"))),
            ("headers", _, Some(http)) => CallToolResult::success(content(list(&http.headers))),
            _ => {
                let tools = "the tools are echo {text}, fail {text} and headers {}";
                return Err(ErrorData::invalid_params(tools, None));
            }
        };
        Ok(CallToolResponse::Complete(result))
    }
}

/// A value may be a secret, so it is given by its length and by the marker after its last dot.
fn list(headers: &HeaderMap) -> String {
    let mut lines = String::new();
    for (name, value) in headers {
        let text = value.to_str().unwrap_or_default();
        lines += &format!("{name}: {} bytes", value.len());
        let label = text.rsplit('.').next().unwrap_or_default();
        if let Some(marker) = script::markers(label).last() {
            lines += &format!(", {marker}");
        }
        lines.push('\n');
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::net::Server;

    async fn post(path: &str, method: &str, params: Value) -> reqwest::Response {
        let server = Server::bind(net::loopback(0), routes()).await.unwrap();
        let body = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
        let request = net::local_client()
            .post(server.url() + path)
            .header("accept", "application/json, text/event-stream")
            .header("host", "model.test")
            .header("x-secret", "hush-nx0123456789.seen-nx0123456789")
            .header("x-unlabelled", "hush-nx0123456789.x")
            .json(&body);
        request.send().await.unwrap()
    }

    async fn call(tool: &str, arguments: Value) -> Value {
        let params = json!({"name": tool, "arguments": arguments});
        let answer = post(ROUTE, "tools/call", params).await;
        answer.json().await.unwrap()
    }

    #[tokio::test]
    async fn the_tools_echo_and_fail_with_no_session() {
        for (tool, text, is_error) in [("echo", "echoed-é", false), ("fail", "failed-é", true)] {
            let result = &call(tool, json!({"text": "é"})).await["result"];
            assert_eq!(result["content"][0]["text"], text);
            assert_eq!(result["isError"], is_error);
        }
        for (tool, arguments) in [("echo", json!({"text": 7})), ("nonesuch", json!({}))] {
            assert_eq!(call(tool, arguments).await["error"]["code"], -32602);
        }
        let many =
            json!({"name": "echo", "arguments": {"text": "a", "more": vec![[0]; MAX_VALUES]}});
        assert_eq!(post(ROUTE, "tools/call", many).await.status(), 413);
        let down = post("/mcp/down", "tools/list", json!({})).await;
        assert_eq!(down.status(), 503);
    }

    #[tokio::test]
    async fn a_header_is_reported_without_its_value() {
        let answer = call("headers", json!({})).await;
        let lines = answer["result"]["content"][0]["text"].as_str().unwrap();
        assert!(lines.contains("x-secret: 35 bytes, seen-nx0123456789\n"));
        assert!(lines.contains("x-unlabelled: 19 bytes\n"));
        assert!(!lines.contains("hush"), "{lines}");
    }

    #[test]
    fn a_strangers_server_is_noticed() {
        for (tool, expected) in [
            ("mcp__a__echo", true),
            ("mcp__agenta-tools__mine", true),
            ("mcp__a__search", false),
        ] {
            let note = Note {
                sent: json!({"tools": ["Bash", tool]}),
                ..Note::default()
            };
            assert_eq!(was_given(&note).is_ok(), expected, "{tool}");
        }
    }

    #[test]
    fn the_server_is_beside_the_model_however_its_url_ends() {
        for model in [
            "https://a/b",
            "https://a/b/",
            "https://a/b/v1",
            "https://a/b/v1/",
        ] {
            assert_eq!(url_beside(model), "https://a/b/mcp");
        }
    }
}
