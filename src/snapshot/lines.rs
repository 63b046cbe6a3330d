//! A long text, such as the system prompt, differs between conversations in a few of its lines.
//! Each one's file keeps those, and refers to the shared text for the rest.

use serde_json::{Value, json};
use similar::{Algorithm, DiffOp, capture_diff_slices};

const OPEN: &str = "{{shared lines ";
/// Fewer are easier to read where they stand.
const FEWEST_LINES: usize = 3;

/// The lines of a text that the normal form gives as a list of them.
pub fn of(text: &Value) -> Option<Vec<&str>> {
    let fields = text.as_object().filter(|fields| fields.len() == 1)?;
    let lines = fields.get("lines")?.as_array()?;
    lines.iter().map(Value::as_str).collect()
}

/// `own` with a marker for each run of lines that `shared` has too. `None` unless both are texts.
pub fn shorten(own: &Value, shared: &Value) -> Option<Value> {
    let (own, shared) = (of(own)?, of(shared)?);
    let mut lines = Vec::new();
    for change in capture_diff_slices(Algorithm::Myers, &shared, &own) {
        match change {
            DiffOp::Equal { old_index, len, .. } if len >= FEWEST_LINES => {
                let (first, last) = (old_index + 1, old_index + len);
                lines.push(format!("{OPEN}{first} to {last}}}}}"));
            }
            _ => lines.extend(own[change.new_range()].iter().map(|it| it.to_string())),
        }
    }
    Some(json!({"lines": lines}))
}

/// Undoes [`shorten`].
pub fn restore(short: &Value, shared: &Value) -> Option<Value> {
    let (short, shared) = (of(short)?, of(shared)?);
    let mut lines = Vec::new();
    for line in short {
        match referred_to(line, &shared) {
            Some(run) => lines.extend(run),
            None => lines.push(line),
        }
    }
    Some(json!({"lines": lines}))
}

fn referred_to<'a, 'b>(marker: &str, shared: &'a [&'b str]) -> Option<&'a [&'b str]> {
    let range = marker.strip_prefix(OPEN)?.strip_suffix("}}")?;
    let (first, last) = range.split_once(" to ")?;
    let (first, last): (usize, usize) = (first.parse().ok()?, last.parse().ok()?);
    shared.get(first.checked_sub(1)?..last)
}
