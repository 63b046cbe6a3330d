//! The judge on small conversations: for each, every check that does not hold.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{Judgement, Resolution, State, Verdict, judge_attempt};
use crate::input::cells;
use crate::input::golden::Golden;
use crate::input::journey;
use crate::input::known::Known;
use crate::input::needs::Need;
use crate::input::source::Source;
use crate::transcript::{Answer, Conversation, Criteria, Sent, Transcript};

const GOLDEN: &str = "{builtins: [{name: ls, ruleName: Ls, readOnly: true}, \
    {name: bash, ruleName: Bash, readOnly: false}]}";
const LS: &str = "{call: ls, expect: ran, output: {contains: a.md}}";

fn criteria(cell: &str) -> Criteria {
    let cells = cells::load(None).unwrap();
    let cell = cells.into_iter().find(|it| it.name == cell).unwrap();
    let golden = Golden::parse(&Source::new("golden", GOLDEN)).unwrap();
    let has = [Need::RunHop].into();
    Criteria::bare(Arc::new(cell), Arc::new(golden), has)
}

fn judged(steps: &str, criteria: &Criteria, exchanges: &[Value]) -> Judgement {
    let text = format!("{{about: a, snapshots: false, steps: [{steps}]}}");
    let journeys = journey::parse(&Arc::new(Source::new("a.yaml", &text))).unwrap();
    let conversation = json!({"nonce": "nx0123456789", "exchanges": exchanges});
    let conversation: Conversation = serde_json::from_value(conversation).unwrap();
    judge_attempt(&journeys[0], criteria, &[conversation])
}

/// The checks that are unmet or not reached, in the plan's order.
fn unproven(judgement: &Judgement) -> String {
    let mut words = Vec::new();
    for check in &judgement.checks {
        match &check.resolution {
            Resolution::Unmet(findings) => {
                let state = match findings[0].state {
                    State::Broken => "broken",
                    State::Known(_) | State::KnownEverywhere(_) => "known",
                    State::Blocked => "blocked",
                    State::Inconclusive => "inconclusive",
                };
                words.push(format!("{} {state}", check.id));
            }
            Resolution::NotReached(after) => words.push(format!("{} after {after}", check.id)),
            _ => {}
        }
    }
    words.join(", ")
}

/// An invoke of the first turn, whose stream holds `frames` and ends for `reason`.
fn invoke(frames: &[Value], reason: &str) -> Value {
    let mut all = vec![json!({"type": "start"})];
    all.extend_from_slice(frames);
    all.push(json!({"type": "finish", "finishReason": reason}));
    all.push(json!("[DONE]"));
    let run = json!({"tools": ["ls", "bash"], "permissions": {"default": "allow_reads"}});
    json!({
        "act": 0,
        "sent": {"invoke": {"session": "s", "agent": {}, "answers": [], "run": {"Ok": run}}},
        "response": {"status": 200, "content_type": "text/event-stream", "frames": all},
        "millis": 0,
    })
}

fn refusal(status: u16, message: &str) -> Value {
    let mut exchange = invoke(&[], "stop");
    exchange["response"] = json!({"status": status, "body": {"status": {"message": message}}});
    exchange
}

fn ls() -> Value {
    json!({"type": "tool-input-available", "toolCallId": "c", "toolName": "ls", "input": {}})
}

fn ran(output: &str) -> Value {
    json!({"type": "tool-output-available", "toolCallId": "c", "output": output})
}

fn denied() -> Value {
    json!({"type": "tool-output-denied", "toolCallId": "c"})
}

fn card() -> Value {
    json!({"type": "tool-approval-request", "toolCallId": "c", "approvalId": "a"})
}

fn error(text: &str) -> Value {
    json!({"type": "error", "errorText": text})
}

fn entry(fields: Value) -> Known {
    let mut entry = json!({"journey": "a", "reason": "A defect."});
    crate::json::merge(&mut entry, fields);
    serde_json::from_value(entry).unwrap()
}

