//! A team's own journeys and known failures, beside the built-in ones or in their place.

use crate::support::{Gate, LS, Served};

const ENTRY: &str = "\
- {journey: ls, check: step1.outcome, seen: failed, reason: The tools are gone.}
";

#[test]
fn the_teams_journeys_add_override_and_switch_off() {
    let gate = Gate::new()
        .file("journeys/ls.yaml", LS)
        .file("journeys/mine/rule_deny.yaml", LS)
        .file("journeys/rule_allow.yaml", "skip: We have no allow rules.");
    for flags in ["", "--add-journeys ./journeys"] {
        gate.run(&format!(
            "run --only ls,rule_deny,rule_allow,builtin_grep --fault deny-rule-ignored {flags}"
        ))
        .exits(0)
        .says("added 1 journey from journeys\njourneys overrides rule_deny\n")
        .says("rule_allow ... skipped: switched off: We have no allow rules.")
        .says("3 passed");
    }
    gate.run("run --journeys journeys")
        .exits(0)
        .says("2 passed");
    gate.run("lint journeys").exits(0).says("2 journeys");
}

#[test]
fn a_switch_needs_a_journey_and_a_reason() {
    for (name, text, message) in [
        ("rule_dney", "skip: No.", "did you mean `rule_deny`?"),
        ("rule_deny", "skip: true", "takes the reason"),
        ("rule_deny", "{skip: No., steps: []}", "unknown key `steps`"),
    ] {
        let gate = Gate::new().file(&format!("journeys/{name}.yaml"), text);
        gate.run("lint").exits(2).says(message);
    }
}

#[test]
fn replay_reads_the_switches_that_the_next_run_will() {
    let gate = Gate::new();
    gate.run("run --only rule_deny,builtin_grep --fault deny-rule-ignored")
        .exits(1);
    gate.write("journeys/rule_deny.yaml", "skip: We have no deny rules.");
    gate.run("replay gate-runs/*").exits(0).says("1 skipped");
}

#[test]
fn a_copy_of_the_built_in_suite_changes_nothing() {
    let gate = Gate::new();
    let before = gate.run("lint").exits(0).text.clone();
    gate.run("init").exits(0);
    assert_eq!(gate.run("lint").text, before);
    // Agenta has a known failure in this journey, and the reference stack has none.
    let stack = Served::reference("");
    let preview = stack.as_preview();
    preview.run("init").exits(0);
    preview
        .run("run --only cut_answer,builtin_grep")
        .exits(0)
        .never_says("added")
        .never_says("overrides");
}

#[test]
fn known_failures_in_place_of_the_built_in_ones_say_so() {
    let gate = Gate::new().file("known.yaml", "[]");
    gate.run("run --only rule_deny --known known.yaml")
        .exits(0)
        .says("known.yaml replaces the built-in known failures");
}

#[test]
fn the_platforms_defects_are_known_to_a_teams_own_journeys() {
    let stack = Served::reference("");
    let gate = stack.as_preview().file("journeys/ls.yaml", LS);
    for choice in ["--only ls", "--journeys journeys"] {
        let transcript = gate
            .run(&format!("run {choice}"))
            .json("transcripts/scripted/ls.json");
        assert!(transcript.to_string().contains("\"check\":\"trace.total\""));
    }
}

#[test]
fn added_known_failures_are_found_beside_the_journeys_and_read_once() {
    let failing = "{about: It fails., snapshots: false, steps: [
        {call: read, input: {path: nowhere}, expect: ran}]}";
    let gate = Gate::new().file("team/journeys/ls.yaml", failing);
    let run = "run --add-journeys team/journeys --only ls,rule_deny";
    gate.run(run).exits(1);

    gate.write("team/known-failures.yaml", ENTRY);
    gate.write("team/more/rule_allow.yaml", "skip: Beside the same file.");
    let ran = gate.run(&format!("{run} --add-journeys ./team/more"));
    ran.exits(0).says("ls ... KNOWN");
    assert_eq!(ran.text.matches("added 1 known failure from").count(), 1);
    gate.run(run).exits(0);

    gate.run(&format!("{run} --known missing.yaml"))
        .exits(2)
        .says("cannot read missing.yaml");
}
