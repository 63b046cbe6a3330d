//! One turn: take up the session, then go between the model and its calls until it stops or pauses.

use serde_json::{Value, json};

use super::answers::Answers;
use super::batch::{Batch, Progress};
use super::call::PendingCall;
use super::events::Events;
use super::host::Host;
use super::model::ModelMessage;
use super::session::Session;
use super::{prompt, rebuild};
use crate::reference::builtin::Builtin;
use crate::reference::fault::Fault;
use crate::reference::wire::{Event, Message, RunRequest};

/// Stops a model that never stops calling tools.
const MAX_MODEL_REQUESTS: usize = 256;

struct Turn<'a> {
    host: &'a Host,
    events: &'a Events,
    session: &'a mut Session,
    /// Each of the model's messages that had text.
    said: Vec<String>,
}

pub async fn play(host: &Host, request: RunRequest, events: Events) {
    let result = match in_session(host, &request, &events).await {
        Ok(result) => result,
        Err(message) => {
            let result = json!({"ok": false, "error": message});
            events.send(Event::Error { message });
            result
        }
    };
    let mut stop_reason = None;
    if result["stopReason"] == "paused" {
        stop_reason = Some("paused".to_owned());
    }
    events.send(Event::Done { stop_reason });
    events.end(result);
}

async fn in_session(host: &Host, request: &RunRequest, events: &Events) -> Result<Value, String> {
    let boundary = &request.sandbox_permission;
    let mode = &boundary["network"]["mode"];
    if (mode == "off" || mode == "allowlist") && boundary["enforcement"] != "best_effort" {
        return Err("Network limits are not enforceable on a local sandbox.".into());
    }
    let opened = host.sessions.open(request, &host.faults);
    let mut session = opened.map_err(|error| format!("cannot make a directory: {error}"))?;
    let mut turn = Turn {
        host,
        events,
        session: &mut session,
        said: Vec::new(),
    };
    let ending = turn.run(&request.messages).await;
    let output = turn.said.concat();
    let result = ending.map(|stop_reason| {
        json!({
            "ok": true,
            "output": output,
            "messages": [{"role": "assistant", "content": output}],
            "stopReason": stop_reason,
            "sessionId": session.id,
        })
    });
    // Before the turn's end is announced, so that the next turn finds it.
    host.sessions.keep(session);
    result
}

impl Turn<'_> {
    /// Returns the stop reason.
    async fn run(&mut self, messages: &[Message]) -> Result<&'static str, String> {
        let (host, events) = (self.host, self.events);
        let mut answers = self.take_up(messages);
        let agent = &self.session.agent;
        if let Some(instructions) = &agent.agents_md {
            self.session.workspace.write("AGENTS.md", instructions)?;
        }
        let offered = prompt::offered_builtins(agent, &host.faults);

        for _ in 0..MAX_MODEL_REQUESTS {
            let session = &mut *self.session;
            let batch = Batch {
                host,
                events,
                session,
                offered: &offered,
                answers: &mut answers,
            };
            match batch.settle().await {
                Progress::Paused => return Ok("paused"),
                Progress::Denied if host.faults.has(Fault::DenialEndsTurn) => {
                    return Ok("end_turn");
                }
                Progress::Denied | Progress::Settled => {}
            }
            let message = match self.ask_model(&offered).await {
                Err(_) if host.faults.has(Fault::ProviderErrorSwallowed) => return Ok("end_turn"),
                message => message?,
            };
            self.session.history.push(message.to_json());
            if message.calls.is_empty() {
                return Ok("end_turn");
            }
            self.session.batch = message.calls.into_values().map(PendingCall::new).collect();
        }
        Err(format!(
            "the model was still calling tools after {MAX_MODEL_REQUESTS} requests"
        ))
    }

    /// Goes on warm if the request follows from what the session holds, and else rebuilds the
    /// model's history. Returns the answers that calls made anew may spend.
    fn take_up(&mut self, messages: &[Message]) -> Answers {
        let session = &mut *self.session;
        let answers = Answers::in_history(messages, &session.agent);
        let count = messages.iter().filter(|it| it.is_from_user()).count();
        let known = std::mem::replace(&mut session.user_messages, count);

        if let Some(newest) = messages.last()
            && newest.is_from_user()
        {
            let text = rebuild::text_of(newest);
            if self.host.faults.has(Fault::HistoryDropped) {
                self.start_over(&text);
                return answers;
            }
            if !session.history.is_empty() && session.batch.is_empty() && count == known + 1 {
                session.history.push(user_message(&text));
                return answers;
            }
        } else if count == known && session.batch.iter_mut().any(|it| it.resume(&answers)) {
            return Answers::default();
        }
        self.start_over(&rebuild::conversation(messages));
        answers
    }

    /// Calls that were waiting are dropped, and so never run.
    fn start_over(&mut self, text: &str) {
        self.session.batch.clear();
        self.session.history = vec![user_message(text)];
        let data = json!({"phase": "environment_ready"});
        self.events.send(Event::Data {
            name: "agent-status".into(),
            data,
            transient: true,
        });
    }

    async fn ask_model(&mut self, offered: &[Builtin]) -> Result<ModelMessage, String> {
        let (id, events) = (format!("msg-{}", self.said.len()), self.events);
        let mut text = String::new();
        let on_text = |delta: &str| {
            if text.is_empty() {
                events.send(Event::MessageStart { id: id.clone() });
            }
            text.push_str(delta);
            events.send(Event::MessageDelta {
                id: id.clone(),
                delta: delta.to_owned(),
            });
        };
        let (model, session) = (&self.host.model, &self.session);
        let request = prompt::request(&session.agent, offered, &session.history);
        let message = model.complete(&session.connection, &request, on_text).await;
        if !text.is_empty() {
            events.send(Event::MessageEnd { id });
            self.said.push(text);
        }
        message
    }
}

fn user_message(text: &str) -> Value {
    json!({"role": "user", "content": [{"type": "text", "text": text}]})
}
