use std::collections::BTreeSet;

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::shared::Shared;
use super::{Difference, differences, file, hide_prompts, normal_form};
use crate::input::cells;
use crate::input::source::Source;
use crate::transcript::Conversation;

const NONCE: &str = "nx0123456789";
const A: &str = "01a2c186-2660-7032-bb8e-5593a7e2c806";
const B: &str = "408a3f20-bbd1-48b2-a159-ff7f2d608d22";
const C: &str = "b045e556-d035-4494-a5ef-5b37bf336f88";

fn form_on(cell: &str, exchanges: Value) -> Value {
    let conversation =
        json!({"nonce": NONCE, "prefixes": ["/pr-7", "/gate"], "exchanges": exchanges});
    let conversation: Conversation = serde_json::from_value(conversation).unwrap();
    let cells = cells::load(None).unwrap();
    let cell = cells.iter().find(|it| it.name == cell).unwrap();
    normal_form(&[conversation], cell).unwrap()
}

fn request(body: Value) -> Value {
    let sent = json!({"request": {"method": "GET", "path": "/api/a?b=c"}});
    json!({"act": 9, "sent": sent, "response": {"status": 200, "body": body}, "millis": 1})
}

fn invoke(frames: Value) -> Value {
    let sent = json!({"invoke": {"session": A, "agent": {}, "answers": []}});
    let response = json!({"status": 200, "content_type": "text/event-stream", "frames": frames});
    json!({"act": 0, "sent": sent, "response": response, "millis": 1})
}

fn of_body(body: Value) -> Value {
    form_on("scripted", json!([request(body)]))
}

fn of_frames(frames: Value) -> Value {
    form_on("scripted", json!([invoke(frames)]))
}

/// Each difference, with its weight and without the start of its path.
fn told(old: &Value, new: &Value) -> String {
    let known = BTreeSet::from(["frames/known".to_owned()]);
    let line = |it: &Difference| {
        let text = format!("{:?} {it}", it.weight);
        text.replace("exchanges > GET /api/a > ", "")
            .replace("exchanges > invoke > ", "")
    };
    let lines: Vec<_> = differences(old, new, &known).iter().map(line).collect();
    lines.join("; ")
}

#[test]
fn what_varies_has_a_placeholder_and_its_near_misses_have_none() {
    for (text, expected) in [
        ("a-nx0123456789", "a-{{nonce}}"),
        (
            "__ag__01a2c186-2660-7032-bb8e-5593a7e2c806__cwd",
            "__ag__{{id}}__cwd",
        ),
        ("call_273ffdd9c39d4580", "call_{{id}}"),
        (
            "at 2026-12-29T11:18:45.092518Z, or 2026-12-29",
            "at {{time}}, or {{time}}",
        ),
        (
            "see https://pr-12.example.com:8443/api/x",
            "see {{address}}/api/x",
        ),
        ("https://a.test/pr-7/api/x?a", "{{address}}/api/x?a"),
        ("https://a.test/pr-7/a.ico", "{{address}}/a.ico"),
        ("at https://a.test/pr-7.", "at {{address}}."),
        ("https://a.test/pr-7/pr-7/x", "{{address}}/pr-7/x"),
        ("http://services:8080/agent/v0", "{{address}}/agent/v0"),
        ("https://a.test/services/agent/v0", "{{address}}/agent/v0"),
        (
            "https://a.test/pr-7/services/agent/v0",
            "{{address}}/agent/v0",
        ),
        ("https://a.test/gate/mcp", "{{address}}/mcp"),
        ("https://a.test/gates/v1", "{{address}}/gates/v1"),
        ("https://a.test/openai/v1", "{{address}}/openai/v1"),
        ("in /tmp/agenta/a/b.txt.", "in {{folder}}/b.txt."),
        (
            "local/127.0.0.1:36485, done-nx01",
            "local/{{address}}, done-{{nonce, cut}}",
        ),
        (
            &format!("?state=eyJub-25_jZS.{}&a", "0a".repeat(32)),
            "?state={{signed state}}&a",
        ),
        ("eyJhIjoxfQ.json", "eyJhIjoxfQ.json"),
        ("gpt-4o-2024-08-06", "gpt-4o-2024-08-06"),
        ("/api/tmp/a and ./var/b", "/api/tmp/a and ./var/b"),
        (
            "HTTP 500 E1042 deadbeefdeadbeef é",
            "HTTP 500 E1042 deadbeefdeadbeef é",
        ),
    ] {
        let form = of_body(json!({"a": text}));
        assert_eq!(form["exchanges"][0]["<GET /api/a>"]["body"]["a"], expected);
    }
}

