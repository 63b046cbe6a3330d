//! Asks the API what it stored of a conversation.
//!
//! Only the list of sessions comes in pages. The API gives a session's records, interactions and
//! mounts, a mount's files and the spans of named traces whole, when it is sent no window.

mod leaks;
mod repeats;

use serde_json::{Value, json};

use self::leaks::Keys;
use super::client::{self, encode};
use super::project::Project;
use crate::input::journey::{Key, Route};
use crate::input::openapi::Document;
use crate::input::witness::{Witness, Witnesses};
use crate::json::{items, text};
use crate::transcript::witness::files::{self, Content, ExpectedFile};
use crate::transcript::witness::{Answered, Fit, Mount, MountedFile, Stored, Streams};
use crate::transcript::{Break, Conversation, Response, Sent};

pub const SPANS: &str = "/api/spans/query";
/// Half of what the API allows.
const SESSIONS_IN_A_PAGE: usize = 100;
/// The newest come first, so a conversation's own is never this far down.
const MOST_PAGES: usize = 20;
/// Each trace repeats the history, so all of a long conversation's would not fit in one answer.
const TRACES_IN_A_QUERY: usize = 10;
/// Of a file that is longer than it should be, or of an answer that is not the one asked for.
const SPARE_BYTES: usize = 1000;

type Answer<T> = Result<T, Box<Response>>;
type Rows = Answer<Vec<Value>>;

/// One conversation's looks at what is stored.
pub struct Looks<'a> {
    project: &'a Project,
    keys: Keys,
    document: Option<&'a Document>,
    pub stored: Stored,
}

impl<'a> Looks<'a> {
    /// `conversation` is not redacted yet. `vault_keys` are those that the run put in the vault.
    pub fn open(project: &'a Project, vault_keys: &[String], conversation: &Conversation) -> Self {
        let keys = Keys::hidden_from(conversation, vault_keys);
        let stored = Stored {
            keys: keys.count,
            leaks: keys.leaks_in(conversation),
            ..Stored::default()
        };
        Self {
            project,
            keys,
            document: None,
            stored,
        }
    }

    /// Holds the conversation's REST answers to the deployment's document, and the later looks' too.
    pub async fn hold_to_the_document(&mut self, conversation: &Conversation) {
        let document = self.project.document().await.as_ref();
        self.document = document.ok();
        self.stored.openapi = Some(document.map(|_| Fit::default()).map_err(String::clone));
        for exchange in &conversation.exchanges {
            if let Sent::Request { method, path, .. } = &exchange.sent {
                self.hold(&Route::new(method, path), &exchange.response);
            }
        }
    }

    fn hold(&mut self, route: &Route, answer: &Response) {
        if let (Some(document), Some(Ok(fit))) = (self.document, &mut self.stored.openapi)
            && let Some(status) = answer.status.filter(|_| answer.is_success())
            && let Some(found) = document.misfits(route, status, &answer.content_type, &answer.body)
        {
            fit.answers += 1;
            fit.misfits.extend(found);
        }
    }

    /// Replaces the earlier answers, but not an error of the deployment's own: that stays a failure.
    pub async fn take(&mut self, witnesses: &Witnesses, streams: &Streams<'_>) {
        for id in streams.sessions() {
            let mut session = self.stored.sessions.remove(id).unwrap_or_default();
            if witnesses.contains(&Witness::Records) && is_open(&session.records) {
                session.records = Some(self.records(id).await);
            }
            if witnesses.contains(&Witness::Interactions) && is_open(&session.interactions) {
                session.interactions = Some(self.interactions(id).await);
            }
            if witnesses.contains(&Witness::Session) && is_open(&session.listed) {
                session.listed = Some(self.listed(id, streams).await);
            }
            if witnesses.contains(&Witness::Mount) && is_open(&session.mounts) {
                session.mounts = Some(self.mounts(id, &files::expected(streams, id)).await);
            }
            self.stored.sessions.insert(id.to_owned(), session);
        }
        if witnesses.contains(&Witness::Trace) && is_open(&self.stored.spans) {
            self.stored.spans = Some(self.spans(streams).await);
        }
    }

    async fn records(&mut self, session: &str) -> Rows {
        let query = json!({"session_id": session});
        let route = Route::new("POST", "/api/sessions/records/query");
        self.list("records", &route, Some(&query)).await
    }

    async fn interactions(&mut self, session: &str) -> Rows {
        let query = json!({"query": {"session_id": session}});
        let route = Route::new("POST", "/api/sessions/interactions/query");
        self.list("interactions", &route, Some(&query)).await
    }

    /// Before v0.112.1 the API ignores `session_ids`, and lists the whole project.
    async fn listed(&mut self, session: &str, streams: &Streams<'_>) -> Rows {
        let route = Route::new("POST", "/api/sessions/query");
        let mut query = json!({
            "session_ids": [session],
            // The journey may have ended or archived it.
            "include_ended": streams.go_on_unseen,
            "include_archived": streams.go_on_unseen,
            "windowing": {"limit": SESSIONS_IN_A_PAGE},
        });
        for _ in 0..MOST_PAGES {
            let page = self.list("sessions", &route, Some(&query)).await?;
            let own = page.iter().filter(|row| row["session_id"] == session);
            let own: Vec<_> = own.cloned().collect();
            if !own.is_empty() || page.len() < SESSIONS_IN_A_PAGE {
                return Ok(own);
            }
            let last = &page[page.len() - 1];
            let active = last.get("updated_at").unwrap_or(&last["created_at"]);
            query["windowing"]["next"] = last["id"].clone();
            query["windowing"]["newest"] = active.clone();
        }
        Ok(Vec::new())
    }

