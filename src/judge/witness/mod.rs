//! Holds what Agenta stored against what the streams showed.

mod comparisons;
mod events;
mod interactions;
mod mount;
mod openapi;
mod records;
mod runs;
mod session;
#[cfg(test)]
mod tests;
mod tokens;
mod trace;

use std::collections::BTreeSet;

use self::comparisons::Mismatch;
pub use self::comparisons::{Comparisons, Lag};
use super::examiner::Examiner;
use super::{Finding, Resolution, excuses};
use crate::input::checks::{CheckId, Planned, Question};
use crate::input::needs::{Need, Release};
use crate::input::witness::{Witness, WitnessCheck, Witnesses};
use crate::transcript::witness::{Stored, Streams};
use crate::transcript::{Conversation, Criteria, Exchange};

impl Examiner<'_> {
    pub fn witness(&mut self, planned: &Planned, check: WitnessCheck) -> Resolution {
        let (criteria, conversation) = (self.evidence.criteria, self.evidence.conversation);
        let witness = check.witness();
        if let Some(resolution) = why_not_asked(witness, criteria) {
            return resolution;
        }
        if witness.needs_a_stream() && !can_be_compared(&self.streams) {
            return self.never_played();
        }
        let Some(stored) = &conversation.stored else {
            let asked = to_ask(criteria, conversation);
            let first = WitnessCheck::all().find(|it| asked.contains(&it.witness()));
            let first = first.unwrap_or(check);
            if check != first {
                return Resolution::NotReached(CheckId::Witness(first));
            }
            let seen = "a run that ended before it had the answers";
            return Finding::blocked(planned, "what Agenta stored", seen).into();
        };
        let comparisons = &mut self.comparisons;
        let comparisons =
            comparisons.get_or_insert_with(|| compare(criteria, conversation, stored));
        comparisons.resolve(planned, check)
    }
}

/// The witnesses that a run asks after this conversation.
pub fn to_ask(criteria: &Criteria, conversation: &Conversation) -> Witnesses {
    let mut witnesses = criteria.witnesses.clone().unwrap_or_default();
    witnesses.retain(|witness| why_not_asked(*witness, criteria).is_none());
    if !can_be_compared(&Streams::of(conversation)) {
        witnesses.retain(|witness| !witness.needs_a_stream());
    }
    witnesses
}

/// What `stored` lacks that may yet come, less what a known failure says never will.
pub fn awaited(criteria: &Criteria, conversation: &Conversation, stored: &Stored) -> BTreeSet<Lag> {
    let mut comparisons = compare(criteria, conversation, stored);
    let attempt = std::slice::from_ref(conversation);
    for (check, mismatches) in comparisons.mismatches {
        let planned = Planned::new(CheckId::Witness(check), 1, Question::Witness(check));
        for mismatch in mismatches {
            let finding = mismatch.finding(&planned, check);
            if excuses::entry_for(&finding, &criteria.known, attempt).is_none() {
                comparisons.awaited.extend(mismatch.lag);
            }
        }
    }
    comparisons.awaited
}

fn why_not_asked(witness: Witness, criteria: &Criteria) -> Option<Resolution> {
    let Some(switched_on) = &criteria.witnesses else {
        return Some(Resolution::not_applicable("this run asks no witness"));
    };
    let since = witness.since();
    let is_older = |release: &Release| !release.is_at_least(&since);
    let (what, need) = if !criteria.has.contains(&Need::RealApi) {
        ("what Agenta stored".into(), Some(Need::RealApi))
    } else if switched_on.is_empty() {
        ("what Agenta stored (switched off)".into(), None)
    } else if !switched_on.contains(&witness) {
        (format!("the {witness} (switched off)"), None)
    } else if criteria.release.as_ref().is_some_and(is_older) {
        (format!("the {witness} (from {since})"), Some(Need::Release))
    } else if witness == Witness::Mount && !criteria.has.contains(&Need::Store) {
        ("the mount".into(), Some(Need::Store))
    } else {
        return None;
    };
    Some(Resolution::not_observable(&what, need))
}

/// Whether there is a stream, and the gate heard all that it meant to.
fn can_be_compared(streams: &Streams) -> bool {
    let is_lost = |exchange: &Exchange| {
        let response = &exchange.response;
        let is_unfinished = response.is_stream() && response.finish().is_none();
        let is_meant = response.was_dropped() || exchange.was_cut_by_a_fault();
        exchange.invoke().is_some()
            && !is_meant
            && (response.broke.is_some() || is_unfinished || response.may_pass())
    };
    !streams.all.is_empty() && !streams.exchanges.iter().any(is_lost)
}

fn compare(criteria: &Criteria, conversation: &Conversation, stored: &Stored) -> Comparisons {
    let (mut comparisons, streams) = (Comparisons::default(), Streams::of(conversation));
    let (sessions, nothing) = (streams.sessions(), Default::default());
    for witness in to_ask(criteria, conversation) {
        let compare_session = match witness {
            Witness::Records => records::compare,
            Witness::Interactions => interactions::compare,
            Witness::Session => session::compare,
            Witness::Mount => mount::compare,
            Witness::Trace => {
                let is_scripted = criteria.cell.is_scripted();
                trace::compare(&mut comparisons, &streams, stored, is_scripted);
                continue;
            }
            Witness::Secrets => {
                compare_secrets(&mut comparisons, stored);
                continue;
            }
            Witness::Openapi => {
                openapi::compare(&mut comparisons, stored);
                continue;
            }
        };
        if sessions.is_empty() {
            comparisons.none_applies(witness, "the journey deleted its session");
        }
        for id in &sessions {
            let session = stored.sessions.get(*id).unwrap_or(&nothing);
            compare_session(&mut comparisons, &streams, id, session);
        }
    }
    comparisons
}

fn compare_secrets(comparisons: &mut Comparisons, stored: &Stored) {
    if stored.keys == 0 {
        let why = "the gate put no key in the vault that the journey keeps to itself";
        return comparisons.does_not_apply(WitnessCheck::SecretsHidden, why);
    }
    let found = stored.leaks.iter().map(|leak| {
        Mismatch::new("no key of the vault", format!("a key in {}", leak.place))
            .with_detail(&leak.at)
    });
    comparisons.made(WitnessCheck::SecretsHidden, found);
}
