//! Streaming OpenAI chat completions, as Pi asks for them.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use reqwest::Certificate;
use serde_json::{Value, json};

use crate::net;
use crate::reference::{Settings, items, streaming, text};

pub struct ModelClient {
    plain: reqwest::Client,
    /// Made on first use, since reading the authorities costs more than a turn.
    secure: OnceLock<Result<reqwest::Client, String>>,
    /// These stand in for every provider's own.
    url: String,
    key: String,
}

#[derive(Default)]
pub struct ModelMessage {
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
        Self {
            plain: net::local_client(),
            secure: OnceLock::new(),
            url: settings.model_url.clone(),
            key: settings.model_key.clone(),
        }
    }

    /// Asks for the next message, and hands over its text as it arrives.
    pub async fn complete(
        &self,
        connection: &Value,
        request: &Value,
        mut on_text: impl FnMut(&str),
    ) -> Result<ModelMessage, String> {
        let mut lines = streaming::lines(self.post(connection, request).await?);
        let (mut message, mut is_complete) = (ModelMessage::default(), false);
        while let Some(line) = lines.next_line().await.map_err(|it| net::causes(&it))? {
            let data = match line.strip_prefix("data:").map(str::trim) {
                None | Some("[DONE]") => continue,
                Some(data) => data,
            };
            let chunk: Value = serde_json::from_str(data)
                .map_err(|error| format!("the model sent a bad chunk: {error}"))?;
            if !chunk["error"].is_null() {
                return Err(chunk["error"].to_string());
            }
            let choice = &chunk["choices"][0];
            is_complete |= choice["finish_reason"].is_string();
            let piece = text(&choice["delta"]["content"]);
            if !piece.is_empty() {
                on_text(piece);
                message.text.push_str(piece);
            }
            for piece in items(&choice["delta"]["tool_calls"]) {
                let index = piece["index"].as_u64().unwrap_or_default();
                let call = message.calls.entry(index).or_default();
                call.id += text(&piece["id"]);
                call.name += text(&piece["function"]["name"]);
                call.arguments += text(&piece["function"]["arguments"]);
            }
        }
        if !is_complete {
            return Err("the model's stream was cut".into());
        }
        Ok(message)
    }

    async fn post(&self, connection: &Value, request: &Value) -> Result<reqwest::Response, String> {
        // Agenta's own service names a provider's real endpoint too. That is never called.
        let (mut url, mut key) = (self.url.as_str(), self.key.as_str());
        if connection["deployment"] == "custom" {
            url = text(&connection["endpoint"]["baseUrl"]);
            key = text(&connection["credentials"][0]["value"]);
        }
        let mut client = &self.plain;
        if url.starts_with("https:") {
            client = self.secure.get_or_init(secure_client).as_ref()?;
        }
        let url = format!("{}/chat/completions", url.trim_end_matches('/'));
        let sent = client.post(url).bearer_auth(key).json(request).send().await;
        let response = sent.map_err(|it| format!("Connection error: {}", net::causes(&it)))?;
        let status = response.status();
        if !status.is_success() {
            let body = response.text().await.unwrap_or_default();
            return Err(format!("{}: {body}", status.as_u16()));
        }
        Ok(response)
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

impl ModelMessage {
    /// As the model's next request repeats it.
    pub fn to_json(&self) -> Value {
        let mut message = json!({"role": "assistant", "content": null});
        if !self.text.is_empty() {
            message["content"] = self.text.as_str().into();
        }
        let mut calls = Vec::new();
        for call in self.calls.values() {
            let function = json!({"name": call.name, "arguments": call.arguments});
            calls.push(json!({"id": call.id, "type": "function", "function": function}));
        }
        if !calls.is_empty() {
            message["tool_calls"] = calls.into();
        }
        message
    }
}
