//! The work after a red run: reading it, and running it again.

use std::fs;

use serde_json::json;

use crate::support::{Gate, LS, Served};

/// A gate with the folder of a failed `run` at `red`.
fn after(gate: Gate, run: &str) -> Gate {
    let folder = gate.run(run).exits(1).folder();
    fs::rename(folder, gate.path("red")).unwrap();
    gate
}

#[test]
fn the_story_starts_at_the_first_turn_and_the_page_has_the_traffic() {
    let steps = json!([
        {"call": "write", "input": {"path": "f", "content": "x"}, "card": "approve", "expect": "ran"},
        {"say": "Read it."},
        {"call": "read", "input": {"path": "f"}, "expect": "ran", "output": {"equals": "y"}},
        {"say": "More."},
        {"call": "ls", "expect": "ran"},
    ]);
    let journey = json!({"about": "It is kept.", "snapshots": false, "steps": steps});
    let gate = Gate::new().journey("kept", &journey.to_string());
    let ran = gate.run("run");
    let transcript = ran.exits(1).json("transcripts/scripted/kept.json");
    let session = &transcript["attempts"][0][0]["exchanges"][0]["sent"]["invoke"]["session"];
    let session = session.as_str().unwrap();
    ran.says(&format!(
        "    turn    1  (session {session})\n    call    Write"
    ))
    .says("    turn    2\n  > call    read")
    .never_says("turn    3");
    let page = ran.report("report.html");
    for part in [
        session,
        "<summary>Frames",
        "tool-approval-request",
        "run</summary>",
    ] {
        assert!(page.contains(part), "{part}");
    }
}

#[test]
fn one_cause_is_told_once_and_hides_no_trials_own() {
    let other = "{about: Other., snapshots: false, steps: [{reply: {contains: never}}]}";
    let gate = Gate::new()
        .journey("a", LS)
        .journey("b", LS)
        .journey("c", LS);
    let gate = gate.journey("other", other);
    let ran = gate.run("run --fault no-builtins");
    ran.exits(1)
        .says("in 3 more trials:\n    scripted::b\n    scripted::c\n    scripted::other\n")
        .says("---- scripted::other FAIL");
    assert_eq!(ran.text.matches("FAIL ----").count(), 2, "{}", ran.text);
    let summary = ran.report("summary.md");
    assert_eq!(summary.matches("**fail**").count(), 2);
    assert!(summary.contains("`step1.reply: expected"), "{summary}");
    let page = ran.report("report.html");
    let (above_the_grid, _) = page.split_once("id=\"grid\"").unwrap();
    assert_eq!(
        above_the_grid
            .matches("<details class=\"trial\" open")
            .count(),
        2
    );

    let apart = Gate::new().journey("a", other);
    let ran = apart
        .journey("b", &other.replace("never", "nor"))
        .run("run");
    assert_eq!(
        ran.exits(1).text.matches("FAIL ----").count(),
        2,
        "{}",
        ran.text
    );
}

#[test]
fn two_faults_are_two_causes_whatever_tools_show_them() {
    let only = "--only deny,rule_deny,rule_deny_some,policy_deny,rule_prefix";
    let ran = Gate::new().run(&format!(
        "run {only} --fault denied-still-runs,denial-as-error"
    ));
    assert_eq!(
        ran.exits(1).text.matches("FAIL ----").count(),
        2,
        "{}",
        ran.text
    );
}

#[test]
fn every_report_names_what_was_declared_and_unasked_cells_take_one_line() {
    let stack = Served::reference("");
    let gate = stack.gate().journey("ls", LS);
    let ran = gate.run("run --release 0.114.0-rc.1 --has store");
    ran.exits(0)
        .says("0 blocked, 0 skipped")
        .says("cells not asked for: C1, ")
        .never_says("C1::");
    assert!(
        ran.last_line()
            .contains("release v0.114.0-rc.1, with store")
    );
    for file in ["summary.md", "report.html", "junit.xml", "results.json"] {
        assert!(ran.report(file).contains("v0.114.0-rc.1"), "{file}");
    }
    assert!(!ran.report("summary.md").contains("| C1 |"));
    assert!(!ran.report("report.html").contains("<th>C1"));
    assert_eq!(
        ran.json("results.json")["C1"]["journeys"]["ls"]["skip"],
        true
    );
}

#[test]
fn a_rerun_plays_only_what_failed_and_never_less() {
    let gate = after(
        Gate::new(),
        "run --only rule_deny,rule_allow --fault deny-rule-ignored",
    );
    gate.run("run --rerun red --fault deny-rule-ignored")
        .exits(1)
        .says("0 passed, 1 failed");
    let mended = gate.run("run --rerun red");
    mended
        .exits(0)
        .says("rule_deny ... ok")
        .says("1 passed, 0 failed");

    gate.run(&format!("run --rerun {}", mended.folder().display()))
        .exits(2)
        .says("nothing failed or was blocked");
    gate.run("run --rerun red --only rule_allow")
        .exits(2)
        .says("give no scripted::rule_deny");
}

#[test]
fn a_rerun_passes_neither_by_a_skip_nor_on_the_reference_stack() {
    let stack = Served::reference("--fault no-builtins");
    let gate = stack
        .gate()
        .journey("a", LS)
        .journey("b", &format!("needs: [store]\n{LS}"));
    let gate = after(gate, "run --has store");
    let sound = Served::reference("");
    let (red, journeys) = (gate.path("red"), gate.path("journeys"));
    let rerun = format!(
        "run --rerun {} --journeys {}",
        red.display(),
        journeys.display()
    );
    sound
        .gate()
        .run(&rerun)
        .exits(3)
        .says("1 passed")
        .says("1 blocked");
    Gate::new()
        .run(&rerun)
        .exits(2)
        .says("no deployment is named");
}

#[test]
fn a_rerun_on_several_cells_takes_no_key_without_its_provider() {
    let stack = Served::reference("--fault no-builtins");
    let gate = after(stack.gate().journey("ls", LS), "run --cell scripted");
    let manifest = gate.read("red/run.json");
    let mut report: serde_json::Value = serde_json::from_str(&manifest).unwrap();
    let mut other = report["outcomes"][0].clone();
    other["subject"]["cell"]["name"] = "C3".into();
    report["outcomes"].as_array_mut().unwrap().push(other);
    gate.write("red/run.json", report.to_string());
    gate.run("run --rerun red --provider-key-var KEY")
        .exits(2)
        .says("PROVIDER=NAME");
}
