//! The records: each event of a stream is stored once for its turn, in order, and nothing else is.

use serde_json::Value;

use super::events::{self, Event, Kind};
use super::interactions::{Card, cards};
use super::testimony::{Mismatch, Testimony};
use crate::input::witness::WitnessCheck::{self, *};
use crate::json::text;
use crate::transcript::witness::{StoredSession, Stream, Streams};

const EXPECTED: &str = "records that tell what the stream did";
const NOTHING: &str = "(nothing)";
/// The types that `events` reads, the answers to cards, and the count of tokens.
const KNOWN_TYPES: [&str; 9] = [
    "message",
    "thought",
    "tool_call",
    "tool_result",
    "interaction_request",
    "error",
    "done",
    "interaction_response",
    "usage",
];

pub fn hear(testimony: &mut Testimony, streams: &Streams, id: &str, session: &StoredSession) {
    let Some(records) = testimony.read(RecordsStored, &session.records) else {
        return;
    };
    let own = streams.in_session(id);
    if records.is_empty() {
        let mismatch = missing_turn(&own[0], "no records of the session");
        return testimony.stop_at(mismatch);
    }
    let cards = cards(streams);
    let (turns, others) = match_turns(&own, by_turn(records));
    for (stream, turn) in own.iter().zip(&turns) {
        let Some(turn) = turn else {
            testimony.add(missing_turn(stream, "no records of a turn"));
            continue;
        };
        compare(testimony, stream, turn);
        compare_answers(testimony, stream, turn, &cards);
    }
    if let Some(other) = others.first()
        && !streams.go_on_unseen
    {
        let mismatch = Mismatch::new(RecordsStored, EXPECTED, "records of a turn that never was");
        testimony.add(mismatch.between(NOTHING, &other[0].to_string()));
    }
}

fn missing_turn(stream: &Stream, seen: &str) -> Mismatch {
    let first = events::streamed(stream).first().map(Event::to_string);
    let mismatch = Mismatch::new(RecordsStored, EXPECTED, seen).at(stream.at);
    mismatch
        .between(&first.unwrap_or_default(), NOTHING)
        .or_lag()
}

/// Agenta counts each invoke as a turn, also one that only answers a card.
type StoredTurn<'a> = Vec<&'a Value>;

fn by_turn(records: &[Value]) -> Vec<StoredTurn<'_>> {
    let mut turns: Vec<StoredTurn> = Vec::new();
    for record in records {
        match turns
            .iter_mut()
            .find(|it| it[0]["turn_id"] == record["turn_id"])
        {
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
    let marks: [fn(&Stream, &Value) -> bool; 3] = [
        |stream, fields| stream.trace().is_some_and(|it| fields["traceId"] == it),
        |stream, fields| stream.invoke.prompt.iter().any(|it| fields["text"] == **it),
        |_, _| true,
    ];
    let mut matched = vec![None; streams.len()];
    for is_marked in marks {
        for (stream, own) in streams.iter().zip(&mut matched) {
            let is_its =
                |turn: &StoredTurn| turn.iter().any(|it| is_marked(stream, &it["attributes"]));
            if own.is_none()
                && let Some(index) = turns.iter().position(is_its)
            {
                *own = Some(turns.remove(index));
            }
        }
    }
    (matched, turns)
}

fn compare(testimony: &mut Testimony, stream: &Stream, turn: &StoredTurn) {
    let (mut streamed, stored) = (events::streamed(stream), events::stored(turn));
    let mut add = |mismatch: Mismatch| testimony.add(mismatch.at(stream.at));
    // The code of an error that the running agent raised, and that the runner does store.
    let mut errors = stream.response.frames_of("data-agent-error");
    let has_run = errors.any(|it| it["data"]["code"] == "runner_error");
    let has_only_the_prompt = matches!(&stored[..], [only] if only.kind == Kind::Prompt);
    if stream.has_failed_at_its_start() && !has_run && has_only_the_prompt {
        let seen = "no error and no ending for a turn that failed at its start";
        let error = format!("an error: {}", stream.response.errors().join("; "));
        add(Mismatch::new(RecordsEndings, EXPECTED, seen)
            .between(&error, NOTHING)
            .or_lag());
        streamed.retain(|event| event.kind == Kind::Prompt);
    }

    let places = pair(&streamed, &stored);
    for (event, place) in streamed.iter().zip(&places) {
        let Some(place) = place else {
            let mismatch = mismatch(event, format!("{} that is not stored", event.kind));
            add(mismatch.between(&event.to_string(), NOTHING).or_lag());
            continue;
        };
        if let Some(part) = event.difference(&stored[*place]) {
            add(differing(event, &stored[*place], part));
        }
    }
    for (place, event) in stored.iter().enumerate() {
        if places.contains(&Some(place)) {
            continue;
        }
        let is_twin = |own: &Event| own.is_about(event) && own.difference(event).is_none();
        let seen = if streamed.iter().any(is_twin) {
            format!("{} stored twice", event.kind)
        } else if stream.finish().is_some() {
            format!("{} that the stream did not show", event.kind)
        } else {
            continue;
        };
        add(mismatch(event, seen).between(NOTHING, &event.to_string()));
    }

    let in_stream_order: Vec<_> = places.into_iter().flatten().collect();
    let mut in_stored_order = in_stream_order.clone();
    in_stored_order.sort_unstable();
    let mut pairs = in_stream_order.iter().zip(&in_stored_order);
    if let Some((due, found)) = pairs.find(|(due, found)| due != found) {
        let (due, found) = (&stored[*due], &stored[*found]);
        let seen = format!("{} stored before {}", found.kind, due.kind);
        let mismatch = Mismatch::new(RecordsOrder, EXPECTED, seen);
        add(mismatch.between(&due.to_string(), &found.to_string()));
    }
    for record in turn.iter().filter(|it| !is_accounted_for(it, stream)) {
        let seen = format!(
            "a `{}` record that no frame matches",
            text(&record["record_type"])
        );
        add(Mismatch::new(RecordsStored, EXPECTED, seen).between(NOTHING, &record.to_string()));
    }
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
                is_free && (!must_be_equal || event.difference(other).is_none())
            });
            if let Some(place) = *place {
                is_taken[place] = true;
            }
        }
    }
    places
}

