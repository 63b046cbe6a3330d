//! `accept`: makes a run the standard for the next one in this folder.

mod entries;
mod file;
mod known_failures;
mod snapshots;

use std::path::PathBuf;

use self::known_failures::KnownFailures;
use crate::input::suite::Files;
use crate::input::{Invalid, known, suggest};
use crate::judge::Verdict;
use crate::output::console;
use crate::output::escape::count;
use crate::report::{Exit, Report, TrialResult, list};
use crate::run;

#[derive(clap::Args)]
pub struct Accept {
    /// The run's folder, or a downloaded artifact that holds it
    run_dir: PathBuf,
    /// These trials, or these journeys [default: all]
    #[arg(value_name = "TRIAL")]
    trials: Vec<String>,
    /// The defect behind the broken promises, in a sentence. Reports name it by this
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// Where that defect is reported
    #[arg(long, value_name = "URL", requires = "reason")]
    link: Option<String>,
    /// Write the prose that is meant for a model as digests, for snapshots that others may read
    #[arg(long)]
    hide_prompts: bool,
    #[command(flatten)]
    files: Files,
}

pub fn accept(options: &Accept) -> Result<Exit, Invalid> {
    if options.reason.as_deref().map(str::trim) == Some("") {
        return Err("--reason is empty; say what the defect is".into());
    }
    if let Some(link) = &options.link {
        known::check_link(link).map_err(|why| format!("--link: {why}"))?;
    }
    let mut known = KnownFailures::open(&options.files)?;
    let (folder, report) = run::judge_again(&options.run_dir, |journey, criteria| {
        criteria.snapshot = None;
        known.bring_into_force(journey, criteria);
        Ok(())
    })?;
    let (accepted, blocked) = select(&report, &options.trials)?;

    // Whatever is refused is refused before anything is written.
    let new_entries = entries::for_broken_promises(&report, &accepted, options)?;
    known.drop_mended(&report, &accepted, options.trials.is_empty());
    known.add(new_entries);
    snapshots::accept(&folder, &report, &accepted, options)?;
    known.write()?;

    if !blocked.is_empty() {
        let names = blocked.iter().map(|it| it.subject.to_string()).collect();
        console::out(&format!(
            "left out {}, which showed nothing to accept: {}",
            count(blocked.len(), "blocked trial"),
            list(names, 5)
        ));
        return Ok(Exit::Blocked);
    }
    console::out(&format!("accepted {}", count(accepted.len(), "trial")));
    Ok(Exit::Passed)
}

type Trials<'a> = Vec<&'a TrialResult>;

/// The trials that `names` choose: those that showed what the deployment does, and the blocked.
fn select<'a>(report: &'a Report, names: &[String]) -> Result<(Trials<'a>, Trials<'a>), Invalid> {
    let is_named = |trial: &TrialResult, name: &String| trial.subject.answers_to(name);
    for name in names {
        if !report.trials().any(|it| is_named(it, name)) {
            let hint = suggest(name, report.trials().map(|it| it.subject.journey.as_str()));
            return Err(format!("the run has no trial named `{name}`{hint}").into());
        }
    }
    let (blocked, accepted): (Trials, Trials) = report
        .trials()
        .filter(|it| it.verdict() != Verdict::Skipped)
        .filter(|it| names.is_empty() || names.iter().any(|name| is_named(it, name)))
        .partition(|it| it.not_run.is_some() || it.verdict() == Verdict::Blocked);
    if !accepted.is_empty() {
        return Ok((accepted, blocked));
    }
    Err(match blocked.first() {
        Some(trial) => format!(
            "{} was blocked, which shows nothing to accept: {}",
            trial.subject,
            trial.why()
        ),
        None => "those trials were all skipped, so there is nothing to accept".to_owned(),
    }
    .into())
}
