//! Every way in which one conversation is damaged.

use serde_json::{Value, json};

use super::frames;
use crate::input::journey::placeholders::Values;
use crate::input::journey::{Act, CallStep, Journey};
use crate::json::items;
use crate::script::prompt::Prompt;
use crate::transcript::calls::{Call, Ledger, Outcome};
use crate::transcript::pairing::pair;
use crate::transcript::template::Template;
use crate::transcript::{Conversation, Criteria, Exchange, Sent};

pub struct Mutant {
    pub line: u32,
    pub damage: String,
    /// The check that would notice it.
    pub remedy: String,
    pub apply: Box<dyn Fn(&mut Conversation)>,
}

/// Mutants in the making, all of one line of the journey.
struct Litter {
    line: u32,
    mutants: Vec<Mutant>,
}

impl Litter {
    fn add(&mut self, damage: String, remedy: &str, apply: impl Fn(&mut Conversation) + 'static) {
        let (line, remedy) = (self.line, remedy.to_owned());
        self.mutants.push(Mutant {
            line,
            damage,
            remedy,
            apply: Box::new(apply),
        });
    }
}

pub fn mutants(journey: &Journey, criteria: &Criteria, conversation: &Conversation) -> Vec<Mutant> {
    let ledger = Ledger::read(&conversation.exchanges);
    let mut values = Values::with_nonce(&conversation.nonce);
    let mut litter = Litter {
        line: 1,
        mutants: Vec::new(),
    };
    for (at, exchange) in conversation.exchanges.iter().enumerate() {
        values.0.extend(exchange.kept.clone());
        let Some(act) = journey.acts.get(exchange.act) else {
            continue;
        };
        litter.line = match act {
            Act::Turn(turn) => turn.line,
            Act::Request(request) => request.line,
            Act::Wait(_) | Act::Drop | Act::ReplaceRunner => continue,
        };
        of_status(&mut litter, at, exchange);
        let (Act::Turn(turn), Some(invoke)) = (act, exchange.invoke()) else {
            continue;
        };
        of_stream(&mut litter, at, exchange);
        invoke
            .run
            .iter()
            .flatten()
            .for_each(|run| of_run(&mut litter, at, run));
        if invoke.prompt.is_some() {
            let harness = Template(&invoke.agent).harness();
            let orders = Prompt::new(turn, &conversation.nonce, &values, harness).calls;
            let pairing = pair(
                &orders,
                &ledger.of_act(exchange.act),
                criteria.cell.is_scripted(),
            );
            for (step, chain) in turn.calls.iter().zip(&pairing.chains) {
                if !step.is_checked {
                    continue;
                }
                litter.line = step.place.line;
                chain
                    .last()
                    .into_iter()
                    .for_each(|last| of_call(&mut litter, step, &chain.0, last));
            }
        }
    }
    litter.mutants
}

fn of_status(litter: &mut Litter, at: usize, exchange: &Exchange) {
    let other = if exchange.response.is_success() {
        500
    } else {
        200
    };
    litter.add(
        format!("the status changed to {other}"),
        "`status` or `refused`",
        move |it| {
            it.exchanges[at].response.status = Some(other);
        },
    );
}

fn of_stream(litter: &mut Litter, at: usize, exchange: &Exchange) {
    let response = &exchange.response;
    if !response.is_stream() {
        return;
    }
    let length = response.frames.len();
    for kept in [
        length / 2,
        length.saturating_sub(2),
        length.saturating_sub(1),
    ] {
        let damage = format!("the stream cut after {kept} of {length} frames");
        litter.add(damage, "the check of the stream", move |it| {
            it.exchanges[at].response.frames.truncate(kept)
        });
    }
    for tool in frames::offered(response) {
        let (damage, remedy) = (
            format!("{tool} missing from the tools offered"),
            "`sent: {/tools: {contains: …}}`",
        );
        litter.add(damage, remedy, move |it| {
            frames::withdraw(&mut it.exchanges[at].response, &tool)
        });
    }
}

