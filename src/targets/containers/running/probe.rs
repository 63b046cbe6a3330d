//! Asks containers whether they are ready, until they are.
//!
//! One probe has no time limit of its own: on a slow engine every probe would miss it. Each
//! container is asked by a task of its own, so a slow answer holds up nothing else.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{sleep, sleep_until};

use super::engine::State;
use super::fleet::{Fleet, Trouble};
use crate::net;
use crate::output::escape::brief;
use crate::output::{console, secrets};
use crate::targets::containers::description::{Container, Ready, Role};

const SHORTEST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
const PROGRESS_EVERY: Duration = Duration::from_secs(10);
const QUOTED_WIDTH: usize = 200;

/// Containers that have `--wait` seconds, all together, to get ready.
pub struct Awaited {
    fleet: Arc<Fleet>,
    tasks: JoinSet<Result<Role, Trouble>>,
    /// For each one that is not ready yet, what its last probe did.
    last_probes: BTreeMap<Role, watch::Receiver<String>>,
    began: Instant,
    next_progress: Instant,
}

impl Awaited {
    pub fn new(fleet: &Arc<Fleet>) -> Self {
        let began = Instant::now();
        Self {
            fleet: fleet.clone(),
            tasks: JoinSet::new(),
            last_probes: BTreeMap::new(),
            began,
            next_progress: began + PROGRESS_EVERY,
        }
    }

    pub fn add(&mut self, container: &Container) {
        let unanswered = match container.ready {
            Ready::Finished => "it has not exited".to_owned(),
            _ => format!("{} has not answered", container.ready),
        };
        let (last_probe, receiver) = watch::channel(unanswered);
        self.last_probes.insert(container.role, receiver);
        self.tasks
            .spawn(until_ready(self.fleet.clone(), container.role, last_probe));
    }

    /// The next container to get ready, or `None` if none is awaited.
    pub async fn next(&mut self) -> Result<Option<Role>, Trouble> {
        let deadline = self.began + self.fleet.wait;
        loop {
            tokio::select! {
                biased;
                () = self.fleet.halt.cancelled() => return Err(self.fleet.why_halted()),
                ended = self.tasks.join_next() => {
                    let Some(ended) = ended else {
                        return Ok(None);
                    };
                    let role = ended.expect("a probe does not panic")?;
                    self.last_probes.remove(&role);
                    return Ok(Some(role));
                }
                () = sleep_until(deadline.into()) => return Err(self.too_late()),
                () = sleep_until(self.next_progress.into()) => self.show_progress(),
            }
        }
    }

    pub async fn all(mut self) -> Result<(), Trouble> {
        while self.next().await?.is_some() {}
        Ok(())
    }

    fn too_late(&self) -> Trouble {
        let limit = self.fleet.wait.as_secs();
        let mut causes = Vec::new();
        for (role, last_probe) in &self.last_probes {
            let last_probe = last_probe.borrow().clone();
            let what = format!("was not ready within {limit} s (--wait): {last_probe}");
            causes.push(Trouble::of(*role, &what).cause);
        }
        Trouble {
            cause: causes.join("; "),
            culprit: self.last_probes.keys().next().copied(),
        }
    }

    fn show_progress(&mut self) {
        let waited = self.began.elapsed().as_secs();
        let limit = self.fleet.wait.as_secs();
        let mut lines = Vec::new();
        for (role, last_probe) in &self.last_probes {
            lines.push(format!("\n  {}: {}", role.name(), *last_probe.borrow()));
        }
        console::err(&format!(
            "waiting for containers, {waited} s of {limit}{}",
            lines.concat()
        ));
        self.next_progress = Instant::now() + PROGRESS_EVERY;
    }
}

async fn until_ready(
    fleet: Arc<Fleet>,
    role: Role,
    last_probe: watch::Sender<String>,
) -> Result<Role, Trouble> {
    let container = fleet.description.container(role);
    if container.is_job() {
        return match fleet.engine.end_of(&container.name).await? {
            State::Exited(0) => Ok(role),
            ended => Err(Trouble::of(role, &ended.to_string())),
        };
    }

    let began = Instant::now();
    while let Err(outcome) = probe(&fleet, container).await {
        last_probe.send_replace(format!("{} {outcome}", container.ready));
        // Probes take CPU from the start that they wait for, so a long one is asked less often.
        sleep((began.elapsed() / 10).clamp(SHORTEST_PAUSE, LONGEST_PAUSE)).await;
    }
    Ok(role)
}

/// The error says what the probe did in place of succeeding.
async fn probe(fleet: &Fleet, container: &Container) -> Result<(), String> {
    let published = |port| net::loopback(fleet.ports.get().expect("the relay is first")[port]);
    match &container.ready {
        Ready::Running | Ready::Finished => Ok(()),
        Ready::Accepts(port) => match TcpStream::connect(published(port)).await {
            Ok(_) => Ok(()),
            Err(error) => Err(format!(
                "failed: {error}. The engine must publish its ports on the gate's own machine"
            )),
        },
        Ready::Command(words) => match fleet.engine.execute(&container.name, words).await {
            Ok((0, _)) => Ok(()),
            Ok((code, output)) => {
                let output = brief(&secrets::redact(output.trim()), QUOTED_WIDTH);
                Err(format!("exited with code {code} and said \"{output}\""))
            }
            Err(why) => Err(format!("failed: {why}")),
        },
        Ready::Health(port) => {
            let url = format!("http://{}/health", published(port));
            match fleet.client.get(url).send().await {
                Ok(answer) if answer.status().is_success() => Ok(()),
                Ok(answer) => Err(format!("gave {}", answer.status())),
                Err(error) => Err(format!("failed: {}", net::causes(&error.without_url()))),
            }
        }
    }
}
