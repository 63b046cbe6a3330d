//! Conversations recorded from a real release, damaged one way at a time.

use serde_json::{Value, json};

use super::{Comparisons, Lag, awaited};
use crate::input::checks::{CheckId, Planned, Question};
use crate::input::witness::WitnessCheck;
use crate::judge::{Finding, Judgement, Resolution, State, Verdict, judge};
use crate::transcript::Transcript;

const RECORDED: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/tests/recorded/v0.113.0-stored/transcripts/scripted"
);

/// A saved transcript, as JSON.
struct Saved {
    journey: &'static str,
    json: Value,
}

impl Saved {
    fn open(journey: &'static str) -> Self {
        let text = std::fs::read_to_string(format!("{RECORDED}/{journey}.json")).unwrap();
        let json = serde_json::from_str(&text).unwrap();
        Self { journey, json }
    }

    /// Asserts what is seen of the damage so far, and takes that damage back.
    #[track_caller]
    fn shows(&mut self, expected: &str) {
        assert_eq!(self.mismatches(), expected);
        *self = Self::open(self.journey);
        assert_eq!(self.mismatches(), "", "undamaged");
    }

    fn stored(&mut self) -> &mut Value {
        &mut self.json["attempts"][0][0]["stored"]
    }

    fn exchanges(&mut self) -> &mut Vec<Value> {
        let exchanges = &mut self.json["attempts"][0][0]["exchanges"];
        exchanges.as_array_mut().unwrap()
    }

    fn frames(&mut self, exchange: usize) -> &mut Vec<Value> {
        let frames = &mut self.exchanges()[exchange]["response"]["frames"];
        frames.as_array_mut().unwrap()
    }

    /// The rows of `list`: the spans, or one of the first session's.
    fn rows(&mut self, list: &str) -> &mut Vec<Value> {
        let session = self.exchanges()[0]["sent"]["invoke"]["session"].clone();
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
        let mut frames = self.frames(0).iter_mut();
        frames.find(|it| it["type"] == kind).unwrap()
    }

    fn transcript(&self) -> Transcript {
        let mut saved = self.json.clone();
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
        let id = check.parse().unwrap();
        judgement.resolution(&id).unwrap().clone()
    }

    fn findings(&self, check: &str) -> Vec<Finding> {
        let Resolution::Unmet(findings) = self.resolution(check) else {
            panic!("the damage was not found");
        };
        findings
    }
}

fn drop_records(saved: &mut Saved, kind: &str) {
    saved.rows("records").retain(|it| it["record_type"] != kind);
}

/// Adds a record to the first turn.
fn add_record(saved: &mut Saved, kind: &str, attributes: Value) {
    let turn = saved.rows("records")[0]["turn_id"].clone();
    let record = json!({"turn_id": turn, "record_type": kind, "attributes": attributes});
    saved.rows("records").push(record);
}

#[test]
fn a_record_may_have_a_mark_in_the_place_of_a_key_and_of_nothing_else() {
    let other = "records.messages: a user's message stored with another text";
    for (said, expected) in [("[redacted].label", ""), ("plain", other)] {
        let mut saved = Saved::open("deny");
        saved.exchanges()[0]["sent"]["invoke"]["prompt"] = said.into();
        saved.record("message")["text"] = "[ag:redacted:secret:abel]".into();
        assert_eq!(saved.mismatches(), expected);
    }
}

