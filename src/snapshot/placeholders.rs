//! Puts placeholders for what differs between two healthy runs. Each rule has its reason.

use std::borrow::Cow;
use std::net::SocketAddrV4;

use serde_json::{Map, Value, json};

use super::{digests, ids};
use crate::input::cells::Cell;
use crate::script::{self, note};
use crate::transcript::{Conversation, secrets_of};

const TIME: &str = "{{time}}";
const ADDRESS: &str = "{{address}}";

/// Where systems and images keep their files. Any other path that starts with a slash is kept,
/// since it may be a route.
const MACHINE_FOLDERS: [&str; 11] = [
    "/app/",
    "/home/",
    "/mnt/",
    "/opt/",
    "/private/",
    "/root/",
    "/srv/",
    "/tmp/",
    "/Users/",
    "/var/",
    "/work/",
];

/// A text of this many lines is given as a list of them, so that a diff shows the one that changed.
const FEWEST_LINES_LISTED: usize = 3;
/// Beyond these, the rest of a text stands as its digest.
const MOST_LINES: usize = 300;
const LONGEST_LINE: usize = 4000;
const KEPT_OF_A_LONG_LINE: usize = 100;

pub struct Placeholders {
    /// The prompt of each turn.
    prompts: Vec<String>,
    nonce: String,
    prefixes: Vec<String>,
    /// The gate's other words, which no deployment chooses, each with what stands for it.
    own: Vec<(String, String)>,
}

impl Placeholders {
    pub fn of(conversation: &Conversation, cell: &Cell) -> Self {
        let invokes = conversation.exchanges.iter().filter_map(|it| it.invoke());
        let messages = invokes.filter_map(|invoke| invoke.prompt.as_deref());
        let mut prompts: Vec<_> = messages
            .filter_map(script::prompt::within)
            .map(String::from)
            .collect();
        // They are looked for in a form that has no secrets left.
        let secrets = secrets_of([conversation]);
        for prompt in &mut prompts {
            secrets.text(prompt);
        }
        let mut own = vec![(conversation.nonce.clone(), "{{nonce}}".into())];
        own.push((conversation.nonce.to_uppercase(), "{{NONCE}}".into()));
        // `--model` chooses it for each run.
        if !cell.is_scripted() {
            own.push((cell.model.clone(), "{{model}}".into()));
        }
        own.retain(|(words, _)| !words.is_empty());
        Self {
            prompts,
            nonce: conversation.nonce.clone(),
            prefixes: conversation.prefixes.clone(),
            own,
        }
    }

    pub fn apply(&self, value: &mut Value) {
        match value {
            Value::String(text) => *value = as_lines(self.in_text(text)),
            Value::Array(items) => items.iter_mut().for_each(|item| self.apply(item)),
            Value::Object(fields) => {
                let mut replaced = Map::new();
                for (key, mut field) in std::mem::take(fields) {
                    match by_key(&key, &field) {
                        Some(placeholder) => field = placeholder.into(),
                        None => self.apply(&mut field),
                    }
                    let mut key = ids::erase(&self.in_text(&key));
                    while replaced.contains_key(&key) {
                        key.push('+');
                    }
                    replaced.insert(key, field);
                }
                *fields = replaced;
            }
            _ => {}
        }
    }

    fn in_text(&self, text: &str) -> String {
        // A note only repeats what the model was sent, which the snapshot holds whole.
        let mut text = note::replace(text, |note| {
            format!("{{{{note {}.{}}}}}", note.turn, note.next)
        });
        if script::prompt::within(&text).is_some() {
            for (turn, prompt) in (1..).zip(&self.prompts) {
                let placeholder = format!("{{{{prompt {turn}}}}}");
                // A span holds it once more inside a text that is JSON.
                let quoted = Value::from(prompt.as_str()).to_string();
                text = text.replace(prompt, &placeholder);
                text = text.replace(&quoted[1..quoted.len() - 1], &placeholder);
            }
        }
        for (words, placeholder) in &self.own {
            text = text.replace(words, placeholder);
        }
        let (mut replaced, mut rest) = (String::new(), text.as_str());
        while let Some(first) = rest.chars().next() {
            let word = &rest[..span(rest, "").max(first.len_utf8())];
            let (length, shown) = match by_shape(rest, &replaced, &self.prefixes) {
                Some(found) => found,
                // A session's name, or an answer that is cut off, may end inside the nonce.
                None if word.len() > 2 && self.nonce.starts_with(word) => {
                    (word.len(), "{{nonce, cut}}".into())
                }
                None => (word.len(), word.into()),
            };
            replaced += &shown;
            rest = &rest[length..];
        }
        replaced
    }
}

/// What is known by its key, whatever it looks like.
fn by_key(key: &str, value: &Value) -> Option<&'static str> {
    match (key, value) {
        // Its line numbers move with every commit.
        ("stacktrace" | "exception.stacktrace", Value::String(_) | Value::Array(_)) => {
            Some("{{stack trace}}")
        }
        // The vault shows a key's first and last characters.
        ("preview", Value::String(text)) if text.contains("***") => Some("{{part of a secret}}"),
        ("duration", Value::Number(_) | Value::Object(_)) => Some("{{duration}}"),
        // A count of seconds since 1970, or of a smaller unit.
        (_, Value::Number(number)) if number.as_f64() > Some(1.5e9) => Some(TIME),
        _ => None,
    }
}

