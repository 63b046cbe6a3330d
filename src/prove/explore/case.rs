//! What `explore` tries, and what it takes for one cause.

use std::sync::Arc;

use fastrand::Rng;

use super::rules::RuleSet;
use super::session::{Limits, Session};
use super::{generate, shrink};
use crate::input::Invalid;
use crate::input::checks::CheckId;
use crate::input::golden::Golden;
use crate::input::journey::{self, Journey};
use crate::input::source::Source;
use crate::judge::{Finding, steady};

const SESSION_KEYS: &str =
    "about: Each action keeps the promises of a session.\nsnapshots: false\n";

pub enum Case<'a> {
    Rules(RuleSet),
    Session(Session<'a>),
}

impl<'a> Case<'a> {
    /// The same for a seed and a number, however many cases run at once.
    pub fn new(golden: &Golden, limits: &'a Limits, seed: u32, number: usize) -> Self {
        let random = &mut Rng::with_seed(u64::from(seed) << 32 | number as u64);
        if number % 2 == 1 && limits.allow_sessions() {
            let turn = seed as usize + number / 2;
            return Self::Session(Session::random(limits, turn, random));
        }
        Self::Rules(generate::rule_set(golden, limits, random))
    }

    pub fn journey(&self, golden: &Golden) -> Journey {
        match self {
            Self::Rules(rules) => rules.journey(golden),
            Self::Session(session) => parse(session).expect("a generated journey is valid"),
        }
    }

    pub fn in_words(&self) -> String {
        match self {
            Self::Rules(rules) => rules.in_words(),
            Self::Session(session) => session.in_words(),
        }
    }

    /// Cases with less in them that may have `finding` too, the boldest cuts first.
    pub fn smaller(&self, finding: &Finding) -> Vec<Self> {
        match self {
            Self::Rules(rules) => shrink::smaller(rules)
                .into_iter()
                .map(Self::Rules)
                .collect(),
            Self::Session(session) => {
                let text = session.text(SESSION_KEYS);
                let before = text.lines().take(finding.line as usize);
                let smaller = session.smaller(before).into_iter();
                // A cut may leave nothing to check.
                let valid = smaller.filter(|it| parse(it).is_ok());
                valid.map(Self::Session).collect()
            }
        }
    }
}

fn parse(session: &Session) -> Result<Journey, Invalid> {
    let source = Source::new("explored.yaml", &session.text(SESSION_KEYS));
    Ok(journey::parse(&Arc::new(source))?.remove(0))
}

/// A kind of check and what it saw, without the numbers that change as a case shrinks.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cause(String);

impl Cause {
    pub fn new(check: &CheckId, seen: &str) -> Self {
        let words = format!("{check} {}", steady(seen));
        Self(words.replace(|c: char| c.is_ascii_digit(), ""))
    }

    pub fn of(finding: &Finding) -> Self {
        Self::new(&finding.check, &finding.seen)
    }
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;
    use crate::input::needs::Need;
    use crate::prove::explore::session::MODEL;

    #[test]
    fn a_search_soon_tries_each_action() {
        let limits = Limits {
            has: Need::value_variants().iter().copied().collect(),
            defects: Default::default(),
        };
        let mut untried: Vec<_> = MODEL.actions.iter().map(|it| &it.name).collect();
        for turn in 0..MODEL.actions.len() {
            let session = Session::random(&limits, turn, &mut Rng::with_seed(turn as u64));
            untried.retain(|name| session.actions.iter().all(|(it, _)| it.name != **name));
        }
        assert_eq!(untried, [""; 0]);
    }

    #[test]
    fn each_action_makes_a_valid_journey_with_and_without_an_opening() {
        let limits = Limits {
            has: Need::value_variants().iter().copied().collect(),
            defects: Default::default(),
        };
        let mut warm = Session::open(&limits, false);
        warm.take(&MODEL.actions[0], 1);
        for start in [Session::empty(&limits), warm] {
            for (number, action) in (3..).zip(&MODEL.actions) {
                let mut session = start.clone();
                if session.allows(action) {
                    session.take(action, number);
                    parse(&session.close()).unwrap();
                }
            }
        }
    }
}
