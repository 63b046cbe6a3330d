//! Finds secrets in text and replaces them.

mod data;
mod spelling;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use percent_encoding::percent_decode_str;
use spelling::Spelling;

const MASK: &str = "[redacted]";
/// Masking anything shorter would shred ordinary words, and with them the evidence.
const SHORTEST: usize = 6;
const LONGEST_WORD: usize = 16;

static HELD: RwLock<Held> = RwLock::new(Held {
    keys: Secrets(Vec::new()),
    words: Secrets(Vec::new()),
});

struct Held {
    /// Masked in all that the process writes.
    keys: Secrets,
    /// Such as a header's value `default`. These are masked only in what a server sent, since the
    /// gate's own names and sentences may hold them by chance.
    words: Secrets,
}

fn held() -> RwLockReadGuard<'static, Held> {
    HELD.read().unwrap_or_else(PoisonError::into_inner)
}

fn held_mut() -> RwLockWriteGuard<'static, Held> {
    HELD.write().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps `secret` out of everything that this process writes from now on.
pub fn hold(secret: &str) {
    held_mut().keys.add(secret);
}

/// Holds a header's value, and each part of it that a server could repeat alone.
pub fn hold_header(value: &str) {
    let mut held = held_mut();
    for part in header_parts(value.trim()) {
        let is_lower_case = part.chars().all(|c| c.is_ascii_lowercase() || c == '_');
        if is_lower_case && part.len() <= LONGEST_WORD {
            held.words.add(&part);
        } else {
            held.keys.add(&part);
        }
    }
}

fn header_parts(value: &str) -> Vec<String> {
    let mut parts = vec![value.to_owned()];
    for pair in value.split([';', ',', '&']) {
        if let Some((_, own)) = pair.split_once('=') {
            let own = own.trim().trim_matches('"');
            parts.push(own.to_owned());
            parts.push(percent_decode_str(own).decode_utf8_lossy().into_owned());
        }
    }
    if let Some(encoded) = value.strip_prefix("Basic ")
        && let Ok(login) = BASE64_STANDARD.decode(encoded)
        && let Some((_, password)) = String::from_utf8_lossy(&login).split_once(':')
    {
        parts.push(password.to_owned());
    }
    parts
}

/// Says that the gate needs `name` whole, to find a saved file or to rerun a trial. A secret that
/// is a part of it counts as a word from now on.
pub fn spare(name: &str) {
    let Held { keys, words } = &mut *held_mut();
    let within = keys.0.extract_if(.., |key| name.contains(&key.text));
    words.0.extend(within);
}

/// For whatever the process writes.
pub fn redact(text: &str) -> Cow<'_, str> {
    mask(text, 0, &held().keys.spans(text))
}

#[derive(Clone, Default)]
pub struct Secrets(Vec<Spelling>);

impl Secrets {
    /// All of the process's own secrets, to which one transcript's can be added.
    pub fn held() -> Self {
        let held = held();
        Self([held.keys.0.as_slice(), &held.words.0].concat())
    }

    /// Those that are not also words.
    pub fn held_keys() -> Self {
        held().keys.clone()
    }

    pub fn of(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut secrets = Self::default();
        texts
            .into_iter()
            .for_each(|text| secrets.add(text.as_ref()));
        secrets
    }

    /// Whether `text` holds one of these, in any spelling that would be masked.
    pub fn show_in(&self, text: &str) -> bool {
        let mut found = Vec::new();
        self.0
            .iter()
            .for_each(|secret| secret.find(text, &mut found));
        !found.is_empty()
    }

    pub fn add(&mut self, secret: &str) {
        let secret = secret.trim();
        // The token of `Bearer <token>` also travels without its scheme.
        let token = secret.split_once(' ').map_or(secret, |(_, token)| token);
        for form in [secret, token] {
            if form.len() >= SHORTEST && !self.0.iter().any(|known| known.text == form) {
                self.0.push(Spelling::new(form.to_owned()));
                self.0.extend(Spelling::in_base64(form));
            }
        }
    }

    fn those_that_may_be_in(&self, text: &str) -> Self {
        let present = self.0.iter().filter(|secret| secret.may_be_in(text));
        Self(present.cloned().collect())
    }

    /// Returns whether it masked anything.
    pub fn text(&self, text: &mut String) -> bool {
        let Cow::Owned(masked) = mask(text, 0, &self.spans(text)) else {
            return false;
        };
        *text = masked;
        true
    }

    /// Redacts pieces that a reader would join, such as the deltas of a stream. Returns whether it
    /// masked anything.
    pub fn pieces(&self, pieces: Vec<&mut String>) -> bool {
        let whole: String = pieces.iter().map(|piece| piece.as_str()).collect();
        let spans = self.spans(&whole);
        if spans.is_empty() {
            return false;
        }
        let mut offset = 0;
        for piece in pieces {
            let length = piece.len();
            let ahead = &spans[spans.partition_point(|span| span.end <= offset)..];
            if let Cow::Owned(masked) = mask(piece, offset, ahead) {
                *piece = masked;
            }
            offset += length;
        }
        true
    }

    /// Where the secrets are, in order and without overlaps.
    pub fn spans(&self, text: &str) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        if text.len() < SHORTEST {
            return found;
        }
        spelling::find_web_tokens(text, &mut found);
        for secret in &self.0 {
            secret.find(text, &mut found);
        }
        found.sort_by_key(|span| span.start);
        found.dedup_by(|next, last| {
            let overlaps = next.start < last.end;
            if overlaps {
                last.end = last.end.max(next.end);
            }
            overlaps
        });
        found
    }
}

/// Masks the `spans` that touch `text`, which stands at `offset` of the text they were found in.
fn mask<'a>(text: &'a str, offset: usize, spans: &[Range<usize>]) -> Cow<'a, str> {
    let mut masked = String::new();
    let mut kept_from = 0;
    for span in spans {
        if span.start >= offset + text.len() {
            break;
        }
        if let Some(start) = span.start.checked_sub(offset) {
            masked.push_str(&text[kept_from..start]);
            masked.push_str(MASK);
        }
        kept_from = text.len().min(span.end - offset);
    }
    if kept_from == 0 {
        return Cow::Borrowed(text);
    }
    Cow::Owned(masked + &text[kept_from..])
}
