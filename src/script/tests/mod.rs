mod answers;
mod properties;
mod versions;

use serde_json::json;

use super::prompt::{Order, Prompt};

const NONCE: &str = "nx0123456789";

/// A first turn's prompt. A tool whose name starts with `+` is called together with the last.
fn prompt(tools: &[&str]) -> Prompt {
    let calls = tools.iter().map(|tool| Order {
        tool: tool.trim_start_matches('+').to_owned(),
        input: json!({}),
        parallel: tool.starts_with('+'),
        ..Order::default()
    });
    Prompt {
        nonce: NONCE.into(),
        turn: 1,
        calls: calls.collect(),
        ..Prompt::default()
    }
}

#[test]
fn a_marker_is_a_whole_word_that_holds_a_nonce() {
    for (text, expected) in [
        ("nx0123456789", vec!["nx0123456789"]),
        ("(a-nx0123456789_b).", vec!["a-nx0123456789_b"]),
        ("nxnx0123456789", vec!["nxnx0123456789"]),
        ("nx012345678 nx012345678g lynx", vec![]),
    ] {
        assert_eq!(super::markers(text).collect::<Vec<_>>(), expected);
    }
}

#[test]
fn no_nonce_makes_an_error_look_like_one_that_passes() {
    for nonce in (0..2000).map(|_| super::new_nonce()) {
        assert!(!["429", "500", "503"].iter().any(|it| nonce.contains(it)));
    }
}

#[test]
fn a_sub_agent_has_the_calls_that_its_instructions_list() {
    let text = format!("Be brief.\nScripted calls for {NONCE}:\n1. ls {{}}\n2. read {{}}\nThanks.");
    let expected = Prompt {
        turn: 0,
        ..prompt(&["ls", "read"])
    };
    assert_eq!(Prompt::of_a_sub_agent(&text), Some(expected));
    assert_eq!(Prompt::of_a_sub_agent("Scripted calls for us:"), None);
}
