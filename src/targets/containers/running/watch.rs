//! Notices a container's death, so that the trials after it are blocked and do not fail.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use futures_util::future::join_all;
use tokio::task::JoinSet;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::engine::{Engine, State};
use crate::targets::containers::description::Role;

const POLL_EVERY: Duration = Duration::from_secs(1);
/// How long after a process has dropped its connections its container may still count as running.
const DYING: Duration = Duration::from_secs(3);

/// Why the stack is of no use.
#[derive(Clone)]
pub struct Trouble {
    pub cause: String,
    /// The container whose log says more.
    pub culprit: Option<Role>,
}

pub struct Watch {
    watched: Arc<Watched>,
    /// Dropping it ends the polling.
    _poller: JoinSet<()>,
}

struct Watched {
    engine: Engine,
    containers: Vec<(Role, String)>,
    /// The first death, since later ones tend to follow from it.
    trouble: OnceLock<Trouble>,
    halt: CancellationToken,
}

impl Trouble {
    pub fn of(role: Role, what: &str) -> Self {
        Self {
            cause: format!("the {} container {what}", role.name()),
            culprit: Some(role),
        }
    }
}

impl From<String> for Trouble {
    fn from(cause: String) -> Self {
        Self {
            cause,
            culprit: None,
        }
    }
}

impl Watch {
    /// Cancels `halt` at the first death, which ends the turns that would wait for their limit.
    pub fn begin(
        engine: &Engine,
        containers: Vec<(Role, String)>,
        halt: CancellationToken,
    ) -> Self {
        let (engine, trouble) = (engine.clone(), OnceLock::new());
        let watched = Arc::new(Watched {
            engine,
            containers,
            trouble,
            halt,
        });
        let (polled, mut poller) = (watched.clone(), JoinSet::new());
        poller.spawn(async move {
            while polled.look().await.is_none() {
                sleep(POLL_EVERY).await;
            }
        });
        Self {
            watched,
            _poller: poller,
        }
    }

    pub async fn trouble(&self, suspected: bool) -> Option<Trouble> {
        if suspected {
            self.watched.halt.run_until_cancelled(sleep(DYING)).await;
        }
        self.watched.look().await.cloned()
    }
}

impl Watched {
    async fn look(&self) -> Option<&Trouble> {
        if self.trouble.get().is_none() {
            let looks = self.containers.iter().map(async |(role, name)| {
                match self.engine.state(name).await {
                    Ok(State::Running) => None,
                    Ok(ended) => Some(Trouble::of(*role, &ended.to_string())),
                    Err(why) => Some(why.into()),
                }
            });
            let found = join_all(looks).await.into_iter().flatten().next()?;
            self.trouble.get_or_init(|| found);
            self.halt.cancel();
        }
        self.trouble.get()
    }
}
