//! What the scripted model answers: a pure function of one request.

use std::time::Duration;

use serde_json::Value;

use super::extras::{Failure, MAX_DELAY_MILLIS};
use super::note::{Note, Usage};
use super::prompt::{Order, Prompt};
use super::request::{Message, ModelRequest, Role};
use super::{report, version};

/// Each text that is searched for may be reported for each result.
const MAX_TOLD_BYTES: usize = 4 << 20;

/// One answer, in the order of its parts.
#[derive(Debug, Default, PartialEq)]
pub struct Completion {
    /// That of the prompt which it answers.
    pub nonce: Option<String>,
    pub reasoning: Option<String>,
    pub note: Option<Note>,
    pub delay: Duration,
    pub text: String,
    pub calls: Vec<Order>,
    /// Whether one of the calls may pause the turn.
    pub needs_pace: bool,
    pub end: End,
}

#[derive(Debug, Default, PartialEq)]
pub enum End {
    #[default]
    Whole,
    /// Nothing says that the answer is over.
    Cut,
    /// An HTTP error, in place of the answer.
    Error { status: u16, message: String },
}

impl Completion {
    /// The note's line, or no text.
    pub fn opening(&self) -> String {
        self.note.as_ref().map(Note::to_string).unwrap_or_default()
    }

    /// Only an answer with a note reports tokens, so the notes account for all of them.
    pub fn usage(&self) -> Option<Usage> {
        self.note.as_ref()?.usage
    }
}

pub fn answer(request: &ModelRequest) -> Completion {
    let messages = &request.messages;
    // A message that holds only a file has its prompt in the agent's instructions.
    let askers = [Role::User, Role::System];
    let asking = messages.iter().filter(|it| askers.contains(&it.role));
    let prompts = asking.flat_map(|message| Prompt::find_all(&message.text));
    let mut instructions = messages.iter().filter(|it| it.role == Role::System);
    let of_a_sub_agent = || instructions.find_map(|it| Prompt::of_a_sub_agent(&it.text));
    let Some(prompt) = prompts.max_by_key(|it| it.turn).or_else(of_a_sub_agent) else {
        return Completion {
            text: version::unprompted(),
            ..Completion::default()
        };
    };

    let latest_user = messages.iter().rposition(|it| it.role == Role::User);
    let (before, since) = messages.split_at(latest_user.map_or(0, |at| at + 1));
    let resumed_at = resumed_at(before, &prompt);
    let skipped = resumed_at.unwrap_or(0);
    let answers = since.iter().filter(|it| it.role == Role::Assistant);
    let made: usize = answers.map(|answer| answer.call_ids.len()).sum();
    let next = skipped.saturating_add(made).min(prompt.calls.len());

    let searches = prompt.extras.searches.iter();
    let bytes_for_each: usize = searches.map(|text| text.len() + size_of::<Value>()).sum();
    if bytes_for_each.saturating_mul(since.len()) > MAX_TOLD_BYTES {
        let message = "more to search for in these results than the limit of 4 MiB".into();
        let end = End::Error {
            status: 413,
            message,
        };
        return Completion {
            end,
            ..Completion::default()
        };
    }
    let mut note = note(request, &prompt, next);
    if !prompt.extras.searches.is_empty() {
        note.sent["told"] = report::told(since, skipped, &prompt.extras.searches);
    }
    let Some((call, later)) = prompt.calls[next..].split_first() else {
        return last_answer(&prompt, note);
    };
    let mut calls = vec![call.clone()];
    // Repeated calls go one at a time, so that each has a note of its own to resume from.
    if resumed_at.is_none() {
        calls.extend(later.iter().take_while(|call| call.parallel).cloned());
    }
    let mut indices = next..next + calls.len();
    Completion {
        nonce: Some(prompt.nonce.clone()),
        reasoning: prompt.extras.reasoning.clone(),
        note: Some(note),
        needs_pace: indices.any(|index| !prompt.extras.unpaced.contains(&index)),
        calls,
        ..Completion::default()
    }
}

/// A turn pauses only at the calls made last, so a rebuilt session repeats from there.
fn resumed_at(history: &[Message], prompt: &Prompt) -> Option<usize> {
    let notes = history.iter().flat_map(|message| &message.notes);
    notes
        .filter(|note| note.nonce == prompt.nonce && note.turn == prompt.turn)
        .map(|note| note.next)
        .max()
}

fn note(request: &ModelRequest, prompt: &Prompt, next: usize) -> Note {
    let mut note = Note {
        nonce: prompt.nonce.clone(),
        turn: prompt.turn,
        next,
        sent: report::sent(request),
        usage: None,
    };
    if request.wants_usage {
        // They differ from answer to answer, so a total shows which were counted. They do not
        // follow the text's length, or a long message would make a harness compact its history.
        let messages = request.messages.len() as u64;
        note.usage = Some(Usage {
            input: 1000 + 17 * messages,
            output: 20 + 3 * messages,
        });
    }
    note
}

fn last_answer(prompt: &Prompt, mut note: Note) -> Completion {
    let mut completion = Completion {
        nonce: Some(prompt.nonce.clone()),
        reasoning: prompt.extras.reasoning.clone(),
        delay: Duration::from_millis(prompt.extras.delay_millis.min(MAX_DELAY_MILLIS)),
        ..Completion::default()
    };
    let word = prompt.last_word();
    match prompt.extras.failure.clone() {
        None => {
            completion.note = Some(note);
            completion.text = word;
        }
        Some(Failure::Cut) => {
            note.usage = None;
            completion.note = Some(note);
            completion.text = halves(&word).0.to_owned();
            completion.end = End::Cut;
        }
        Some(Failure::Status { status, text }) => {
            let message = text.unwrap_or_else(|| format!("scripted failure {}", prompt.nonce));
            completion.end = End::Error { status, message };
        }
        Some(Failure::Empty) => {}
    }
    completion
}

pub fn halves(text: &str) -> (&str, &str) {
    text.split_at(text.floor_char_boundary(text.len() / 2))
}
