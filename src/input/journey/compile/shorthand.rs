//! `connect` and `stored`, which stand for REST calls that many journeys make.

use std::time::Duration;

use serde_json::json;

use super::Compiler;
use crate::input::Invalid;
use crate::input::checks::StepCheck;
use crate::input::journey::Route;
use crate::input::journey::acts::Request;
use crate::input::journey::choices::Seconds;
use crate::input::journey::placeholders::{self, CARD, MOUNT, SESSION};
use crate::input::journey::steps::{self, StoredPart};
use crate::input::needs::Need;
use crate::net;

const CONNECTION: &str = "connection";
const SLUG: &str = "own-{{nonce}}";
/// Workers store a turn after its stream has told of it.
const STORED_WITHIN: Seconds = Seconds::Fixed(Duration::from_secs(60));

impl Compiler<'_> {
    pub(super) fn connect(&mut self, step: steps::Connect) {
        let key = format!("{{{{model.key}}}}.{}", step.connect);
        let provider = json!({"url": "{{model.url}}", "key": key});
        let data =
            json!({"kind": "custom", "provider": provider, "models": [{"slug": "gate-model"}]});
        let secret = json!({"kind": "custom_provider", "data": data});
        let mut body = json!({"header": {"name": SLUG}, "secret": secret});
        let own = "/api/secrets/{{connection}}";
        self.journey.needs.insert(Need::ScriptedModel);
        if self.names.contains_key(CONNECTION) {
            let change = self.post(StepCheck::Status, own, body);
            let route = Route::new("PUT", own);
            return self.push_request(Request { route, ..change });
        }
        body["slug"] = SLUG.into();
        let connection = json!({"mode": "agenta", "slug": SLUG});
        let llm = json!({"model": format!("{SLUG}/custom/gate-model"), "connection": connection});
        self.push_request(Request {
            keep: [(CONNECTION.into(), "/id".into())].into(),
            undo: Some(Route::new("DELETE", own)),
            agent: Some(json!({"llm": llm}).into()),
            ..self.post(StepCheck::Status, "/api/secrets/", body)
        });
    }

    pub(super) fn stored(&mut self, step: steps::Stored) -> Result<(), Invalid> {
        self.provide_id(SESSION);
        self.need([Need::RealApi]);
        let session = json!({"session_id": "{{session}}"});
        let mut within = STORED_WITHIN;
        let query = match step.stored {
            StoredPart::Records => {
                self.post(StepCheck::Status, "/api/sessions/records/query", session)
            }
            StoredPart::Turns => {
                let body = json!({"query": session});
                self.post(StepCheck::Status, "/api/sessions/turns/query", body)
            }
            StoredPart::Card => self.read_by(CARD, "/api/sessions/interactions/{{card}}")?,
            StoredPart::File(path) => {
                within = Seconds::StoreSettle;
                let path = placeholders::escape_around(&path, net::encode);
                self.read_by(
                    MOUNT,
                    &format!("/api/mounts/{{{{mount}}}}/files?read={path}"),
                )?
            }
        };
        let mut request = Request {
            keep: self.to_keep(step.keep)?,
            within: step.within.or(Some(within)),
            stays: step.stays,
            ..query
        };
        self.add_expectations(&mut request, None, Some(step.json))?;
        self.push_request(request);
        Ok(())
    }

    /// A `GET` of `path`, which holds the placeholder `id`.
    fn read_by(&mut self, id: &'static str, path: &str) -> Result<Request, Invalid> {
        if !self.offered_ids.contains(id) {
            return Err(self.error("stored", format!("no earlier turn gives a {id}")));
        }
        self.provide_id(id);
        Ok(self.plain(StepCheck::Status, Route::new("GET", path)))
    }
}
