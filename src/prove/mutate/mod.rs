//! `mutate`: damages passing transcripts one way at a time, and lists what still passes.

mod damage;
mod frames;
mod snapshots;
mod witness;

use std::path::{Path, PathBuf};

use self::damage::Mutant;
use super::rehearsal::Rehearsal;
use crate::input::Invalid;
use crate::input::journey::Journey;
use crate::input::suite::{Files, Suite};
use crate::judge::{Verdict, judge, judge_attempt};
use crate::output::console;
use crate::output::escape::count;
use crate::report::{Exit, Folder};
use crate::run;
use crate::transcript::{Conversation, Criteria, Transcript};

#[derive(clap::Args)]
#[group(id = "mutate-options")]
pub struct Options {
    /// Saved runs [default: play the journeys on the reference stack]
    run_dirs: Vec<PathBuf>,
    #[command(flatten)]
    files: Files,
}

#[derive(Default)]
struct Score {
    transcripts: usize,
    not_passing: usize,
    mutants: usize,
    survivors: usize,
    snapshots: snapshots::Worth,
}

pub fn mutate(options: &Options) -> Result<Exit, Invalid> {
    let mut score = Score::default();
    for path in &options.run_dirs {
        saved(path, &mut score)?;
    }
    if options.run_dirs.is_empty() {
        let (suite, runtime) = (Suite::load(&options.files)?, run::runtime());
        let rehearsal = Rehearsal::new(&suite.golden, None)?;
        for journey in suite
            .journeys
            .iter()
            .filter(|journey| rehearsal.can_play(journey))
        {
            score.add(journey, runtime.block_on(rehearsal.play(journey))?.1);
        }
    }
    let all_fail_alone = score.snapshots.tell();
    let Score {
        transcripts,
        not_passing,
        mutants,
        survivors,
        ..
    } = score;
    console::out(&format!(
        "agenta-gate: {} among {} of {}; {not_passing} left out for not passing",
        count(survivors, "survivor"),
        count(mutants, "mutant"),
        count(transcripts, "transcript"),
    ));
    Ok(match (survivors, mutants) {
        (_, 0) => Exit::Blocked,
        (0, _) if all_fail_alone => Exit::Passed,
        _ => Exit::Failed,
    })
}

fn saved(path: &Path, score: &mut Score) -> Result<(), Invalid> {
    let (folder, report) = Folder::open(path)?;
    for outcome in &report.outcomes {
        if let Some((journey, transcript)) = folder.load(&outcome.subject, 1)? {
            score.snapshots.add(&journey, &transcript);
            score.add(&journey, transcript);
        }
    }
    Ok(())
}

impl Score {
    fn add(&mut self, journey: &Journey, mut transcript: Transcript) {
        let saved = transcript.criteria;
        transcript.criteria = Criteria::bare(saved.cell, saved.golden, saved.has);
        // The mutants are judged on the traffic, so their original must be too.
        transcript.judgements.clear();
        let passes = judge(journey, &transcript)
            .last()
            .is_some_and(|it| it.verdict == Verdict::Pass);
        let Some(attempt) = transcript.attempts.pop().filter(|_| passes) else {
            self.not_passing += 1;
            return;
        };
        self.transcripts += 1;
        // A bug that damages a stream may damage its records alike, so no witness may catch these.
        let mut criteria = transcript.criteria;
        let mutants = damage::mutants(journey, &criteria, &attempt[0]);
        self.try_all(mutants, journey, &criteria, &attempt);

        criteria.witnesses = saved.witnesses;
        criteria.release = saved.release;
        criteria.known = saved.known;
        criteria.known.retain(|entry| entry.journey.is_none());
        let judgement = judge_attempt(journey, &criteria, &attempt);
        if judgement.verdict == Verdict::Pass {
            let mutants = witness::mutants(&attempt[0], &judgement, journey.name_line);
            self.try_all(mutants, journey, &criteria, &attempt);
        }
    }

    fn try_all(
        &mut self,
        mutants: Vec<Mutant>,
        journey: &Journey,
        criteria: &Criteria,
        attempt: &[Conversation],
    ) {
        for mutant in mutants {
            self.mutants += 1;
            let mut damaged = attempt.to_vec();
            (mutant.apply)(&mut damaged[0]);
            if judge_attempt(journey, criteria, &damaged).verdict == Verdict::Pass {
                self.survivors += 1;
                console::out(&format!(
                    "{}::{} still passes with {}\n{}\n     | caught by: {}\n",
                    criteria.cell.name,
                    journey.id(),
                    mutant.damage,
                    journey.source.excerpt(mutant.line),
                    mutant.remedy,
                ));
            }
        }
    }
}