#[test]
fn each_fault_of_the_records_is_named() {
    let mut deny = Saved::open("deny");
    deny.rows("records").clear();
    deny.shows("records.stored: no records of the session");

    let mut mount = Saved::open("mount");
    mount.rows("records").truncate(6);
    mount.shows("records.stored: no records of a turn");

    deny.record("tool_result")["denied"] = false.into();
    deny.shows("records.calls: denied stored as failed");

    deny.record("tool_call")["input"] = json!({});
    deny.shows("records.calls: a call stored with another input");

    deny.record("done")["stopReason"] = Value::Null;
    deny.shows("records.endings: paused stored as over");

    drop_records(&mut deny, "interaction_response");
    deny.shows("records.cards: an answer that is not stored");

    deny.record("interaction_response")["payload"]["approved"] = true.into();
    deny.shows("records.cards: an answer stored with another verdict");

    deny.rows("records").swap(1, 2);
    deny.shows("records.order: a call stored before an agent's message");

    let mut provider_error = Saved::open("provider_error");
    drop_records(&mut provider_error, "error");
    provider_error.shows("records.endings: an error that is not stored");

    drop_records(&mut mount, "message");
    mount.shows(
        "records.messages: a user's message that is not stored; \
        records.messages: an agent's message that is not stored; \
        records.messages: a user's message that is not stored; \
        records.messages: an agent's message that is not stored",
    );

    let first = mount.rows("records")[0].clone();
    mount.rows("records").push(first);
    mount.shows("records.messages: a user's message stored twice");

    mount
        .rows("records")
        .push(json!({"turn_id": "other", "record_type": "done"}));
    mount.shows("records.stored: records of a turn that never was");

    add_record(&mut mount, "file", Value::Null);
    mount.shows("records.stored: a `file` record that no frame matches");
}

#[test]
fn a_card_that_does_not_announce_its_call_again_is_told_as_that() {
    let mut saved = Saved::open("deny");
    saved.frames(0).retain(|frame| frame["toolName"] != "Bash");
    let told = saved.mismatches();
    assert!(told.contains("both for itself and for its card"), "{told}");
    assert!(!told.contains("did not show"), "{told}");
}

#[test]
fn only_a_record_that_is_too_large_may_be_cut() {
    let other = "records.calls: an outcome stored with another output";
    let mut saved = Saved::open("rule_deny");
    for (length, start, expected) in [
        (70_000, "xxx", ""),
        (70_000, "xyx", other),
        (1_000, "xxx", other),
    ] {
        saved.frame("tool-output-available")["output"] = "x".repeat(length).into();
        saved.span("tool")["attributes"]["ag"]["data"]["outputs"] = "x".repeat(length).into();
        saved.record("tool_result")["output"] = format!("{start}…[truncated]").into();
        saved.record("tool_result")["_truncated"] = json!({"fields": ["output"]});
        saved.shows(expected);
    }
}

#[test]
fn each_fault_of_the_interactions_and_the_session_is_named() {
    let mut deny = Saved::open("deny");
    deny.rows("interactions").clear();
    deny.shows("interactions.stored: a card with none");

    deny.rows("interactions")
        .push(json!({"token": "t", "kind": "user_approval", "status": "pending"}));
    deny.shows("interactions.stored: an interaction with no card");

    for row in deny.rows("interactions") {
        row["data"]["resolution"]["verdict"] = "approved".into();
    }
    deny.shows("interactions.settled: a card that was denied is resolved as approved");

    let mut new_message = Saved::open("new_message");
    new_message.rows("interactions")[0]["status"] = "pending".into();
    new_message.shows("interactions.settled: a card that was passed over is pending");

    deny.rows("listed").clear();
    deny.shows("session.listed: not listed");

    deny.rows("listed")[0] = json!({"name": " ", "flags": {"is_running": true}});
    deny.shows("session.name: no name; session.ended: still running");
}

#[test]
fn each_fault_of_the_trace_is_named() {
    let mut deny = Saved::open("deny");
    deny.rows("spans").clear();
    deny.shows("trace.stored: no such trace");

    let mut rule_deny = Saved::open("rule_deny");
    rule_deny
        .rows("spans")
        .retain(|span| span["parent_id"].is_null());
    rule_deny.shows("trace.filed: no spans of a run that ended");

    deny.span("workflow")["attributes"]["ag"]["data"]["outputs"] = "<async_generator>".into();
    deny.shows("trace.output: another output");

    deny.span("tool")["status_code"] = Value::Null;
    deny.shows("trace.calls: denied traced as a success");

    deny.span("chat")["attributes"] = Value::Null;
    deny.shows("trace.tokens: fewer tokens");

    // The known failure that misfiles the second turn's spans does not excuse their loss.
    let mut mount = Saved::open("mount");
    let mut tools = mount
        .rows("spans")
        .iter_mut()
        .filter(|span| span["span_type"] == "tool");
    tools.nth(1).unwrap()["span_type"] = "other".into();
    mount.shows("trace.calls: a call with no span");
}

