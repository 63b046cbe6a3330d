//! Reading JSON whose shape is not ours to trust.

use std::cmp::Ordering;
use std::ops::Range;

use serde_json::{Number, Value};

/// Deeper JSON could be saved in a transcript but not read back from it.
pub const MAX_DEPTH: usize = 64;

/// Four bytes of text can take 200 in memory as a value, and 500 as a list or an object.
const MAX_VALUES: usize = 500_000;
const MAX_LISTS_AND_OBJECTS: usize = 150_000;

/// What one response has spent of its limits.
#[derive(Debug, Default, PartialEq)]
pub struct Budget {
    values: usize,
    lists_and_objects: usize,
}

/// How many values `text` would be as JSON, found without building them.
pub fn count_values(text: &str) -> usize {
    let mut spent = Budget::default();
    spent.count(text);
    spent.values
}

impl Budget {
    /// As [`parse`], and an error once the budget is spent.
    pub fn parse(&mut self, text: &str) -> Result<Option<Value>, String> {
        self.count(text);
        if self.values > MAX_VALUES {
            return Err(format!("more JSON values than the limit of {MAX_VALUES}"));
        }
        if self.lists_and_objects > MAX_LISTS_AND_OBJECTS {
            let limit = MAX_LISTS_AND_OBJECTS;
            return Err(format!("more lists and objects than the limit of {limit}"));
        }
        Ok(parse(text))
    }

    /// Counts without building. An empty list or object counts as two values.
    fn count(&mut self, text: &str) {
        self.values += 1;
        if !text.trim_start().starts_with(['[', '{']) {
            return;
        }
        let mut from = 0;
        for string in strings(text) {
            self.count_between_strings(&text[from..string.start]);
            from = string.end;
        }
        self.count_between_strings(&text[from..]);
    }

    fn count_between_strings(&mut self, text: &str) {
        for byte in text.bytes() {
            self.values += usize::from(matches!(byte, b'[' | b'{' | b','));
            self.lists_and_objects += usize::from(matches!(byte, b'[' | b'{'));
        }
    }
}

/// `None` for text that is not JSON, or is too deep.
pub fn parse(text: &str) -> Option<Value> {
    let parsed = serde_json::from_str(text).ok();
    parsed.filter(|value| depth(value) <= MAX_DEPTH)
}

/// Where the keys and strings of a JSON text are, with their quotes.
pub fn strings(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut bytes = text.bytes().enumerate();
    std::iter::from_fn(move || {
        let (start, _) = bytes.find(|(_, byte)| *byte == b'"')?;
        loop {
            match bytes.next()? {
                (end, b'"') => return Some(start..end + 1),
                (_, b'\\') => bytes.next()?,
                other => other,
            };
        }
    })
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

/// A list's items, and none for anything else.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A string's text, and no text for anything else.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A string's text, and the JSON of anything else.
pub fn display(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

/// Orders numbers by their exact values: 0 is 0.0, and no large integer is rounded.
pub fn compare(a: &Number, b: &Number) -> Ordering {
    let float = |number: &Number| number.as_f64().unwrap_or_default();
    let whole = |number: &Number| number.as_i128().unwrap_or(float(number) as i128);
    let by_float = float(a).partial_cmp(&float(b)).unwrap_or(Ordering::Equal);
    by_float.then(whole(a).cmp(&whole(b)))
}

/// Equality, with numbers compared by value at any depth.
pub fn same(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => compare(a, b).is_eq(),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            let is_in_b = |(key, own)| b.get(key).is_some_and(|other| same(own, other));
            a.len() == b.len() && a.iter().all(is_in_b)
        }
        _ => a == b,
    }
}

/// The maps among `items`, in a list for each value of their `type`.
pub fn by_type<'a>(items: impl IntoIterator<Item = &'a Value>) -> Value {
    let mut lists = serde_json::Map::new();
    for item in items.into_iter().filter(|item| item.is_object()) {
        let list = lists.entry(text(&item["type"]));
        if let Value::Array(list) = list.or_insert(Value::Array(Vec::new())) {
            list.push(item.clone());
        }
    }
    lists.into()
}

/// Applies a JSON merge patch (RFC 7396).
pub fn merge(target: &mut Value, patch: Value) {
    let Value::Object(changes) = patch else {
        *target = patch;
        return;
    };
    let mut fields = match target.take() {
        Value::Object(fields) => fields,
        _ => serde_json::Map::new(),
    };
    for (key, change) in changes {
        if change.is_null() {
            fields.shift_remove(&key);
        } else {
            merge(fields.entry(key).or_insert(Value::Null), change);
        }
    }
    *target = fields.into();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_values_and_not_what_strings_hold() {
        for (text, values, lists_and_objects) in [
            ("7", 1, 0),
            ("a page, with [commas]", 1, 0),
            (r#"{"a": 1, "b": [2, 3]}"#, 5, 2),
            (r#"["[{,\"[{,\\", {"": 0}]"#, 4, 2),
            ("[[[1, 2", 5, 3),
        ] {
            let mut spent = Budget::default();
            spent.count(text);
            let expected = Budget {
                values,
                lists_and_objects,
            };
            assert_eq!(spent, expected, "{text}");
        }
    }
}