#[test]
fn a_real_models_turn_gives_these_checks() {
    let check = |steps, exchanges: &[Value], verdict, expected| {
        let judgement = judged(steps, &criteria("C3"), exchanges);
        assert_eq!(unproven(&judgement), expected, "{steps}");
        assert_eq!(judgement.verdict, verdict, "{steps}");
    };
    let listed = [invoke(&[ls(), ran("a.md")], "stop")];
    check(LS, &listed, Verdict::Pass, "");

    let other = [invoke(&[ls(), ran("b.md")], "stop")];
    check(LS, &other, Verdict::Fail, "step1.output broken");

    let refused = [invoke(&[ls(), denied()], "stop")];
    let expected = "step1.outcome broken, step1.output after step1.outcome";
    check(LS, &refused, Verdict::Fail, expected);

    let steps = "{call: ls, expect: denied}";
    let expected =
        "step1.call inconclusive, step1.card after step1.call, step1.outcome after step1.call";
    check(steps, &[invoke(&[], "stop")], Verdict::Blocked, expected);

    let steps = "{call: ls, card: refuse, expect: denied}";
    let mut paused = [invoke(&[ls(), card()], "other"), invoke(&[], "stop")];
    paused[1]["sent"]["invoke"]["answers"] = json!([{"card": {"call": "c", "approved": false}}]);
    let expected = "step1.outcome inconclusive";
    check(steps, &paused, Verdict::Blocked, expected);

    let steps = "{call: ls, card: approve, expect: ran}";
    let expected = "step1.card broken, step1.outcome after step1.card";
    check(steps, &listed, Verdict::Fail, expected);

    let failed = invoke(&[error("the runner answered 500 for /run")], "stop");
    let steps = "{reply: {contains: done}}";
    let expected = "turn1.end broken, turn1.calls after turn1.end, step1.reply after turn1.end";
    check(steps, &[failed], Verdict::Fail, expected);

    let mut untapped = listed.clone();
    untapped[0]["sent"]["invoke"]["run"] = json!({"Err": "no payload"});
    let expected = "turn1.run.tools after tap, turn1.run.permissions after tap, tap blocked";
    check(LS, &untapped, Verdict::Blocked, expected);

    let steps = "{refused: 400, message: {contains: policy}}";
    let down = refusal(500, "database is down");
    let expected = "step1.refused broken, step1.message broken";
    check(steps, &[down], Verdict::Fail, expected);

    let steps = "{refused: 4xx, message: {contains: policy}}";
    let expected = "step1.refused inconclusive, step1.message after step1.refused";
    check(steps, &[refusal(429, "policy")], Verdict::Blocked, expected);

    let cut = judged(&format!("{LS}, {{say: Again.}}"), &criteria("C3"), &listed);
    assert_eq!(cut.verdict, Verdict::Blocked);
    assert!(unproven(&cut).starts_with("turn2.status after transcript"));
}

#[test]
fn what_follows_a_known_failure_is_listed_as_not_reached() {
    let mut criteria = criteria("C3");
    criteria.known = vec![entry(
        json!({"check": "turn1.end", "seen": "error: no tools"}),
    )];
    let steps = "{say: One.}, {say: Two.}, {reply: {contains: impossible}}";
    let judgement = judged(steps, &criteria, &[invoke(&[error("no tools")], "stop")]);
    assert_eq!(judgement.verdict, Verdict::Known);
    assert!(unproven(&judgement).ends_with("step3.reply after turn1.end"));
}

#[test]
fn a_pinned_entry_excuses_only_its_own_message() {
    let mut criteria = criteria("C3");
    let pinned = json!({"check": "step1.refused", "seen": "HTTP 500", "detail": "bad {{nonce}}"});
    criteria.known = vec![entry(pinned)];
    for (message, verdict) in [
        ("a bad nx0123456789 slug", Verdict::Known),
        ("database is down", Verdict::Fail),
    ] {
        let judgement = judged("{refused: 400}", &criteria, &[refusal(500, message)]);
        assert_eq!(judgement.verdict, verdict, "{message}");
    }
}

