//! Judges a saved run again, with no network.

use std::path::Path;
use std::sync::Arc;

use crate::input::Invalid;
use crate::input::golden::Golden;
use crate::input::journey::Journey;
use crate::input::source::Source;
use crate::input::suite::read_snapshots;
use crate::judge::{Verdict, judge};
use crate::report::{Exit, Folder, NotRun, Repetition, Subject, terminal};
use crate::transcript::Transcript;

/// The saved snapshots and golden table are used, unless others are given.
pub fn replay(
    path: &Path,
    snapshots: Option<&Path>,
    golden: Option<&Path>,
) -> Result<Exit, Invalid> {
    let golden = golden
        .map(|path| Golden::parse(&Source::read(path)?))
        .transpose()?
        .map(Arc::new);
    let (folder, mut report) = Folder::open(path)?;
    report.target = format!("a saved run of {}", report.target);
    let progress = terminal::Progress::begin(&report, Some(path), true);
    for outcome in &mut report.outcomes {
        let planned = outcome
            .not_run
            .take_if(|not_run| not_run.is_pending())
            .is_some()
            || outcome.not_run.is_none();
        for repetition in 1..=report.repeat {
            let Some((journey, mut transcript)) =
                load_transcript(&folder, &outcome.subject, repetition)?
            else {
                let reason = "its transcript is missing".to_owned();
                outcome.not_run = outcome.not_run.take().or(planned.then_some(NotRun {
                    verdict: Verdict::Blocked,
                    reason,
                }));
                break;
            };
            let criteria = &mut transcript.criteria;
            criteria.golden = golden.clone().unwrap_or(criteria.golden.clone());
            if snapshots.is_some() {
                criteria.snapshots =
                    Some(read_snapshots(snapshots, criteria.cell.harness, &journey)?);
            }
            outcome.played.push(Repetition::new(
                &journey,
                &transcript,
                judge(&journey, &transcript),
            ));
        }
        progress.finished(outcome);
    }
    terminal::close(&report, None);
    Ok(report.exit())
}

/// A saved transcript with the journey that it holds. `None` if the trial left none.
pub fn load_transcript(
    folder: &Folder,
    subject: &Subject,
    repetition: u16,
) -> Result<Option<(Journey, Transcript)>, Invalid> {
    let Some(transcript) = folder.read_transcript(subject, repetition)? else {
        return Ok(None);
    };
    let journey = transcript.journey()?;
    if (&journey.name, &journey.case) != (&subject.journey, &subject.case) {
        return Err(format!("the transcript of {subject} holds {}", journey.id()).into());
    }
    Ok(Some((journey, transcript)))
}
