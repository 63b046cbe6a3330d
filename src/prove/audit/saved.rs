//! Reads a project's saved agents. Each request only reads.

use futures_util::{StreamExt, stream};
use serde_json::{Value, json};

use crate::input::source::check_name;
use crate::input::suggest;
use crate::json;
use crate::output::escape::brief;
use crate::run::OwnProject;

const REQUESTS_AT_ONCE: usize = 8;

pub struct Saved {
    /// As it can be shown.
    pub slug: String,
    /// What its trials are called, and their files.
    pub name: String,
    /// The latest revision, or why it could not be read.
    pub revision: Result<Value, String>,
}

/// The agents that `wanted` names, or all if it names none.
pub async fn agents(project: &OwnProject, wanted: &[String]) -> Result<Vec<Saved>, String> {
    let listed = project.ask("/api/workflows/query", Some(json!({}))).await;
    let listed = listed.map_err(|why| format!("cannot list the project's agents: {why}"))?;
    let is_other = |flags: &Value| flags["is_evaluator"] == true || flags["is_snippet"] == true;
    let workflows = json::items(&listed["workflows"]).iter();
    let workflows = workflows.filter(|it| !is_other(&it["flags"]));
    let mut slugs: Vec<_> = workflows.map(|it| json::text(&it["slug"])).collect();
    slugs.sort_unstable();
    if let Some(slug) = wanted.iter().find(|it| !slugs.contains(&it.as_str())) {
        let hint = suggest(slug, slugs);
        return Err(format!("the project has no agent `{slug}`{hint}"));
    }
    slugs.retain(|slug| wanted.is_empty() || wanted.iter().any(|it| it == slug));

    let reading = stream::iter(slugs.into_iter().zip(1..))
        .map(async |(slug, number)| (slug, number, latest_revision(project, slug).await));
    let all: Vec<_> = reading.buffered(REQUESTS_AT_ONCE).collect().await;
    let mut agents = Vec::new();
    for (slug, number, revision) in all {
        let name = trial_name(slug, number);
        let slug = brief(slug, 200);
        let revision = match revision {
            Ok(revision) if is_an_agent(&revision) => Ok(revision),
            Ok(_) if wanted.is_empty() => continue,
            Ok(_) => Err(format!("the latest revision of {slug} is not an agent")),
            Err(why) => Err(format!("cannot read {slug}: {why}")),
        };
        agents.push(Saved {
            slug,
            name,
            revision,
        });
    }
    if agents.is_empty() {
        return Err("the project has no saved agent".into());
    }
    Ok(agents)
}

/// The slug, where it can be a name with room for an ending such as `+start`.
fn trial_name(slug: &str, number: usize) -> String {
    let is_fit = check_name(slug).and(check_name(&format!("{slug}+start")));
    if is_fit.is_ok() && !slug.contains('+') {
        return slug.to_owned();
    }
    format!("agent+no{number}")
}

async fn latest_revision(project: &OwnProject, slug: &str) -> Result<Value, String> {
    let query = json!({"workflow_ref": {"slug": slug}, "resolve": true});
    let path = "/api/workflows/revisions/retrieve";
    let answer = project.ask(path, Some(query)).await?;
    let mut revision = answer["workflow_revision"].clone();
    if revision.as_object().is_none_or(|fields| fields.is_empty()) {
        return Err(
            "its revision came back empty, as it does when Agenta meets an exception \
            there; if nothing was ever saved in it, archive it"
                .into(),
        );
    }
    // An agent that was saved with no parameters runs the deployment's default template.
    let parameters = revision["data"]["parameters"].as_object();
    if is_an_agent(&revision) && parameters.is_none_or(|it| it.is_empty()) {
        let template = default_template(project).await;
        let template =
            template.map_err(|why| format!("it runs the default template, and {why}"))?;
        revision["data"]["parameters"] = json!({"agent": template});
    }
    Ok(revision)
}

async fn default_template(project: &OwnProject) -> Result<Value, String> {
    let answer = project
        .ask("/services/agent/v0/inspect", Some(json!({})))
        .await;
    let answer = answer.map_err(|why| format!("/inspect gives {why}"))?;
    match &answer["revision"]["data"]["parameters"]["agent"] {
        template @ Value::Object(_) => Ok(template.clone()),
        _ => Err("/inspect gives none".into()),
    }
}

fn is_an_agent(revision: &Value) -> bool {
    let data = &revision["data"];
    data["parameters"]["agent"].is_object() || json::text(&data["uri"]).contains(":builtin:agent:")
}