#[test]
fn the_flag_is_named_only_where_an_older_release_would_not_fail() {
    let mut criteria = criteria("C3");
    let fixed = json!({"check": "step1.refused", "seen": "HTTP 500", "fixed": "v0.125.1"});
    criteria.known_if_older = vec![entry(fixed)];
    let steps = "{refused: 400, message: {contains: harness}}";
    for (message, names_the_flag) in [("no such harness", true), ("database is down", false)] {
        let judgement = judged(steps, &criteria, &[refusal(500, message)]);
        assert_eq!(judgement.verdict, Verdict::Fail);
        let hint = &judgement.findings().next().unwrap().hint;
        assert_eq!(hint.contains("--release"), names_the_flag, "{message}");
    }
}

#[test]
fn what_the_target_does_not_show_is_named_and_blocks_when_required() {
    let mut criteria = criteria("C3");
    criteria.has.clear();
    let exchanges = [invoke(&[ls(), ran("a.md")], "stop")];
    let judgement = judged(LS, &criteria, &exchanges);
    assert_eq!(judgement.verdict, Verdict::Pass);
    let needs: Vec<_> = judgement.gaps().iter().filter_map(|it| it.need).collect();
    assert!(needs.contains(&Need::RunHop) && needs.contains(&Need::ScriptedModel));

    criteria.require = [Need::RunHop].into();
    assert_eq!(
        unproven(&judged(LS, &criteria, &exchanges)),
        "require.run_hop blocked"
    );
}

/// Claude held two cards open. Agenta does not send the second again when the first is answered.
#[test]
fn one_of_two_open_cards_can_be_answered_alone() {
    let kept = include_str!("../../tests/cells/v0.111.0/scripted-claude/approve_one_of_two.json");
    let mut saved = serde_json::from_str(kept).unwrap();
    crate::migrate::transcript(&mut saved, 2);
    let transcript: Transcript = serde_json::from_value(saved).unwrap();
    let (journey, attempt) = (transcript.journey().unwrap(), &transcript.attempts[0]);
    let judgement = judge_attempt(&journey, &transcript.criteria, attempt);
    assert_eq!(judgement.verdict, Verdict::Pass);

    // With both answered, nothing is left for the last pause to wait for.
    let mut both = attempt.clone();
    let cards = both[0].exchanges[0]
        .response
        .frames_of("tool-approval-request");
    let call = crate::json::display(&cards.last().unwrap()["toolCallId"]);
    let Sent::Invoke(invoke) = &mut both[0].exchanges[1].sent else {
        panic!("the answer is an invoke");
    };
    invoke.answers.push(Answer::Card {
        call,
        approved: true,
    });
    let judgement = judge_attempt(&journey, &transcript.criteria, &both);
    assert!(
        judgement
            .findings()
            .any(|it| it.seen == "a pause with nothing to answer")
    );
}

#[test]
fn a_platform_tool_must_be_offered_although_agenta_names_it() {
    for (tools, expected) in [
        (json!(["ls", "bash", "rename"]), ""),
        (json!(["ls", "bash"]), "turn1.offered broken"),
    ] {
        let note = json!({"nonce": "n", "turn": 1, "sent": {"tools": tools}});
        let text = [
            json!({"type": "text-start", "id": "t"}),
            json!({"type": "text-delta", "id": "t", "delta": format!("[gate {note}]\ndone")}),
            json!({"type": "text-end", "id": "t"}),
        ];
        let mut exchange = invoke(&text, "stop");
        exchange["sent"]["invoke"]["agent"] = json!({"tools": [{"type": "platform", "op": "a"}]});
        let judgement = judged(
            "{reply: {contains: done}}",
            &criteria("scripted"),
            &[exchange],
        );
        assert_eq!(unproven(&judgement), expected);
    }
}
