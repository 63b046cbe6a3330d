//! The YAML that the gate writes: a key to a line, and each value as JSON, which is YAML too.

use serde_json::Value;

/// `key: value`, with its line's end.
pub fn line(key: &str, value: &Value) -> String {
    let mut line = format!("{key}: ");
    for c in value.to_string().chars() {
        // JSON leaves these bare, and YAML refuses them or takes them for the end of a line.
        if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}') {
            line += &format!("\\u{:04x}", u32::from(c));
        } else {
            line.push(c);
        }
    }
    line + "\n"
}

/// A map as an item of a list, less its keys that are null.
pub fn item(indent: &str, map: &Value) -> String {
    let mut text = String::new();
    for (key, value) in map.as_object().into_iter().flatten() {
        if !value.is_null() {
            let lead = if text.is_empty() { "- " } else { "  " };
            text += &format!("{indent}{lead}{}", line(key, value));
        }
    }
    text
}
