//! Known failures against findings: which are excused, and which no longer happen.

use super::check::findings_mut;
use super::{Check, Finding, Resolution, State, steady};
use crate::input::checks::{CheckId, Planned, Question};
use crate::input::journey::Journey;
use crate::input::journey::placeholders::Values;
use crate::input::known::Known;
use crate::transcript::{Conversation, Criteria};

/// What an attempt showed of an entry whose check it made.
pub struct Sighting {
    pub entry: Known,
    pub happened: bool,
    /// A run in which it no longer happens fails.
    pub is_ratchet: bool,
}

fn names(entry: &Known, finding: &Finding, attempt: &[Conversation]) -> bool {
    let has_part = |part: &String| {
        let conversation = attempt.get(finding.spot.conversation);
        let values = conversation.map(|it| Values::with_nonce(&it.nonce));
        values
            .unwrap_or_default()
            .unfill(&finding.detail)
            .contains(part)
    };
    let is_message = |message: &String| *message == steady(&finding.detail);
    entry.check == finding.check
        && (entry.seen == finding.seen || entry.seen == steady(&finding.seen))
        && entry.detail.as_ref().is_none_or(has_part)
        && entry.message.as_ref().is_none_or(is_message)
}

/// The first of `entries` that names this finding exactly.
pub fn entry_for<'a>(
    finding: &Finding,
    entries: &'a [Known],
    attempt: &[Conversation],
) -> Option<&'a Known> {
    entries.iter().find(|entry| names(entry, finding, attempt))
}

/// Marks the findings that an entry names, and no others, whatever excused them before.
pub fn excuse(checks: &mut [Check], criteria: &Criteria, attempt: &[Conversation]) {
    for finding in findings_mut(checks) {
        finding.intermittent = None;
        if finding.state.is_known() {
            finding.state = State::Broken;
        }
    }
    let (intermittent, constant): (Vec<_>, Vec<_>) =
        criteria.known.iter().partition(|it| it.intermittent);
    for entry in constant.into_iter().chain(intermittent) {
        // A witness has one `seen` for mismatches of any size, and each needs its own entry.
        let is_for_one = entry.journey.is_some() && entry.check.is_of_a_witness();
        let mut first = None;
        for finding in findings_mut(checks).filter(|it| it.state == State::Broken) {
            if !names(entry, finding, attempt) {
                continue;
            }
            let mismatch = finding.pinned_message();
            if is_for_one
                && entry.detail.is_none()
                && *first.get_or_insert(mismatch.clone()) != mismatch
            {
                continue;
            }
            if entry.intermittent {
                finding.intermittent = Some(entry.defect());
            } else if entry.journey.is_some() {
                finding.state = State::Known(entry.defect());
            } else {
                finding.state = State::KnownEverywhere(entry.defect());
            }
        }
    }
}

/// An intermittent entry has none, since a pass does not show that it is mended.
pub fn sightings(checks: &[Check], criteria: &Criteria, attempt: &[Conversation]) -> Vec<Sighting> {
    let is_decided = |it: &Finding| it.state == State::Broken || it.state.is_known();
    let mut sightings = Vec::new();
    for entry in criteria.known.iter().filter(|it| !it.intermittent) {
        let check = checks.iter().find(|it| it.id == entry.check);
        let happened = match check.map(|it| &it.resolution) {
            Some(Resolution::Held) => false,
            Some(Resolution::Unmet(findings)) if findings.iter().all(is_decided) => {
                findings.iter().any(|it| names(entry, it, attempt))
            }
            _ => continue,
        };
        if entry.can_be_missed_on(&criteria.has) {
            sightings.push(Sighting {
                entry: entry.clone(),
                happened,
                is_ratchet: entry.own || criteria.strict,
            });
        }
    }
    sightings
}

/// Adds a failed check for each of this trial's entries that must happen and did not.
/// An entry with no journey is judged over the whole run, in `report::mended`.
pub fn ratchet(
    checks: &mut Vec<Check>,
    journey: &Journey,
    criteria: &Criteria,
    attempt: &[Conversation],
) {
    checks.retain(|check| !matches!(check.id, CheckId::Known(_)));
    for sighting in sightings(checks, criteria, attempt) {
        let entry = sighting.entry;
        let mut findings = checks.iter().flat_map(Check::findings);
        let fails_otherwise = findings.any(|it| it.check == entry.check && !it.state.is_known());
        if sighting.happened || !sighting.is_ratchet || entry.journey.is_none() || fails_otherwise {
            continue;
        }
        let id = CheckId::Known(Box::new(entry.check.clone()));
        let planned = Planned::new(id.clone(), journey.name_line, Question::StillFails);
        let expected = format!("the known failure: {}", entry.reason.trim());
        let mut finding = Finding::broken(&planned, expected, "it no longer happens");
        finding.hint =
            "`accept` removes the entry, so that the defect cannot come back unseen".into();
        let resolution = finding.into();
        checks.push(Check { id, resolution });
    }
}

/// An undeclared release counts as the newest. Says so where an older one would not have failed.
pub fn hint_at_release(
    checks: &mut [Check],
    journey: &Journey,
    criteria: &Criteria,
    attempt: &[Conversation],
) {
    if criteria.release.is_some() {
        return;
    }
    let mut broken: Vec<_> = findings_mut(checks).collect();
    broken.retain(|it| it.state == State::Broken);
    let fixed_in = |finding: &Finding| {
        let entry = entry_for(finding, &criteria.known_if_older, attempt)?;
        entry.fixed.as_ref()
    };
    let fixes: Option<Vec<_>> = broken.iter().map(|finding| fixed_in(finding)).collect();
    let first_fix = fixes.into_iter().flatten().min();
    let excuse = match (first_fix, &journey.since) {
        (Some(fixed), _) => format!("this is a known failure before {fixed}"),
        (None, Some(since)) => format!("this journey is skipped before {since}"),
        (None, None) => return,
    };
    if let Some(first) = broken.first_mut() {
        first.hint = format!("{excuse}; if the deployment is older, say so with --release");
    }
}
