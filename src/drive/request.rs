//! A REST call of the journey, repeated until it holds if the journey says so.

use std::time::{Duration, Instant};

use reqwest::RequestBuilder;
use reqwest::header::HeaderMap;
use reqwest::multipart::{Form, Part};
use serde_json::{Value, json};

use super::conversation::{Kept, OpenConversation};
use super::leftovers::Unanswered;
use super::{client, reading};
use crate::input::journey::placeholders::Values;
use crate::input::journey::pointer::Found;
use crate::input::journey::{Body, Field, FileContent, Key, Request, Route, pointer};
use crate::json;
use crate::servers::composio;
use crate::transcript::{Break, Exchange, Response, Sent};

const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

impl OpenConversation<'_> {
    /// Only the last try is written down.
    pub(super) async fn request(&mut self, act: usize, request: &Request, mut kept: Kept) -> bool {
        self.change_template(&request.agent);
        if let Some(name) = &request.template_as {
            kept.insert(name.clone(), self.agent.clone());
            self.values.0.insert(name.clone(), self.agent.clone());
        }
        if let Err(why) = self.journey.check_size_with(&kept) {
            return self.halt(why);
        }
        let route = request.route.fill(&self.values);
        let started = Instant::now();
        let (mut response, found) = match self.send_until_it_holds(request, &route).await {
            Ok(answer) => answer,
            Err(why) => return self.halt(why),
        };

        let is_complete = found.len() == request.keep.len();
        self.values.0.extend(found.clone());
        kept.extend(found);
        if !response.is_refusal() {
            self.note_what_it_made(request, &route, is_complete, response.is_success());
        }
        if let Some(saved) = request
            .template_from
            .as_ref()
            .and_then(|name| kept.get(name))
        {
            self.agent = on_this_cell(saved, &self.agent);
        }
        if self.time_left() == Some(Duration::ZERO) {
            response.broke = Some(Break::Deadline(self.stated_limit()));
        }
        let goes_on = is_complete && has_its_status(request, &response);
        self.record.exchanges.push(Exchange {
            act,
            sent: Sent::Request {
                method: route.method,
                path: route.path,
                body: describe(&request.body, &self.values),
                in_second_project: request.key == Some(Key::SecondProject),
                swept: None,
            },
            response,
            kept,
            millis: started.elapsed().as_millis() as u64,
        });
        goes_on
    }

    /// `is_complete` says that the answer gave all that the request keeps.
    fn note_what_it_made(
        &mut self,
        request: &Request,
        route: &Route,
        is_complete: bool,
        is_success: bool,
    ) {
        let Some(undo) = request.undo.as_ref().map(|undo| undo.fill(&self.values)) else {
            return;
        };
        let (nonce, leftovers) = (&self.record.nonce, self.leftovers.under(request.key));
        if is_complete && (is_success || undo.path.contains(nonce)) {
            leftovers.undo.push(undo);
        } else {
            let body = describe(&request.body, &self.values).unwrap_or_default();
            leftovers
                .unanswered
                .push(Unanswered::new(route, &body, nonce));
        }
    }

    async fn send_until_it_holds(
        &self,
        request: &Request,
        route: &Route,
    ) -> Result<(Response, Kept), String> {
        let within = request.within.map(|it| self.driver.waits.duration(it));
        let mut deadline = Instant::now() + within.unwrap_or_default();
        let mut has_held = false;
        let headers = self.headers(request)?;
        let mut pause = FIRST_PAUSE;
        loop {
            let response = self.send(request, route, &headers).await;
            let found = keep(request, &response, &self.values);
            self.journey.check_size_with(&found)?;
            let holds = self.holds(request, &response, &found);
            if holds && !has_held {
                has_held = true;
                let stays = request.stays.map(|it| self.driver.waits.duration(it));
                deadline = Instant::now() + stays.unwrap_or_default();
            }
            let left = deadline.saturating_duration_since(Instant::now());
            let is_over = left.is_zero() || self.time_left() == Some(Duration::ZERO);
            if is_over || (has_held && !holds) {
                return Ok((response, found));
            }
            let asked = Duration::from_secs(response.retry_after.unwrap_or(0));
            if !self.sleep(pause.max(asked).min(left)).await {
                return Ok((Response::interrupted(), Kept::new()));
            }
            pause = LONGEST_PAUSE.min(2 * pause);
        }
    }

    fn holds(&self, request: &Request, response: &Response, found: &Kept) -> bool {
        if !has_its_status(request, response) || found.len() < request.keep.len() {
            return false;
        }
        let mut values = self.values.clone();
        values.0.extend(found.clone());
        let mut checks = request.checks.iter();
        checks.all(|check| check.fault(&response.body, &values).is_none())
    }

    fn headers(&self, request: &Request) -> Result<HeaderMap, String> {
        let mut headers = HeaderMap::new();
        for header in &request.headers {
            let name = &header.name;
            if self.client().network.headers.contains_key(name) {
                return Err(format!("the journey sets `{name}`, and so does --header"));
            }
            headers.append(name, header.value(&self.values)?);
        }
        Ok(headers)
    }

    async fn send(&self, request: &Request, route: &Route, headers: &HeaderMap) -> Response {
        let project = &self.driver.project;
        if project.client.stop.is_cancelled() {
            return Response::interrupted();
        }
        let call = project.request(route, None, request.key);
        let call = match &request.body {
            Body::None => call,
            Body::Json(body) if request.key == Some(Key::Composio) => {
                let secret = self.values.fill_text("{{model.key}}");
                composio::signed(call, &secret, &self.values.fill(body))
            }
            Body::Json(body) => call.json(&self.values.fill(body)),
            Body::Text(text) => call
                .header("content-type", "text/plain; charset=utf-8")
                .body(self.values.fill_text(text)),
            Body::Form(fields) => call.multipart(form(fields, &self.values)),
            Body::LastInvoke => return self.resend(call).await,
        };
        let (response, bytes) = client::send_for_bytes(call.headers(headers.clone())).await;
        let mut response = reading::with_body(response, &bytes, request.read);
        if has_its_status(request, &response) {
            response.broke = reading::unreadable(request, &response, &bytes).map(Break::Damaged);
        }
        response
    }

    /// The frames become the body, so that they are not taken for a part of the conversation.
    async fn resend(&self, call: RequestBuilder) -> Response {
        let client = self.client();
        let limit = self.time_left().unwrap_or(client.network.turn_limit);
        let call = call.json(&self.last_invoke);
        let mut response = client::stream(call, limit, client.stop.cancelled(), |_| {}).await;
        if response.is_stream() {
            response.body = json::by_type(std::mem::take(&mut response.frames).iter());
        }
        response
    }
}

