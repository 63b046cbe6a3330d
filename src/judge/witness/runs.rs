//! Lays the spans beside the streams.
//!
//! The service gives each invoke a trace and its root span. The harness adds its spans for each of
//! its runs. A run of Pi lasts through the pauses of a turn, and goes in the trace that it began in.

use jiff::Timestamp;
use serde_json::Value;

use crate::json::text;
use crate::transcript::witness::Stream;

/// One run of the harness: the streams that it spoke in, and its spans, wherever they are filed.
pub struct HarnessRun<'a> {
    /// Never empty.
    pub streams: Vec<Stream<'a>>,
    pub roots: Vec<&'a Value>,
    pub spans: Vec<&'a Value>,
    /// The earlier trace that its spans are in, if they are not in its own.
    pub misfiled_in: Option<&'a str>,
}

impl<'a> HarnessRun<'a> {
    pub fn last(&self) -> &Stream<'a> {
        &self.streams[self.streams.len() - 1]
    }

    pub fn spans_of(&self, kind: &'a str) -> impl Iterator<Item = &'a Value> {
        self.spans
            .iter()
            .copied()
            .filter(move |it| it["span_type"] == kind)
    }
}

pub fn root<'a>(stream: &Stream, spans: &'a [Value]) -> Option<&'a Value> {
    let trace = stream.trace()?;
    let is_root = |span: &&Value| span["trace_id"] == trace && span["parent_id"].is_null();
    spans.iter().find(is_root)
}

/// `rooted` are the streams, in order, each with its root span.
pub fn gather<'a>(rooted: &[(Stream<'a>, &'a Value)], spans: &'a [Value]) -> Vec<HarnessRun<'a>> {
    let mut owned: Vec<Vec<&Value>> = vec![Vec::new(); rooted.len()];
    for span in spans.iter().filter(|span| !span["parent_id"].is_null()) {
        if let Some(owner) = owner(span, rooted) {
            owned[owner].push(span);
        }
    }
    let mut runs: Vec<HarnessRun> = Vec::new();
    for ((stream, root), spans) in rooted.iter().zip(owned) {
        let is_resumed = !spans.iter().any(|span| span["span_type"] == "agent");
        if let Some(run) = runs.last_mut()
            && is_resumed
            && stream.invoke.prompt.is_none()
        {
            run.streams.push(*stream);
            run.roots.push(root);
            run.spans.extend(spans);
            continue;
        }
        let elsewhere = spans.iter().find(|it| it["trace_id"] != root["trace_id"]);
        runs.push(HarnessRun {
            streams: vec![*stream],
            roots: vec![root],
            misfiled_in: elsewhere.map(|span| text(&span["trace_id"])),
            spans,
        });
    }
    runs
}

/// The stream whose trace holds `span`, unless a later turn of its session had begun by then.
fn owner(span: &Value, rooted: &[(Stream, &Value)]) -> Option<usize> {
    let is_its_trace = |(_, root): &(_, &Value)| root["trace_id"] == span["trace_id"];
    let filed = rooted.iter().position(is_its_trace)?;
    let session = &rooted[filed].0.invoke.session;
    let later = rooted.iter().rposition(|(stream, root)| {
        let is_a_turn = stream.invoke.session == *session && stream.invoke.prompt.is_some();
        is_a_turn && start(root).is_some() && start(root) <= start(span)
    });
    Some(later.unwrap_or(filed).max(filed))
}

fn start(span: &Value) -> Option<Timestamp> {
    text(&span["start_time"]).parse().ok()
}
