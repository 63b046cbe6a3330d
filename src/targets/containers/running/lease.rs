//! Tells a killed run from a live one.
//!
//! A run locks a file of its own before it puts anything on the engine, and the operating system
//! lets go of that lock however the run ends. A process id would not do: it is reused, and means
//! nothing outside its container. A run whose file is not here belongs to another user or
//! machine, and is left alone.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::net;

const ID_LENGTH: usize = 12;

pub struct Lease {
    pub id: String,
    path: PathBuf,
    _locked: File,
}

/// Where leases are kept. It outlasts a reboot, as stopped containers do.
pub fn folder() -> PathBuf {
    let own = std::env::var_os("XDG_STATE_HOME")
        .map(PathBuf::from)
        .filter(|it| it.is_absolute());
    let usual = || Some(std::env::home_dir()?.join(".local/state"));
    own.or_else(usual)
        .unwrap_or_else(std::env::temp_dir)
        .join("agenta-gate")
}

impl Lease {
    pub fn new(folder: &Path) -> Result<Self, String> {
        let id = net::random_key()[..ID_LENGTH].to_owned();
        let path = folder.join(&id);
        let create = || {
            fs::create_dir_all(folder)?;
            let file = File::create_new(&path)?;
            file.lock()?;
            Ok(file)
        };
        let locked = create().map_err(|error: io::Error| {
            let path = path.display();
            format!("cannot lock {path}: {error}. Set XDG_STATE_HOME to a folder")
        })?;
        Ok(Self {
            id,
            path,
            _locked: locked,
        })
    }

    /// Takes over the lease of the run `id`, if that run is provably dead.
    pub fn abandoned(folder: &Path, id: &str) -> Option<Self> {
        // The id comes from a label, which anyone can write.
        if id.len() != ID_LENGTH || !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return None;
        }
        let path = folder.join(id);
        let file = File::options().write(true).open(&path).ok()?;
        file.try_lock().ok()?;
        Some(Self {
            id: id.into(),
            path,
            _locked: file,
        })
    }

    /// For when nothing of the run is left. A lease that is only dropped can be taken over.
    pub fn end(self) {
        let _ = fs::remove_file(&self.path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_dead_run_of_this_folder_is_abandoned() {
        let (folder, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let lease = Lease::new(folder.path()).unwrap();
        let id = lease.id.clone();
        assert!(
            Lease::abandoned(folder.path(), &id).is_none(),
            "it is alive"
        );
        drop(lease);
        assert!(
            Lease::abandoned(elsewhere.path(), &id).is_none(),
            "it is someone else's"
        );

        // A process that another test is just starting shares the lock for a moment.
        let other_holder = File::open(folder.path().join(&id)).unwrap();
        other_holder.lock().unwrap();
        other_holder.unlock().unwrap();
        let taken = Lease::abandoned(folder.path(), &id).expect("it is dead");
        assert!(
            Lease::abandoned(folder.path(), &id).is_none(),
            "it is being removed"
        );
        taken.end();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }

    #[test]
    fn a_label_cannot_name_another_file() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("notes.txt"), "").unwrap();
        fs::create_dir(folder.path().join("leases")).unwrap();
        assert!(Lease::abandoned(&folder.path().join("leases"), "../notes.txt").is_none());
    }
}
