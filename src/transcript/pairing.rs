//! Which of a turn's calls belongs to which of its steps.

use serde_json::Value;

use super::calls::Call;
use crate::script::prompt::Order;

/// The calls made for one step. A rebuilt session makes a paused call again under a new id.
#[derive(Default)]
pub struct Chain<'a>(pub Vec<&'a Call<'a>>);

pub struct Pairing<'a> {
    /// One for each step, in the steps' order.
    pub chains: Vec<Chain<'a>>,
    /// Calls that no step asked for.
    pub extra: Vec<&'a Call<'a>>,
    pub in_order: bool,
}

/// The scripted model's calls must be `exact`. A real one may add arguments and white space.
pub fn pair<'a>(orders: &[Order], calls: &[&'a Call<'a>], exact: bool) -> Pairing<'a> {
    let mut chains: Vec<Chain> = orders.iter().map(|_| Chain::default()).collect();
    let mut extra = Vec::new();
    let mut steps_begun = Vec::new();
    for (at, &call) in calls.iter().enumerate() {
        let fits = |step: usize, call: &Call| obeys(call, &orders[step], exact);
        let mut steps = 0..orders.len();
        if let Some(step) = steps.find(|&it| chains[it].is_paused_before(call) && fits(it, call)) {
            chains[step].0.push(call);
            continue;
        }
        let mut unbegun = (0..orders.len()).filter(|&step| chains[step].0.is_empty());
        let next_step = unbegun.clone().next();
        let Some(step) = unbegun.find(|&step| fits(step, call)) else {
            extra.push(call);
            continue;
        };
        // A real model may look around first, with a call that a later step also asks for.
        if Some(step) != next_step && calls[at + 1..].iter().any(|later| fits(step, later)) {
            extra.push(call);
            continue;
        }
        chains[step].0.push(call);
        steps_begun.push(step);
    }
    Pairing {
        chains,
        extra,
        in_order: steps_begun.is_sorted(),
    }
}

pub fn obeys(call: &Call, order: &Order, exact: bool) -> bool {
    let tools = order.harness.tools();
    if !tools.is_call_of(call.name, call.input, &order.tool) {
        return false;
    }
    let input = tools.input(call.input);
    if exact {
        *input == order.input
    } else {
        resembles(input, &order.input)
    }
}

fn resembles(seen: &Value, asked: &Value) -> bool {
    match (seen, asked) {
        (Value::String(seen), Value::String(asked)) => seen.trim() == asked.trim(),
        (Value::Object(seen), Value::Object(asked)) => asked
            .iter()
            .all(|(key, asked)| seen.get(key).is_some_and(|it| resembles(it, asked))),
        _ => seen == asked,
    }
}

impl<'a> Pairing<'a> {
    pub fn step_of(&self, call: &Call) -> Option<usize> {
        self.chains
            .iter()
            .position(|chain| chain.0.iter().any(|own| std::ptr::eq(*own, call)))
    }
}

impl<'a> Chain<'a> {
    pub fn last(&self) -> Option<&'a Call<'a>> {
        self.0.last().copied()
    }

    /// Whether its last call was left with no outcome, in an invoke before `call`'s.
    fn is_paused_before(&self, call: &Call) -> bool {
        self.last()
            .is_some_and(|last| last.outcomes.is_empty() && last.first_seen < call.first_seen)
    }

    pub fn cards(&self) -> usize {
        self.0.iter().map(|call| call.cards.len()).sum()
    }
}
