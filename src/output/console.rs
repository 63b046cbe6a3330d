//! Standard output and standard error. A closed stream is no reason to stop a run.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use super::escape;
use super::secrets::redact;

/// The progress line at the foot of a terminal. Its lock also keeps lines whole.
static PROGRESS: Mutex<String> = Mutex::new(String::new());
static COLOUR: AtomicBool = AtomicBool::new(false);
static DATA_ONLY: AtomicBool = AtomicBool::new(false);
const ERASE_LINE: &str = "\r\x1b[K";

#[derive(Clone, Copy)]
pub enum Colour {
    Red = 31,
    Green = 32,
    Yellow = 33,
}

pub fn use_colour(wanted: bool) {
    COLOUR.store(wanted, Ordering::Relaxed);
}

/// Leaves standard output to a format that programs read. Prose then goes to standard error.
pub fn keep_output_for_data() {
    DATA_ONLY.store(true, Ordering::Relaxed);
}

pub fn out(text: &str) {
    print_prose(&clean(text));
}

pub fn err(text: &str) {
    print(io::stderr(), &clean(text));
}

/// A line with one coloured word.
pub fn marked(before: &str, colour: Colour, word: &str, after: &str) {
    let mut word = word.to_owned();
    if COLOUR.load(Ordering::Relaxed) {
        word = format!("\x1b[{}m{word}\x1b[0m", colour as u8);
    }
    print_prose(&format!("{}{word}{}", clean(before), clean(after)));
}

/// Asks GitHub Actions to show `message` at a line of a file.
pub fn annotate(file: &str, line: u32, title: &str, message: &str) {
    let data = |text: &str| clean(text).replace('%', "%25").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let (file, title, message) = (property(file), property(title), data(message));
    print_prose(&format!(
        "::error file={file},line={line},title={title}::{message}"
    ));
}

/// Hands the user the keys of a stack that they started. Nothing else may skip redaction.
pub fn reveal(text: &str) {
    print(io::stdout(), text);
}

/// Replaces the progress line on a terminal. An empty text removes it.
pub fn progress(text: &str) {
    if io::stderr().is_terminal() {
        let mut shown = PROGRESS.lock().unwrap_or_else(PoisonError::into_inner);
        *shown = escape::brief(&redact(text), 78);
        let _ = write!(io::stderr(), "{ERASE_LINE}{shown}");
    }
}

fn clean(text: &str) -> String {
    escape::terminal(&redact(text))
}

fn print_prose(text: &str) {
    if DATA_ONLY.load(Ordering::Relaxed) {
        print(io::stderr(), text);
    } else {
        print(io::stdout(), text);
    }
}

fn print(mut stream: impl Write, text: &str) {
    let progress = PROGRESS.lock().unwrap_or_else(PoisonError::into_inner);
    if !progress.is_empty() {
        let _ = write!(io::stderr(), "{ERASE_LINE}");
    }
    let _ = stream.write_all(format!("{text}\n").as_bytes());
    let _ = io::stderr().write_all(progress.as_bytes());
}
