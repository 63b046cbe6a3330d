//! How each trial's checks differ between two runs.

use std::collections::BTreeSet;

use super::saved::{SavedRun, SavedTrial};
use crate::judge::{Finding, Resolution, State};
use crate::output::escape::{at_most, brief};
use crate::report::causes::Cause;
use crate::report::list;

/// Of one trial's checks that changed in one way.
const MOST_TOLD: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    NewlyBroken,
    NoLongerChecked,
    BrokenAnotherWay,
    NewlyMended,
}

/// The checks of one trial that changed in one way.
pub struct Change<'a> {
    pub kind: Kind,
    pub trial: &'a str,
    pub lines: Vec<String>,
    causes: BTreeSet<Cause>,
}

impl Kind {
    pub const ALL: [Self; 4] = [
        Self::NewlyBroken,
        Self::NoLongerChecked,
        Self::BrokenAnotherWay,
        Self::NewlyMended,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::NewlyBroken => "newly broken",
            Self::NoLongerChecked => "no longer checked",
            Self::BrokenAnotherWay => "broken in another way",
            Self::NewlyMended => "newly mended",
        }
    }

    pub fn is_a_loss(self) -> bool {
        matches!(self, Self::NewlyBroken | Self::NoLongerChecked)
    }
}

impl Change<'_> {
    pub fn is_like(&self, other: &Self) -> bool {
        self.lines == other.lines || (!self.causes.is_empty() && self.causes == other.causes)
    }
}

pub fn changes<'a>(old: &'a SavedRun, new: &'a SavedRun) -> Vec<Change<'a>> {
    let absent = SavedTrial::default();
    let mut changes = Vec::new();
    // A run may select fewer trials. One that it selects is in it, even if it never ran.
    for (trial, after) in new {
        let before = old.get(trial).unwrap_or(&absent);
        let found = differences(before, after);
        for kind in Kind::ALL {
            let own = || found.iter().filter(|it| it.kind == kind);
            let lines = match kind {
                Kind::NoLongerChecked => unchecked(before, after, &found),
                _ => at_most(MOST_TOLD, own().map(|it| &it.line)),
            };
            if !lines.is_empty() {
                changes.push(Change {
                    kind,
                    trial,
                    lines,
                    causes: own().map(|it| Cause::of(it.finding)).collect(),
                });
            }
        }
    }
    changes
}

/// One check that is, or was, at fault.
struct Difference<'a> {
    kind: Kind,
    finding: &'a Finding,
    line: String,
}

fn differences<'a>(before: &'a SavedTrial, after: &'a SavedTrial) -> Vec<Difference<'a>> {
    let mut found = Vec::new();
    for id in after.checks.keys() {
        let (mut was, mut is) = (before.faults(id), after.faults(id));
        was.retain(|it| !after.leaves_to_chance(it));
        is.retain(|it| !after.leaves_to_chance(it));
        let is_new = |it: &&&Finding| was.iter().all(|old| Cause::of(old) != Cause::of(it));
        if let Some(&finding) = is.iter().find(is_new) {
            found.extend(new_fault(finding, was.first().copied(), before));
        } else if let Some(&finding) = was.first()
            && is.is_empty()
            && after.has_answer(id)
        {
            found.push(Difference {
                kind: Kind::NewlyMended,
                finding,
                line: format!("{id} holds; it saw {}", seen(finding)),
            });
        }
    }
    found
}

fn new_fault<'a>(
    finding: &'a Finding,
    earlier: Option<&Finding>,
    before: &SavedTrial,
) -> Option<Difference<'a>> {
    let id = &finding.check;
    let mut line = format!(
        "{id}: expected {}; seen {}",
        brief(&finding.expectation(), 200),
        seen(finding)
    );
    let mut kind = Kind::NewlyBroken;
    if let Some(earlier) = earlier {
        kind = Kind::BrokenAnotherWay;
        line += &format!("; it saw {}", seen(earlier));
    } else if let Some(Resolution::NotReached(cause)) = before.checks.get(id)
        && !before.faults(cause).is_empty()
    {
        kind = Kind::BrokenAnotherWay;
        line += &format!("; it was not reached after {cause}");
    } else if !before.has_answer(id) {
        // Nothing shows that a known failure is new, when the old run did not look.
        if finding.state != State::Broken {
            return None;
        }
        line += "; it was not checked";
    }
    if finding.state.is_known() {
        line += " (known)";
    }
    Some(Difference {
        kind,
        finding,
        line,
    })
}

fn seen(finding: &Finding) -> String {
    match Cause::of(finding).message {
        Some(message) => format!("{} ({})", brief(&finding.seen, 200), brief(&message, 100)),
        None => brief(&finding.seen, 200),
    }
}

/// What the old run had an answer for and the new one has none, unless a fault that is already
/// listed stood in its way.
fn unchecked(before: &SavedTrial, after: &SavedTrial, listed: &[Difference]) -> Vec<String> {
    let mut lost = Vec::new();
    for id in before.checks.keys() {
        let is_explained = match after.checks.get(id) {
            Some(Resolution::NotReached(cause)) => {
                let faults = after.faults(cause);
                let by_chance = faults.iter().all(|it| after.leaves_to_chance(it));
                let is_listed = listed.iter().any(|it| it.kind == Kind::NewlyBroken);
                !faults.is_empty() && (by_chance || is_listed)
            }
            _ => false,
        };
        if before.has_answer(id) && !after.has_answer(id) && !is_explained {
            lost.push(id);
        }
    }
    let Some(first) = lost.first() else {
        return Vec::new();
    };
    let why = match after.checks.get(first) {
        None if after.checks.is_empty() => return vec![brief(&after.not_run, 300)],
        None | Some(Resolution::Held) => "no longer planned".to_owned(),
        Some(Resolution::Unmet(findings)) => format!("blocked: {}", brief(&findings[0].seen, 200)),
        Some(Resolution::NotReached(cause)) => format!("not reached after {cause}"),
        Some(Resolution::NotObservable(gap)) => format!("the run does not see {}", gap.what),
        Some(Resolution::NotApplicable(why)) => why.clone(),
    };
    let ids = lost.iter().map(ToString::to_string).collect();
    vec![format!("{}: {why}", list(ids, 6))]
}
