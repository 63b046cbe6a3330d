//! The records: each event of a stream is stored once for its turn, in order, and nothing else is.

use serde_json::json;

use super::comparisons::{Comparisons, Mismatch, NOTHING};
use super::events::{self, Event, Kind};
use super::interactions::{Card, cards};
use crate::input::witness::WitnessCheck::{self, *};
use crate::json::text;
use crate::transcript::witness::rows::{Body, Record};
use crate::transcript::witness::{StoredSession, Stream, Streams};

const EXPECTED: &str = "records that tell what the stream did";
const CHECKS: [(WitnessCheck, &[Kind]); 4] = [
    (
        RecordsMessages,
        &[Kind::Prompt, Kind::Text, Kind::Reasoning],
    ),
    (RecordsCalls, &[Kind::Call, Kind::Outcome]),
    (RecordsCards, &[Kind::Card]),
    (RecordsEndings, &[Kind::Error, Kind::Ending]),
];

pub fn compare(
    comparisons: &mut Comparisons,
    streams: &Streams,
    id: &str,
    session: &StoredSession,
) {
    let Some(mut records) = comparisons.rows::<Record>(RecordsStored, &session.records) else {
        return;
    };
    records.retain(|record| !matches!(record.body, Body::Other));
    let own = streams.in_session(id);
    let cards = cards(streams);
    let (turns, others) = match_turns(&own, by_turn(&records));
    if records.is_empty() {
        let mismatch = missing_turn(&own[0], "no records of the session");
        return comparisons.stop_at(RecordsStored, mismatch);
    }
    for (stream, turn) in own.iter().zip(&turns) {
        let Some(turn) = turn else {
            comparisons.stop_at(RecordsStored, missing_turn(stream, "no records of a turn"));
            continue;
        };
        comparisons.made(RecordsStored, frameless(stream, turn));
        compare_events(comparisons, stream, turn);
        comparisons.made_over(RecordsCards, 0, wrong_answers(stream, turn, &cards));
    }
    for other in others {
        let is_refused = streams.refused.iter().any(|it| has_prompt(it, other[0]));
        if is_refused || !streams.go_on_unseen {
            let mismatch = Mismatch::new(EXPECTED, "records of a turn that never was");
            comparisons.made(RecordsStored, [mismatch.between(NOTHING, other[0].row)]);
        }
    }
}

fn missing_turn(stream: &Stream, seen: &str) -> Mismatch {
    let first = events::streamed(stream).first().map(Event::to_string);
    let mismatch = Mismatch::new(EXPECTED, seen).at(stream.at);
    mismatch.lacking(first.unwrap_or_default())
}

/// Agenta counts each invoke as a turn, also one that only answers a card.
type StoredTurn<'a> = Vec<&'a Record<'a>>;

fn by_turn<'a>(records: &'a [Record]) -> Vec<StoredTurn<'a>> {
    let mut turns: Vec<StoredTurn> = Vec::new();
    for record in records {
        match turns.iter_mut().rfind(|it| it[0].turn == record.turn) {
            Some(turn) => turn.push(record),
            None => turns.push(vec![record]),
        }
    }
    turns
}

/// Each stream's turn, and the turns of none. No frame names a turn's id, so it is known by its
/// trace, else by its user's message, else by its place.
fn match_turns<'a>(
    streams: &[Stream],
    mut turns: Vec<StoredTurn<'a>>,
) -> (Vec<Option<StoredTurn<'a>>>, Vec<StoredTurn<'a>>) {
    let marks: [fn(&Stream, &Record) -> bool; 3] = [has_trace, has_prompt, |_, _| true];
    let mut matched = vec![None; streams.len()];
    for is_marked in marks {
        for (stream, own) in streams.iter().zip(&mut matched) {
            let is_its = |turn: &StoredTurn| turn.iter().any(|it| is_marked(stream, it));
            if own.is_none()
                && let Some(index) = turns.iter().position(is_its)
            {
                *own = Some(turns.remove(index));
            }
        }
    }
    (matched, turns)
}

fn has_trace(stream: &Stream, record: &Record) -> bool {
    matches!(record.body, Body::Done { trace, .. } if trace.is_some() && trace == stream.trace())
}

fn has_prompt(stream: &Stream, record: &Record) -> bool {
    let prompt = stream.invoke.prompt.as_deref();
    matches!(record.body, Body::Prompt { text, .. } if prompt == Some(text))
}

fn frameless(stream: &Stream, turn: &StoredTurn) -> Vec<Mismatch> {
    let mut found = Vec::new();
    for record in turn {
        if let Body::Frame(frame) = &record.body
            && stream.response.finish().is_some()
            && stream.response.frames_of(frame).next().is_none()
        {
            let kind = text(&record.row["record_type"]);
            let mismatch =
                Mismatch::new(EXPECTED, format!("a `{kind}` record that no frame matches"));
            found.push(mismatch.at(stream.at).between(NOTHING, record.row));
        }
    }
    found
}

