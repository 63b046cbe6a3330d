//! Keeps outside text inert in each place that it is shown.

use std::fmt::Write;

/// Spells out the characters that could drive a terminal, reorder a line or break XML.
pub fn controls(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    for c in text.chars() {
        let hidden = matches!(
            c,
            '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}'
        );
        if hidden || (c.is_control() && c != '\n') {
            let _ = write!(plain, "{}", c.escape_default());
        } else {
            plain.push(c);
        }
    }
    plain
}

/// One line of at most `limit` characters.
pub fn brief(text: &str, limit: usize) -> String {
    let end = text
        .char_indices()
        .nth(limit)
        .map_or(text.len(), |(at, _)| at);
    let line = controls(&text[..end]).replace('\n', "\\n");
    if end < text.len() { line + "…" } else { line }
}

/// For a terminal or a CI log, whose runner obeys `::command::` lines and `##[command]`.
pub fn terminal(text: &str) -> String {
    let plain = controls(text)
        .replace("##[", "##\\[")
        .replace("##vso[", "##vso\\[");
    let mut lines = Vec::new();
    for line in plain.split('\n') {
        if line.trim_start().starts_with("::") {
            lines.push(line.replacen("::", "\\::", 1));
        } else {
            lines.push(line.to_owned());
        }
    }
    lines.join("\n")
}

/// A Markdown code span, which also keeps GitHub from linking addresses and mentions.
pub fn markdown(text: &str) -> String {
    let line = brief(text, 600)
        .replace('`', "'")
        .replace('|', "¦")
        .replace('<', "‹");
    format!("`{line}`")
}

/// One word of a POSIX shell command.
pub fn shell(word: &str) -> String {
    let safe = |c: char| c.is_ascii_alphanumeric() || "_-./:=,@".contains(c);
    if !word.is_empty() && word.chars().all(safe) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// `1 trial`, `2 trials`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The first `most` of `items`, and then one that counts the rest.
pub fn at_most(most: usize, items: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    let mut items = items.into_iter();
    let mut listed: Vec<_> = items.by_ref().take(most).map(|it| it.to_string()).collect();
    let more = items.count();
    if more > 0 {
        listed.push(format!("and {more} more"));
    }
    listed
}

/// Prose for a cell of a Markdown table. Its code spans stay, and nothing else is markup.
pub fn markdown_prose(text: &str) -> String {
    let line = controls(&text.split_whitespace().collect::<Vec<_>>().join(" "));
    let parts: Vec<_> = line.split('`').collect();
    let mut escaped = String::new();
    for (index, part) in parts.iter().enumerate() {
        let is_code = index % 2 == 1 && index + 1 < parts.len() && !part.is_empty();
        if is_code {
            let _ = write!(escaped, "`{}`", part.replace('|', "\\|"));
            continue;
        }
        for c in part.chars() {
            if "\\|<[*&".contains(c) {
                escaped.push('\\');
            }
            escaped.push(c);
        }
    }
    escaped
}
