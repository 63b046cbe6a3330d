//! `{{name}}` in a journey's texts. `{{a*65}}` repeats a text, and `{{{{` is a literal `{{`.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::json;

pub const NONCE: &str = "nonce";
pub const MODEL_URL: &str = "model.url";
pub const MODEL_KEY: &str = "model.key";
pub const MCP_URL: &str = "mcp.url";
/// The values that the gate itself gives. All others come from a server.
pub const OWN: [&str; 4] = [NONCE, MODEL_URL, MODEL_KEY, MCP_URL];
/// In a journey with `for_each`, the value that this conversation tries.
pub const CHOICE: &str = "choice";
pub const MAX_REPEATED_BYTES: usize = 1 << 20;

/// The ids that the streams give.
pub const SESSION: &str = "session";
pub const TRACE: &str = "trace";
pub const CALL: &str = "call";
pub const CARD_TOKEN: &str = "card.token";
pub const CARD_CALL: &str = "card.call";
/// The ids that only the API knows.
pub const TURN: &str = "turn";
pub const CARD: &str = "card";
pub const MOUNT: &str = "mount";
pub const IDS: [&str; 8] = [
    SESSION, TRACE, CALL, CARD_TOKEN, CARD_CALL, TURN, CARD, MOUNT,
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Piece<'a> {
    Text(&'a str),
    /// What stands between the braces, and the whole placeholder as written.
    Placeholder(&'a str, &'a str),
}

impl<'a> Piece<'a> {
    fn first_of(text: &'a str) -> Self {
        if text.starts_with("{{{{") {
            return Self::Placeholder("{{", &text[..4]);
        }
        match text.find("{{") {
            None => Self::Text(text),
            Some(0) => match text.find("}}") {
                Some(end) => Self::Placeholder(text[2..end].trim(), &text[..end + 2]),
                None => Self::Text(text),
            },
            Some(start) => Self::Text(&text[..start]),
        }
    }

    pub fn written(self) -> &'a str {
        match self {
            Self::Text(written) | Self::Placeholder(_, written) => written,
        }
    }
}

pub fn pieces(mut rest: &str) -> impl Iterator<Item = Piece<'_>> {
    std::iter::from_fn(move || {
        if rest.is_empty() {
            return None;
        }
        let piece = Piece::first_of(rest);
        rest = &rest[piece.written().len()..];
        Some(piece)
    })
}

/// The name of the placeholder that is all of `text`.
pub fn whole(text: &str) -> Option<&str> {
    match Piece::first_of(text) {
        Piece::Placeholder(name, written) if written == text => Some(name),
        _ => None,
    }
}

/// The text and the count of a placeholder that stands for fixed text.
pub fn literal(name: &str) -> Option<(&str, usize)> {
    if name == "{{" {
        return Some((name, 1));
    }
    let (text, times) = name.rsplit_once('*')?;
    Some((text, times.parse().ok()?))
}

/// Writes an outside text so that none of it is read as a placeholder.
pub fn as_plain_text(text: &str) -> String {
    text.replace("{{", "{{{{")
}

/// Escapes all of `text` but its placeholders, whose values are escaped when they are filled in.
pub fn escape_around(text: &str, escape: fn(&str) -> String) -> String {
    let escaped = pieces(text).map(|piece| match piece {
        Piece::Text(text) => escape(text),
        Piece::Placeholder(_, written) => written.to_owned(),
    });
    escaped.collect()
}

/// The values that exist only while a conversation runs: its nonce, its ids and what it has kept.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Values(pub Map<String, Value>);

impl Values {
    pub fn with_nonce(nonce: &str) -> Self {
        Self(Map::from_iter([(NONCE.to_owned(), nonce.into())]))
    }

    /// A placeholder that is a whole value keeps its type.
    pub fn fill(&self, value: &Value) -> Value {
        match value {
            Value::String(text) => match whole(text).and_then(|name| self.lookup(name)) {
                Some(value) => value,
                None => self.fill_text(text).into(),
            },
            Value::Array(items) => items.iter().map(|item| self.fill(item)).collect(),
            Value::Object(fields) => {
                let fill = |(key, field): (&String, _)| (self.fill_text(key), self.fill(field));
                fields.iter().map(fill).collect()
            }
            _ => value.clone(),
        }
    }

    pub fn fill_text(&self, text: &str) -> String {
        self.fill_escaped(text, str::to_owned)
    }

    /// For a text with a syntax of its own, such as a path, in which a value must stay a value.
    pub fn fill_escaped(&self, text: &str, escape: fn(&str) -> String) -> String {
        let mut filled = String::new();
        for piece in pieces(text) {
            if let Piece::Placeholder(name, _) = piece
                && let Some(value) = self.lookup(name)
            {
                filled += &escape(&json::display(&value));
            } else {
                filled += piece.written();
            }
        }
        filled
    }

    /// Puts the placeholder back for the nonce and each id, so that `text` is the same on every run.
    pub fn unfill(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for name in IDS.into_iter().chain([NONCE]) {
            let value = self.0.get(name).map(json::text).unwrap_or_default();
            // A journey may keep a value of its own under an id's name, and a short one is no id.
            if name == NONCE && !value.is_empty() || value.len() >= 12 {
                text = text.replace(value, &format!("{{{{{name}}}}}"));
            }
        }
        text
    }

    fn lookup(&self, name: &str) -> Option<Value> {
        if let Some(value) = self.0.get(name) {
            return Some(value.clone());
        }
        let (text, times) = literal(name)?;
        Some(text.repeat(times).into())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Short texts that are thick with the characters of the syntax.
    const TEXT: &str = r"([{}*é ]|\{\{|\}\}|nonce|[0-3]){0,12}";

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_pieces_of_a_text_add_up_to_it(text in TEXT) {
            let joined: String = pieces(&text).map(Piece::written).collect();
            prop_assert_eq!(joined, text);
        }

        #[test]
        fn any_text_can_be_written_by_doubling_its_braces(text in TEXT) {
            let written = as_plain_text(&text);
            prop_assert_eq!(Values::with_nonce("nx1").fill(&written.into()), Value::from(text));
        }

        #[test]
        fn a_value_is_never_read_as_a_placeholder(value in TEXT) {
            let mut values = Values::with_nonce("nx1");
            values.0.insert("kept".into(), value.clone().into());
            prop_assert_eq!(values.fill_text("<{{kept}}{{ nonce }}>"), format!("<{value}nx1>"));
        }

        #[test]
        fn an_escaped_value_matches_only_itself(value in r"[a.*+(\[\\|$]{1,6}", other in "a{1,6}") {
            let mut values = Values::default();
            values.0.insert("kept".into(), value.clone().into());
            let pattern = values.fill_escaped("^{{kept}}$", regex_lite::escape);
            let regex = regex_lite::Regex::new(&pattern).unwrap();
            prop_assert!(regex.is_match(&value));
            prop_assert_eq!(regex.is_match(&other), other == value);
        }

        #[test]
        fn a_repeat_is_its_text_so_many_times(text in "[aé*]{1,3}", times in 0..50usize) {
            let written = format!("{{{{{text}*{times}}}}}");
            prop_assert_eq!(Values::default().fill_text(&written), text.repeat(times));
        }
    }
}
