//! `audit`: whether each saved agent can start, and still allows, asks and denies what it says.
//!
//! The saved agent itself is never invoked. A copy of its permissions is, in journeys that run as
//! any others do.

mod agent;
mod calls;
mod plan;
mod saved;
mod start;
mod surprises;
mod table;
#[cfg(test)]
mod tests;
mod trial;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use self::plan::Plan;
use crate::input::environment::Environment;
use crate::input::needs::Need;
use crate::input::suite::{Files, Suite};
use crate::input::{Invalid, cells};
use crate::report::{Exit, Folder, Report};
use crate::run::{self, OwnProject, Selection, Trial};
use crate::targets::{self, Target};

#[derive(clap::Args)]
#[group(id = "audit-options")]
pub struct Options {
    /// The slugs of saved agents [default: all of the project's]
    #[arg(value_name = "AGENT")]
    agents: Vec<String>,
    /// How many conversations run at once
    #[arg(long, env = "GATE_JOBS", default_value = "6", value_name = "N")]
    jobs: NonZeroUsize,
    /// Where the audit gets a folder for its reports
    #[arg(
        long,
        env = "AGENTA_QA_RUNS_DIR",
        default_value = "gate-runs",
        value_name = "DIR"
    )]
    runs_dir: PathBuf,
    /// The table of Pi's built-in tools [default: the suite's]
    #[arg(long, env = "GATE_GOLDEN", value_name = "FILE")]
    golden: Option<PathBuf>,
    #[command(flatten)]
    target: targets::Options,
}

pub fn audit(mut options: Options, environment: &Environment) -> Result<Exit, Invalid> {
    // These variables may be set for `run`. An audit must never act on the deployment.
    (options.target.deployment_cmd, options.target.upgrade_from) = (None, None);
    let target = Target::choose(&options.target, &environment.names())?;
    if !target.declared.has.contains(&Need::ScriptedModel) {
        return Err(format!("audit {}", Need::ScriptedModel.remedy()).into());
    }
    let mut suite = Suite::empty(&Files {
        golden: options.golden,
        ..Files::default()
    })?;
    suite.origin = Some("the saved agents".into());
    let read = async |project: &OwnProject| {
        let agents = saved::agents(project, &options.agents).await?;
        Ok((agents, project.ask("/api/secrets/", None).await))
    };
    let Some((agents, vault)) = OwnProject::read(&target, &options.target, environment, read)?
    else {
        return Ok(Exit::Blocked);
    };

    let (golden, cell) = (suite.golden.clone(), Arc::new(cells::scripted()?));
    let (mut plans, mut trials) = (Vec::new(), Vec::new());
    for saved in &agents {
        let plan = Plan::new(saved, &vault, &golden, &target.declared.has)?;
        trials.extend(plan.journeys.iter().map(|(journey, not_run)| Trial {
            cell: cell.clone(),
            journey: journey.clone(),
            not_run: not_run.clone(),
        }));
        plans.push(plan);
    }
    // What Agenta stores is no part of a decision, and its known defects would hide the answer.
    let mut run_options = run::Options::of_flags(&["--skip-witness=all"]);
    run_options.test_threads = options.jobs;
    run_options.runs_dir = options.runs_dir;
    run_options.target = options.target;
    let selection = Selection {
        target,
        suite,
        trials,
    };
    let add_tables = |report: &mut Report, folder: &Folder| {
        let section = |plan| table::section(plan, report, folder);
        report.sections = plans.iter().filter_map(section).collect();
    };
    run::play(selection, run_options, environment, None, add_tables)
}