fn of_run(litter: &mut Litter, at: usize, run: &Value) {
    for (pointer, what) in [("/permissions/rules", "the rule"), ("/tools", "the tool")] {
        for item in items(run.pointer(pointer).unwrap_or(&Value::Null))
            .iter()
            .cloned()
        {
            let remedy = format!("`run: {{{pointer}: {{contains: …}}}}`");
            litter.add(
                format!("{what} {item} missing from /run"),
                &remedy,
                move |it| {
                    if let Sent::Invoke(invoke) = &mut it.exchanges[at].sent
                        && let Some(Ok(run)) = &mut invoke.run
                        && let Some(Value::Array(list)) = run.pointer_mut(pointer)
                    {
                        list.retain(|own| *own != item);
                    }
                },
            );
        }
    }
}

fn of_call(litter: &mut Litter, step: &CallStep, chain: &[&Call], last: &Call) {
    let (tool, id) = (&step.tool, last.id.to_owned());
    // A call that was left open has its last word in the exchange that announced it.
    let settled = last.outcomes.first().filter(|_| !step.is_left_open());
    let at = settled.map_or(last.announced.last().copied().unwrap_or(0), |(at, _)| *at);
    let word = settled.map(|(_, outcome)| outcome.word());
    let others = [
        json!({"type": "tool-output-available", "toolCallId": id, "output": "done"}),
        json!({"type": "tool-output-error", "toolCallId": id, "errorText": "an error"}),
        json!({"type": "tool-output-denied", "toolCallId": id}),
    ];
    for mut other in others {
        let Some(new) = Outcome::of(&other)
            .map(Outcome::word)
            .filter(|it| Some(*it) != word)
        else {
            continue;
        };
        // The text stays, so that only the outcome itself can give the change away.
        for (key, (_, old)) in ["output", "errorText"].iter().zip(settled.iter().cycle()) {
            other
                .get_mut(key)
                .into_iter()
                .for_each(|text| *text = old.text().into());
        }
        litter.add(
            format!("{tool}'s outcome changed to {new}"),
            "`expect`",
            move |it| {
                frames::settle(it, at, &other);
            },
        );
    }
    if let Some((_, outcome)) = settled.filter(|(_, outcome)| !outcome.text().is_empty()) {
        let emptied = match outcome {
            Outcome::Ran(_) => {
                json!({"type": "tool-output-available", "toolCallId": id, "output": ""})
            }
            _ => json!({"type": "tool-output-error", "toolCallId": id, "errorText": ""}),
        };
        let remedy = "`output: {contains: …}` on this step";
        litter.add(format!("{tool}'s output emptied"), remedy, move |it| {
            frames::settle(it, at, &emptied)
        });
    }

    let ids: Vec<_> = chain.iter().map(|call| Value::from(call.id)).collect();
    let is_own = move |frame: &Value| ids.contains(&frame["toolCallId"]);
    let own = is_own.clone();
    litter.add(format!("the call of {tool} dropped"), "`call`", move |it| {
        frames::remove(it, &own)
    });
    let own = is_own.clone();
    let remedy = "the scripted model, since a real one may repeat a call";
    litter.add(format!("the call of {tool} doubled"), remedy, move |it| {
        frames::double(it, &own)
    });
    if chain.iter().any(|call| !call.cards.is_empty()) {
        litter.add(format!("{tool}'s card removed"), "`card`", move |it| {
            frames::remove(it, &|frame| {
                is_own(frame) && frame["type"] == "tool-approval-request"
            });
        });
    } else {
        let card =
            json!({"type": "tool-approval-request", "toolCallId": id, "approvalId": "added"});
        litter.add(format!("a card added to {tool}"), "`card`", move |it| {
            frames::follow_announcement(it, at, &card);
        });
    }
}
