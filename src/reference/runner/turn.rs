//! One turn: take up the session, then go between the model and its calls until it stops or pauses.

use serde_json::{Value, json};

use super::answers::Answers;
use super::batch::{Batch, Call, Progress};
use super::model::{Preamble, Reply};
use super::session::Session;
use super::{Host, prompt, rebuild};
use crate::reference::fault::Fault;
use crate::reference::streaming::Outlet;
use crate::reference::wire::{Event, Message, Record, RunRequest};

/// Stops a model that never stops calling tools.
const MAX_MODEL_REQUESTS: usize = 256;

/// The turn's answer: events, then one result.
pub struct Events(Outlet);

impl Events {
    pub fn send(&self, event: Event) {
        self.record(&Record::Event { event });
    }

    fn record(&self, record: &Record) {
        self.0
            .send(serde_json::to_string(record).expect("records have string keys") + "\n");
    }
}

struct Turn<'a> {
    host: &'a Host,
    events: &'a Events,
    session: &'a mut Session,
    /// Each of the model's messages that had text.
    said: Vec<String>,
}

pub async fn play(host: &Host, request: RunRequest, outlet: Outlet) {
    let events = Events(outlet);
    let result = in_session(host, &request, &events)
        .await
        .unwrap_or_else(|message| {
            events.send(Event::Error {
                message: message.clone(),
            });
            json!({"ok": false, "error": message})
        });
    let stop_reason = (result["stopReason"] == "paused").then(|| "paused".to_owned());
    events.send(Event::Done { stop_reason });
    events.record(&Record::Result { result });
}

async fn in_session(host: &Host, request: &RunRequest, events: &Events) -> Result<Value, String> {
    let boundary = &request.sandbox_permission;
    if matches!(
        boundary["network"]["mode"].as_str(),
        Some("off" | "allowlist")
    ) && boundary["enforcement"] != "best_effort"
    {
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
        let tools = prompt::tool_definitions(agent, &offered);
        let preamble = Preamble {
            system: prompt::system_message(agent),
            tools,
        };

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
            let reply = match self.ask_model(&preamble).await {
                Err(_) if host.faults.has(Fault::ProviderErrorSwallowed) => return Ok("end_turn"),
                reply => reply?,
            };
            self.session.history.push(reply.to_message());
            if reply.calls.is_empty() {
                return Ok("end_turn");
            }
            self.session.batch = reply.calls.into_values().map(Call::from).collect();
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
        let count = messages
            .iter()
            .filter(|message| message.is_from_user())
            .count();
        let known = std::mem::replace(&mut session.user_messages, count);
        let is_kept = !session.history.is_empty();

        match messages.last().filter(|last| last.is_from_user()) {
            Some(newest) if self.host.faults.has(Fault::HistoryDropped) => {
                self.start_over(&rebuild::text_of(newest));
            }
            Some(newest) if is_kept && count == known + 1 && session.batch.is_empty() => {
                session
                    .history
                    .push(user_message(&rebuild::text_of(newest)));
            }
            None if count == known && session.batch.iter_mut().any(|c| c.resume(&answers)) => {
                return Answers::default();
            }
            _ => self.start_over(&rebuild::conversation(messages)),
        }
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

    async fn ask_model(&mut self, preamble: &Preamble) -> Result<Reply, String> {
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
        let reply = self
            .host
            .model
            .complete(preamble, self.session, on_text)
            .await;
        if !text.is_empty() {
            events.send(Event::MessageEnd { id });
            self.said.push(text);
        }
        reply
    }
}

fn user_message(text: &str) -> Value {
    json!({"role": "user", "content": [{"type": "text", "text": text}]})
}
