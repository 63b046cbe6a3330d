//! Reads a project's saved agents. Both requests are queries, and change nothing.

use futures_util::{StreamExt, stream};
use serde_json::{Value, json};

use crate::drive::project::{Project, explain};
use crate::input::journey::Route;
use crate::input::source::check_name;
use crate::input::suggest;
use crate::json;

const REQUESTS_AT_ONCE: usize = 8;

pub struct Saved {
    pub slug: String,
    /// The latest revision, or why it could not be read.
    pub revision: Result<Value, String>,
}

/// The agents that `wanted` names, or all if it names none.
pub async fn agents(project: &Project, wanted: &[String]) -> Result<Vec<Saved>, String> {
    let listed = post(project, "/api/workflows/query", json!({})).await;
    let listed = listed.map_err(|why| format!("cannot list the project's agents: {why}"))?;
    let workflows = json::items(&listed["workflows"]).iter();
    let mut slugs: Vec<_> = workflows.map(|it| json::text(&it["slug"])).collect();
    slugs.sort_unstable();
    for slug in wanted {
        if !slugs.contains(&slug.as_str()) {
            return Err(format!(
                "the project has no agent `{slug}`{}",
                suggest(slug, slugs)
            ));
        }
    }
    slugs.retain(|slug| wanted.is_empty() || wanted.iter().any(|it| it == slug));

    let reading = stream::iter(slugs).map(|slug| read(project, slug));
    let mut agents = Vec::new();
    for mut saved in reading.buffered(REQUESTS_AT_ONCE).collect::<Vec<_>>().await {
        if saved.revision.as_ref().is_ok_and(|it| !is_an_agent(it)) {
            if wanted.is_empty() {
                continue;
            }
            saved.revision = Err(format!(
                "the latest revision of {} is not an agent",
                saved.slug
            ));
        }
        // The slug becomes the name of a trial, and of a file.
        check_name(&saved.slug)?;
        agents.push(saved);
    }
    if agents.is_empty() {
        return Err("the project has no saved agent".into());
    }
    Ok(agents)
}

async fn read(project: &Project, slug: &str) -> Saved {
    let query = json!({"workflow_ref": {"slug": slug}, "resolve": true});
    let revision = match post(project, "/api/workflows/revisions/retrieve", query).await {
        Ok(mut answer) => Ok(answer["workflow_revision"].take()),
        Err(why) => Err(format!("cannot read {slug}: {why}")),
    };
    let slug = slug.to_owned();
    Saved { slug, revision }
}

/// An agent that was saved with no template runs the default one.
fn is_an_agent(revision: &Value) -> bool {
    let data = &revision["data"];
    data["parameters"]["agent"].is_object() || json::text(&data["uri"]).contains(":builtin:agent:")
}

async fn post(project: &Project, path: &str, body: Value) -> Result<Value, String> {
    let route = Route::new("POST", path);
    let request = || project.request(&route, Some(&body), None);
    let response = project.client.insist(request).await;
    if !response.is_success() || !response.body.is_object() {
        return Err(explain(&response));
    }
    Ok(response.body)
}
