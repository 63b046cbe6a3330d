//! Finds secrets in text and replaces them.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{PoisonError, RwLock};

use serde_json::Value;

const MASK: &str = "[redacted]";
/// Masking anything shorter would shred ordinary words, and with them the evidence.
const SHORTEST: usize = 6;
/// This much of a secret's start is masked too, since streams and messages cut values short.
const SHORTEST_PART: usize = 12;

static HELD: RwLock<Secrets> = RwLock::new(Secrets(Vec::new()));

/// Keeps `secret` out of everything that this process writes from now on.
pub fn hold(secret: &str) {
    HELD.write()
        .unwrap_or_else(PoisonError::into_inner)
        .add(secret);
}

pub fn redact(text: &str) -> Cow<'_, str> {
    let spans = HELD
        .read()
        .unwrap_or_else(PoisonError::into_inner)
        .spans(text);
    mask(text, 0, &spans)
}

#[derive(Clone, Default)]
pub struct Secrets(Vec<String>);

impl Secrets {
    /// The process's own secrets, to which one transcript's can be added.
    pub fn held() -> Self {
        HELD.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn add(&mut self, secret: &str) {
        let secret = secret.trim();
        // The token of `Bearer <token>` also travels without its scheme.
        let token = secret.split_once(' ').map_or(secret, |(_, token)| token);
        let quoted = Value::from(token).to_string();
        for form in [secret, token, &quoted[1..quoted.len() - 1]] {
            if form.len() >= SHORTEST && !self.0.iter().any(|known| known == form) {
                self.0.push(form.to_owned());
            }
        }
    }

    pub fn text(&self, text: &mut String) {
        if let Cow::Owned(masked) = mask(text, 0, &self.spans(text)) {
            *text = masked;
        }
    }

    pub fn json(&self, value: &mut Value) {
        match value {
            Value::String(text) => self.text(text),
            Value::Array(items) => items.iter_mut().for_each(|item| self.json(item)),
            Value::Object(fields) => {
                if fields.keys().any(|key| !self.spans(key).is_empty()) {
                    for (mut key, field) in std::mem::take(fields) {
                        self.text(&mut key);
                        fields.insert(key, field);
                    }
                }
                fields.values_mut().for_each(|field| self.json(field));
            }
            _ => {}
        }
    }

    /// Redacts pieces that a reader would join, such as the deltas of a stream.
    pub fn pieces(&self, pieces: Vec<&mut String>) {
        let whole: String = pieces.iter().map(|piece| piece.as_str()).collect();
        let spans = self.spans(&whole);
        let mut offset = 0;
        for piece in pieces {
            let length = piece.len();
            let ahead = &spans[spans.partition_point(|span| span.end <= offset)..];
            if let Cow::Owned(masked) = mask(piece, offset, ahead) {
                *piece = masked;
            }
            offset += length;
        }
    }

    /// Where the secrets are, in order and without overlaps.
    fn spans(&self, text: &str) -> Vec<Range<usize>> {
        if text.len() < SHORTEST {
            return Vec::new();
        }
        let mut found: Vec<_> = web_tokens(text).collect();
        for secret in &self.0 {
            let head = &secret[..secret.ceil_char_boundary(SHORTEST_PART)];
            // `contains` is far cheaper than setting up a search, and nearly always says no.
            if !text.contains(head) {
                continue;
            }
            for (start, _) in text.match_indices(head) {
                let same = text[start..]
                    .chars()
                    .zip(secret.chars())
                    .take_while(|(a, b)| a == b);
                found.push(start..start + same.map(|(a, _)| a.len_utf8()).sum::<usize>());
            }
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

/// JSON web tokens, which Agenta mints for each call and the gate never holds.
fn web_tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut from = if text.contains("eyJ") { 0 } else { text.len() };
    std::iter::from_fn(move || {
        loop {
            let start = from + text[from..].find("eyJ")?;
            let outside = |c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c);
            from = text[start..]
                .find(outside)
                .map_or(text.len(), |end| start + end);
            if text[start..from].matches('.').count() >= 2 {
                return Some(start..from);
            }
        }
    })
}

/// Masks the `spans` that touch `text`, which stands at `offset` of the text they were found in.
fn mask<'a>(text: &'a str, offset: usize, spans: &[Range<usize>]) -> Cow<'a, str> {
    let mut masked = String::new();
    let mut kept_from = 0;
    for span in spans
        .iter()
        .take_while(|span| span.start < offset + text.len())
    {
        if let Some(start) = span.start.checked_sub(offset) {
            masked.push_str(&text[kept_from..start]);
            masked.push_str(MASK);
        }
        kept_from = text.len().min(span.end - offset);
    }
    if kept_from == 0 {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(masked + &text[kept_from..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: &str = "sk-été-0123456789abcdef";

    fn secrets() -> Secrets {
        let mut secrets = Secrets::default();
        secrets.add(&format!("Bearer {KEY}"));
        secrets
    }

    #[test]
    fn masks_whole_and_cut_secrets_and_web_tokens() {
        for (text, masked) in [
            (format!("a {KEY} b {KEY}"), "a [redacted] b [redacted]"),
            (format!("Bearer {KEY}!"), "[redacted]!"),
            (format!("cut {}...", &KEY[..16]), "cut [redacted]..."),
            (
                "eyJhbGci.eyJzdWIi.c2ln, eyJust a word".into(),
                "[redacted], eyJust a word",
            ),
        ] {
            let mut text = text;
            secrets().text(&mut text);
            assert_eq!(text, masked);
        }
    }

    #[test]
    fn masks_a_secret_however_it_is_split() {
        let text = format!("before {KEY} after");
        let cuts: Vec<_> = text.char_indices().map(|(at, _)| at).collect();
        for (index, &first) in cuts.iter().enumerate() {
            for &second in &cuts[index..] {
                let mut pieces =
                    [&text[..first], &text[first..second], &text[second..]].map(String::from);
                secrets().pieces(pieces.iter_mut().collect());
                assert_eq!(pieces.concat(), "before [redacted] after");
            }
        }
    }

    #[test]
    fn masks_json_keys_and_values() {
        let mut value = serde_json::json!({KEY: [KEY], "n": 1});
        secrets().json(&mut value);
        assert_eq!(
            value,
            serde_json::json!({"[redacted]": ["[redacted]"], "n": 1})
        );
    }
}
