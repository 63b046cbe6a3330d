//! Keeps a conversation's history once, though each of its spans repeats it.
//!
//! The input of a turn's span and of a model's span is all that was said so far. Kept whole, a saved
//! run would grow with the square of the turns.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::json::text;
use crate::repeats;

/// Agenta's own copy of the input, and the two that the harness sent.
const INPUTS: [&str; 3] = [
    "/attributes/ag/data/inputs",
    "/attributes/llm/input_messages",
    "/attributes/input/value",
];

/// Where a span's input starts as that of the last span of its type did, says so in its place.
pub fn cut(spans: &mut [Value]) {
    let mut in_order: Vec<_> = spans.iter_mut().collect();
    in_order.sort_by_cached_key(|span| text(&span["start_time"]).parse::<jiff::Timestamp>().ok());
    let mut last_of_type = BTreeMap::new();
    for span in in_order {
        let kind = text(&span["span_type"]).to_owned();
        // A tool's input is its call's alone, and is compared with the stream's.
        for pointer in INPUTS.into_iter().filter(|_| kind != "tool") {
            if let Some(input) = span.pointer_mut(pointer)
                && let Some(before) = last_of_type.insert((kind.clone(), pointer), input.clone())
            {
                repeats::shorten(input, &before);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_span_keeps_only_what_its_input_adds() {
        let span = |kind: &str, second: u8, inputs: Value| {
            let start = format!("2026-01-01T00:00:0{second}Z");
            json!({"span_type": kind, "start_time": start, "attributes": {"ag": {"data": {"inputs": inputs}}}})
        };
        let mut spans = [
            span("chat", 3, json!({"prompt": ["a", "b", "c", "d"]})),
            span("chat", 1, json!({"prompt": ["a"]})),
            span("chat", 2, json!({"prompt": ["a", "b", "c"]})),
            span("agent", 2, json!({"prompt": ["a"]})),
            span("tool", 1, json!({"edits": ["a"]})),
            span("tool", 2, json!({"edits": ["a"]})),
        ];
        cut(&mut spans);
        let inputs: Vec<_> = spans.iter().map(|it| it.pointer(INPUTS[0])).collect();
        let expected = json!([
            {"prompt": ["{{the first 3, as before}}", "d"]},
            {"prompt": ["a"]},
            {"prompt": ["{{the first 1, as before}}", "b", "c"]},
            {"prompt": ["a"]},
            {"edits": ["a"]},
            {"edits": ["a"]},
        ]);
        assert_eq!(json!(inputs), expected);

        let copies = |list: Value, text: &str| json!({"attributes": {"llm": {"input_messages": list}, "input": {"value": text}}});
        let mut spans = [copies(json!([1]), r"a\nb"), copies(json!([1, 2]), r"a\nc")];
        cut(&mut spans);
        assert_eq!(
            spans[1],
            copies(json!(["{{the first 1, as before}}", 2]), r"a\nc")
        );
    }
}
