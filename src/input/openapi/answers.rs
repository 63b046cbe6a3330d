//! Holds an answer to what the document says of its route.
//!
//! Only a success is held. FastAPI lists one error for every route, 422, and always in the shape
//! of its own validation, whatever the route's code refuses and however it says so.

use std::sync::{Arc, PoisonError};

use jsonschema::error::ValidationErrorKind::{AnyOf, OneOfNotValid};
use jsonschema::{ValidationError, Validator};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Document, Operation, fields, operations, types_of};
use crate::input::journey::Route;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Misfit {
    /// As the document writes it.
    pub route: String,
    /// It quotes no value, so it is the same on every run and holds no secret.
    pub what: String,
}

impl Document {
    /// How a successful answer departs from the document. `None` if that says nothing about it.
    pub fn misfits(
        &self,
        call: &Route,
        status: u16,
        content_type: &str,
        body: &Value,
    ) -> Option<Vec<Misfit>> {
        let operation = self.operation_of(call).filter(declares_its_answer)?;
        let route = format!("{} {}", operation.route.method, operation.route.path);
        let misfit = |what| Misfit {
            route: route.clone(),
            what,
        };
        let responses = &operation.written["responses"];
        let mut listed = [&status.to_string(), "2XX", "default"]
            .map(|key| responses.get(key))
            .into_iter();
        let Some(response) = listed.find_map(|it| it) else {
            return Some(vec![misfit(format!("the status {status}"))]);
        };
        // A download has the type of its file.
        let content = response.get("content");
        let Some(content) = content.filter(|it| it["application/octet-stream"].is_null()) else {
            return Some(Vec::new());
        };
        let media_type = content_type.split(';').next().unwrap_or_default().trim();
        let Some(schema) = content.get(media_type).map(|it| &it["schema"]) else {
            return Some(vec![misfit(format!("the content type `{media_type}`"))]);
        };
        // A step may have asked for the answer's text, its bytes or an archive's entries.
        if !media_type.ends_with("json") || body.is_string() || !schema.is_object() {
            return Some(Vec::new());
        }
        let faults = match self.validator(schema) {
            Ok(validator) => validator.iter_errors(body).map(|it| tell(&it)).collect(),
            Err(why) => vec![format!("its schema cannot be read: {why}")],
        };
        Some(faults.into_iter().map(misfit).collect())
    }

    /// Of two that fit, such as `/files/export` and `/{id}/export`, the one with fewer parameters.
    fn operation_of(&self, call: &Route) -> Option<Operation<'_>> {
        let path = call.path.split('?').next().unwrap_or_default();
        let fits = |operation: &Operation| {
            // Agenta answers with and without a route's last slash.
            let [written, given] =
                [&operation.route.path, path].map(|it| it.trim_end_matches('/').split('/'));
            let is_met = |(own, given): (&str, &str)| {
                own == given || (own.starts_with('{') && !given.is_empty())
            };
            operation.route.method == call.method
                && written.clone().count() == given.clone().count()
                && written.zip(given).all(is_met)
        };
        let fitting = operations(&self.whole).filter(fits);
        fitting.min_by_key(|it| it.route.path.matches('{').count())
    }

    fn validator(&self, schema: &Value) -> Result<Arc<Validator>, String> {
        let mut validators = self
            .validators
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        if let Some(validator) = validators.get(&schema.to_string()) {
            return Ok(validator.clone());
        }
        // Compiling all of Agenta's types for each route would take seconds.
        let types = types_of(&self.whole, schema);
        let root = json!({"allOf": [schema], "components": {"schemas": types}});
        let validator =
            jsonschema::draft202012::new(&root).map_err(|it| it.masked().to_string())?;
        let entry = validators.entry(schema.to_string());
        Ok(entry.or_insert(Arc::new(validator)).clone())
    }
}

