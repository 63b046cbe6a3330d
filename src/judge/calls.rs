//! A step's call: whether it was made, raised a card, and ended as stated.
//!
//! A decision (ran, denied, or put to the user) is the deployment's alone, so a wrong one always
//! fails. A result also depends on what the model did before, so after a real model has strayed
//! a wrong result is inconclusive.

use super::evidence::{Evidence, TurnEvidence};
use super::examiner::Examiner;
use super::{Finding, Resolution, State, stated};
use crate::input::checks::{CheckId, OfCall, Planned, StepCheck};
use crate::input::harness::{Refusal, Tools};
use crate::input::journey::{CallStep, Expect, Expectation};
use crate::output::escape::count;
use crate::transcript::calls::{Call, Outcome};
use crate::transcript::pairing::obeys;

const NO_OUTCOME: &str = "no outcome";

/// The last call that was made for a step.
pub struct Made<'a> {
    step: &'a CallStep,
    call: &'a Call<'a>,
    /// The cards of all the step's calls.
    pub cards: usize,
    outcome: Option<Outcome<'a>>,
    tools: &'static Tools,
}

impl<'a> Made<'a> {
    /// For the step at `index` among the turn's calls.
    pub fn find(evidence: &Evidence, turn: &TurnEvidence<'a>, index: usize) -> Option<Self> {
        let (step, chain) = (&turn.turn.calls[index], &turn.pairing.chains[index]);
        let call = chain.last()?;
        let in_later_turn = |when: &usize| evidence.conversation.exchanges[*when].act != call.act;
        let outcome = match call.outcomes.first() {
            // A new message may close a call that was left open, but never by running it.
            Some((when, Outcome::Denied | Outcome::Failed(_)))
                if step.is_left_open() && in_later_turn(when) =>
            {
                None
            }
            // Only a rule's denial may come as an error. The user's must be shown as a denial.
            Some((_, outcome))
                if chain.cards() == 0
                    && turn.tools.refusal(outcome.error()) == Some(Refusal::DeniedByRule) =>
            {
                Some(Outcome::Denied)
            }
            _ => call.outcome(),
        };
        Some(Self {
            step,
            call,
            cards: chain.cards(),
            outcome,
            tools: turn.tools,
        })
    }

    pub fn word(&self) -> &'static str {
        self.outcome.map_or(NO_OUTCOME, Outcome::word)
    }

    /// The output or the error.
    fn text(&self) -> String {
        let shown = self.outcome.map(Outcome::text).unwrap_or_default();
        self.tools.output(&shown).to_owned()
    }

    fn refusal(&self) -> Option<Refusal> {
        self.tools.refusal(self.outcome?.error())
    }

    pub fn has_run(&self) -> bool {
        let was_tried = self.outcome.is_some_and(|it| it != Outcome::Denied);
        was_tried && self.refusal() != Some(Refusal::UnknownTool)
    }

    fn id(&self, check: StepCheck) -> CheckId {
        self.step.place.id(check)
    }

    /// Its card was answered, and the rebuilt session's model did not make the call again.
    fn was_not_repeated(&self) -> bool {
        let call = self.call;
        call.approved.is_some() && call.announced.last() <= call.cards.last()
    }
}