fn has_its_status(request: &Request, response: &Response) -> bool {
    response.broke.is_none() && response.status.is_some_and(|it| request.status.allows(it))
}

fn keep(request: &Request, response: &Response, values: &Values) -> Kept {
    let mut found = Kept::new();
    for (name, at) in &request.keep {
        let Ok(Found { value, .. }) = pointer::find(&response.body, at, values) else {
            continue;
        };
        // A blank or dotted id would aim a later call at the whole collection.
        if !value.is_null() && !json::display(&value).trim_matches('.').is_empty() {
            found.insert(name.clone(), value.into_owned());
        }
    }
    found
}

/// A saved agent's template, with the model, harness and sandbox of the one in force.
fn on_this_cell(saved: &Value, in_force: &Value) -> Value {
    let mut agent = saved.clone();
    json::merge(&mut agent, json!({"llm": null}));
    let cell = json!({
        "llm": in_force["llm"],
        "harness": {"kind": in_force["harness"]["kind"]},
        "sandbox": {"kind": in_force["sandbox"]["kind"]},
    });
    json::merge(&mut agent, cell);
    agent
}

fn form(fields: &[(String, Field)], values: &Values) -> Form {
    let mut form = Form::new();
    for (name, field) in fields {
        let part = match field {
            Field::Text(text) => Part::text(values.fill_text(text)),
            Field::File(file) => Part::bytes(file.bytes(values))
                .file_name(values.fill_text(&file.name))
                .mime_str(&file.media_type)
                .expect("the loader checked the type"),
        };
        form = form.part(values.fill_text(name), part);
    }
    form
}

/// A body as the transcript shows it. The journey has a file's content.
fn describe(body: &Body, values: &Values) -> Option<Value> {
    let of_file = |file: &FileContent| json!({"name": file.name, "type": file.media_type});
    let written = match body {
        Body::None | Body::LastInvoke => return None,
        Body::Json(body) => return Some(values.fill(body)),
        Body::Text(text) => return Some(values.fill_text(text).into()),
        Body::Form(fields) => fields.iter().map(|(name, field)| match field {
            Field::Text(text) => (name, json!(text)),
            Field::File(file) => (name, of_file(file)),
        }),
    };
    Some(values.fill(&written.collect()))
}
