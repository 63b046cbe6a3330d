//! Conversations recorded from a real release, damaged one way at a time.

use serde_json::{Value, json};

use super::{Comparisons, Lag, awaited};
use crate::input::checks::{CheckId, Planned, Question};
use crate::input::witness::WitnessCheck;
use crate::judge::{Judgement, Resolution, State, Verdict, judge};
use crate::transcript::Transcript;

const RECORDED: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/tests/recorded/v0.113.0-stored/transcripts/scripted"
);

/// A saved transcript, as JSON.
struct Saved(Value);

impl Saved {
    fn open(journey: &str) -> Self {
        let text = std::fs::read_to_string(format!("{RECORDED}/{journey}.json")).unwrap();
        Self(serde_json::from_str(&text).unwrap())
    }

    fn stored(&mut self) -> &mut Value {
        &mut self.0["attempts"][0][0]["stored"]
    }

    fn exchange(&mut self, index: usize) -> &mut Value {
        &mut self.0["attempts"][0][0]["exchanges"][index]
    }

    /// The rows of `list`: the spans, or one of the first session's.
    fn rows(&mut self, list: &str) -> &mut Vec<Value> {
        let session = self.exchange(0)["sent"]["invoke"]["session"].clone();
        let answer = match list {
            "spans" => &mut self.stored()[list],
            _ => &mut self.stored()["sessions"][session.as_str().unwrap()][list],
        };
        answer["Ok"].as_array_mut().unwrap()
    }

    /// The attributes of the first record of a type.
    fn record(&mut self, kind: &str) -> &mut Value {
        let mut records = self.rows("records").iter_mut();
        &mut records.find(|it| it["record_type"] == kind).unwrap()["attributes"]
    }

    fn span(&mut self, kind: &str) -> &mut Value {
        let mut spans = self.rows("spans").iter_mut();
        spans.find(|it| it["span_type"] == kind).unwrap()
    }

    fn frame(&mut self, kind: &str) -> &mut Value {
        let frames = self.exchange(0)["response"]["frames"].as_array_mut();
        let mut frames = frames.unwrap().iter_mut();
        frames.find(|it| it["type"] == kind).unwrap()
    }

    fn transcript(&self) -> Transcript {
        let mut saved = self.0.clone();
        crate::migrate::transcript(&mut saved, 2);
        serde_json::from_value(saved).unwrap()
    }

    fn judgement(&self) -> Judgement {
        let transcript = self.transcript();
        judge(&transcript.journey().unwrap(), &transcript).remove(0)
    }

    /// What the witnesses' checks saw, less the known failures.
    fn mismatches(&self) -> String {
        let mut lines = Vec::new();
        for finding in self.judgement().findings() {
            if finding.check.is_of_a_witness() && !finding.state.is_known() {
                lines.push(format!("{}: {}", finding.check, finding.seen));
            }
        }
        lines.dedup();
        lines.join("; ")
    }

    fn resolution(&self, check: &str) -> Resolution {
        let judgement = self.judgement();
        judgement
            .resolution(&check.parse().unwrap())
            .unwrap()
            .clone()
    }
}

type Case = (&'static str, fn(&mut Saved), &'static str);

fn assert_faults(cases: &[Case]) {
    for (journey, damage, expected) in cases {
        let mut saved = Saved::open(journey);
        assert_eq!(saved.mismatches(), "", "{journey}, undamaged");
        damage(&mut saved);
        assert_eq!(saved.mismatches(), *expected, "{journey}");
    }
}

fn drop_records(saved: &mut Saved, kind: &str) {
    saved.rows("records").retain(|it| it["record_type"] != kind);
}

#[test]
fn a_record_may_have_a_mark_in_the_place_of_a_key_and_of_nothing_else() {
    for (said, expected) in [
        ("[redacted].label", ""),
        (
            "plain",
            "records.messages: a user's message stored with another text",
        ),
    ] {
        let mut saved = Saved::open("deny");
        saved.exchange(0)["sent"]["invoke"]["prompt"] = said.into();
        saved.record("message")["text"] = "[ag:redacted:secret:abel]".into();
        assert_eq!(saved.mismatches(), expected);
    }
}

