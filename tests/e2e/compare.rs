//! What changed between two runs.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Gate, ROOT, Served, frames, sse};

const LS: &str = "{about: ls runs., steps: [{call: ls, expect: ran}]}";

/// Runs with `options`, and moves the run's folder to `name`.
fn save(gate: &Gate, name: &str, options: &str) {
    let folder = gate.run(&format!("run {options}")).folder();
    fs::rename(folder, gate.path(name)).unwrap();
}

#[test]
fn a_fault_is_newly_broken_then_broken_in_another_way_then_mended() {
    let gate = Gate::new();
    let only = "--only rule_deny,rule_allow,approve";
    save(&gate, "good", only);
    save(&gate, "again", only);
    save(&gate, "ran", &format!("{only} --fault deny-rule-ignored"));
    save(&gate, "error", &format!("{only} --fault denial-as-error"));

    gate.run("compare good again").exits(0).says(
        "agenta-gate: 0 newly broken, 0 no longer checked, 0 broken in another way, \
        0 newly mended, 0 changed on the wire, 0 clearly slower",
    );
    gate.run("compare good ran")
        .exits(1)
        .says(
            "newly broken:\n  scripted::rule_deny\n      step2.outcome: expected denied; seen ran",
        )
        .says("1 newly broken, 0 no longer checked");
    gate.run("compare ran error")
        .exits(0)
        .says("broken in another way:\n  scripted::rule_deny\n      step2.outcome")
        .says("; it saw ran");
    gate.run("compare ran good")
        .exits(0)
        .says("newly mended:\n  scripted::rule_deny\n      step2.outcome holds; it saw ran");
    gate.run("compare ran ran").exits(0).says("0 newly broken");
}

#[test]
fn a_selected_trial_or_a_view_that_is_lost_is_no_longer_checked() {
    let stack = Served::reference("");
    let gate = stack.gate().journey("a", LS).journey("b", LS);
    save(&gate, "all", "");
    save(&gate, "one", "--only a");
    gate.run("compare all one")
        .exits(0)
        .says("the new run did not select 1 of the old");
    gate.run("compare one all").exits(0);

    let gate = gate.without(&["GATE_TAP_URL", "GATE_TAP_KEY"]);
    save(&gate, "blind", "");
    gate.run("compare all blind")
        .exits(1)
        .says("  scripted::a, scripted::b\n")
        .says("the run does not see /run");

    fs::remove_file(gate.path("one/transcripts/scripted/a.json")).unwrap();
    gate.run("compare blind one")
        .exits(1)
        .says("its transcript is missing");
}

#[test]
fn a_field_that_no_check_looks_at_is_told_once_in_every_report() {
    let stack = Served::reference("");
    let proxy = stack.damaging(|answer| {
        let mut frames = frames(&answer);
        frames.insert(1, json!({"type": "data-<b>news", "data": 1}));
        sse(&frames)
    });
    let unchanged = stack.damaging(|answer| sse(&frames(&answer)));
    let gate = stack.gate().journey("a", LS).journey("b", LS);
    let gate = gate.env("AGENTA_BASE", &unchanged.url);
    save(&gate, "old", "");
    let gate = gate.env("AGENTA_BASE", &proxy.url);
    let ran = gate.run("run --baseline old");
    let change = "frames > data-<b>news is new";
    assert_eq!(ran.exits(0).text.matches(change).count(), 1, "{}", ran.text);
    assert!(
        ran.report("report.html")
            .contains("data-&lt;b&gt;news is new")
    );

    let gate = gate.env("GITHUB_STEP_SUMMARY", "job.md");
    gate.run("compare old gate-runs/* --out pages")
        .exits(0)
        .says(change);
    for file in ["job.md", "pages/report.html"] {
        assert!(gate.read(file).contains("news is new"), "{file}");
    }
}

