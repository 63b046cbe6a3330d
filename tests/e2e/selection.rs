//! Cells, filters and listing.

use crate::support::{Gate, LS, Served};

#[test]
fn by_default_one_pi_cell_runs_and_the_others_cost_no_request() {
    let stack = Served::reference("");
    let ran = stack.gate().run("run --only rule_deny");
    ran.exits(0)
        .says("cells not asked for: C1, ")
        .says("1 passed")
        .says("0 skipped");
    assert_eq!(stack.inventory()["invokes"], 1);
    stack
        .gate()
        .run("run --only rule_deny --cell scripted,C1")
        .exits(0)
        .says("test C1::rule_deny ... skipped: for pi_core only");
    let ran = stack.gate().journey("ls", LS).run("run --cell scripted,X1");
    ran.says("X1::ls ... skipped: codex has no tool like Pi's ls");
}

#[test]
fn listing_prints_only_trials_and_starts_nothing() {
    let gate = Gate::new().env("AGENTA_BASE", "http://127.0.0.1:9");
    let listed = |options: &str| {
        gate.run(&format!("run --list --format terse {options}"))
            .exits(0)
            .text
            .clone()
    };
    assert_eq!(
        listed("--exact C3::rule_deny C3::rule_case::deny_lower")
            .lines()
            .count(),
        2
    );
    assert_eq!(
        listed("--cell C3,C1 --only rule_deny --ignored"),
        "C1::rule_deny: test\n"
    );
    assert_eq!(
        listed("C3::rule_case --skip deny --skip upper"),
        "C3::rule_case::allow_lower: test\n"
    );
    assert_eq!(listed("--all --only rule_deny").lines().count(), 13);
    assert_eq!(gate.files(""), []);
}

#[test]
fn a_run_of_one_journey_holds_the_teams_files_to_the_whole_suite_and_is_not_whole() {
    let entry = |journey: &str, check: &str| {
        format!("- {{journey: {journey}, check: {check}, seen: failed, reason: x}}\n")
    };
    let gate = Gate::new().file("journeys/a.yaml", format!("name: chat\n{LS}"));
    for one in ["run --only rule_deny", "run --exact scripted::rule_deny"] {
        gate.write("known-failures.yaml", entry("approve", "step1.outcome"));
        let ran = gate.run(one);
        ran.exits(0)
            .says("1 passed")
            .says("journeys overrides chat");
        gate.write("known-failures.yaml", entry("approve", "step9.outcome"));
        gate.run(one).exits(2).says("`approve` has no check");
        gate.write("known-failures.yaml", entry("aprove", "step1.outcome"));
        gate.run(one).exits(2).says("did you mean `approve`?");
    }
    let gate = Gate::new();
    let ran = gate.run("run --only rule_deny");
    assert_eq!(ran.json("run.json")["is_whole_suite"], false);
}

#[test]
fn a_name_that_matches_nothing_is_an_error() {
    let gate = Gate::new();
    gate.run("run --only rule_denny")
        .exits(2)
        .says("did you mean `rule_deny`?");
    gate.run("run --cell c3")
        .exits(2)
        .says("did you mean `C3`?");
    gate.run("run --cell P2").exits(2).says("--custom-slug");
    gate.run("run --fault stream-cat")
        .exits(2)
        .says("stream-cut");
}

#[test]
fn a_filter_that_matches_nothing_passes_only_on_the_implicit_reference() {
    Gate::new()
        .run("run nonesuch")
        .exits(0)
        .says("nothing was tested");
    Gate::new().run("run nonesuch --target reference").exits(3);
    Served::reference("").gate().run("run nonesuch").exits(3);
}

#[test]
fn a_file_adds_cells() {
    let cell =
        "- {name: mine, harness: pi_core, sandbox: local, model: other, credential: scripted}";
    let journey =
        "{about: The model., snapshots: false, steps: [{sent: {/model: {equals: other}}}]}";
    let gate = Gate::new()
        .file("cells.yaml", cell)
        .journey("model", journey);
    gate.run("run --cell mine")
        .exits(0)
        .says("mine::model ... ok");
    gate.run("run --cell scripted").exits(1);
    gate.write("cells.yaml", cell.replace("sandbox", "sandbx"));
    gate.run("run")
        .exits(2)
        .says("did you mean `sandbox`?")
        .says("cells.yaml:1");
}

#[test]
fn libtests_own_formats_and_flags_work() {
    let gate = Gate::new().journey("ls", LS);
    gate.run("run -q --nocapture --include-ignored --test-threads 1")
        .exits(0)
        .says("test result: ok. 1 passed");
    gate.run("run -Z unstable-options --format json")
        .exits(0)
        .says(r#""name": "scripted::ls", "event": "ok""#);
}

#[test]
fn the_longest_trial_starts_first() {
    let long = format!("{LS}  - say: Again.\n  - reply: {{contains: done}}\n");
    let ran = crate::support::Served::reference("--latency 1000")
        .gate()
        .journey("a", LS)
        .journey("b", &long)
        .run("run --jobs 1");
    assert!(ran.exits(0).text.find("scripted::b") < ran.text.find("scripted::a"));
}

#[test]
fn lint_lists_the_plan_with_each_checks_line() {
    Gate::new()
        .journey("ls", LS)
        .run("lint --checks")
        .exits(0)
        .says("\nls step1.output journeys/ls.yaml:6\n")
        .says("\nls turn1.stream journeys/ls.yaml:4\n");
}
