//! Each request to the runner or the model repeats the history. A transcript keeps it once.

use serde_json::Value;

const OPEN: &str = "{{the first ";
const CLOSE: &str = ", as before}}";
/// A shorter text is easier to read whole.
const FEWEST_LINES: usize = 40;

/// Puts a marker for the items, or the lines, with which `new` begins just as `before` did.
pub fn shorten(new: &mut Value, before: &Value) {
    match (new, before) {
        (Value::Object(new), Value::Object(before)) => {
            for (key, field) in new {
                if let Some(earlier) = before.get(key) {
                    shorten(field, earlier);
                }
            }
        }
        (Value::Array(new), Value::Array(before)) => {
            let same = new.iter().zip(before).take_while(|(a, b)| a == b).count();
            if let (Some(next), Some(earlier)) = (new.get_mut(same), before.get(same)) {
                shorten(next, earlier);
            }
            if same > 0 {
                new.splice(..same, [marker(same).into()]);
            }
        }
        // A rebuilt session's history is folded into one text. Whole lines go, so no secret is split.
        (Value::String(new), Value::String(before)) => {
            let end = line_end(before);
            let pairs = new.split_inclusive(end).zip(before.split_inclusive(end));
            let same = pairs.take_while(|(a, b)| a == b && a.ends_with(end));
            let lengths: Vec<_> = same.map(|(line, _)| line.len()).collect();
            if lengths.len() >= FEWEST_LINES {
                let bytes: usize = lengths.iter().sum();
                new.replace_range(..bytes, &(marker(lengths.len()) + "\n"));
            }
        }
        _ => {}
    }
}

/// Undoes [`shorten`].
pub fn restore(short: &mut Value, before: &Value) {
    match (short, before) {
        (Value::Object(short), Value::Object(before)) => {
            for (key, field) in short {
                if let Some(earlier) = before.get(key) {
                    restore(field, earlier);
                }
            }
        }
        (Value::Array(short), Value::Array(before)) => {
            let first = short.first().and_then(Value::as_str);
            let same = first.and_then(count_in).unwrap_or(0);
            if same > 0 {
                short.splice(..1, before.iter().take(same).cloned());
            }
            if let (Some(next), Some(earlier)) = (short.get_mut(same), before.get(same)) {
                restore(next, earlier);
            }
        }
        (Value::String(short), Value::String(before)) => {
            if let Some((first, rest)) = short.split_once('\n')
                && let Some(same) = count_in(first)
            {
                let lines = before.split_inclusive(line_end(before)).take(same);
                *short = lines.chain([rest]).collect();
            }
        }
        _ => {}
    }
}

/// A text that is JSON has its line ends escaped.
fn line_end(text: &str) -> &'static str {
    if text.contains('\n') { "\n" } else { r"\n" }
}

fn marker(count: usize) -> String {
    format!("{OPEN}{count}{CLOSE}")
}

fn count_in(text: &str) -> Option<usize> {
    text.strip_prefix(OPEN)?.strip_suffix(CLOSE)?.parse().ok()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn what_is_repeated_stands_once_and_comes_back() {
        let folded = |lines: usize| "a line\n".repeat(lines);
        for (before, new, short) in [
            (json!([1, 2]), json!([1, 2, 3]), json!([marker(2), 3])),
            (json!([1, 2]), json!([2, 2]), json!([2, 2])),
            (json!([1, 2]), json!([]), json!([])),
            (
                json!({"m": [1, {"parts": [2, 3]}]}),
                json!({"m": [1, {"parts": [2, 4]}, 5], "n": [1]}),
                json!({"m": [marker(1), {"parts": [marker(1), 4]}, 5], "n": [1]}),
            ),
            (
                json!([folded(50) + "end"]),
                json!([folded(51) + "end"]),
                json!([marker(50) + "\na line\nend"]),
            ),
            (json!(folded(3)), json!(folded(4)), json!(folded(4))),
        ] {
            let mut value = new.clone();
            shorten(&mut value, &before);
            assert_eq!(value, short);
            restore(&mut value, &before);
            assert_eq!(value, new);
        }
    }
}
