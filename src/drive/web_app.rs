//! What Agenta's web app sends, where that differs from a client that posts the whole history.

use serde_json::Value;

use crate::json::{items, text};
use crate::transcript::{Exchange, Invoke};

/// The part of the whole `history` that goes with `next`.
pub fn messages(mut history: Vec<Value>, exchanges: &[Exchange], next: &Invoke) -> Vec<Value> {
    history.retain(|message| {
        message["role"] == "user" || items(&message["parts"]).iter().any(is_an_answer)
    });
    // A session that `rebuild` began has no records from which to rebuild the earlier turns.
    let mut invokes = exchanges.iter().filter_map(Exchange::invoke);
    let has_records = invokes.any(|invoke| {
        invoke.session == next.session && invoke.in_second_project == next.in_second_project
    });
    // An answer to a pause needs the call that it answers.
    if next.prompt.is_some() && has_records {
        return Vec::from_iter(history.pop());
    }
    history
}

fn is_an_answer(part: &Value) -> bool {
    match text(&part["type"]) {
        "text" => !text(&part["text"]).trim().is_empty(),
        kind => kind == "file" || kind.starts_with("tool-"),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_a_new_message_in_a_known_session_goes_alone() {
        let message = |id, role, part| json!({"id": id, "role": role, "parts": [part]});
        let history = vec![
            message("first", "user", json!({"type": "text", "text": "a"})),
            message(
                "blank",
                "assistant",
                json!({"type": "reasoning", "text": "b"}),
            ),
            message("call", "assistant", json!({"type": "tool-ls"})),
            message("last", "user", json!({"type": "text", "text": "c"})),
        ];
        let sent = json!({"invoke": {"session": "known", "agent": {}, "answers": []}});
        let earlier = json!([{"act": 0, "sent": sent, "response": {}, "millis": 0}]);
        let earlier: Vec<Exchange> = serde_json::from_value(earlier).unwrap();
        for (session, prompt, expected) in [
            ("known", Some("c"), "last"),
            ("known", None, "first call last"),
            ("rebuilt", Some("c"), "first call last"),
        ] {
            let next = Invoke {
                session: session.into(),
                prompt: prompt.map(str::to_owned),
                ..Invoke::default()
            };
            let sent = messages(history.clone(), &earlier, &next);
            let ids: Vec<_> = sent.iter().map(|message| text(&message["id"])).collect();
            assert_eq!(ids.join(" "), expected);
        }
    }
}
