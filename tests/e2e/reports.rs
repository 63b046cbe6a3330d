//! What a run leaves for people and for other programs.

use std::fs;

use serde_json::json;

use crate::support::{Gate, LS, Ran, Served, frames, sse};

const HOSTILE: &str = "</pre><script>alert(1)</script>]]> | [a](http://x.test) @team `\u{1b}[2J\u{0}\u{202e}\
    \n::set-output name=x::y\r\n  ::error::z ##[error]w";

/// Runs the command that a failure offers.
fn rerun(gate: &Gate, failed: &Ran) -> Ran {
    let mut lines = failed.stdout.lines();
    let command = lines.find_map(|line| line.strip_prefix("rerun: ")).unwrap();
    gate.finish(gate.shell(command).spawn().unwrap())
}

#[test]
fn a_failure_shows_its_line_the_calls_the_trace_and_a_command_that_reruns_it() {
    let gate = Gate::new();
    let ran = gate.run("run --only rule_deny,rule_allow --fault denied-still-runs");
    let trial =
        &ran.exits(1).json("results.json")["scripted"]["journeys"]["rule_deny"]["trials"][0];
    let trace = trial["repetitions"][0]["attempts"][0]["traces"][0]
        .as_str()
        .unwrap();
    let source = fs::read_to_string(format!(
        "{}/journeys/rules/rule_deny.yaml",
        crate::support::ROOT
    ))
    .unwrap();
    let line = source
        .lines()
        .position(|line| line.contains("lacks: ran-"))
        .unwrap()
        + 1;
    ran.says(&format!(
        "step3.output failed\n  --> journeys/rules/rule_deny.yaml:{line}\n"
    ))
    .says("expected: has \"before-{{nonce}}\", no \"ran-\"\n     |     seen: has \"ran-\"")
    .says("    call    bash {\"command\":\"touch ran-$$\"}\n    denied\n  > call    ls {}")
    .says(&format!("(trace {trace})"));

    rerun(&gate, &ran).exits(1).says("0 passed, 1 failed");
}

#[test]
fn the_rerun_command_survives_any_name() {
    let gate = Gate::new().file("my journeys/it's $(touch pwned).yaml", LS);
    let ran = gate.run("run --journeys 'my journeys' --fault stream-cut");
    rerun(&gate, &ran).exits(1).says("1 failed");
    assert!(!gate.path("pwned").exists());
}

#[test]
fn results_and_summary_have_the_shape_of_agentas_gate() {
    let gate = Gate::new().env("AGENTA_QA_RUNS_DIR", "qa");
    let ran =
        gate.run("run --cell scripted,C1 --only rule_deny,rule_case --fault case-sensitive-rules");
    assert!(ran.exits(1).folder().starts_with(gate.path("qa")));
    let results = ran.json("results.json");
    assert_eq!(
        results.as_object().unwrap().keys().collect::<Vec<_>>(),
        ["scripted", "C1"]
    );
    assert_eq!(results["C1"]["config"]["harness"], "claude");
    let [passed, failed, skipped] = [
        ("scripted", "rule_deny"),
        ("scripted", "rule_case"),
        ("C1", "rule_deny"),
    ]
    .map(|(cell, journey)| results[cell]["journeys"][journey].clone());
    assert_eq!(
        json!([
            passed["pass"],
            failed["pass"],
            skipped["skip"],
            skipped["pass"]
        ]),
        json!([true, false, true, null])
    );
    assert!(
        failed["why"]
            .as_str()
            .unwrap()
            .starts_with("step1.outcome: expected ran; seen denied")
    );
    assert!(ran.report("summary.md").contains(
        "| cell | harness | sandbox | model | rule_case | rule_deny |\n|---|---|---|---|---|---|\n\
        | scripted | pi_core | local | gate-model | FAIL | PASS |\n\
        | C1 | claude | local | sonnet | SKIP | SKIP |\n"
    ));

    let junit = ran.report("junit.xml");
    let document = roxmltree::Document::parse(&junit).unwrap();
    let count = |tag| {
        document
            .descendants()
            .filter(|node| node.has_tag_name(tag))
            .count()
            .to_string()
    };
    let root = document.root_element();
    for (attribute, tag, number) in [("tests", "testcase", "10"), ("failures", "failure", "4")] {
        assert_eq!(
            (root.attribute(attribute), &*count(tag)),
            (Some(number), number)
        );
    }
    assert_eq!(count("skipped"), "5");

    // What Jenkins' junit-10.xsd allows on the elements that we write.
    for element in document.descendants().filter(|node| node.is_element()) {
        let allowed = match element.tag_name().name() {
            "testsuites" => "name time tests failures errors",
            "testsuite" => "name time tests failures errors skipped timestamp",
            "testcase" => "name time classname",
            "failure" | "error" | "skipped" => "type message",
            "properties" | "property" => "name value",
            other => panic!("<{other}> in {junit}"),
        };
        for attribute in element.attributes() {
            assert!(
                allowed.split(' ').any(|name| name == attribute.name()),
                "{element:?}"
            );
        }
    }
}

