//! Lays the spans beside the streams.
//!
//! The service gives each invoke a trace and its root span. The harness adds its spans for each of
//! its runs. A run of Pi lasts through the pauses of a turn, and goes in the trace that it began in.

use crate::transcript::witness::rows::Span;
use crate::transcript::witness::{Stream, Streams};

/// One run of the harness: the streams that it spoke in, and its spans, wherever they are filed.
pub struct HarnessRun<'a> {
    /// Never empty.
    pub streams: Vec<Stream<'a>>,
    pub roots: Vec<&'a Span<'a>>,
    pub spans: Vec<&'a Span<'a>>,
    /// The earlier trace that its spans are in, if they are not in its own.
    pub misfiled_in: Option<&'a str>,
}

impl<'a> HarnessRun<'a> {
    pub fn last(&self) -> &Stream<'a> {
        &self.streams[self.streams.len() - 1]
    }

    /// Whether it spoke in exchange `at`.
    pub fn has(&self, at: usize) -> bool {
        self.streams.iter().any(|stream| stream.at == at)
    }

    pub fn spans_of(&self, kind: &'a str) -> impl Iterator<Item = &'a Span<'a>> {
        self.spans.iter().copied().filter(move |it| it.kind == kind)
    }
}

/// `rooted` are the streams, in order, each with its root span.
pub fn gather<'a>(
    streams: &Streams,
    rooted: &[(Stream<'a>, &'a Span)],
    spans: &'a [Span],
) -> Vec<HarnessRun<'a>> {
    let mut owned: Vec<Vec<&Span>> = vec![Vec::new(); rooted.len()];
    for span in spans.iter().filter(|span| !span.is_root) {
        if let Some(owner) = owner(span, rooted) {
            owned[owner].push(span);
        }
    }
    let mut runs: Vec<HarnessRun> = Vec::new();
    for ((stream, root), mut spans) in rooted.iter().zip(owned) {
        let mut later = streams.exchanges[stream.at + 1..].iter();
        if later.any(|it| it.acts_on_a_run() || it.response.was_dropped()) {
            keep_the_first_run(&mut spans);
        }
        let is_resumed = !spans.iter().any(|span| span.kind == "agent");
        if let Some(run) = runs.last_mut()
            && is_resumed
            && stream.invoke.prompt.is_none()
        {
            run.streams.push(*stream);
            run.roots.push(root);
            run.spans.extend(spans);
            continue;
        }
        let elsewhere = spans.iter().find(|it| it.trace != root.trace);
        runs.push(HarnessRun {
            streams: vec![*stream],
            roots: vec![root],
            misfiled_in: elsewhere.map(|span| span.trace),
            spans,
        });
    }
    runs
}

/// A warm session files the spans of a run that no whole stream shows among those of the turn before.
fn keep_the_first_run(spans: &mut Vec<&Span>) {
    let agents = spans.iter().filter(|span| span.kind == "agent");
    let mut starts: Vec<_> = agents.map(|span| span.start).collect();
    starts.sort();
    if let Some(second) = starts.get(1) {
        spans.retain(|span| span.start < *second);
    }
}

/// The stream whose trace holds `span`, unless a later turn of its session had begun by then.
fn owner(span: &Span, rooted: &[(Stream, &Span)]) -> Option<usize> {
    let filed = rooted
        .iter()
        .position(|(_, root)| root.trace == span.trace)?;
    let session = &rooted[filed].0.invoke.session;
    let later = rooted.iter().rposition(|(stream, root)| {
        let is_a_turn = stream.invoke.session == *session && stream.invoke.prompt.is_some();
        is_a_turn && root.start <= span.start
    });
    Some(later.unwrap_or(filed).max(filed))
}
