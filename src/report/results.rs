//! `results.json`, in the shape that Agenta's own gate writes, with our detail beside its keys.

use serde::{Serialize, Serializer};

use super::run::{by_journey, weightiest};
use super::trial::NotReached;
use super::{Declaration, Report, TrialResult};
use crate::input::cells::Cell;
use crate::input::needs::Needs;
use crate::judge::{Finding, Verdict};
use crate::table;

/// Keys and values in the order given.
struct Ordered<'a, T>(Vec<(&'a str, T)>);

#[derive(Serialize)]
struct CellJson<'a> {
    config: &'a Cell,
    journeys: Ordered<'a, JourneyJson<'a>>,
    target: &'a str,
    declared: Option<&'a Declaration>,
    cut_short: bool,
    /// The whole run's, which may fail although no journey does.
    run_verdict: Verdict,
}

/// A known failure is written as a skip: it is no pass, and fails no run.
#[derive(Serialize)]
struct JourneyJson<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    pass: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    skip: Option<bool>,
    why: String,
    verdict: Verdict,
    trials: Vec<TrialJson<'a>>,
}

#[derive(Serialize)]
struct TrialJson<'a> {
    name: String,
    verdict: Verdict,
    why: String,
    passes: usize,
    repetitions: Vec<RepetitionJson<'a>>,
}

#[derive(Serialize)]
struct RepetitionJson<'a> {
    verdict: Verdict,
    file: &'a str,
    millis: u64,
    checks_held: usize,
    not_checked_for_lack_of: Needs,
    not_reached: Vec<NotReached<'a>>,
    attempts: Vec<AttemptJson<'a>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    decisions: &'a [table::Row],
    transcript: std::path::PathBuf,
}

#[derive(Serialize)]
struct AttemptJson<'a> {
    findings: &'a [Finding],
    traces: Vec<&'a str>,
}

pub fn render(report: &Report) -> String {
    let mut cells = Vec::new();
    for results in report.by_cell() {
        let mut journeys = Vec::new();
        for cases in by_journey(results) {
            journeys.push((cases[0].subject.journey.as_str(), journey(cases)));
        }
        let config = &*results[0].subject.cell;
        let cell = CellJson {
            config,
            journeys: Ordered(journeys),
            target: &report.target,
            declared: report.declared.as_ref(),
            cut_short: report.cut_short,
            run_verdict: report.verdict(),
        };
        cells.push((config.name.as_str(), cell));
    }
    serde_json::to_string_pretty(&Ordered(cells)).expect("results are plain data") + "\n"
}

fn journey(cases: &[TrialResult]) -> JourneyJson<'_> {
    let speaker = weightiest(cases);
    let verdict = speaker.verdict();
    let (pass, skip) = match verdict {
        Verdict::Pass => (Some(true), None),
        Verdict::Fail | Verdict::Blocked => (Some(false), None),
        Verdict::Skipped | Verdict::Known => (None, Some(true)),
    };
    JourneyJson {
        pass,
        skip,
        why: speaker.why(),
        verdict,
        trials: cases.iter().map(trial).collect(),
    }
}

fn trial(result: &TrialResult) -> TrialJson<'_> {
    let mut repetitions = Vec::new();
    for (number, repetition) in (1..).zip(&result.repetitions) {
        let attempts = repetition.attempts.iter().map(|attempt| AttemptJson {
            findings: &attempt.findings,
            traces: attempt.traces().collect(),
        });
        repetitions.push(RepetitionJson {
            verdict: repetition.verdict,
            file: &repetition.source.path,
            millis: repetition.millis,
            checks_held: repetition.checks_held(),
            not_checked_for_lack_of: repetition.gaps.iter().filter_map(|gap| gap.need).collect(),
            not_reached: repetition.not_reached(),
            attempts: attempts.collect(),
            decisions: &repetition.decisions,
            transcript: result.subject.transcript(number),
        });
    }
    TrialJson {
        name: result.subject.to_string(),
        verdict: result.verdict(),
        why: result.why(),
        passes: result.passes(),
        repetitions,
    }
}

impl<T: Serialize> Serialize for Ordered<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}