#[test]
fn runs_of_the_first_format_open() {
    let recorded = format!("{ROOT}/tests/recorded");
    Gate::new()
        .run(&format!(
            "compare {recorded}/v0.106.2-cold {recorded}/v0.107.0-cold"
        ))
        .exits(0)
        .says("0 newly broken")
        .says("8 newly mended");
}

#[test]
fn a_folder_that_is_not_a_run_is_an_error_before_any_request() {
    let stack = Served::reference("");
    let gate = stack.gate().journey("ls", LS);
    gate.run("run --baseline journeys")
        .exits(2)
        .says("journeys is not a run's folder");
    assert_eq!(stack.inventory()["invokes"], 0);
    save(&gate, "good", "");
    for arguments in ["good journeys", "nowhere good"] {
        gate.run(&format!("compare {arguments}"))
            .exits(2)
            .says("is not a run's folder");
    }
}

#[test]
fn a_known_failure_is_newly_broken_and_so_is_a_race_that_is_always_lost() {
    let entry = "- {journey: rule_deny, check: step2.outcome, seen: failed, reason: x";
    for (more, exit) in [("}", 1), (", intermittent: true}", 1)] {
        let gate = Gate::new().file("known-failures.yaml", format!("{entry}{more}"));
        save(&gate, "good", "--only rule_deny");
        save(&gate, "known", "--only rule_deny --fault denial-as-error");
        gate.run("compare good known").exits(exit);
    }
}

#[test]
fn a_stored_field_that_is_gone_and_a_slow_turn_are_told() {
    let gate = Gate::new().journey("ls", LS);
    save(&gate, "old", "");
    save(&gate, "new", "");
    let done = [json!({"traceId": "text"}), json!({})];
    for ((run, attributes), millis) in ["old", "new"].iter().zip(done).zip([500, 9000]) {
        let path = format!("{run}/transcripts/scripted/ls.json");
        let mut transcript: Value = serde_json::from_str(&gate.read(&path)).unwrap();
        let conversation = &mut transcript["attempts"][0][0];
        let session = conversation["exchanges"][0]["sent"]["invoke"]["session"].as_str();
        let records = json!({"Ok": [{"record_type": "done", "attributes": attributes}]});
        conversation["stored"] = json!({"sessions": {session.unwrap(): {"records": records}}});
        conversation["exchanges"][0]["millis"] = millis.into();
        gate.write(&path, transcript.to_string());
    }
    gate.run("compare old new")
        .exits(1)
        .says("records > done > attributes > traceId is gone")
        .says("1 changed on the wire")
        .says("scripted::ls, turn 1: from 0.5 s to 9.0 s");
}

#[test]
fn a_run_fails_on_what_is_newly_broken_or_changed_since_its_baseline() {
    let entry = "[{journey: rule_deny, check: step2.outcome, seen: failed, reason: x}]";
    let gate = Gate::new();
    save(
        &gate,
        "good",
        "--only rule_deny,rule_allow,warm_declared,chat",
    );
    gate.run("run --only rule_allow --baseline good").exits(0);
    gate.run("run --only chat --cold --baseline good")
        .exits(1)
        .says("data-agent-status is new");

    let gate = gate.file("known-failures.yaml", entry);
    let excused = "run --only rule_deny,rule_allow --fault denial-as-error";
    gate.run(excused).exits(0);
    let ran = gate.run(&format!("{excused} --baseline good"));
    ran.exits(1)
        .says("1 newly broken")
        .says("worse than the baseline");
}

#[test]
fn a_journey_that_saves_an_agent_is_the_same_task_in_each_run() {
    let saving = "{about: It is saved., agent: {instructions: {agents_md: 'Be {{nonce}}.'}},
        steps: [{save: a}, {save: a}, {save: a}, {save: a}, {say: Go., revision: a},
        {reply: {contains: done}}]}";
    let gate = Gate::new().journey("saving", saving);
    save(&gate, "old", "");
    save(&gate, "new", "");
    gate.run("compare old new")
        .exits(0)
        .says("0 changed on the wire");
}
