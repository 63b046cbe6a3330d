//! The damage that each check of the plan is there to notice.

use serde_json::{Value, json};

use super::{calls, frames};
use crate::input::checks::{OfCall, OfTurn, Planned, Question, TurnCheck};
use crate::input::journey::{Expectation, TurnPart};
use crate::json::items;
use crate::judge::{Evidence, TurnEvidence};
use crate::transcript::{Conversation, Response, Sent};

/// What takes the place of a text or a value that a journey has a check on.
const GARBLED: &str = "\u{fffd}";
const STATED: &str = "a check that names what the answer holds";

pub struct Mutant {
    /// The journey's line that a survivor points at.
    pub line: u32,
    pub damage: String,
    /// The check that would notice it.
    pub remedy: String,
    pub apply: Box<dyn Fn(&mut Conversation)>,
}

/// The mutants for one check.
pub struct Mutants {
    line: u32,
    all: Vec<Mutant>,
}

impl Mutants {
    pub fn add(
        &mut self,
        damage: impl ToString,
        remedy: &str,
        apply: impl Fn(&mut Conversation) + 'static,
    ) {
        self.all.push(Mutant {
            line: self.line,
            damage: damage.to_string(),
            remedy: remedy.to_owned(),
            apply: Box::new(apply),
        });
    }
}

/// For a check that has held, so the conversation got as far as its act.
pub fn mutants(check: &Planned, evidence: &Evidence) -> Vec<Mutant> {
    let mut mutants = Mutants {
        line: check.line,
        all: Vec::new(),
    };
    match check.question {
        Question::RequestStatus { act, .. } => {
            let request = &evidence.requests[&act];
            of_status(&mut mutants, request.at, &request.exchange.response);
        }
        Question::RequestAnswer { act, .. } => {
            let at = evidence.requests[&act].at;
            mutants.add("the answer garbled", STATED, move |it| {
                it.exchanges[at].response.body = GARBLED.into();
            });
        }
        Question::Turn { act, what } => of_turn(&mut mutants, what, &evidence.turns[&act]),
        // The witnesses have a file of their own. The rest check the gate's own set-up.
        _ => {}
    }
    mutants.all
}

fn of_turn(mutants: &mut Mutants, what: OfTurn, turn: &TurnEvidence) {
    let (last, _) = turn.last();
    match what {
        OfTurn::Always(TurnCheck::Status) | OfTurn::Refused(_) => {
            for (at, exchange) in &turn.exchanges {
                of_status(mutants, *at, &exchange.response);
            }
        }
        OfTurn::Always(TurnCheck::Stream) => of_stream(mutants, turn),
        OfTurn::Always(TurnCheck::End) => {
            let error = json!({"type": "error", "errorText": "an error"});
            mutants.add("an error added", "a turn without `may_fail`", move |it| {
                it.exchanges[last].response.frames.insert(1, error.clone());
            });
        }
        OfTurn::Always(TurnCheck::Calls) => calls::doubled(mutants, turn),
        OfTurn::Always(TurnCheck::Offered) => of_offer(mutants, turn),
        OfTurn::Always(TurnCheck::RunTools) => of_run(mutants, turn, "/tools"),
        OfTurn::Always(TurnCheck::RunPermissions) => of_run(mutants, turn, "/permissions/rules"),
        OfTurn::Always(TurnCheck::RunOnce) => {
            mutants.add("the runner called twice", "the tap", move |it| {
                if let Sent::Invoke(invoke) = &mut it.exchanges[last].sent {
                    invoke.further_runs = Some(vec![json!({})]);
                }
            });
        }
        OfTurn::RefusalMessage(_) => mutants.add("the message garbled", STATED, move |it| {
            it.exchanges[last].response.body = GARBLED.into();
        }),
        OfTurn::Error(_) => mutants.add("the error garbled", STATED, move |it| {
            for frame in it.exchanges[last].response.frames.iter_mut() {
                if frame["type"] == "error" {
                    frame["errorText"] = GARBLED.into();
                }
            }
        }),
        OfTurn::Stated(part, expected) => of_stated(mutants, part, expected, turn),
        OfTurn::Call(index, OfCall::Made) => calls::dropped(mutants, turn, index),
        OfTurn::Call(index, OfCall::Card) => calls::of_card(mutants, turn, index),
        OfTurn::Call(index, OfCall::Outcome) => calls::of_outcome(mutants, turn, index),
        OfTurn::Call(index, OfCall::Output(_)) => calls::emptied(mutants, turn, index),
    }
}

