//! `grep` and `find`, without the `rg` and `fd` programs that Pi needs for them.

use std::path::{Path, PathBuf};

use regex_lite::{Regex, RegexBuilder};
use serde::Deserialize;
use walkdir::WalkDir;

use super::workspace::read_text;
use super::{Output, Workspace, listing};

pub const NO_MATCHES: &str = "No matches found";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Grep {
    pattern: String,
    path: Option<String>,
    glob: Option<String>,
    #[serde(default)]
    ignore_case: bool,
    #[serde(default)]
    literal: bool,
    /// Lines to show on each side of a match.
    #[serde(default)]
    context: usize,
    limit: Option<usize>,
}

impl Grep {
    pub fn run(&self, workspace: &Workspace) -> Output {
        let start = workspace.locate(self.path.as_deref())?;
        let mut source = self.pattern.clone();
        if self.literal {
            source = regex_lite::escape(&source);
        }
        let pattern = RegexBuilder::new(&source)
            .case_insensitive(self.ignore_case)
            .build();
        let pattern = pattern.map_err(|error| format!("regex parse error: {error}"))?;
        let wanted = glob(self.glob.as_deref().unwrap_or("*"))?;
        let limit = self.limit.unwrap_or(100);

        let mut found = Vec::new();
        for (path, name) in walk(&start) {
            if !wanted.is_match(&name) {
                continue;
            }
            let Ok(text) = read_text(&path) else { continue };
            let lines: Vec<_> = text.lines().collect();
            let hits = (0..lines.len()).filter(|&index| pattern.is_match(lines[index]));
            let room = limit.saturating_add(1) - found.len();
            found.extend(hits.take(room).map(|hit| self.excerpt(&name, &lines, hit)));
        }
        Ok(listing(&found, limit, "matches", NO_MATCHES))
    }

    fn excerpt(&self, name: &str, lines: &[&str], hit: usize) -> String {
        let last = hit.saturating_add(self.context).min(lines.len() - 1);
        let shown = (hit.saturating_sub(self.context)..=last).map(|index| {
            let mark = if index == hit { ':' } else { '-' };
            format!("{name}{mark}{}{mark} {}", index + 1, lines[index])
        });
        shown.collect::<Vec<_>>().join("\n")
    }
}

#[derive(Deserialize)]
pub struct Find {
    pattern: String,
    path: Option<String>,
    limit: Option<usize>,
}

impl Find {
    pub fn run(&self, workspace: &Workspace) -> Output {
        let start = workspace.locate(self.path.as_deref())?;
        let wanted = glob(&self.pattern)?;
        let mut found = Vec::new();
        for (path, name) in walk(&start) {
            if wanted.is_match(&name) {
                found.push(if path.is_dir() { name + "/" } else { name });
            }
        }
        let (limit, none) = (
            self.limit.unwrap_or(1000),
            "No files found matching pattern",
        );
        Ok(listing(&found, limit, "results", none))
    }
}

/// What is under a directory, or a file by itself, each with the name to show for it. Links are
/// left out, since they may lead outside.
fn walk(start: &Path) -> Vec<(PathBuf, String)> {
    let mut found = Vec::new();
    for entry in WalkDir::new(start)
        .sort_by_file_name()
        .into_iter()
        .flatten()
    {
        let name = match entry.depth() {
            _ if entry.path_is_symlink() => continue,
            0 if start.is_dir() => continue,
            0 => Path::new(entry.file_name()),
            _ => entry.path().strip_prefix(start).unwrap_or(entry.path()),
        };
        found.push((entry.path().to_owned(), name.display().to_string()));
    }
    found
}

/// A glob as a regular expression over relative paths. It may match at any depth.
fn glob(pattern: &str) -> Result<Regex, String> {
    let mut source = String::from("(^|/)");
    let (mut rest, mut in_braces) = (pattern, false);
    while let Some(next) = rest.chars().next() {
        let (piece, length) = match next {
            '*' if rest.starts_with("**/") => ("(.*/)?".into(), 3),
            '*' if rest.starts_with("**") => (".*".into(), 2),
            '*' => ("[^/]*".into(), 1),
            '?' => ("[^/]".into(), 1),
            '[' if rest.starts_with("[!") => ("[^".into(), 2),
            '[' | ']' | '-' => (next.to_string(), 1),
            '{' | '}' => {
                in_braces = next == '{';
                (if in_braces { "(" } else { ")" }.into(), 1)
            }
            ',' if in_braces => ("|".into(), 1),
            _ => (regex_lite::escape(&next.to_string()), next.len_utf8()),
        };
        source.push_str(&piece);
        rest = &rest[length..];
    }
    Regex::new(&(source + "$")).map_err(|_| format!("error parsing glob '{pattern}'"))
}
