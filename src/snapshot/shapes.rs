//! What a real model has had a hand in is compared by its shape: its keys and their types.

use serde_json::{Map, Value, json};

use super::kinds::{OPEN_LISTS, as_kind, of_kind};
use super::{ANY, NOT_SEEN};
use crate::json::items;
use crate::transcript::Conversation;

/// What stands under these is the model's own, or its provider's, down to its keys.
const THE_MODELS_OWN: [&str; 14] = [
    "args",
    "content",
    "events",
    "files",
    "input",
    "inputs",
    "messages",
    "meta",
    "metrics",
    "output",
    "outputs",
    "providerMetadata",
    "rawInput",
    "usage",
];
/// Each stream or session has these kinds, whatever the model does. Any other may be missing.
const CERTAIN_KINDS: [&str; 7] = [
    "start",
    "start-step",
    "finish-step",
    "finish",
    "data-agent-status",
    "done",
    "workflow",
];

pub fn may_be_missing(kind: &str) -> bool {
    !CERTAIN_KINDS.contains(&kind)
}

/// Keeps whole what came before the model's first answer, and each refusal. A turn may take more
/// invokes or fewer, so it has one shape for all of them.
pub fn reduce(form: &mut Value, conversation: &Conversation) {
    let steps = conversation.exchanges.iter().zip(items(&form["exchanges"]));
    let steps: Vec<_> = steps.collect();
    let (mut reduced, mut has_answered) = (Vec::new(), false);
    for of_one_act in steps.chunk_by(|(a, _), (b, _)| a.act == b.act) {
        let (exchange, first) = of_one_act[0];
        let Some((kind, whole)) = as_kind(first) else {
            continue;
        };
        let response = &exchange.response;
        if !response.is_stream() && (!has_answered || response.is_refusal()) {
            reduced.push(first.clone());
            continue;
        }
        let all = of_one_act.iter().filter_map(|(_, step)| as_kind(step));
        let mut shape = of_all(all.map(|(_, rest)| rest).collect(), "");
        shape["status"] = whole["status"].clone();
        if !has_answered && exchange.invoke().is_some() {
            shape["run"] = whole["run"].clone();
        }
        has_answered = true;
        reduced.push(of_kind(kind, shape));
    }
    form["exchanges"] = reduced.into();
    if let Some(stored) = form.get_mut("stored") {
        *stored = of_all(vec![stored], "");
    }
}

/// The shape that all of `values`, which stand under `key`, have in common.
fn of_all(values: Vec<&Value>, key: &str) -> Value {
    let Some(first) = values.first() else {
        return ANY.into();
    };
    if values.iter().any(|value| *value == NOT_SEEN) {
        return NOT_SEEN.into();
    }
    let is_varied = values
        .iter()
        .any(|it| *it == ANY || type_of(it) != type_of(first));
    if is_varied || THE_MODELS_OWN.contains(&key) {
        return ANY.into();
    }
    let all_items = || values.iter().flat_map(|list| items(list));
    match first {
        Value::Array(_) if OPEN_LISTS.contains(&key) => by_kind(all_items()),
        Value::Array(_) => json!([of_all(all_items().collect(), "")]),
        Value::Object(_) => of_objects(&values),
        _ => type_of(first).into(),
    }
}

fn of_objects(objects: &[&Value]) -> Value {
    let mut shape = Map::new();
    for (key, _) in objects.iter().flat_map(|it| it.as_object()).flatten() {
        if !shape.contains_key(key) {
            let in_all: Option<Vec<_>> = objects.iter().map(|it| it.get(key)).collect();
            shape.insert(key.clone(), of_all(in_all.unwrap_or_default(), key));
        }
    }
    shape.into()
}

fn by_kind<'a>(all: impl Iterator<Item = &'a Value>) -> Value {
    let all: Vec<_> = all.filter_map(as_kind).collect();
    let mut shapes = Map::new();
    for (kind, _) in &all {
        if !shapes.contains_key(*kind) {
            let own = all.iter().filter(|it| it.0 == *kind).map(|it| it.1);
            shapes.insert((*kind).to_owned(), of_all(own.collect(), ""));
        }
    }
    shapes.into()
}

fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "{{null}}",
        Value::Bool(_) => "{{boolean}}",
        Value::Number(_) => "{{number}}",
        Value::String(_) => "{{text}}",
        Value::Array(_) => "{{list}}",
        Value::Object(_) => "{{map}}",
    }
}