    async fn spans(&mut self, streams: &Streams<'_>) -> Rows {
        let traces: Vec<_> = streams.all.iter().filter_map(|it| it.trace()).collect();
        let (route, mut spans) = (Route::new("POST", SPANS), Vec::new());
        for traces in traces.chunks(TRACES_IN_A_QUERY) {
            spans.extend(self.list("spans", &route, Some(&spans_of(traces))).await?);
        }
        let rooted: Vec<_> = traces_with_a_root(&spans).collect();
        let lost: Vec<_> = traces
            .into_iter()
            .filter(|it| !rooted.contains(it))
            .collect();
        self.look_in_the_second_project(&lost).await;
        repeats::cut(&mut spans);
        Ok(spans)
    }

    /// Tells a trace that went to another project from one that is late or lost.
    async fn look_in_the_second_project(&mut self, traces: &[&str]) {
        if self.project.second.is_none() {
            return;
        }
        let (route, key) = (Route::new("POST", SPANS), Some(Key::SecondProject));
        for traces in traces.chunks(TRACES_IN_A_QUERY) {
            let request = self.project.request(&route, Some(&spans_of(traces)), key);
            let response = client::send(request).await;
            let found = traces_with_a_root(items(&response.body["spans"]));
            self.stored.misfiled.extend(found.map(String::from));
        }
    }

    async fn mounts(&mut self, session: &str, expected: &[ExpectedFile]) -> Answer<Vec<Mount>> {
        let path = format!("/api/sessions/mounts/query?session_id={}", encode(session));
        let route = Route::new("POST", path);
        let mut mounts = Vec::new();
        for row in self.list("mounts", &route, Some(&json!({}))).await? {
            if row["name"] == "cwd" {
                mounts.push(self.mount(text(&row["id"]), expected).await?);
            }
        }
        Ok(mounts)
    }

    async fn mount(&mut self, id: &str, expected: &[ExpectedFile]) -> Answer<Mount> {
        let route = Route::new("GET", format!("/api/mounts/{}/files", encode(id)));
        let listed = self.list("files", &route, None).await?;
        let mut files = Vec::new();
        for path in listed.iter().map(|row| text(&row["path"])) {
            let file = expected.iter().find(|file| file.is_at(path));
            let mut download = None;
            if let Some(Content::Exactly(content)) = file.map(|file| &file.content) {
                let target = format!("{}/download?path={}", route.path, encode(path));
                let route = Route::new("GET", target);
                download = Some(Ok(self.download(&route, content.len()).await?));
            }
            let path = path.to_owned();
            files.push(MountedFile { path, download });
        }
        let count = listed.len();
        Ok(Mount { count, files })
    }

    async fn download(&mut self, route: &Route, length: usize) -> Answer<String> {
        let request = self.project.request(route, None, None);
        let (response, bytes) = client::send_for_bytes(request).await;
        let mut content = String::from_utf8_lossy(&bytes).into_owned();
        self.search("a download", route, &content.as_str().into());
        if !response.is_success() {
            return Err(refusal(client::with_body(response, &bytes)));
        }
        content.truncate(content.floor_char_boundary(length + SPARE_BYTES));
        Ok(content)
    }

    /// The rows that the answer to a query has under `key`.
    async fn list(&mut self, key: &str, route: &Route, query: Option<&Value>) -> Rows {
        let mut response = client::send(self.project.request(route, query, None)).await;
        self.search(&format!("the {key}"), route, &response.body);
        self.hold(route, &response);
        if !response.is_success() {
            return Err(refusal(response));
        }
        // An empty list may be left out.
        if !response.body[key].is_array() && response.body["count"] != 0 {
            response.broke = Some(Break::Damaged(format!("an answer with no list of {key}")));
            return Err(refusal(response));
        }
        Ok(items(&response.body[key]).to_vec())
    }

    fn search(&mut self, place: &str, route: &Route, answer: &Value) {
        let call = format!("{} {}", route.method, route.path);
        self.stored
            .leaks
            .extend(self.keys.leaks(place, &call, answer));
    }
}

/// The query for the spans of these traces.
pub fn spans_of(traces: &[&str]) -> Value {
    let condition = json!({"field": "trace_id", "operator": "in", "value": traces});
    json!({"filtering": {"conditions": [condition]}})
}

fn traces_with_a_root(spans: &[Value]) -> impl Iterator<Item = &str> {
    let roots = spans.iter().filter(|span| span["parent_id"].is_null());
    roots.map(|span| text(&span["trace_id"]))
}

fn is_open<T>(answer: &Answered<T>) -> bool {
    !matches!(answer, Some(Err(response)) if !response.may_pass())
}

/// Keeps the start of what `response` says, and no more.
fn refusal(mut response: Response) -> Box<Response> {
    let mut message = response.message();
    message.truncate(message.floor_char_boundary(SPARE_BYTES));
    response.body = message.into();
    response.frames.clear();
    Box::new(response)
}
