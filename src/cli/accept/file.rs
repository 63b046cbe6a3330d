//! Adds entries at the end of a known-failures file, and leaves each line that it has as it is.

use std::path::Path;
use std::{fs, io};

use serde_json::Value;

use crate::input::Invalid;
use crate::input::known::{self, Known};
use crate::input::source::Source;
use crate::output;

pub struct Added {
    pub entries: usize,
    pub text: String,
}

pub fn append(path: &Path, mut entries: Vec<Known>) -> Result<Added, Invalid> {
    let shown = path.display().to_string();
    let old = match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
        text => text.map_err(|error| format!("cannot read {shown}: {error}"))?,
    };
    let mut expected = as_text(&known::read(&Source::new(&shown, &old))?);
    entries.retain(|entry| !expected.contains(&as_text(std::slice::from_ref(entry))));
    let text = as_text(&entries);
    expected += &text;

    let new = with_entries(&old, &text);
    let read_back = known::read(&Source::new(&shown, &new));
    if !read_back.is_ok_and(|all| as_text(&all) == expected) {
        let why = "is not a list with an entry to each `- `, so add these by hand";
        return Err(format!("{shown} {why}:\n{text}").into());
    }
    output::write(path, &new)?;
    let entries = entries.len();
    Ok(Added { entries, text })
}

/// `old` with `entries` after its last one, in its own indentation and line ends.
fn with_entries(old: &str, entries: &str) -> String {
    let line_end = if old.contains("\r\n") { "\r\n" } else { "\n" };
    let mut lines: Vec<String> = old.lines().map(String::from).collect();
    let content = |line: &str| line.trim_start_matches('\u{feff}').trim().to_owned();
    lines.retain(|line| content(line) != "[]");

    let is_entry = |line: &String| content(line).starts_with("- ");
    let mut indent = String::new();
    let mut end = lines.len();
    if let Some(first) = lines.iter().position(is_entry) {
        let line = lines[first].trim_start_matches('\u{feff}');
        indent = " ".repeat(line.len() - line.trim_start().len());
        let is_marker = |line: &String| ["---", "..."].contains(&line.trim_end());
        if let Some(marker) = lines[first..].iter().position(is_marker) {
            end = first + marker;
        }
    }
    lines.splice(
        end..end,
        entries.lines().map(|line| format!("{indent}{line}")),
    );
    lines.join(line_end) + line_end
}

/// A key to a line, less those that have their default. JSON's values are YAML's too.
fn as_text(entries: &[Known]) -> String {
    let mut text = String::new();
    for entry in entries {
        let fields = serde_json::to_value(entry).expect("an entry is plain data");
        let mut lead = "- ";
        for (key, value) in fields.as_object().into_iter().flatten() {
            if !value.is_null() && *value != Value::Array(Vec::new()) {
                text += &format!("{lead}{key}: {value}\n");
                lead = "  ";
            }
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_join_a_file_as_people_save_it() {
        for (old, new) in [
            ("", "- b\n"),
            ("# Ours\n[]\n", "# Ours\n- b\n"),
            ("- a # why\n# end", "- a # why\n# end\n- b\n"),
            ("\u{feff}  - a\r\n", "\u{feff}  - a\r\n  - b\r\n"),
            ("---\n- a\n...\n", "---\n- a\n- b\n...\n"),
        ] {
            assert_eq!(with_entries(old, "- b\n"), new);
        }
    }
}
