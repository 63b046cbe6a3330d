//! JSON pointers, with three more ways into a list: `-1`, `*` and `key=value`.

use std::borrow::Cow;

use serde_json::Value;

use super::placeholders::Values;
use crate::json;

pub fn validate(pointer: &str) -> Result<(), String> {
    if pointer.is_empty() || pointer.starts_with('/') {
        return Ok(());
    }
    Err(format!("a JSON pointer starts with a slash: `/{pointer}`"))
}

/// The part of `document` that `pointer` names.
pub fn find<'a>(document: &'a Value, pointer: &str, values: &Values) -> Option<Cow<'a, Value>> {
    let mut segments = Vec::new();
    for written in pointer.split('/').skip(1) {
        let filled = values.fill_text(written);
        // The value to select by is data, such as a path, so its slashes divide nothing.
        if written.contains('=') {
            segments.push(unescape(&filled));
        } else {
            segments.extend(filled.split('/').map(unescape));
        }
    }
    follow(document, &segments)
}

fn unescape(segment: &str) -> String {
    segment.replace("~1", "/").replace("~0", "~")
}

fn follow<'a>(value: &'a Value, segments: &[String]) -> Option<Cow<'a, Value>> {
    let Some((segment, rest)) = segments.split_first() else {
        return Some(Cow::Borrowed(value));
    };
    let Value::Array(items) = value else {
        return follow(value.get(segment)?, rest);
    };
    if segment == "*" {
        let parts = items.iter().filter_map(|item| follow(item, rest));
        return Some(Cow::Owned(parts.map(Cow::into_owned).collect()));
    }
    if let Some((key, wanted)) = segment.split_once('=') {
        let fits = |item: &&Value| {
            item.get(key)
                .is_some_and(|own| json::display(own) == wanted)
        };
        let selected: Value = items.iter().filter(fits).cloned().collect();
        return Some(Cow::Owned(follow(&selected, rest)?.into_owned()));
    }
    let index = match segment.strip_prefix('-') {
        Some(from_end) => items.len().checked_sub(from_end.parse().ok()?)?,
        None => segment.parse().ok()?,
    };
    follow(items.get(index)?, rest)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn finds_what_each_pointer_names() {
        let document = json!({
            "a/b": {"*": 1, "k=v": 2},
            "files": [{"path": "x/y", "size": 0}, {"path": "z", "size": 0}, {"size": 7}],
        });
        let mut values = Values::default();
        values.0.insert("path".into(), "x/y".into());
        let cases = [
            ("/a~1b/*", Some(json!(1))),
            ("/a~1b/k=v", Some(json!(2))),
            ("/files/1/path", Some(json!("z"))),
            ("/files/-1", Some(json!({"size": 7}))),
            ("/files/-4", None),
            ("/files/-0", None),
            ("/files/3", None),
            ("/files/*/path", Some(json!(["x/y", "z"]))),
            ("/files/size=0/*/path", Some(json!(["x/y", "z"]))),
            ("/files/size=0/-1/path", Some(json!("z"))),
            ("/files/path={{path}}/0/size", Some(json!(0))),
            ("/files/path=none", Some(json!([]))),
            ("/files/path=none/0", None),
            ("/missing/*", None),
            ("", Some(document.clone())),
        ];
        for (pointer, expected) in cases {
            let found = find(&document, pointer, &values).map(Cow::into_owned);
            assert_eq!(found, expected, "{pointer}");
        }
    }
}