#[test]
fn each_fault_of_the_records_is_named() {
    assert_faults(&[
        (
            "deny",
            |it| it.rows("records").clear(),
            "records.stored: no records of the session",
        ),
        (
            "mount",
            |it| it.rows("records").truncate(6),
            "records.stored: no records of a turn",
        ),
        (
            "deny",
            |it| it.record("tool_result")["denied"] = false.into(),
            "records.calls: denied stored as failed",
        ),
        (
            "deny",
            |it| it.record("tool_call")["input"] = json!({}),
            "records.calls: a call stored with another input",
        ),
        (
            "deny",
            |it| it.record("done")["stopReason"] = Value::Null,
            "records.endings: paused stored as over",
        ),
        (
            "deny",
            |it| drop_records(it, "interaction_response"),
            "records.cards: an answer that is not stored",
        ),
        (
            "deny",
            |it| it.record("interaction_response")["payload"]["approved"] = true.into(),
            "records.cards: an answer stored with another verdict",
        ),
        (
            "deny",
            |it| it.rows("records").swap(1, 2),
            "records.order: a call stored before an agent's message",
        ),
        (
            "provider_error",
            |it| drop_records(it, "error"),
            "records.endings: an error that is not stored",
        ),
        (
            "mount",
            |it| drop_records(it, "message"),
            "records.messages: a user's message that is not stored; \
            records.messages: an agent's message that is not stored; \
            records.messages: a user's message that is not stored; \
            records.messages: an agent's message that is not stored",
        ),
        (
            "mount",
            |it| {
                let first = it.rows("records")[0].clone();
                it.rows("records").push(first);
            },
            "records.messages: a user's message stored twice",
        ),
        (
            "mount",
            |it| {
                it.rows("records")
                    .push(json!({"turn_id": "other", "record_type": "done"}))
            },
            "records.stored: records of a turn that never was",
        ),
        (
            "mount",
            |it| {
                let turn = it.rows("records")[0]["turn_id"].clone();
                it.rows("records")
                    .push(json!({"turn_id": turn, "record_type": "file"}));
            },
            "records.stored: a `file` record that no frame matches",
        ),
    ]);
}

#[test]
fn a_card_that_does_not_announce_its_call_again_is_told_as_that() {
    let mut saved = Saved::open("deny");
    let frames = saved.exchange(0)["response"]["frames"].as_array_mut();
    frames.unwrap().retain(|frame| frame["toolName"] != "Bash");
    let told = saved.mismatches();
    assert!(told.contains("both for itself and for its card"), "{told}");
    assert!(!told.contains("did not show"), "{told}");
}

#[test]
fn only_a_record_that_is_too_large_may_be_cut() {
    fn cut(saved: &mut Saved, length: usize, start: &str) {
        saved.frame("tool-output-available")["output"] = "x".repeat(length).into();
        saved.span("tool")["attributes"]["ag"]["data"]["outputs"] = "x".repeat(length).into();
        saved.record("tool_result")["output"] = format!("{start}…[truncated]").into();
        saved.record("tool_result")["_truncated"] = json!({"fields": ["output"]});
    }
    let other = "records.calls: an outcome stored with another output";
    assert_faults(&[
        ("rule_deny", |it| cut(it, 70_000, "xxx"), ""),
        ("rule_deny", |it| cut(it, 70_000, "xyx"), other),
        ("rule_deny", |it| cut(it, 1_000, "xxx"), other),
    ]);
}

