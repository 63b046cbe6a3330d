//! `bash`: commands that see none of the gate's environment and leave no process behind.

use std::io;
use std::process::{ExitStatus, Stdio};
use std::sync::Mutex;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};
use serde::Deserialize;
use tokio::io::AsyncReadExt;
use tokio::net::unix::pipe;
use tokio::process::{Child, Command};

use super::{MAX_OUTPUT_BYTES, Output, Workspace};
use crate::reference::lock;

pub const NO_OUTPUT: &str = "(no output)";
const MAX_SECONDS: f64 = 60.0;
const PATH: &str = "/usr/local/bin:/usr/bin:/bin:/run/current-system/sw/bin";

#[derive(Deserialize)]
pub struct Bash {
    command: String,
    /// In seconds.
    timeout: Option<f64>,
}

impl Bash {
    pub async fn run(&self, workspace: &Workspace, shell: &Shell) -> Output {
        let seconds = match self.timeout {
            Some(seconds) if seconds > 0.0 => seconds.min(MAX_SECONDS),
            _ => MAX_SECONDS,
        };
        let mut output = Vec::new();
        let running = shell.run(&self.command, workspace, &mut output);
        let ending = tokio::time::timeout(Duration::from_secs_f64(seconds), running).await;
        let text = String::from_utf8_lossy(&output);
        let shown = if text.is_empty() { NO_OUTPUT } else { &text };
        match ending {
            Ok(Ok(status)) => match status.code() {
                Some(0) | None => Ok(shown.to_owned()),
                Some(code) => Err(format!("{shown}\n\nCommand exited with code {code}")),
            },
            Ok(Err(error)) => Err(format!("Cannot run bash: {error}")),
            Err(_) => {
                let gap = if text.is_empty() { "" } else { "\n\n" };
                Err(format!(
                    "{text}{gap}Command timed out after {seconds} seconds"
                ))
            }
        }
    }
}

/// Starts commands, each in a process group of its own, and knows which are running.
#[derive(Default)]
pub struct Shell(Mutex<Groups>);

#[derive(Default)]
struct Groups {
    running: Vec<Pid>,
    is_shut_down: bool,
}

/// Kills its process group when it is dropped: at the command's end, its timeout or its turn's.
struct Group<'a>(&'a Shell, Pid);

impl Shell {
    /// Kills every running command, and starts no more.
    pub fn shut_down(&self) {
        let mut groups = lock(&self.0);
        groups.is_shut_down = true;
        groups.running.drain(..).for_each(kill);
    }

    async fn run(
        &self,
        command: &str,
        workspace: &Workspace,
        output: &mut Vec<u8>,
    ) -> io::Result<ExitStatus> {
        let (reader, writer) = io::pipe()?;
        let mut reader = pipe::Receiver::from_owned_fd(reader.into())?;
        let (mut child, group) = self.spawn(command, workspace, writer)?;
        let exit = async {
            let status = child.wait().await;
            // A background job would keep the pipe open.
            drop(group);
            status
        };
        let read = async {
            (&mut reader)
                .take(MAX_OUTPUT_BYTES as u64 + 1)
                .read_to_end(output)
                .await?;
            tokio::io::copy(&mut reader, &mut tokio::io::sink()).await
        };
        Ok(tokio::try_join!(exit, read)?.0)
    }

    fn spawn(
        &self,
        command: &str,
        workspace: &Workspace,
        output: io::PipeWriter,
    ) -> io::Result<(Child, Group<'_>)> {
        // Held across the start, so that `shut_down` cannot miss the new group.
        let mut groups = lock(&self.0);
        if groups.is_shut_down {
            return Err(io::Error::other("the runner is stopping"));
        }
        let child = Command::new("bash")
            .args(["-c", command])
            .current_dir(workspace.root())
            .env_clear()
            .env("PATH", PATH)
            .env("HOME", workspace.root())
            .stdin(Stdio::null())
            .stdout(output.try_clone()?)
            .stderr(output)
            .process_group(0)
            .spawn()?;
        let leader = child.id().and_then(|id| Pid::from_raw(id.try_into().ok()?));
        let leader = leader.ok_or_else(|| io::Error::other("it has no process id"))?;
        groups.running.push(leader);
        Ok((child, Group(self, leader)))
    }
}

impl Drop for Group<'_> {
    fn drop(&mut self) {
        let Self(shell, leader) = *self;
        lock(&shell.0)
            .running
            .extract_if(.., |running| *running == leader)
            .for_each(kill);
    }
}

fn kill(leader: Pid) {
    // It fails only if the group is already empty.
    let _ = kill_process_group(leader, Signal::KILL);
}
