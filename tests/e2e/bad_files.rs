//! A bad journey is exit 2, with its line and its cause, before any request.

use crate::support::{Gate, LS, Served};

/// The steps of a journey whose first step is on line 3, the line at fault, and the message.
const BAD_STEPS: &[(&str, u32, &str)] = &[
    (
        "- call: ls\n  expct: ran",
        4,
        "unknown key `expct`; did you mean `expect`?",
    ),
    ("- call: ls\n  expect: deny", 4, "unknown value `deny`"),
    (
        "- call: ls\n  input: [a]\n  expect: ran",
        4,
        "expected a map",
    ),
    ("- call: ls", 3, "a call needs `expect`"),
    (
        "- call: ls\n  expect: ran\n  expect: denied",
        5,
        "duplicate",
    ),
    (
        "- call: ls\n  expect: ran\n  output:",
        5,
        "`output` has no value",
    ),
    (
        "- call: ls\n  expect: ran\n  output: {}",
        5,
        "checks nothing",
    ),
    (
        "- call: ls\n  expect: ran\n  output: {contains: ''}",
        5,
        "part of anything",
    ),
    (
        "- call: ls\n  expect: ran\n  output: {lacks: x}",
        5,
        "add a `contains`",
    ),
    (
        "- call: ls\n  expect: ran\n  output: {contain: x}",
        5,
        "did you mean `contains`?",
    ),
    (
        "- call: ls\n  expect: ran\n  output: {contains: 42}",
        5,
        "put it in quotes",
    ),
    (
        "- call: ls\n  expect: denied\n  output: {contains: x}",
        5,
        "only `ran` and `failed`",
    ),
    (
        "- call: ls\n  expect: ran\n  reply: {contains: x}",
        5,
        "a step of its own",
    ),
    (
        "- call: ls\n  expect: ran\n  status: 200",
        5,
        "does not go with `call`",
    ),
    (
        "- call: ls\n  card: refuse\n  expect: ran",
        5,
        "a refused call ends `denied`",
    ),
    (
        "- {call: ls, expect: asks}\n- {call: ls, expect: ran}",
        4,
        "the turn has ended",
    ),
    (
        "- call: ls\n  input:\n    path: '{{nonse}}'\n  expect: ran",
        5,
        "did you mean `nonce`?",
    ),
    (
        "- call: ls\n  input:\n    path: {{nonce}}\n  expect: ran",
        5,
        "put it in quotes",
    ),
    (
        "- call: ls\n  input:\n    path: '{{nonce}'\n  expect: ran",
        5,
        "never closed",
    ),
    (
        "- call: write\n  input:\n    content: 1.10\n  expect: ran",
        5,
        "reads `1.10` as the number 1.1",
    ),
    (
        "- call: write\n  input:\n    content: 0x10\n  expect: ran",
        5,
        "as the number 16",
    ),
    ("- say: true\n- reply: {contains: x}", 3, "put it in quotes"),
    (
        "- say: '{{a*9999999}}'\n- reply: {contains: x}",
        3,
        "limit of 1 MiB",
    ),
    (
        "- reply: {contains: x, lacks: '{{model.key}}'}",
        3,
        "no check can use it",
    ),
    ("- say: Hello", 2, "this journey checks nothing"),
    (
        "- {say: Hi, revision: mine}",
        3,
        "no earlier step saves `mine`",
    ),
    ("- refused: 200", 3, "is no refusal"),
    (
        "- refused: 400\n- reply: {contains: x}",
        4,
        "this turn was refused",
    ),
    (
        "- request: GET http://elsewhere.test/api/x\n  status: 200",
        3,
        "a path under /api/",
    ),
    (
        "- request: GET /api/health\n  json:\n    status: {equals: ok}",
        5,
        "starts with a slash",
    ),
    ("- call: ls\n\texpect: ran", 3, "found a tab"),
];

#[test]
fn each_bad_step_is_refused_at_its_line() {
    let gate = Gate::new();
    for (steps, line, message) in BAD_STEPS {
        gate.write("bad.yaml", format!("about: Bad.\nsteps:\n{steps}\n"));
        gate.run("lint bad.yaml")
            .exits(2)
            .says(message)
            .says(&format!("--> bad.yaml:{line}\n"));
    }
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
