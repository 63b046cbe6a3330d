//! A failed trial as a shell script of `curl` calls, which needs no gate.

use serde_json::{Value, json};

use super::{Folder, Report, TrialResult};
use crate::drive::history;
use crate::input::journey::{Act, Body, Journey, Request, Route, Turn};
use crate::json::{items, text};
use crate::judge::Verdict;
use crate::output;
use crate::output::escape::{brief, shell};
use crate::transcript::{Conversation, Exchange, Sent};

const FUNCTIONS: &str = include_str!("../../assets/reproduce.sh");
/// What Agenta stores may come this long after a turn.
const SETTLE_SECONDS: u8 = 5;

/// Writes a script for each trial that ran and failed.
pub fn write_all(report: &Report, folder: &Folder) -> Result<(), String> {
    for trial in report.with(Verdict::Fail) {
        if let Some(number) = trial.decisive_number()
            && let Ok(Some((journey, transcript))) = folder.load(&trial.subject, number)
            && let Some(finding) = trial.decisive().and_then(|it| it.unexcused().next())
            && let Some(conversation) = transcript.last_attempt().get(finding.spot.conversation)
        {
            let file = format!("curl/{}.sh", trial.subject).replace("::", "/");
            output::write(
                &folder.path.join(file),
                &script(trial, &journey, conversation),
            )?;
        }
    }
    Ok(())
}

fn script(trial: &TrialResult, journey: &Journey, conversation: &Conversation) -> String {
    let mut script = "#!/bin/sh\n".to_owned();
    for line in [
        trial.subject.to_string(),
        journey.about.clone(),
        trial.why(),
    ] {
        script += &format!("# {}\n", brief(line.trim(), 600));
    }
    script += FUNCTIONS;
    let exchanges = &conversation.exchanges;
    let mut invokes = exchanges.iter().filter_map(Exchange::invoke).peekable();
    if let Some(first) = invokes.peek().filter(|_| trial.subject.cell.is_scripted()) {
        let slug = text(&first.agent["llm"]["connection"]["slug"]);
        if is_an_id(slug) && !slug.contains(&conversation.nonce) {
            script += &format!("connect {slug}\n");
        }
    }
    let mut fresh: Vec<_> = invokes.map(|invoke| &invoke.session).collect();
    fresh.push(&conversation.nonce);
    fresh.dedup();
    for id in fresh.iter().filter(|id| is_an_id(id)) {
        script += &format!("new {id}\n");
    }

    let calls: Vec<_> = (0..exchanges.len()).map(|at| call(exchanges, at)).collect();
    for (at, exchange) in exchanges.iter().enumerate() {
        let act = journey.acts.get(exchange.act);
        if matches!(act, Some(Act::Request(request)) if request.within.is_some()) {
            script += &format!("\nsleep {SETTLE_SECONDS}");
        }
        if let Some(
            Act::Turn(Turn {
                key: Some(_), line, ..
            })
            | Act::Request(Request {
                key: Some(_), line, ..
            }),
        ) = act
        {
            script +=
                &format!("\n# Line {line} of the journey uses another key, and is left out.\n");
            continue;
        }
        if let Some(line) = act.and_then(line_of_what_is_left_out) {
            script += &format!("\n# Line {line} of the journey does more than this call repeats.");
        }
        script += &format!("\n{}\n", calls[at]);
        let mut ids = Vec::new();
        let response = &exchange.response;
        for value in response.frames.iter().chain([&response.body]) {
            collect_ids(value, &mut ids);
        }
        for (index, (key, id)) in ids.iter().enumerate() {
            let is_in = |calls: &[String]| calls.iter().any(|call| call.contains(id));
            if is_an_id(id) && is_in(&calls[at + 1..]) && !is_in(&calls[..=at]) {
                let number = ids[..=index].iter().filter(|(own, _)| own == key).count();
                script += &format!("learn {id} {key} {number}\n");
            }
        }
    }
    script
}

fn call(exchanges: &[Exchange], at: usize) -> String {
    let (route, body) = match &exchanges[at].sent {
        Sent::Request {
            method, path, body, ..
        } => (Route::new(method, path), body.clone()),
        Sent::Invoke(invoke) => {
            let inputs = json!({"messages": history::messages(&exchanges[..at], invoke)});
            let data = json!({"inputs": inputs, "parameters": {"agent": invoke.agent}});
            let body = json!({"session_id": invoke.session, "data": data});
            (Route::invoke(), Some(body))
        }
    };
    let body = body
        .map(|body| shell(&body.to_string()))
        .unwrap_or_default();
    format!(
        "send {} {} {body}",
        shell(&route.method),
        shell(&route.path)
    )
}

/// A transcript does not hold a step's own headers, form or timing.
fn line_of_what_is_left_out(act: &Act) -> Option<u32> {
    match act {
        Act::Turn(turn) => (turn.revision.is_some() || turn.meanwhile > 0).then_some(turn.line),
        Act::Request(request) => {
            let is_json = matches!(request.body, Body::None | Body::Json(_));
            (!request.headers.is_empty() || !is_json).then_some(request.line)
        }
        _ => None,
    }
}

/// Each distinct key and text that the script's `learn` would find, in order.
fn collect_ids<'a>(value: &'a Value, ids: &mut Vec<(&'a str, &'a str)>) {
    items(value).iter().for_each(|item| collect_ids(item, ids));
    for (key, field) in value.as_object().into_iter().flatten() {
        let pair = (key.as_str(), text(field));
        let names_one = key.to_lowercase().ends_with("id") || key == "token";
        if names_one && is_a_word(key) && is_a_word(pair.1) && !ids.contains(&pair) {
            ids.push(pair);
        }
        collect_ids(field, ids);
    }
}

/// Whether it is safe in a command and in a pattern, and too long to stand anywhere by chance.
fn is_an_id(text: &str) -> bool {
    text.len() >= 12 && is_a_word(text)
}

fn is_a_word(text: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-".contains(c);
    !text.is_empty() && text.chars().all(is_plain)
}
