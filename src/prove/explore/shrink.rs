//! The smaller rule sets that may show the same as a larger one.

use super::rules::{RuleSet, Turn};
use crate::transcript::template::POLICIES;

/// Rule sets with less in them, the boldest cuts first.
pub fn smaller(case: &RuleSet) -> Vec<RuleSet> {
    let mut all = Vec::new();
    let turns = || case.turns.iter().enumerate();
    for (at, _) in turns() {
        all.push_mut(case.clone()).turns.remove(at);
    }
    for (at, turn) in turns().filter(|(_, turn)| turn.calls.len() > 1) {
        for call in &turn.calls {
            all.push_mut(case.clone()).turns[at].calls = vec![call.clone()];
        }
    }
    for (at, turn) in turns() {
        let mut relevant = turn.rules.clone();
        relevant.retain(|(_, pattern)| names_a_call(pattern, turn));
        if relevant.len() < turn.rules.len() {
            all.push_mut(case.clone()).turns[at].rules = relevant;
        }
    }
    for index in 0..case.tools.len() {
        all.push_mut(case.clone()).tools.remove(index);
    }
    for (at, turn) in turns() {
        for index in 0..turn.rules.len() {
            all.push_mut(case.clone()).turns[at].rules.remove(index);
        }
        for index in 0..turn.calls.len() {
            all.push_mut(case.clone()).turns[at].calls.remove(index);
        }
    }
    // A rule may matter only for differing from the policy, which another policy can do as well.
    for (at, turn) in turns().filter(|(_, turn)| turn.rules.len() > 1) {
        for policy in POLICIES.into_iter().filter(|policy| *policy != turn.policy) {
            for index in 0..turn.rules.len() {
                let changed = &mut all.push_mut(case.clone()).turns[at];
                changed.rules.remove(index);
                changed.policy = policy;
            }
        }
    }
    all.retain(RuleSet::is_whole);
    all
}

fn names_a_call(pattern: &str, turn: &Turn) -> bool {
    let pattern = pattern.to_lowercase();
    turn.calls.iter().any(|(tool, _)| pattern.contains(tool))
}
