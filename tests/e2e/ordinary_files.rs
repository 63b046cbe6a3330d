//! Files as editors and Windows save them.

use crate::support::{Gate, LS, ROOT, Served};

fn from_windows(text: &str) -> String {
    format!("\u{feff}{}", text.replace('\n', "\r\n"))
}

#[test]
fn a_whole_suite_saved_on_windows_passes() {
    let gate = Gate::new();
    gate.run("init").exits(0);
    for (path, text) in gate.files("") {
        std::fs::write(path, from_windows(&text)).unwrap();
    }
    let cell = "- name: célula\n  harness: pi_core\n  sandbox: local\n  model: m\n  credential: scripted\n";
    gate.write("cells.yaml", from_windows(cell));
    gate.run("run --cell célula")
        .exits(0)
        .says("célula::rule_deny ... ok");
}

#[test]
fn any_spelling_of_a_journey_file_runs() {
    let json = "{\n\t\"about\": \"ls runs \\ud83d\\ude42\",\n\t\"snapshots\": false,\n\t\"steps\": [{\"call\":\"ls\",\"expect\":\"ran\"}]\n}";
    let gate = Gate::new()
        .env("GATE_JOURNEYS", "journeys")
        .file("journeys/short.yml", LS)
        .file("journeys/LOUD.YAML", format!("---\n{LS}...\n"))
        .file("journeys/pasted.yaml", json)
        .file("journeys/plain.json", json)
        .file("journeys/día uno/it's 列表.yaml", LS)
        .file("journeys/._short.yml", [0, 5, 22, 7, 0xff]);
    gate.run("run")
        .exits(0)
        .says("5 passed")
        .says("scripted::it's 列表 ... ok");
}

#[test]
fn words_that_old_yaml_took_for_booleans_stay_words() {
    let steps = "[{call: write, input: {path: no, content: off}, card: approve, expect: ran}, \
        {call: read, input: {path: no}, expect: ran, output: {equals: off}}]";
    Gate::new()
        .journey(
            "words",
            &format!("{{about: x, snapshots: false, steps: {steps}}}"),
        )
        .run("run")
        .exits(0);
}

#[test]
fn an_env_file_may_use_export_quotes_and_comments() {
    let stack = Served::reference("");
    let styles = ["export {}=\"[]\"", "{}='[]' # why", "{}=[]", "  {} = []  "]
        .iter()
        .cycle();
    let lines = stack
        .variables
        .iter()
        .zip(styles)
        .map(|((name, value), style)| style.replace("{}", name).replace("[]", value));
    let text = format!(
        "{}\n\n# città\nGATE_RELEASE=\n",
        lines.collect::<Vec<_>>().join("\n")
    );
    let gate = Gate::new()
        .journey("ls", LS)
        .file("ci.env", from_windows(&text));
    gate.run("run --env-file ci.env")
        .exits(0)
        .says(stack.get("AGENTA_BASE"));
    gate.env("GATE_ENV_FILE", "ci.env")
        .env("AGENTA_API_KEY", "the-process-wins")
        .run("run")
        .exits(3)
        .says("401");
}

#[test]
fn a_carriage_return_alone_ends_a_line() {
    let stack = Served::reference("");
    let mut text = String::from("FIRST=1\r");
    for (name, value) in &stack.variables {
        text += &format!("{name}={value}\r");
    }
    Gate::new()
        .journey("ls", LS)
        .file("ci.env", text)
        .run("run --env-file ci.env")
        .exits(0)
        .says(stack.get("AGENTA_BASE"));

    Gate::new()
        .journey("typo", "about: x\rsteps:\r  - {call: ls, expect: rn}\r")
        .run("lint")
        .exits(2)
        .says("   3 |   - {call: ls, expect: rn}");
}

#[test]
fn a_bad_env_line_is_named_and_not_quoted() {
    let gate = Gate::new().file("ci.env", "A=1\nAGENTA_API_KEY=hunter22 x\n");
    gate.run("run --env-file ci.env")
        .exits(2)
        .says("ci.env:2")
        .never_says("hunter22");
}

#[test]
fn an_env_file_that_sets_nothing_is_refused() {
    for text in ["", "# written by the deploy step\n"] {
        let gate = Gate::new().file("ci.env", text);
        gate.run("run --env-file ci.env")
            .exits(2)
            .says("ci.env sets no variable");
    }
}

#[test]
fn init_writes_the_suite_and_overwrites_nothing() {
    let gate = Gate::new().file("golden/pi_builtin_tools.json", "mine");
    gate.run("init").exits(0).says("kept 1 ");
    assert_eq!(gate.read("golden/pi_builtin_tools.json"), "mine");
    for path in ["journeys/rules/rule_deny.yaml", "journey.schema.json"] {
        let shipped = std::fs::read_to_string(format!("{ROOT}/{path}")).unwrap();
        assert_eq!(
            gate.read(path),
            shipped,
            "`agenta-gate schema` writes the schema"
        );
    }
    gate.run("init").exits(0).says("wrote 0 files");
}
