//! `save` and `load`, which stand for the REST calls that store an agent and read one.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Compiler, patch};
use crate::input::Invalid;
use crate::input::checks::StepCheck;
use crate::input::journey::acts::Request;
use crate::input::journey::{Route, steps};
use crate::input::needs::Need;
use crate::input::workflow;

const AGENT_URI: &str = "agenta:builtin:agent:v0";
const COMMIT: &str = "/api/workflows/revisions/commit";

impl Compiler<'_> {
    /// Commits a revision. The first save of a name also makes its workflow and variant.
    pub(super) fn save(&mut self, step: steps::Save) -> Result<(), Invalid> {
        let name = step.save;
        if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
            return Err(self.error("save", "name it with letters, digits and `_`"));
        }
        if !self.names.contains_key(&format!("{name}.workflow")) {
            self.make_workflow(&name);
        }
        if step.body.is_none() {
            self.agent_slugs.insert(placeholder(&name, "slug"));
        }
        let data = step
            .body
            .unwrap_or_else(|| agent_data(placeholder(&name, "agent").into()));
        let body = commit(&name, &self.place("save").step.to_string(), data);
        let mut request = Request {
            agent: patch(step.agent),
            template_as: Some(format!("{name}.agent")),
            ..self.post(StepCheck::Status, COMMIT, body)
        };
        self.add_expectations(&mut request, step.status, step.json)?;
        if request.status.is_success() {
            let parts = [
                ("id", "/workflow_revision/id"),
                ("version", "/workflow_revision/version"),
            ];
            request.keep = keep(&name, &parts);
        }
        self.push_request(request);
        Ok(())
    }

    fn make_workflow(&mut self, name: &str) {
        let (slug, id) = (slug(name), placeholder(name, "workflow"));
        self.push_request(Request {
            keep: keep(
                name,
                &[("workflow", "/workflow/id"), ("slug", "/workflow/slug")],
            ),
            undo: Some(Route::new("POST", workflow::archive(&id))),
            ..self.post(StepCheck::Workflow, workflow::CREATE, workflow::body(&slug))
        });

        let body = workflow::variant_body(&slug, &id);
        self.push_request(Request {
            keep: keep(name, &[("variant", "/workflow_variant/id")]),
            ..self.post(StepCheck::Variant, workflow::CREATE_VARIANT, body)
        });

        // Older releases drop the data of a variant's first commit, and newer ones ignore a
        // commit that changes nothing, so a different one goes first.
        let seed = agent_data(json!({"instructions": {"agents_md": "A first commit."}}));
        self.push_request(self.post(StepCheck::Seed, COMMIT, commit(name, "seed", seed)));
    }

    pub(super) fn load(&mut self, step: steps::Load) -> Result<(), Invalid> {
        if step.load.trim().is_empty() {
            return Err(self.error("load", "name a saved agent by its slug"));
        }
        self.journey.needs.insert(Need::RealApi);
        let kept_as = format!("step{}.agent", self.index + 1);
        let pointer = "/workflow_revision/data/parameters/agent";
        let body = json!({"workflow_ref": {"slug": step.load}});
        self.push_request(Request {
            keep: [(kept_as.clone(), pointer.to_owned())].into(),
            template_from: Some(kept_as),
            ..self.post(StepCheck::Status, "/api/workflows/revisions/retrieve", body)
        });
        Ok(())
    }
}

fn slug(name: &str) -> String {
    format!("gate-{{{{nonce}}}}-{name}")
}

fn placeholder(name: &str, part: &str) -> String {
    format!("{{{{{name}.{part}}}}}")
}

fn keep(name: &str, parts: &[(&str, &str)]) -> BTreeMap<String, String> {
    let named = |(part, pointer): &(&str, &str)| (format!("{name}.{part}"), pointer.to_string());
    parts.iter().map(named).collect()
}

fn agent_data(agent: Value) -> Value {
    json!({"uri": AGENT_URI, "parameters": {"agent": agent}})
}

fn commit(name: &str, suffix: &str, data: Value) -> Value {
    json!({"workflow_revision": {
        "slug": format!("{}-{suffix}", slug(name)),
        "message": "Saved by agenta-gate",
        "workflow_id": placeholder(name, "workflow"),
        "workflow_variant_id": placeholder(name, "variant"),
        "data": data,
    }})
}
