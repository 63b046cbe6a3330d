//! Takes one conversation through a journey.

use std::time::Instant;

use serde_json::{Map, Value, json};

use super::answers::answers;
use super::client::{self, Root, encode};
use super::history;
use super::leftovers::Leftovers;
use super::project::{Project, explain};
use crate::input::journey::placeholders::Values;
use crate::input::journey::{Act, Ending, Journey, Patch, Request, Route, Turn};
use crate::script::prompt::Prompt;
use crate::servers::tap;
use crate::transcript::{self, Answer, Conversation, Exchange, Invoke, Response, Sent};
use crate::{json, script};

/// How many pauses a turn may have beyond two for each of its calls.
const SPARE_PAUSES: usize = 4;

/// A deployment that is ready for conversations.
pub struct Driver {
    pub project: Project,
    /// The tap, and the key to its payloads.
    pub tap: Option<(Root, String)>,
    /// The placeholders that every conversation starts with.
    pub values: Values,
}

impl Driver {
    /// Follows `journey` until it ends or cannot go on. The conversation comes back redacted.
    pub async fn converse(
        &self,
        journey: &Journey,
        template: &Value,
        scripted: bool,
    ) -> (Conversation, Leftovers) {
        let nonce = script::new_nonce();
        let mut values = Values::with_nonce(&nonce);
        values.0.extend(self.values.0.clone());
        let mut talk = Talk {
            driver: self,
            scripted,
            values,
            agent: template.clone(),
            session: None,
            record: Conversation {
                nonce,
                exchanges: Vec::new(),
            },
            leftovers: Leftovers::default(),
        };
        talk.change_template(&journey.agent);
        for (index, act) in journey.acts.iter().enumerate() {
            let goes_on = match act {
                Act::Turn(turn) => talk.turn(index, turn).await,
                Act::Request(request) => talk.request(index, request).await,
            };
            if !goes_on {
                break;
            }
        }
        transcript::redact(&mut talk.record);
        (talk.record, talk.leftovers)
    }

    /// The oldest `/run` payload that the tap holds for `session`.
    pub async fn tapped(&self, session: &str) -> Option<Result<Value, String>> {
        let (root, key) = self.tap.as_ref()?;
        let request = root.request("DELETE", &format!("{}/{session}", tap::ROUTE));
        let response = client::send(request.bearer_auth(key)).await;
        Some(match response.status {
            Some(200) if response.body.is_object() => Ok(response.body),
            Some(204) => {
                Err("the tap saw no /run; is it the service's AGENTA_RUNNER_INTERNAL_URL?".into())
            }
            _ => Err(format!(
                "the tap gave {}; check --tap-url and --tap-key",
                explain(&response)
            )),
        })
    }
}

struct Talk<'a> {
    driver: &'a Driver,
    scripted: bool,
    values: Values,
    agent: Value,
    session: Option<String>,
    record: Conversation,
    leftovers: Leftovers,
}

