//! The checks of a trial that neither held nor broke.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::input::checks::CheckId;
use crate::input::needs::Needs;
use crate::judge::{Gap, Judgement, Resolution};
use crate::output::escape::at_most;

/// Of the checks behind one cause. `results.json` has them all.
const MOST_LISTED: usize = 40;

pub struct Unproven {
    pub not_reached: Vec<NotReached>,
    /// What the target did not show.
    pub gaps: BTreeSet<Gap>,
}

/// The checks that one earlier check kept from being made.
#[derive(Serialize)]
pub struct NotReached {
    pub after: CheckId,
    pub checks: Vec<CheckId>,
}

impl Unproven {
    pub fn of(judgement: &Judgement) -> Self {
        let mut not_reached: Vec<NotReached> = Vec::new();
        for check in &judgement.checks {
            let Resolution::NotReached(after) = &check.resolution else {
                continue;
            };
            match not_reached.iter_mut().find(|group| group.after == *after) {
                Some(group) => group.checks.push(check.id.clone()),
                None => not_reached.push(NotReached {
                    after: after.clone(),
                    checks: vec![check.id.clone()],
                }),
            }
        }
        let gaps = judgement.gaps();
        Self { not_reached, gaps }
    }

    pub fn checks_not_reached(&self) -> usize {
        self.not_reached.iter().map(|it| it.checks.len()).sum()
    }

    /// The needs whose lack left a check unmade.
    pub fn lacking(&self) -> Needs {
        self.gaps.iter().filter_map(|gap| gap.need).collect()
    }
}

impl NotReached {
    pub fn line_of_text(&self) -> String {
        let ids = at_most(MOST_LISTED, &self.checks);
        format!("not reached after {}: {}", self.after, ids.join(", "))
    }
}