fn of_status(mutants: &mut Mutants, at: usize, response: &Response) {
    let is_success = response.status.is_some_and(|status| status < 300);
    let other = if is_success { 500 } else { 200 };
    let damage = format!("the status changed to {other}");
    mutants.add(damage, "`status` or `refused`", move |it| {
        it.exchanges[at].response.status = Some(other);
    });
}

fn of_stream(mutants: &mut Mutants, turn: &TurnEvidence) {
    let remedy = "the check of the stream";
    for &(at, exchange) in &turn.exchanges {
        let response = &exchange.response;
        if response.frames_of("text-delta").next().is_some() {
            mutants.add("each text-start dropped", remedy, move |it| {
                let frames = &mut it.exchanges[at].response.frames;
                frames.retain(|frame| frame["type"] != "text-start");
            });
        }
        // The gate left this stream itself, so it may end anywhere.
        if response.broke.is_some() {
            continue;
        }
        let length = response.frames.len();
        for kept in [
            length / 2,
            length.saturating_sub(2),
            length.saturating_sub(1),
        ] {
            let damage = format!("the stream cut after {kept} of {length} frames");
            mutants.add(damage, remedy, move |it| {
                it.exchanges[at].response.frames.truncate(kept);
            });
        }
    }
}

fn of_offer(mutants: &mut Mutants, turn: &TurnEvidence) {
    for &(at, exchange) in &turn.exchanges {
        for tool in frames::offered(&exchange.response) {
            let damage = format!("{tool} missing from the tools offered");
            mutants.add(damage, "`sent: {/tools: {contains: …}}`", move |it| {
                frames::withdraw(&mut it.exchanges[at].response, &tool);
            });
        }
    }
}

/// Takes each item out of the list at `pointer` in each `/run` payload.
fn of_run(mutants: &mut Mutants, turn: &TurnEvidence, pointer: &'static str) {
    let remedy = format!("`run: {{{pointer}: {{contains: …}}}}`");
    for (at, _, run) in turn.runs() {
        for item in items(run.pointer(pointer).unwrap_or(&Value::Null))
            .iter()
            .cloned()
        {
            mutants.add(format!("{item} missing from /run"), &remedy, move |it| {
                if let Some(run) = run_at(it, at)
                    && let Some(Value::Array(list)) = run.pointer_mut(pointer)
                {
                    list.retain(|own| *own != item);
                }
            });
        }
    }
}

fn of_stated(mutants: &mut Mutants, part: TurnPart, expected: &Expectation, turn: &TurnEvidence) {
    let exchanges: Vec<_> = turn.exchanges.iter().map(|(at, _)| *at).collect();
    let first_segment = expected
        .pointer
        .split('/')
        .nth(1)
        .unwrap_or_default()
        .to_owned();
    mutants.add(
        format!("what {} reads garbled", expected.id),
        STATED,
        move |it| {
            for &at in &exchanges {
                let response = &mut it.exchanges[at].response;
                match part {
                    TurnPart::Reply | TurnPart::OrReply => frames::replace_reply(response, GARBLED),
                    TurnPart::Sent => frames::edit_notes(response, |note| {
                        garble(&mut note.sent, &first_segment);
                    }),
                    TurnPart::Told(_) => frames::edit_notes(response, |note| {
                        garble(&mut note.sent, "told");
                    }),
                    TurnPart::Frames => frames::toggle(response, &first_segment),
                    TurnPart::Run => {
                        if let Some(run) = run_at(it, at) {
                            garble(run, &first_segment);
                        }
                    }
                }
            }
        },
    );
}

/// Garbles the field `key`, or with no key the whole document.
fn garble(document: &mut Value, key: &str) {
    match document {
        Value::Object(fields) if !key.is_empty() => {
            drop(fields.insert(key.to_owned(), GARBLED.into()))
        }
        _ => *document = GARBLED.into(),
    }
}

fn run_at(conversation: &mut Conversation, at: usize) -> Option<&mut Value> {
    let Sent::Invoke(invoke) = &mut conversation.exchanges[at].sent else {
        return None;
    };
    invoke.run.as_mut()?.as_mut().ok()
}
