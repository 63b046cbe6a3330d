//! Known failures against findings.

use super::{Check, Finding, Resolution, State};
use crate::input::checks::CheckId;
use crate::input::journey::Journey;
use crate::input::journey::placeholders::Values;
use crate::input::known::Known;
use crate::transcript::{Conversation, Criteria};

/// The first of `entries` that names this finding exactly.
pub fn entry_for<'a>(
    finding: &Finding,
    entries: &'a [Known],
    attempt: &[Conversation],
) -> Option<&'a Known> {
    let values = match attempt.get(finding.spot.conversation) {
        Some(conversation) => Values::with_nonce(&conversation.nonce),
        None => Values::default(),
    };
    let detail = values.unfill(&finding.detail);
    entries.iter().find(|entry| {
        let is_pinned_text = entry.detail.as_ref().is_none_or(|it| detail.contains(it));
        entry.check == finding.check && entry.seen == finding.seen && is_pinned_text
    })
}

/// Marks the broken findings that an entry names.
pub fn excuse(resolution: &mut Resolution, criteria: &Criteria, attempt: &[Conversation]) {
    let Resolution::Unmet(findings) = resolution else {
        return;
    };
    for finding in findings.iter_mut().filter(|it| it.state == State::Broken) {
        if let Some(entry) = entry_for(finding, &criteria.known, attempt) {
            finding.state = match entry.journey {
                Some(_) => State::Known(entry.reason.clone()),
                None => State::KnownEverywhere(entry.reason.clone()),
            };
        }
    }
}

/// The entries whose failure must show in each run of their journey.
pub fn expected_failures(criteria: &Criteria) -> Vec<&CheckId> {
    let mut ids = Vec::new();
    for entry in &criteria.known {
        if entry.journey.is_some() && !entry.intermittent && !ids.contains(&&entry.check) {
            ids.push(&entry.check);
        }
    }
    ids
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
    let mut broken = Vec::new();
    for check in checks {
        if let Resolution::Unmet(findings) = &mut check.resolution {
            broken.extend(findings.iter_mut().filter(|it| it.state == State::Broken));
        }
    }
    let fixed_in = |finding: &Finding| {
        let entry = entry_for(finding, &criteria.known_if_older, attempt)?;
        entry.fixed.as_ref()
    };
    let fixes: Option<Vec<_>> = broken.iter().map(|finding| fixed_in(finding)).collect();
    let excuse = match (
        fixes.and_then(|fixes| fixes.into_iter().min()),
        &journey.since,
    ) {
        (Some(fixed), _) => format!("this is a known failure before {fixed}"),
        (None, Some(since)) => format!("this journey is skipped before {since}"),
        (None, None) => return,
    };
    if let Some(first) = broken.first_mut() {
        first.hint = format!("{excuse}; if the deployment is older, say so with --release");
    }
}
