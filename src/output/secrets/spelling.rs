//! Finds a secret in a text, however a server has spelt it.

use std::ops::Range;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;
use memchr::memmem::Finder;

/// This much of a secret's start is masked too, since streams and messages cut values short.
const SHORTEST_PART: usize = 12;
/// The most bytes that an escape takes for one byte, as in `\\\\u002f`.
const LONGEST_ESCAPE: usize = 9;

/// A secret, or one of its forms in base64.
#[derive(Clone)]
pub struct Spelling {
    pub text: String,
    /// The longest run of letters and digits near its start. No escaping changes those.
    anchor: Finder<'static>,
    /// How many of its bytes come before the anchor.
    lead: usize,
}

impl Spelling {
    pub fn new(text: String) -> Self {
        let (mut anchor, mut start) = (0..0, 0);
        for (at, byte) in text.bytes().take(SHORTEST_PART).enumerate() {
            if !byte.is_ascii_alphanumeric() {
                start = at + 1;
            } else if at + 1 - start > anchor.len() {
                anchor = start..at + 1;
            }
        }
        Self {
            lead: anchor.start,
            anchor: Finder::new(&text[anchor]).into_owned(),
            text,
        }
    }

    /// What any base64 text holds that encodes `secret`, at each of the three alignments.
    pub fn in_base64(secret: &str) -> Vec<Self> {
        let mut spellings = Vec::new();
        for before in 0..3 {
            let bytes = [&[0; 2][..before], secret.as_bytes()].concat();
            let encoded = BASE64_STANDARD_NO_PAD.encode(&bytes);
            // The characters at either end also depend on the neighbours.
            let own = &encoded[(before * 8).div_ceil(6)..bytes.len() * 8 / 6];
            let for_urls = own.replace('+', "-").replace('/', "_");
            if for_urls != own {
                spellings.push(Self::new(for_urls));
            }
            spellings.push(Self::new(own.to_owned()));
        }
        spellings
    }

    /// Far cheaper than a search, and nearly always says no.
    pub fn may_be_in(&self, text: &str) -> bool {
        self.anchor.find(text.as_bytes()).is_some()
    }

    pub fn find(&self, text: &str, found: &mut Vec<Range<usize>>) {
        let lead = self.lead;
        for at in self.anchor.find_iter(text.as_bytes()) {
            let Some(latest) = at.checked_sub(lead) else {
                continue;
            };
            for start in at.saturating_sub(lead * LONGEST_ESCAPE)..=latest {
                let Some(rest) = text.get(start..) else {
                    continue;
                };
                let lengths = [literal, for_json, escaped].map(|skip| self.length(rest, skip));
                let length = lengths.into_iter().flatten().max();
                found.extend(length.map(|length| start..start + length));
            }
        }
    }

    /// How many bytes at the start of `text` spell this, or enough of its start.
    fn length(&self, text: &str, skip: fn(&str, char) -> Option<&str>) -> Option<usize> {
        let (mut rest, mut matched) = (text, 0);
        for c in self.text.chars() {
            let Some(after) = skip(rest, c) else {
                break;
            };
            rest = after;
            matched += c.len_utf8();
        }
        if matched < SHORTEST_PART.min(self.text.len()) {
            return None;
        }
        Some(text.len() - rest.len())
    }
}

/// What follows `c` at the start of `text`.
fn literal(text: &str, c: char) -> Option<&str> {
    text.strip_prefix(c)
}

/// The same, where `c` may be escaped for JSON, once or twice.
fn for_json(text: &str, c: char) -> Option<&str> {
    if c.is_ascii_alphanumeric() {
        return literal(text, c);
    }
    in_json(text, c).or_else(|| literal(text, c))
}

/// The same, where it may also be escaped for a URL.
fn escaped(text: &str, c: char) -> Option<&str> {
    if c.is_ascii_alphanumeric() {
        return literal(text, c);
    }
    in_url(text, c, "%25")
        .or_else(|| in_url(text, c, "%"))
        .or_else(|| for_json(text, c))
}

fn in_url<'a>(mut text: &'a str, c: char, mark: &str) -> Option<&'a str> {
    if c == ' ' && text.starts_with('+') {
        return Some(&text[1..]);
    }
    for byte in c.encode_utf8(&mut [0; 4]).bytes() {
        text = hex(text.strip_prefix(mark)?, 2, byte.into())?;
    }
    Some(text)
}

fn in_json(mut text: &str, c: char) -> Option<&str> {
    if c == '\\' {
        return text.strip_prefix(r"\\");
    }
    if let Some(rest) = backslashes(text)?.strip_prefix(c) {
        return Some(rest);
    }
    for unit in c.encode_utf16(&mut [0; 2]) {
        text = hex(backslashes(text)?.strip_prefix('u')?, 4, *unit)?;
    }
    Some(text)
}

/// What follows the one to three backslashes that open an escape.
fn backslashes(text: &str) -> Option<&str> {
    let marks = [r"\\\", r"\\", r"\"];
    marks.iter().find_map(|mark| text.strip_prefix(mark))
}

fn hex(text: &str, digits: usize, value: u16) -> Option<&str> {
    let (number, rest) = text.split_at_checked(digits)?;
    (u16::from_str_radix(number, 16) == Ok(value)).then_some(rest)
}

/// JSON web tokens, which Agenta mints for each call and the gate never holds.
pub fn find_web_tokens(text: &str, found: &mut Vec<Range<usize>>) {
    let is_outside = |c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c);
    let mut end = 0;
    while text[end..].contains("eyJ") {
        let start = end + text[end..].find("eyJ").unwrap_or_default();
        let length = text[start..].find(is_outside);
        end = length.map_or(text.len(), |length| start + length);
        if text[start..end].matches('.').count() >= 2 {
            found.push(start..end);
        }
    }
}