#[test]
fn claude_counts_a_turns_tokens_after_its_last_pause() {
    let mut saved = Saved::open("../scripted-claude/deny");
    let mut spans = saved.rows("spans").iter_mut();
    let last = spans.rfind(|span| span["span_type"] == "chat").unwrap();
    last["attributes"]["ag"]["metrics"]["tokens"]["incremental"]["prompt"] = 1.into();
    saved.shows("trace.tokens: fewer tokens");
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
    saved.frames(2).insert(2, status);
    saved.shows("trace.tokens: only the tokens since a rebuilt session");
}

#[test]
fn each_fault_of_the_mount_is_named() {
    let mut rule_deny = Saved::open("rule_deny");
    rule_deny.rows("mounts")[0] = json!({"count": 0, "files": []});
    rule_deny.shows("mount.files: an empty working directory");

    rule_deny.rows("mounts")[0]["files"] = json!([]);
    rule_deny.shows("mount.files: a written file that is not there");

    rule_deny.rows("mounts")[0]["files"][0]["download"]["Ok"] = "".into();
    rule_deny.shows("mount.files: a file with other bytes");

    rule_deny.rows("mounts")[0]["files"][0]["download"] = json!({"Err": {"status": 422}});
    rule_deny.shows("mount.files: HTTP 422");

    let mut new_message = Saved::open("new_message");
    new_message.rows("mounts")[0]["files"] = json!([{"path": "ran-4711"}]);
    new_message.shows("mount.files: a file from a call that was not allowed to run");
}

#[test]
fn a_defect_of_every_journey_is_found_and_leaves_the_trial_a_pass() {
    let mut saved = Saved::open("mount");
    let judgement = saved.judgement();
    assert_eq!(judgement.verdict, Verdict::Pass);
    let is_known = |state: &State| matches!(state, State::KnownEverywhere(_));
    assert!(judgement.findings().all(|it| is_known(&it.state)));

    saved.json["terms"]["known"] = json!([]);
    let expected = "trace.filed: spans in an earlier turn's trace; trace.total: no tokens";
    assert_eq!(saved.mismatches(), expected);
}

#[test]
fn the_two_tellings_are_shown_from_just_before_they_part() {
    let mut saved = Saved::open("mount");
    let prompt = saved.record("message")["text"].as_str().unwrap().to_owned();
    saved.record("message")["text"] = prompt.replace("kept.txt", "lost.txt").into();
    let findings = saved.findings("records.messages");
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
    saved.json["terms"]["release"] = "v0.105.9".into();
    assert_eq!(gap(&saved, "session.name"), "the session (from v0.106.0)");
    saved.json["terms"]["witnesses"] = json!(["mount"]);
    assert_eq!(gap(&saved, "trace.calls"), "the trace (switched off)");
    saved.json["terms"]["has"] = json!(["scripted_model", "real_api"]);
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
    let mut deny = Saved::open("deny");
    deny.record("tool_call")["name"] = Value::Null;
    deny.shows("records.stored: a record that cannot be read");

    deny.record("tool_call")["name"] = "".into();
    deny.shows("records.calls: a call stored with another tool");

    deny.record("interaction_request")["payload"]["toolCall"]["resolvedName"] = "Ls".into();
    deny.shows("records.cards: a card stored with another tool");

    deny.rows("interactions")[0]["data"]["request"]["tool"] = "Ls".into();
    deny.shows("interactions.stored: an interaction about another tool");

    deny.rows("interactions")[0]["kind"] = "client_tool".into();
    deny.shows("interactions.stored: an interaction of another kind");

    deny.span("tool")["start_time"] = 7.into();
    deny.shows("trace.stored: a span that cannot be read");

    deny.record("tool_call")["name"] = Value::Null;
    let detail = &deny.findings("records.stored")[0].detail;
    assert!(detail.starts_with("/attributes/name: invalid type: null"));
}

