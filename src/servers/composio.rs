//! A scripted Composio, the outside provider of Agenta's gateway tools and of its events.
//!
//! It has a fixed catalog and keeps nothing. Its key is the scripted model's, which is also the
//! secret that signs its events.

use std::collections::HashMap;
use std::sync::LazyLock;

use axum::extract::{Path, Query, Request};
use axum::http::{HeaderMap, StatusCode};
use axum::routing::{delete, get, patch, post};
use axum::{Json, Router, middleware};
use reqwest::RequestBuilder;
use ring::hmac;
use serde_json::{Value, json};
use uuid::Uuid;

use crate::json::{items, text};

const ROUTE: &str = "/composio";
const SEARCH: &str = "COMPOSIO_SEARCH_TOOLS";
/// Fewer than any list has, so that Agenta must follow a cursor to see all of one.
const ITEMS_IN_A_PAGE: usize = 2;

static CATALOG: LazyLock<Value> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../assets/composio.json")).expect("the catalog is JSON")
});

type Answer = Result<Json<Value>, StatusCode>;

pub fn routes(key: Option<&str>) -> Router {
    let key = key.map(str::to_owned);
    let check_key = move |request: Request| {
        let given = key_in(request.headers());
        let is_right = key.as_ref().is_none_or(|key| super::is_key(given, key));
        async move { is_right.then_some(request).ok_or(StatusCode::UNAUTHORIZED) }
    };
    let done = async || Json(json!({"status": "success"}));
    let auth_config = async || Json(json!({"auth_config": {"id": Uuid::new_v4().to_string()}}));
    let trigger = async || Json(json!({"trigger_id": Uuid::new_v4().to_string()}));
    let webhook = async |headers: HeaderMap| Json(json!({"items": [{"secret": key_in(&headers)}]}));
    let routes = Router::new()
        .route("/{list}", get(list))
        .route("/{list}/{slug}", get(one))
        .route("/tools/execute/{slug}", post(execute))
        .route("/auth_configs", post(auth_config))
        .route("/connected_accounts/link", post(link))
        .route("/connected_accounts/{id}", delete(done))
        .route("/trigger_instances/{event}/upsert", post(trigger))
        .route("/trigger_instances/manage/{id}", patch(done).delete(done))
        .route("/webhook_subscriptions", get(webhook))
        .route_layer(middleware::map_request(check_key));
    Router::new().nest(ROUTE, routes)
}

/// `request` with `event` as its body, and the headers by which Composio signs it.
pub fn signed(request: RequestBuilder, secret: &str, event: &Value) -> RequestBuilder {
    let (id, time) = (Uuid::new_v4(), jiff::Timestamp::now().as_second());
    let key = hmac::Key::new(hmac::HMAC_SHA256, secret.as_bytes());
    let signature = hmac::sign(&key, format!("{id}.{time}.{event}").as_bytes());
    let hex: String = signature
        .as_ref()
        .iter()
        .map(|it| format!("{it:02x}"))
        .collect();
    request
        .header("webhook-id", id.to_string())
        .header("webhook-timestamp", time)
        .header("webhook-signature", format!("v1,{hex}"))
        .header("content-type", "application/json")
        .body(event.to_string())
}

fn key_in(headers: &HeaderMap) -> &str {
    let key = headers.get("x-api-key");
    key.and_then(|it| it.to_str().ok()).unwrap_or_default()
}

async fn list(Path(list): Path<String>, Query(query): Query<HashMap<String, String>>) -> Answer {
    let all = CATALOG.get(&list).ok_or(StatusCode::NOT_FOUND)?;
    let toolkit = query.get("toolkit_slug").or(query.get("toolkit_slugs"));
    let word = query.get("search").or(query.get("query"));
    let mut found: Vec<_> = items(all).iter().collect();
    found.retain(|it| toolkit.is_none_or(|toolkit| it["toolkit"]["slug"] == *toolkit));
    found.retain(|it| word.is_none_or(|word| text(&it["name"]).contains(word)));

    let number = |name: &str| query.get(name).and_then(|it| it.parse::<usize>().ok());
    let start = number("cursor").unwrap_or(0).min(found.len());
    let length = number("limit")
        .unwrap_or(ITEMS_IN_A_PAGE)
        .min(ITEMS_IN_A_PAGE);
    let end = (start + length).min(found.len());
    let cursor = (end < found.len()).then(|| end.to_string());
    let page =
        json!({"items": found[start..end], "next_cursor": cursor, "total_items": found.len()});
    Ok(Json(page))
}

async fn one(Path((list, slug)): Path<(String, String)>) -> Answer {
    find(&list, &slug).map(|item| Json(item.clone()))
}

fn find(list: &str, slug: &str) -> Result<&'static Value, StatusCode> {
    let found = items(&CATALOG[list]).iter().find(|it| it["slug"] == slug);
    found.ok_or(StatusCode::NOT_FOUND)
}

/// A tool says what it was sent, and for whose account.
async fn execute(Path(slug): Path<String>, Json(call): Json<Value>) -> Answer {
    if slug == SEARCH {
        let data = search(items(&call["arguments"]["queries"]));
        return Ok(Json(json!({"successful": true, "data": data})));
    }
    let tool = find("tools", &slug)?;
    let given = text(&call["arguments"]["text"]);
    if tool["name"] == "Fail" {
        return Ok(Json(
            json!({"successful": false, "error": format!("failed-{given}")}),
        ));
    }
    let account = &call["connected_account_id"];
    let data = json!({"tool": slug, "text": format!("ran-{given}"), "account": account});
    Ok(Json(json!({"successful": true, "data": data})))
}