#[test]
fn an_answer_changes_drifts_or_is_the_same() {
    let long = |end: &str| json!({"a": "x".repeat(9000) + end});
    #[rustfmt::skip]
    let cases = [
        (json!({"a": 1, "b": 0}), json!({"b": 0.0, "a": 1}), ""),
        (json!({"a": 1}), json!({"a": 1, "b": null}), "Drift body > b is new: null"),
        (json!({"a": 1}), json!({"b": 1}), "Change body > a is gone; it was 1; Drift body > b is new: 1"),
        (json!({"a": 1}), json!({"a": "1"}), "Change body > a changed from 1 to \"1\""),
        (json!([1]), json!([1, 2]), "Change body > an item is new: 2"),
        (json!(["a", "b"]), json!(["b", "a"]), "Change body > an item is new: \"b\"; Change body > an item is gone; it was \"b\""),
        (json!("a\nb\nc"), json!("a\nB\nc"), "Change body > lines changed from \"b\" to \"B\""),
        (long("a"), long("a"), ""),
        (json!({"preview": "abc****def"}), json!({"preview": "uvw****xyz"}), ""),
        // Which ids are the same counts, and what they are called does not.
        (json!({"b": A, "c": A}), json!({"b": B, "c": B}), ""),
        (json!({"b": A, "c": A}), json!({"a": C, "b": B, "c": B, "d": C}), "Drift body > a is new: \"{{id}}\"; Drift body > d is new: \"{{id}}\""),
        (json!({"b": A}), json!({"b": A, "c": A}), "Drift body > c is new: \"{{id}}\""),
        (json!({"b": A, "c": A}), json!({"b": A, "c": B}), "Change body > c changed from the same id as `b` to another id"),
        (json!({"b": A, "c": B}), json!({"b": A, "c": A}), "Change body > c changed from another id to the same id as `b`"),
    ];
    for (old, new, expected) in cases {
        assert_eq!(told(&of_body(old), &of_body(new)), expected);
    }
    assert!(told(&of_body(long("a")), &of_body(long("b"))).starts_with("Change body > a changed"));
}

#[test]
fn a_stream_changes_drifts_or_is_the_same() {
    let piece = |text: &str| json!({"type": "text-delta", "id": "t", "delta": text});
    let call = |id: &str, input: u8| json!({"type": "tool-input-available", "toolCallId": id, "input": input});
    let ran = |id: &str| json!({"type": "tool-output-available", "toolCallId": id});
    let [start, known, novel] = ["start", "known", "novel"].map(|it| json!({"type": it}));
    #[rustfmt::skip]
    let cases = [
        (json!([piece("ab")]), json!([piece("a"), piece("b")]), ""),
        (json!([call("a", 2)]), json!([call("a", 1), call("a", 2)]), ""),
        (json!([call("a", 1), call("b", 1), ran("a"), ran("b")]), json!([call("a", 1), call("b", 1), ran("b"), ran("a")]), ""),
        (json!([start]), json!([start, novel]), "Drift frames > novel is new: {}"),
        (json!([start]), json!([start, known]), "Change frames > known is new: {}"),
        (json!([start]), json!([start, start]), "Change frames > start is new: {}"),
        (json!([start, novel]), json!([start]), "Change frames > novel is gone; it was {}"),
        (json!([start, known]), json!([known, start]), "Change frames > known is new: {}; Change frames > known is gone; it was {}"),
    ];
    for (old, new, expected) in cases {
        assert_eq!(told(&of_frames(old), &of_frames(new)), expected);
    }
}

#[test]
fn rows_that_come_in_no_order_are_put_in_that_of_their_times() {
    let row = |n: u8, time: &str| json!({"n": n, "created_at": time, "start_time": time});
    for key in ["interactions", "spans"] {
        let [first, second] = ["2026-01-01T00:00:01Z", "2026-01-01T00:00:01.5Z"];
        let form = of_body(json!({key: [row(2, second), row(1, first)]}));
        assert_eq!(form["exchanges"][0]["<GET /api/a>"]["body"][key][0]["n"], 1);
    }
}

