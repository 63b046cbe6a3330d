//! Reads each decision of the table out of its journey's steps and their judgement.

use serde::Serialize;

use super::probes;
use crate::input::checks::{CheckId, StepCheck};
use crate::input::golden::Golden;
use crate::input::journey::{CallStep, Expect, Journey, TABLE_TAG};
use crate::judge::oracle::Decision;
use crate::judge::{Finding, Judgement, State, Verdict};
use crate::transcript::Criteria;
use crate::transcript::template::{POLICIES, Template};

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

/// The call that shows a decision, and the one after it that looks for its side effect.
struct CallPair<'a> {
    probe: &'a CallStep,
    look: Option<&'a CallStep>,
}

/// The decisions in `journey`, of which an ordinary journey has none.
pub fn rows(journey: &Journey, criteria: &Criteria, judgement: &Judgement) -> Vec<Row> {
    if !journey.tags.iter().any(|tag| tag == TABLE_TAG) {
        return Vec::new();
    }
    let (Some(agent), Some(turn)) = (&journey.agent, journey.turns().next()) else {
        return Vec::new();
    };
    let template = Template(agent);
    let Some(policy) = POLICIES.into_iter().find(|it| *it == template.policy()) else {
        return Vec::new();
    };
    let mut rows = Vec::new();
    for calls in calls_by_tool(&turn.calls, &criteria.golden) {
        let tool = calls.probe.tool.clone();
        let mut rules: Vec<_> = template.rules().collect();
        rules.retain(|(_, pattern)| pattern.eq_ignore_ascii_case(&tool));
        rules.reverse();
        let spelled = rules.iter().map(|(list, name)| format!("{list}: {name}"));
        let expected = decision(calls.probe);
        let (verdict, seen) = calls.result(expected, judgement);
        rows.push(Row {
            policy,
            tool,
            lists: rules.iter().map(|(list, _)| *list).collect(),
            rule: spelled.collect::<Vec<_>>().join(", "),
            expected,
            seen,
            verdict,
            evidence: calls.evidence(judgement),
        });
    }
    rows
}

fn calls_by_tool<'a>(steps: &'a [CallStep], golden: &Golden) -> Vec<CallPair<'a>> {
    let is_probe = |step: &CallStep| {
        probes::probe(&step.tool, 0).is_some_and(|probe| probe.input == step.input)
    };
    let mut all = Vec::new();
    for tool in &golden.builtins {
        let position = steps
            .iter()
            .position(|it| it.tool == tool.name && is_probe(it));
        if let Some(at) = position {
            all.push(CallPair {
                probe: &steps[at],
                look: steps.get(at + 1).filter(|next| !is_probe(next)),
            });
        }
    }
    all
}

fn decision(probe: &CallStep) -> Decision {
    if probe.raises_card() {
        Decision::Ask
    } else if probe.expect == Expect::Denied {
        Decision::Deny
    } else {
        Decision::Allow
    }
}

impl CallPair<'_> {
    fn result(&self, expected: Decision, judgement: &Judgement) -> (Verdict, String) {
        let step = self.probe.place.step;
        let is_own = |it: &&Finding| matches!(it.check, CheckId::Step(own, _) if own == step);
        let is_decided = judgement.has_held(&self.probe.place.id(StepCheck::Outcome));
        match (
            judgement.findings().find(is_own),
            self.wrong_effect(judgement),
        ) {
            (Some(own), _) if own.state == State::Broken => (Verdict::Fail, own.seen.clone()),
            (None, Some(effect)) => (
                Verdict::Fail,
                format!("a wrong side effect: {}", effect.seen),
            ),
            (None, None) if is_decided => (Verdict::Pass, expected.to_string()),
            _ => (Verdict::Blocked, "not reached".into()),
        }
    }

    /// Only the output counts: a reading tool that was itself decided wrongly shows nothing.
    fn wrong_effect<'j>(&self, judgement: &'j Judgement) -> Option<&'j Finding> {
        let output = self.look?.place.id(StepCheck::Output);
        judgement.findings().find(|it| it.check == output)
    }

    fn evidence(&self, judgement: &Judgement) -> Evidence {
        let output_held = |step: &CallStep| judgement.has_held(&step.place.id(StepCheck::Output));
        if self.wrong_effect(judgement).is_some() || self.look.is_some_and(output_held) {
            Evidence::SideEffect
        } else if output_held(self.probe) {
            Evidence::Output
        } else {
            Evidence::OutcomeOnly
        }
    }
}

pub fn tally(rows: &[&Row]) -> String {
    let by = |evidence| rows.iter().filter(|row| row.evidence == evidence).count();
    let passed = rows.iter().filter(|row| row.verdict == Verdict::Pass);
    format!(
        "permission table: {} of {} decisions as predicted ({} by side effect, {} by output, {} by outcome only)",
        passed.count(),
        rows.len(),
        by(Evidence::SideEffect),
        by(Evidence::Output),
        by(Evidence::OutcomeOnly),
    )
}
