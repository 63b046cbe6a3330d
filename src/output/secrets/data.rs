//! Redacts every string of a value that is to be saved, and leaves it readable.
//!
//! A secret may happen to be a word of the value's own structure, such as a field's name. Masking
//! that would lose data and hide nothing, since every such file holds the word.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{MASK, Secrets};
use crate::json;

/// No word of a saved file's structure is longer.
const LONGEST_WORD: usize = 48;
const MARK: &str = "gate-mark";

/// By a JSON string as it is written: the same with its secrets masked.
type Masked<'a> = BTreeMap<&'a str, String>;

impl Secrets {
    /// `value` with its secrets masked, and whether it had any.
    pub fn data<T: Serialize + DeserializeOwned>(&self, value: T) -> (T, bool) {
        let text = serde_json::to_string(&value).expect("what is saved is plain data");
        let mut masked = self.masked_strings(&text);
        if masked.is_empty() {
            return (value, false);
        }
        // A large response must not be in memory twice.
        drop(value);
        let mut suspects: Vec<_> = masked.keys().copied().collect();
        suspects.retain(|string| string.len() <= LONGEST_WORD);
        for word in structure_among::<T>(&text, &suspects, &masked) {
            masked.remove(word);
        }
        let value = serde_json::from_str(&replace(&text, &masked));
        (value.expect("its structure is untouched"), true)
    }

    fn masked_strings<'a>(&self, text: &'a str) -> Masked<'a> {
        let mut masked = Masked::new();
        let present = self.those_that_may_be_in(text);
        if present.0.is_empty() && !text.contains("eyJ") {
            return masked;
        }
        let strings: BTreeSet<_> = json::strings(text).map(|at| &text[at]).collect();
        for written in strings {
            let mut string: String = serde_json::from_str(written).expect("a JSON string");
            if present.text(&mut string) {
                masked.insert(written, Value::from(string).to_string());
            }
        }
        masked
    }
}

/// Those of `suspects` that cannot be masked without a part of the `T` being lost.
fn structure_among<'a, T: Serialize + DeserializeOwned>(
    text: &str,
    suspects: &[&'a str],
    masked: &Masked,
) -> Vec<&'a str> {
    if suspects.is_empty() || can_mask::<T>(text, suspects, masked) {
        return Vec::new();
    }
    if suspects.len() == 1 {
        return suspects.to_vec();
    }
    let (first, second) = suspects.split_at(suspects.len() / 2);
    let halves = [first, second].map(|half| structure_among::<T>(text, half, masked));
    halves.concat()
}

fn can_mask<T: Serialize + DeserializeOwned>(
    text: &str,
    strings: &[&str],
    masked: &Masked,
) -> bool {
    // Each gets a mark of its own, so that two keys of a map do not become one.
    let mut marked = Masked::new();
    for (index, string) in strings.iter().enumerate() {
        let mark = format!("{MARK}-{index}");
        marked.insert(string, masked[string].replace(MASK, &mark));
    }
    let text = replace(text, &marked);
    let Ok(value) = serde_json::from_str::<T>(&text) else {
        return false;
    };
    let read_back = serde_json::to_string(&value).unwrap_or_default();
    read_back.matches(MARK).count() >= text.matches(MARK).count()
}

fn replace(text: &str, replacements: &Masked) -> String {
    let (mut replaced, mut kept_from) = (String::with_capacity(text.len()), 0);
    for Range { start, end } in json::strings(text) {
        if let Some(replacement) = replacements.get(&text[start..end]) {
            replaced += &text[kept_from..start];
            replaced += replacement;
            kept_from = end;
        }
    }
    replaced + &text[kept_from..]
}
