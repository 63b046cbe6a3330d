//! Reads each decision's own result out of its conversation's judgement.

use serde::Serialize;

use super::layout::{Entry, Layout};
use crate::input::checks::{CheckId, StepCheck};
use crate::input::journey::Journey;
use crate::judge::oracle::Decision;
use crate::judge::{Judgement, State, Verdict};
use crate::transcript::Criteria;

#[derive(Serialize)]
pub struct Row {
    pub policy: &'static str,
    pub tool: String,
    pub lists: Vec<&'static str>,
    /// The rules as they were spelled.
    pub rule: String,
    pub expected: Decision,
    pub seen: String,
    pub verdict: Verdict,
    pub evidence: Evidence,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Evidence {
    /// A reading tool looked for what the call would have left.
    SideEffect,
    /// The call ran, and its output was checked.
    Output,
    OutcomeOnly,
}

/// The decisions in `journey`, of which an ordinary journey has none.
pub fn rows(journey: &Journey, criteria: &Criteria, judgement: &Judgement) -> Vec<Row> {
    let Some(layout) = Layout::of(&journey.source.path, &criteria.golden, &criteria.has) else {
        return Vec::new();
    };
    layout
        .entries
        .into_iter()
        .map(|entry| row(layout.policy, entry, judgement))
        .collect()
}

fn row(policy: &'static str, entry: Entry, judgement: &Judgement) -> Row {
    let held = |step, check| judgement.has_held(&CheckId::Step(step, check));
    let mut findings = judgement.findings();
    let own = findings.find(|it| matches!(it.check, CheckId::Step(step, _) if step == entry.step));
    // A reading tool that was itself decided wrongly says nothing about this call.
    let effect_id = entry
        .effect_step
        .map(|step| CheckId::Step(step, StepCheck::Output));
    let effect = judgement
        .findings()
        .find(|it| Some(&it.check) == effect_id.as_ref());
    let (verdict, seen) = match (own, effect) {
        (Some(own), _) if own.state == State::Broken => (Verdict::Fail, own.seen.clone()),
        (None, Some(effect)) => (
            Verdict::Fail,
            format!("a wrong side effect: {}", effect.seen),
        ),
        (None, None) if held(entry.step, StepCheck::Outcome) => {
            (Verdict::Pass, entry.expected.to_string())
        }
        _ => (Verdict::Blocked, "not reached".into()),
    };
    let evidence = match effect.is_some()
        || entry
            .effect_step
            .is_some_and(|it| held(it, StepCheck::Output))
    {
        true => Evidence::SideEffect,
        false if held(entry.step, StepCheck::Output) => Evidence::Output,
        false => Evidence::OutcomeOnly,
    };
    let Entry {
        tool,
        lists,
        rule,
        expected,
        ..
    } = entry;
    Row {
        policy,
        tool,
        lists,
        rule,
        expected,
        seen,
        verdict,
        evidence,
    }
}

pub fn tally(rows: &[&Row]) -> String {
    let by = |evidence| rows.iter().filter(|row| row.evidence == evidence).count();
    format!(
        "permission table: {} of {} decisions as predicted ({} by side effect, {} by output, {} by outcome only)",
        rows.iter()
            .filter(|row| row.verdict == Verdict::Pass)
            .count(),
        rows.len(),
        by(Evidence::SideEffect),
        by(Evidence::Output),
        by(Evidence::OutcomeOnly),
    )
}
