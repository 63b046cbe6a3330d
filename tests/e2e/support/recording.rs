//! A conversation that was recorded from a real release, served again by wiremock.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use wiremock::matchers::{method, path, path_regex};
use wiremock::{Mock, MockServer, Request, ResponseTemplate};

use super::{Gate, ROOT};

pub const MODEL_KEY: &str = "model-key-0123456789";
pub const RECORDS: &str = "/api/sessions/records/query";
pub const INTERACTIONS: &str = "/api/sessions/interactions/query";
pub const SESSIONS: &str = "/api/sessions/query";
pub const SPANS: &str = "/api/spans/query";
pub const MOUNTS: &str = "/api/sessions/mounts/query";
/// Of any mount.
pub const FILES: &str = "/files";
pub const INVOKE: &str = "/services/agent/v0/invoke";

/// It holds one session, in one invoke.
const JOURNEY: &str = "rule_deny";

pub struct Recording {
    pub server: MockServer,
    pub answers: Answers,
}

/// The recorded answers, with the nonce and the session of a new conversation put in.
#[derive(Clone)]
pub struct Answers {
    transcript: Arc<Value>,
    /// Each conversation so far: its session and its prompt.
    conversations: Arc<Mutex<Vec<(String, String)>>>,
    last_invoke: Arc<Mutex<Instant>>,
    added_frames: Arc<Mutex<Vec<Value>>>,
}

impl Recording {
    pub async fn start() -> Self {
        let file =
            format!("{ROOT}/tests/recorded/v0.113.0-stored/transcripts/scripted/{JOURNEY}.json");
        let transcript = serde_json::from_slice(&std::fs::read(file).unwrap()).unwrap();
        let recording = Self {
            server: MockServer::start().await,
            answers: Answers {
                transcript: Arc::new(transcript),
                conversations: Arc::default(),
                last_invoke: Arc::new(Mutex::new(Instant::now())),
                added_frames: Arc::default(),
            },
        };
        let answers = recording.answers.clone();
        let whole = move |request: &Request| answers.respond(request);
        Mock::given(path_regex("."))
            .respond_with(whole)
            .with_priority(9)
            .mount(&recording.server)
            .await;
        recording
    }

    /// Gives `answer` in place of the recorded one, the first `times` that `route` is asked.
    pub async fn first(&self, times: u64, route: &str, answer: ResponseTemplate) {
        Mock::given(method("POST"))
            .and(path(route))
            .respond_with(answer)
            .up_to_n_times(times)
            .mount(&self.server)
            .await;
    }

    /// Lets `change` edit each recorded answer of `route`.
    pub async fn changing(
        &self,
        route: &str,
        change: impl Fn(&Request, &mut Value) + Send + Sync + 'static,
    ) {
        let answers = self.answers.clone();
        let changed = move |request: &Request| {
            let mut body = answers.body(request);
            change(request, &mut body);
            ResponseTemplate::new(200).set_body_json(body)
        };
        let mock = Mock::given(path_regex(format!("{route}$"))).respond_with(changed);
        mock.mount(&self.server).await;
    }

    /// Puts `frame` after the start of each stream.
    pub fn with_frame(&self, frame: Value) {
        self.answers.added_frames.lock().unwrap().push(frame);
    }

    /// The bodies that were posted to `route`.
    pub async fn asked(&self, route: &str) -> Vec<Value> {
        let mut requests = self.server.received_requests().await.unwrap();
        requests.retain(|request| request.url.path() == route);
        requests.iter().map(|it| it.body_json().unwrap()).collect()
    }

