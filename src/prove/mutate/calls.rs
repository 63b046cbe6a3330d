//! Damage to the calls of a turn's steps. An `index` is a step's place among the turn's calls.

use serde_json::{Value, json};

use super::damage::Mutants;
use super::frames;
use crate::input::journey::{CallStep, Expect};
use crate::judge::TurnEvidence;
use crate::transcript::calls::{Call, Outcome};

pub fn dropped(mutants: &mut Mutants, turn: &TurnEvidence, index: usize) {
    let (tool, ids) = (&turn.turn.calls[index].tool, ids_of(turn, index));
    mutants.add(format!("the call of {tool} dropped"), "`call`", move |it| {
        frames::remove(it, &|frame| ids.contains(&frame["toolCallId"]));
    });
}

pub fn doubled(mutants: &mut Mutants, turn: &TurnEvidence) {
    for (index, step) in turn.turn.calls.iter().enumerate() {
        let ids = ids_of(turn, index);
        if ids.is_empty() {
            continue;
        }
        let remedy = "the scripted model, since a real one may repeat a call";
        mutants.add(
            format!("the call of {} doubled", step.tool),
            remedy,
            move |it| {
                frames::double(it, &|frame| ids.contains(&frame["toolCallId"]));
            },
        );
    }
}

pub fn of_card(mutants: &mut Mutants, turn: &TurnEvidence, index: usize) {
    let Some(last) = Last::of(turn, index) else {
        return;
    };
    let (tool, at) = (&last.step.tool, last.at);
    if turn.pairing.chains[index].cards() == 0 {
        let card = json!({
            "type": "tool-approval-request",
            "toolCallId": last.call.id,
            "approvalId": "added",
        });
        return mutants.add(format!("a card added to {tool}"), "`card`", move |it| {
            frames::follow_announcement(it, at, &card);
        });
    }
    let ids = ids_of(turn, index);
    mutants.add(format!("{tool}'s card removed"), "`card`", move |it| {
        frames::remove(it, &|frame| {
            frame["type"] == "tool-approval-request" && ids.contains(&frame["toolCallId"])
        });
    });
}

pub fn of_outcome(mutants: &mut Mutants, turn: &TurnEvidence, index: usize) {
    let Some(last) = Last::of(turn, index) else {
        return;
    };
    // The text stays, so that only the outcome itself can give the change away.
    let text = last.outcome.map(Outcome::text).unwrap_or_default();
    let output = Value::from(text.as_str());
    for other in [
        Outcome::Ran(&output),
        Outcome::Failed(&text),
        Outcome::Denied,
    ] {
        let is_as_expected = match last.step.expect {
            Expect::Allowed => other != Outcome::Denied,
            Expect::Unfinished => matches!(other, Outcome::Failed(_)),
            _ => last.outcome.map(Outcome::word) == Some(other.word()),
        };
        if !is_as_expected {
            let damage = format!("{}'s outcome changed to {}", last.step.tool, other.word());
            last.settle(mutants, damage, "`expect`", other);
        }
    }
    // With an `output`, this damage is that check's.
    let promises_a_result = matches!(last.step.expect, Expect::Ran | Expect::Failed);
    if promises_a_result && last.step.output.is_none() {
        emptied(mutants, turn, index);
    }
}

pub fn emptied(mutants: &mut Mutants, turn: &TurnEvidence, index: usize) {
    let Some(last) = Last::of(turn, index) else {
        return;
    };
    let nothing = Value::from("");
    let emptied = match last.outcome {
        Some(outcome) if outcome.text().is_empty() => return,
        Some(Outcome::Ran(_)) => Outcome::Ran(&nothing),
        Some(Outcome::Failed(_)) => Outcome::Failed(""),
        Some(Outcome::Denied) | None => return,
    };
    let damage = format!("{}'s output emptied", last.step.tool);
    last.settle(
        mutants,
        damage,
        "`output: {contains: …}` on this step",
        emptied,
    );
}

fn ids_of(turn: &TurnEvidence, index: usize) -> Vec<Value> {
    let calls = &turn.pairing.chains[index].0;
    calls.iter().map(|call| call.id.into()).collect()
}

/// The last call that was made for a step.
struct Last<'a> {
    step: &'a CallStep,
    call: &'a Call<'a>,
    outcome: Option<Outcome<'a>>,
    /// The exchange that has the last word on it.
    at: usize,
}

impl<'a> Last<'a> {
    fn of(turn: &TurnEvidence<'a>, index: usize) -> Option<Self> {
        let (step, call) = (&turn.turn.calls[index], turn.pairing.chains[index].last()?);
        let (at, outcome) = match call.outcomes.first() {
            Some((at, outcome)) if !step.is_left_open() => (*at, Some(*outcome)),
            _ => (*call.announced.last()?, None),
        };
        Some(Self {
            step,
            call,
            outcome,
            at,
        })
    }

    /// Adds the mutant in which the call ends in `outcome`.
    fn settle(&self, mutants: &mut Mutants, damage: String, remedy: &str, outcome: Outcome) {
        let mut frame = match outcome {
            Outcome::Ran(output) => json!({"type": "tool-output-available", "output": output}),
            Outcome::Failed(error) => json!({"type": "tool-output-error", "errorText": error}),
            Outcome::Denied => json!({"type": "tool-output-denied"}),
        };
        frame["toolCallId"] = self.call.id.into();
        let at = self.at;
        mutants.add(damage, remedy, move |it| frames::settle(it, at, &frame));
    }
}
