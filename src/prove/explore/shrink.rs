//! Makes a disagreeing case as small as it can be while it still disagrees.

use super::case::{Case, Turn};
use crate::judge::Finding;
use crate::transcript::template::POLICIES;

/// Each try is a conversation, which costs seconds on a real deployment.
const MOST_TRIES: usize = 80;

pub async fn shrink(
    mut case: Case,
    mut findings: Vec<Finding>,
    still_fails: impl AsyncFn(&Case) -> Option<Vec<Finding>>,
) -> (Case, Vec<Finding>) {
    let mut tries = 0;
    'smaller: loop {
        for candidate in smaller(&case)
            .into_iter()
            .filter(Case::is_whole)
            .take(MOST_TRIES - tries)
        {
            tries += 1;
            if let Some(seen) = still_fails(&candidate).await {
                (case, findings) = (candidate, seen);
                continue 'smaller;
            }
        }
        return (case, findings);
    }
}

/// Cases with less in them, the boldest cuts first.
fn smaller(case: &Case) -> Vec<Case> {
    let mut all = Vec::new();
    let mut with = |change: &dyn Fn(&mut Case)| {
        let mut candidate = case.clone();
        change(&mut candidate);
        all.push(candidate);
    };
    let turns = || case.turns.iter().enumerate();
    for (at, _) in turns() {
        with(&|it| drop(it.turns.remove(at)));
    }
    for (at, turn) in turns().filter(|(_, turn)| turn.calls.len() > 1) {
        for call in &turn.calls {
            with(&|it| it.turns[at].calls = vec![call.clone()]);
        }
    }
    for (at, turn) in turns() {
        let about_calls = |pattern: &str| {
            turn.calls
                .iter()
                .any(|it| pattern.to_lowercase().contains(&it.0))
        };
        if turn.rules.iter().any(|(_, pattern)| !about_calls(pattern)) {
            with(&|it| {
                it.turns[at]
                    .rules
                    .retain(|(_, pattern)| about_calls(pattern))
            });
        }
    }
    for index in 0..case.tools.len() {
        with(&|it| drop(it.tools.remove(index)));
    }
    for (at, Turn { rules, calls, .. }) in turns() {
        (0..rules.len()).for_each(|index| with(&|it| drop(it.turns[at].rules.remove(index))));
        (0..calls.len()).for_each(|index| with(&|it| drop(it.turns[at].calls.remove(index))));
    }
    // A rule may matter only for differing from the policy, which another policy can do as well.
    for (at, turn) in turns().filter(|(_, turn)| turn.rules.len() > 1) {
        for policy in POLICIES.into_iter().filter(|policy| *policy != turn.policy) {
            for index in 0..turn.rules.len() {
                with(&|it| {
                    it.turns[at].rules.remove(index);
                    it.turns[at].policy = policy;
                });
            }
        }
    }
    all
}
