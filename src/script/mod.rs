//! The words between the gate and a model: the prompt, the scripted model's notes, and its mind.

pub mod extras;
pub mod model;
pub mod note;
pub mod prompt;
mod report;
pub mod request;
mod version;

pub use version::{MODEL_VERSION, VERSION, can_serve};

const NONCE_PREFIX: &str = "nx";
const NONCE_DIGITS: usize = 10;

/// A word that no earlier run has used, and that the scripted model can recognise.
pub fn new_nonce() -> String {
    let digits = &crate::net::random_key()[..NONCE_DIGITS];
    format!("{NONCE_PREFIX}{digits}")
}

/// The words of `text` that hold a nonce, such as `rules-nx0123456789`.
pub fn markers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_')
        .filter(|word| holds_nonce(word))
}

fn holds_nonce(word: &str) -> bool {
    word.split(NONCE_PREFIX).skip(1).any(|after| {
        let digits = after.bytes().take_while(u8::is_ascii_hexdigit);
        digits.count() >= NONCE_DIGITS
    })
}

#[cfg(test)]
mod tests;
