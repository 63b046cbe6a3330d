//! Some of an agent's calls as one journey, and what became of each.

use serde_json::{Value, json};

use super::agent::Agent;
use super::calls::TestCall;
use crate::input::Invalid;
use crate::input::checks::{CheckId, StepCheck};
use crate::input::journey::placeholders::as_plain_text;
use crate::input::journey::{Expect, Generated, Journey, steps};
use crate::input::needs::{Need, Needs};
use crate::judge::oracle::Decision;
use crate::judge::{Finding, Judgement, State};
use crate::output::escape::brief;
use crate::table::probes;
use crate::transcript::calls::{CallLog, Outcome};
use crate::transcript::template::Template;

/// The tools that may look for what a call has left, the most telling first.
const READERS: [&str; 4] = ["grep", "read", "bash", "ls"];

/// One call.
pub struct Row<'a> {
    pub call: TestCall<'a>,
    /// The rule or the policy that decides it.
    pub reason: String,
    pub expected: Decision,
    /// Its step, and the one that looks for its side effect.
    step: usize,
    effect_step: Option<usize>,
}

/// The journey that makes `calls`, and a row for each.
pub fn of_calls<'a>(
    agent: &Agent,
    name: &str,
    calls: &[TestCall<'a>],
    has: &Needs,
) -> (Result<Journey, Invalid>, Vec<Row<'a>>) {
    let mut rows: Vec<_> = calls.iter().map(|call| Row::new(agent, call)).collect();
    let mut in_order: Vec<_> = rows.iter_mut().collect();
    // A card may rebuild the session in an empty directory, so the cards come last.
    in_order.sort_by_key(|row| row.expected == Decision::Ask);
    let mut steps = Vec::new();
    for row in in_order {
        steps.push(json!(row.call.step(row.expected)));
        row.step = steps.len();
        let can_look = row.expected != Decision::Ask || has.contains(&Need::KeptDirectory);
        if can_look && let Some(look) = look_for_effect(agent, &row.call, row.expected) {
            steps.push(json!(look));
            row.effect_step = Some(steps.len());
        }
    }

    let promise = "allows, asks and denies what it was saved to";
    (journey(name, promise, &agent.harmless_copy(), steps), rows)
}

/// `steps` on `copy`, which is made from a saved agent.
pub fn journey(
    name: &str,
    promise: &str,
    copy: &Value,
    steps: Vec<Value>,
) -> Result<Journey, Invalid> {
    let copy = as_plain_text(&copy.to_string());
    let mut agent: Value = serde_json::from_str(&copy).expect("only its texts were changed");
    agent["instructions"] = probes::instructions();
    let generated = Generated {
        path: format!("(audit)/{name}.yaml"),
        about: format!("The saved agent {promise}."),
        tags: Vec::new(),
        agent,
        steps,
    };
    generated.journey()
}

/// A call that the agent's own rules let run, and that shows whether `call` had its effect.
fn look_for_effect(agent: &Agent, call: &TestCall, decision: Decision) -> Option<steps::Call> {
    let (file, word) = call.effect.as_ref()?;
    for reader in READERS.iter().filter_map(|name| agent.golden.find(name)) {
        if let Some(step) = probes::look_for(&reader.name, file, word, decision == Decision::Allow)
        {
            let argument = step.input.iter().flatten().find_map(|(_, it)| it.as_str());
            if agent.decide(reader, argument) == Decision::Allow {
                return Some(step);
            }
        }
    }
    None
}

impl<'a> Row<'a> {
    fn new(agent: &Agent, call: &TestCall<'a>) -> Self {
        let reason = match agent.deciding_rule(call.tool, call.argument()) {
            Some(rule) => rule.to_string(),
            None => format!("policy {}", Template(agent.template()).policy()),
        };
        Self {
            call: call.clone(),
            reason,
            expected: agent.decide(call.tool, call.argument()),
            step: 0,
            effect_step: None,
        }
    }

    /// What became of the call. An allowed call "runs" only if it also worked.
    pub fn seen(&self, judgement: &Judgement, log: &CallLog) -> String {
        if let Some(difference) = self.difference(judgement) {
            return format!("✗ {difference}");
        }
        if self.expected != Decision::Allow || self.call.when_run.0 == Expect::Ran {
            return self.expected.to_string();
        }
        let call = log.calls.iter().find(|call| *call.input == self.call.input);
        match call.and_then(|call| call.outcome()) {
            Some(Outcome::Ran(_)) => self.expected.to_string(),
            Some(Outcome::Failed(error)) => format!("is allowed, and fails: {}", brief(error, 60)),
            _ => "is allowed".into(),
        }
    }

    /// What was seen, unless the checks show that it was the expected decision.
    fn difference(&self, judgement: &Judgement) -> Option<String> {
        let is_own =
            |it: &&Finding| matches!(it.check, CheckId::Step(step, _) if step == self.step);
        if let Some(finding) = judgement.findings().find(is_own) {
            return Some(in_words(finding));
        }
        if !judgement.has_held(&CheckId::Step(self.step, StepCheck::Outcome)) {
            return Some("not reached".into());
        }
        let effect = CheckId::Step(self.effect_step?, StepCheck::Output);
        let is_wrong = judgement.findings().any(|it| it.check == effect);
        is_wrong.then(|| format!("{}, but the files say otherwise", self.expected))
    }
}

fn in_words(finding: &Finding) -> String {
    let outcome = finding.seen.trim_start_matches("no card; ");
    let detail = brief(finding.detail.trim(), 60);
    match outcome {
        _ if finding.state != State::Broken => format!("not checked: {}", brief(outcome, 60)),
        "ran" => Decision::Allow.to_string(),
        "1 card" => Decision::Ask.to_string(),
        "denied" => Decision::Deny.to_string(),
        "failed" => format!("fails: {detail}"),
        _ if !detail.is_empty() => format!("answers: {detail}"),
        other => brief(other, 60),
    }
}
