//! What the model answers, and what it reports.

use serde_json::{Value, json};

use super::{NONCE, prompt};
use crate::script::model::{Completion, answer};
use crate::script::note::{Note, told};
use crate::script::prompt::Prompt;
use crate::script::request::{Attachment, Message, ModelRequest, Role};

fn user(text: impl ToString) -> Message<'static> {
    Message::new(Role::User, &text.to_string())
}

fn called(ids: &[&'static str]) -> Message<'static> {
    let mut message = Message::new(Role::Assistant, "");
    message.call_ids.extend(ids);
    message
}

fn result(id: &'static str, text: &str) -> Message<'static> {
    let mut message = Message::new(Role::Tool, text);
    message.call_ids.push(id);
    message
}

/// A rebuilt session's one message, which quotes the note that announced call `next`.
fn folded(prompt: &Prompt, next: usize) -> Message<'static> {
    let note = Note {
        nonce: NONCE.into(),
        turn: 1,
        next,
        ..Note::default()
    };
    user(format!("So far:\nuser: {prompt}\nassistant: {note}Go on."))
}

fn ask(messages: Vec<Message>) -> Completion {
    answer(&ModelRequest {
        messages,
        ..ModelRequest::default()
    })
}

#[test]
fn the_model_finds_its_place() {
    let first = prompt(&["a", "b", "+c", "d"]);
    let second = Prompt {
        turn: 2,
        ..prompt(&["e"])
    };
    let cases = [
        ("the start", vec![user(&first)], "a"),
        ("calls together", vec![user(&first), called(&["1"])], "b c"),
        (
            "after them",
            vec![user(&first), called(&["1"]), called(&["2", "3"])],
            "d",
        ),
        ("the end", vec![user(&first), called(&["1"; 9])], ""),
        ("rebuilt, one at a time", vec![folded(&first, 1)], "b"),
        ("and on", vec![folded(&first, 1), called(&["1"])], "c"),
        ("a wild note", vec![folded(&first, usize::MAX)], ""),
        (
            "a later turn",
            vec![user(&first), called(&["1"]), user(&second)],
            "e",
        ),
        (
            "rebuilt, later",
            vec![folded(&first, 4), user(&second)],
            "e",
        ),
    ];
    for (case, messages, expected) in cases {
        let completion = ask(messages);
        let tools: Vec<_> = completion.calls.iter().map(|it| it.tool.as_str()).collect();
        assert_eq!(tools.join(" "), expected, "{case}");
        assert_eq!(completion.text.contains(NONCE), tools.is_empty(), "{case}");
    }
}

#[test]
fn a_search_is_answered_for_each_call_by_its_own_result() {
    let mut prompt = prompt(&["a", "b", "c", "d"]);
    prompt.extras.searches = vec!["was refused".into()];
    let completion = ask(vec![
        folded(&prompt, 1),
        called(&["x", "y"]),
        result("y", "it was refused"),
        result("x", "it ran"),
    ]);
    let notes = [completion.note.unwrap()];
    let was_refused = |found: &Value| crate::json::items(found).contains(&"was refused".into());
    let told = [0, 1, 2, 3].map(|call| told(&notes, call).map(was_refused));
    assert_eq!(told, [None, Some(false), Some(true), None]);
}

#[test]
fn a_file_counts_when_the_model_is_told_where_it_is() {
    for (mention, expected) in [
        (
            "a.txt at in/1/a.txt]",
            json!([{"name": "a.txt", "path": "in/1/a.txt"}]),
        ),
        (
            "me at [9].png at in/me at [9].png]\nmore",
            json!([{"name": "me at [9].png", "path": "in/me at [9].png"}]),
        ),
        ("a.txt - no longer available]", json!([])),
    ] {
        let text = format!("{}\n[attached file: {mention}", prompt(&[]));
        assert_eq!(ask(vec![user(text)]).note.unwrap().sent["files"], expected);
    }
}

#[test]
fn an_image_alone_is_reported_under_a_prompt_in_the_instructions() {
    assert_eq!(ask(vec![user("hello")]).note, None);
    let mut message = user("");
    let image = Attachment::from_base64("image/gif", "AAA=");
    message.attachments.push(image);
    let instructions = Message::new(Role::System, &prompt(&[]).to_string());
    let sent = ask(vec![instructions, message]).note.unwrap().sent;
    assert_eq!(sent["images"], json!([{"type": "image/gif", "bytes": 2}]));
}
