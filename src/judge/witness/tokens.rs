//! The trace's tokens, against those that the scripted model's notes say that it reported.

use serde_json::Value;

use super::runs::HarnessRun;
use super::testimony::{Mismatch, Testimony};
use crate::input::needs::Need;
use crate::input::witness::WitnessCheck::{TraceTokens, TraceTotal};
use crate::judge::Resolution;
use crate::script::note::{self, Note, Usage};

/// `runs` are those that left spans.
pub fn hear(testimony: &mut Testimony, runs: &[&HarnessRun], is_scripted: bool) {
    let mut has_counted = false;
    // Claude counts a turn's tokens only as it ends, on the run that follows its last pause.
    for turn in runs.chunk_by(|one, next| one.last().act == next.last().act) {
        let has_ended = !turn[turn.len() - 1].last().response.is_paused();
        if is_scripted
            && has_ended
            && let Some(reported) = sum(&notes(turn))
        {
            has_counted = true;
            compare(testimony, turn, reported);
        }
    }
    if has_counted {
        return;
    }
    let why = if !is_scripted {
        Resolution::not_observable("the trace's tokens", Some(Need::ScriptedModel))
    } else if notes(runs).iter().any(|note| note.model_version == 1) {
        let what = "the trace's tokens (the hosted model is too old to report any)";
        Resolution::not_observable(what, None)
    } else {
        Resolution::not_applicable("no stream shows all that the model answered")
    };
    for check in [TraceTokens, TraceTotal] {
        testimony.unmade.insert(check, why.clone());
    }
}

fn notes(runs: &[&HarnessRun]) -> Vec<Note> {
    let streams = runs.iter().flat_map(|run| &run.streams);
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

fn compare(testimony: &mut Testimony, turn: &[&HarnessRun], reported: Usage) {
    let mut spans: Vec<_> = turn.iter().flat_map(|run| &run.spans).copied().collect();
    // The agent's span counts the same tokens again.
    spans.retain(|span| span["span_type"] != "agent");
    let roots: Vec<_> = turn.iter().flat_map(|run| &run.roots).copied().collect();
    let at = turn[turn.len() - 1].last().at;
    for (check, stored) in [
        (TraceTokens, counted(&spans, "incremental")),
        (TraceTotal, counted(&roots, "cumulative")),
    ] {
        let seen = match stored {
            _ if stored == reported => continue,
            _ if stored == Usage::default() => "no tokens",
            _ if Some(stored) == since_rebuilt(turn) => "only the tokens since a rebuilt session",
            _ if stored.input > reported.input => "more tokens",
            _ if stored.input < reported.input => "fewer tokens",
            _ => "other tokens of output",
        };
        let mismatch = Mismatch::new(check, "the tokens that the model reported", seen);
        let tell = |usage: Usage| format!("{} in, {} out", usage.input, usage.output);
        let mut mismatch = mismatch.at(at).between(&tell(reported), &tell(stored));
        mismatch.may_be_lag = check == TraceTokens && stored.input < reported.input;
        testimony.add(mismatch);
    }
}

/// What the model reported since a pause was last answered in a new sandbox, if one was.
fn since_rebuilt(turn: &[&HarnessRun]) -> Option<Usage> {
    let starts_a_sandbox = |run: &&HarnessRun| {
        let mut statuses = run.streams[0].response.frames_of("data-agent-status");
        statuses.any(|status| status["data"]["phase"] == "environment_starting")
    };
    let rebuilt = turn.iter().rposition(starts_a_sandbox)?;
    sum(&notes(&turn[rebuilt..]))
}

fn counted(spans: &[&Value], kind: &str) -> Usage {
    let sum = |key: &str| {
        let counts = spans
            .iter()
            .map(|it| &it["attributes"]["ag"]["metrics"]["tokens"][kind][key]);
        counts.filter_map(Value::as_f64).sum::<f64>() as u64
    };
    Usage {
        input: sum("prompt"),
        output: sum("completion"),
    }
}
