//! One change to Agenta shows in many snapshots. It is told once.

use std::collections::BTreeMap;

use super::Repetition;
use crate::output::escape::count;

const MOST_LISTED: usize = 12;

const HOW_TO_ACCEPT: &str = "to accept a snapshot: `cargo insta review`, or drop `.new` from its \
    .snap.new file. For the built-in journeys those are in the run's folder: keep its `snapshots`, \
    and name that with --snapshots";

/// A line for each change with the number of trials that show it, then how to accept them.
pub fn remarks<'a>(trials: impl Iterator<Item = &'a Repetition>) -> Vec<String> {
    let mut trials_by_change: BTreeMap<_, usize> = BTreeMap::new();
    let mut awaits_review = false;
    for trial in trials {
        awaits_review |= trial
            .findings()
            .iter()
            .any(|it| it.check.is_of_a_snapshot());
        for comparison in &trial.snapshots {
            for change in &comparison.changes {
                let snapshot = (&comparison.check, &comparison.recorded_on);
                let key = (change.is_drift(), snapshot, change.to_string());
                *trials_by_change.entry(key).or_default() += 1;
                awaits_review = true;
            }
        }
    }

    let mut remarks = Vec::new();
    for ((is_drift, (check, release), change), trials) in trials_by_change.iter().take(MOST_LISTED)
    {
        let kind = if *is_drift { "drift" } else { "difference" };
        let release = release
            .as_ref()
            .map_or("an undeclared release".into(), ToString::to_string);
        let trials = count(*trials, "trial");
        remarks.push(format!(
            "{kind} from {check} as recorded on {release}, in {trials}: {change}"
        ));
    }
    if trials_by_change.len() > MOST_LISTED {
        let more = trials_by_change.len() - MOST_LISTED;
        remarks.push(format!("and {more} more, in the .snap.new files"));
    }
    if awaits_review {
        remarks.push(HOW_TO_ACCEPT.to_owned());
    }
    remarks
}
