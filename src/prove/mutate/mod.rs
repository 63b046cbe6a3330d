//! `mutate`: changes passing transcripts one leaf at a time, and lists the checks that never fail.

mod changes;
mod score;

use std::path::{Path, PathBuf};

use self::score::Score;
use super::reference_run::ReferenceRun;
use crate::input::Invalid;
use crate::input::suite::{Files, Suite};
use crate::report::{Exit, Folder};
use crate::run;

#[derive(clap::Args)]
#[group(id = "mutate-options")]
pub struct Options {
    /// Saved runs [default: play the journeys on the reference stack]
    run_dirs: Vec<PathBuf>,
    #[command(flatten)]
    files: Files,
}

pub fn mutate(options: &Options) -> Result<Exit, Invalid> {
    let mut score = Score::default();
    for path in &options.run_dirs {
        add_saved_run(path, &mut score)?;
    }
    if options.run_dirs.is_empty() {
        add_suite(&options.files, &mut score)?;
    }
    Ok(score.tell())
}

fn add_suite(files: &Files, score: &mut Score) -> Result<(), Invalid> {
    let (suite, runtime) = (Suite::load(files)?, run::runtime());
    let reference_run = ReferenceRun::new(&suite.golden, None)?;
    for journey in &suite.journeys {
        match reference_run.cannot_play(journey) {
            Some(reason) => {
                let reason = format!("{reason}; give mutate a saved run that has it");
                score.leave_out(&journey.name, &reason);
            }
            None => score.add(journey, &runtime.block_on(reference_run.play(journey))?.1),
        }
    }
    Ok(())
}

fn add_saved_run(path: &Path, score: &mut Score) -> Result<(), Invalid> {
    let (folder, report) = Folder::open(path)?;
    for trial in report.trials() {
        match folder.load(&trial.subject, 1)? {
            Some((journey, transcript)) => score.add(&journey, &transcript),
            None if trial.not_run.is_some() => {
                score.leave_out(&trial.subject.journey, &trial.why())
            }
            None => score.leave_out(&trial.subject.journey, "its transcript is missing"),
        }
    }
    Ok(())
}