    /// A gate with the recorded journey, and the recorded release's known failures.
    pub fn gate(&self) -> Gate {
        let transcript = &self.answers.transcript;
        let journey = transcript["journey"]["text"].as_str().unwrap();
        let lines = journey.lines().filter(|line| !line.starts_with("claims:"));
        let journey = format!("snapshots: false\n{}", lines.collect::<Vec<_>>().join("\n"));
        Gate::new()
            .journey(JOURNEY, &journey)
            .file(
                "known-failures.yaml",
                transcript["terms"]["known"].to_string(),
            )
            .env("AGENTA_BASE", &self.server.uri())
            .env("AGENTA_API_KEY", "project-key-0123456789")
            .env("AGENTA_PROJECT_ID", "01a2b19a-72c3-70b2-927c-2db4c40f58ea")
            .env("GATE_MODEL_URL", "https://127.0.0.1:9/v1")
            .env("GATE_MODEL_KEY", MODEL_KEY)
            .env("GATE_HAS", "store")
    }
}

impl Answers {
    pub fn conversations(&self) -> usize {
        self.conversations.lock().unwrap().len()
    }

    pub fn since_the_last_invoke(&self) -> Duration {
        self.last_invoke.lock().unwrap().elapsed()
    }

    fn recorded(&self) -> &Value {
        &self.transcript["attempts"][0][0]
    }

    fn respond(&self, request: &Request) -> ResponseTemplate {
        let answer = ResponseTemplate::new(200);
        if request.url.path() == INVOKE {
            let sent: Value = request.body_json().unwrap();
            let prompt = sent["data"]["inputs"]["messages"][0]["parts"][0]["text"].as_str();
            let session = sent["session_id"].as_str().unwrap();
            self.conversations
                .lock()
                .unwrap()
                .push((session.into(), prompt.unwrap().into()));
            let mut events = String::new();
            *self.last_invoke.lock().unwrap() = Instant::now();
            let mut frames = self.body(request).as_array().unwrap().clone();
            frames.splice(1..1, self.added_frames.lock().unwrap().clone());
            for frame in frames {
                let data = frame.as_str().map_or(frame.to_string(), str::to_owned);
                events += &format!("data: {data}\n\n");
            }
            return answer.set_body_raw(events, "text/event-stream");
        }
        match self.body(request) {
            Value::String(file) => answer.set_body_string(file),
            body => answer.set_body_json(body),
        }
    }

    fn body(&self, request: &Request) -> Value {
        let (recorded, route) = (self.recorded(), request.url.path());
        let invoke = &recorded["exchanges"][0];
        let old_session = invoke["sent"]["invoke"]["session"].as_str().unwrap();
        let session = &recorded["stored"]["sessions"][old_session];
        let files = &session["mounts"]["Ok"][0]["files"];
        // Ids that hold the session's let each later call be traced to its conversation.
        let trace = invoke["response"]["trace_id"].as_str().unwrap();
        let body = match route {
            INVOKE => invoke["response"]["frames"].clone(),
            RECORDS => json!({"records": session["records"]["Ok"]}),
            INTERACTIONS => json!({"interactions": session["interactions"]["Ok"]}),
            SESSIONS => json!({"sessions": session["listed"]["Ok"]}),
            SPANS => json!({"spans": recorded["stored"]["spans"]["Ok"]}),
            MOUNTS => json!({"mounts": [{"name": "cwd", "id": old_session}]}),
            _ if route.ends_with("/files") => json!({"files": files}),
            _ if route.ends_with("/download") => files[0]["download"]["Ok"].clone(),
            _ => {
                return json!({"status": "ok", "id": "made", "workflow": {"id": "w"}, "workflow_variant": {"id": "v"}});
            }
        };
        let asked = format!("{} {}", request.url, String::from_utf8_lossy(&request.body));
        let conversations = self.conversations.lock().unwrap();
        let own = conversations.iter().find(|(it, _)| asked.contains(it));
        let (new_session, prompt) = own.unwrap();
        let (_, last_word) = prompt.rsplit_once("done-").unwrap();
        let new_nonce = last_word.lines().next().unwrap();
        let text = body
            .to_string()
            .replace(old_session, new_session)
            .replace(trace, new_session)
            .replace(recorded["nonce"].as_str().unwrap(), new_nonce);
        let mut body: Value = serde_json::from_str(&text).unwrap();
        if route == RECORDS {
            // Today's prompt need not be worded as the recorded one was.
            body["records"][0]["attributes"]["text"] = prompt.as_str().into();
        }
        body
    }
}
