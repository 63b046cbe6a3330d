//! What a journey can take over of a session's template.

use serde_json::{Map, Value};

use crate::transcript::holds_credentials;

/// Takes out of `template` what belongs to one project or holds credentials, and names each.
pub fn strip(template: &mut Value, parent: &str, left_out: &mut Vec<String>) {
    match template {
        Value::Array(items) => items.iter_mut().for_each(|it| strip(it, parent, left_out)),
        // In a tool's schema, `headers` is the name of a field.
        Value::Object(fields) if parent != "properties" => fields.retain(|key, field| {
            let is_the_projects = parent == "agent" && matches!(key.as_str(), "llm" | "mcps");
            if !is_the_projects && key != "credentials" && !holds_credentials(parent, key) {
                strip(field, key, left_out);
                return true;
            }
            if !field.is_null() && field.as_array().is_none_or(|it| !it.is_empty()) {
                left_out.push(format!("`{key}` under `{parent}` in the template"));
            }
            false
        }),
        _ => {}
    }
}

/// The JSON merge patch that turns `old` into `new`.
pub fn patch(old: &Value, new: &Value) -> Map<String, Value> {
    let mut changes = Map::new();
    for key in [new, old]
        .iter()
        .filter_map(|it| it.as_object())
        .flat_map(Map::keys)
    {
        match (&old[key], &new[key]) {
            (old, new) if old == new => None,
            (old @ Value::Object(_), new @ Value::Object(_)) => {
                changes.insert(key.clone(), patch(old, new).into())
            }
            (_, new) => changes.insert(key.clone(), new.clone()),
        };
    }
    changes
}
