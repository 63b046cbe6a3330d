//! `compare`.

use std::path::PathBuf;

use crate::input::Invalid;
use crate::input::environment::Environment;
use crate::report::compare::{Comparison, SavedRun};
use crate::report::{self, Exit};
use crate::run;

#[derive(clap::Args)]
pub struct Compare {
    /// The earlier run's folder
    old_run: PathBuf,
    /// The later run's folder
    new_run: PathBuf,
    /// Write the later run's summary.md and report.html here, with the changes in them
    #[arg(long, env = "GATE_OUT", value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn compare(options: &Compare, environment: &Environment) -> Result<Exit, Invalid> {
    let old = SavedRun::open(&options.old_run)?;
    let standards = old.standards();
    let (folder, mut report) = run::judge_again(&options.new_run, |journey, criteria| {
        criteria.snapshot = standards.of_trial(&criteria.cell, journey)?;
        Ok(())
    })?;
    let new = SavedRun::open(&options.new_run)?;
    let comparison = Comparison::between(&old, &new, &report);
    report::publish_comparison(&comparison, &report, environment);
    if let Some(out) = &options.out {
        report.is_worse_than_baseline = comparison.is_worse;
        report.sections = comparison.all_sections();
        report::write_pages(&report, &folder, out)?;
    }
    if comparison.is_worse {
        return Ok(Exit::Failed);
    }
    Ok(Exit::Passed)
}
