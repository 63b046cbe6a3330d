//! The only ways out of the process. Everything is redacted here, and stays text.

pub mod console;
pub mod escape;
pub mod secrets;

use std::path::Path;
use std::{fs, io};

/// Writes a redacted file, with its folders. The error names the file.
pub fn write(path: &Path, text: &str) -> Result<(), String> {
    let text = secrets::redact(text);
    let save = || fs::write(path, text.as_bytes());
    let saved = match save() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => path
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| save()),
        saved => saved,
    };
    saved.map_err(|error| format!("cannot write {}: {error}", path.display()))
}