#[test]
fn github_gets_a_summary_and_an_annotation_on_the_line() {
    let gate = Gate::new().journey("ls", LS).file("job.md", "earlier\n");
    let workspace = gate.path("").canonicalize().unwrap();
    let (above, own) = (
        workspace.parent().unwrap(),
        workspace.file_name().unwrap().display(),
    );
    let gate = gate
        .env("GITHUB_ACTIONS", "true")
        .env("GITHUB_STEP_SUMMARY", "job.md");
    let gate = gate.env("GITHUB_WORKSPACE", above.to_str().unwrap());
    gate.run("run --fault no-builtins").exits(1).says(&format!(
        "\n::error file={own}/journeys/ls.yaml,line=5,title=scripted%3A%3Als::step1.outcome: expected ran; seen failed\n"
    ));
    assert!(
        gate.read("job.md")
            .starts_with("earlier\n## agenta-gate: FAIL\n")
    );
}

#[test]
fn what_a_server_says_stays_text_everywhere() {
    let stack = Served::reference("");
    let proxy = stack.damaging(|answer| {
        let mut frames = frames(&answer);
        for frame in frames
            .iter_mut()
            .filter(|frame| frame["type"] == "tool-output-available")
        {
            frame["output"] = HOSTILE.into();
        }
        frames.insert(1, json!({"type": "error", "errorText": HOSTILE}));
        sse(&frames).header("x-ag-trace-id", "\"><b>")
    });
    let gate = stack
        .gate()
        .journey("ls", LS)
        .env("AGENTA_BASE", &proxy.url);
    let ran = gate.env("GITHUB_ACTIONS", "true").run("run");
    ran.exits(1).says("alert(1)").never_says("##[");
    for line in ran
        .text
        .lines()
        .filter(|line| line.trim_start().starts_with("::"))
    {
        assert!(line.starts_with("::error file=journeys/ls.yaml,"), "{line}");
    }
}

#[test]
fn and_in_every_file() {
    let journey = json!({"about": HOSTILE, "snapshots": false, "steps": [
        {"call": "write", "input": {"path": "f", "content": HOSTILE.replace('\0', "")}, "card": "approve", "expect": "ran"},
        {"call": "read", "input": {"path": "f"}, "expect": "ran", "output": {"equals": HOSTILE}},
    ]});
    let gate = Gate::new().journey("<b>|x", &journey.to_string().replace('\u{202e}', "\\u202e"));
    let ran = gate.run("run");
    let [html, junit, summary] =
        ["report.html", "junit.xml", "summary.md"].map(|name| ran.exits(1).report(name));
    for text in [&ran.text, &html, &junit, &summary] {
        assert!(
            text.contains("alert(1)") && !text.contains(['\u{1b}', '\0', '\r', '\u{202e}']),
            "{text}"
        );
    }
    assert!(
        !html.contains("<script") && !html.contains("<b>|x") && html.contains("&lt;script&gt;")
    );
    let document = roxmltree::Document::parse(&junit).unwrap();
    assert!(
        document
            .descendants()
            .all(|node| !node.has_tag_name("script"))
    );
    let outside_code: String = summary.split('`').step_by(2).collect();
    let own_tags = regex_lite::Regex::new("</?(details|summary)>").unwrap();
    let outside_code = own_tags.replace_all(&outside_code, "");
    assert!(!outside_code.contains(['<', '[', '@']), "{summary}");
}

#[test]
fn replay_needs_every_transcript_and_a_format_that_it_knows() {
    let gate = Gate::new().journey("a", LS).journey("b", LS);
    let folder = gate.run("run").exits(0).folder();
    fs::remove_dir_all(gate.path("journeys")).unwrap();
    let gate = gate.without(&["GATE_JOURNEYS"]);
    gate.run("replay gate-runs/*")
        .exits(0)
        .says("PASS on a saved run of the reference stack");

    let (a, b) = (
        folder.join("transcripts/scripted/a.json"),
        folder.join("transcripts/scripted/b.json"),
    );
    let text = fs::read_to_string(&b).unwrap();
    for (damaged, exit, message) in [
        (
            text.replace("tool-output-available", "tool-output-denied"),
            1,
            "seen: denied",
        ),
        (
            text.replace("\"format\":3", "\"format\":4"),
            2,
            "has format 4",
        ),
        (text[..100].to_owned(), 2, "b.json is damaged"),
        (
            fs::read_to_string(a).unwrap(),
            2,
            "the transcript of scripted::b holds a",
        ),
    ] {
        fs::write(&b, damaged).unwrap();
        gate.run("replay gate-runs/*").exits(exit).says(message);
    }
    fs::remove_file(b).unwrap();
    gate.run("replay gate-runs/*")
        .exits(3)
        .says("its transcript is missing");
    gate.run("replay gate-runs/*/transcripts")
        .exits(2)
        .says("is not a run's folder");
}

#[test]
fn a_terminal_gets_progress_and_colour_and_a_log_gets_neither() {
    let gate = Gate::new().journey("ls", LS);
    gate.run("run")
        .exits(0)
        .never_says("\u{1b}")
        .never_says("\r");
    let shown = crate::support::on_terminal(gate.shell("exec agenta-gate run"));
    assert!(
        shown.contains("==] 1/1") && shown.contains("\u{1b}[32mPASS"),
        "{shown:?}"
    );
}
