//! `compare`.

use std::path::PathBuf;

use crate::input::Invalid;
use crate::input::environment::Environment;
use crate::report::compare::Comparison;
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
    let (old, standards) = run::baseline(&options.old_run)?;
    let (folder, mut report) = run::judge_again(&options.new_run, |journey, criteria| {
        criteria.snapshot = standards.of_trial(&criteria.cell, journey)?;
        Ok(())
    })?;
    let comparison = Comparison::between(&old, &report);
    report::publish_comparison(&comparison, &report, environment);
    if let Some(out) = &options.out {
        comparison.add_to(&mut report);
        report::write_pages(&report, &folder, out)?;
    }
    if comparison.is_worse {
        return Ok(Exit::Failed);
    }
    Ok(Exit::Passed)
}
