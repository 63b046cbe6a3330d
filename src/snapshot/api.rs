//! The two things about the API that are too large to keep whole: its document, and a sweep.

use serde_json::{Map, Value, json};

use crate::input::openapi::{self, Operation, fields};
use crate::json;
use crate::transcript::Conversation;

/// Each call's status in both projects, and whether it gave the journey's row.
pub fn sweep(conversation: &Conversation) -> Option<Value> {
    let mut calls = Map::new();
    for exchange in &conversation.exchanges {
        let (Some(swept), response) = (exchange.swept(), &exchange.response) else {
            continue;
        };
        let mut told = response.status.unwrap_or_default().to_string();
        if exchange.is_in_second_project() {
            let first = calls.get(&swept.to_string()).map(json::text);
            told = format!("{}; second project {told}", first.unwrap_or_default());
        } else if swept.is_found_in(response) {
            told += ", found";
        }
        calls.insert(swept.to_string(), told.into());
    }
    (!calls.is_empty()).then(|| calls.into())
}

/// The routes on the agent's path and the types that they use, with a line for each field.
pub fn outline(document: &Value) -> Value {
    let (mut routes, mut used) = (Map::new(), Vec::new());
    for operation in openapi::operations(document).filter(Operation::is_on_the_agents_path) {
        let name = format!("{} {}", operation.route.method, operation.route.path);
        routes.insert(name, route(&operation));
        used.push(operation.written.clone());
    }
    let mut types = openapi::types_of(document, &used.into());
    for schema in types.values_mut() {
        *schema = named_type(schema);
    }
    json!({"routes": routes, "types": types})
}

fn named_type(schema: &Value) -> Value {
    let mut lines = Map::new();
    for (field, of_field) in fields(&schema["properties"]) {
        let is_required = json::items(&schema["required"]).contains(&json!(field));
        lines.insert(field.clone(), input(of_field, is_required));
    }
    if lines.is_empty() {
        return type_of(schema).into();
    }
    lines.into()
}

fn route(operation: &Operation) -> Value {
    let mut lines = Map::new();
    for parameter in json::items(&operation.written["parameters"]) {
        let line = input(&parameter["schema"], parameter["required"] == true);
        lines.insert(json::display(&parameter["name"]), line);
    }
    if !operation.takes().is_null() {
        lines.insert("body".into(), type_of(operation.takes()).into());
    }
    // FastAPI adds the same 422 to every route that takes anything.
    for (status, response) in fields(&operation.written["responses"]).filter(|it| it.0 != "422") {
        let content = fields(&response["content"]).map(|(_, it)| type_of(&it["schema"]));
        lines.insert(status.clone(), content.collect::<Vec<_>>().join("|").into());
    }
    lines.into()
}

fn input(schema: &Value, is_required: bool) -> Value {
    let mut line = type_of(schema);
    if is_required {
        line += ", required";
    }
    if let Some(default) = schema.get("default") {
        line += &format!(" = {default}");
    }
    line.into()
}

/// Such as `[Mount]|null`.
fn type_of(schema: &Value) -> String {
    if let Some((_, name)) = json::text(&schema["$ref"]).rsplit_once('/') {
        return name.to_owned();
    }
    let choices = json::items(schema.get("anyOf").unwrap_or(&schema["oneOf"]));
    let mut words: Vec<_> = choices.iter().map(type_of).collect();
    let values = json::items(&schema["enum"]).iter();
    words.extend(values.chain(schema.get("const")).map(json::display));
    if !words.is_empty() {
        return words.join("|");
    }
    match (
        schema.get("items"),
        schema.get("format").or(schema.get("type")),
    ) {
        (Some(item), _) => format!("[{}]", type_of(item)),
        (None, Some(kind)) => json::display(kind),
        (None, None) => "any".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_outline_has_the_agents_routes_and_the_types_that_they_reach() {
        let giving = |name: &str| {
            let schema = json!({"$ref": format!("#/components/schemas/{name}")});
            json!({"get": {
                "description": "Prose is left out.",
                "parameters": [{"name": "limit", "schema": {"type": "integer", "default": 5}}],
                "responses": {"200": {"content": {"application/json": {"schema": schema}}}, "422": {}},
            }})
        };
        let kind = json!({"$ref": "#/components/schemas/Kind"});
        let mount = json!({"$ref": "#/components/schemas/Mount"});
        let document = json!({
            "paths": {"/mounts/": giving("Mount"), "/testsets/": giving("Testset")},
            "components": {"schemas": {
                "Mount": {"required": ["kind"], "properties": {
                    "kind": kind,
                    "inner": {"anyOf": [{"type": "array", "items": mount}, {"type": "null"}]},
                }},
                "Kind": {"type": "string", "enum": ["cwd", "agent"]},
                "Testset": {},
            }},
        });
        assert_eq!(
            outline(&document),
            json!({
                "routes": {"GET /api/mounts/": {"limit": "integer = 5", "200": "Mount"}},
                "types": {
                    "Mount": {"kind": "Kind, required", "inner": "[Mount]|null"},
                    "Kind": "cwd|agent",
                },
            })
        );
    }
}
