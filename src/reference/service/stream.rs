//! From the runner's events to the AI SDK's UI message stream, one frame at a time.

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::net;
use crate::reference::fault::{Fault, Faults};
use crate::reference::streaming::{self, BodyWriter};
use crate::reference::wire::{Event, Interaction, Record};

pub struct Adapter<'a> {
    writer: BodyWriter,
    faults: &'a Faults,
    trace_id: &'a str,
    announced: HashSet<String>,
    has_text: bool,
    paused: bool,
    failed: bool,
}

impl<'a> Adapter<'a> {
    pub fn start(
        writer: BodyWriter,
        faults: &'a Faults,
        session_id: &str,
        trace_id: &'a str,
    ) -> Self {
        let adapter = Self {
            writer,
            faults,
            trace_id,
            announced: HashSet::new(),
            has_text: false,
            paused: false,
            failed: false,
        };
        adapter.send(json!({
            "type": "start",
            "messageId": format!("msg-{trace_id}"),
            "messageMetadata": {"sessionId": session_id},
        }));
        adapter.send(json!({"type": "start-step"}));
        adapter
    }

    pub async fn relay(&mut self, answer: reqwest::Response) -> Result<(), String> {
        let mut lines = streaming::lines(answer);
        let mut has_result = false;
        // Reading past the result, to the end, leaves the connection fit for the next turn.
        while let Some(line) = lines.next_line().await.map_err(|it| net::causes(&it))? {
            match serde_json::from_str(&line) {
                Ok(Record::Event { event }) => self.adapt(event),
                Ok(Record::Result { .. }) => has_result = true,
                Err(error) => return Err(format!("the runner sent a bad record: {error}")),
            }
        }
        if !has_result {
            return Err("the runner stopped without a result".into());
        }
        Ok(())
    }

    /// Reports the turn's first failure. Later ones are its echoes.
    pub fn fail(&mut self, code: &str, text: &str) {
        if self.failed {
            return;
        }
        self.failed = true;
        self.send(json!({"type": "data-agent-error", "data": {"code": code, "errorText": text}}));
        self.send(json!({"type": "error", "errorText": text}));
        if self.faults.has(Fault::ErrorSentTwice) {
            self.send(json!({"type": "error", "errorText": text}));
        }
    }

    pub fn finish(mut self) {
        let is_empty = !self.has_text && self.announced.is_empty();
        if is_empty && !self.faults.has(Fault::EmptyAnswerSilent) {
            self.fail("no_output", "The agent produced no output.");
        }
        self.send_faulty_frames();
        self.send(json!({"type": "finish-step"}));
        if self.faults.has(Fault::StreamCut) {
            return;
        }
        let mut finish = json!({"type": "finish", "messageMetadata": {"traceId": self.trace_id}});
        if !self.failed {
            let paused = self.paused || self.faults.has(Fault::PauseWithNothingToAnswer);
            finish["finishReason"] = if paused { "other" } else { "stop" }.into();
        }
        self.send(finish);
        self.send("[DONE]");
    }

    fn adapt(&mut self, event: Event) {
        match event {
            Event::Data {
                name,
                data,
                transient,
            } => self.send(
                json!({"type": format!("data-{name}"), "data": data, "transient": transient}),
            ),
            Event::MessageStart { id } => self.send(json!({"type": "text-start", "id": id})),
            Event::MessageDelta { id, delta } => {
                self.has_text = true;
                self.send(json!({"type": "text-delta", "id": id, "delta": delta}));
            }
            Event::MessageEnd { id } => self.send(json!({"type": "text-end", "id": id})),
            Event::ToolCall { id, name, input } => self.announce(&id, &name.into(), &input),
            Event::ToolResult {
                id,
                output,
                is_error,
                denied,
            } => self.result(&id, &output, is_error, denied),
            Event::InteractionRequest { id, kind, payload } => self.request(&id, kind, &payload),
            Event::Error { message } => self.fail("runner_error", &message),
            Event::Done { stop_reason } => self.paused = stop_reason.as_deref() == Some("paused"),
        }
    }

    fn announce(&mut self, id: &str, name: &Value, input: &Value) {
        if self.announced.insert(id.to_owned()) {
            self.send(json!({"type": "tool-input-start", "toolCallId": id, "toolName": name}));
        }
        self.send(json!({
            "type": "tool-input-available", "toolCallId": id, "toolName": name, "input": input,
        }));
    }

    fn result(&self, id: &str, output: &str, is_error: bool, denied: bool) {
        let denial = || json!({"type": "tool-output-denied", "toolCallId": id});
        if denied && !self.faults.has(Fault::DenialAsError) {
            self.send(denial());
        } else if is_error {
            self.send(json!({"type": "tool-output-error", "toolCallId": id, "errorText": output}));
        } else {
            self.send(json!({"type": "tool-output-available", "toolCallId": id, "output": output}));
            if self.faults.has(Fault::TwoOutcomes) {
                self.send(denial());
            }
        }
    }

    fn request(&mut self, id: &str, kind: Interaction, payload: &Value) {
        let call = payload["toolCallId"].as_str().unwrap_or_default();
        match kind {
            Interaction::UserApproval => {
                let tool = &payload["toolCall"];
                self.announce(call, &tool["resolvedName"], &tool["rawInput"]);
                self.send(json!({
                    "type": "tool-approval-request", "approvalId": id, "toolCallId": call,
                }));
            }
            Interaction::ClientTool => {
                self.announce(call, &payload["toolName"], &payload["input"]);
                if !payload["render"].is_null() {
                    let data = json!({"toolCallId": call, "render": payload["render"]});
                    self.send(json!({"type": "data-render", "data": data}));
                }
            }
        }
    }

    fn send_faulty_frames(&self) {
        if self.faults.has(Fault::MalformedFrame) {
            self.send(r#"{"type": "text-delta", "id"#);
        }
        if self.faults.has(Fault::StrayErrorFrame) {
            self.send(json!({"type": "error", "errorText": "failed to release the sandbox"}));
        }
        if self.faults.has(Fault::ResultForNoCall) {
            self.send(json!({"type": "tool-output-available", "toolCallId": "lost", "output": ""}));
        }
    }

    fn send(&self, frame: impl std::fmt::Display) {
        self.writer.send(format!("data: {frame}\n\n"));
    }
}
