//! The user's commands that act on a deployment.

use std::io::{Read, Seek};
use std::process::Stdio;
use std::time::Duration;

use tokio::process::Command;

use crate::input::journey::deployment::{Operation, Verb};
use crate::output::escape::brief;

/// A roll may take minutes.
const LIMIT: Duration = Duration::from_secs(900);
const MAX_OUTPUT_BYTES: u64 = 16 << 10;

#[derive(Clone, Default)]
pub struct Commands {
    /// It gets a verb and a part as its arguments.
    pub deployment: Option<String>,
    /// It kills the runner and starts another. It serves where there is no other command.
    pub replace_runner: Option<String>,
}

impl Commands {
    /// Nothing interrupts it, since half an operation leaves a part in a state that nobody knows.
    pub async fn run(&self, operation: Operation) -> Result<(), String> {
        let (name, line) = match (&self.deployment, &self.replace_runner) {
            (Some(command), _) => (
                format!("`{operation}` (--deployment-cmd)"),
                format!("{} {operation}", command.trim_end()),
            ),
            (None, Some(_)) if operation.verb == Verb::Start => return Ok(()),
            (None, Some(command)) => ("--cold2-replace-cmd".to_owned(), command.clone()),
            (None, None) => return Err(format!("`{operation}` needs --deployment-cmd")),
        };
        match tokio::time::timeout(LIMIT, shell(&line)).await {
            Ok(Ok(None)) => Ok(()),
            Ok(Ok(Some(failure))) => Err(format!("{name} ended with {failure}")),
            Ok(Err(error)) => Err(format!("cannot run {name}: {error}")),
            Err(_) => Err(format!("{name} took over {} s", LIMIT.as_secs())),
        }
    }
}

/// How the command failed, if it did.
async fn shell(line: &str) -> std::io::Result<Option<String>> {
    // A pipe would be held open by the part that the command starts.
    let mut errors = tempfile::tempfile()?;
    let status = Command::new("sh")
        .args(["-c", line])
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(errors.try_clone()?)
        // A terminal sends Ctrl-C to the gate's whole group.
        .process_group(0)
        .kill_on_drop(true)
        .status()
        .await?;
    if status.success() {
        return Ok(None);
    }
    let mut said = Vec::new();
    errors.rewind()?;
    errors.take(MAX_OUTPUT_BYTES).read_to_end(&mut said)?;
    let said = crate::output::secrets::redact(&String::from_utf8_lossy(&said)).into_owned();
    Ok(Some(format!("{status}: {}", brief(said.trim(), 300))))
}
