//! JSON pointers, with three more ways into a list: `-1`, `*` and `key=value`.

use std::borrow::Cow;

use serde_json::Value;

use super::placeholders::Values;
use crate::json;

pub struct Found<'a> {
    pub value: Cow<'a, Value>,
    /// It is null, or a list that `*` or `key=value` left with nothing in it.
    pub is_absent: bool,
}

/// Why a pointer names nothing.
#[derive(Debug, PartialEq)]
pub enum Miss {
    /// The list or map is there, and the last key or index is not.
    Last,
    /// Something before that is missing, or is no list or map.
    Parent,
    /// The pointer does not fit the document, so it could never name anything.
    Misfit(String),
}

/// A placeholder's value is always a plain word here, whatever characters it holds.
enum Segment {
    Word(String),
    Each,
    Select(String, String),
}

pub fn validate(pointer: &str) -> Result<(), String> {
    if pointer.is_empty() || pointer.starts_with('/') {
        return Ok(());
    }
    Err(format!("a JSON pointer starts with a slash: `/{pointer}`"))
}

/// Makes `text` one segment of a pointer.
pub fn escape(text: &str) -> String {
    text.replace('~', "~0").replace('/', "~1")
}

/// The part of `document` that `pointer` names.
pub fn find<'a>(document: &'a Value, pointer: &str, values: &Values) -> Result<Found<'a>, Miss> {
    let word = |written: &str| values.fill_text(&written.replace("~1", "/").replace("~0", "~"));
    let mut segments = Vec::new();
    for written in pointer.split('/').skip(1) {
        segments.push(match written.split_once('=') {
            Some((key, wanted)) => Segment::Select(word(key), word(wanted)),
            None if written == "*" => Segment::Each,
            None => Segment::Word(word(written)),
        });
    }
    follow(document, &segments)
}

fn follow<'a>(value: &'a Value, segments: &[Segment]) -> Result<Found<'a>, Miss> {
    let Some((segment, rest)) = segments.split_first() else {
        return Ok(Found {
            value: Cow::Borrowed(value),
            is_absent: value.is_null(),
        });
    };
    let fields = match value {
        Value::Array(items) => return follow_list(items, segments),
        Value::Object(fields) => fields,
        _ => return Err(Miss::Parent),
    };
    let no_list = || Miss::Misfit("a map, where the pointer needs a list".into());
    let field = match segment {
        Segment::Word(key) => fields.get(key).ok_or_else(|| missing_before(rest)),
        Segment::Each => fields.get("*").ok_or_else(no_list),
        Segment::Select(key, wanted) => fields.get(&format!("{key}={wanted}")).ok_or_else(no_list),
    };
    follow(field?, rest)
}

fn follow_list<'a>(list: &'a [Value], mut segments: &[Segment]) -> Result<Found<'a>, Miss> {
    let mut items: Vec<&Value> = list.iter().collect();
    let is_selected = matches!(segments, [Segment::Select(..), ..]);
    while let [Segment::Select(key, wanted), rest @ ..] = segments {
        if !list.is_empty() && list.iter().all(|item| item.get(key).is_none()) {
            return Err(Miss::Misfit(format!("no item has the key `{key}`")));
        }
        items.retain(|item| item.get(key).is_some_and(|own| is_written_as(own, wanted)));
        segments = rest;
    }
    match segments {
        [Segment::Word(word), rest @ ..] => {
            let Ok(index) = word.parse::<isize>() else {
                let remedy = if is_selected { "0" } else { "0, key=value" };
                let why = format!("`{word}` cannot index a list; put {remedy} or * before it");
                return Err(Miss::Misfit(why));
            };
            let start = if word.starts_with('-') {
                items.len()
            } else {
                0
            };
            let item = start.checked_add_signed(index).and_then(|at| items.get(at));
            follow(item.ok_or_else(|| missing_before(rest))?, rest)
        }
        [_each, rest @ ..] => follow_each(&items, rest),
        [] => follow_each(&items, &[]),
    }
}

/// Items that lack the part are left out, but one at least must have it.
fn follow_each<'a>(items: &[&'a Value], segments: &[Segment]) -> Result<Found<'a>, Miss> {
    let (mut parts, mut miss) = (Vec::new(), None);
    for item in items {
        match follow(item, segments) {
            Ok(part) => parts.push(part),
            Err(Miss::Parent) if miss.is_some() => {}
            Err(_) if matches!(miss, Some(Miss::Misfit(_))) => {}
            Err(why) => miss = Some(why),
        }
    }
    match miss {
        Some(miss) if parts.is_empty() => Err(miss),
        _ => Ok(Found {
            is_absent: parts.iter().all(|part| part.is_absent),
            value: Cow::Owned(parts.into_iter().map(|it| it.value.into_owned()).collect()),
        }),
    }
}

fn missing_before(rest: &[Segment]) -> Miss {
    if rest.is_empty() {
        Miss::Last
    } else {
        Miss::Parent
    }
}

fn is_written_as(value: &Value, written: &str) -> bool {
    match (value, written.parse()) {
        (Value::Number(own), Ok(wanted)) => json::compare(own, &wanted).is_eq(),
        _ => json::display(value) == written,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn finds_what_each_pointer_names() {
        let document = json!({
            "a/b": {"*": 1, "k=v": 2},
            "files": [{"path": "x/y~1", "size": 0}, {"path": "z", "size": 0.0}, {"size": 7}],
        });
        let kept = json!({"path": "x/y~1", "key": "a/b", "star": "*", "pair": "size=7"});
        let values = Values(kept.as_object().unwrap().clone());
        let cases = [
            ("/a~1b/*", Some(json!(1))),
            ("/a~1b/k=v", Some(json!(2))),
            ("/files/1/path", Some(json!("z"))),
            ("/files/-1", Some(json!({"size": 7}))),
            ("/files/-4", None),
            ("/files/-0", None),
            ("/files/3", None),
            ("/files/*/path", Some(json!(["x/y~1", "z"]))),
            ("/files/size=0/*/path", Some(json!(["x/y~1", "z"]))),
            ("/files/size=0/-1/path", Some(json!("z"))),
            ("/files/size=7/path=z", Some(json!([]))),
            ("/files/path={{path}}/0/size", Some(json!(0))),
            ("/{{key}}/{{star}}", Some(json!(1))),
            ("/files/{{star}}", None),
            ("/files/{{pair}}", None),
            ("/files/path=none", Some(json!([]))),
            ("/files/path=none/0", None),
            ("/missing/*", None),
            ("", Some(document.clone())),
        ];
        for (pointer, expected) in cases {
            let found = find(&document, pointer, &values).ok();
            assert_eq!(found.map(|it| it.value.into_owned()), expected, "{pointer}");
        }
    }
}
