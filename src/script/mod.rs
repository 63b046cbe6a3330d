//! The words between the gate and a model: the prompt, the scripted model's notes, and its mind.

pub mod model;
pub mod note;
pub mod prompt;

/// Of the prompt and the notes together. The gate and a hosted model must agree on it.
pub const VERSION: u32 = 1;

const NONCE_PREFIX: &str = "nx";
const NONCE_DIGITS: usize = 10;

/// A word that no earlier run has used, and that the scripted model can recognise.
pub fn new_nonce() -> String {
    format!(
        "{NONCE_PREFIX}{}",
        &crate::net::random_key()[..NONCE_DIGITS]
    )
}

/// The words of `text` that hold a nonce, such as `rules-nx0123456789`.
fn markers(text: &str) -> impl Iterator<Item = &str> {
    let holds_nonce = |word: &&str| {
        word.match_indices(NONCE_PREFIX).any(|(at, prefix)| {
            let digits = word[at + prefix.len()..]
                .bytes()
                .take_while(u8::is_ascii_hexdigit);
            digits.count() >= NONCE_DIGITS
        })
    };
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-' && c != '_')
        .filter(holds_nonce)
}
