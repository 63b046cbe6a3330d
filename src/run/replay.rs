//! Judges a saved run again, with no network.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::input::Invalid;
use crate::input::journey::Journey;
use crate::input::needs::Need;
use crate::input::suite::{Files, Suite};
use crate::judge::{Verdict, judge};
use crate::report::terminal::{self, Progress};
use crate::report::{Exit, Folder, NotRun, Repetition, Report};
use crate::snapshot::{self, Standards};
use crate::transcript::Criteria;

#[derive(clap::Args)]
pub struct Replay {
    /// The run's folder
    run_dir: PathBuf,
    #[command(flatten)]
    files: Files,
}

/// What the next run would read from a file is read from it. The rest is as the run saved it.
pub fn replay(options: &Replay) -> Result<Exit, Invalid> {
    let files = &options.files;
    let suite = Suite::load_for_saved_run(files)?;
    let has_known_files = !files.known_files().is_empty();
    let snapshots = |is_real| snapshot::Folder::open(&suite.snapshots, is_real);
    let standards = [snapshots(false)?, snapshots(true)?]
        .map(|folder| (!folder.is_empty()).then_some(Standards::Own(folder)));
    let (_, mut report) = judge_again(&options.run_dir, |journey, criteria| {
        if files.golden_file().is_some() || files.frames_file().is_some() {
            criteria.golden = suite.golden.clone();
        }
        let is_real = criteria.has.contains(&Need::RealService);
        if let Some(standards) = &standards[usize::from(is_real)] {
            criteria.snapshot = standards.of_trial(&criteria.cell, journey)?;
        }
        if has_known_files {
            criteria.known.clear();
            criteria.known_if_older.clear();
            criteria.add_known(journey, &suite.known);
        }
        Ok(())
    })?;
    for result in &mut report.results {
        if let Some(reason) = suite.why_switched_off(&result.subject.journey) {
            let verdict = Verdict::Skipped;
            result.not_run = Some(NotRun { verdict, reason });
            result.repetitions.clear();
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

/// A saved run to compare with: its verdicts, and its conversations in the place of snapshots.
pub fn baseline(path: &Path) -> Result<(Report, Standards), Invalid> {
    let (folder, report) = judge_again(path, |_, criteria| {
        criteria.snapshot = None;
        Ok(())
    })?;
    let mut forms = BTreeMap::new();
    for result in report.trials().filter(|it| it.verdict() <= Verdict::Known) {
        if let Some(number) = result.decisive_number()
            && let Some(transcript) = folder.read_transcript(&result.subject, number)?
            && let Some(form) =
                snapshot::normal_form(transcript.last_attempt(), &transcript.criteria.cell)
        {
            forms.insert(result.subject.to_string(), form);
        }
    }
    Ok((report, Standards::of_run(forms)))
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
                let missing = NotRun::from("its transcript is missing".to_owned());
                result.not_run.get_or_insert(missing);
                break;
            };
            let saved = transcript.criteria.clone();
            adjust(&journey, &mut transcript.criteria)?;
            if !transcript.judgements.is_empty() && !ask_the_same(&saved, &transcript.criteria) {
                return Err(format!(
                    "redaction took from {} what its checks look at, so it cannot be judged \
                    against another table",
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

/// Whether the two differ in their known failures and their snapshot at most.
fn ask_the_same(one: &Criteria, other: &Criteria) -> bool {
    let mut other = other.clone();
    other.snapshot.clone_from(&one.snapshot);
    other.known.clone_from(&one.known);
    other.known_if_older.clone_from(&one.known_if_older);
    serde_json::json!(one) == serde_json::json!(other)
}
