//! Notices a container's death, so that the trials that meet it are blocked and do not fail.

use std::sync::Arc;

use super::engine::State;
use super::fleet::{Fleet, Trouble};
use super::probe::Awaited;
use crate::targets::containers::description::Role;

/// Gives the stack up when the container of `role` ends, unless it has only been replaced.
pub async fn until_death(fleet: Arc<Fleet>, role: Role) {
    let name = &fleet.description.container(role).name;
    loop {
        if let Err(why) = fleet.engine.end_of(name).await {
            return fleet.lose(why.into());
        }
        let _no_replacement_under_way = fleet.launched.lock().await;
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
        if !container.is_job() {
            awaited.add(container);
        }
    }
    if let Err(trouble) = awaited.all().await
        && !fleet.halt.is_cancelled()
    {
        fleet.lose(trouble);
    }
}