#[test]
fn each_fault_of_the_interactions_and_the_session_is_named() {
    assert_faults(&[
        (
            "deny",
            |it| it.rows("interactions").clear(),
            "interactions.stored: a card with none",
        ),
        (
            "deny",
            |it| {
                it.rows("interactions")
                    .push(json!({"token": "t", "kind": "user_approval", "status": "pending"}))
            },
            "interactions.stored: an interaction with no card",
        ),
        (
            "deny",
            |it| {
                for row in it.rows("interactions") {
                    row["data"]["resolution"]["verdict"] = "approved".into();
                }
            },
            "interactions.settled: a card that was denied is resolved as approved",
        ),
        (
            "new_message",
            |it| it.rows("interactions")[0]["status"] = "pending".into(),
            "interactions.settled: a card that was passed over is pending",
        ),
        (
            "deny",
            |it| it.rows("listed").clear(),
            "session.listed: not listed",
        ),
        (
            "deny",
            |it| it.rows("listed")[0] = json!({"name": " ", "flags": {"is_running": true}}),
            "session.name: no name; session.ended: still running",
        ),
    ]);
}

#[test]
fn each_fault_of_the_trace_is_named() {
    assert_faults(&[
        (
            "deny",
            |it| it.rows("spans").clear(),
            "trace.stored: no such trace",
        ),
        (
            "rule_deny",
            |it| it.rows("spans").retain(|span| span["parent_id"].is_null()),
            "trace.filed: no spans of a run that ended",
        ),
        (
            "deny",
            |it| {
                it.span("workflow")["attributes"]["ag"]["data"]["outputs"] =
                    "<async_generator>".into()
            },
            "trace.output: another output",
        ),
        (
            "deny",
            |it| it.span("tool")["status_code"] = Value::Null,
            "trace.calls: denied traced as a success",
        ),
        (
            "deny",
            |it| it.span("chat")["attributes"] = Value::Null,
            "trace.tokens: fewer tokens",
        ),
        // The known failure that misfiles the second turn's spans does not excuse their loss.
        (
            "mount",
            |it| {
                let mut tools = it
                    .rows("spans")
                    .iter_mut()
                    .filter(|span| span["span_type"] == "tool");
                tools.nth(1).unwrap()["span_type"] = "other".into();
            },
            "trace.calls: a call with no span",
        ),
    ]);
}

#[test]
fn claude_counts_a_turns_tokens_after_its_last_pause() {
    fn fewer(saved: &mut Saved) {
        let mut spans = saved.rows("spans").iter_mut();
        let last = spans.rfind(|span| span["span_type"] == "chat").unwrap();
        last["attributes"]["ag"]["metrics"]["tokens"]["incremental"]["prompt"] = 1.into();
    }
    assert_faults(&[(
        "../scripted-claude/deny",
        fewer,
        "trace.tokens: fewer tokens",
    )]);
}

#[test]
fn only_a_pause_that_was_resumed_in_a_new_sandbox_explains_lost_tokens() {
    let mut saved = Saved::open("../scripted-claude/deny");
    let mut spans = saved.rows("spans").iter_mut();
    let last = spans.rfind(|span| span["span_type"] == "chat").unwrap();
    let last_answer = json!({"prompt": 1153, "completion": 47});
    last["attributes"]["ag"]["metrics"]["tokens"]["incremental"] = last_answer;
    assert_eq!(saved.mismatches(), "trace.tokens: fewer tokens");

    let status = json!({"type": "data-agent-status", "data": {"phase": "environment_starting"}});
    let frames = saved.exchange(2)["response"]["frames"].as_array_mut();
    frames.unwrap().insert(2, status);
    assert_eq!(
        saved.mismatches(),
        "trace.tokens: only the tokens since a rebuilt session"
    );
}

#[test]
fn each_fault_of_the_mount_is_named() {
    assert_faults(&[
        (
            "rule_deny",
            |it| it.rows("mounts")[0] = json!({"count": 0, "files": []}),
            "mount.files: an empty working directory",
        ),
        (
            "rule_deny",
            |it| it.rows("mounts")[0]["files"] = json!([]),
            "mount.files: a written file that is not there",
        ),
        (
            "rule_deny",
            |it| it.rows("mounts")[0]["files"][0]["download"]["Ok"] = "".into(),
            "mount.files: a file with other bytes",
        ),
        (
            "rule_deny",
            |it| it.rows("mounts")[0]["files"][0]["download"] = json!({"Err": {"status": 422}}),
            "mount.files: HTTP 422",
        ),
        (
            "new_message",
            |it| it.rows("mounts")[0]["files"] = json!([{"path": "ran-4711"}]),
            "mount.files: a file from a call that was not allowed to run",
        ),
    ]);
}

