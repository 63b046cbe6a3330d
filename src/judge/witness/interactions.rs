//! The interactions: the rows from which an inbox offers a card, and shows how it was answered.

use serde_json::Value;

use super::comparisons::{Comparisons, Lag, Mismatch, NOTHING};
use super::events::{arguments, is_same_tool};
use crate::input::witness::WitnessCheck::{InteractionsSettled, InteractionsStored};
use crate::json::text;
use crate::transcript::Answer;
use crate::transcript::calls::Outcome;
use crate::transcript::witness::rows::Interaction;
use crate::transcript::witness::{StoredSession, Stream, Streams};

const ONE_EACH: &str = "one interaction for each card";
const AS_LEFT: &str = "each interaction as the conversation left its card";
const APPROVAL: &str = "user_approval";

pub struct Card<'a> {
    /// Its interaction's token.
    pub id: &'a str,
    call: &'a str,
    tool: &'a str,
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
            let announced = announced.unwrap_or(&Value::Null);
            cards.retain(|card| card.id != id);
            cards.push(Card {
                id,
                call,
                tool: text(&announced["toolName"]),
                input: &announced["input"],
                raised: *stream,
                answer: None,
                is_taken_up: false,
            });
        }
    }
    cards
}

pub fn compare(
    comparisons: &mut Comparisons,
    streams: &Streams,
    id: &str,
    session: &StoredSession,
) {
    let Some(rows) = comparisons.rows::<Interaction>(InteractionsStored, &session.interactions)
    else {
        return;
    };
    let mut cards = cards(streams);
    cards.retain(|card| card.raised.invoke.session == id);
    let own = streams.in_session(id);
    let last = own[own.len() - 1];
    for card in &cards {
        let matching: Vec<_> = rows.iter().filter(|row| row.token == card.id).collect();
        comparisons.made(InteractionsStored, wrong_rows(card, &matching));
        match (&matching[..], due(card, &last, streams.go_on_unseen)) {
            ([row], Some(due)) => comparisons.made(InteractionsSettled, unsettled(card, row, due)),
            _ => comparisons.does_not_apply(
                InteractionsSettled,
                "no stream shows how a row should stand",
            ),
        }
    }
    if streams.go_on_unseen {
        return comparisons.none_applies(InteractionsStored.witness(), "no stream showed a card");
    }
    let (mut cardless, mut left_pending) = (Vec::new(), Vec::new());
    let has_no_card = |row: &&Interaction| cards.iter().all(|card| row.token != card.id);
    for row in rows.iter().filter(has_no_card) {
        // A client tool's pause has a row too, but no card.
        if row.kind == APPROVAL {
            let mismatch = Mismatch::new(ONE_EACH, "an interaction with no card");
            cardless.push(mismatch.between(NOTHING, row.row));
        } else if row.status == "pending" && !last.is_paused() {
            let mismatch = Mismatch::new(AS_LEFT, "a client tool left pending").or_lag(Lag::Row);
            left_pending.push(mismatch.between("the turn is over", row.row));
        }
    }
    comparisons.made_over(InteractionsStored, cards.len(), cardless);
    comparisons.made_over(InteractionsSettled, cards.len(), left_pending);
}

/// `rows` are those with the card's id.
fn wrong_rows(card: &Card, rows: &[&Interaction]) -> Vec<Mismatch> {
    let mismatch = |seen| Mismatch::new(ONE_EACH, seen).at(card.raised.at);
    let streamed = describe(card.call, card.input);
    let mut found = match rows.len() {
        0 => vec![mismatch("a card with none").lacking(&streamed)],
        1 => Vec::new(),
        _ => vec![mismatch("a card with several").with_detail(&streamed)],
    };
    for row in rows {
        let stored = describe(row.call.unwrap_or(card.call), row.input);
        if stored != streamed {
            found.push(mismatch("an interaction about another call").between(&streamed, stored));
        }
        let tool = row.tool.unwrap_or(NOTHING);
        if !is_same_tool(card.tool, tool) {
            found.push(mismatch("an interaction about another tool").between(card.tool, tool));
        }
        if row.kind != APPROVAL {
            found.push(mismatch("an interaction of another kind").between(APPROVAL, row.kind));
        }
    }
    found
}

fn describe(call: &str, input: &Value) -> String {
    let mut input = arguments(input);
    input.sort_all_objects();
    format!("a card for {call}, input: {input}")
}

/// What became of `card`, and how its row should stand. `last` is the last stream of its session.
fn due(card: &Card, last: &Stream, goes_on_unseen: bool) -> Option<(&'static str, &'static str)> {
    Some(match card.answer {
        // An answer in another session never reaches this one's row.
        Some((approved, stream)) if stream.invoke.session == last.invoke.session => {
            match approved {
                true => ("approved", "resolved as approved"),
                false => ("denied", "resolved as denied"),
            }
        }
        _ if goes_on_unseen => return None,
        _ if card.raised.act == last.act && last.is_paused() => ("left open", "pending"),
        _ => ("passed over", "cancelled"),
    })
}

fn unsettled(card: &Card, row: &Interaction, (history, due): (&str, &str)) -> Option<Mismatch> {
    let stored = match row.verdict {
        Some(verdict) => format!("{} as {verdict}", row.status),
        None => row.status.to_owned(),
    };
    if stored == due {
        return None;
    }
    let seen = format!("a card that was {history} is {stored}");
    let mut mismatch = Mismatch::new(AS_LEFT, seen).at(card.raised.at);
    if matches!(row.status, "pending" | "responded") {
        mismatch.lag = Some(Lag::Row);
    }
    Some(mismatch.between(due, stored))
}
