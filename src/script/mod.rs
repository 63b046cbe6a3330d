//! The words between the gate and a model: the prompt, the scripted model's notes, and its mind.

pub mod extras;
pub mod model;
pub mod note;
pub mod prompt;
mod report;
pub mod request;
mod version;

pub use report::FILE_MENTION;
pub use version::{VERSION, check_version};

const NONCE_PREFIX: &str = "nx";
const NONCE_DIGITS: usize = 10;

/// A word that no earlier run has used, and that the scripted model can recognise.
pub fn new_nonce() -> String {
    loop {
        let digits = &crate::net::random_key()[..NONCE_DIGITS];
        if !looks_like_a_status(digits) {
            return format!("{NONCE_PREFIX}{digits}");
        }
    }
}

/// Pi asks the model again after any error whose text holds a number such as 429 or 500, and the
/// scripted model's errors hold the nonce.
fn looks_like_a_status(digits: &str) -> bool {
    let mut threes = digits.as_bytes().windows(3);
    threes.any(|it| matches!(it, [b'4' | b'5', b'0'..=b'9', b'0'..=b'9']))
}

/// The words of `text` that hold a nonce, such as `rules-nx0123456789`.
pub fn markers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_')
        .filter(|word| nonce_in(word).is_some())
}

/// The first nonce in `text`.
pub fn nonce_in(text: &str) -> Option<&str> {
    text.match_indices(NONCE_PREFIX).find_map(|(at, _)| {
        let nonce = text.get(at..at + NONCE_PREFIX.len() + NONCE_DIGITS)?;
        let mut digits = nonce.bytes().skip(NONCE_PREFIX.len());
        digits.all(|it| it.is_ascii_hexdigit()).then_some(nonce)
    })
}

#[cfg(test)]
mod tests;