#[test]
fn a_defect_of_every_journey_is_found_and_leaves_the_trial_a_pass() {
    let mut saved = Saved::open("mount");
    let judgement = saved.judgement();
    assert_eq!(judgement.verdict, Verdict::Pass);
    let is_known = |state: &State| matches!(state, State::KnownEverywhere(_));
    assert!(judgement.findings().all(|it| is_known(&it.state)));

    saved.0["terms"]["known"] = json!([]);
    let expected = "trace.filed: spans in an earlier turn's trace; trace.total: no tokens";
    assert_eq!(saved.mismatches(), expected);
}

#[test]
fn the_two_tellings_are_shown_from_just_before_they_part() {
    let mut saved = Saved::open("mount");
    let prompt = saved.record("message")["text"].as_str().unwrap().to_owned();
    saved.record("message")["text"] = prompt.replace("kept.txt", "lost.txt").into();
    let Resolution::Unmet(findings) = saved.resolution("records.messages") else {
        panic!("the damage was not found");
    };
    let (stream, records) = findings[0].detail.split_once('\n').unwrap();
    assert!(stream.trim().starts_with("stream: …"), "{stream}");
    assert!(records.trim().starts_with("records: …"), "{records}");
    assert_eq!(
        stream.find("kept.txt").unwrap(),
        records.find("lost.txt").unwrap()
    );
}

#[test]
fn only_what_may_still_come_is_waited_for() {
    let waits_for = |damage: fn(&mut Saved)| {
        let mut saved = Saved::open("rule_deny");
        damage(&mut saved);
        let transcript = saved.transcript();
        let conversation = &transcript.attempts[0][0];
        let stored = conversation.stored.as_ref().unwrap();
        Vec::from_iter(awaited(&transcript.criteria, conversation, stored))
    };
    assert_eq!(waits_for(|_| {}), []);
    assert_eq!(
        waits_for(|it| it.record("tool_call")["input"] = json!({})),
        []
    );
    assert_eq!(waits_for(|it| drop_records(it, "done")), [Lag::Row]);
    assert_eq!(waits_for(|it| it.rows("spans").clear()), [Lag::Row]);
    assert_eq!(
        waits_for(|it| it.rows("mounts")[0]["count"] = 0.into()),
        [Lag::EveryFile]
    );
}

#[test]
fn a_witness_that_was_not_heard_is_never_held() {
    let gap = |saved: &Saved, check| match saved.resolution(check) {
        Resolution::NotObservable(gap) => gap.what,
        other => panic!("{other:?}"),
    };
    let mut saved = Saved::open("deny");
    saved.0["terms"]["release"] = "v0.105.9".into();
    assert_eq!(gap(&saved, "session.name"), "the session (from v0.106.0)");
    saved.0["terms"]["witnesses"] = json!(["mount"]);
    assert_eq!(gap(&saved, "trace.calls"), "the trace (switched off)");
    saved.0["terms"]["has"] = json!(["scripted_model", "real_api"]);
    assert_eq!(gap(&saved, "mount.files"), "the mount");

    let mut saved = Saved::open("deny");
    *saved.stored() = Value::Null;
    assert_eq!(saved.judgement().verdict, Verdict::Blocked);
}

#[test]
fn a_check_for_which_no_comparison_was_made_is_blocked() {
    for check in WitnessCheck::all() {
        let planned = Planned::new(CheckId::Witness(check), 1, Question::Witness(check));
        let Resolution::Unmet(findings) = Comparisons::default().resolve(&planned, check) else {
            panic!("{check} did not block");
        };
        assert_eq!(findings[0].state, State::Blocked);
        // This conversation was recorded without the deployment's document.
        if check == WitnessCheck::OpenapiAnswers {
            continue;
        }
        // And each is made on a real conversation. `trace.total` fails there, as is known.
        let resolution = Saved::open("deny").resolution(&check.to_string());
        assert!(
            resolution == Resolution::Held || check == WitnessCheck::TraceTotal,
            "{check}"
        );
    }
}