impl Examiner<'_> {
    /// For the step at `index` among the turn's calls.
    pub fn of_call(
        &mut self,
        check: &Planned,
        what: OfCall,
        index: usize,
        turn: &TurnEvidence,
    ) -> Resolution {
        match (what, self.made(index, turn)) {
            (OfCall::Made, _) => self.call_made(check, index, turn),
            (_, Err(cause)) => Resolution::NotReached(cause),
            (OfCall::Card, Ok(made)) => self.card(check, &made, &turn.pairing.chains[index].0),
            (OfCall::Outcome, Ok(made)) => self.outcome(check, &made, turn),
            (OfCall::Output(expected), Ok(made)) => self.output(check, &made, expected, turn),
        }
    }

    fn call_made(&mut self, check: &Planned, index: usize, turn: &TurnEvidence) -> Resolution {
        let (order, calls) = (&turn.prompt.calls[index], &turn.pairing.chains[index].0);
        if !calls.is_empty() {
            self.strayed |= !calls.iter().all(|call| obeys(call, order, true));
            return Resolution::Held;
        }
        if let Some(cause) = self.cut_short_by(turn) {
            return Resolution::NotReached(cause);
        }
        self.strayed = true;
        let expected = format!("a call of {} {}", order.tool, order.input);
        let unmet = |seen| Finding::new(check, self.blame_for_disobeying(), &expected, seen);
        if let Some(call) = turn.altered_call(index) {
            let finding = unmet("a call of it with other arguments").at_call(call);
            return finding.with_detail(&call.input.to_string()).into();
        }
        if self.evidence.log.calls.is_empty() {
            return unmet("no tool was ever called, so none may be offered").into();
        }
        unmet("no such call").into()
    }

    /// The step's call, or else the check that explains why there is none to judge.
    fn made<'t>(&self, index: usize, turn: &TurnEvidence<'t>) -> Result<Made<'t>, CheckId> {
        let cut_short_by = self.cut_short_by(turn);
        let Some(made) = Made::find(self.evidence, turn, index) else {
            let call = turn.turn.calls[index].place.id(StepCheck::Call);
            return Err(cut_short_by.unwrap_or(call));
        };
        match cut_short_by {
            Some(cause @ CheckId::ModelVersion) => Err(cause),
            Some(cause) if made.outcome.is_none() && made.cards == 0 => Err(cause),
            _ => Ok(made),
        }
    }

    /// A real model's arguments were refused before anything decided on the call.
    pub fn is_undecided(&self, made: &Made) -> bool {
        !self.evidence.is_scripted() && made.refusal() == Some(Refusal::BadArguments)
    }

    /// `calls` are all that were made for the step.
    fn card(&self, check: &Planned, made: &Made, calls: &[&Call]) -> Resolution {
        if self.is_undecided(made) {
            return Resolution::NotReached(made.id(StepCheck::Outcome));
        }
        let wanted = usize::from(made.step.raises_card());
        if made.cards == wanted {
            return Resolution::Held;
        }
        let finding = if wanted == 0 {
            Finding::broken(check, "no card", count(made.cards, "card"))
        } else if made.cards == 0 {
            let seen = format!("no card; {}", made.word());
            Finding::broken(check, "1 card", seen).with_detail(&made.text())
        } else if calls.iter().any(|call| call.input != made.call.input) {
            // An approval is for exact arguments, so a reworded repeat rightly asks again.
            Finding::new(check, State::Inconclusive, "1 card", "a reworded repeat")
        } else {
            Finding::broken(check, "1 card", count(made.cards, "card"))
        };
        finding.at_call(made.call).into()
    }

    fn outcome(&mut self, check: &Planned, made: &Made, turn: &TurnEvidence) -> Resolution {
        if let Some(card) = self.first_unmet([made.id(StepCheck::Card)]) {
            return Resolution::NotReached(card);
        }
        let unmet = |state, expected| {
            let finding = Finding::new(check, state, expected, made.word());
            Resolution::from(finding.with_detail(&made.text()).at_call(made.call))
        };
        if self.is_undecided(made) {
            self.strayed = true;
            return unmet(State::Inconclusive, "a decision");
        }
        let expected = match made.step.expect {
            Expect::Ran => "ran",
            Expect::Failed => "failed",
            Expect::Allowed if made.has_run() => made.word(),
            Expect::Allowed => "allowed",
            Expect::Denied => "denied",
            Expect::Asks | Expect::Waits => NO_OUTCOME,
            Expect::Unfinished if turn.turn.meets_a_fault && made.has_run() => made.word(),
            // The harness may report the call that it aborts as an error.
            Expect::Unfinished if matches!(made.outcome, Some(Outcome::Failed(_))) => "failed",
            Expect::Unfinished => NO_OUTCOME,
        };
        if made.word() == expected {
            return Resolution::Held;
        }
        // A call that was to be cut short has ended if the gate came too late, or the turn broke.
        if (made.outcome.is_none() || matches!(made.step.expect, Expect::Unfinished))
            && let Some(cause) = self.cut_short_by(turn)
        {
            return Resolution::NotReached(cause);
        }
        // With no frame for it, nothing shows what the deployment made of the answer. And another
        // call of the same message may have paused the turn, and been left open.
        if made.outcome.is_none()
            && !self.evidence.is_scripted()
            && (made.was_not_repeated() || turn.has_parallel_calls())
        {
            return unmet(State::Inconclusive, expected);
        }
        let was_meant_to_run = matches!(made.step.expect, Expect::Ran | Expect::Failed);
        if was_meant_to_run && made.has_run() {
            return unmet(self.blame_for_result(), expected);
        }
        unmet(State::Broken, expected)
    }

    fn output(
        &self,
        check: &Planned,
        made: &Made,
        expected: &Expectation,
        turn: &TurnEvidence,
    ) -> Resolution {
        let before = [made.id(StepCheck::Card), made.id(StepCheck::Outcome)];
        if let Some(cause) = self.first_unmet(before) {
            return Resolution::NotReached(cause);
        }
        if made.outcome.is_none()
            && let Some(cause) = self.cut_short_by(turn)
        {
            return Resolution::NotReached(cause);
        }
        match stated::mismatch(check, expected, &made.text().into(), &turn.values) {
            Some(mut finding) => {
                finding.state = self.blame_for_result();
                finding.at_call(made.call).into()
            }
            None => Resolution::Held,
        }
    }

    fn blame_for_result(&self) -> State {
        if self.strayed {
            State::Inconclusive
        } else {
            State::Broken
        }
    }
}
