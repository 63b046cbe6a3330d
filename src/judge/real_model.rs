//! What stands in for the scripted model's report when the model is a real one, and what such a
//! model can spoil.

use super::calls::Made;
use super::evidence::TurnEvidence;
use super::examiner::Examiner;
use super::oracle::{self, Decision};
use super::{Finding, Resolution, State, stated};
use crate::input::checks::{OfTurn, Planned, Question, StepCheck};
use crate::input::journey::{Expectation, TurnPart};
use crate::input::needs::Need;
use crate::transcript::template::{DEFAULT_POLICY, Template};

impl Examiner<'_> {
    /// A real model does not tell which tools it is offered. A turn shows the golden table all the
    /// same if it calls each of them under `allow_reads`, where only the read-only ones run unasked.
    pub fn golden_by_behaviour(&self, check: &Planned, turn: &TurnEvidence) -> Resolution {
        let templates = turn.templates();
        let is_plain = |it: &Template| it.policy() == DEFAULT_POLICY && it.rules().count() == 0;
        let mut steps = Vec::new();
        for tool in &self.evidence.criteria.golden.builtins {
            match turn.prompt.calls.iter().position(|it| it.tool == tool.name) {
                Some(index) if templates.iter().all(is_plain) => steps.push((tool, index)),
                _ => {
                    let need = Some(Need::ScriptedModel);
                    return Resolution::not_observable("the tools offered", need);
                }
            }
        }
        let mut findings = Vec::new();
        for (tool, index) in steps {
            let place = turn.turn.calls[index].place;
            let seen = match Made::find(self.evidence, turn, index) {
                Some(made) if made.cards > 0 => Decision::Ask,
                Some(made) if made.has_run() && !self.is_undecided(&made) => Decision::Allow,
                _ => return Resolution::NotReached(place.id(StepCheck::Outcome)),
            };
            let (name, expected) = (&tool.name, oracle::decide(templates[0], tool, None));
            if seen != expected {
                let expected = format!("{name} {expected}, as in the golden table");
                findings.push(Finding::broken(check, expected, format!("{name} {seen}")));
            }
        }
        Resolution::of(findings)
    }

    /// A real model shows that it was sent a word by repeating it. Its silence shows nothing.
    pub fn repeated(
        &self,
        check: &Planned,
        expected: &Expectation,
        turn: &TurnEvidence,
    ) -> Resolution {
        if self.evidence.is_scripted() {
            return Resolution::not_applicable("the scripted model reports what it was sent");
        }
        let reply = turn.reply.as_str().into();
        let mut finding = match stated::mismatch(check, expected, &reply, &turn.values) {
            Some(finding) => finding,
            // The instructions and Pi's copy of the conversation lie in the working directory.
            None if self.has_added_calls_by(turn.exchanges[0].1.act) => {
                let seen = "a reply after calls that could have looked the word up";
                Finding::broken(check, "a reply from what the model was sent", seen)
            }
            None => return Resolution::Held,
        };
        finding.state = State::Inconclusive;
        finding.hint = "if this repeats, the deployment may not send it to the model; the \
            scripted model (--model-url) can tell"
            .into();
        finding.at(turn.last().0).into()
    }

    /// A step that rests on the calls before it may go wrong for the model's sake, if those were
    /// not the steps' calls. A server's error is never that.
    pub fn allow_for_straying(&self, check: &Planned, resolution: &mut Resolution) {
        let Resolution::Unmet(findings) = resolution else {
            return;
        };
        let (act, rests_on_calls) = match check.question {
            Question::RequestAnswer { act, .. } => (act, true),
            Question::RequestStatus { act, .. } => {
                let response = &self.evidence.requests[&act].exchange.response;
                let is_refused = response.is_refusal() && !response.denies_access();
                (act, response.is_success() || is_refused)
            }
            Question::Turn { act, what } => match what {
                OfTurn::Stated(TurnPart::Frames, _) => (act, true),
                OfTurn::Call(..) => (act, self.changes_the_template_at_a_card()),
                _ => return,
            },
            _ => return,
        };
        let has_strayed = self.strayed || self.has_added_calls_by(act);
        if rests_on_calls && has_strayed && !self.evidence.is_scripted() {
            for finding in findings {
                finding.state = State::Inconclusive;
            }
        }
    }

    /// Then a call that is left out, or made late, changes the rules for the others.
    fn changes_the_template_at_a_card(&self) -> bool {
        let mut steps = self.evidence.journey.turns().flat_map(|turn| &turn.calls);
        steps.any(|step| step.agent.is_some())
    }

    fn has_added_calls_by(&self, act: usize) -> bool {
        let mut turns = self.evidence.turns.range(..=act);
        turns.any(|(_, turn)| !turn.pairing.extra.is_empty())
    }
}

impl TurnEvidence<'_> {
    /// Whether a call began before the last had ended, so that the two may have run in any order.
    pub fn has_parallel_calls(&self) -> bool {
        self.responses().any(|response| {
            let mut is_one_open = false;
            for frame in response.frames.without_prose() {
                match frame["type"].as_str() {
                    Some("tool-input-start") if is_one_open => return true,
                    Some("tool-input-start") => is_one_open = true,
                    Some(kind) if kind.starts_with("tool-output-") => is_one_open = false,
                    _ => {}
                }
            }
            false
        })
    }
}
