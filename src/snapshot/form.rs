//! The normal form: one function from a conversation to all that a snapshot holds of it.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::kinds::{of_kind, under_kind};
use super::placeholders::Placeholders;
use super::{NOT_SEEN, api, frames, ids, rows, shapes, timers};
use crate::input::cells::Cell;
use crate::input::openapi;
use crate::json;
use crate::script::note;
use crate::transcript::{Conversation, Exchange, Response, Sent, secrets_of};

/// Where several conversations take the same steps with the same values, the first stands for all.
pub fn normal_form(attempt: &[Conversation], cell: &Cell) -> Option<Value> {
    let first = attempt.first()?;
    if first.choice.is_none() {
        return Some(of_conversation(first, cell));
    }
    let choices = attempt.iter().map(|it| of_conversation(it, cell));
    Some(json!({"choices": choices.collect::<Value>()}))
}

/// With a real model, all that follows its first answer is given by its shape alone.
fn of_conversation(conversation: &Conversation, cell: &Cell) -> Value {
    let steps = conversation.exchanges.iter();
    let steps = steps.filter(|it| it.swept().is_none());
    let steps: Vec<_> = steps.map(|it| step(it, conversation)).collect();
    let mut form = json!({"exchanges": steps});
    if let Some(choice) = &conversation.choice {
        form["name"] = json::display(choice).into();
    }
    if let Some(sweep) = api::sweep(conversation) {
        form["sweep"] = sweep;
    }
    if let Some(stored) = rows::stored(conversation) {
        form["stored"] = stored;
    }
    let mut responses = conversation.exchanges.iter().map(|it| &it.response);
    if cell.is_scripted() && responses.any(Response::is_stream) {
        form["model"] = model_requests(conversation);
    }
    timers::leave_out(&mut form, conversation);
    if !cell.is_scripted() {
        shapes::reduce(&mut form, conversation);
    }
    // A live trial and its redacted transcript must have the same form.
    let (mut form, _) = secrets_of([conversation]).data(form);
    form.sort_all_objects();
    Placeholders::of(conversation, cell).apply(&mut form);
    ids::number(&mut form);
    form
}

/// Whether the gate holds a request for each answer of the scripted model. If not, says why.
pub fn has_model_requests(conversation: &Conversation) -> Result<(), String> {
    let requests = match &conversation.model_requests {
        Some(requests) => requests.as_ref()?,
        None => return Err("the run did not ask for them".into()),
    };
    let mut answers = BTreeSet::new();
    for exchange in &conversation.exchanges {
        let (notes, _) = note::split(&exchange.response.text());
        answers.extend(notes.iter().map(|note| (note.turn, note.next)));
    }
    if requests.len() < answers.len() {
        return Err("the model handed over only some; host one instance of it".into());
    }
    Ok(())
}

fn step(exchange: &Exchange, conversation: &Conversation) -> Value {
    let response = &exchange.response;
    let mut step = json!({"status": response.status, "content_type": response.content_type});
    if response.broke.is_some() {
        step["broke"] = response.outcome().into();
    }
    if let Some(location) = &response.location {
        step["location"] = location.as_str().into();
    }
    if let Some(trace) = &response.trace_id {
        step["trace_id"] = trace.as_str().into();
    }
    if !response.body.is_null() {
        step["body"] = rows::answer(&response.body, conversation);
    }
    if response.is_stream() {
        step["frames"] = frames::in_order(response).into();
    }
    match &exchange.sent {
        Sent::Invoke(invoke) => {
            if response.is_stream() {
                step["run"] = match &invoke.run {
                    Some(Ok(run)) => run.clone(),
                    _ => NOT_SEEN.into(),
                };
            }
            of_kind("invoke", step)
        }
        Sent::Request { method, path, .. } => {
            let route = path.split('?').next().unwrap_or(path);
            if route == openapi::PATH && response.is_success() {
                step["body"] = api::outline(&response.body);
            }
            of_kind(&format!("{method} {route}"), step)
        }
    }
}

fn model_requests(conversation: &Conversation) -> Value {
    let (Ok(()), Some(Ok(requests))) = (
        has_model_requests(conversation),
        &conversation.model_requests,
    ) else {
        return NOT_SEEN.into();
    };
    let mut requests = requests.clone();
    for request in &mut requests {
        if let Some(Value::Array(messages)) = request.get_mut("messages") {
            for message in messages {
                *message = under_kind(message.take(), "role");
            }
        }
        if let Some(Value::Array(tools)) = request.get_mut("tools") {
            for tool in tools.iter_mut().filter(|tool| tool.is_object()) {
                let name = tool.pointer("/function/name").unwrap_or(&tool["name"]);
                let name = json::display(name);
                *tool = of_kind(&name, tool.take());
            }
        }
    }
    requests.into()
}
