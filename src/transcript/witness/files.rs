//! What a session's calls show of the files in its working directory.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex_lite::Regex;
use serde_json::Value;

use super::Streams;
use super::streams::changes;
use crate::json::{items, text};
use crate::transcript::calls::{Call, CallLog, Outcome};

/// A shell command that writes the one file which it ends with, or none. Sums are its only expansion.
static PLAIN: LazyLock<Regex> = LazyLock::new(|| {
    let prints = r"(?:echo|cat|ls|pwd|sleep)\b(?:[\w ./-]|\$\(\([\d *+]+\)\))*?";
    let writes = format!(r"(?:touch|{prints} (?:>>?|\| tee(?: -a)?)) (\w[\w.-]*(?:\$\$[\w.]*)?)");
    Regex::new(&format!("^(?:{writes}|{prints})$")).expect("a valid pattern")
});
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
    /// Something else ran that might have changed it, so a difference proves nothing.
    pub is_in_doubt: bool,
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
    let changes_files = |it| changes(it, "/api/mounts") || changes(it, "/api/sessions/mounts");
    if streams.exchanges.iter().any(changes_files) {
        directory.doubt_all();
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
            let before = self.files.get(&path).filter(|file| !file.is_in_doubt);
            let before = before.map(|file| &file.content);
            let content = written(call, output, before).map_or(Content::Anything, Content::Exactly);
            self.note(path, content, at);
        }
    }

    fn never_ran(&mut self, call: &Call, at: usize) {
        if tool(call) == "edit" {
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
            let is_in_doubt = self.is_in_doubt && content == Content::Absent;
            let file = ExpectedFile {
                path,
                content,
                is_in_doubt,
                at,
            };
            self.files.insert(file.path.clone(), file);
        }
    }

    fn doubt_all(&mut self) {
        for file in self.files.values_mut() {
            file.is_in_doubt = true;
        }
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
        "bash" => written_by(call.input["command"].as_str()?),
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

/// The files that a line of plain commands writes. `None` for any other line.
fn written_by(line: &str) -> Option<Vec<String>> {
    // With both joints in one line, a success would not show which commands ran.
    let joint = if line.contains(';') { ";" } else { "&&" };
    let mut paths = Vec::new();
    for command in line.split(joint) {
        let file = PLAIN.captures(command.trim())?.get(1);
        paths.extend(file.map(|it| it.as_str().to_owned()));
    }
    Some(paths)
}

/// For a plain line.
fn prints_what_it_writes(line: &str) -> bool {
    let is_alone = !line.contains([';', '&']);
    is_alone && line.starts_with("echo ") && line.contains("| tee ") && !line.contains("tee -a ")
}

/// What `call` left in its file, if that can be told.
fn written(call: &Call, output: &Value, before: Option<&Content>) -> Option<String> {
    match (tool(call).as_str(), before) {
        ("write", _) => call.input["content"].as_str().map(str::to_owned),
        ("edit", Some(Content::Exactly(before))) => edited(before, items(&call.input["edits"])),
        ("bash", _) if prints_what_it_writes(text(&call.input["command"])) => {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_commands_are_read() {
        for (line, expected) in [
            ("ls -l work", Some("")),
            ("touch ran-$$.md; ls", Some("ran-$$.md")),
            ("echo a-$((6 * 7)) | tee -a sum.txt", Some("sum.txt")),
            ("echo x >> a && echo y > b", Some("a b")),
            ("echo 'a > b'", None),
            ("touch a; rm a", None),
            ("touch a-$((1 + 1))", None),
            ("touch -c a", None),
            ("touch no/such; ls", None),
            ("cat a && touch b; ls", None),
            ("ls || touch a", None),
            ("echo $(rm a)", None),
            ("lsof", None),
        ] {
            let found = written_by(line).map(|names| names.join(" "));
            assert_eq!(found.as_deref(), expected, "{line}");
        }
    }
}
