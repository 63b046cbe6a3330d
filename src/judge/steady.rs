//! A finding's words without what differs from run to run.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::Finding;
use crate::input::checks::{CheckId, StepCheck};
use crate::input::witness::WitnessCheck;

/// Of a message. A longer one is a dump, which its start tells from others.
const MOST_CHARACTERS: usize = 500;

impl Finding {
    /// The refusal's message or the tool's error, which `seen` leaves out.
    pub fn quoted_error(&self) -> Option<String> {
        let is_error = self.seen.starts_with("HTTP 4")
            || self.seen.starts_with("HTTP 5")
            || self.seen.ends_with("failed")
            || matches!(
                self.check,
                CheckId::Step(_, StepCheck::Message | StepCheck::Error)
            );
        is_error.then(|| steady(&self.detail))
    }

    /// What tells it from another defect with the same `seen`: that error, or a witness's telling.
    /// Any other finding quotes a whole output, of which `seen` already says what is wrong.
    pub fn pinned_message(&self) -> Option<String> {
        // A count of tokens changes with any word of the prompt.
        let counts_tokens = matches!(
            self.check,
            CheckId::Witness(WitnessCheck::TraceTokens | WitnessCheck::TraceTotal)
        );
        if self.check.is_of_a_witness() && !self.detail.is_empty() && !counts_tokens {
            return Some(steady(&self.detail));
        }
        self.quoted_error()
    }
}

/// `text` with placeholders for its ids, times, ports and temporary paths. A code such as `E1042`
/// or a small number stays, since it tells one defect from another.
pub fn steady(text: &str) -> String {
    static RULES: LazyLock<[(Regex, &str); 5]> = LazyLock::new(|| {
        [
            (
                r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]*(Z|[+-]\d\d:\d\d)?",
                "{{time}}",
            ),
            (r"\b\d+(\.\d+)? ?(ms|s|seconds)\b", "{{time}}"),
            (r"(localhost|\d+\.\d+\.\d+\.\d+):\d+", "{{address}}"),
            (r"/tmp/[\w.-]+", "{{folder}}"),
            // Where a text was cut, a piece of an id cannot be told from a word.
            (r"…[\w-]+|[\w-]+…", "…"),
        ]
        .map(|(pattern, placeholder)| (Regex::new(pattern).expect("it is valid"), placeholder))
    });
    static ID: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|nx[0-9a-f]{10}|[0-9A-Za-z]{6,}";
        Regex::new(pattern).expect("it is valid")
    });
    let mut text = text.trim().to_owned();
    for (pattern, placeholder) in &*RULES {
        text = pattern.replace_all(&text, *placeholder).into_owned();
    }
    let text = ID.replace_all(&text, |found: &Captures| match &found[0] {
        word if is_id(word) => "{{id}}".to_owned(),
        word => word.to_owned(),
    });
    text.chars().take(MOST_CHARACTERS).collect()
}

fn is_id(word: &str) -> bool {
    let digits = word.chars().filter(char::is_ascii_digit).count();
    let hex = word.strip_prefix("nx").unwrap_or(word);
    let is_hex = hex.chars().all(|c| c.is_ascii_hexdigit() || c == '-');
    digits == word.len() || (is_hex && hex.len() >= 8) || (digits > 0 && word.len() >= 20)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_changes_between_runs_is_taken_out() {
        for (text, expected) in [
            ("E1042", "E1042"),
            ("status 503 from sha256sum\n", "status 503 from sha256sum"),
            (
                "no run 01a2add9-faaa-7fd0-965e-0123456789ab here",
                "no run {{id}} here",
            ),
            (
                "job 4839203 in call_Zq3xKpLmNoPqRsTuVwXyZa",
                "job {{id}} in call_{{id}}",
            ),
            ("cannot open /tmp/.tmpXyZabc/f", "cannot open {{folder}}/f"),
            (
                "f-nxfabcdefabc at 2026-12-29T11:00:00.5Z",
                "f-{{id}} at {{time}}",
            ),
            ("127.0.0.1:3811 took 31.5 ms", "{{address}} took {{time}}"),
            ("…c895e7 is a-nxf8…", "… is …"),
            ("", ""),
        ] {
            assert_eq!(steady(text), expected);
        }
    }
}
