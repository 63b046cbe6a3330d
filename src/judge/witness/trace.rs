//! The trace that a stream names: it exists, and holds the turn's output, calls and tokens.

use serde_json::Value;

use super::comparisons::{Comparisons, Mismatch, NOTHING};
use super::events::{arguments, mask_keys};
use super::runs::{self, HarnessRun};
use super::tokens;
use crate::input::witness::Witness;
use crate::input::witness::WitnessCheck::*;
use crate::json;
use crate::transcript::Exchange;
use crate::transcript::calls::{Call, CallLog, Outcome};
use crate::transcript::witness::rows::Span;
use crate::transcript::witness::{Stored, Stream, Streams};

const ONE_EACH: &str = "a span for each call";

pub fn compare(
    comparisons: &mut Comparisons,
    streams: &Streams,
    stored: &Stored,
    is_scripted: bool,
) {
    let Some(spans) = comparisons.rows::<Span>(TraceStored, &stored.spans) else {
        return;
    };
    let mut finished = streams.all.clone();
    finished.retain(|it| it.response.finish().is_some());
    if finished.is_empty() {
        return comparisons.none_applies(Witness::Trace, "no stream got to name its trace");
    }
    let mut rooted = Vec::new();
    for stream in &finished {
        let is_its_root = |span: &&Span| span.is_root && Some(span.trace) == stream.trace();
        let Some(root) = spans.iter().find(is_its_root) else {
            comparisons.stop_at(TraceStored, missing_trace(stream, stored).at(stream.at));
            continue;
        };
        comparisons.made(TraceStored, None);
        compare_output(comparisons, stream, root.outputs);
        rooted.push((*stream, root));
    }
    if rooted.len() < finished.len() {
        return;
    }

    let runs = runs::gather(streams, &rooted, &spans);
    let log = CallLog::read(streams.exchanges);
    let mut traced = Vec::new();
    for (index, run) in runs.iter().enumerate() {
        let may_go_on = index + 1 == runs.len() || streams.go_on_unseen;
        let is_out_of_sight = run.spans.is_empty() && has_an_unseen_start(&run.streams[0], streams);
        if !is_out_of_sight && is_filed(comparisons, run, may_go_on) {
            compare_calls(comparisons, run, &log, streams.go_on_unseen);
            traced.push(run);
        }
    }
    // A warm session files the spans of the turn that was lost with those of an earlier one.
    if streams.exchanges.iter().any(|it| it.was_lost_to_a_fault()) {
        for check in [TraceTokens, TraceTotal] {
            comparisons.does_not_apply(check, "a fault hid some of the model's answers");
        }
    } else if !traced.is_empty() {
        return tokens::compare(comparisons, &traced, streams, is_scripted);
    }
    for check in [TraceFiled, TraceCalls, TraceTokens, TraceTotal] {
        comparisons.does_not_apply(check, "no run of the harness left spans");
    }
}

/// Whether the sandbox of `stream` may have been started by a run that no stream shows. A warm
/// session files its spans in that run's trace, whose id the gate does not have.
fn has_an_unseen_start(stream: &Stream, streams: &Streams) -> bool {
    let has_started_one = |exchange: &&Exchange| exchange.response.starts_a_sandbox();
    let latest_first = streams.exchanges[..=stream.at].iter().rev();
    let start = latest_first.clone().find(has_started_one);
    let mut since = latest_first.take_while(|it| !has_started_one(it));
    start.is_some_and(Exchange::was_lost_to_a_fault) || since.any(Exchange::acts_on_a_run)
}

fn missing_trace(stream: &Stream, stored: &Stored) -> Mismatch {
    let mismatch = |seen| Mismatch::new("a trace under the stream's id", seen);
    match stream.trace() {
        Some(trace) if stored.misfiled.contains(trace) => mismatch("stored in another project"),
        Some(trace) => mismatch("no such trace").lacking(trace),
        None => mismatch("a stream that names none"),
    }
}