/// A use case finds the tools whose name it holds, and as related ones the rest of their toolkits.
fn search(queries: &[Value]) -> Value {
    let tools = items(&CATALOG["tools"]);
    let slugs = |tools: &[&Value]| Value::from_iter(tools.iter().map(|it| it["slug"].clone()));
    let mut results = Vec::new();
    for query in queries {
        let use_case = text(&query["use_case"]);
        let is_named = |tool: &&Value| use_case.contains(text(&tool["name"]));
        let (named, mut related): (Vec<_>, Vec<_>) = tools.iter().partition(is_named);
        let toolkits: Vec<_> = named.iter().map(|it| &it["toolkit"]["slug"]).collect();
        related.retain(|it| toolkits.contains(&&it["toolkit"]["slug"]));
        let steps = named
            .iter()
            .map(|it| format!("Call {}.", text(&it["slug"])));
        results.push(json!({
            "use_case": use_case,
            "primary_tool_slugs": slugs(&named),
            "related_tool_slugs": slugs(&related),
            "toolkits": toolkits,
            "recommended_plan_steps": steps.collect::<Vec<_>>(),
        }));
    }
    let mut schemas = json!({});
    for tool in tools {
        schemas[text(&tool["slug"])] = json!({
            "tool_slug": tool["slug"],
            "toolkit": tool["toolkit"]["slug"],
            "description": tool["description"],
            "input_schema": tool["input_parameters"],
        });
    }
    json!({"results": results, "tool_schemas": schemas})
}

/// A user would sign in at `redirect_url`, and be sent back to Agenta with its `state`. A journey
/// goes back by itself, so that field holds only the state.
async fn link(Json(request): Json<Value>) -> Json<Value> {
    let callback = text(&request["callback_url"]);
    let state = callback.split_once("state=").map(|(_, state)| state);
    Json(json!({"connected_account_id": Uuid::new_v4().to_string(), "redirect_url": state}))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::net::{self, Server};

    async fn ask(path: &str, key: &str, body: Option<Value>) -> (u16, Value) {
        let server = Server::bind(net::loopback(0), routes(Some("key")));
        let server = server.await.unwrap();
        let url = format!("{}{ROUTE}{path}", server.url());
        let request = match body {
            Some(body) => net::local_client().post(url).json(&body),
            None => net::local_client().get(url),
        };
        let answer = request.header("x-api-key", key).send().await.unwrap();
        let status = answer.status().as_u16();
        (status, answer.json().await.unwrap_or_default())
    }

    #[tokio::test]
    async fn only_its_key_gets_the_secret_of_its_events() {
        let (_, answer) = ask("/webhook_subscriptions", "key", None).await;
        assert_eq!(answer["items"][0]["secret"], "key");
        assert_eq!(ask("/webhook_subscriptions", "other", None).await.0, 401);
    }

    #[tokio::test]
    async fn a_list_comes_in_pages() {
        for (query, names, next) in [
            ("limit=50", vec!["Read", "Write"], json!("2")),
            ("cursor=2", vec!["Fail"], Value::Null),
            ("cursor=99", vec![], Value::Null),
            ("query=Wri", vec!["Write"], Value::Null),
        ] {
            let path = format!("/tools?toolkit_slug=gatenotes&{query}");
            let (_, page) = ask(&path, "key", None).await;
            let own: Vec<_> = items(&page["items"])
                .iter()
                .map(|it| text(&it["name"]))
                .collect();
            assert_eq!((own, &page["next_cursor"]), (names, &next), "{query}");
        }
    }

    #[tokio::test]
    async fn a_tool_runs_fails_or_does_not_exist() {
        let call = json!({"arguments": {"text": "é"}, "connected_account_id": "mine"});
        let execute =
            async |tool| ask(&format!("/tools/execute/{tool}"), "key", Some(call.clone())).await;
        let sent = json!({"tool": "GATEMAIL_SEND", "text": "ran-é", "account": "mine"});
        assert_eq!(execute("GATEMAIL_SEND").await.1["data"], sent);
        assert_eq!(execute("GATENOTES_FAIL").await.1["error"], "failed-é");
        assert_eq!(execute("ABSENT").await.0, 404);
    }

    #[test]
    fn an_event_is_signed_with_its_id_and_time() {
        let request = net::local_client().post("http://agenta.test/");
        let request = signed(request, "secret", &json!({"a": "é"}))
            .build()
            .unwrap();
        let header = |name: &str| request.headers()[name].to_str().unwrap();
        let body = str::from_utf8(request.body().unwrap().as_bytes().unwrap()).unwrap();
        let message = [header("webhook-id"), header("webhook-timestamp"), body].join(".");
        let hex = header("webhook-signature").strip_prefix("v1,").unwrap();
        let key = hmac::Key::new(hmac::HMAC_SHA256, b"secret");
        let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap();
        let signature: Vec<_> = (0..hex.len()).step_by(2).map(byte).collect();
        hmac::verify(&key, message.as_bytes(), &signature).unwrap();
    }
}
