//! Real Pi, driven by the scripted model, against what the gate believes about it.
//!
//! `.ci/real-parts` installs Pi and runs these with its path in `GATE_TEST_PI`.

#[path = "pi/gate.rs"]
mod gate;
#[path = "pi/rpc.rs"]
mod rpc;

use std::collections::BTreeSet;

use serde_json::Value;

use rpc::{HELD, Mode, Pi};

const TOOLS_JOURNEY: &str = "tests/pi/tools.yaml";
/// Pi has these too. Agenta switches on the golden table's tools by name, and so leaves them off.
const OFF_UNLESS_ASKED_FOR: [&str; 3] = ["codemode", "powershell", "tool_search"];

fn golden(wanted: impl Fn(&Value) -> bool) -> BTreeSet<String> {
    let table: Value =
        serde_json::from_str(include_str!("../golden/pi_builtin_tools.json")).unwrap();
    let tools = gate::items(&table["builtins"]).filter(|tool| wanted(tool));
    tools
        .map(|tool| tool["name"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
#[ignore = "needs Pi: run .ci/real-parts"]
fn the_golden_table_is_what_pi_offers_and_holds_read_only() {
    let turns = gate::turns(TOOLS_JOURNEY);
    let mut pi = Pi::start(Mode::Hold);
    let said = pi.play(&turns[0].prompt).text;

    let note = said
        .lines()
        .next()
        .and_then(|line| line.strip_prefix("[gate ")?.strip_suffix(']'));
    let note: Value = serde_json::from_str(note.expect("the scripted model's note")).unwrap();
    let offered: BTreeSet<String> = serde_json::from_value(note["sent"]["tools"].clone()).unwrap();
    let mut expected = golden(|_| true);
    expected.extend(OFF_UNLESS_ASKED_FOR.map(String::from));
    assert_eq!(offered, expected);
    assert!(pi.tools_active_at_first().is_subset(&golden(|_| true)));
    assert_eq!(
        pi.read_only_tools(),
        golden(|tool| tool["readOnly"] == true)
    );
}

#[test]
#[ignore = "needs Pi: run .ci/real-parts"]
fn pi_accepts_the_input_of_every_built_in_call_in_the_journeys() {
    let builtins = golden(|_| true);
    let mut pi = Pi::start(Mode::Hold);
    let mut checked = 0;
    for turn in gate::turns("journeys") {
        let calls = pi.play(&turn.prompt).calls;
        assert_eq!(
            calls.len(),
            turn.calls_asked_for(),
            "{}: Pi left calls out",
            turn.journey
        );
        for call in calls.iter().filter(|call| builtins.contains(&call.tool)) {
            assert_eq!(
                call.result,
                Err(HELD.to_owned()),
                "{}: {}",
                turn.journey,
                call.tool
            );
            checked += 1;
        }
    }
    assert!(checked > 0, "the journeys called no built-in");
    println!("Pi accepted {checked} calls");
}

#[test]
#[ignore = "needs Pi: run .ci/real-parts"]
fn pi_refuses_an_input_that_breaks_its_schema() {
    let prompt = gate::turns(TOOLS_JOURNEY)
        .remove(0)
        .prompt
        .replace("\"path\"", "\"place\"");
    let error = Pi::start(Mode::Hold)
        .play(&prompt)
        .calls
        .remove(0)
        .result
        .unwrap_err();
    assert!(error.starts_with("Validation failed"), "{error}");
}

#[test]
#[ignore = "needs Pi: run .ci/real-parts"]
fn the_tools_of_the_reference_stack_answer_as_those_of_pi() {
    let turn = gate::turns(TOOLS_JOURNEY).remove(0);
    let calls = Pi::start(Mode::Run).play(&turn.prompt).calls;

    let used: BTreeSet<_> = calls.iter().map(|call| call.tool.clone()).collect();
    assert_eq!(used, golden(|_| true));
    assert_eq!(calls.len(), turn.results.len());
    for (index, (call, ours)) in calls.iter().zip(&turn.results).enumerate() {
        assert_eq!(*ours, call.result, "step {}: {}", index + 1, call.tool);
    }
}
