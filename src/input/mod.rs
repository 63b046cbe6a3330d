//! The files that people write, read into checked data. Nothing here uses the network.

pub mod cells;
pub mod checks;
pub mod claims;
pub mod environment;
pub mod frames;
pub mod golden;
pub mod harness;
pub mod journey;
pub mod known;
pub mod needs;
pub mod openapi;
pub mod regressions;
pub mod source;
pub mod suite;
pub mod witness;
pub mod workflow;
pub mod yaml;

use clap::ValueEnum;

/// Bad usage or a bad file, worded for the user. It ends the run with exit 2.
#[derive(Debug)]
pub struct Invalid(pub String);

impl<T: Into<String>> From<T> for Invalid {
    fn from(message: T) -> Self {
        Self(message.into())
    }
}

/// The end of a sentence about an unknown `word`: the nearest choice, else all of them.
pub fn suggest<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    let mut choices: Vec<_> = choices.into_iter().collect();
    choices.dedup();
    let word = word.to_lowercase();
    let distance = |choice: &str| strsim::damerau_levenshtein(&word, &choice.to_lowercase());
    match choices.iter().min_by_key(|choice| distance(choice)) {
        Some(near) if distance(near) <= near.len().div_ceil(3) => {
            format!("; did you mean `{near}`?")
        }
        Some(_) if choices.len() <= 30 => format!("; expected one of: {}", choices.join(", ")),
        _ => String::new(),
    }
}

/// How `value` is written in a file or an option.
fn word(value: &impl ValueEnum) -> String {
    let value = value.to_possible_value().expect("it is written as a word");
    value.get_name().to_owned()
}

/// The `kind` of thing whose [`word`] is `name`.
fn named<T: ValueEnum>(kind: &str, name: &str) -> Result<T, String> {
    T::from_str(name, false).map_err(|_| {
        let words: Vec<_> = T::value_variants().iter().map(word).collect();
        let hint = suggest(name, words.iter().map(String::as_str));
        format!("no {kind} is named `{name}`{hint}")
    })
}
