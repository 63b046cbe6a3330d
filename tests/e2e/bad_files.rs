//! A bad journey is exit 2, with its line and its cause, before any request.

use crate::support::{Gate, LS, Served};

#[test]
fn a_bad_step_is_refused_at_its_line() {
    Gate::new()
        .file(
            "bad.yaml",
            "about: Bad.\nsteps:\n- call: ls\n  expct: ran\n",
        )
        .run("lint bad.yaml")
        .exits(2)
        .says("unknown key `expct`; did you mean `expect`?")
        .says("--> bad.yaml:4\n");
}

#[test]
fn each_bad_file_is_refused_with_its_cause() {
    let bomb: String = (1..12)
        .map(|n| format!("    a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9)))
        .collect();
    let gate = Gate::new();
    for (text, message) in [
        (String::new(), "a journey with `about` and `steps`"),
        ("about: x\nsteps: []".into(), "checks nothing"),
        (format!("harnesses: [pi]\n{LS}"), "unknown value `pi`"),
        (format!("harnesses: []\n{LS}"), "would never run"),
        (format!("since: 0.113\n{LS}"), "put it in quotes"),
        (format!("name:\u{a0}a\n{LS}"), "a no-break space"),
        (format!("tags: ['a,b']\n{LS}"), "a tag is one word"),
        (format!("timeout: 0\n{LS}"), "1 to 3600 seconds"),
        (format!("name: a::b\n{LS}"), "cannot be a name"),
        (format!("cases: {{}}\n{LS}"), "`cases` maps"),
        (
            format!("cases: {{one: {{rul: x}}}}\n{LS}"),
            "nothing uses `rul`",
        ),
        (format!("cases: {{a: {{}}, a: {{}}}}\n{LS}"), "duplicate"),
        (
            format!(
                "cases: {{a: {{t: ls}}, b: {{}}}}\n{}",
                LS.replace("l: ls", "l: '{{t}}'")
            ),
            "in the case `b`",
        ),
        (format!("{LS}---\n{LS}"), "not valid YAML"),
        (
            format!("{LS}agent:\n  x:\n    a0: &a0 [x]\n{bomb}"),
            "not valid YAML",
        ),
        (
            format!("{LS}agent: {}1{}", "{a: ".repeat(500), "}".repeat(500)),
            "not valid YAML",
        ),
        (
            format!("{LS}#{}", "x".repeat(1 << 20)),
            "larger than the limit of 1 MiB",
        ),
    ] {
        gate.write("bad.yaml", text);
        gate.run("lint bad.yaml")
            .exits(2)
            .says(message)
            .says("bad.yaml");
    }
    gate.write("bad.yaml", b"\xff\xfea\0b\0");
    gate.run("lint bad.yaml").exits(2).says("save it as UTF-8");
}

#[test]
fn every_bad_file_is_reported_and_nothing_is_sent() {
    let stack = Served::reference("");
    let gate = stack
        .gate()
        .journey("a/same", LS)
        .journey("b/same", LS)
        .journey("typo", "abuot: x");
    gate.run("run")
        .exits(2)
        .says("duplicate name: journeys/a/same.yaml")
        .says("did you mean `about`?");
    assert_eq!(stack.inventory()["invokes"], 0);
}

#[test]
fn an_empty_journeys_folder_is_no_reason_to_run_the_built_in_ones() {
    Gate::new()
        .file("journeys/README.md", "")
        .run("run")
        .exits(2)
        .says("holds no .yaml");
    Gate::new()
        .run("run --journeys missing")
        .exits(2)
        .says("missing");
}

#[test]
fn the_golden_table_is_the_only_list_of_tools() {
    let gate = Gate::new().journey("ls", LS);
    gate.run("init").exits(0);
    let golden = gate.read("golden/pi_builtin_tools.json");
    gate.write(
        "other.json",
        golden.replace("find", "seek").replace("Find", "Seek"),
    );
    let ran = gate.run("run --only ls --golden other.json");
    ran.exits(1)
        .says("turn1.offered")
        .says("turn1.run.tools")
        .says("missing seek; unexpected find");
    gate.write("other.json", r#"{"builtins": []}"#);
    gate.run("run --golden other.json")
        .exits(2)
        .says("lists no tool");
}
