//! `accept`: turns a run's failures into known failures.

mod entries;
mod file;

use std::path::PathBuf;

use crate::input::suite::Files;
use crate::input::{Invalid, suggest};
use crate::judge::Verdict;
use crate::output::console;
use crate::output::escape::count;
use crate::report::{Exit, Report, TrialResult};
use crate::run;

#[derive(clap::Args)]
pub struct Accept {
    /// The run's folder
    run_dir: PathBuf,
    /// These trials, or these journeys [default: all that failed]
    #[arg(value_name = "TRIAL")]
    trials: Vec<String>,
    /// The defect, in a sentence. Reports name it by this
    #[arg(long, value_name = "TEXT")]
    reason: String,
    #[command(flatten)]
    files: Files,
}

pub fn accept(options: &Accept) -> Result<Exit, Invalid> {
    let reason = options.reason.trim();
    if reason.is_empty() {
        return Err("--reason is empty; say what the defect is".into());
    }
    let (folder, report) = run::judge_again(&options.run_dir, |_, _| Ok(()))?;
    let failed = select(&report, &options.trials)?;
    let path = &options.files.own_known_file();
    let mut entries = Vec::new();
    for trial in &failed {
        for entry in entries::narrowest(&folder, trial, reason)? {
            entries::add(&mut entries, entry);
        }
    }
    let added = file::append(path, entries)?;
    console::out(&added.text);
    let (entries, trials) = (
        count(added.entries, "known failure"),
        count(failed.len(), "trial"),
    );
    console::out(&format!(
        "added {entries} to {}, to excuse {trials}",
        path.display()
    ));
    if report.count(Verdict::Pass) == 0 {
        console::out("no trial of that run passed, and a run is green only if one does");
    }
    Ok(Exit::Passed)
}

/// The failed trials that `names` choose. A blocked trial among the chosen is refused.
fn select<'a>(report: &'a Report, names: &[String]) -> Result<Vec<&'a TrialResult>, Invalid> {
    for name in names {
        let named: Vec<_> = report
            .trials()
            .filter(|it| it.subject.answers_to(name))
            .collect();
        if named.is_empty() {
            let hint = suggest(name, report.trials().map(|it| it.subject.journey.as_str()));
            return Err(format!("the run has no trial named `{name}`{hint}").into());
        }
        if named.iter().all(|trial| trial.verdict() < Verdict::Blocked) {
            return Err(format!("`{name}` did not fail in that run").into());
        }
    }
    let mut failed = Vec::new();
    for trial in report.trials() {
        if !names.is_empty() && !names.iter().any(|name| trial.subject.answers_to(name)) {
            continue;
        }
        if trial.verdict() == Verdict::Blocked {
            return Err(format!(
                "{} was blocked, which shows no defect to accept: {}. Mend that, or name the \
                trials to accept",
                trial.subject,
                trial.why()
            )
            .into());
        }
        if trial.verdict() == Verdict::Fail {
            failed.push(trial);
        }
    }
    if failed.is_empty() {
        return Err("nothing failed in that run".into());
    }
    Ok(failed)
}
