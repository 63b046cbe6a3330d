//! Holds a value to a check. Faults are told in words that are the same on every run.

use std::cmp::Ordering;
use std::mem::discriminant;

use regex_lite::Regex;
use serde_json::Value;

use super::{Matcher, Pointers};
use crate::input::journey::placeholders::Values;
use crate::input::journey::pointer::{self, Miss};
use crate::json;

/// Matching takes time by the pattern's length times the text's.
const MAX_BYTES_FILLED_IN: usize = 1024;

impl Matcher {
    /// What is wrong with the part of `document` at `at`. `None` if it matches.
    pub fn fault_at(&self, document: &Value, at: &str, values: &Values) -> Option<String> {
        match pointer::find(document, at, values) {
            Err(Miss::Misfit(why)) => Some(values.unfill(&why)),
            Ok(part) if !self.absent => self.fault(&part.value, values),
            Err(_) if !self.absent => Some(format!("nothing at {at}")),
            Ok(part) if !part.is_absent => Some(format!("a value at {at}")),
            Ok(_) | Err(Miss::Last) => None,
            // A misspelt or renamed parent would otherwise hold nothing for ever.
            Err(Miss::Parent) => Some(format!("no list or map around {at}")),
        }
    }

    /// What `seen` does wrong. `None` if it matches.
    pub fn fault(&self, seen: &Value, values: &Values) -> Option<String> {
        let mut faults = Vec::new();
        if let Some(whole) = &self.equals
            && !json::same(&values.fill(whole), seen)
        {
            faults.push(values.unfill(&seen.to_string()));
        }
        for part in &self.contains {
            if !contains(seen, &values.fill(part)) {
                faults.push(format!("no {part}"));
            }
        }
        for part in &self.lacks {
            let filled = values.fill(part);
            if contains(seen, &filled) {
                faults.push(format!("has {part}"));
            } else if let Some(what) = never_contains(seen, &filled) {
                faults.push(format!(
                    "{what}, which always lacks {part}; to search it, write `text: {{lacks: …}}`"
                ));
            }
        }
        if let Some(pattern) = &self.matches {
            faults.extend(pattern_fault(pattern, seen, values));
        }
        faults.extend(self.bounds_fault(seen, values));
        if let Some(check) = &self.count {
            faults.extend(count_fault(check, seen, values));
        }
        if let Some(checks) = &self.some {
            faults.extend(item_fault(checks, seen, values));
        }
        if let Some(check) = &self.text {
            let mut lines = Vec::new();
            gather_text(seen, &mut lines);
            faults.extend(check.fault(&lines.join("\n").into(), values));
        }
        if faults.is_empty() {
            return None;
        }
        Some(faults.join(", "))
    }

    fn bounds_fault(&self, seen: &Value, values: &Values) -> Option<String> {
        if self.at_least.is_none() && self.at_most.is_none() {
            return None;
        }
        let Some(number) = seen.as_number() else {
            return Some("not a number".into());
        };
        let against = |bound: &Value| Some(json::compare(number, values.fill(bound).as_number()?));
        if let Some(least) = &self.at_least
            && against(least).is_none_or(Ordering::is_lt)
        {
            return Some(format!("not at least {least}"));
        }
        if let Some(most) = &self.at_most
            && against(most).is_none_or(Ordering::is_gt)
        {
            return Some(format!("not at most {most}"));
        }
        None
    }
}

fn contains(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (Value::String(text), Value::String(part)) => text.contains(part),
        // A fraction has many spellings, so a text is not searched for one.
        (Value::String(text), Value::Number(part)) if !part.is_f64() => {
            text.contains(&part.to_string())
        }
        (Value::Array(items), _) => items.iter().any(|item| covers(item, part)),
        (Value::Object(fields), Value::String(key)) => fields.contains_key(key),
        _ => covers(whole, part),
    }
}

/// Equality, except that a map may hold more keys than `part` names.
fn covers(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (Value::Object(whole), Value::Object(part)) => part
            .iter()
            .all(|(key, part)| whole.get(key).is_some_and(|own| covers(own, part))),
        _ => json::same(whole, part),
    }
}

/// What `whole` is, if no value of that kind could contain `part`.
fn never_contains(whole: &Value, part: &Value) -> Option<&'static str> {
    match whole {
        Value::Array(items) => {
            let is_like = |item: &Value| discriminant(item) == discriminant(part);
            if part.is_null() || items.iter().any(is_like) {
                return None;
            }
            match items.iter().find(|item| !item.is_null())? {
                Value::Object(_) => Some("a list of records"),
                Value::Array(_) => Some("a list of lists"),
                Value::String(_) => Some("a list of texts"),
                _ => Some("a list of other values"),
            }
        }
        Value::String(_) if part.is_string() || part.is_i64() || part.is_u64() => None,
        Value::String(_) => Some("a text"),
        Value::Object(_) if part.is_string() || part.is_object() => None,
        Value::Object(_) => Some("a map"),
        _ => Some("a single value"),
    }
}

/// A placeholder's value stands for itself, whatever characters it holds.
pub(super) fn regex(pattern: &str, values: &Values) -> Result<Regex, String> {
    if values.fill_text(pattern).len() > pattern.len() + MAX_BYTES_FILLED_IN {
        return Err("its placeholders pass the limit of 1 KiB; use `contains` or `equals`".into());
    }
    Regex::new(&values.fill_escaped(pattern, regex_lite::escape)).map_err(|it| it.to_string())
}

fn pattern_fault(pattern: &str, seen: &Value, values: &Values) -> Option<String> {
    let Value::String(text) = seen else {
        return Some("not a text".into());
    };
    match regex(pattern, values) {
        Ok(regex) if regex.is_match(text) => None,
        Ok(_) => Some("no match".into()),
        Err(error) => Some(format!("a pattern that cannot be used: {error}")),
    }
}

fn count_fault(check: &Matcher, seen: &Value, values: &Values) -> Option<String> {
    let count = match seen {
        Value::Array(items) => items.len(),
        Value::Object(fields) => fields.len(),
        Value::String(text) => text.chars().count(),
        _ => return Some("nothing to count".into()),
    };
    check.fault(&count.into(), values)?;
    Some(format!("a count of {count}"))
}

fn item_fault(checks: &Pointers, seen: &Value, values: &Values) -> Option<String> {
    let Value::Array(items) = seen else {
        return Some("not a list".into());
    };
    let fits = |item: &Value| {
        checks
            .iter()
            .all(|(at, check)| check.fault_at(item, at, values).is_none())
    };
    if items.iter().any(fits) {
        return None;
    }
    Some("no such item".into())
}

fn gather_text(value: &Value, lines: &mut Vec<String>) {
    match value {
        Value::Array(items) => {
            for item in items {
                gather_text(item, lines);
            }
        }
        Value::Object(fields) => {
            for (key, field) in fields {
                lines.push(key.clone());
                gather_text(field, lines);
            }
        }
        Value::Null => {}
        scalar => lines.push(json::display(scalar)),
    }
}
