//! Stops, starts and upgrades the containers, for the journeys that act on the deployment.
//!
//! Journeys do that by a shell command. This stack's command calls a server in the process that
//! owns the containers, so it works for the runs against `serve` too.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::routing::post;

use super::fleet::{Fleet, Launched, Trouble};
use super::probe::Awaited;
use super::secret;
use crate::input::journey::deployment::{Operation, Part, Verb};
use crate::net::{self, Server};
use crate::targets::containers::description::Role;

/// The server, and the command that calls it with its two arguments.
pub async fn serve(fleet: &Arc<Fleet>) -> Result<(Server, String), String> {
    let key = secret();
    let routes = Router::new().route(&format!("/{key}/{{verb}}/{{part}}"), post(answer));
    let server = Server::bind(net::loopback(0), routes.with_state(fleet.clone()))
        .await
        .map_err(|error| format!("cannot listen for operations on the containers: {error}"))?;
    let url = format!("{}/{key}/$1/$2", server.url());
    let command = format!("call() {{ curl -fsS --noproxy 127.0.0.1 -X POST {url}; }}; call");
    Ok((server, command))
}

async fn answer(
    State(fleet): State<Arc<Fleet>>,
    Path((verb, part)): Path<(String, String)>,
) -> StatusCode {
    let Ok(operation) = format!("{verb} {part}").parse::<Operation>() else {
        return StatusCode::NOT_FOUND;
    };
    let mut containers = fleet.description.containers.iter();
    if !containers.any(|it| it.role == role_of(operation.part)) {
        return StatusCode::NOT_FOUND;
    }
    // In a task of its own, so that a caller who hangs up does not leave it half done.
    let operating = tokio::spawn(async move {
        match operate(&fleet, operation).await {
            // A stack that has halted is being removed, and needs no part back.
            Err(trouble) if !fleet.halt.is_cancelled() => {
                fleet.lose(trouble);
                StatusCode::SERVICE_UNAVAILABLE
            }
            _ => StatusCode::NO_CONTENT,
        }
    });
    operating.await.expect("an operation does not panic")
}

async fn operate(fleet: &Arc<Fleet>, Operation { verb, part }: Operation) -> Result<(), Trouble> {
    let (role, engine) = (role_of(part), &fleet.engine);
    if verb == Verb::Upgrade && role == Role::Api {
        renew(fleet, &mut *fleet.launched.lock().await, Role::Migration).await?;
        until_ready(fleet, Role::Migration).await?;
    }

    let name = &fleet.description.container(role).name;
    let mut launched = fleet.launched.lock().await;
    if fleet.halt.is_cancelled() {
        return Err(fleet.why_halted());
    }
    match verb {
        Verb::Stop => engine.stop(name).await?,
        Verb::Kill => engine.kill(name).await?,
        Verb::Pause => engine.pause(name).await?,
        Verb::Resume => engine.resume(name).await?,
        // Their data is in their containers.
        Verb::Start if matches!(role, Role::Redis | Role::Store) => engine.start(name).await?,
        Verb::Start => renew(fleet, &mut launched, role).await?,
        Verb::Upgrade => {
            engine.stop(name).await?;
            renew(fleet, &mut launched, role).await?;
        }
    }
    let is_out_of_service = verb.on(part).remedy().is_some();
    newest(&mut launched, role).is_out_of_service = is_out_of_service;
    // Agenta's queue worker exits when Redis goes, and counts on being started again.
    if role == Role::Redis {
        newest(&mut launched, Role::Queues).is_out_of_service = true;
    }
    drop(launched);
    if is_out_of_service {
        return Ok(());
    }
    until_ready(fleet, role).await?;
    if role == Role::Redis {
        renew(fleet, &mut *fleet.launched.lock().await, Role::Queues).await?;
    }
    Ok(())
}

/// Puts a new container, of the image under test, in place of that of `role`.
async fn renew(fleet: &Fleet, launched: &mut Vec<Launched>, role: Role) -> Result<(), Trouble> {
    if fleet.halt.is_cancelled() {
        return Err(fleet.why_halted());
    }
    let old = newest(launched, role);
    old.kept_log = Some(fleet.engine.log(old.handle.id()).await);
    fleet.engine.kill_and_remove(old.handle.id()).await?;
    let container = fleet.description.container(role);
    launched.push(fleet.launch(container, &container.image).await?);
    Ok(())
}

async fn until_ready(fleet: &Arc<Fleet>, role: Role) -> Result<(), Trouble> {
    let mut awaited = Awaited::new(fleet);
    awaited.add(fleet.description.container(role));
    awaited.all().await
}

pub fn newest(launched: &mut [Launched], role: Role) -> &mut Launched {
    let found = launched.iter_mut().rfind(|it| it.role == role);
    found.expect("its container has been started")
}

fn role_of(part: Part) -> Role {
    match part {
        Part::Api => Role::Api,
        Part::Services => Role::Services,
        Part::Runner => Role::Runner,
        Part::Worker => Role::Worker,
        Part::Queues => Role::Queues,
        Part::Redis => Role::Redis,
        Part::Store => Role::Store,
    }
}
