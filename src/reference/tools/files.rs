//! `read`, `write`, `edit` and `ls`.

use std::ops::Range;

use serde::Deserialize;

use super::{Output, Workspace, listing};

#[derive(Deserialize)]
pub struct Read {
    path: String,
    /// The first line, counted from 1.
    offset: Option<usize>,
    limit: Option<usize>,
}

impl Read {
    pub fn run(&self, workspace: &Workspace) -> Output {
        let text = workspace.read(&self.path)?;
        let lines: Vec<_> = text.split('\n').collect();
        let (first, total) = (self.offset.unwrap_or(1).max(1), lines.len());
        if first > total {
            return Err(format!(
                "Offset {first} is beyond end of file ({total} lines total)"
            ));
        }
        let end = self
            .limit
            .map_or(total, |limit| limit.saturating_add(first - 1).min(total));
        let shown = lines[first - 1..end].join("\n");
        Ok(match total - end {
            0 => shown,
            more => format!(
                "{shown}\n\n[{more} more lines in file. Use offset={} to continue.]",
                end + 1
            ),
        })
    }
}

#[derive(Deserialize)]
pub struct Write {
    path: String,
    content: String,
}

impl Write {
    pub fn run(&self, workspace: &Workspace) -> Output {
        workspace.write(&self.path, &self.content)?;
        Ok(format!("Successfully wrote to {}", self.path))
    }
}

#[derive(Deserialize)]
pub struct Edit {
    path: String,
    edits: Vec<Replacement>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Replacement {
    old_text: String,
    new_text: String,
}

impl Edit {
    /// Every replacement is looked up in the original text, and all are made or none.
    pub fn run(&self, workspace: &Workspace) -> Output {
        let path = &self.path;
        let original = workspace
            .read(path)
            .map_err(|e| format!("Could not edit file: {e}"))?;
        let mut changes = Vec::new();
        for edit in &self.edits {
            changes.push((self.only_place(&original, &edit.old_text)?, &edit.new_text));
        }
        changes.sort_by_key(|(place, _)| place.start);
        if changes
            .windows(2)
            .any(|pair| pair[0].0.end > pair[1].0.start)
        {
            return Err(format!("Edits overlap in {path}."));
        }
        let mut text = original.clone();
        for (place, new_text) in changes.into_iter().rev() {
            text.replace_range(place, new_text);
        }
        if text == original {
            return Err(format!("No changes made to {path}."));
        }
        workspace.write(path, &text)?;
        Ok(format!(
            "Successfully replaced {} block(s) in {path}.",
            self.edits.len()
        ))
    }

    fn only_place(&self, text: &str, piece: &str) -> Result<Range<usize>, String> {
        let path = &self.path;
        if piece.is_empty() {
            return Err(format!("oldText must not be empty in {path}."));
        }
        match (text.find(piece), text.matches(piece).count()) {
            (Some(start), 1) => Ok(start..start + piece.len()),
            (None, _) => Err(format!("Could not find the exact text in {path}.")),
            (_, count) => Err(format!("Found {count} occurrences of the text in {path}.")),
        }
    }
}

#[derive(Deserialize)]
pub struct Ls {
    path: Option<String>,
    limit: Option<usize>,
}

impl Ls {
    pub fn run(&self, workspace: &Workspace) -> Output {
        let directory = workspace.locate(self.path.as_deref())?;
        let entries = directory.read_dir();
        let entries = entries.map_err(|_| format!("Not a directory: {}", directory.display()))?;
        let mut names = Vec::new();
        for entry in entries.flatten() {
            let slash = if entry.path().is_dir() { "/" } else { "" };
            names.push(format!("{}{slash}", entry.file_name().display()));
        }
        names.sort_by_cached_key(|name| name.to_lowercase());
        let limit = self.limit.unwrap_or(500);
        Ok(listing(&names, limit, "entries", "(empty directory)"))
    }
}
