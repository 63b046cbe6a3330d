//! Streaming OpenAI chat completions, as Pi asks for them.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use reqwest::Certificate;
use serde::Serialize;
use serde_json::{Value, json};

use super::session::Session;
use crate::net;
use crate::reference::Settings;
use crate::reference::streaming::Lines;
use crate::reference::wire::ModelConnection;

pub struct ModelClient {
    plain: reqwest::Client,
    /// Made on first use, since reading the authorities costs more than a turn.
    secure: OnceLock<Result<reqwest::Client, String>>,
    /// The URL and key that stand in for every provider's own.
    stand_in: (String, String),
}

/// What stays the same for each request of a turn.
pub struct Preamble {
    pub system: Value,
    pub tools: Vec<Value>,
}

#[derive(Serialize)]
struct Request<'a> {
    model: &'a str,
    messages: Vec<&'a Value>,
    stream: bool,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    tools: &'a [Value],
}

#[derive(Default)]
pub struct Reply {
    pub text: String,
    /// By the index under which their pieces arrive.
    pub calls: BTreeMap<u64, RequestedCall>,
}

#[derive(Default)]
pub struct RequestedCall {
    pub id: String,
    pub name: String,
    pub arguments: String,
}

impl ModelClient {
    pub fn new(settings: &Settings) -> Self {
        let stand_in = (settings.model_url.clone(), settings.model_key.clone());
        Self {
            plain: net::local_client(),
            secure: OnceLock::new(),
            stand_in,
        }
    }

    /// Asks for the session's next message, and hands over its text as it arrives.
    pub async fn complete(
        &self,
        preamble: &Preamble,
        session: &Session,
        mut on_text: impl FnMut(&str),
    ) -> Result<Reply, String> {
        let mut lines = self.request(preamble, session).await?;
        let (mut reply, mut is_complete) = (Reply::default(), false);
        while let Some(line) = lines.next().await? {
            let data = line.strip_prefix("data:").map(str::trim_start);
            let Some(data) = data.filter(|data| *data != "[DONE]") else {
                continue;
            };
            let chunk: Value = serde_json::from_str(data)
                .map_err(|error| format!("the model sent a bad chunk: {error}"))?;
            if !chunk["error"].is_null() {
                return Err(chunk["error"].to_string());
            }
            let choice = &chunk["choices"][0];
            is_complete |= choice["finish_reason"].is_string();
            if let Some(text) = choice["delta"]["content"]
                .as_str()
                .filter(|t| !t.is_empty())
            {
                on_text(text);
                reply.text.push_str(text);
            }
            for piece in choice["delta"]["tool_calls"]
                .as_array()
                .into_iter()
                .flatten()
            {
                reply.add_to_call(piece);
            }
        }
        if is_complete {
            Ok(reply)
        } else {
            Err("the model's stream was cut".into())
        }
    }

    async fn request(&self, preamble: &Preamble, session: &Session) -> Result<Lines, String> {
        let ModelConnection {
            deployment,
            endpoint,
            credentials,
            ..
        } = &session.connection;
        let own_key = credentials
            .first()
            .map_or("", |credential| &credential.value);
        // Agenta's own service names a provider's real endpoint too. That is never called.
        let (url, key) = match endpoint {
            Some(endpoint) if deployment == "custom" => (&endpoint.base_url, own_key),
            _ => (&self.stand_in.0, self.stand_in.1.as_str()),
        };
        let model = &session.agent.model;
        let request = Request {
            model: model.split_once('/').map_or(model, |(_, id)| id),
            messages: [&preamble.system]
                .into_iter()
                .chain(&session.history)
                .collect(),
            stream: true,
            tools: &preamble.tools,
        };
        let url = format!("{}/chat/completions", url.trim_end_matches('/'));
        let client = match url.starts_with("https:") {
            true => self.secure.get_or_init(secure_client).as_ref()?,
            false => &self.plain,
        };
        let sent = client
            .post(url)
            .bearer_auth(key)
            .json(&request)
            .send()
            .await;
        let response =
            sent.map_err(|error| format!("Connection error: {}", net::causes(&error)))?;
        let status = response.status();
        if !status.is_success() {
            let body = response.text().await.unwrap_or_default();
            return Err(format!("{}: {body}", status.as_u16()));
        }
        Ok(Lines::new(response))
    }
}

/// Agenta's own service accepts only HTTPS model URLs, and its runner learns of a private
/// authority from this variable. The client trusts no other, so it is useless without it.
fn secure_client() -> Result<reqwest::Client, String> {
    let build = || -> Result<_, Box<dyn std::error::Error>> {
        let pem = std::fs::read(std::env::var("NODE_EXTRA_CA_CERTS")?)?;
        let trusted = Certificate::from_pem_bundle(&pem)?;
        Ok(net::client().no_proxy().tls_certs_only(trusted).build()?)
    };
    build().map_err(|error| format!("cannot use NODE_EXTRA_CA_CERTS: {}", net::causes(&*error)))
}

impl Reply {
    /// The reply as the model's next request repeats it.
    pub fn to_message(&self) -> Value {
        let text = Some(&self.text).filter(|text| !text.is_empty());
        let mut message = json!({"role": "assistant", "content": text});
        if !self.calls.is_empty() {
            let calls = self.calls.values().map(
                |RequestedCall {
                     id,
                     name,
                     arguments,
                 }| {
                    let function = json!({"name": name, "arguments": arguments});
                    json!({"id": id, "type": "function", "function": function})
                },
            );
            message["tool_calls"] = calls.collect();
        }
        message
    }

    fn add_to_call(&mut self, piece: &Value) {
        let call = self
            .calls
            .entry(piece["index"].as_u64().unwrap_or_default())
            .or_default();
        call.id.push_str(piece["id"].as_str().unwrap_or_default());
        call.name
            .push_str(piece["function"]["name"].as_str().unwrap_or_default());
        call.arguments
            .push_str(piece["function"]["arguments"].as_str().unwrap_or_default());
    }
}