#[test]
fn a_row_is_held_to_its_type_and_its_tool() {
    assert_faults(&[
        (
            "deny",
            |it| it.record("tool_call")["name"] = Value::Null,
            "records.stored: a record that cannot be read",
        ),
        (
            "deny",
            |it| it.record("tool_call")["name"] = "".into(),
            "records.calls: a call stored with another tool",
        ),
        (
            "deny",
            |it| {
                it.record("interaction_request")["payload"]["toolCall"]["resolvedName"] =
                    "Ls".into()
            },
            "records.cards: a card stored with another tool",
        ),
        (
            "deny",
            |it| it.rows("interactions")[0]["data"]["request"]["tool"] = "Ls".into(),
            "interactions.stored: an interaction about another tool",
        ),
        (
            "deny",
            |it| it.rows("interactions")[0]["kind"] = "client_tool".into(),
            "interactions.stored: an interaction of another kind",
        ),
        (
            "deny",
            |it| it.span("tool")["start_time"] = 7.into(),
            "trace.stored: a span that cannot be read",
        ),
    ]);
    let mut saved = Saved::open("deny");
    saved.record("tool_call")["name"] = Value::Null;
    let Resolution::Unmet(findings) = saved.resolution("records.stored") else {
        panic!("the damage was not found");
    };
    assert!(
        findings[0]
            .detail
            .starts_with("/attributes/name: invalid type: null")
    );
}

#[test]
fn every_mismatch_is_a_finding_of_its_own() {
    let mut saved = Saved::open("mount");
    let records = saved.rows("records").iter_mut();
    let mut results = records.filter(|it| it["record_type"] == "tool_result");
    for output in ["one", "another"] {
        results.next().unwrap()["attributes"]["output"] = output.into();
    }
    let Resolution::Unmet(findings) = saved.resolution("records.calls") else {
        panic!("the damage was not found");
    };
    assert_eq!(findings.len(), 2);
    assert!(findings[1].detail.ends_with("another"));
}

