//! The only ways out of the process. Everything is redacted here, and stays text.

pub mod console;
pub mod escape;
pub mod secrets;
pub mod yaml;

use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// Writes a redacted file, with its folders. The error names the file.
pub fn write(path: &Path, text: &str) -> Result<(), String> {
    write_as_is(path, &secrets::redact(text))
}

/// For data that was redacted string by string, whose structure a second pass could damage.
pub fn write_as_is(path: &Path, text: &str) -> Result<(), String> {
    write_whole(path, text).map_err(|error| format!("cannot write {}: {error}", path.display()))
}

/// The file appears whole or not at all, also on a full disk.
fn write_whole(path: &Path, text: &str) -> io::Result<()> {
    // A link or a device, such as /dev/stdout, must not be replaced.
    if path.symlink_metadata().is_ok_and(|old| !old.is_file()) {
        return fs::write(path, text);
    }
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut part = tempfile::Builder::new()
        .permissions(fs::Permissions::from_mode(0o666))
        .tempfile_in(folder)?;
    part.as_file_mut().write_all(text.as_bytes())?;
    if let Ok(old) = path.metadata() {
        part.as_file().set_permissions(old.permissions())?;
    }
    part.persist(path)?;
    Ok(())
}
