//! The trace that a stream names: it exists, and holds the turn's output, calls and tokens.

use serde_json::Value;

use super::events::arguments;
use super::runs::{self, HarnessRun};
use super::testimony::{Mismatch, Testimony};
use super::tokens;
use crate::input::witness::WitnessCheck::*;
use crate::json::{self, text};
use crate::judge::Resolution;
use crate::transcript::calls::{Call, CallLog, Outcome};
use crate::transcript::witness::{Stored, Stream, Streams};

const NOTHING: &str = "(nothing)";

pub fn hear(testimony: &mut Testimony, streams: &Streams, stored: &Stored, is_scripted: bool) {
    let Some(spans) = testimony.read(TraceStored, &stored.spans) else {
        return;
    };
    let mut rooted = Vec::new();
    for stream in streams.all.iter().filter(|it| it.finish().is_some()) {
        let mismatch = |seen| Mismatch::new(TraceStored, "a trace under the stream's id", seen);
        let Some(trace) = stream.trace() else {
            return testimony.stop_at(mismatch("a stream that names none").at(stream.at));
        };
        let Some(root) = runs::root(stream, spans) else {
            let mismatch = mismatch("no such trace").at(stream.at);
            return testimony.stop_at(mismatch.between(trace, NOTHING).or_lag());
        };
        compare_output(testimony, stream, root);
        rooted.push((*stream, root));
    }
    if rooted.is_empty() {
        return testimony.does_not_apply(TraceStored.witness(), "no stream got to name its trace");
    }

    let runs = runs::gather(&rooted, spans);
    let log = CallLog::read(streams.exchanges);
    let mut traced = Vec::new();
    for (index, run) in runs.iter().enumerate() {
        let may_go_on = index + 1 == runs.len() || streams.go_on_unseen;
        if is_filed(testimony, run, may_go_on) {
            compare_calls(testimony, run, &log, streams.go_on_unseen);
            traced.push(run);
        }
    }
    if !traced.is_empty() {
        return tokens::hear(testimony, &traced, is_scripted);
    }
    for check in [TraceFiled, TraceCalls, TraceTokens, TraceTotal] {
        let why = Resolution::not_applicable("no run of the harness left spans");
        testimony.unmade.insert(check, why);
    }
}

fn compare_output(testimony: &mut Testimony, stream: &Stream, root: &Value) {
    let said = stream.response.text();
    let output = &root["attributes"]["ag"]["data"]["outputs"];
    // The API parses an output that happens to be JSON.
    if said.trim().is_empty()
        || holds_text(output, said.trim())
        || json::parse(&said).as_ref() == Some(output)
    {
        return;
    }
    let seen = match output {
        Value::Null => "no output",
        _ => "another output",
    };
    let mismatch = Mismatch::new(TraceOutput, "the agent's words as the trace's output", seen);
    testimony.add(
        mismatch
            .at(stream.at)
            .between(&said, &json::display(output)),
    );
}

/// Whether `words` is `value`, or the whole of a text in it, such as a message's content.
fn holds_text(value: &Value, words: &str) -> bool {
    match value {
        Value::String(own) => own.trim() == words,
        Value::Array(items) => items.iter().any(|item| holds_text(item, words)),
        Value::Object(fields) => fields.values().any(|field| holds_text(field, words)),
        _ => false,
    }
}

/// Whether the run has spans to compare. Pi sends them only as its run ends.
fn is_filed(testimony: &mut Testimony, run: &HarnessRun, may_go_on: bool) -> bool {
    let (first, last) = (&run.streams[0], run.last());
    let own = format!("a run in the trace {}", first.trace().unwrap_or_default());
    let mismatch = |seen| {
        Mismatch::new(TraceFiled, "the agent's spans in the turn's trace", seen).at(first.at)
    };
    if let Some(other) = run.misfiled_in {
        let mismatch = mismatch("spans in an earlier turn's trace");
        testimony.add(mismatch.between(&own, &format!("a run in the trace {other}")));
    }
    if run.spans_of("agent").next().is_some() {
        return true;
    }
    let is_unfinished = last.response.finish_reason() == Some("other");
    let seen = match (is_unfinished, last.has_failed_at_its_start()) {
        (_, true) => return false,
        (true, _) if may_go_on => return false,
        (true, _) => "no spans of a run that was given up at a pause",
        (false, _) => "no spans of a run that ended",
    };
    testimony.add(mismatch(seen).between(&own, NOTHING).or_lag());
    false
}

fn compare_calls(testimony: &mut Testimony, run: &HarnessRun, log: &CallLog, goes_on_unseen: bool) {
    let is_in_run = |at: &usize| run.streams.iter().any(|stream| stream.at == *at);
    let mismatch = |seen: &str| Mismatch::new(TraceCalls, "a span for each call", seen);
    for call in &log.calls {
        let Some((at, outcome)) = call.outcomes.first().filter(|(at, _)| is_in_run(at)) else {
            continue;
        };
        let own: Vec<_> = run
            .spans_of("tool")
            .filter(|it| call_id(it) == call.id)
            .collect();
        let streamed = format!("{} {} {}", call.id, call.name, call.input);
        let found = match own[..] {
            [] => Some(
                mismatch("a call with no span")
                    .between(&streamed, NOTHING)
                    .or_lag(),
            ),
            [span] => differing(call, *outcome, span)
                .map(|(seen, streamed, stored)| mismatch(&seen).between(&streamed, &stored)),
            _ => Some(mismatch("a call with several spans").with_detail(&streamed)),
        };
        if let Some(found) = found {
            testimony.add(found.at(*at));
        }
    }
    for span in run.spans_of("tool") {
        let is_its = |call: &Call| call.id == call_id(span) && call.announced.iter().any(is_in_run);
        if !goes_on_unseen && !log.calls.iter().any(is_its) {
            let mismatch = mismatch("a span of a call that the stream did not show");
            testimony.add(mismatch.between(NOTHING, &span["attributes"]["ag"].to_string()));
        }
    }
}

fn call_id(span: &Value) -> &str {
    text(&span["attributes"]["ag"]["meta"]["tool"]["call"]["id"])
}

/// What is wrong with a call's span, and the two tellings of it.
fn differing(call: &Call, outcome: Outcome, span: &Value) -> Option<(String, String, String)> {
    let data = &span["attributes"]["ag"]["data"];
    let is_error = span["status_code"] == "STATUS_CODE_ERROR";
    if is_error == matches!(outcome, Outcome::Ran(_)) {
        let stored = if is_error { "an error" } else { "a success" };
        let seen = format!("{} traced as {stored}", outcome.word());
        let tell = |how| format!("{} {}: {how}", call.id, call.name);
        return Some((seen, tell(outcome.word()), tell(stored)));
    }
    let (mut streamed, mut stored) = (arguments(call.input), arguments(&data["inputs"]));
    if streamed != stored {
        streamed.sort_all_objects();
        stored.sort_all_objects();
        let seen = "a call traced with another input".into();
        return Some((seen, streamed.to_string(), stored.to_string()));
    }
    let stored = match &data["outputs"] {
        Value::Null => String::new(),
        output => json::display(output),
    };
    let streamed = outcome.text();
    let is_same = streamed == stored || json::parse(&streamed).as_ref() == Some(&data["outputs"]);
    if !is_error && !is_same {
        return Some(("a call traced with another output".into(), streamed, stored));
    }
    None
}
