//! What a session's calls show of the files in its working directory. What is in doubt is left out.

use std::collections::BTreeMap;

use serde_json::Value;

use super::streams::changes;
use super::{Streams, shell};
use crate::json::{items, text};
use crate::transcript::calls::{Call, CallLog, Outcome};

const READ_ONLY: [&str; 5] = ["read", "grep", "find", "glob", "ls"];
/// The runner writes these itself, and the last leads to another mount.
const NOT_THE_AGENTS: [&str; 4] = ["AGENTS.md", "CLAUDE.md", "agents", "agent-files"];
/// Pi cuts a longer output short.
const LONGEST_WHOLE_OUTPUT: usize = 10_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Exactly(String),
    Anything,
    /// The call that would have made it was never allowed to run.
    Absent,
}

pub struct ExpectedFile {
    /// It may hold `$$`, the shell's process id.
    pub path: String,
    pub content: Content,
    /// The exchange that last spoke of it.
    pub at: usize,
}

impl ExpectedFile {
    pub fn is_at(&self, path: &str) -> bool {
        let Some((start, end)) = self.path.split_once("$$") else {
            return self.path == path;
        };
        let middle = path.strip_prefix(start).and_then(|it| it.strip_suffix(end));
        middle.is_some_and(|it| it.parse::<u32>().is_ok())
    }
}

pub fn expected(streams: &Streams, session: &str) -> Vec<ExpectedFile> {
    let changes_files = |it| changes(it, "/api/mounts") || changes(it, "/api/sessions/mounts");
    if streams.exchanges.iter().any(changes_files) {
        return Vec::new();
    }
    let mut directory = Directory::default();
    for call in &CallLog::read(streams.exchanges).calls {
        let at = call.outcomes.first().map_or(call.first_seen, |(at, _)| *at);
        let invoke = streams.exchanges[at].invoke();
        if invoke.is_none_or(|invoke| invoke.session != session) {
            continue;
        }
        let is_held_at_a_card = !call.cards.is_empty() && call.approved != Some(true);
        match call.outcome() {
            Some(Outcome::Ran(output)) => directory.ran(call, output, at),
            Some(Outcome::Denied) => directory.never_ran(call, at),
            None if is_held_at_a_card && !streams.go_on_unseen => directory.never_ran(call, at),
            _ if paths(call).is_some_and(|paths| paths.is_empty()) => {}
            _ => directory.doubt_all(),
        }
    }
    directory.files.into_values().collect()
}

#[derive(Default)]
struct Directory {
    files: BTreeMap<String, ExpectedFile>,
    /// A call may have made files that are not listed here.
    is_in_doubt: bool,
}

impl Directory {
    fn ran(&mut self, call: &Call, output: &Value, at: usize) {
        let paths = paths(call).filter(|paths| !paths.iter().any(|path| path.contains("$$")));
        let Some(paths) = paths else {
            return self.doubt_all();
        };
        for path in paths {
            let before = self.files.get(&path).map(|file| &file.content);
            let content = written(call, output, before).map_or(Content::Anything, Content::Exactly);
            self.note(path, content, at);
        }
    }

    fn never_ran(&mut self, call: &Call, at: usize) {
        if self.is_in_doubt || tool(call) == "edit" {
            return;
        }
        for path in paths(call).unwrap_or_default() {
            if !self.files.contains_key(&path) {
                self.note(path, Content::Absent, at);
            }
        }
    }

    fn note(&mut self, path: String, content: Content, at: usize) {
        let top = path.split('/').next().unwrap_or_default();
        if !NOT_THE_AGENTS.contains(&top) {
            let file = ExpectedFile { path, content, at };
            self.files.insert(file.path.clone(), file);
        }
    }

    fn doubt_all(&mut self) {
        self.files.clear();
        self.is_in_doubt = true;
    }
}

/// Claude's stream names a call by a title, such as `Terminal` or `Write notes.txt`.
fn tool(call: &Call) -> String {
    if call.name == "Terminal" || call.input["command"] == call.name {
        return "bash".into();
    }
    let first_word = call.name.split(' ').next().unwrap_or_default();
    first_word.to_lowercase()
}

/// The files that `call` writes. `None` if there is no telling.
fn paths(call: &Call) -> Option<Vec<String>> {
    match tool(call).as_str() {
        "bash" => shell::targets(call.input["command"].as_str()?),
        "write" | "edit" => {
            let path = call.input.get("path").or(call.input.get("file_path"))?;
            let path = path.as_str()?.trim_start_matches("./");
            let is_plain = |part: &str| !matches!(part, "" | "." | "..");
            if path.starts_with(['~', '@']) || !path.split('/').all(is_plain) {
                return None;
            }
            Some(vec![path.to_owned()])
        }
        other if READ_ONLY.contains(&other) => Some(Vec::new()),
        _ => None,
    }
}

/// What `call` left in its file, if that can be told.
fn written(call: &Call, output: &Value, before: Option<&Content>) -> Option<String> {
    match (tool(call).as_str(), before) {
        ("write", _) => call.input["content"].as_str().map(str::to_owned),
        ("edit", Some(Content::Exactly(before))) => edited(before, items(&call.input["edits"])),
        ("bash", _) if shell::prints_what_it_writes(text(&call.input["command"])) => {
            // Claude's output is fenced, and so does not end its line.
            let output = output.as_str()?;
            let is_verbatim = output.ends_with('\n') && !output.starts_with("```");
            if !is_verbatim || output.len() > LONGEST_WHOLE_OUTPUT {
                return None;
            }
            Some(output.to_owned())
        }
        _ => None,
    }
}

fn edited(before: &str, edits: &[Value]) -> Option<String> {
    let [edit] = edits else {
        return None;
    };
    let (old, new) = (edit["oldText"].as_str()?, edit["newText"].as_str()?);
    // Pi matches loosely and respells line ends, which is not followed here.
    if before.matches(old).count() != 1 || before.contains('\r') || new.contains('\r') {
        return None;
    }
    Some(before.replace(old, new))
}