fn differing(streamed: &Event, stored: &Event, part: usize) -> Mismatch {
    let ((name, own), (_, other)) = (&streamed.parts[part], &stored.parts[part]);
    let seen = match *name {
        "outcome" => format!("{} stored as {}", text(own), text(other)),
        _ => format!("{} stored with another {name}", streamed.kind),
    };
    mismatch(streamed, seen).between(&streamed.to_string(), &stored.to_string())
}

fn mismatch(event: &Event, seen: String) -> Mismatch {
    let check: WitnessCheck = match event.kind {
        Kind::Prompt | Kind::Text | Kind::Reasoning => RecordsMessages,
        Kind::Call | Kind::Outcome => RecordsCalls,
        Kind::Card => RecordsCards,
        Kind::Error | Kind::Ending => RecordsEndings,
    };
    Mismatch::new(check, EXPECTED, seen)
}

/// Any other record reaches the stream as a frame of its own name.
fn is_accounted_for(record: &Value, stream: &Stream) -> bool {
    let frame = match text(&record["record_type"]) {
        kind if KNOWN_TYPES.contains(&kind) => return true,
        "file" => "file".to_owned(),
        "data" => format!("data-{}", text(&record["attributes"]["name"])),
        kind => format!("data-{}", kind.replace('_', "-")),
    };
    stream.finish().is_none() || stream.response.frames_of(&frame).next().is_some()
}

/// An answer has no frame, so it has no place in the order.
fn compare_answers(testimony: &mut Testimony, stream: &Stream, turn: &StoredTurn, cards: &[Card]) {
    let mut answers = Vec::new();
    for record in turn {
        if record["record_type"] == "interaction_response" {
            answers.push(&record["attributes"]);
        }
    }
    let tell = |id: &str, approved: &Value| format!("an answer to {id}, approved: {approved}");
    let mismatch = |seen| Mismatch::new(RecordsCards, EXPECTED, seen).at(stream.at);
    for card in cards {
        let approved = match card.answer {
            Some((approved, answered_in)) if answered_in.at == stream.at => Value::from(approved),
            _ => continue,
        };
        let given = tell(card.id, &approved);
        let own: Vec<_> = answers.extract_if(.., |it| it["id"] == card.id).collect();
        match own[..] {
            // An answer is recorded as the call takes it up, and a model may not call again.
            [] if !card.is_taken_up => {}
            [] => {
                let mismatch = mismatch("an answer that is not stored");
                testimony.add(mismatch.between(&given, NOTHING).or_lag());
            }
            [one] if one["payload"]["approved"] == approved => {}
            [one] => {
                let stored = tell(card.id, &one["payload"]["approved"]);
                let mismatch = mismatch("an answer stored with another verdict");
                testimony.add(mismatch.between(&given, &stored));
            }
            _ => testimony.add(mismatch("an answer stored twice").with_detail(&given)),
        }
    }
    for answer in answers {
        let stored = tell(text(&answer["id"]), &answer["payload"]["approved"]);
        testimony
            .add(mismatch("an answer that was not given in its turn").between(NOTHING, &stored));
    }
}
