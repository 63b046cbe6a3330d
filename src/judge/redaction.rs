//! Redaction comes after the judge, and never changes a verdict, live or in `replay`.
//!
//! Nearly always the redacted transcript is judged as the live one was. Where it is not, because a
//! check is about a secret's own text, the live judgements are saved in it.

use std::mem::{discriminant, take};

use super::check::findings_mut;
use super::verdict::{fold, judge};
use super::{Check, Judgement, excuses};
use crate::input::checks::CheckId;
use crate::input::journey::Journey;
use crate::output::secrets::Secrets;
use crate::transcript::{self, Transcript};

/// A trial that `journey` has just played, as it may be saved and shown.
pub fn redact(
    journey: &Journey,
    transcript: Transcript,
    mut live: Vec<Judgement>,
) -> (Transcript, Vec<Judgement>) {
    let secrets = transcript::secrets_of(transcript.attempts.iter().flatten());
    let (mut transcript, had_secrets) = transcript::redact(transcript, &secrets);
    if !had_secrets {
        return (transcript, live);
    }
    let mut redacted_journey = None;
    if transcript.journey.text != journey.source.text {
        redacted_journey = transcript.journey().ok();
    }
    let journey = redacted_journey.as_ref().unwrap_or(journey);
    let again = judge(journey, &transcript);

    let mut pairs = live.iter().zip(&again);
    if live.len() == again.len() && pairs.all(|(live, again)| are_alike(live, again)) {
        return (transcript, again);
    }
    for (index, judgement) in live.iter_mut().enumerate() {
        // A normal form holds no secret, so that check is the same on the redacted transcript.
        judgement.checks.retain(|it| it.id != CheckId::Snapshot);
        redact_findings(judgement, again.get(index), &secrets);
        let saved = serde_json::to_value(judgement).expect("a judgement is plain data");
        transcript.judgements.push(saved);
    }
    let judgements = judge(journey, &transcript);
    (transcript, judgements)
}

/// The live judgements, where the transcript holds them, in line with its known failures. `replay`
/// may have changed those, and an entry that was copied from a report names the redacted text.
pub fn saved(journey: &Journey, transcript: &Transcript) -> Vec<Judgement> {
    let saved = transcript.judgements.clone().into();
    let mut judgements: Vec<Judgement> = serde_json::from_value(saved).unwrap_or_default();
    for (judgement, attempt) in judgements.iter_mut().zip(&transcript.attempts) {
        let checks = &mut judgement.checks;
        excuses::excuse(checks, &transcript.criteria, attempt);
        excuses::ratchet(checks, journey, &transcript.criteria, attempt);
        judgement.verdict = fold(checks);
    }
    judgements
}

fn are_alike(one: &Judgement, other: &Judgement) -> bool {
    let outline = |check: &Check| {
        let states = check.findings().iter().map(|it| discriminant(&it.state));
        let states: Vec<_> = states.collect();
        (check.id.clone(), discriminant(&check.resolution), states)
    };
    let outlines = one.checks.iter().map(outline);
    outlines.eq(other.checks.iter().map(outline))
}

fn redact_findings(live: &mut Judgement, again: Option<&Judgement>, secrets: &Secrets) {
    for finding in findings_mut(&mut live.checks) {
        // Evidence may show a secret in pieces, which only the transcript's redaction finds.
        let mut others = again.into_iter().flat_map(Judgement::findings);
        if let Some(same) = others.find(|it| it.check == finding.check && it.spot == finding.spot) {
            finding.detail.clone_from(&same.detail);
        }
        let texts = [
            &mut finding.expected,
            &mut finding.seen,
            &mut finding.detail,
            &mut finding.hint,
        ];
        for text in texts.into_iter().chain(&mut finding.spot.call) {
            secrets.text(text);
        }
    }
    (live.checks, _) = Secrets::held_keys().data(take(&mut live.checks));
}