fn compare_output(comparisons: &mut Comparisons, stream: &Stream, output: &Value) {
    let said = stream.response.text();
    if said.trim().is_empty() {
        return comparisons.does_not_apply(TraceOutput, "the agent said nothing");
    }
    // The API parses an output that happens to be JSON.
    if holds_text(output, said.trim()) || json::parse(&said).as_ref() == Some(output) {
        return comparisons.made(TraceOutput, None);
    }
    let seen = match output {
        Value::Null => "no output",
        _ => "another output",
    };
    let mismatch = Mismatch::new("the agent's words as the trace's output", seen).at(stream.at);
    comparisons.made(TraceOutput, [mismatch.between(said, json::display(output))]);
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
fn is_filed(comparisons: &mut Comparisons, run: &HarnessRun, may_go_on: bool) -> bool {
    let (first, last) = (&run.streams[0], run.last());
    let run_in = |trace: &str| format!("a run in the trace {trace}");
    let own = run_in(run.roots[0].trace);
    let mismatch = |seen| Mismatch::new("the agent's spans in the turn's trace", seen).at(first.at);
    if let Some(other) = run.misfiled_in {
        let mismatch = mismatch("spans in an earlier turn's trace");
        comparisons.made(TraceFiled, [mismatch.between(&own, run_in(other))]);
    }
    let is_unfinished = last.response.finish_reason() == Some("other");
    // Where Pi has sent none, a newer runner files one failed span of its own.
    let is_a_stand_in = |span: &Span| span.is_error && run.spans_of("chat").next().is_none();
    let mut own_spans = run.spans_of("agent");
    if own_spans.any(|span| !(is_unfinished && may_go_on && is_a_stand_in(span))) {
        comparisons.made(TraceFiled, None);
        return true;
    }
    let seen = match (is_unfinished, last.has_failed_at_its_start()) {
        (_, true) => return false,
        (true, _) if may_go_on => return false,
        (true, _) => "no spans of a run that was given up at a pause",
        (false, _) => "no spans of a run that ended",
    };
    comparisons.made(TraceFiled, [mismatch(seen).lacking(own)]);
    false
}

fn compare_calls(
    comparisons: &mut Comparisons,
    run: &HarnessRun,
    log: &CallLog,
    goes_on_unseen: bool,
) {
    let (mut ended, mut found) = (0, Vec::new());
    for call in &log.calls {
        let Some(&(at, outcome)) = call.outcomes.first().filter(|(at, _)| run.has(*at)) else {
            continue;
        };
        ended += 1;
        let mismatch = |seen| Mismatch::new(ONE_EACH, seen).at(at);
        let mut own: Vec<_> = run.spans_of("tool").collect();
        own.retain(|span| span.call == Some(call.id));
        let streamed = format!("{} {} {}", call.id, call.name, call.input);
        match own.len() {
            0 => found.push(mismatch("a call with no span").lacking(streamed)),
            1 => {}
            _ => found.push(mismatch("a call with several spans").with_detail(&streamed)),
        }
        for span in own {
            found.extend(differences(call, outcome, span, at));
        }
    }
    for span in run.spans_of("tool") {
        let is_its = |call: &Call| {
            Some(call.id) == span.call && call.announced.iter().any(|at| run.has(*at))
        };
        if !goes_on_unseen && !log.calls.iter().any(is_its) {
            let mismatch = Mismatch::new(ONE_EACH, "a span of a call that the stream did not show");
            let stored = format!("{} {}", span.call.unwrap_or_default(), span.inputs);
            found.push(mismatch.between(NOTHING, stored));
        }
    }
    comparisons.made_over(TraceCalls, ended, found);
}

/// `at` is the exchange in which the call ended.
fn differences(call: &Call, outcome: Outcome, span: &Span, at: usize) -> Vec<Mismatch> {
    let mismatch = |seen: &str| Mismatch::new(ONE_EACH, seen).at(at);
    let mut found = Vec::new();
    let has_run = matches!(outcome, Outcome::Ran(_));
    if span.is_error == has_run {
        let stored = if has_run { "an error" } else { "a success" };
        let seen = format!("{} traced as {stored}", outcome.word());
        let tell = |how| format!("{} {}: {how}", call.id, call.name);
        found.push(mismatch(&seen).between(tell(outcome.word()), tell(stored)));
    }
    let (mut streamed, mut stored) = (arguments(call.input), arguments(span.inputs));
    if streamed != stored {
        streamed.sort_all_objects();
        stored.sort_all_objects();
        found.push(mismatch("a call traced with another input").between(streamed, stored));
    }
    let stored = match span.outputs {
        Value::Null => String::new(),
        output => json::display(output),
    };
    let streamed = outcome.text();
    let masked = [&*streamed, &*stored].map(|text| {
        let mut text = text.into();
        mask_keys(&mut text);
        text
    });
    let is_same = masked[0] == masked[1] || json::parse(&streamed).as_ref() == Some(span.outputs);
    if has_run && !span.is_error && !is_same {
        found.push(mismatch("a call traced with another output").between(streamed, stored));
    }
    found
}
