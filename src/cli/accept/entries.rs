//! Finds the narrowest entries that excuse a trial, and proves on its transcripts that they do.

use crate::input::Invalid;
use crate::input::checks::CheckId;
use crate::input::journey::Journey;
use crate::input::known::Known;
use crate::input::needs::Needs;
use crate::judge::{Finding, Judgement, State, Verdict, judge};
use crate::report::causes::steady_message;
use crate::report::{Folder, TrialResult};
use crate::transcript::Transcript;

pub fn narrowest(
    folder: &Folder,
    trial: &TrialResult,
    reason: &str,
) -> Result<Vec<Known>, Invalid> {
    let mut repetitions = Vec::new();
    for (number, _) in (1..).zip(&trial.repetitions) {
        repetitions.extend(folder.load(&trial.subject, number)?);
    }

    let mut entries: Vec<Known> = Vec::new();
    for (journey, transcript) in &repetitions {
        for finding in broken(&judged(journey, transcript, &[])) {
            if finding.check.can_be_excused() {
                add(&mut entries, entry(finding, journey, transcript, reason));
            }
        }
    }
    for (journey, transcript) in &repetitions {
        // Snapshots are compared once the rest is excused, and only then show what it spoils.
        for finding in broken(&judged(journey, transcript, &entries)) {
            if let CheckId::Snapshot(view) = finding.check {
                for entry in entries
                    .iter_mut()
                    .filter(|it| !it.snapshots.contains(&view))
                {
                    entry.snapshots.push(view);
                }
            }
        }
        let unexcused = judged(journey, transcript, &[]);
        for entry in &mut entries {
            entry.intermittent |= unexcused.has_held(&entry.check);
        }
    }

    for (journey, transcript) in &repetitions {
        let judgement = judged(journey, transcript, &entries);
        if judgement.verdict > Verdict::Known {
            return Err(format!("{}: {}", trial.subject, what_remains(&judgement)).into());
        }
    }
    Ok(entries)
}

/// Adds an entry, or its case to one that is otherwise the same.
pub fn add(entries: &mut Vec<Known>, new: Known) {
    let key = |it: &Known| {
        (
            it.journey.clone(),
            it.check.clone(),
            it.seen.clone(),
            it.detail.clone(),
        )
    };
    let is_alike = |it: &&mut Known| {
        key(it) == key(&new) && it.snapshots == new.snapshots && it.intermittent == new.intermittent
    };
    let Some(entry) = entries.iter_mut().find(is_alike) else {
        entries.push(new);
        return;
    };
    for case in new.cases {
        if !entry.cases.contains(&case) {
            entry.cases.push(case);
        }
    }
}

fn entry(finding: &Finding, journey: &Journey, transcript: &Transcript, reason: &str) -> Known {
    Known {
        journey: Some(journey.name.clone()),
        cases: journey.case.iter().cloned().collect(),
        check: finding.check.clone(),
        seen: finding.seen.clone(),
        detail: steady_message(finding),
        snapshots: Vec::new(),
        reason: reason.to_owned(),
        since: transcript.criteria.release.clone(),
        fixed: None,
        unless: Needs::new(),
        intermittent: false,
        trials: Vec::new(),
        link: None,
        retired: false,
        accepted: None,
        own: false,
    }
}

/// The last attempt's judgement, had the run known `entries` too.
fn judged(journey: &Journey, transcript: &Transcript, entries: &[Known]) -> Judgement {
    let mut transcript = transcript.clone();
    transcript.criteria.known.extend_from_slice(entries);
    let last = judge(journey, &transcript).pop();
    last.expect("the judge gives every trial a judgement")
}

fn broken(judgement: &Judgement) -> impl Iterator<Item = &Finding> {
    judgement.findings().filter(|it| it.state == State::Broken)
}

fn what_remains(judgement: &Judgement) -> String {
    let Some(finding) = judgement.findings().find(|it| !it.state.is_known()) else {
        return "a known failure would leave it blocked".into();
    };
    let remedy = match finding.check {
        CheckId::Payload(_) | CheckId::Snapshot(_) => "; `cargo insta review` accepts a snapshot",
        _ => "",
    };
    format!(
        "no known failure can excuse {}{remedy}",
        finding.line_of_text()
    )
}
