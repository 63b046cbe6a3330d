//! Holds what Agenta stored against what the streams showed.

mod events;
mod interactions;
mod mount;
mod records;
mod runs;
mod session;
mod testimony;
#[cfg(test)]
mod tests;
mod tokens;
mod trace;

use std::collections::BTreeMap;

use self::testimony::{Mismatch, Testimony};
use super::examiner::Examiner;
use super::{Finding, Resolution, excuses};
use crate::input::checks::{CheckId, Planned, Question};
use crate::input::needs::{Need, Release};
use crate::input::witness::{Witness, WitnessCheck, Witnesses};
use crate::transcript::witness::{Stored, Streams};
use crate::transcript::{Break, Conversation, Criteria, Exchange};

/// What the witnesses say of one conversation. Each is heard once, for all of its checks.
#[derive(Default)]
pub struct Heard<'a> {
    streams: Option<Streams<'a>>,
    testimonies: BTreeMap<Witness, Testimony>,
}

impl Examiner<'_> {
    pub fn witness(&mut self, planned: &Planned, check: WitnessCheck) -> Resolution {
        let (criteria, conversation) = (self.evidence.criteria, self.evidence.conversation);
        let witness = check.witness();
        if let Some(resolution) = why_not_asked(witness, criteria) {
            return resolution;
        }
        let streams = self
            .heard
            .streams
            .get_or_insert_with(|| Streams::of(conversation));
        if witness != Witness::Secrets && !can_be_compared(streams) {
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
        let testimony = self.heard.testimonies.entry(witness);
        let testimony = testimony.or_insert_with(|| hear(witness, criteria, streams, stored));
        testimony.resolve(planned, check)
    }
}

/// The witnesses that a run asks after this conversation.
pub fn to_ask(criteria: &Criteria, conversation: &Conversation) -> Witnesses {
    let mut witnesses = criteria.witnesses.clone().unwrap_or_default();
    witnesses.retain(|witness| why_not_asked(*witness, criteria).is_none());
    if !can_be_compared(&Streams::of(conversation)) {
        witnesses.retain(|witness| *witness == Witness::Secrets);
    }
    witnesses
}

/// The witnesses that still lack something which may yet come.
#[derive(Debug, Default, PartialEq)]
pub struct Awaited {
    pub witnesses: Witnesses,
    /// The known-failures file names all that they lack.
    pub is_all_known: bool,
}

pub fn awaited(criteria: &Criteria, conversation: &Conversation, stored: &Stored) -> Awaited {
    let streams = Streams::of(conversation);
    let mut awaited = Awaited {
        witnesses: Witnesses::new(),
        is_all_known: true,
    };
    for witness in to_ask(criteria, conversation) {
        let testimony = hear(witness, criteria, &streams, stored);
        for mismatch in testimony
            .mismatches
            .iter()
            .filter(|mismatch| mismatch.may_be_lag)
        {
            let id = CheckId::Witness(mismatch.check);
            let finding = mismatch.finding(&Planned::new(id, 1, Question::Witness(mismatch.check)));
            let attempt = std::slice::from_ref(conversation);
            awaited.is_all_known &=
                excuses::entry_for(&finding, &criteria.known, attempt).is_some();
            awaited.witnesses.insert(witness);
        }
    }
    awaited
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
        let is_unfinished = response.is_stream() && response.frames_of("finish").next().is_none();
        let met_an_obstacle = response.obstacle().is_some_and(|it| it.passing);
        let is_meant = response.broke == Some(Break::Dropped);
        exchange.invoke().is_some()
            && !is_meant
            && (response.broke.is_some() || is_unfinished || met_an_obstacle)
    };
    !streams.all.is_empty() && !streams.exchanges.iter().any(is_lost)
}

fn hear(witness: Witness, criteria: &Criteria, streams: &Streams, stored: &Stored) -> Testimony {
    let mut testimony = Testimony::default();
    let is_scripted = criteria.cell.is_scripted();
    match witness {
        Witness::Trace => trace::hear(&mut testimony, streams, stored, is_scripted),
        Witness::Secrets => hear_secrets(&mut testimony, stored),
        _ if streams.sessions().is_empty() => {
            testimony.does_not_apply(witness, "the journey deleted its session");
        }
        _ => {}
    }
    for id in streams.sessions() {
        let nothing = Default::default();
        let session = stored.sessions.get(id).unwrap_or(&nothing);
        match witness {
            Witness::Records => records::hear(&mut testimony, streams, id, session),
            Witness::Interactions => interactions::hear(&mut testimony, streams, id, session),
            Witness::Session => session::hear(&mut testimony, streams, id, session),
            Witness::Mount => mount::hear(&mut testimony, streams, id, session),
            Witness::Trace | Witness::Secrets => {}
        }
    }
    testimony
}

fn hear_secrets(testimony: &mut Testimony, stored: &Stored) {
    if stored.keys == 0 {
        let why = "the gate put no key in the vault that the journey keeps to itself";
        testimony.does_not_apply(Witness::Secrets, why);
    }
    for leak in &stored.leaks {
        let (expected, seen) = ("no key of the vault", format!("a key in {}", leak.place));
        let mismatch = Mismatch::new(WitnessCheck::SecretsHidden, expected, seen);
        testimony.add(mismatch.with_detail(&leak.at));
    }
}
