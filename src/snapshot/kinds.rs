//! An item of a list says its kind, as in `{"<finish>": {…}}`. Lists are lined up by these.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::json::items;

/// The lists whose kinds are Agenta's to extend.
pub const OPEN_LISTS: [&str; 3] = ["frames", "records", "spans"];

pub fn of_kind(kind: &str, rest: Value) -> Value {
    json!({format!("<{kind}>"): rest})
}

/// Takes the value of `key` out of `item`, and makes it the item's kind.
pub fn under_kind(mut item: Value, key: &str) -> Value {
    let (Some(kind), Value::Object(fields)) = (item[key].as_str().map(str::to_owned), &mut item)
    else {
        return item;
    };
    fields.shift_remove(key);
    of_kind(&kind, item)
}

/// An item's kind, and the rest of it.
pub fn as_kind(item: &Value) -> Option<(&str, &Value)> {
    let fields = item.as_object().filter(|fields| fields.len() == 1)?;
    let (key, rest) = fields.iter().next()?;
    Some((key.strip_prefix('<')?.strip_suffix('>')?, rest))
}

/// Adds each kind of frame, record and span in `form`, as `frames/finish`.
pub fn kinds_in(form: &Value, kinds: &mut BTreeSet<String>) {
    for item in items(form) {
        kinds_in(item, kinds);
    }
    for (key, field) in form.as_object().into_iter().flatten() {
        if !OPEN_LISTS.contains(&key.as_str()) {
            kinds_in(field, kinds);
            continue;
        }
        for (kind, _) in items(field).iter().filter_map(as_kind) {
            kinds.insert(format!("{key}/{kind}"));
        }
    }
}