/// If `text` starts with something that has a placeholder: its length, and that placeholder.
fn by_shape(text: &str, before: &str, prefixes: &[String]) -> Option<(usize, Cow<'static, str>)> {
    // A date after a hyphen is part of a name, such as a model's.
    if let Some(length) = time_length(text).filter(|_| !before.ends_with('-')) {
        // Times are not numbered, since two may be the same by chance.
        return Some((length, TIME.into()));
    }
    if let Some(length) = id_length(text) {
        return Some((length, ids::mark(&text[..length]).into()));
    }
    if let Some(length) = signed_state_length(text) {
        return Some((length, "{{signed state}}".into()));
    }
    if let Some(length) = address_length(text, prefixes) {
        return Some((length, ADDRESS.into()));
    }
    let is_whole_path = !before.ends_with(|c: char| c.is_alphanumeric() || "}.".contains(c));
    if is_whole_path && MACHINE_FOLDERS.iter().any(|it| text.starts_with(it)) {
        let path = &text[..span(text, "/.-_@+")];
        let folder = path.trim_end_matches(['/', '.']).rfind('/')?;
        return Some((folder.max(1), "{{folder}}".into()));
    }
    None
}

/// Each preview has addresses of its own, and may be served under one of `prefixes`. Its agent
/// service is under `/services` only behind a gateway.
fn address_length(text: &str, prefixes: &[String]) -> Option<usize> {
    let after_scheme = text.strip_prefix("http://");
    let Some(host) = after_scheme.or(text.strip_prefix("https://")) else {
        // Each sandbox listens on a port that is free.
        let length = run_of(&text[..text.floor_char_boundary(21)], "0123456789.:");
        return text[..length].parse::<SocketAddrV4>().ok().map(|_| length);
    };
    let mut rest = &host[span(host, ".-_:[]")..];
    for prefix in prefixes.iter().map(String::as_str).chain(["/services"]) {
        let after = rest.strip_prefix(prefix);
        rest = after.filter(|it| span(it, "-_") == 0).unwrap_or(rest);
    }
    Some(text.len() - rest.len())
}

/// Of a date, with its time if it has one. A file's name may spell the colons as hyphens.
fn time_length(text: &str) -> Option<usize> {
    const DATE: &str = "9999-99-99";
    if !starts_like(text, DATE) {
        return None;
    }
    let (clocks, rest) = (["T99:99:99", " 99:99:99", "T99-99-99"], &text[DATE.len()..]);
    let Some(clock) = clocks.iter().find(|it| starts_like(rest, it)) else {
        return Some(DATE.len());
    };
    Some(DATE.len() + clock.len() + run_of(&rest[clock.len()..], "0123456789.:+-Z"))
}

/// Of a UUID, or of a word of hex digits that is too long to be anything but random.
fn id_length(text: &str) -> Option<usize> {
    const UUID: &str = "ffffffff-ffff-ffff-ffff-ffffffffffff";
    if starts_like(text, UUID) {
        return Some(UUID.len());
    }
    let word = &text[..span(text, "")];
    let is_id = (12..=64).contains(&word.len())
        && word.bytes().all(|it| it.is_ascii_hexdigit())
        && word.bytes().any(|it| it.is_ascii_digit());
    is_id.then_some(word.len())
}

/// Of the state that Agenta sends through a sign-in: JSON in base64, a dot, and a SHA-256 in hex.
fn signed_state_length(text: &str) -> Option<usize> {
    let payload = span(text.strip_prefix("eyJ")?, "-_");
    let signature = text["eyJ".len() + payload..].strip_prefix('.')?;
    (id_length(signature) == Some(64)).then_some(text.len() - signature.len() + 64)
}

/// In `pattern`, `9` is any digit and `f` any hex digit.
fn starts_like(text: &str, pattern: &str) -> bool {
    let fits = |(own, wanted): (u8, u8)| match wanted {
        b'9' => own.is_ascii_digit(),
        b'f' => own.is_ascii_hexdigit(),
        _ => own == wanted,
    };
    text.len() >= pattern.len() && text.bytes().zip(pattern.bytes()).all(fits)
}

/// How many letters, digits and `others` the text starts with.
fn span(text: &str, others: &str) -> usize {
    let belongs = |byte: &u8| byte.is_ascii_alphanumeric() || others.as_bytes().contains(byte);
    text.bytes().take_while(belongs).count()
}

/// How many of `these` the text starts with.
fn run_of(text: &str, these: &str) -> usize {
    let belongs = |byte: &u8| these.as_bytes().contains(byte);
    text.bytes().take_while(belongs).count()
}

fn as_lines(text: String) -> Value {
    let lines: Vec<_> = text.splitn(MOST_LINES, '\n').map(shortened).collect();
    if lines.len() < FEWEST_LINES_LISTED {
        return lines.join("\n").into();
    }
    json!({"lines": lines})
}

fn shortened(line: &str) -> String {
    if line.len() <= LONGEST_LINE {
        return line.to_owned();
    }
    let line = ids::erase(line);
    let (start, rest) = line.split_at(line.floor_char_boundary(KEPT_OF_A_LONG_LINE));
    let (bytes, digest) = (rest.len(), digests::of(rest));
    format!("{start}{{{{{bytes} more bytes, {digest}}}}}")
}