impl Talk<'_> {
    async fn turn(&mut self, act: usize, turn: &Turn) -> bool {
        self.prepare(&turn.agent, turn.rebuild);
        let prompt = Prompt::new(turn, &self.record.nonce, &self.values);
        let text = format!("{}\n\n{prompt}", self.values.fill_text(&turn.say));
        let mut whole = self
            .invoke(act, turn, Some(text.trim_start().into()), Vec::new())
            .await;
        for _ in 0..2 * turn.calls.len() + SPARE_PAUSES {
            let exchanges = &self.record.exchanges;
            let planned = answers(turn, &prompt.calls, exchanges, &self.values, self.scripted);
            if !whole || planned.is_empty() {
                break;
            }
            for step in planned.iter().filter_map(|(_, step)| *step) {
                self.prepare(&step.agent, step.rebuild);
            }
            let replies = planned.into_iter().map(|(reply, _)| reply).collect();
            whole = self.invoke(act, turn, None, replies).await;
        }
        whole
    }

    /// Returns whether the answer is one that the conversation can go on from.
    async fn invoke(
        &mut self,
        act: usize,
        turn: &Turn,
        prompt: Option<String>,
        answers: Vec<Answer>,
    ) -> bool {
        let session = self
            .session
            .get_or_insert_with(|| uuid::Uuid::new_v4().to_string())
            .clone();
        let messages = history::messages(&self.record.exchanges, prompt.as_deref(), &answers);
        let mut body = json!({"session_id": session, "data": {"inputs": {}}});
        body["data"]["inputs"]["messages"] = messages.into();
        let agent = match &turn.revision {
            Some(name) => {
                let saved = |part| self.values.0.get(&format!("{name}.{part}")).cloned();
                body["references"] = json!({"workflow_revision": {"id": saved("id")}});
                saved("agent").unwrap_or_default()
            }
            None => {
                body["data"]["parameters"]["agent"] = self.agent.clone();
                self.agent.clone()
            }
        };

        let (project, started) = (&self.driver.project, Instant::now());
        let route = Route::new("POST", "/services/agent/v0/invoke");
        let response = project
            .client
            .stream(project.request(&route, Some(&body), turn.key))
            .await;
        self.leftovers.note_invoke(&session, &response);
        let run = if response.is_stream() {
            self.driver.tapped(&session).await
        } else {
            None
        };
        let goes_on = match &turn.ending {
            _ if response.broke.is_some() => false,
            Ending::Refused(_, status, _) => {
                response.status.is_some_and(|seen| status.allows(seen))
                    || response.obstacle().is_none()
            }
            Ending::Normal => response.is_stream() && response.errors().is_empty(),
            Ending::Any | Ending::Error(_) => response.is_stream(),
        };
        let sent = Sent::Invoke(Invoke {
            session,
            agent,
            prompt,
            answers,
            run,
        });
        self.write_down(act, sent, response, Map::new(), started);
        goes_on
    }

    async fn request(&mut self, act: usize, request: &Request) -> bool {
        self.change_template(&request.agent);
        let template = request
            .template_as
            .iter()
            .map(|name| (name.clone(), self.agent.clone()));
        let mut kept: Map<_, _> = template.collect();
        self.values.0.extend(kept.clone());
        let route = self.fill_route(&request.route);
        let body = request.body.as_ref().map(|body| self.values.fill(body));

        let (project, started) = (&self.driver.project, Instant::now());
        let response = match project.client.stop.is_cancelled() {
            true => Response::interrupted(),
            false => client::send(project.request(&route, body.as_ref(), request.key)).await,
        };
        for (name, pointer) in &request.keep {
            // A blank or dotted id would aim a later call at the whole collection.
            let usable = |value: &&Value| {
                !value.is_null() && !json::display(value).trim_matches('.').is_empty()
            };
            let found = response
                .body
                .pointer(&self.values.fill_text(pointer))
                .filter(usable);
            kept.extend(found.map(|value| (name.clone(), value.clone())));
        }
        self.values.0.extend(kept.clone());
        let complete = request.keep.keys().all(|name| kept.contains_key(name));
        if let Some(undo) = request
            .undo
            .as_ref()
            .filter(|_| complete && response.is_success())
        {
            self.leftovers.undo.push(self.fill_route(undo));
        }
        let expected = response
            .status
            .is_some_and(|status| request.status.allows(status));
        let goes_on = expected && complete && response.broke.is_none();
        let sent = Sent::Request {
            method: route.method,
            path: route.path,
            body,
        };
        self.write_down(act, sent, response, kept, started);
        goes_on
    }

    fn prepare(&mut self, change: &Option<Patch>, rebuild: bool) {
        self.change_template(change);
        self.session.take_if(|_| rebuild);
    }

    fn change_template(&mut self, change: &Option<Patch>) {
        if let Some(change) = change {
            json::merge(&mut self.agent, self.values.fill(change));
        }
    }

    fn fill_route(&self, route: &Route) -> Route {
        let encoded =
            |(name, value): (&String, _)| (name.clone(), encode(&json::display(value)).into());
        let values = Values(self.values.0.iter().map(encoded).collect());
        Route::new(&route.method, values.fill_text(&route.path))
    }

    fn write_down(
        &mut self,
        act: usize,
        sent: Sent,
        response: Response,
        kept: Map<String, Value>,
        started: Instant,
    ) {
        let millis = started.elapsed().as_millis() as u64;
        self.record.exchanges.push(Exchange {
            act,
            sent,
            response,
            kept,
            millis,
        });
    }
}
