//! The calls of a sweep: each route that reads, once for each way in which it takes a known id.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{Document, Operation, fields, operations, resolve};
use crate::input::journey::Route;
use crate::{json, net};

/// Other views of the rows on the agent's path.
const ALSO_SWEPT: [&str; 5] = [
    "/applications/",
    "/simple/applications/",
    "/simple/workflows/",
    "/traces/",
    "/spans/",
];
/// A POST that ends in one of these changes nothing.
const READING_POSTS: [&str; 3] = ["/query", "/retrieve", "/log"];

/// Each value by the name that the API has for it, such as `session_id`.
type Ids = BTreeMap<String, String>;

pub struct Read {
    /// As the document writes it.
    pub route: String,
    /// The one optional input that is given, if any.
    pub by: String,
    pub call: Route,
    pub body: Option<Value>,
    /// The ids of the kinds of row that the route gives.
    pub finds: Vec<String>,
}

/// A parameter, or a field of the body.
struct Input<'a> {
    /// `path`, `query` or `body`.
    place: &'a str,
    /// In a body, the field may be inside another.
    keys: Vec<&'a str>,
    is_required: bool,
    value: Option<Value>,
}

impl Document {
    pub fn reads(&self, ids: &Ids) -> Vec<Read> {
        let mut reads = Vec::new();
        for operation in operations(&self.whole).filter(is_swept) {
            let (required, optional): (Vec<_>, Vec<_>) = self
                .inputs(&operation, ids)
                .into_iter()
                .partition(|it| it.is_required);
            if required.iter().any(|it| it.value.is_none()) {
                continue;
            }
            let alone = (!required.is_empty()).then_some(None);
            let known = optional.iter().filter(|it| it.value.is_some()).map(Some);
            for by in alone.into_iter().chain(known) {
                let (call, body) = call_with(&operation, required.iter().chain(by));
                reads.push(Read {
                    route: format!("{} {}", operation.route.method, operation.route.path),
                    by: by.map(|it| it.keys.join(".")).unwrap_or_default(),
                    call,
                    body,
                    finds: self.finds(&operation, ids),
                });
            }
        }
        reads
    }

    fn inputs<'a>(&'a self, operation: &'a Operation, ids: &Ids) -> Vec<Input<'a>> {
        let mut inputs = Vec::new();
        for parameter in json::items(&operation.written["parameters"]) {
            let name = json::text(&parameter["name"]);
            inputs.push(Input {
                place: json::text(&parameter["in"]),
                keys: vec![name],
                is_required: parameter["required"] == true,
                // Not a list: Agenta ignores one here, and answers with the whole project's rows.
                value: ids.get(name).map(|id| json!(id)),
            });
        }
        let body = resolve(&self.whole, operation.takes());
        for (name, schema) in fields(&body["properties"]) {
            let field = |keys, is_required, value| Input {
                place: "body",
                keys,
                is_required,
                value,
            };
            let value = value_of(name, ids);
            let inner = &resolve(&self.whole, schema)["properties"];
            if value.is_some() || inner.is_null() {
                let is_required = json::items(&body["required"]).contains(&json!(name));
                inputs.push(field(vec![name], is_required, value));
            } else if !name.starts_with("exclude") {
                for (key, _) in fields(inner) {
                    inputs.push(field(vec![name, key], false, value_of(key, ids)));
                }
            }
        }
        inputs
    }

    /// An answer with the key `turn` or `turns` should show the `turn_id`.
    fn finds(&self, operation: &Operation, ids: &Ids) -> Vec<String> {
        let schema =
            &operation.written["responses"]["200"]["content"]["application/json"]["schema"];
        let keys = fields(&resolve(&self.whole, schema)["properties"]);
        keys.filter_map(|(key, _)| ids.get(&format!("{}_id", key.trim_end_matches('s'))))
            .cloned()
            .collect()
    }
}

