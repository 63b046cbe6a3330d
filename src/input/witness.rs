//! The witnesses: the other places in which Agenta tells of a conversation, and their checks.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use super::needs::Release;
use super::{suggest, word};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Witness {
    Records,
    Interactions,
    Session,
    Trace,
    Mount,
    Secrets,
    Openapi,
}

pub type Witnesses = BTreeSet<Witness>;

impl Witness {
    pub fn checks(self) -> impl Iterator<Item = WitnessCheck> {
        WitnessCheck::all().filter(move |check| check.witness() == self)
    }

    /// The others ask nothing of their own, and look at the answers that were given anyway.
    pub fn needs_a_stream(self) -> bool {
        !matches!(self, Self::Secrets | Self::Openapi)
    }

    /// The first release whose API can be asked. It is never the release that mended a bug, since
    /// that would hide the bug.
    pub fn since(self) -> Release {
        let release = match self {
            // It brought the list of sessions, the records' turns and the cards' verdicts.
            Self::Records | Self::Interactions | Self::Session => "v0.106.0",
            Self::Trace | Self::Mount | Self::Secrets | Self::Openapi => "v0.105.0",
        };
        release.parse().expect("these are releases")
    }
}

impl fmt::Display for Witness {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&word(self))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum WitnessCheck {
    RecordsStored,
    RecordsMessages,
    RecordsCalls,
    RecordsCards,
    RecordsEndings,
    RecordsOrder,
    InteractionsStored,
    InteractionsSettled,
    SessionListed,
    SessionName,
    SessionEnded,
    TraceStored,
    TraceOutput,
    TraceFiled,
    TraceCalls,
    TraceTokens,
    TraceTotal,
    MountFiles,
    SecretsHidden,
    OpenapiAnswers,
}

/// A witness's first check is that it has anything to say. Its others depend on that one.
const CHECKS: [(WitnessCheck, Witness, &str); 20] = {
    use {Witness::*, WitnessCheck::*};
    [
        (RecordsStored, Records, "stored"),
        (RecordsMessages, Records, "messages"),
        (RecordsCalls, Records, "calls"),
        (RecordsCards, Records, "cards"),
        (RecordsEndings, Records, "endings"),
        (RecordsOrder, Records, "order"),
        (InteractionsStored, Interactions, "stored"),
        (InteractionsSettled, Interactions, "settled"),
        (SessionListed, Session, "listed"),
        (SessionName, Session, "name"),
        (SessionEnded, Session, "ended"),
        (TraceStored, Trace, "stored"),
        (TraceOutput, Trace, "output"),
        (TraceFiled, Trace, "filed"),
        (TraceCalls, Trace, "calls"),
        (TraceTokens, Trace, "tokens"),
        (TraceTotal, Trace, "total"),
        (MountFiles, Mount, "files"),
        (SecretsHidden, Secrets, "hidden"),
        (OpenapiAnswers, Openapi, "answers"),
    ]
};

impl WitnessCheck {
    pub fn all() -> impl Iterator<Item = Self> {
        CHECKS.iter().map(|(check, ..)| *check)
    }

    pub fn witness(self) -> Witness {
        CHECKS[self as usize].1
    }
}

impl fmt::Display for WitnessCheck {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (_, witness, name) = CHECKS[*self as usize];
        write!(formatter, "{witness}.{name}")
    }
}

impl FromStr for WitnessCheck {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some(check) = Self::all().find(|check| check.to_string() == text) {
            return Ok(check);
        }
        let ids: Vec<_> = Self::all().map(|check| check.to_string()).collect();
        let hint = suggest(text, ids.iter().map(String::as_str));
        Err(format!("no check is named `{text}`{hint}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_check_has_its_own_row_and_reads_back() {
        for (index, check) in WitnessCheck::all().enumerate() {
            assert_eq!(check as usize, index);
            assert_eq!(check.to_string().parse(), Ok(check));
        }
        let error = "records.call".parse::<WitnessCheck>().unwrap_err();
        assert!(error.contains("did you mean `records.calls`?"), "{error}");
    }
}
