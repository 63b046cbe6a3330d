//! The steps that are REST calls: `request`, and `save`, which stands for several.

use serde_json::{Value, json};

use super::acts::{Act, Request, Route};
use super::compile::{Compiler, check_pointer, patch};
use super::format::Step;
use super::matcher::Status;
use crate::input::Invalid;
use crate::input::checks::StepCheck;

const METHODS: [&str; 5] = ["GET", "POST", "PUT", "PATCH", "DELETE"];
const AGENT_URI: &str = "agenta:builtin:agent:v0";

impl Compiler<'_> {
    pub(super) fn request(&mut self, step: Step) -> Result<(), Invalid> {
        let route = |key, text: &str| parse_route(text).map_err(|message| self.error(key, message));
        let keep = step.keep.unwrap_or_default();
        for (name, pointer) in &keep {
            check_pointer(pointer).map_err(|message| self.error("keep", message))?;
            if self.names.contains(name) {
                return Err(self.error("keep", format!("`{name}` already has a value")));
            }
        }
        let checks_something = step.status.is_some() || step.json.is_some();
        let request = Request {
            body: step.body.map(Box::new),
            key: step.key,
            status: step.status.unwrap_or_else(Status::success),
            checks: self.on_json("json", step.json)?,
            keep,
            undo: step.undo.map(|undo| route("undo", &undo)).transpose()?,
            ..self.plain(
                StepCheck::Status,
                route("request", &step.request.unwrap_or_default())?,
            )
        };
        self.checks_something |= checks_something;
        self.push(request);
        Ok(())
    }

    /// Commits a revision. The first save of a name also makes its workflow and variant.
    pub(super) fn save(&mut self, step: Step) -> Result<(), Invalid> {
        let name = step.save.unwrap_or_default();
        if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
            return Err(self.error("save", "name it with letters, digits and `_`"));
        }
        let slug = format!("gate-{{{{nonce}}}}-{name}");
        let value = |part: &str| format!("{{{{{name}.{part}}}}}");
        let keep = |parts: &[(&str, &str)]| {
            parts
                .iter()
                .map(|(part, at)| (format!("{name}.{part}"), at.to_string()))
                .collect()
        };
        let commit = |suffix: &str, data: Value| {
            json!({"workflow_revision": {
                "slug": format!("{slug}-{suffix}"),
                "message": "Saved by agenta-gate",
                "workflow_id": value("workflow"),
                "workflow_variant_id": value("variant"),
                "data": data,
            }})
        };
        let agent = |agent| json!({"uri": AGENT_URI, "parameters": {"agent": agent}});
        let commit_path = "/api/workflows/revisions/commit";

        if !self.names.contains(&format!("{name}.workflow")) {
            let body = json!({"slug": slug, "name": slug, "flags": {"is_custom": true}});
            self.push(Request {
                keep: keep(&[("workflow", "/workflow/id"), ("slug", "/workflow/slug")]),
                undo: Some(Route::new(
                    "POST",
                    format!("/api/workflows/{}/archive", value("workflow")),
                )),
                ..self.posting(
                    StepCheck::Workflow,
                    "/api/workflows/",
                    json!({"workflow": body}),
                )
            });
            let body = json!({"slug": format!("{slug}-v"), "name": slug, "workflow_id": value("workflow")});
            let body = json!({"workflow_variant": body});
            self.push(Request {
                keep: keep(&[("variant", "/workflow_variant/id")]),
                ..self.posting(StepCheck::Variant, "/api/workflows/variants/", body)
            });
            // Older releases drop the data of a variant's first commit, and newer ones ignore a
            // commit that changes nothing, so a different one goes first.
            let seed = agent(json!({"instructions": {"agents_md": "A first commit."}}));
            self.push(self.posting(StepCheck::Seed, commit_path, commit("seed", seed)));
        }

        self.checks_something |= step.status.is_some() || step.json.is_some();
        let status = step.status.unwrap_or_else(Status::success);
        let kept = [
            ("id", "/workflow_revision/id"),
            ("version", "/workflow_revision/version"),
        ];
        let data = step.body.unwrap_or_else(|| agent(value("agent").into()));
        let body = commit(&self.place("save").step.to_string(), data);
        self.push(Request {
            keep: keep(if status.is_success() { &kept } else { &[] }),
            status,
            checks: self.on_json("json", step.json)?,
            agent: patch(step.agent),
            template_as: Some(format!("{name}.agent")),
            ..self.posting(StepCheck::Status, commit_path, body)
        });
        Ok(())
    }

    fn push(&mut self, request: Request) {
        self.names
            .extend(request.keep.keys().chain(&request.template_as).cloned());
        self.acts.push(Act::Request(request));
    }

    fn posting(&self, check: StepCheck, path: &str, body: Value) -> Request {
        Request {
            body: Some(Box::new(body)),
            ..self.plain(check, Route::new("POST", path))
        }
    }

    fn plain(&self, check: StepCheck, route: Route) -> Request {
        let place = self.place("status");
        Request {
            status_id: place.id(check),
            line: place.line,
            route,
            body: None,
            key: None,
            status: Status::success(),
            checks: Vec::new(),
            keep: Default::default(),
            undo: None,
            agent: None,
            template_as: None,
        }
    }
}

/// The path is held to the deployment's two roots, since the project's key goes with it.
fn parse_route(text: &str) -> Result<Route, String> {
    let on_deployment = |path: &str| path.starts_with("/api/") || path.starts_with("/services/");
    match text
        .trim()
        .split_once(' ')
        .map(|(method, path)| (method, path.trim()))
    {
        Some((method, path)) if METHODS.contains(&method) && on_deployment(path) => {
            Ok(Route::new(method, path))
        }
        _ => Err(format!(
            "write one of {} and a path under /api/ or /services/, such as `GET /api/health`",
            METHODS.join(", ")
        )),
    }
}