fn is_swept(operation: &Operation) -> bool {
    let Route { method, path } = &operation.route;
    let is_query = method == "POST" && READING_POSTS.iter().any(|end| path.ends_with(end));
    (method == "GET" || is_query)
        && (operation.is_on_the_agents_path() || operation.is_under(&ALSO_SWEPT))
        && !path.split('/').any(|part| part == "admin")
        && Route::parse(&format!("{method} {path}")).is_ok()
}

/// From `workflow_id` follow `workflow_ids`, `workflow_ref` and `workflow_refs`.
fn value_of(name: &str, ids: &Ids) -> Option<Value> {
    if let Some(id) = ids.get(name) {
        return Some(json!(id));
    }
    if let Some(kind) = name.strip_suffix("_ref") {
        return Some(json!({"id": ids.get(&format!("{kind}_id"))?}));
    }
    Some(json!([value_of(name.strip_suffix('s')?, ids)?]))
}

fn call_with<'a>(
    operation: &Operation,
    inputs: impl Iterator<Item = &'a Input<'a>>,
) -> (Route, Option<Value>) {
    let (mut call, mut query, mut body) = (operation.route.clone(), Vec::new(), json!({}));
    for input in inputs {
        let (name, value) = (input.keys[0], input.value.clone().unwrap_or_default());
        let text = net::encode(&json::display(&value));
        match input.place {
            "path" => call.path = call.path.replace(&format!("{{{name}}}"), &text),
            "body" => {
                let nest = |inner, key: &&str| json!({*key: inner});
                json::merge(&mut body, input.keys.iter().rfold(value, nest));
            }
            _ => query.push(format!("{}={text}", net::encode(name))),
        }
    }
    if !query.is_empty() {
        call.path = format!("{}?{}", call.path, query.join("&"));
    }
    let body = (call.method == "POST").then_some(body);
    (call, body)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_route_that_reads_is_called_by_each_id_that_it_takes() {
        let json_of = |schema| json!({"content": {"application/json": {"schema": schema}}});
        let taking = |place, name, required| json!({"parameters": [{"in": place, "name": name, "required": required}], "responses": {}});
        let filter = json!({"properties": {"session_id": {}, "search": {}}});
        let query = json!({
            "parameters": [{"in": "query", "name": "turn_id"}, {"in": "query", "name": "turn_ids"}],
            "requestBody": json_of(json!({"$ref": "#/components/schemas/Query"})),
            "responses": {"200": json_of(json!({"properties": {"count": {}, "turns": {}}}))},
        });
        let whole = json!({
            "paths": {
                "/sessions/turns/query": {"post": query},
                "/sessions/{session_id}": {
                    "get": taking("path", "session_id", true),
                    "delete": taking("path", "session_id", true),
                },
                "/sessions/archive": {"post": taking("query", "session_id", true)},
                "/sessions/{unknown_id}/x": {"get": taking("path", "unknown_id", true)},
                "/sessions/admin/all": {"get": taking("query", "session_id", true)},
                "/sessions/../keys": {"get": taking("query", "session_id", true)},
                "/admin/sessions/": {"get": taking("query", "session_id", true)},
                "/tools/catalog/": {"get": taking("query", "search", false)},
            },
            "components": {"schemas": {"Query": {"properties": {
                "query": {"anyOf": [filter, {"type": "null"}]},
                "exclude": filter,
                "turn_refs": {},
            }}}},
        });
        let ids = [("session_id", "a/b"), ("turn_id", "t")].map(|(k, v)| (k.into(), v.into()));
        let reads = Document::new(whole).unwrap().reads(&ids.into());
        let told = |it: &Read| json!([it.call.method, it.call.path, it.body, it.finds]);
        let turns = "/api/sessions/turns/query";
        assert_eq!(
            reads.iter().map(told).collect::<Value>(),
            json!([
                ["POST", format!("{turns}?turn_id=t"), {}, ["t"]],
                ["POST", turns, {"query": {"session_id": "a/b"}}, ["t"]],
                ["POST", turns, {"turn_refs": [{"id": "t"}]}, ["t"]],
                ["GET", "/api/sessions/a%2Fb", null, []],
            ])
        );
    }
}
