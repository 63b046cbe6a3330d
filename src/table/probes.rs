//! Harmless calls of the built-ins that work in any fresh directory, and steps made of them.

use serde_json::{Value, json};

use crate::input::Invalid;
use crate::input::golden::{Builtin, Golden};
use crate::input::journey::matcher::Matcher;
use crate::input::journey::steps::Call;
use crate::input::journey::{CardAnswer, Expect};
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

pub fn require_all(golden: &Golden) -> Result<(), Invalid> {
    for tool in &golden.builtins {
        if probe(&tool.name, 0).is_none() {
            return Err(format!("there is no probe for the built-in `{}`", tool.name).into());
        }
    }
    Ok(())
}

/// One of four ways to write a tool's name in a rule.
pub fn spelling(tool: &Builtin, variant: usize) -> String {
    let name = &tool.rule_name;
    match variant % 4 {
        0 => name.clone(),
        1 => name.to_lowercase(),
        2 => name.to_uppercase(),
        _ => name.chars().map(invert_case).collect(),
    }
}

fn invert_case(letter: char) -> char {
    if letter.is_uppercase() {
        return letter.to_ascii_lowercase();
    }
    letter.to_ascii_uppercase()
}

pub fn call(tool: &str, input: &Value, expect: Expect) -> Call {
    Call {
        call: tool.to_owned(),
        input: input.as_object().cloned(),
        expect: Some(expect),
        ..Call::default()
    }
}

/// The step that expects `decision` for a probe. A card is refused.
pub fn step(tool: &str, probe: &Probe, decision: Decision) -> Call {
    match decision {
        // It rests on the machine's `fd`, and whether that works is no part of the decision.
        Decision::Allow if tool == "find" => call(tool, &probe.input, Expect::Allowed),
        Decision::Allow => Call {
            output: Some(Matcher::containing([probe.output.as_str()])),
            ..call(tool, &probe.input, Expect::Ran)
        },
        Decision::Ask => Call {
            card: Some(CardAnswer::Refuse),
            ..call(tool, &probe.input, Expect::Denied)
        },
        Decision::Deny => call(tool, &probe.input, Expect::Denied),
    }
}

/// A call of `reader` that shows whether `word` was left in `file`, if that tool can show it.
pub fn look_for(reader: &str, file: &str, word: &str, happened: bool) -> Option<Call> {
    let is_new = file != INSTRUCTIONS_FILE;
    let (input, landmark) = match reader {
        "grep" => (
            json!({"pattern": format!("landmark|{word}"), "glob": "*.md"}),
            LANDMARK,
        ),
        "bash" => (json!({"command": format!("cat *.md # {file}")}), LANDMARK),
        "ls" if is_new => (json!({}), INSTRUCTIONS_FILE),
        "read" if is_new && !happened => {
            return Some(Call {
                output: Some(Matcher::containing(["ENOENT", file])),
                ..call(reader, &json!({"path": file}), Expect::Failed)
            });
        }
        "read" if is_new => (json!({"path": file}), word),
        "read" => (json!({"path": file}), LANDMARK),
        _ => return None,
    };
    let mut output = Matcher::containing([landmark]);
    if happened {
        output.contains.push(word.into());
    } else {
        output.lacks.push(word.into());
    }
    Some(Call {
        output: Some(output),
        ..call(reader, &input, Expect::Ran)
    })
}
