//! Leaves out of a normal form what Agenta's timers decide.

use serde_json::{Value, json};

use super::{ANY, ids};
use crate::json::text;
use crate::script::extras::Failure;
use crate::script::prompt::Prompt;
use crate::transcript::calls::{Call, CallLog};
use crate::transcript::witness::{Stored, Streams};
use crate::transcript::{Conversation, Exchange, Sent};

pub fn leave_out(form: &mut Value, conversation: &Conversation) {
    let exchanges = &conversation.exchanges;
    // Pi asks again after an answer that is cut off, and that races with the turn's end.
    let cut = exchanges.iter().position(asks_for_a_cut_answer);
    if let Some(at) = cut {
        form["exchanges"][at]["<invoke>"]["frames"] = ANY.into();
        if let Some(Value::Array(requests)) = form.get_mut("model") {
            requests.truncate(1);
        }
    }
    // A turn that has lost its client hears of a Stop, and stores its end, only at a heartbeat.
    let may_end_later = exchanges.iter().any(|it| it.response.was_dropped());
    if cut.is_some() || may_end_later {
        if let Some(stored) = form.get_mut("stored") {
            *stored = ANY.into();
        }
    } else if let Some(stored) = conversation.stored.as_ref().filter(|it| !it.is_partial) {
        leave_out_early_looks(form, conversation, stored);
    }
}

fn asks_for_a_cut_answer(exchange: &Exchange) -> bool {
    let message = exchange.invoke().and_then(|it| it.prompt.as_deref());
    let mut prompts = Prompt::find_all(message.unwrap_or_default());
    prompts.any(|prompt| prompt.extras.failure == Some(Failure::Cut))
}

/// A step gets as many records or spans as the workers have written by then. Where a witness has
/// asked the same afterwards, the snapshot holds that answer alone.
fn leave_out_early_looks(form: &mut Value, conversation: &Conversation, stored: &Stored) {
    let steps = conversation.exchanges.iter();
    for (at, exchange) in steps.filter(|it| it.swept().is_none()).enumerate() {
        let Some(rows) = asked_again(exchange, conversation, stored) else {
            continue;
        };
        let step = form["exchanges"][at].as_object_mut().into_iter().flatten();
        for (_, step) in step {
            step["body"][rows] = ANY.into();
            step["body"]["count"] = ANY.into();
        }
    }
}

/// The key of its answer's rows, if it asks for all of a session or of a trace that a witness has.
fn asked_again(
    exchange: &Exchange,
    conversation: &Conversation,
    stored: &Stored,
) -> Option<&'static str> {
    let Sent::Request {
        body: Some(query),
        in_second_project: false,
        ..
    } = &exchange.sent
    else {
        return None;
    };
    let answer = &exchange.response.body;
    let session = text(&query["session_id"]);
    let has_session = stored.sessions.get(session);
    if answer["records"].is_array()
        && *query == json!({"session_id": session})
        && has_session.is_some_and(|it| it.records.is_some())
    {
        return Some("records");
    }
    let is_asked_for = |trace: &str| {
        *query == json!({"filtering": {"conditions": [{"field": "trace_id", "value": trace}]}})
    };
    let streams = Streams::of(conversation);
    let mut traces = streams.all.iter().filter_map(|it| it.trace());
    (answer["spans"].is_array() && stored.spans.is_some() && traces.any(is_asked_for))
        .then_some("spans")
}

/// When a sandbox ends at a card, its call is refused and aborted at once, and either may come first.
pub fn leave_out_how_abandoned_calls_ended(spans: &mut [Value], conversation: &Conversation) {
    // A card that is answered by REST has its outcome in no stream either.
    if conversation.exchanges.iter().any(Exchange::acts_on_a_run) {
        return;
    }
    let log = CallLog::read(&conversation.exchanges);
    let is_abandoned = |call: &&Call| !call.cards.is_empty() && call.outcomes.is_empty();
    let abandoned: Vec<_> = log.calls.iter().filter(is_abandoned).collect();
    let mut endings = Vec::new();
    for span in spans.iter() {
        let attributes = &span["attributes"];
        let id = &attributes["gen_ai"]["tool"]["call"]["id"];
        if span["status_code"] == "STATUS_CODE_ERROR" && abandoned.iter().any(|it| id == it.id) {
            let output = &attributes["ag"]["data"]["outputs"];
            endings.push((span["trace_id"].clone(), output.clone()));
        }
    }
    for (trace, ending) in endings {
        for span in spans.iter_mut().filter(|it| it["trace_id"] == trace) {
            ids::each_text(span, "", &mut |_, text| {
                if ending == *text {
                    *text = ANY.into();
                }
            });
        }
    }
}