#[test]
fn every_mismatch_is_a_finding_of_its_own() {
    let mut saved = Saved::open("mount");
    let records = saved.rows("records").iter_mut();
    let mut results = records.filter(|it| it["record_type"] == "tool_result");
    for output in ["one", "another"] {
        results.next().unwrap()["attributes"]["output"] = output.into();
    }
    let findings = saved.findings("records.calls");
    assert_eq!(findings.len(), 2);
    assert!(findings[1].detail.ends_with("another"));
}

#[test]
fn a_model_that_is_asked_for_no_tokens_fails() {
    let mut saved = Saved::open("rule_deny");
    let text = saved
        .json
        .to_string()
        .replace(r#"\"usage\":"#, r#"\"other\":"#);
    saved.json = serde_json::from_str(&text).unwrap();
    saved
        .rows("spans")
        .retain(|span| span["span_type"] != "chat");
    saved.shows("trace.tokens: a model that was not asked to report any");
}

/// Adds a REST call after the conversation, with the journey's step for it.
fn add_request(saved: &mut Saved, request: &str, status: u16) {
    let session = saved.exchanges()[0]["sent"]["invoke"]["session"].clone();
    let request = request.replace("SESSION", session.as_str().unwrap());
    let (method, path) = request.split_once(' ').unwrap();
    let act = saved.transcript().journey().unwrap().acts.len();
    let text = saved.json["journey"]["text"].as_str().unwrap();
    saved.json["journey"]["text"] =
        format!("{text}  - {{request: {request}, status: {status}}}\n").into();
    let sent = json!({"request": {"method": method, "path": path}});
    let exchange = json!({"act": act, "sent": sent, "response": {"status": status}, "millis": 0});
    saved.exchanges().push(exchange);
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
    fn fail_at_the_start(saved: &mut Saved, code: &str) {
        saved.frame("data-agent-error")["data"]["code"] = code.into();
        saved.frame("error")["errorText"] = "Agent run failed: no sandbox".into();
        saved.record("error")["message"] = "no sandbox\n    at acquire".into();
        saved.record("done")["traceId"] = Value::Null;
    }
    fn refuse_a_second_message(saved: &mut Saved) {
        let mut refused = saved.exchanges()[0].clone();
        refused["sent"]["invoke"]["prompt"] = "a second message".into();
        let error = json!({"type": "data-agent-error", "data": {"code": "session_turn_in_use"}});
        refused["response"]["frames"] = json!([error, {"type": "finish"}]);
        saved.exchanges().push(refused);
    }
    let mut deny = Saved::open("deny");
    add_record(&mut deny, "mcp_server_failed", json!({}));
    deny.shows("");

    deny.rows("records").push(json!({"record_type": "lease"}));
    deny.shows("");

    let mut new_message = Saved::open("new_message");
    add_record(
        &mut new_message,
        "interaction_response",
        json!({"id": "a", "payload": {"outcome": "cancelled"}}),
    );
    new_message.shows("");

    let mut provider_error = Saved::open("provider_error");
    fail_at_the_start(&mut provider_error, "agent_run_failed");
    provider_error.shows("");

    fail_at_the_start(&mut provider_error, "runner_error");
    provider_error.shows("records.endings: an ending stored with another trace");

    let mut rule_deny = Saved::open("rule_deny");
    refuse_a_second_message(&mut rule_deny);
    rule_deny.shows("");

    refuse_a_second_message(&mut rule_deny);
    rule_deny.exchanges()[0]["sent"]["invoke"]["meanwhile"] = "in_time".into();
    let mut record = rule_deny.rows("records")[0].clone();
    record["turn_id"] = "refused".into();
    record["attributes"]["text"] = "a second message".into();
    rule_deny.rows("records").push(record);
    rule_deny.shows("records.stored: records of a turn that never was");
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
