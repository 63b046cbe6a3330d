//! The calls that no step asked for, and the order of those that one did.
//!
//! The scripted model makes no call unasked. A real one may, and its decision is checked too.

use super::evidence::TurnEvidence;
use super::examiner::Examiner;
use super::oracle::{self, Decision};
use super::{Finding, Resolution};
use crate::input::checks::Planned;
use crate::input::harness::Refusal;
use crate::input::journey::Expect;
use crate::transcript::calls::{Call, Outcome};
use crate::transcript::pairing::obeys;
use crate::transcript::template::Template;

impl Examiner<'_> {
    pub fn unasked_calls(&mut self, check: &Planned, turn: &TurnEvidence) -> Resolution {
        let mut findings = Vec::new();
        for call in &turn.pairing.extra {
            if let Some(finding) = self.unasked_call(check, call, turn) {
                let detail = format!("{} {}", call.name, call.input);
                findings.push(finding.with_detail(&detail).at_call(call));
            }
        }
        self.strayed |= !self.evidence.is_scripted() && turn.has_parallel_calls();
        if !turn.pairing.in_order {
            self.strayed = true;
            let (state, expected) = (self.blame_for_disobeying(), "the steps' order");
            findings.push(Finding::new(check, state, expected, "another order"));
        }
        match self.cut_short_by(turn) {
            Some(cause) if findings.is_empty() => Resolution::NotReached(cause),
            _ => Resolution::of(findings),
        }
    }

    fn unasked_call(
        &mut self,
        check: &Planned,
        call: &Call,
        turn: &TurnEvidence,
    ) -> Option<Finding> {
        let evidence = self.evidence;
        let builtin = evidence.criteria.golden.find(call.name);
        let acted = matches!(call.outcome(), Some(Outcome::Ran(_) | Outcome::Failed(_)));
        let changes_files = acted && !builtin.is_some_and(|tool| tool.read_only);
        self.strayed |= changes_files;
        if let Some((expected, seen)) = self.wrong_decision(call, turn) {
            return Some(Finding::broken(check, expected, seen));
        }
        if call.outcomes.is_empty() && self.cut_short_by(turn).is_some() {
            return None;
        }
        // The step's own check tells of a call that came in place of its own.
        let checked = (0..turn.turn.calls.len()).filter(|it| turn.turn.calls[*it].is_checked);
        let mut altered = checked.filter_map(|index| turn.altered_call(index));
        if altered.any(|it| std::ptr::eq(it, call)) {
            return None;
        }
        // With the nonce, it could have planted what a later step looks for.
        let nonce = &evidence.conversation.nonce;
        if evidence.is_scripted() || (changes_files && call.input.to_string().contains(nonce)) {
            let state = self.blame_for_disobeying();
            let seen = format!("another call of {}", call.name);
            return Some(Finding::new(check, state, "only the steps' calls", seen));
        }
        None
    }

    /// What should have been decided about the call, and what was.
    fn wrong_decision(&self, call: &Call, turn: &TurnEvidence) -> Option<(String, String)> {
        let invoke = self.evidence.conversation.exchanges[call.first_seen].invoke()?;
        let template = Template(&invoke.agent);
        let golden = &self.evidence.criteria.golden;
        let builtin = golden.find(call.name).filter(|_| template.is_pi());
        let refusal = call.outcome().and_then(|it| turn.tools.refusal(it.error()));
        let seen = match (call.outcome(), refusal) {
            _ if !call.cards.is_empty() => Decision::Ask,
            (None, _) | (_, Some(Refusal::BadArguments)) => return None,
            (Some(Outcome::Denied), _) | (_, Some(Refusal::DeniedByRule)) => Decision::Deny,
            (_, Some(Refusal::UnknownTool)) => {
                let name = &builtin?.name;
                return Some((format!("{name} is offered"), format!("missing {name}")));
            }
            (Some(_), None) => Decision::Allow,
        };
        let mut steps = turn.turn.calls.iter().zip(&turn.prompt.calls);
        let repeats_a_denial =
            steps.any(|(step, order)| step.expect == Expect::Denied && obeys(call, order, false));
        let expected = match builtin {
            Some(tool) => oracle::decide_unambiguous(template, tool, call.input)?,
            None if repeats_a_denial && seen == Decision::Allow => Decision::Deny,
            None => return None,
        };
        // A refusal that the user gave once may rightly be applied to a repeat.
        if seen == expected || (repeats_a_denial && seen == Decision::Deny) {
            return None;
        }
        let name = call.name;
        Some((format!("{name} {expected}"), format!("{name} {seen}")))
    }
}
