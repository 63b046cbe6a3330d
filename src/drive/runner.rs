//! Replaces the runner, with the command that the user gave for that.

use std::io::{Read, Seek};
use std::process::Stdio;
use std::time::Duration;

use tokio::process::Command;

use super::conversation::Driver;
use crate::output::escape::brief;

const LIMIT: Duration = Duration::from_secs(180);
const MAX_OUTPUT_BYTES: u64 = 16 << 10;

pub async fn replace(driver: &Driver) -> Result<(), String> {
    let command = driver
        .replace_runner
        .as_deref()
        .ok_or("no --cold2-replace-cmd")?;
    let stop = &driver.project.client.stop;
    match stop
        .run_until_cancelled(tokio::time::timeout(LIMIT, run(command)))
        .await
    {
        Some(Ok(Ok(None))) => Ok(()),
        Some(Ok(Ok(Some(failure)))) => Err(format!("--cold2-replace-cmd ended with {failure}")),
        Some(Ok(Err(error))) => Err(format!("cannot run --cold2-replace-cmd: {error}")),
        Some(Err(_)) => Err(format!(
            "--cold2-replace-cmd took over {} s",
            LIMIT.as_secs()
        )),
        None => Err("the run was interrupted".into()),
    }
}

/// How the command failed, if it did.
async fn run(command: &str) -> std::io::Result<Option<String>> {
    // A pipe would be held open by the runner that the command starts.
    let mut errors = tempfile::tempfile()?;
    let status = Command::new("sh")
        .args(["-c", command])
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(errors.try_clone()?)
        .kill_on_drop(true)
        .status()
        .await?;
    if status.success() {
        return Ok(None);
    }
    let mut said = Vec::new();
    errors.rewind()?;
    errors.take(MAX_OUTPUT_BYTES).read_to_end(&mut said)?;
    let said = String::from_utf8_lossy(&said);
    Ok(Some(format!("{status}: {}", brief(said.trim(), 300))))
}
