//! The user's own project, for the commands that read what it holds before anything runs.

use std::path::Path;

use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::preflight::{self, StartupWait};
use super::signals;
use crate::drive::client::Client;
use crate::drive::project::Project;
use crate::input::Invalid;
use crate::input::environment::Environment;
use crate::input::journey::Route;
use crate::output::console;
use crate::targets::{self, Credentials, Target};

pub struct OwnProject(Project);

impl OwnProject {
    /// What `read` finds there. `None` if it was blocked, which has been told by then.
    pub fn read<T>(
        target: &Target,
        options: &targets::Options,
        environment: &Environment,
        read: impl AsyncFnOnce(&Self) -> Result<T, String>,
    ) -> Result<Option<T>, Invalid> {
        let Some(Credentials::Project { id, key }) = target.credentials().transpose()? else {
            let variables = "AGENTA_BASE, AGENTA_API_KEY and AGENTA_PROJECT_ID";
            return Err(format!("this command reads your own project: set {variables}").into());
        };
        let (network, stop) = (options.network(environment)?, CancellationToken::new());
        let found = signals::runtime().block_on(async {
            let access = target.start(Path::new(""), &stop).await?.access;
            access.hold_secrets();
            let client = Client::new(&access.api, &access.services, &network, stop)?;
            preflight::wait_for_health(&client, &mut StartupWait::new(options.wait)).await?;
            let project = Project::existing(client, id, key);
            preflight::try_key(&project).await?;
            read(&Self(project)).await
        });
        let tell = |why: &String| console::err(&format!("agenta-gate: BLOCKED: {why}"));
        Ok(found.inspect_err(tell).ok())
    }

    /// Posts `query`, or gets `path` if there is none. An error's text is never given. It may
    /// quote credentials that the gate has not read, and so cannot mask.
    pub async fn ask(&self, path: &str, query: Option<Value>) -> Result<Value, String> {
        let route = Route::new(if query.is_some() { "POST" } else { "GET" }, path);
        let response = self.0.insist(&route, query.as_ref()).await;
        if !response.is_success() {
            return Err(response.outcome());
        }
        if !response.body.is_object() && !response.body.is_array() {
            return Err("an answer that is not JSON".into());
        }
        Ok(response.body)
    }
}
