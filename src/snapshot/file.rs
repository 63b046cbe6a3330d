//! A snapshot's text: insta's header, then JSON with a short value on one line.
//!
//! The gate compares snapshots itself. insta's macros need cargo and a workspace at run time, and
//! obey `INSTA_*` variables that would turn a mismatch into a pass.

use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::input::Invalid;
use crate::input::source::Source;

const LONGEST_LINE: usize = 200;

pub fn text(mut value: Value, expression: &str) -> String {
    value.sort_all_objects();
    let mut text = format!("---\nsource: tests/journeys.rs\nexpression: {expression}\n---\n");
    print(&value, 0, &mut text);
    text + "\n"
}

pub fn parse<T: DeserializeOwned>(file: &Source) -> Result<T, Invalid> {
    let lines: Vec<_> = file.text.lines().collect();
    let mut rules = (1..).zip(&lines).filter(|(_, line)| line.trim() == "---");
    let (Some((1, _)), Some((header_lines, _))) = (rules.next(), rules.next()) else {
        return Err(file.error(1, "a snapshot starts with a `---` header"));
    };
    serde_json::from_str(&lines[header_lines..].join("\n")).map_err(|error| {
        let line = (header_lines + error.line()) as u32;
        file.error(
            line,
            "this snapshot is damaged; restore it, or delete it and accept a run",
        )
    })
}

fn print(value: &Value, depth: usize, out: &mut String) {
    let whole = value.to_string();
    let (parts, brackets): (Vec<_>, _) = match value {
        _ if depth > 0 && whole.len() <= LONGEST_LINE => return out.push_str(&whole),
        Value::Array(items) => (
            items.iter().map(|it| (String::new(), it)).collect(),
            ['[', ']'],
        ),
        Value::Object(fields) => {
            let key = |key: &str| format!("{}: ", Value::from(key));
            (
                fields.iter().map(|it| (key(it.0), it.1)).collect(),
                ['{', '}'],
            )
        }
        _ => return out.push_str(&whole),
    };
    out.push(brackets[0]);
    // An item's kind stays on the line of its bracket.
    if let ([(key, only)], true) = (parts.as_slice(), value.is_object() && depth > 0) {
        out.push_str(key);
        print(only, depth, out);
        return out.push(brackets[1]);
    }
    for (index, (key, part)) in parts.iter().enumerate() {
        out.push_str(if index == 0 { "\n" } else { ",\n" });
        out.push_str(&"\t".repeat(depth + 1));
        out.push_str(key);
        print(part, depth + 1, out);
    }
    out.push('\n');
    out.push_str(&"\t".repeat(depth));
    out.push(brackets[1]);
}
