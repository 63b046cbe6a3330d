//! Judges a saved run again, with no network.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::input::Invalid;
use crate::input::golden::Golden;
use crate::input::journey::Journey;
use crate::input::known;
use crate::input::source::Source;
use crate::judge::{Verdict, judge};
use crate::report::terminal::{self, Progress};
use crate::report::{Exit, Folder, NotRun, Repetition, Report};
use crate::transcript::Criteria;

#[derive(clap::Args)]
pub struct Replay {
    /// The run's folder
    run_dir: PathBuf,
    /// Compare with the snapshots in this folder, not the saved ones
    #[arg(long, env = "GATE_SNAPSHOTS", value_name = "DIR")]
    snapshots: Option<PathBuf>,
    /// Check against this table, not the saved one
    #[arg(long, env = "GATE_GOLDEN", value_name = "FILE")]
    golden: Option<PathBuf>,
    /// Excuse by the known failures in this file, not the saved ones
    #[arg(long, value_name = "FILE")]
    known: Option<PathBuf>,
    /// Excuse by these known failures too
    #[arg(long, value_name = "FILE")]
    add_known: Vec<PathBuf>,
}

pub fn replay(options: &Replay) -> Result<Exit, Invalid> {
    let mut golden = None;
    if let Some(path) = &options.golden {
        golden = Some(Arc::new(Golden::parse(&Source::read(path)?)?));
    }
    let mut entries = Vec::new();
    for path in options.known.iter().chain(&options.add_known) {
        entries.extend(known::read(&Source::read(path)?)?);
    }

    let (_, mut report) = judge_again(&options.run_dir, |journey, criteria| {
        if let Some(golden) = &golden {
            criteria.golden = golden.clone();
        }
        if let Some(folder) = &options.snapshots {
            super::snapshots::replace(criteria, journey, folder)?;
        }
        if options.known.is_some() {
            criteria.known.clear();
            criteria.known_if_older.clear();
        }
        criteria.add_known(journey, &entries);
        Ok(())
    })?;

    if let Some(folder) = &options.snapshots {
        for repetition in report.decisive() {
            super::snapshots::offer(folder, &repetition.snapshots)?;
        }
    }
    report.target = format!("a saved run of {}", report.target);
    let progress = Progress::begin(&report, Some(&options.run_dir), true);
    for result in report.trials() {
        progress.finished(result);
    }
    terminal::close(&report, None);
    Ok(report.exit())
}

/// A saved run with its verdicts. `adjust` may change what each transcript is judged against.
pub fn judge_again(
    path: &Path,
    adjust: impl Fn(&Journey, &mut Criteria) -> Result<(), Invalid>,
) -> Result<(Folder, Report), Invalid> {
    let (folder, mut report) = Folder::open(path)?;
    for result in &mut report.results {
        // A run that was killed has transcripts of trials that its manifest still waits for.
        result.not_run.take_if(|not_run| not_run.is_pending());
        for repetition in 1..=report.repeat {
            let Some((journey, mut transcript)) = folder.load(&result.subject, repetition)? else {
                result.not_run.get_or_insert(NotRun {
                    verdict: Verdict::Blocked,
                    reason: "its transcript is missing".into(),
                });
                break;
            };
            let saved = transcript.criteria.clone();
            adjust(&journey, &mut transcript.criteria)?;
            if !transcript.judgements.is_empty() && !ask_the_same(&saved, &transcript.criteria) {
                return Err(format!(
                    "redaction took from {} what its checks look at, so it cannot be judged \
                    against other snapshots or another table",
                    result.subject
                )
                .into());
            }
            let judgements = judge(&journey, &transcript);
            result
                .repetitions
                .push(Repetition::new(&journey, &transcript, judgements));
        }
    }
    Ok((folder, report))
}

/// Whether the two differ in their known failures at most.
fn ask_the_same(one: &Criteria, other: &Criteria) -> bool {
    let mut other = other.clone();
    other.known.clone_from(&one.known);
    other.known_if_older.clone_from(&one.known_if_older);
    serde_json::json!(one) == serde_json::json!(other)
}
