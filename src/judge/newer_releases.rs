//! Today's journeys on what no release that we can run sends: kept recordings, edited to what the
//! source of a newer Agenta says.

use std::fs;

use serde_json::{Value, json};

use super::{State, judge};
use crate::input::suite::{Files, Suite};
use crate::transcript::Transcript;

/// The recording under `tests/`, with each text of `edits` replaced.
fn recording(name: &str, edits: &[(&str, &str)]) -> Value {
    let path = format!("{}/tests/{name}.json", env!("CARGO_MANIFEST_DIR"));
    let mut text = fs::read_to_string(path).unwrap();
    for (old, new) in edits {
        assert!(text.contains(old), "{name} has no {old}");
        text = text.replace(old, new);
    }
    let mut recording = serde_json::from_str(&text).unwrap();
    crate::migrate::transcript(&mut recording, 2);
    recording
}

fn exchanges(recording: &mut Value) -> &mut Vec<Value> {
    let exchanges = &mut recording["attempts"][0][0]["exchanges"];
    exchanges.as_array_mut().unwrap()
}

/// The checks of today's journey that the recording breaks. None may be blocked.
fn broken(name: &str, recording: &Value) -> Vec<String> {
    let suite = Suite::load(&Files::default()).unwrap();
    let journey = suite.journeys.iter().find(|it| it.name == name).unwrap();
    let transcript: Transcript = serde_json::from_value(recording.clone()).unwrap();
    let judgement = judge(journey, &transcript).pop().unwrap();
    let mut checks = Vec::new();
    for finding in judgement.findings() {
        assert_eq!(finding.state, State::Broken, "{finding:?}");
        checks.push(finding.check.to_string());
    }
    checks
}

#[test]
fn an_answer_by_rest_may_be_accepted_with_202_and_a_contrary_one_may_not() {
    let mut respond = recording("ledger/v0.111.0/scripted/respond", &[]);
    exchanges(&mut respond)[6]["response"]["status"] = 202.into();
    exchanges(&mut respond)[7]["response"]["body"] = json!({"code": "execution_terminal"});
    assert_eq!(broken("respond", &respond), [""; 0]);

    exchanges(&mut respond)[7]["response"]["status"] = 202.into();
    assert_eq!(broken("respond", &respond), ["step5.status"]);
}

#[test]
fn a_providers_failure_may_have_other_words_and_codes_but_not_lose_its_end() {
    let mut advice = recording("ledger/v0.112.2/scripted/provider_advice", &[]);
    let nonce = advice["attempts"][0][0]["nonce"].as_str().unwrap();
    let said = format!("start-{nonce} {} end-{nonce}", "and so on ".repeat(22));
    let mut checks_when_cut_at = |length: usize| {
        let text = format!("Turned down with 400: {said:.length$}. Try other words.");
        let frames = exchanges(&mut advice)[0]["response"]["frames"].as_array_mut();
        for frame in frames.unwrap() {
            if frame["type"] == "error" {
                frame["errorText"] = text.as_str().into();
            } else if frame["type"] == "data-agent-error" {
                frame["data"] = json!({"code": "provider_error", "errorText": text});
            }
        }
        broken("provider_advice", &advice)
    };
    assert_eq!(checks_when_cut_at(300), [""; 0]);
    assert_eq!(checks_when_cut_at(200), ["step2.error"]);
}

/// Claude's recording of `name`, with the server named as it is today and the turn as act `turn`.
fn of_an_mcp_server(name: &str, turn: usize, edits: &[(&str, &str)]) -> Value {
    let file = format!("cells/v0.113.0/scripted-claude/{name}");
    let nonce = recording(&file, &[])["attempts"][0][0]["nonce"].clone();
    let prefix = format!("mcp__gate{}__", nonce.as_str().unwrap());
    let mut edited = recording(&file, &[edits, &[("mcp__gate__", &prefix)]].concat());
    exchanges(&mut edited).last_mut().unwrap()["act"] = turn.into();
    edited
}

/// Gives the target a gateway, which answers act `act` with `status`.
fn with_a_gateway(mut recording: Value, act: usize, status: u16) -> Value {
    let has = recording["terms"]["has"].as_array_mut().unwrap();
    has.push("mcp_gateway".into());
    let request = json!({"method": "POST", "path": "/api/gateways/mcps/endpoints/"});
    let exchange = json!({
        "act": act,
        "sent": {"request": request},
        "response": {"status": status, "body": {"count": 1, "endpoint": {"id": "an-id"}}},
        "kept": {"gate": "an-id"},
        "millis": 0,
    });
    exchanges(&mut recording).insert(act, exchange);
    recording
}

#[test]
fn an_mcp_server_is_reached_directly_or_through_a_gateway_that_takes_it() {
    let direct = of_an_mcp_server("mcp", 1, &[]);
    assert_eq!(broken("mcp", &direct), [""; 0]);
    let through = |status| broken("mcp", &with_a_gateway(direct.clone(), 0, status));
    assert_eq!(through(200), [""; 0]);
    assert_eq!(through(404), ["step1.status"]);
}

#[test]
fn the_gateway_may_send_a_servers_secret_as_a_bearer_token_but_only_whole() {
    let direct = of_an_mcp_server("mcp_secret", 2, &[]);
    assert_eq!(broken("mcp_secret", &direct), [""; 0]);
    let sent_as = |header| {
        let edited = of_an_mcp_server("mcp_secret", 2, &[("x-secret: 35", header)]);
        broken("mcp_secret", &with_a_gateway(edited, 1, 200))
    };
    assert_eq!(sent_as("authorization: 42"), [""; 0]);
    assert_eq!(sent_as("authorization: 30"), ["step3.output"]);
}

#[test]
fn pi_may_be_offered_mcp_tools_only_if_its_template_has_a_server() {
    let edit = (r#"\"tools\":[\""#, r#"\"tools\":[\"mcp__gate__echo\",\""#);
    let mut offered = recording("ledger/v0.107.0/scripted/rule_deny", &[edit]);
    assert_eq!(broken("rule_deny", &offered), ["turn1.offered"]);

    exchanges(&mut offered)[0]["sent"]["invoke"]["agent"]["mcps"] = json!([{"name": "gate"}]);
    assert_eq!(broken("rule_deny", &offered), [""; 0]);
}
