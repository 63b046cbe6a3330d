//! Edits a known-failures file. Each line that is not part of a changed entry stays as it is.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::json;

use crate::input::Invalid;
use crate::input::known::{self, Known};
use crate::input::source::Source;
use crate::output::escape::count;
use crate::output::{self, secrets, yaml};

pub struct KnownFile {
    path: PathBuf,
    text: String,
    old: Vec<Known>,
    /// What each of the old entries becomes. `None` removes it.
    kept: Vec<Option<Known>>,
    added: Vec<Known>,
}

impl KnownFile {
    pub fn open(path: &Path) -> Result<Self, Invalid> {
        let shown = path.display().to_string();
        let text = match fs::read_to_string(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
            text => text.map_err(|error| format!("cannot read {shown}: {error}"))?,
        };
        let old = known::read(&Source::new(shown, &text))?;
        Ok(Self {
            path: path.to_owned(),
            text,
            kept: old.iter().cloned().map(Some).collect(),
            old,
            added: Vec::new(),
        })
    }

    pub fn add(&mut self, mut entry: Known) {
        entry.reason = secrets::redact(&entry.reason).to_string();
        if !self
            .kept
            .iter()
            .flatten()
            .chain(&self.added)
            .any(|it| *it == entry)
        {
            self.added.push(entry);
        }
    }

    pub fn replace(&mut self, entry: &Known, new: Option<Known>) {
        let as_written = |it: Known| Known { own: false, ..it };
        let entry = as_written(entry.clone());
        for (old, kept) in self.old.iter().zip(&mut self.kept) {
            if *old == entry {
                *kept = new.clone().map(as_written);
            }
        }
    }

    /// The old entries that are removed or rewritten, each with its place in the list.
    fn changed(&self) -> Vec<(usize, Option<&Known>)> {
        let kept = self.kept.iter().map(Option::as_ref).enumerate();
        kept.filter(|(index, kept)| *kept != Some(&self.old[*index]))
            .collect()
    }

    /// `None` if nothing changes. The text is read back, so that no entry can be lost or spoilt.
    pub fn new_text(&self) -> Result<Option<String>, Invalid> {
        let changed = self.changed();
        if changed.is_empty() && self.added.is_empty() {
            return Ok(None);
        }
        let changed: Vec<_> = changed
            .iter()
            .map(|(index, it)| (*index, as_text(*it)))
            .collect();
        let text = edited(&self.text, &changed, &as_text(&self.added));
        let expected = self.kept.iter().flatten().chain(&self.added);
        if known::read(&Source::new("", &text)).is_ok_and(|all| all.iter().eq(expected)) {
            return Ok(Some(text));
        }
        let why = "is not a plain list with an entry to each `- `, so nothing was written. By hand";
        Err(format!("{} {why}:\n{}", self.path.display(), self.changes()).into())
    }

    /// The old lines are the team's own, so they are not redacted.
    pub fn write(&self, text: &str) -> Result<(), String> {
        let behind_links = self.path.canonicalize();
        output::write_as_is(behind_links.as_ref().unwrap_or(&self.path), text)
    }

    pub fn changes_in_words(&self) -> String {
        let changed = self.changed();
        let removed = changed.iter().filter(|(_, kept)| kept.is_none()).count();
        let retired = self.added.iter().filter(|it| it.retired).count();
        let mut parts = Vec::new();
        for (verb, number) in [
            ("added", self.added.len() - retired),
            ("removed", removed),
            ("narrowed", changed.len() - removed),
            ("retired", retired),
        ] {
            if number > 0 {
                parts.push(format!("{verb} {}", count(number, "known failure")));
            }
        }
        format!(
            "{}{}: {}",
            self.changes(),
            self.path.display(),
            parts.join(", ")
        )
    }

    /// As a diff.
    fn changes(&self) -> String {
        let marked = |sign: char, entries: String| -> String {
            entries
                .lines()
                .map(|line| format!("{sign} {line}\n"))
                .collect()
        };
        let mut text = String::new();
        for (index, kept) in self.changed() {
            text += &marked('-', as_text([&self.old[index]]));
            text += &marked('+', as_text(kept));
        }
        text + &marked('+', as_text(&self.added))
    }
}

/// `old` with the entries at these places replaced and `added` after the last one, in the file's
/// own indentation and line ends.
fn edited(old: &str, changed: &[(usize, String)], added: &str) -> String {
    let (mark, old) = old.split_at(old.len() - old.trim_start_matches('\u{feff}').len());
    let line_end = ["\r\n", "\n", "\r"].into_iter().find(|it| old.contains(it));
    let line_end = line_end.unwrap_or("\n");
    let mut lines: Vec<String> = old
        .split_inclusive(&line_end[line_end.len() - 1..])
        .map(String::from)
        .collect();
    lines.retain(|line| line.trim_end() != "[]");
    if let Some(last) = lines.last_mut().filter(|it| !it.ends_with(['\r', '\n'])) {
        *last += line_end;
    }

    let (indent, entries, end) = layout(&lines);
    let indented = |text: &str| -> Vec<String> {
        text.lines()
            .map(|line| format!("{indent}{line}{line_end}"))
            .collect()
    };
    lines.splice(end..end, indented(added));
    for (index, text) in changed.iter().rev() {
        if let Some(entry) = entries.get(*index) {
            lines.splice(entry.clone(), indented(text));
        }
    }
    mark.to_owned() + &lines.concat()
}

/// The list's indentation, the lines of each entry, and where its document ends.
fn layout(lines: &[String]) -> (String, Vec<Range<usize>>, usize) {
    let starts_item =
        |text: &str| text.split_whitespace().next() == Some("-") && text.starts_with('-');
    let first = lines.iter().find(|line| starts_item(line.trim_start()));
    let indent = first.map_or("", |line| &line[..line.len() - line.trim_start().len()]);
    let mut entries: Vec<Range<usize>> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        if line.strip_prefix(indent).is_some_and(starts_item) {
            entries.push(index..index + 1);
        } else if let Some(entry) = entries.last_mut() {
            if ["---", "..."].contains(&line.trim_end()) {
                return (indent.to_owned(), entries, index);
            }
            if !line.trim().is_empty() && !line.trim_start().starts_with('#') {
                entry.end = index + 1;
            }
        }
    }
    (indent.to_owned(), entries, lines.len())
}

/// Less the keys that have their default.
fn as_text<'a>(entries: impl IntoIterator<Item = &'a Known>) -> String {
    let mut text = String::new();
    for entry in entries {
        let mut entry = json!(entry);
        if let Some(fields) = entry.as_object_mut() {
            fields.retain(|_, value| *value != json!([]));
        }
        text += &yaml::item("", &entry);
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
            ("# Ours\r[]\r", "# Ours\r- b\r"),
            ("  - a\r...\r", "  - a\r  - b\r...\r"),
            ("- a\r\n- c\n", "- a\r\n- c\n- b\r\n"),
            ("---\n- a\n...\n", "---\n- a\n- b\n...\n"),
        ] {
            assert_eq!(edited(old, &[], "- b\n"), new);
        }
    }

    #[test]
    fn only_the_lines_of_a_changed_entry_go() {
        let old = "# One\n- a: 1\n  b:\n  - x\n\n# Two\n-\n  c: 2\n- d: 3 # why\n";
        let changed = [(0, String::new()), (1, "- e: 4\n".to_owned())];
        let new = "# One\n\n# Two\n- e: 4\n- d: 3 # why\n";
        assert_eq!(edited(old, &changed, ""), new);
    }
}
