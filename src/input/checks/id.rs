//! A check's stable id, such as `step2.outcome`.

use std::fmt;
use std::str::FromStr;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::input::needs::Need;
use crate::input::witness::{Witness, WitnessCheck};
use crate::input::{named, word};

/// Steps and turns are numbered from 1.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ValueEnum)]
#[serde(try_from = "String", into = "String")]
pub enum CheckId {
    /// What a step of the journey states.
    #[value(skip)]
    Step(usize, StepCheck),
    /// What holds for every turn, whatever the journey says.
    #[value(skip)]
    Turn(usize, TurnCheck),
    /// The scripted model understood the prompt.
    #[value(name = "model.version")]
    ModelVersion,
    /// The tap gave each invoke's `/run` payload.
    Tap,
    /// The transcript goes as far as the journey does.
    Transcript,
    /// No conversation saw another's nonce.
    Isolation,
    /// The whole conversation is as its snapshot has it.
    Snapshot,
    /// What Agenta stored agrees with the streams.
    #[value(skip)]
    Witness(WitnessCheck),
    /// Nothing went unchecked for lack of a need that `--require` names.
    #[value(skip)]
    Require(Need),
    /// The known failure of this check still happens.
    #[value(skip)]
    Known(Box<CheckId>),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum StepCheck {
    Call,
    Card,
    Outcome,
    Output,
    Reply,
    OrReply,
    Error,
    Refused,
    Message,
    Status,
    /// The first `save` of a name makes a workflow, a variant and a seed commit.
    Workflow,
    Variant,
    Seed,
    Told,
    Stopped,
    Sweep,
    /// The API is asked for an id before the step that uses it.
    #[value(name = "find.turn")]
    FindTurn,
    #[value(name = "find.card")]
    FindCard,
    #[value(name = "find.mount")]
    FindMount,
    /// Of a message's file with this number.
    #[value(skip)]
    Upload(usize),
    /// These four hold the JSON pointer that they look at.
    #[value(skip)]
    Sent(String),
    #[value(skip)]
    Run(String),
    #[value(skip)]
    Frames(String),
    #[value(skip)]
    Json(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum TurnCheck {
    Status,
    Stream,
    End,
    Calls,
    Offered,
    #[value(name = "run.tools")]
    RunTools,
    #[value(name = "run.permissions")]
    RunPermissions,
    #[value(name = "run.once")]
    RunOnce,
}

impl CheckId {
    /// Whether it holds what Agenta stored against the stream, in every conversation.
    pub fn is_of_a_witness(&self) -> bool {
        matches!(self, Self::Witness(_))
    }

    pub fn is_of_a_snapshot(&self) -> bool {
        *self == Self::Snapshot
    }

    /// Whether a known failure may name it. A fault of the set-up or a leak is never excused.
    pub fn can_be_excused(&self) -> bool {
        matches!(self, Self::Step(..) | Self::Turn(..)) || self.is_of_a_witness()
    }
}

impl fmt::Display for CheckId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Step(step, check) => write!(formatter, "step{step}.{check}"),
            Self::Turn(turn, check) => write!(formatter, "turn{turn}.{}", word(check)),
            Self::Witness(check) => check.fmt(formatter),
            Self::Require(need) => write!(formatter, "require.{need}"),
            Self::Known(check) => write!(formatter, "known.{check}"),
            other => formatter.write_str(&word(other)),
        }
    }
}

impl fmt::Display for StepCheck {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Upload(file) => write!(formatter, "upload/{file}"),
            Self::Sent(pointer) => write!(formatter, "sent{pointer}"),
            Self::Run(pointer) => write!(formatter, "run{pointer}"),
            Self::Frames(pointer) => write!(formatter, "frames{pointer}"),
            Self::Json(pointer) => write!(formatter, "json{pointer}"),
            other => formatter.write_str(&word(other)),
        }
    }
}

impl FromStr for CheckId {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (group, name) = text.split_once('.').unwrap_or((text, ""));
        let number = |prefix| group.strip_prefix(prefix)?.parse::<usize>().ok();
        if let Some(step) = number("step") {
            return Ok(Self::Step(step, name.parse()?));
        }
        if let Some(turn) = number("turn") {
            return Ok(Self::Turn(turn, named("check", name)?));
        }
        match group {
            "require" => Need::from_str(name, false).map(Self::Require),
            "known" => Ok(Self::Known(Box::new(name.parse()?))),
            _ if Witness::from_str(group, false).is_ok() => text.parse().map(Self::Witness),
            _ => named("check", text),
        }
    }
}

impl FromStr for StepCheck {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, pointer) = text.split_at(text.find('/').unwrap_or(text.len()));
        if let Some(Ok(file)) = text.strip_prefix("upload/").map(str::parse) {
            return Ok(Self::Upload(file));
        }
        let pointer = pointer.to_owned();
        match name {
            "sent" => Ok(Self::Sent(pointer)),
            "run" => Ok(Self::Run(pointer)),
            "frames" => Ok(Self::Frames(pointer)),
            "json" => Ok(Self::Json(pointer)),
            _ => named("check", text),
        }
    }
}

impl TryFrom<String> for CheckId {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<CheckId> for String {
    fn from(id: CheckId) -> Self {
        id.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_released_spelling_reads_and_prints_back() {
        let spellings = "step1.call step1.card step12.outcome step1.output step1.reply \
            step1.error step1.refused step1.message step1.status step1.workflow step1.variant \
            step1.seed step4.sent/messages step1.run/a.b/0 step1.frames/data-render step1.json \
            turn1.status turn1.stream turn2.end turn1.calls turn1.offered turn1.run.tools \
            turn1.run.permissions model.version tap transcript isolation snapshot \
            require.run_hop known.step2.outcome step1.or_reply step1.told step1.stopped \
            step1.sweep step1.find.turn step1.find.card step1.find.mount turn1.run.once";
        for spelling in spellings.split(' ') {
            assert_eq!(spelling.parse::<CheckId>().unwrap().to_string(), spelling);
        }
    }

    #[test]
    fn a_misspelt_id_names_the_nearest() {
        for (text, hint) in [
            ("step2.otucome", "did you mean `outcome`?"),
            ("turn1.run.tool", "did you mean `run.tools`?"),
            ("isolaton", "did you mean `isolation`?"),
            ("step.call", "no check is named `step.call`"),
        ] {
            let error = text.parse::<CheckId>().unwrap_err();
            assert!(error.contains(hint), "{error}");
        }
    }
}