#[test]
fn a_steps_rows_count_unless_a_witness_has_asked_the_same() {
    let of_trace = |id: &str| json!({"field": "trace_id", "value": id});
    let filter = |conditions: Value| json!({"filtering": {"conditions": conditions}});
    let of_a_type = json!({"field": "span_type", "value": "tool"});
    #[rustfmt::skip]
    let cases = [
        ("records", json!({"session_id": A}), false, true, false),
        ("records", json!({"session_id": A}), false, false, true),
        ("records", json!({"session_id": A}), true, true, true),
        ("records", json!({"session_id": B}), false, true, true),
        ("records", json!({"session_id": A, "windowing": {"limit": 1}}), false, true, true),
        ("spans", filter(json!([of_trace(C)])), false, true, false),
        ("spans", filter(json!([of_trace(C)])), false, false, true),
        ("spans", filter(json!([of_trace(B)])), false, true, true),
        ("spans", filter(json!([of_trace(C), of_a_type])), false, true, true),
    ];
    for (key, query, in_second_project, is_witnessed, do_rows_count) in cases {
        let form = |count: usize, other: &str| {
            let rows = vec![json!({"record_type": "message", "span_type": "tool"}); count];
            let mut step = request(json!({key: rows, "count": count, "other": other}));
            step["sent"]["request"]["body"] = query.clone();
            step["sent"]["request"]["in_second_project"] = in_second_project.into();
            let turn = invoke(json!([{"type": "finish", "messageMetadata": {"traceId": C}}]));
            let stored = json!({"sessions": {A: {"records": {"Ok": []}}}, "spans": {"Ok": []}});
            let stored = is_witnessed.then_some(stored);
            let conversation = json!({"nonce": NONCE, "exchanges": [turn, step], "stored": stored});
            let conversation = serde_json::from_value(conversation).unwrap();
            normal_form(&[conversation], &cells::scripted().unwrap()).unwrap()
        };
        let is_told = |new| told(&form(2, "a"), &new).contains("Change");
        assert_eq!(is_told(form(1, "a")), do_rows_count, "{query}");
        assert!(is_told(form(2, "b")), "{query}");
    }
}

#[test]
fn the_rows_of_a_witness_count_where_those_of_a_step_do_not() {
    let form = |kinds: &[&str]| {
        let rows: Value = kinds.iter().map(|it| json!({"record_type": it})).collect();
        let mut step = request(json!({"records": rows}));
        step["sent"]["request"]["body"] = json!({"session_id": A});
        let stored = json!({"sessions": {A: {"records": {"Ok": rows}}}});
        let exchanges = [invoke(json!([])), step];
        let conversation = json!({"nonce": NONCE, "exchanges": exchanges, "stored": stored});
        let conversation = serde_json::from_value(conversation).unwrap();
        normal_form(&[conversation], &cells::scripted().unwrap()).unwrap()
    };
    assert!(told(&form(&["message", "done"]), &form(&["message"])).contains("done is gone"));
}

#[test]
fn how_a_call_ended_counts_unless_it_was_left_at_its_card_and_did_not_run() {
    let form = |last_frame: &str, status: &str, output: &str| {
        let call = json!({"tool": {"call": {"id": "a"}}});
        let attributes = json!({"gen_ai": call, "ag": {"data": {"outputs": output}}});
        let span = json!({"span_type": "tool", "status_code": status, "attributes": attributes});
        let frames = ["tool-input-available", last_frame];
        let frames = frames.map(|kind| json!({"type": kind, "toolCallId": "a"}));
        let exchanges = [invoke(json!(frames)), request(json!({"spans": [span]}))];
        form_on("scripted", json!(exchanges))
    };
    let between = |frame, status| told(&form(frame, status, "No."), &form(frame, status, "Cut."));
    assert_eq!(between("tool-approval-request", "STATUS_CODE_ERROR"), "");
    assert!(between("tool-approval-request", "STATUS_CODE_UNSET").starts_with("Change"));
    assert!(between("tool-output-error", "STATUS_CODE_ERROR").starts_with("Change"));
}

#[test]
fn even_a_new_key_changes_what_the_model_is_sent() {
    let (old, new) = (json!({"model": [{}]}), json!({"model": [{"seed": 1}]}));
    assert_eq!(told(&old, &new), "Change model > seed is new: 1");
}

#[test]
fn with_a_real_model_only_what_does_not_depend_on_it_is_compared() {
    let finish = json!({"type": "finish", "finishReason": "stop"});
    let said = |text: &str| json!({"type": "text-delta", "delta": text});
    let call = |input: Value| json!({"type": "tool-input-available", "input": input});
    let form = |before: u8, frames: Value, after: Value| {
        form_on(
            "C3",
            json!([request(before.into()), invoke(frames), request(after)]),
        )
    };
    let old = form(
        1,
        json!([said("Hi"), call(json!({"a": 1})), finish]),
        json!({"rows": [{"n": 1}]}),
    );
    #[rustfmt::skip]
    let cases = [
        (form(1, json!([call(json!({"b": ""})), call(json!(1)), finish]), json!({"rows": [{"n": 2}, {"n": 3}]})), ""),
        (form(2, json!([said("Oh"), finish]), json!({"rows": []})), "Change body changed from 1 to 2"),
        (form(1, json!([said("Oh")]), json!({"rows": []})), "Change frames > finish is gone; it was {\"finishReason\":\"{{text}}\"}"),
        (form(1, json!([finish]), json!({"rows": [{"n": "1"}]})), "Change body > rows > n changed from \"{{number}}\" to \"{{text}}\""),
    ];
    for (new, expected) in cases {
        assert_eq!(told(&old, &new), expected);
    }
}

