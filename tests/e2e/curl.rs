//! The script that shows a failed trial again with no gate.

use crate::support::{Gate, LS, Served};

const REFUSED: &str = r#"
about: "A refused call isn't run.\n$(touch planted)"
agent: {runner: {permissions: {default: ask}}}
steps:
  - save: mine
  - request: GET /api/workflows/revisions/{{mine.id}}
  - {call: bash, input: {command: "echo 'it'\\''s' $((6 * 7))"}, card: approve, expect: failed}
"#;

#[test]
fn a_failed_trial_is_played_again_by_curl_alone_under_new_ids() {
    let stack = Served::reference("");
    let gate = stack.gate().journey("card", REFUSED).journey("ls", LS);
    let ran = gate.run("run");
    let script = ran.exits(1).report("curl/scripted/card.sh");
    assert!(!ran.folder().join("curl/scripted/ls.sh").exists());
    assert!(!script.contains(stack.get("AGENTA_API_KEY")));

    let gate = gate.file("card.sh", &script);
    let model = "MODEL_URL=$GATE_MODEL_URL MODEL_KEY=$GATE_MODEL_KEY";
    let before = stack.inventory()["secrets"].clone();
    let again = gate.finish(gate.shell(&format!("{model} sh card.sh")).spawn().unwrap());
    again
        .exits(0)
        .says("tool-approval-request")
        .says(r#""output":"it's 42"#)
        .never_says("< 4")
        .never_says("< 5")
        .never_says(stack.get("GATE_MODEL_KEY"));
    for line in script.lines() {
        if let ["new" | "learn", id, ..] = line.split(' ').collect::<Vec<_>>()[..] {
            again.never_says(id);
        }
    }
    assert!(!before.is_null() && stack.inventory()["secrets"] == before);
    assert!(!gate.path("planted").exists());

    let bare = Gate::new().file("card.sh", &script);
    bare.finish(bare.shell("sh card.sh").spawn().unwrap())
        .says("AGENTA_BASE");
}