/// For a route that declares nothing, FastAPI writes 200, JSON and an empty schema.
fn declares_its_answer(operation: &Operation) -> bool {
    let mut successes = fields(&operation.written["responses"]);
    successes.any(|(status, response)| {
        let mut content = fields(&response["content"]);
        status.starts_with('2')
            && (status != "200" || content.any(|(_, it)| fields(&it["schema"]).next().is_some()))
    })
}

/// Where no choice fits, the one that got furthest into the value names the field at fault.
fn tell(error: &ValidationError) -> String {
    if let AnyOf { context } | OneOfNotValid { context } = error.kind() {
        let depth = |it: &&ValidationError| it.instance_path().as_str().matches('/').count();
        if let Some(deepest) = context.iter().flatten().rev().max_by_key(depth) {
            return tell(deepest);
        }
    }
    let steps = error.instance_path().as_str().split('/');
    let steps = steps.map(|step| step.parse::<usize>().map_or(step, |_| "*"));
    let place = steps.collect::<Vec<_>>().join("/");
    format!("{place} {}", error.masked()).trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn document() -> Document {
        let gives = |schema| json!({"content": {"application/json": {"schema": schema}}});
        let rows = json!({"type": "array", "items": {"$ref": "#/components/schemas/Row"}});
        let row = json!({
            "type": "object",
            "required": ["id"],
            "properties": {"size": {"anyOf": [{"type": "integer"}, {"type": "null"}]}},
        });
        let whole = json!({
            "paths": {
                "/rows/{id}": {"get": {"responses": {"200": gives(json!({"anyOf": [rows, {"type": "null"}]}))}}},
                "/rows/watch": {"get": {"responses": {"200": gives(json!({}))}}},
                "/file": {"get": {"responses": {"200": {"content": {"application/octet-stream": {"schema": {"type": "string"}}}}}}},
                "/zip": {"get": {"responses": {"200": {"content": {"application/zip": {"schema": {"type": "string"}}}}}}},
                "/rows/": {"delete": {"responses": {"204": {}}}},
            },
            "components": {"schemas": {"Row": row}},
        });
        Document::new(whole).unwrap()
    }

    #[test]
    fn an_answer_is_held_to_its_status_its_type_and_its_schema() {
        const JSON: &str = "application/json; charset=utf-8";
        #[rustfmt::skip]
        let cases = [
            ("GET /api/rows/7?a=b/c", 200, JSON, json!([{"id": 1, "new": 2}]), Some("")),
            ("GET /api/rows/7", 200, JSON, json!([{"id": 1}, {}]), Some(r#"/* "id" is a required property"#)),
            ("GET /api/rows/7", 200, JSON, json!([{"id": 1, "size": "big"}]), Some(r#"/*/size value is not of type "integer""#)),
            ("GET /api/rows/7", 202, JSON, json!([]), Some("the status 202")),
            ("GET /api/rows/7", 200, "text/html", json!("<p>"), Some("the content type `text/html`")),
            ("GET /api/file", 200, "image/png", json!("AP8="), Some("")),
            ("GET /api/zip", 200, "application/zip", json!({"a.txt": "one"}), Some("")),
            ("DELETE /api/rows/", 204, "", Value::Null, Some("")),
            ("DELETE /api/rows", 200, JSON, json!({}), Some("the status 200")),
            ("GET /api/rows/watch", 202, "text/event-stream", Value::Null, None),
            ("GET /api/rows/", 200, JSON, json!(1), None),
            ("POST /api/rows/7", 200, JSON, json!(1), None),
        ];
        let document = document();
        for (call, status, content_type, body, expected) in cases {
            let (method, path) = call.split_once(' ').unwrap();
            let found = document.misfits(&Route::new(method, path), status, content_type, &body);
            let found = found.map(|all| all.into_iter().map(|it| it.what).collect::<String>());
            assert_eq!(found.as_deref(), expected, "{call} {body}");
        }
    }

    #[test]
    fn a_page_that_lists_no_route_is_no_document() {
        assert!(Document::new(json!("<html>")).is_err());
        assert!(Document::new(json!({"paths": {}})).is_err());
    }
}