#[test]
fn a_value_that_is_new_each_time_repeats_only_if_its_words_changed() {
    let change = |new: &str| {
        let found = differences(&json!("took 5 ms"), &json!(new), &BTreeSet::new());
        found[0].clone()
    };
    assert!(change("took 6 ms").repeats(&change("took 6 ms")));
    assert!(!change("took 6 ms").repeats(&change("took 7 ms")));
    assert!(change("lasted 6 ms").repeats(&change("lasted 7 ms")));
    assert!(!change("lasted 6 ms").repeats(&change("needed 6 ms")));
}

#[test]
fn a_hidden_prompt_is_compared_all_the_same() {
    let own = "The journey says this itself.";
    let form = |prompt: &str| json!({"model": [prompt, own], "stored": [prompt]});
    let plain = form("You are a careful agent in {{a#1}}.");
    let mut hidden = plain.clone();
    hide_prompts(&mut hidden, own);
    let text = hidden.to_string();
    assert!(!text.contains("careful") && text.contains(own), "{text}");
    assert_eq!(told(&hidden, &plain), "");
    assert!(told(&hidden, &form("You are bold.")).contains("to \"You are bold.\""));
}

#[test]
fn a_reworded_prompt_changes_only_the_shared_file_although_most_prompts_differ() {
    let files = |opening: &str| {
        let form = |rule: &str| {
            let lines = [opening, "b", "c", rule, "d", "e", "f"];
            json!({"model": {"system": {"lines": lines}}})
        };
        let mut forms = ["x", "x", "x", "p", "q", "r", "s"].map(form);
        let shared = Shared::default().among(forms.iter());
        forms.iter_mut().for_each(|form| shared.take_out(form));
        forms
    };
    assert_eq!(files("Be kind."), files("Be brief."));
    assert_eq!(
        files("Be kind.")[3]["model"]["system"]["lines"],
        json!(["{{shared lines 1 to 3}}", "p", "{{shared lines 5 to 7}}"])
    );
}

/// Few keys and few values, so that much is shared.
fn values() -> impl Strategy<Value = Value> {
    let leaf = proptest::sample::select(vec![json!(1), json!(1), json!(null), json!("\"\n---\n")]);
    let text = vec("[ab]", 0..9).prop_map(|lines| json!({"lines": lines}));
    prop_oneof![leaf, text].prop_recursive(4, 24, 3, |inner| {
        prop_oneof![
            vec(inner.clone(), 0..3).prop_map(Value::from),
            inner
                .clone()
                .prop_map(|rest| json!({"<kind>": {"a": rest}})),
            btree_map("[ab]", inner, 0..3).prop_map(|map| json!(map)),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_snapshot_reads_back_whole_whatever_it_shares(common in values(), own in vec(values(), 1..4)) {
        let parts = [&common, &common, &common, &common].into_iter().chain(&own);
        let forms: Vec<_> = parts.map(|it| json!({"part": it})).collect();
        let shared = Shared::default().among(forms.iter());
        for form in forms {
            let mut short = form.clone();
            shared.take_out(&mut short);
            let mut read: Value = file::parse(&Source::new("a", &file::text(short, "a"))).unwrap();
            shared.put_back(&mut read);
            prop_assert_eq!(read, form);
        }
    }
}

#[test]
fn a_prompt_that_holds_a_key_has_the_same_form_before_and_after_redaction() {
    let key = "sk-in-a-prompt-0123456789";
    crate::output::secrets::hold(key);
    let form_with = |key: &str| {
        let prompt = format!("{}3 {NONCE} turn 1 {key}", crate::script::prompt::HEADER);
        let mut exchange = invoke(json!([{"type": "data-echo", "data": prompt}]));
        exchange["sent"]["invoke"]["prompt"] = prompt.into();
        form_on("scripted", json!([exchange]))
    };
    assert_eq!(form_with(key), form_with("[redacted]"));
}

#[test]
fn what_is_shared_changes_only_when_most_conversations_have() {
    let after = |before: &Shared, (a, b): (usize, usize)| {
        let values = [vec!["a"; a], vec!["b"; b]].concat();
        let forms: Vec<_> = values
            .iter()
            .map(|it| json!({"run": {"key": it}}))
            .collect();
        before.among(forms.iter())
    };
    let nothing = Shared::default();
    let (a, b) = (after(&nothing, (10, 0)), after(&nothing, (0, 10)));
    assert!(a != b && a != nothing);
    assert!(after(&a, (4, 6)) == a);
    assert!(after(&a, (3, 7)) == b);
    assert!(after(&nothing, (4, 6)) == b);
    let other = nothing.among([json!({"other": {"key": 1}})].iter().cycle().take(3));
    assert!(after(&other, (4, 6)) == nothing);
}
