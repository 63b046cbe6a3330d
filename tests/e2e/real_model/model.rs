//! A stand-in for a real model. It reads the prompt as a person would, and reports nothing.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use regex_lite::Regex;
use serde_json::{Value, json};

use crate::support::http::{self, Answer, End, Request, Server};
use crate::support::{Gate, Served, sse};

/// A tool and its arguments. Arguments that are a text are sent as they are, valid JSON or not.
pub type Call = (String, Value);

/// What the model does in one turn.
#[derive(Clone, Default)]
pub struct Plan {
    pub calls: Vec<Call>,
    /// Whether all the calls go in one message.
    pub together: bool,
    /// What follows the calls.
    pub end: Ending,
}

#[derive(Clone, Default)]
pub enum Ending {
    /// A reply with each word of the conversation's that it was sent.
    #[default]
    Truth,
    Reply(&'static str),
    Status(u16),
    Stall,
    Loop(Call),
}

/// A turn as the model first sees it.
pub struct Asked<'a> {
    /// How often this turn has been asked for, under any nonce, counting from 1.
    pub time: usize,
    /// The message, without its nonce.
    pub text: &'a str,
    pub nonce: &'a str,
}

#[derive(Default)]
pub struct Memory {
    times: HashMap<String, usize>,
    plans: HashMap<String, Plan>,
    /// By nonce: the calls that were asked for, and those that were sent.
    pub calls: HashMap<String, (Vec<Call>, Vec<Call>)>,
}

/// A reference stack whose cell P2 has the stand-in.
pub struct Deployment {
    pub stack: Served,
    pub memory: Arc<Mutex<Memory>>,
}

impl Deployment {
    /// `whim` may change the plan that would obey the prompt.
    pub fn start(options: &str, whim: impl Fn(Asked, &mut Plan) + Send + Sync + 'static) -> Self {
        let memory = Arc::new(Mutex::new(Memory::default()));
        let shared = memory.clone();
        let model = Server::start(move |it| shared.lock().unwrap().answer(&it.json(), &whim));

        let stack = Served::reference(options);
        let provider = json!({"url": model.url, "key": "stand-in-key"});
        let data = json!({"kind": "custom", "provider": provider, "models": []});
        let secret = json!({"kind": "custom_provider", "data": data});
        let body = json!({"slug": "mine", "header": {"name": "mine"}, "secret": secret});
        let key = format!("ApiKey {}", stack.get("AGENTA_API_KEY"));
        let path = format!(
            "/api/secrets/?project_id={}",
            stack.get("AGENTA_PROJECT_ID")
        );
        let request = Request::new("POST", &path, &key, &body);
        assert_eq!(http::send(stack.get("AGENTA_BASE"), &request).status, 200);
        Self { stack, memory }
    }

    /// As on a preview, it has neither the scripted model nor a tap.
    pub fn gate(&self) -> Gate {
        let gate = self
            .stack
            .gate()
            .without(&["GATE_MODEL_URL", "GATE_TAP_URL"]);
        gate.env("GATE_CELL", "P2").env("GATE_CUSTOM_SLUG", "mine")
    }
}

impl Memory {
    fn answer(&mut self, request: &Value, whim: &impl Fn(Asked, &mut Plan)) -> Answer {
        let messages = request["messages"].as_array().unwrap();
        let newest = messages
            .iter()
            .rposition(|it| it["role"] == "user")
            .unwrap();
        let content = &messages[newest]["content"];
        let text = content.as_str().or(content[0]["text"].as_str()).unwrap();
        let (_, from_its_version) = text.rsplit_once("agenta-gate prompt v").unwrap();
        let (_, prompt) = from_its_version.split_once(' ').unwrap();
        let (header, nonce) = (
            prompt.lines().next().unwrap(),
            prompt.split(' ').next().unwrap(),
        );

        if !self.plans.contains_key(header) {
            let mut plan = Plan::default();
            plan.calls.extend(prompt.lines().filter_map(call_in));
            let (asked, _) = self.calls.entry(nonce.into()).or_default();
            asked.extend(plan.calls.clone());
            let text = &prompt.replace(nonce, "");
            let time = self.times.entry(text.clone()).or_default();
            *time += 1;
            whim(
                Asked {
                    time: *time,
                    text,
                    nonce,
                },
                &mut plan,
            );
            self.plans.insert(header.into(), plan);
        }
        let plan = &self.plans[header];
        // A rebuilt session tells of an answer to a card in prose, which is taken for the end.
        let mut made = messages[newest..]
            .iter()
            .filter(|it| it["role"] == "tool")
            .count();
        if prompt.contains("\nassistant: ") {
            made += plan.calls.len();
        }
        let rest = plan.calls.get(made..).unwrap_or_default();
        let calls = match (rest, &plan.end) {
            ([_, ..], _) if plan.together => rest,
            ([_, ..], _) => &rest[..1],
            ([], Ending::Loop(call)) => std::slice::from_ref(call),
            ([], Ending::Truth) => return reply(&words_with(nonce, request)),
            ([], Ending::Reply(text)) => return reply(text),
            ([], Ending::Status(status)) => {
                return Answer::new(*status, "application/json", r#"{"error":"no"}"#);
            }
            ([], Ending::Stall) => {
                let waiting = End::Repeat(b": thinking\n\n".to_vec(), Duration::from_millis(500));
                return Answer::new(200, "text/event-stream", "").until(0, waiting);
            }
        };
        let (_, sent) = self.calls.get_mut(nonce).unwrap();
        let mut pieces = Vec::new();
        for (index, (name, input)) in calls.iter().enumerate() {
            let arguments = input.as_str().map_or(input.to_string(), str::to_owned);
            let function = json!({"name": name, "arguments": arguments});
            let id = format!("call_{}", sent.len());
            pieces.push(json!({"index": index, "id": id, "function": function}));
            sent.push((name.clone(), input.clone()));
        }
        completion(json!({"tool_calls": pieces}), "tool_calls")
    }
}

fn call_in(line: &str) -> Option<Call> {
    let (tool, input) = line.split_once(". ")?.1.split_once(' ')?;
    Some((tool.to_owned(), serde_json::from_str(input).ok()?))
}

fn words_with(nonce: &str, request: &Value) -> String {
    let (word, sent) = (
        Regex::new(&format!("[a-z]+-{nonce}")).unwrap(),
        request.to_string().replace("\\n", " "),
    );
    let words: Vec<_> = word.find_iter(&sent).map(|it| it.as_str()).collect();
    words.join(" ")
}

fn reply(text: &str) -> Answer {
    completion(json!({"content": text}), "stop")
}

fn completion(delta: Value, finish: &str) -> Answer {
    sse(&[json!({"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]})])
}
