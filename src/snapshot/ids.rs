//! Ids are numbered, so that a snapshot still says where the same one stands twice.
//!
//! An id is named after the first key that holds it, as `{{session_id#1}}`. One that stands only
//! once is `{{id}}`. A comparison ignores the names, and asks only which ids are the same.

use std::collections::HashMap;
use std::ops::Range;

use serde_json::Value;

const SINGLE: &str = "{{id}}";

/// Stands for `id` until all of a conversation's ids are known.
pub fn mark(id: &str) -> String {
    // Agenta writes a trace's id both with hyphens and without.
    format!("{{{{#{}}}}}", id.replace('-', "").to_ascii_lowercase())
}

/// Where the ids are in `text`.
pub fn find(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices("{{").filter_map(|(start, _)| {
        let inside = &text[start + 2..];
        let is_of_a_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_#".contains(byte);
        let (name, after) = inside.split_at(inside.bytes().take_while(is_of_a_name).count());
        let is_id = after.starts_with("}}") && (name == "id" || name.contains('#'));
        is_id.then_some(start..start + name.len() + 4)
    })
}

/// `text` with every id as `{{id}}`.
pub fn erase(text: &str) -> String {
    replace(text, |_| SINGLE.to_owned())
}

pub fn is_single(id: &str) -> bool {
    id == SINGLE
}

/// Turns the marks in `form` into names.
pub fn number(form: &mut Value) {
    let mut uses: HashMap<String, usize> = HashMap::new();
    each_text(form, "", &mut |_, text| {
        for at in find(text) {
            *uses.entry(text[at].to_owned()).or_default() += 1;
        }
    });
    let mut names: HashMap<String, String> = HashMap::new();
    let mut counts: HashMap<String, usize> = HashMap::new();
    each_text(form, "", &mut |key, text| {
        *text = replace(text, |mark| {
            if is_single(mark) || uses[mark] == 1 {
                return SINGLE.to_owned();
            }
            let name = names.entry(mark.to_owned()).or_insert_with(|| {
                let key = key.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
                let count = counts.entry(key.clone()).or_default();
                *count += 1;
                format!("{{{{{key}#{count}}}}}")
            });
            name.clone()
        });
    });
}

/// Visits each text in `value`, with the nearest key around it.
pub fn each_text(value: &mut Value, key: &str, visit: &mut impl FnMut(&str, &mut String)) {
    match value {
        Value::String(text) => visit(key, text),
        Value::Array(items) => items.iter_mut().for_each(|it| each_text(it, key, visit)),
        Value::Object(fields) => fields
            .iter_mut()
            .for_each(|(key, it)| each_text(it, key, visit)),
        _ => {}
    }
}

fn replace(text: &str, mut with: impl FnMut(&str) -> String) -> String {
    let (mut replaced, mut from) = (String::new(), 0);
    for at in find(text) {
        replaced += &text[from..at.start];
        from = at.end;
        replaced += &with(&text[at]);
    }
    replaced + &text[from..]
}
