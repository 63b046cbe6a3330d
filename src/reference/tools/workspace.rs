//! A session's working directory, which the file tools cannot leave.
//!
//! This guards against a careless journey. It is no sandbox: bash goes wherever the user may.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};

use tempfile::TempDir;

const MAX_FILE_BYTES: u64 = 8 << 20;

pub struct Workspace {
    /// Canonical, so that resolved paths can be compared with it.
    root: PathBuf,
    _owned: Option<TempDir>,
}

impl Workspace {
    /// A new directory that is removed on drop. `parent` must be canonical.
    pub fn new_in(parent: &Path) -> io::Result<Self> {
        let directory = TempDir::new_in(parent)?;
        Ok(Self {
            root: directory.path().to_owned(),
            _owned: Some(directory),
        })
    }

    /// A directory that someone else removes. It must be canonical.
    pub fn borrowed(root: PathBuf) -> Self {
        Self { root, _owned: None }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Where `path` leads, unless that is outside: by `..`, from `/` or through a link.
    pub fn resolve(&self, path: &str) -> Result<PathBuf, String> {
        let mut full = PathBuf::new();
        for component in self.root.join(path).components() {
            match component {
                Component::ParentDir => _ = full.pop(),
                other => full.push(other),
            }
        }
        let existing = full
            .ancestors()
            .find(|ancestor| ancestor.symlink_metadata().is_ok());
        match existing.map(Path::canonicalize) {
            Some(Ok(real)) if real.starts_with(&self.root) => Ok(full),
            _ => Err(format!("Path is outside the working directory: {path}")),
        }
    }

    /// Like `resolve`, for a path that must exist and is the root by default.
    pub fn locate(&self, path: Option<&str>) -> Result<PathBuf, String> {
        let full = self.resolve(path.unwrap_or("."))?;
        if !full.exists() {
            return Err(format!("Path not found: {}", full.display()));
        }
        Ok(full)
    }

    pub fn read(&self, path: &str) -> Result<String, String> {
        let full = self.resolve(path)?;
        read_text(&full).map_err(|error| failure(&error, &full))
    }

    pub fn write(&self, path: &str, content: &str) -> Result<(), String> {
        let full = self.resolve(path)?;
        write_text(&full, content).map_err(|error| failure(&error, &full))
    }
}

/// Only regular files: opening a named pipe would block the thread for good.
pub fn read_text(path: &Path) -> io::Result<String> {
    let metadata = path.metadata()?;
    if !metadata.is_file() || metadata.len() > MAX_FILE_BYTES {
        return Err(io::Error::other("not a regular file of at most 8 MiB"));
    }
    Ok(String::from_utf8_lossy(&fs::read(path)?).into_owned())
}

fn write_text(path: &Path, content: &str) -> io::Result<()> {
    match (path.metadata(), path.parent()) {
        (Ok(metadata), _) if !metadata.is_file() => {
            return Err(io::Error::other("not a regular file"));
        }
        (Err(_), Some(parent)) => fs::create_dir_all(parent)?,
        _ => {}
    }
    fs::write(path, content)
}

fn failure(error: &io::Error, path: &Path) -> String {
    let path = path.display();
    match error.kind() {
        ErrorKind::NotFound => format!("ENOENT: no such file or directory, access '{path}'"),
        _ => format!("{error}: '{path}'"),
    }
}
