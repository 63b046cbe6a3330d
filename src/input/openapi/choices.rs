//! The values that a deployment's own schemas offer, for a journey with `for_each`.

use serde_json::{Map, Value, json};

use super::{Document, fields};
use crate::json::{items, text};

/// What `for_each` calls the template's schema, as the catalog does.
pub const TEMPLATE: &str = "agent-template";

impl Document {
    /// The values of the enum with this name. None if there is no such enum.
    pub fn values_of(&self, name: &str) -> Vec<Value> {
        items(&self.whole["components"]["schemas"][name]["enum"]).to_vec()
    }
}

/// For each value of each enum in the template's `schema`, the smallest template that has it.
/// Where one needs an address, it gets `url`.
pub fn templates(schema: &Value, url: &Value) -> Vec<Value> {
    let mut templates = choices(schema, url);
    // These decide where a run starts, which could be another company's machine.
    templates.retain(|template| template.get("sandbox").is_none());
    templates
}

fn choices(schema: &Value, url: &Value) -> Vec<Value> {
    if let Some(only) = schema.get("const") {
        return vec![only.clone()];
    }
    if let Some(values) = schema["enum"].as_array() {
        return values.clone();
    }
    let mut found: Vec<_> = branches(schema)
        .iter()
        .flat_map(|it| choices(it, url))
        .collect();
    if let Some(item) = schema.get("items") {
        found.extend(choices(item, url).into_iter().map(|it| json!([it])));
    }
    for (key, field) in fields(&schema["properties"]) {
        for choice in choices(field, url) {
            let mut whole = required_fields(schema, url);
            whole.insert(key.clone(), choice);
            let whole = Value::from(whole);
            if !found.contains(&whole) {
                found.push(whole);
            }
        }
    }
    found
}

/// With the fields that say which branch of a union it is.
fn required_fields(schema: &Value, url: &Value) -> Map<String, Value> {
    let mut required = Map::new();
    for (key, field) in fields(&schema["properties"]) {
        if items(&schema["required"]).contains(&json!(key)) || field.get("const").is_some() {
            required.insert(key.clone(), smallest(key, field, url));
        }
    }
    required
}

fn smallest(key: &str, schema: &Value, url: &Value) -> Value {
    if let Some(value) = schema.get("const").or(schema["enum"].get(0)) {
        return value.clone();
    }
    if let Some(first) = branches(schema).first() {
        return smallest(key, first, url);
    }
    match text(&schema["type"]) {
        "object" => required_fields(schema, url).into(),
        "array" => json!([]),
        "integer" | "number" => json!(1),
        "boolean" => json!(false),
        _ if key.ends_with("url") => url.clone(),
        _ => json!("absent"),
    }
}

fn branches(schema: &Value) -> &[Value] {
    items(schema.get("anyOf").unwrap_or(&schema["oneOf"]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_value_gets_the_smallest_template_and_the_sandbox_none() {
        let or_null = |schema| json!({"anyOf": [schema, {"type": "null"}]});
        let code = json!({"required": ["script", "limits"], "properties": {
            "type": {"const": "code"},
            "runtime": or_null(json!({"enum": ["python", "node"]})),
            "script": {"type": "string"},
            "limits": {"type": "object", "required": ["url"], "properties": {"url": {}, "other": {}}},
        }});
        let client = json!({"properties": {"type": {"const": "client"}}});
        let schema = json!({"properties": {
            "harness": {"properties": {"kind": {"enum": ["pi"], "oneOf": [{"const": "pi"}]}}},
            "tools": {"items": {"oneOf": [code, client]}},
            "sandbox": {"properties": {"kind": {"enum": ["daytona"]}}},
        }});
        let limits = json!({"url": "https://gate.invalid"});
        assert_eq!(
            Value::from(templates(&schema, &limits["url"])),
            json!([
                {"harness": {"kind": "pi"}},
                {"tools": [{"type": "code", "script": "absent", "limits": limits}]},
                {"tools": [{"type": "code", "script": "absent", "limits": limits, "runtime": "python"}]},
                {"tools": [{"type": "code", "script": "absent", "limits": limits, "runtime": "node"}]},
                {"tools": [{"type": "client"}]},
            ])
        );
    }
}
