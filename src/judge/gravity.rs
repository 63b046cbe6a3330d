//! How much a broken promise matters.

use super::Finding;
use crate::input::checks::{CheckId, StepCheck, TurnCheck};
use crate::input::journey::{Expect, Journey};
use crate::input::witness::Witness;

/// The gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gravity {
    /// A wrong permission decision, or something that shows where it must not.
    Breach,
    /// A turn, a call or an answer went wrong for the user.
    WrongResult,
    /// What Agenta stored differs from what happened.
    WrongRecord,
    /// A mistake is refused in the wrong way, or not at all.
    WrongRefusal,
}

impl Gravity {
    pub fn of(finding: &Finding, journey: &Journey) -> Self {
        let Finding { expected, seen, .. } = finding;
        let mut calls = journey.turns().flat_map(|turn| &turn.calls);
        let first_held_back = calls.find(|it| matches!(it.expect, Expect::Denied | Expect::Asks));
        // What is looked at after a call that must not run may be that call's effect.
        let follows_one = |step| first_held_back.is_some_and(|it| it.place.step < step);
        match &finding.check {
            CheckId::Isolation
            | CheckId::Step(_, StepCheck::Card)
            | CheckId::Turn(_, TurnCheck::Calls | TurnCheck::RunPermissions) => Self::Breach,
            CheckId::Step(_, StepCheck::Outcome)
                if seen == "denied" || expected == "denied" || expected == "no outcome" =>
            {
                Self::Breach
            }
            CheckId::Step(_, StepCheck::Status | StepCheck::Refused)
                if expected.contains("401") || expected.contains("403") =>
            {
                Self::Breach
            }
            // A `lacks` that does not hold.
            CheckId::Step(..) if seen.starts_with("has ") || seen.contains(", has ") => {
                Self::Breach
            }
            CheckId::Step(step, StepCheck::Output | StepCheck::Json(_)) if follows_one(*step) => {
                Self::Breach
            }
            CheckId::Step(_, StepCheck::Refused | StepCheck::Message | StepCheck::Status) => {
                Self::WrongRefusal
            }
            CheckId::Witness(check) => match check.witness() {
                Witness::Secrets => Self::Breach,
                Witness::Trace if seen.contains("another project") => Self::Breach,
                Witness::Mount if first_held_back.is_some() => Self::Breach,
                _ => Self::WrongRecord,
            },
            _ => Self::WrongResult,
        }
    }
}