fn compare_events(comparisons: &mut Comparisons, stream: &Stream, turn: &StoredTurn) {
    let (mut streamed, mut stored) = (events::streamed(stream), events::stored(turn));
    if stream.has_never_started() {
        if matches!(&stored[..], [only] if only.kind == Kind::Prompt) && stream.has_failed() {
            let seen = "no error and no ending for a turn that failed at its start";
            let error = format!("an error: {}", stream.response.errors().join("; "));
            let mismatch = Mismatch::new(EXPECTED, seen).at(stream.at);
            comparisons.made(RecordsEndings, [mismatch.lacking(error)]);
            streamed.retain(|event| event.kind == Kind::Prompt);
        }
        // From v0.115 such a turn has an ending, written by a part that does not know the trace.
        for event in &mut stored {
            event.assume_trace(stream.trace());
        }
    }

    let places = pair(&streamed, &stored);
    for (check, kinds) in CHECKS {
        let is_its = |event: &Event| kinds.contains(&event.kind);
        let mut found = Vec::new();
        for (event, place) in streamed.iter().zip(&places) {
            if is_its(event) {
                found.extend(differences(event, place.map(|place| &stored[place])));
            }
        }
        for (place, event) in stored.iter().enumerate() {
            if is_its(event) && !places.contains(&Some(place)) {
                found.extend(surplus(event, &streamed, stream));
            }
        }
        let count = streamed.iter().filter(|it| is_its(it)).count();
        let found = found.into_iter().map(|it| it.at(stream.at));
        comparisons.made_over(check, count, found.collect());
    }

    let in_stream_order: Vec<_> = places.into_iter().flatten().collect();
    let swapped = in_stream_order.windows(2).filter(|pair| pair[0] > pair[1]);
    let found = swapped.map(|pair| {
        let (due, found) = (&stored[pair[0]], &stored[pair[1]]);
        let seen = format!("{} stored before {}", found.kind, due.kind);
        Mismatch::new(EXPECTED, seen)
            .at(stream.at)
            .between(due, found)
    });
    comparisons.made_over(RecordsOrder, in_stream_order.len() / 2, found.collect());
}

/// The place among `stored` of each streamed event: its equal, or else one about the same thing.
fn pair(streamed: &[Event], stored: &[Event]) -> Vec<Option<usize>> {
    let mut places = vec![None; streamed.len()];
    let mut is_taken = vec![false; stored.len()];
    for must_be_equal in [true, false] {
        for (event, place) in streamed.iter().zip(&mut places) {
            if place.is_some() {
                continue;
            }
            *place = stored.iter().zip(&is_taken).position(|(other, is_taken)| {
                let is_free = !is_taken && event.is_about(other);
                is_free && (!must_be_equal || event.differences(other).is_empty())
            });
            if let Some(place) = *place {
                is_taken[place] = true;
            }
        }
    }
    places
}

fn differences(streamed: &Event, stored: Option<&Event>) -> Vec<Mismatch> {
    let Some(stored) = stored else {
        let mismatch = Mismatch::new(EXPECTED, format!("{} that is not stored", streamed.kind));
        return vec![mismatch.lacking(streamed)];
    };
    let mut found = Vec::new();
    for part in streamed.differences(stored) {
        let ((name, own), (_, other)) = (&streamed.parts[part], &stored.parts[part]);
        let seen = match *name {
            "outcome" => format!("{} stored as {}", text(own), text(other)),
            _ => format!("{} stored with another {name}", streamed.kind),
        };
        found.push(Mismatch::new(EXPECTED, seen).between(streamed, stored));
    }
    found
}

/// For a stored event that no streamed one was paired with.
fn surplus(event: &Event, streamed: &[Event], stream: &Stream) -> Option<Mismatch> {
    let is_twin = |own: &Event| own.is_about(event) && own.differences(event).is_empty();
    let mut cards = stream.response.frames_of("tool-approval-request");
    let seen = if streamed.iter().any(is_twin) {
        format!("{} stored twice", event.kind)
    } else if event.kind == Kind::Call && cards.any(|card| card["toolCallId"] == *event.id) {
        "a call that the stream did not announce both for itself and for its card".into()
    } else if stream.response.finish().is_some() {
        format!("{} that the stream did not show", event.kind)
    } else {
        return None;
    };
    Some(Mismatch::new(EXPECTED, seen).between(NOTHING, event))
}

/// An answer has no frame, so it has no place in the order.
fn wrong_answers(stream: &Stream, turn: &StoredTurn, cards: &[Card]) -> Vec<Mismatch> {
    let (mut answers, mut found) = (Vec::new(), Vec::new());
    for record in turn {
        if let Body::Answer { card, approved } = record.body {
            answers.push((card, approved));
        }
    }
    let tell = |(card, approved): (&str, Option<bool>)| {
        format!("an answer to {card}, approved: {}", json!(approved))
    };
    let mismatch = |seen| Mismatch::new(EXPECTED, seen).at(stream.at);
    for card in cards {
        let given = match card.answer {
            Some((approved, answered_in)) if answered_in.at == stream.at => {
                (card.id, Some(approved))
            }
            _ => continue,
        };
        let own: Vec<_> = answers.extract_if(.., |it| it.0 == card.id).collect();
        // An answer is recorded as the call takes it up, and a model may not call again.
        if own.is_empty() && card.is_taken_up {
            let mismatch = mismatch("an answer that is not stored");
            found.push(mismatch.lacking(tell(given)));
        }
        if own.len() > 1 {
            found.push(mismatch("an answer stored twice").with_detail(&tell(given)));
        }
        for stored in own.into_iter().filter(|stored| *stored != given) {
            let mismatch = mismatch("an answer stored with another verdict");
            found.push(mismatch.between(tell(given), tell(stored)));
        }
    }
    for stored in answers {
        let mismatch = mismatch("an answer that was not given in its turn");
        found.push(mismatch.between(NOTHING, tell(stored)));
    }
    found
}
