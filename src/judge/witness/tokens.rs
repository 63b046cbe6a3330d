//! The trace's tokens, against those that the scripted model's notes say that it reported.

use std::iter::once;

use super::comparisons::{Comparisons, Lag, Mismatch};
use super::runs::HarnessRun;
use crate::input::needs::Need;
use crate::input::witness::WitnessCheck::{TraceTokens, TraceTotal};
use crate::judge::Resolution;
use crate::script::note::{self, Note, Usage};
use crate::transcript::witness::rows::Tokens;
use crate::transcript::witness::{Stream, Streams};

const EXPECTED: &str = "the tokens that the model reported";
/// The agent's span counts the same tokens again.
const OF_THE_MODEL: [&str; 3] = ["chat", "llm", "completion"];

/// `runs` are those that left spans.
pub fn compare(
    comparisons: &mut Comparisons,
    runs: &[&HarnessRun],
    streams: &Streams,
    is_scripted: bool,
) {
    // Claude counts a turn's tokens only as it ends, on the run that follows its last pause.
    for turn in runs.chunk_by(|one, next| one.last().act == next.last().act) {
        let last = turn[turn.len() - 1].last();
        let notes = notes(turn.iter().flat_map(|run| &run.streams));
        let why_not = if !is_scripted {
            Resolution::not_observable("the trace's tokens", Some(Need::ScriptedModel))
        } else if last.response.is_paused() {
            Resolution::not_applicable("no turn ran to its end")
        } else if let Some(reported) = sum(&notes) {
            compare_turn(comparisons, turn, reported, streams);
            continue;
        } else if was_not_asked(&last.response.text()) {
            let seen = "a model that was not asked to report any";
            comparisons.made(TraceTokens, [Mismatch::new(EXPECTED, seen).at(last.at)]);
            Resolution::not_applicable("the model reported no tokens")
        } else {
            Resolution::not_applicable("no stream shows all that the model answered")
        };
        for check in [TraceTokens, TraceTotal] {
            comparisons.not_made(check, why_not.clone());
        }
    }
}

/// Whether the model's last answer is whole, and yet reports no tokens.
fn was_not_asked(said: &str) -> bool {
    let (notes, reply) = note::split(said);
    notes
        .last()
        .is_some_and(|it| it.usage.is_none() && reply.contains(&it.nonce))
}

fn notes<'a>(streams: impl Iterator<Item = &'a Stream<'a>>) -> Vec<Note> {
    let said: String = streams.map(|stream| stream.response.text()).collect();
    note::split(&said).0
}

/// `None` unless there were answers, and each was whole.
fn sum(notes: &[Note]) -> Option<Usage> {
    if notes.is_empty() {
        return None;
    }
    let mut sum = Usage::default();
    for note in notes {
        sum.input = sum.input.saturating_add(note.usage?.input);
        sum.output = sum.output.saturating_add(note.usage?.output);
    }
    Some(sum)
}

fn compare_turn(
    comparisons: &mut Comparisons,
    turn: &[&HarnessRun],
    reported: Usage,
    streams: &Streams,
) {
    let spans = turn.iter().flat_map(|run| &run.spans);
    let own = spans.filter(|span| OF_THE_MODEL.contains(&span.kind));
    let roots = turn.iter().flat_map(|run| &run.roots);
    let last = turn[turn.len() - 1].last();
    let of_the_model = counted(own.filter_map(|span| span.own_tokens));
    let total = counted(roots.filter_map(|root| root.total_tokens));
    for (check, stored) in [(TraceTokens, of_the_model), (TraceTotal, total)] {
        if stored == reported {
            comparisons.made(check, None);
            continue;
        }
        let seen = match stored {
            _ if stored == Usage::default() => "no tokens",
            _ if check == TraceTotal
                && stored.input > reported.input
                && counts_earlier_turns(turn[0], streams) =>
            {
                "the tokens of a warm session's earlier turns too"
            }
            _ if Some(stored) == in_its_sandbox(last, streams) && stored.input < reported.input => {
                "only the tokens since a rebuilt session"
            }
            _ if stored.input > reported.input => "more tokens",
            _ if stored.input < reported.input => "fewer tokens",
            _ => "other tokens of output",
        };
        let tell = |usage: Usage| format!("{} in, {} out", usage.input, usage.output);
        let mut mismatch = Mismatch::new(EXPECTED, seen).at(last.at);
        if check == TraceTokens && stored.input < reported.input {
            mismatch.lag = Some(Lag::Row);
        }
        comparisons.made(check, [mismatch.between(tell(reported), tell(stored))]);
    }
}

/// Whether the root of a turn's `first` stream counts all that its sandbox had done by then.
fn counts_earlier_turns(first: &HarnessRun, streams: &Streams) -> bool {
    let stream = &first.streams[0];
    let input = |usage: Option<Usage>| usage.unwrap_or_default().input;
    let own = input(sum(&notes(once(stream))));
    let earlier = input(in_its_sandbox(stream, streams)).saturating_sub(own);
    // The runner writes its count down only as a turn ends.
    let so_far = earlier + if stream.response.is_paused() { 0 } else { own };
    let stored = counted(first.roots[0].total_tokens.into_iter()).input;
    earlier > 0 && (stored == so_far || (streams.go_on_unseen && stored > so_far))
}

/// What the model reported in `last` and the streams before it, since their sandbox was started.
fn in_its_sandbox(last: &Stream, streams: &Streams) -> Option<Usage> {
    let mut so_far = streams.all.clone();
    so_far.retain(|it| it.at <= last.at && it.invoke.session == last.invoke.session);
    let starts_it = |stream: &Stream| stream.response.starts_a_sandbox();
    let started = so_far.iter().rposition(starts_it)?;
    sum(&notes(so_far[started..].iter()))
}

fn counted(spans: impl Iterator<Item = Tokens>) -> Usage {
    let mut sum = Usage::default();
    for tokens in spans {
        sum.input = sum.input.saturating_add(tokens.prompt as u64);
        sum.output = sum.output.saturating_add(tokens.completion as u64);
    }
    sum
}
