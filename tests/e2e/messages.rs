//! The gate's own words, held by insta. After a change that is meant, run `cargo insta review`.

use std::fs;

use regex_lite::Regex;

use crate::support::{Gate, LS};

const CAREFUL: &str = "\
about: A deny rule refuses Bash.
snapshots: false
agent:
  harness: {permissions: {deny: [Bash]}}
  runner: {permissions: {default: allow}}
steps:
  - call: ls
    expect: ran
  - say: Now the shell.
  - call: bash
    input: {command: echo hi}
    expect: denied
";
const RED: &str = "run --jobs 1 --fault deny-rule-ignored --runs-dir red";

fn suite() -> Gate {
    Gate::new()
        .journey("careful", CAREFUL)
        .journey("careful_too", CAREFUL)
        .journey("ls", LS)
        .journey("stored", &format!("needs: [store]\n{LS}"))
}

/// `text` without what differs from run to run, or as the built-in suite grows.
fn steady(text: &str) -> String {
    let mut text = text.to_owned();
    for (pattern, placeholder) in [
        (
            r"\d{4}-\d\d-\d\dT[\d:]+(Z|\.\d+\+00:00)|\d{8}-\d{6}",
            "[when]",
        ),
        (r"[0-9a-f]{32}|[0-9a-f-]{36}|nx[0-9a-f]{10}", "[id]"),
        (r#"\d+\.\d s|time="[\d.]+""#, "[time]"),
        (r"\d{4}-\d\d-\d\d", "[day]"),
        (r"asked for: [^;]+", "asked for: [cells]"),
    ] {
        text = Regex::new(pattern)
            .unwrap()
            .replace_all(&text, placeholder)
            .into_owned();
    }
    text
}

#[test]
fn a_red_run() {
    let gate = suite();
    let ran = gate.run(RED);
    // Trials end in any order.
    let (_, closing) = ran.exits(1).stdout.split_once("\n\n").unwrap();
    insta::assert_snapshot!("terminal", steady(closing));
    insta::assert_snapshot!("summary", steady(&ran.report("summary.md")));
    insta::assert_snapshot!("junit", steady(&ran.report("junit.xml")));
}

#[test]
fn a_comparison_and_an_accepted_failure() {
    let gate = suite();
    gate.run("run --runs-dir green").exits(0);
    fs::remove_file(gate.path("journeys/ls.yaml")).unwrap();
    gate.run(RED).exits(1);
    let compared = gate.run("compare green/* red/*");
    insta::assert_snapshot!("comparison", steady(&compared.exits(1).stdout));
    let accepted =
        gate.run("accept red/* careful --known k.yaml --reason 'Deny rules are ignored.'");
    insta::assert_snapshot!("accepted", steady(&accepted.exits(0).stdout));
}

#[test]
fn bad_files() {
    let gate = Gate::new()
        .journey("key", &LS.replace("expect", "expcet"))
        .journey("value", &LS.replace("expect: ran", "expect: run"));
    insta::assert_snapshot!("bad_files", gate.run("lint").exits(2).text);
}
