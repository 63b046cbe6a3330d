//! Pi's seven built-in tools, with its arguments and its wording, acting on a real directory.

mod files;
mod search;
mod shell;
mod workspace;

use serde::Deserialize;
use serde_json::{Value, json};

use super::builtin::Builtin;
use super::fault::{Fault, Faults};
pub use shell::Shell;
pub use workspace::Workspace;

/// The most output that a tool returns, as in Pi.
const MAX_OUTPUT_BYTES: usize = 50 * 1024;

/// A tool's text, on success or on failure.
pub type Output = Result<String, String>;

/// A call whose arguments fit its tool.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Read(files::Read),
    Bash(shell::Bash),
    Edit(files::Edit),
    Write(files::Write),
    Grep(search::Grep),
    Find(search::Find),
    Ls(files::Ls),
}

impl Action {
    pub fn parse(tool: Builtin, input: &Value) -> Result<Self, String> {
        serde_json::from_value(json!({tool.name(): input}))
            .map_err(|error| format!("Validation failed for tool \"{}\": {error}", tool.name()))
    }

    pub async fn run(&self, workspace: &Workspace, shell: &Shell, faults: &Faults) -> Output {
        let mut text = match self {
            Self::Bash(bash) if faults.has(Fault::BashOutputLost) => bash
                .run(workspace, shell)
                .await
                .map(|_| shell::NO_OUTPUT.into()),
            Self::Grep(_) if faults.has(Fault::GrepFindsNothing) => Ok(search::NO_MATCHES.into()),
            Self::Bash(bash) => bash.run(workspace, shell).await,
            Self::Read(read) => read.run(workspace),
            Self::Edit(edit) => edit.run(workspace),
            Self::Write(write) => write.run(workspace),
            Self::Grep(grep) => grep.run(workspace),
            Self::Find(find) => find.run(workspace),
            Self::Ls(ls) => ls.run(workspace),
        }?;
        if text.len() > MAX_OUTPUT_BYTES {
            text.truncate(text.floor_char_boundary(MAX_OUTPUT_BYTES));
            text.push_str("\n\n[50.0KB limit reached]");
        }
        Ok(text)
    }
}

/// One item a line, with a notice if there are more than `limit`.
fn listing(items: &[String], limit: usize, noun: &str, if_empty: &str) -> String {
    match items.len() {
        0 => if_empty.to_owned(),
        count if count <= limit => items.join("\n"),
        _ => format!(
            "{}\n\n[{limit} {noun} limit reached]",
            items[..limit].join("\n")
        ),
    }
}

#[cfg(test)]
mod tests;
