//! Notices a container's death, so that the trials that meet it are blocked and do not fail.

use std::sync::Arc;
use std::time::Duration;

use super::engine::State;
use super::fleet::{Fleet, Trouble};
use super::operations::newest;
use super::probe::Awaited;
use crate::targets::containers::description::Role;

const LOOK_AGAIN_AFTER: Duration = Duration::from_millis(500);

/// Gives the stack up when the container of `role` ends, unless a journey has brought that about.
pub async fn until_death(fleet: Arc<Fleet>, role: Role) {
    let name = &fleet.description.container(role).name;
    loop {
        if let Err(why) = fleet.engine.end_of(name).await {
            return fleet.lose(why.into());
        }
        // The lock also keeps an operation from being half done.
        let mut launched = fleet.launched.lock().await;
        if newest(&mut launched, role).is_out_of_service {
            drop(launched);
            tokio::time::sleep(LOOK_AGAIN_AFTER).await;
            continue;
        }
        match fleet.engine.state(name).await {
            Ok(State::Running) => {}
            Ok(ended) => return fleet.lose(Trouble::of(role, &ended.to_string())),
            Err(why) => return fleet.lose(why.into()),
        }
    }
}

/// Returns once every container has answered or the stack is lost.
///
/// A dying process drops its connections before the engine reports its death, and on a loaded
/// machine long before. So only an answer shows that a container is alive.
pub async fn confirm_alive(fleet: &Arc<Fleet>) {
    let mut awaited = Awaited::new(fleet);
    for container in &fleet.description.containers {
        let mut launched = fleet.launched.lock().await;
        if !container.is_job() && !newest(&mut launched, container.role).is_out_of_service {
            awaited.add(container);
        }
    }
    if let Err(trouble) = awaited.all().await
        && !fleet.halt.is_cancelled()
    {
        fleet.lose(trouble);
    }
}