#[test]
fn a_model_that_is_asked_for_no_tokens_fails() {
    let mut saved = Saved::open("rule_deny");
    let text = saved
        .0
        .to_string()
        .replace(r#"\"usage\":"#, r#"\"other\":"#);
    saved.0 = serde_json::from_str(&text).unwrap();
    saved
        .rows("spans")
        .retain(|span| span["span_type"] != "chat");
    assert_eq!(
        saved.mismatches(),
        "trace.tokens: a model that was not asked to report any"
    );
}

/// Adds a REST call after the conversation, with the journey's step for it.
fn add_request(saved: &mut Saved, request: &str, status: u16) {
    let session = saved.exchange(0)["sent"]["invoke"]["session"].clone();
    let request = request.replace("SESSION", session.as_str().unwrap());
    let (method, path) = request.split_once(' ').unwrap();
    let act = saved.transcript().journey().unwrap().acts.len();
    let text = saved.0["journey"]["text"].as_str().unwrap();
    saved.0["journey"]["text"] =
        format!("{text}  - {{request: {request}, status: {status}}}\n").into();
    let sent = json!({"request": {"method": method, "path": path}});
    let exchange = json!({"act": act, "sent": sent, "response": {"status": status}, "millis": 0});
    saved.0["attempts"][0][0]["exchanges"]
        .as_array_mut()
        .unwrap()
        .push(exchange);
}

#[test]
fn only_a_request_that_succeeded_changes_what_is_expected() {
    for (status, expected) in [
        (200, ""),
        (401, "records.stored: no records of the session"),
    ] {
        let mut saved = Saved::open("rule_deny");
        add_request(
            &mut saved,
            "DELETE /api/sessions/?session_id=SESSION",
            status,
        );
        saved.rows("records").clear();
        assert_eq!(saved.mismatches(), expected);
    }
}

#[test]
fn a_file_that_may_have_changed_is_compared_or_named_as_not_checked() {
    let mut saved = Saved::open("rule_deny");
    add_request(&mut saved, "PUT /api/mounts/m/files", 200);
    assert_eq!(saved.resolution("mount.files"), Resolution::Held);
    saved.rows("mounts")[0]["files"][0]["download"]["Ok"] = "other".into();
    assert!(matches!(
        saved.resolution("mount.files"),
        Resolution::NotObservable(_)
    ));

    // Its second turn runs `sed`, which might do anything.
    let mut saved = Saved::open("mount");
    let written = saved.frame("tool-output-available")["output"].clone();
    saved.rows("mounts")[0]["files"] = json!([{"path": "kept.txt", "download": {"Ok": written}}]);
    assert_eq!(saved.resolution("mount.files"), Resolution::Held);
    saved.rows("mounts")[0]["files"] = json!([]);
    assert!(matches!(
        saved.resolution("mount.files"),
        Resolution::NotObservable(_)
    ));
}

/// Each edit follows the source of a release that is newer than any recording.
#[test]
fn what_newer_releases_store_is_no_failure() {
    fn add_record(saved: &mut Saved, kind: &str, attributes: Value) {
        let turn = saved.rows("records")[0]["turn_id"].clone();
        saved
            .rows("records")
            .push(json!({"turn_id": turn, "record_type": kind, "attributes": attributes}));
    }
    fn fail_at_the_start(saved: &mut Saved, code: &str) {
        saved.frame("data-agent-error")["data"]["code"] = code.into();
        saved.frame("error")["errorText"] = "Agent run failed: no sandbox".into();
        saved.record("error")["message"] = "no sandbox\n    at acquire".into();
        saved.record("done")["traceId"] = Value::Null;
    }
    fn refuse_a_second_message(saved: &mut Saved) {
        let mut refused = saved.exchange(0).clone();
        refused["sent"]["invoke"]["prompt"] = "a second message".into();
        let error = json!({"type": "data-agent-error", "data": {"code": "session_turn_in_use"}});
        refused["response"]["frames"] = json!([error, {"type": "finish"}]);
        saved.0["attempts"][0][0]["exchanges"]
            .as_array_mut()
            .unwrap()
            .push(refused);
    }
    assert_faults(&[
        (
            "deny",
            |it| add_record(it, "mcp_server_failed", json!({})),
            "",
        ),
        (
            "deny",
            |it| it.rows("records").push(json!({"record_type": "lease"})),
            "",
        ),
        (
            "new_message",
            |it| {
                add_record(
                    it,
                    "interaction_response",
                    json!({"id": "a", "payload": {"outcome": "cancelled"}}),
                )
            },
            "",
        ),
        (
            "provider_error",
            |it| fail_at_the_start(it, "agent_run_failed"),
            "",
        ),
        (
            "provider_error",
            |it| fail_at_the_start(it, "runner_error"),
            "records.endings: an ending stored with another trace",
        ),
        ("rule_deny", refuse_a_second_message, ""),
        (
            "rule_deny",
            |it| {
                refuse_a_second_message(it);
                it.exchange(0)["sent"]["invoke"]["meanwhile"] = "in_time".into();
                let mut record = it.rows("records")[0].clone();
                record["turn_id"] = "refused".into();
                record["attributes"]["text"] = "a second message".into();
                it.rows("records").push(record);
            },
            "records.stored: records of a turn that never was",
        ),
    ]);
}

#[test]
fn a_runners_stand_in_for_the_spans_of_an_unfinished_turn_needs_no_calls() {
    for (finish, has_mismatch) in [("other", false), ("stop", true)] {
        let mut saved = Saved::open("rule_deny");
        saved.frame("finish")["finishReason"] = finish.into();
        saved.span("agent")["status_code"] = "STATUS_CODE_ERROR".into();
        let spans = saved.rows("spans");
        spans.retain(|it| it["span_type"] == "workflow" || it["span_type"] == "agent");
        let mismatches = saved.mismatches();
        let lacks_a_call = mismatches.contains("a call with no span");
        assert_eq!(lacks_a_call, has_mismatch, "{mismatches}");
    }
}
