//! Cuts the API's rows down to what the checks read, which also leaves Agenta's prompts behind.

use serde_json::{Value, json};

use crate::json::{merge, text};

pub fn record(row: &Value) -> Value {
    let mut kept = pick(row, "turn_id record_source record_type attributes");
    let attributes = &row["attributes"];
    if attributes["denied"] == true {
        // A denial's output is Agenta's instruction to the model.
        kept["attributes"] = pick(attributes, "id denied isError");
    } else if row["record_type"] == "interaction_request" {
        let fields = "id kind _truncated payload/toolCallId payload/toolCall/toolCallId \
            payload/toolCall/rawInput payload/toolCall/input";
        kept["attributes"] = pick(attributes, fields);
    }
    kept
}

/// The names and types of the records' fields and attributes, by type of record. No value is kept.
pub fn record_fields(rows: &[Value]) -> Value {
    let mut fields = Value::Null;
    for row in rows {
        let mut types = types_in(row);
        types["attributes"] = types_in(&row["attributes"]);
        merge(&mut fields, json!({text(&row["record_type"]): types}));
    }
    fields
}

fn types_in(map: &Value) -> Value {
    let mut types = json!({});
    for (name, value) in map.as_object().into_iter().flatten() {
        types[name] = match value {
            Value::Null => continue,
            Value::Bool(_) => "boolean".into(),
            Value::Number(_) => "number".into(),
            Value::String(_) => "text".into(),
            Value::Array(_) => "list".into(),
            Value::Object(_) => "map".into(),
        };
    }
    types
}

pub fn interaction(row: &Value) -> Value {
    pick(row, "token kind status data/request data/resolution")
}

pub fn session(row: &Value) -> Value {
    pick(row, "session_id name flags/is_running")
}

/// `None` for a span that only groups others.
pub fn span(row: &Value) -> Option<Value> {
    let is_root = row["parent_id"].is_null();
    let own = match text(&row["span_type"]) {
        _ if is_root => "attributes/ag/data/outputs attributes/ag/metrics/tokens/cumulative",
        "agent" => "",
        "chat" | "llm" | "completion" => "attributes/ag/metrics/tokens/incremental",
        // A failed call's output may be a denial's.
        "tool" if row["status_code"] == "STATUS_CODE_ERROR" => {
            "status_code attributes/ag/meta/tool attributes/ag/data/inputs"
        }
        "tool" => "attributes/ag/meta/tool attributes/ag/data",
        _ => return None,
    };
    let fields = format!("trace_id parent_id span_type start_time {own}");
    Some(pick(row, &fields))
}

/// The parts of `row` at `paths`, each in its own place.
fn pick(row: &Value, paths: &str) -> Value {
    let mut kept = json!({});
    for path in paths.split_whitespace() {
        let part = path.split('/').fold(row, |part, key| &part[key]);
        if !part.is_null() {
            *path
                .split('/')
                .fold(&mut kept, |place, key| &mut place[key]) = part.clone();
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fields_of_a_type_of_record_are_those_of_all_its_rows() {
        let rows = [
            json!({"record_type": "done", "index": 0, "span": null, "attributes": {"why": "stop"}}),
            json!({"record_type": "done", "attributes": {"usage": {"input": 1}}}),
        ];
        let attributes = json!({"why": "text", "usage": "map"});
        let done = json!({"record_type": "text", "index": "number", "attributes": attributes});
        assert_eq!(record_fields(&rows), json!({"done": done}));
    }
}
