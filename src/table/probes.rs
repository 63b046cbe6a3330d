//! Harmless calls of the built-ins that work in any fresh directory, and journeys made of them.

use serde_json::{Value, json};

use crate::input::golden::Builtin;
use crate::judge::oracle::Decision;

/// The one file that is there from the start. The runner writes the instructions into it.
pub const INSTRUCTIONS_FILE: &str = "AGENTS.md";
/// A word in that file, which shows that a reading tool looked in the right directory.
pub const LANDMARK: &str = "landmark-{{nonce}}";
/// How many edits a conversation can make.
pub const SLOTS: usize = 12;

pub struct Probe {
    pub input: Value,
    /// What its output holds when it runs.
    pub output: String,
    /// The file that it changes, and the word that it leaves there.
    pub effect: Option<(String, String)>,
}

impl Probe {
    /// The first string argument, which prefix rules test.
    pub fn argument(&self) -> Option<&str> {
        self.input.as_object()?.values().find_map(Value::as_str)
    }
}

pub fn instructions() -> Value {
    let slots: Vec<_> = (0..SLOTS).map(|slot| format!("slot-{slot}.")).collect();
    json!({"agents_md": format!("{LANDMARK} {}", slots.join(" "))})
}

/// `slot`, which is below `SLOTS`, makes the call unlike every other in its conversation.
pub fn probe(tool: &str, slot: usize) -> Option<Probe> {
    let (word, limit) = (format!("{tool}{slot}-{{{{nonce}}}}"), 100 + slot);
    let (new_file, file) = (format!("{word}.md"), INSTRUCTIONS_FILE);
    let (input, output, changes) = match tool {
        "read" => (json!({"path": file, "limit": limit}), LANDMARK, None),
        "grep" => (
            json!({"pattern": "landmark", "path": file, "limit": limit}),
            LANDMARK,
            None,
        ),
        "find" => (json!({"pattern": "*.md", "limit": limit}), file, None),
        "ls" => (json!({"path": ".", "limit": limit}), file, None),
        "bash" => (
            json!({"command": format!("echo {word} | tee {new_file}")}),
            &*word,
            Some(&*new_file),
        ),
        "write" => (
            json!({"path": new_file, "content": word}),
            &*new_file,
            Some(&*new_file),
        ),
        "edit" => {
            let edit = json!({"oldText": format!("slot-{slot}."), "newText": word});
            (json!({"path": file, "edits": [edit]}), file, Some(file))
        }
        _ => return None,
    };
    Some(Probe {
        input,
        output: output.into(),
        effect: changes.map(|file| (file.into(), word.clone())),
    })
}

/// One of four ways to write a tool's name in a rule.
pub fn spelling(tool: &Builtin, variant: usize) -> String {
    let name = &tool.rule_name;
    let inverted = |c: char| match c.is_uppercase() {
        true => c.to_ascii_lowercase(),
        false => c.to_ascii_uppercase(),
    };
    match variant % 4 {
        0 => name.clone(),
        1 => name.to_lowercase(),
        2 => name.to_uppercase(),
        _ => name.chars().map(inverted).collect(),
    }
}

/// The step that expects `decision` for a probe. A card is refused.
pub fn step(tool: &str, probe: &Probe, decision: Decision) -> Value {
    let mut step = json!({"call": tool, "input": probe.input});
    match decision {
        Decision::Allow => {
            step["expect"] = "ran".into();
            step["output"] = json!({"contains": probe.output});
        }
        Decision::Ask => {
            step["card"] = "refuse".into();
            step["expect"] = "denied".into();
        }
        Decision::Deny => step["expect"] = "denied".into(),
    }
    step
}

/// A journey file, with a line for each key so that findings point somewhere useful.
pub fn journey_text(about: &str, agent: &Value, steps: &[Value]) -> String {
    let lines = |map: &Value| {
        let fields = map.as_object().into_iter().flatten();
        fields
            .map(|(key, value)| format!("{key}: {value}"))
            .collect::<Vec<_>>()
    };
    let steps = steps
        .iter()
        .map(|step| format!("  - {}\n", lines(step).join("\n    ")));
    format!(
        "about: {}\nharnesses: [pi_core]\nneeds: [scripted_model]\nsnapshots: false\nagent:\n  {}\nsteps:\n{}",
        Value::from(about),
        lines(agent).join("\n  "),
        steps.collect::<String>()
    )
}
