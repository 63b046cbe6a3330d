//! The interactions: the rows from which an inbox offers a card, and shows how it was answered.

use serde_json::Value;

use super::events::arguments;
use super::testimony::{Mismatch, Testimony};
use crate::input::witness::WitnessCheck::{InteractionsSettled, InteractionsStored};
use crate::json::text;
use crate::transcript::Answer;
use crate::transcript::calls::Outcome;
use crate::transcript::witness::{StoredSession, Stream, Streams};

const ONE_EACH: &str = "one interaction for each card";
const AS_LEFT: &str = "each interaction as the conversation left its card";

pub struct Card<'a> {
    /// Its interaction's token.
    pub id: &'a str,
    call: &'a str,
    input: &'a Value,
    raised: Stream<'a>,
    /// Whether it was approved, and the stream that this answer began.
    pub answer: Option<(bool, Stream<'a>)>,
    /// Whether that stream went on with the call, or with its like under a new id.
    pub is_taken_up: bool,
}

pub fn cards<'a>(streams: &Streams<'a>) -> Vec<Card<'a>> {
    let mut cards: Vec<Card> = Vec::new();
    for stream in &streams.all {
        let response = stream.response;
        for answer in &stream.invoke.answers {
            if let Answer::Card { call, approved } = answer
                && let Some(card) = cards.iter_mut().rfind(|card| card.call == call)
                && card.answer.is_none()
            {
                let mut inputs = response.frames_of("tool-input-available");
                let has_outcome = response.frames.iter().any(|it| Outcome::of(it).is_some());
                card.answer = Some((*approved, *stream));
                card.is_taken_up = inputs.any(|it| {
                    it["toolCallId"] == **call || (has_outcome && it["input"] == *card.input)
                });
            }
        }
        for frame in response.frames_of("tool-approval-request") {
            let (id, call) = (text(&frame["approvalId"]), text(&frame["toolCallId"]));
            let inputs = response.frames_of("tool-input-available");
            let announced = inputs.filter(|it| it["toolCallId"] == call).last();
            cards.retain(|card| card.id != id);
            cards.push(Card {
                id,
                call,
                input: announced.map_or(&Value::Null, |it| &it["input"]),
                raised: *stream,
                answer: None,
                is_taken_up: false,
            });
        }
    }
    cards
}

pub fn hear(testimony: &mut Testimony, streams: &Streams, id: &str, session: &StoredSession) {
    let Some(rows) = testimony.read(InteractionsStored, &session.interactions) else {
        return;
    };
    let mut cards = cards(streams);
    cards.retain(|card| card.raised.invoke.session == id);
    let own = streams.in_session(id);
    let last = own[own.len() - 1];
    for card in &cards {
        let matching: Vec<_> = rows.iter().filter(|row| row["token"] == card.id).collect();
        let mismatch = |seen| Mismatch::new(InteractionsStored, ONE_EACH, seen).at(card.raised.at);
        let streamed = describe(card.call, card.input);
        let [row] = matching[..] else {
            testimony.add(match matching.len() {
                0 => mismatch("a card with none")
                    .between(&streamed, "(nothing)")
                    .or_lag(),
                _ => mismatch("a card with several").with_detail(&streamed),
            });
            continue;
        };
        let request = &row["data"]["request"];
        // Older releases do not store the call's id.
        let call = request["tool_call_id"].as_str().unwrap_or(card.call);
        let stored = describe(call, &request["args"]);
        if stored != streamed {
            testimony
                .add(mismatch("an interaction about another call").between(&streamed, &stored));
        }
        if let Some(mismatch) = unsettled(card, row, &last, streams.go_on_unseen) {
            testimony.add(mismatch);
        }
    }
    if streams.go_on_unseen {
        return;
    }
    for row in rows {
        if cards.iter().any(|card| row["token"] == card.id) {
            continue;
        }
        // A client tool's pause has a row too, but no card.
        if row["kind"] == "user_approval" {
            let mismatch =
                Mismatch::new(InteractionsStored, ONE_EACH, "an interaction with no card");
            testimony.add(mismatch.between("(nothing)", &row.to_string()));
        } else if row["status"] == "pending" && !last.is_paused() {
            let mismatch =
                Mismatch::new(InteractionsSettled, AS_LEFT, "a client tool left pending");
            testimony.add(
                mismatch
                    .between("the turn is over", &row.to_string())
                    .or_lag(),
            );
        }
    }
}

fn describe(call: &str, input: &Value) -> String {
    let mut input = arguments(input);
    input.sort_all_objects();
    format!("a card for {call}, input: {input}")
}

/// `last` is the last stream of the card's session.
fn unsettled(card: &Card, row: &Value, last: &Stream, goes_on_unseen: bool) -> Option<Mismatch> {
    let status = text(&row["status"]);
    let stored = match row["data"]["resolution"]["verdict"].as_str() {
        Some(verdict) => format!("{status} as {verdict}"),
        None => status.to_owned(),
    };
    let (history, due) = match card.answer {
        // An answer in another session never reaches this one's row.
        Some((approved, stream)) if stream.invoke.session == last.invoke.session => {
            let verdict = if approved { "approved" } else { "denied" };
            (verdict, format!("resolved as {verdict}"))
        }
        _ if goes_on_unseen => return None,
        _ if card.raised.act == last.act && last.is_paused() => ("left open", "pending".into()),
        _ => ("passed over", "cancelled".into()),
    };
    if stored == due {
        return None;
    }
    let seen = format!("a card that was {history} is {stored}");
    let mismatch = Mismatch::new(InteractionsSettled, AS_LEFT, seen).at(card.raised.at);
    let mut mismatch = mismatch.between(&due, &stored);
    mismatch.may_be_lag = matches!(status, "pending" | "responded");
    Some(mismatch)
}
