//! A check of the plan, and how it ended.

use serde::{Deserialize, Serialize};

use super::Finding;
use crate::input::checks::CheckId;
use crate::input::needs::Need;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Check {
    pub id: CheckId,
    pub resolution: Resolution,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Resolution {
    /// The evidence shows it.
    Held,
    /// The evidence shows otherwise, or is spoilt. Never empty.
    Unmet(Vec<Finding>),
    /// The named check ended the conversation, or left nothing for this one to look at.
    NotReached(CheckId),
    /// The target does not show what this check looks at.
    NotObservable(Gap),
    /// No target could show it in this journey, for this reason.
    NotApplicable(String),
}

/// What a run does not see. The verdict line names it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Gap {
    /// Such as `the tools offered`.
    pub what: String,
    /// The need whose lack hides it, which `--require` can insist on.
    pub need: Option<Need>,
}

impl Check {
    pub fn findings(&self) -> &[Finding] {
        match &self.resolution {
            Resolution::Unmet(findings) => findings,
            _ => &[],
        }
    }

    pub fn gap(&self) -> Option<&Gap> {
        match &self.resolution {
            Resolution::NotObservable(gap) => Some(gap),
            _ => None,
        }
    }
}

pub fn findings_mut(checks: &mut [Check]) -> impl Iterator<Item = &mut Finding> {
    checks
        .iter_mut()
        .flat_map(|it| it.resolution.findings_mut())
}

impl Resolution {
    pub fn findings_mut(&mut self) -> &mut [Finding] {
        match self {
            Self::Unmet(findings) => findings,
            _ => &mut [],
        }
    }

    /// Held if nothing was found.
    pub fn of(findings: impl IntoIterator<Item = Finding>) -> Self {
        let findings: Vec<_> = findings.into_iter().collect();
        if findings.is_empty() {
            return Self::Held;
        }
        Self::Unmet(findings)
    }

    pub fn not_observable(what: &str, need: Option<Need>) -> Self {
        let what = what.to_owned();
        Self::NotObservable(Gap { what, need })
    }

    pub fn not_applicable(why: &str) -> Self {
        Self::NotApplicable(why.to_owned())
    }

    /// One check over two conversations. It has held only if it has in both.
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unmet(mut findings), Self::Unmet(more)) => {
                findings.extend(more);
                Self::Unmet(findings)
            }
            (unmet @ Self::Unmet(_), _) | (_, unmet @ Self::Unmet(_)) => unmet,
            (_, not_reached @ Self::NotReached(_)) => not_reached,
            (Self::NotApplicable(_), gap @ Self::NotObservable(_)) => gap,
            (Self::Held, other) => other,
            (own, _) => own,
        }
    }
}

impl From<Finding> for Resolution {
    fn from(finding: Finding) -> Self {
        Self::Unmet(vec![finding])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_conversation_that_a_check_does_not_apply_to_hides_no_others_gap() {
        let idle = Resolution::not_applicable("the invoke was refused");
        let gap = Resolution::not_observable("the tools offered", Some(Need::ScriptedModel));
        assert_eq!(idle.clone().and(gap.clone()), gap);
        assert_eq!(gap.clone().and(idle), gap);
    }
}
