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
    let (mut extra, mut firsts) = (Vec::new(), Vec::new());
    for (at, &call) in calls.iter().enumerate() {
        let fits = |step: &usize| obeys(call, &orders[*step], exact);
        let paused = |step: &usize| {
            let last = chains[*step].0.last();
            last.is_some_and(|last| last.outcomes.is_empty() && last.first_seen < call.first_seen)
        };
        let repeated = (0..orders.len()).filter(paused).find(fits);
        let open = || (0..orders.len()).filter(|step| chains[*step].0.is_empty());
        // A real model may look around first, with a call that a later step also asks for.
        let early = |step: &usize| {
            open().next() != Some(*step)
                && calls[at + 1..]
                    .iter()
                    .any(|later| obeys(later, &orders[*step], exact))
        };
        let fresh = || open().find(fits).filter(|step| !early(step));
        match repeated.or_else(|| fresh().inspect(|step| firsts.push(*step))) {
            Some(step) => chains[step].0.push(call),
            None => extra.push(call),
        }
    }
    Pairing {
        chains,
        extra,
        in_order: firsts.is_sorted(),
    }
}

pub fn obeys(call: &Call, order: &Order, exact: bool) -> bool {
    call.name.eq_ignore_ascii_case(&order.tool)
        && if exact {
            *call.input == order.input
        } else {
            resembles(call.input, &order.input)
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

    pub fn cards(&self) -> usize {
        self.0.iter().map(|call| call.cards.len()).sum()
    }
}
