//! A turn's calls against its steps.
//!
//! A decision (ran, denied, or put to the user) is the deployment's alone, so a wrong one always
//! fails. A result also depends on what the model did before, so after a real model has strayed
//! a wrong result is inconclusive.

use super::conversation::{Examiner, Played};
use super::findings::State;
use super::oracle::{self, Decision};
use crate::input::journey::{CallStep, Expect};
use crate::output::escape::count;
use crate::script::prompt::{Order, Prompt};
use crate::transcript::calls::{Call, Outcome};
use crate::transcript::pairing::{Chain, Pairing, obeys, pair};
use crate::transcript::template::Template;

const NO_OUTCOME: &str = "no outcome";

impl Examiner<'_> {
    pub fn calls(&mut self, played: &Played) {
        let orders = Prompt::new(played.turn, &self.conversation.nonce, &self.values).calls;
        let pairing = pair(&orders, &self.ledger.of_act(played.act), self.is_scripted());
        self.unasked_calls(played, &orders, &pairing);
        for ((step, order), chain) in played.turn.calls.iter().zip(&orders).zip(&pairing.chains) {
            let last = chain.last();
            self.sheet
                .point_at(last.map(|call| call.first_seen), last.map(|call| call.id));
            match last {
                Some(last) => {
                    self.sheet
                        .check(step.place.id("call"), step.place.line)
                        .holds();
                    self.strayed |= !chain.0.iter().all(|call| obeys(call, order, true));
                    self.step(step, chain, last, played.cut_short);
                }
                None if played.cut_short => {}
                None => self.missing(step, order),
            }
        }
    }

    fn missing(&mut self, step: &CallStep, order: &Order) {
        self.strayed = true;
        let seen = match self.ledger.calls.is_empty() {
            true => "no tool was ever called, so none may be offered",
            false => "no such call",
        };
        let state = self.blame_for_disobeying();
        let expected = format!("a call of {} {}", order.tool, order.input);
        self.sheet
            .check(step.place.id("call"), step.place.line)
            .ends(state, expected, seen, "");
    }

    fn step(&mut self, step: &CallStep, chain: &Chain, last: &Call, cut_short: bool) {
        let (cards, outcome) = (chain.cards(), self.outcome(step, last));
        let word = outcome.map_or(NO_OUTCOME, Outcome::word);
        self.views.add_call(&step.tool, cards, word);
        let detail = outcome.map(Outcome::text).unwrap_or_default();
        let undecided = !self.is_scripted() && outcome.is_some_and(is_bad_arguments);
        if undecided || (cut_short && outcome.is_none() && cards == 0) {
            self.strayed = true;
            let check = self.sheet.check(step.place.id("outcome"), step.place.line);
            return check.ends(State::Inconclusive, "a decision", word, &detail);
        }

        let check = self.sheet.check(step.place.id("card"), step.place.line);
        match (usize::from(step.raises_card()), cards) {
            (wanted, seen) if wanted == seen => check.holds(),
            (0, _) => return check.breaks("no card", count(cards, "card"), ""),
            (_, 0) => return check.breaks("1 card", format!("no card; {word}"), &detail),
            // An approval is for exact arguments, so a reworded repeat rightly asks again.
            _ if chain.0.iter().any(|call| call.input != last.input) => {
                return check.ends(State::Inconclusive, "1 card", "a reworded repeat", "");
            }
            _ => return check.breaks("1 card", count(cards, "card"), ""),
        }

        let expected = match step.expect {
            Expect::Ran => "ran",
            Expect::Failed => "failed",
            Expect::Denied => "denied",
            Expect::Asks | Expect::Waits => NO_OUTCOME,
        };
        let result_state = if self.strayed {
            State::Inconclusive
        } else {
            State::Broken
        };
        let state = match (step.expect, outcome) {
            _ if word == expected => None,
            (_, None) if cut_short || self.was_not_repeated(last) => Some(State::Inconclusive),
            (_, Some(outcome)) if is_unknown_tool(outcome) => Some(State::Broken),
            (Expect::Ran | Expect::Failed, Some(Outcome::Ran(_) | Outcome::Failed(_))) => {
                Some(result_state.clone())
            }
            _ => Some(State::Broken),
        };
        let check = self.sheet.check(step.place.id("outcome"), step.place.line);
        match state {
            Some(state) => return check.ends(state, expected, word, &detail),
            None => check.holds(),
        }
        if let Some(output) = &step.output {
            self.expect(output, &detail.into(), result_state);
        }
    }

    fn outcome<'c>(&self, step: &CallStep, call: &Call<'c>) -> Option<Outcome<'c>> {
        let in_later_turn = |when: &usize| self.conversation.exchanges[*when].act != call.act;
        match call.outcomes.first() {
            // A new message may close a call that was left open, but never by running it.
            Some((when, Outcome::Denied | Outcome::Failed(_)))
                if step.is_left_open() && in_later_turn(when) =>
            {
                None
            }
            // A real model that is told of a refusal in a rebuilt session rightly drops the call.
            None if call.approved == Some(false) && self.was_not_repeated(call) => {
                Some(Outcome::Denied)
            }
            _ => call.outcome(),
        }
    }

    fn was_not_repeated(&self, call: &Call) -> bool {
        !self.is_scripted() && call.approved.is_some() && call.announced.last() <= call.cards.last()
    }

    fn blame_for_disobeying(&self) -> State {
        if self.is_scripted() {
            State::Broken
        } else {
            State::Inconclusive
        }
    }

    /// The scripted model makes no call unasked. A real one may, and its decision is checked too.
    fn unasked_calls(&mut self, played: &Played, orders: &[Order], pairing: &Pairing) {
        let (turn, before) = (played.turn, self.sheet.findings.len());
        self.strayed |= !pairing.in_order;
        for call in &pairing.extra {
            let builtin = self.criteria.golden.find(call.name);
            let acted = matches!(call.outcome(), Some(Outcome::Ran(_) | Outcome::Failed(_)));
            let changes_files = acted && !builtin.is_some_and(|tool| tool.read_only);
            self.strayed |= changes_files;
            let added = || {
                (
                    "only the steps' calls".to_owned(),
                    format!("another call of {}", call.name),
                )
            };
            let (state, (expected, seen)) = match self.wrong_decision(call, played, orders) {
                Some(fault) => (State::Broken, fault),
                None if played.cut_short && call.outcomes.is_empty() => continue,
                // With the nonce, it could have planted what a later step looks for.
                None if self.is_scripted()
                    || changes_files
                        && call.input.to_string().contains(&self.conversation.nonce) =>
                {
                    (self.blame_for_disobeying(), added())
                }
                None => continue,
            };
            self.sheet.point_at(Some(call.first_seen), Some(call.id));
            let check = self.sheet.check(turn.id("calls"), turn.line);
            check.ends(
                state,
                expected,
                seen,
                &format!("{} {}", call.name, call.input),
            );
        }
        let state = self.blame_for_disobeying();
        let clean = self.sheet.findings.len() == before;
        let check = self.sheet.check(turn.id("calls"), turn.line);
        if !pairing.in_order {
            check.ends(state, "the steps' order", "another order", "");
        } else if clean {
            check.holds();
        }
    }

    /// What should have been decided about a call that no step asked for, and what was.
    fn wrong_decision(
        &self,
        call: &Call,
        played: &Played,
        orders: &[Order],
    ) -> Option<(String, String)> {
        let builtin = self.criteria.golden.find(call.name);
        let template = Template(&self.conversation.exchanges[call.first_seen].invoke()?.agent);
        let seen = match call.outcome() {
            _ if !call.cards.is_empty() => Decision::Ask,
            Some(Outcome::Denied) => Decision::Deny,
            Some(outcome) if is_unknown_tool(outcome) => {
                let name = &builtin.filter(|_| template.is_pi())?.name;
                return Some((format!("{name} is offered"), format!("missing {name}")));
            }
            outcome => outcome
                .filter(|it| !is_bad_arguments(*it))
                .map(|_| Decision::Allow)?,
        };
        let refused_step = played
            .turn
            .calls
            .iter()
            .zip(orders)
            .any(|(step, order)| step.expect == Expect::Denied && obeys(call, order, false));
        let expected = match builtin.filter(|_| template.is_pi()) {
            Some(tool) => oracle::decide_unambiguous(template, tool, call.input)?,
            None if refused_step && seen == Decision::Allow => Decision::Deny,
            None => return None,
        };
        // A refusal that the user gave once may rightly be applied to a repeat.
        let fine = seen == expected || (refused_step && seen == Decision::Deny);
        (!fine).then(|| {
            (
                format!("{} {expected}", call.name),
                format!("{} {seen}", call.name),
            )
        })
    }
}

fn is_unknown_tool(outcome: Outcome) -> bool {
    matches!(outcome, Outcome::Failed(error) if error.starts_with("Tool ") && error.ends_with(" not found"))
}

/// Pi checks a call's arguments before anything decides on it.
fn is_bad_arguments(outcome: Outcome) -> bool {
    matches!(outcome, Outcome::Failed(error) if error.starts_with("Validation failed"))
}
