//! The steps that are REST calls, and the uploads that a message's files need.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::Compiler;
use crate::input::checks::StepCheck;
use crate::input::journey::acts::{Act, Attachment, Body, Field, Request, Sweep};
use crate::input::journey::choices::{Key, Reading, Upload};
use crate::input::journey::file::FileContent;
use crate::input::journey::header::Header;
use crate::input::journey::matcher::{Pointers, Shape, Status};
use crate::input::journey::placeholders::SESSION;
use crate::input::journey::{Route, pointer, steps};
use crate::input::needs::Need;
use crate::input::{Invalid, yaml};
use crate::json;

impl Compiler<'_> {
    pub(super) fn request(&mut self, step: steps::Request) -> Result<(), Invalid> {
        let route = self.route("request", &step.request)?;
        if step.key == Some(Key::SecondProject) {
            self.need([Need::SecondProject]);
        }
        if step.key == Some(Key::Composio) {
            if step.body.is_none() {
                return Err(self.error("key", "`composio` signs the event in `body`"));
            }
            self.need([Need::ScriptedModel, Need::ScriptedComposio]);
        }
        let mut request = Request {
            headers: self.headers(step.headers.as_ref(), step.key)?,
            body: self.body(step.body, step.content, step.form)?,
            key: step.key,
            read: step.read.unwrap_or_default(),
            keep: self.to_keep(step.keep)?,
            within: step.within,
            stays: step.stays,
            ..self.plain(StepCheck::Status, route)
        };
        if let Some(undo) = &step.undo {
            if step.within.is_some() || step.stays.is_some() {
                return Err(self.error("undo", "a request that makes something is sent once"));
            }
            request.undo = Some(self.route("undo", undo)?);
        }
        self.add_expectations(&mut request, step.status, step.json)?;
        if let Some(matcher) = step.output {
            let shape = match request.read {
                Reading::Text | Reading::Base64 => Shape::Text,
                Reading::Json | Reading::Zip => Shape::Unknown,
            };
            let check = self.check_on(StepCheck::Output, shape, matcher)?;
            request.checks.push(check);
        }
        self.push_request(request);
        Ok(())
    }

    pub(super) fn to_keep(
        &self,
        written: Option<BTreeMap<String, String>>,
    ) -> Result<BTreeMap<String, String>, Invalid> {
        let keep = written.unwrap_or_default();
        for (name, pointer) in &keep {
            pointer::validate(pointer).map_err(|message| self.error("keep", message))?;
            if self.names.contains_key(name) {
                return Err(self.error("keep", format!("`{name}` already has a value")));
            }
        }
        Ok(keep)
    }

    pub(super) fn resend(&mut self, step: steps::Resend) -> Result<(), Invalid> {
        if !step.resend {
            return Err(self.error("resend", "write `resend: true`, or leave the step out"));
        }
        if self.turns == 0 {
            return Err(self.error("resend", "no invoke comes before this step"));
        }
        let mut request = Request {
            body: Body::LastInvoke,
            ..self.plain(StepCheck::Status, Route::invoke())
        };
        self.add_expectations(&mut request, step.status, step.json)?;
        self.push_request(request);
        Ok(())
    }

    pub(super) fn sweep(&mut self, step: steps::Sweep) -> Result<(), Invalid> {
        if !self.document.value["steps"][self.index + 1].is_null() {
            return Err(self.error("sweep", "a sweep is the journey's last step"));
        }
        // Any other text could stand in an answer by chance.
        if step.sweep.is_empty() || step.sweep.values().any(|id| !id.contains("{{")) {
            let message = "give ids that hold a placeholder, such as `session_id: \"{{session}}\"`";
            return Err(self.error("sweep", message));
        }
        self.journey
            .needs
            .extend([Need::RealApi, Need::SecondProject]);
        self.checks_something = true;
        self.push(Act::Sweep(Sweep {
            place: self.place("sweep"),
            ids: step.sweep,
        }));
        Ok(())
    }

    /// Uploads each file that is not `inline` to the session, as the web app does.
    pub(super) fn attach(
        &mut self,
        uploads: Vec<Upload>,
        rebuild: bool,
    ) -> Result<Vec<Attachment>, Invalid> {
        let mut attachments = Vec::new();
        for (index, upload) in uploads.into_iter().enumerate() {
            let (key, inline) = (format!("files/{index}"), upload.inline);
            let file = FileContent::new(upload).map_err(|message| self.error(&key, message))?;
            if inline {
                attachments.push(Attachment::Inline(file));
                continue;
            }
            if rebuild {
                return Err(self.error(&key, "with `rebuild`, a file is sent `inline`"));
            }
            self.provide_id(SESSION);
            self.journey.needs.extend([Need::Store, Need::RealApi]);
            let kept_as = format!("step{}.file{}", self.index + 1, index + 1);
            let once = format!("{{{{nonce}}}}-{kept_as}");
            let route = Route::new("POST", "/api/sessions/attachments?session_id={{session}}");
            self.push_request(Request {
                body: Body::Form(vec![
                    ("idempotency_key".into(), Field::Text(once)),
                    ("file".into(), Field::File(file)),
                ]),
                keep: [(kept_as.clone(), "/attachment".into())].into(),
                ..self.plain(StepCheck::Upload(index + 1), route)
            });
            attachments.push(Attachment::Uploaded { kept_as });
        }
        Ok(attachments)
    }

    pub(super) fn add_expectations(
        &mut self,
        request: &mut Request,
        status: Option<Status>,
        json: Option<Pointers>,
    ) -> Result<(), Invalid> {
        if let Some(status) = status {
            request.status = status;
            self.checks_something = true;
        }
        if let Some(pointers) = json {
            request.checks = self.checks_by_pointer(StepCheck::Json, pointers)?;
        }
        Ok(())
    }

    /// A null leaves a header out.
    pub(super) fn headers(
        &self,
        written: Option<&Map<String, Value>>,
        key: Option<Key>,
    ) -> Result<Vec<Header>, Invalid> {
        let mut headers = Vec::new();
        for (name, value) in written.into_iter().flatten() {
            let error = |message: &str| self.error(&yaml::child("headers", name), message);
            let value = match value {
                Value::Null => continue,
                Value::Array(_) | Value::Object(_) => return Err(error("a header is a text")),
                scalar => json::display(scalar),
            };
            let header = Header::new(name, value).map_err(|message| error(&message))?;
            if header.name == "authorization" && key != Some(Key::Missing) {
                return Err(error(
                    "this header carries the project's key; to replace it, add `key: missing`",
                ));
            }
            headers.push(header);
        }
        Ok(headers)
    }

    fn body(
        &self,
        json: Option<Value>,
        content: Option<String>,
        form: Option<Map<String, Value>>,
    ) -> Result<Body, Invalid> {
        match (json, content, form) {
            (None, None, None) => Ok(Body::None),
            (Some(json), None, None) => Ok(Body::Json(Box::new(json))),
            (None, Some(text), None) => Ok(Body::Text(text)),
            (None, None, Some(form)) => {
                let mut fields = Vec::new();
                for (name, written) in form {
                    let field = self.field(&yaml::child("form", &name), written)?;
                    fields.push((name, field));
                }
                Ok(Body::Form(fields))
            }
            _ => Err(self.error("request", "give one of `body`, `content` and `form`")),
        }
    }

    fn field(&self, key: &str, written: Value) -> Result<Field, Invalid> {
        if written.is_string() || written.is_number() || written.is_boolean() {
            return Ok(Field::Text(json::display(&written)));
        }
        let upload: Upload = yaml::typed(&written)
            .map_err(|(pointer, message)| self.error(&format!("{key}{pointer}"), message))?;
        if upload.inline {
            return Err(self.error(key, "`inline` is for the files of a message"));
        }
        let file = FileContent::new(upload).map_err(|message| self.error(key, message))?;
        Ok(Field::File(file))
    }

    fn route(&self, key: &str, text: &str) -> Result<Route, Invalid> {
        Route::parse(text).map_err(|message| self.error(key, message))
    }

    pub(super) fn push_request(&mut self, request: Request) {
        for name in request.keep.keys().chain(&request.template_as) {
            self.names.insert(name.clone(), request.needs.clone());
        }
        self.push(Act::Request(request));
    }

    pub(super) fn post(&self, check: StepCheck, path: &str, body: Value) -> Request {
        Request {
            body: Body::Json(Box::new(body)),
            ..self.plain(check, Route::new("POST", path))
        }
    }

    pub(super) fn plain(&self, check: StepCheck, route: Route) -> Request {
        let place = self.place("status");
        Request {
            status_id: place.id(check),
            line: place.line,
            needs: self.step_needs.clone().unwrap_or_default(),
            route,
            headers: Vec::new(),
            body: Body::None,
            key: None,
            read: Reading::Json,
            status: Status::success(),
            checks: Vec::new(),
            keep: BTreeMap::new(),
            within: None,
            stays: None,
            undo: None,
            agent: None,
            template_as: None,
            template_from: None,
        }
    }
}
