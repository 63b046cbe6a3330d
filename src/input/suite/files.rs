//! The flags that name a suite's files, and where each file is when no flag does.

use std::path::{Path, PathBuf};

use super::{GOLDEN, JOURNEYS, KNOWN, SNAPSHOTS};

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Files")]
pub struct Files {
    /// A folder of journeys, or one file, in place of the built-in set [default: ./journeys]
    #[arg(long, env = "GATE_JOURNEYS", value_name = "PATH")]
    pub journeys: Option<PathBuf>,
    /// Further journeys, with the snapshots and known failures beside them
    #[arg(
        long,
        env = "GATE_ADD_JOURNEYS",
        value_delimiter = ',',
        value_name = "PATH"
    )]
    pub add_journeys: Vec<PathBuf>,
    /// The folder of snapshots [default: snapshots, beside the journeys folder]
    #[arg(long, env = "GATE_SNAPSHOTS", value_name = "DIR")]
    pub snapshots: Option<PathBuf>,
    /// The table of Pi's built-in tools [default: golden/pi_builtin_tools.json, else built in]
    #[arg(long, env = "GATE_GOLDEN", value_name = "FILE")]
    pub golden: Option<PathBuf>,
    /// Known failures in place of the suite's [default: known-failures.yaml, beside the journeys]
    #[arg(long, env = "GATE_KNOWN", value_name = "FILE")]
    pub known: Option<PathBuf>,
    /// Further known failures [default: ./known-failures.yaml, with the built-in journeys]
    #[arg(
        long,
        env = "GATE_ADD_KNOWN",
        value_delimiter = ',',
        value_name = "FILE"
    )]
    pub add_known: Vec<PathBuf>,
}

impl Files {
    /// The journeys that replace the built-in ones.
    pub fn origin(&self) -> Option<PathBuf> {
        if self.journeys.is_some() {
            return self.journeys.clone();
        }
        let local = Path::new(JOURNEYS);
        let is_added = self.add_journeys.iter().any(|path| is_within(path, local));
        if is_added || !local.is_dir() {
            return None;
        }
        Some(local.to_owned())
    }

    /// The whole folder, when only a part of it was asked for and it has known failures.
    pub fn whole(&self) -> Option<PathBuf> {
        let (origin, whole) = (self.origin()?, self.beside(JOURNEYS)?);
        if origin == whole || !origin.starts_with(&whole) || self.beside(KNOWN).is_none() {
            return None;
        }
        Some(whole)
    }

    pub fn snapshots_folder(&self) -> Option<PathBuf> {
        let beside = || Some(home_of(&self.origin()?).join(SNAPSHOTS));
        self.snapshots.clone().or_else(beside)
    }

    pub fn golden_file(&self) -> Option<PathBuf> {
        self.golden.clone().or_else(|| self.beside(GOLDEN))
    }

    /// The file that replaces the built-in known failures.
    pub fn known_file(&self) -> Option<PathBuf> {
        self.known.clone().or_else(|| self.beside(KNOWN))
    }

    /// The files whose entries come on top of those, each once.
    pub fn added_known_files(&self) -> Vec<PathBuf> {
        let mut found = Vec::new();
        for path in &self.add_journeys {
            found.push(home_of(path).join(KNOWN));
        }
        if self.origin().is_none() && self.known.is_none() {
            found.push(KNOWN.into());
        }
        found.retain(|path| path.exists());

        let mut files: Vec<PathBuf> = Vec::new();
        let replacing = self.known_file();
        for path in self.add_known.iter().cloned().chain(found) {
            if !files
                .iter()
                .chain(&replacing)
                .any(|it| is_within(&path, it))
            {
                files.push(path);
            }
        }
        files
    }

    /// Where a new entry takes effect in a run with these flags. The file need not exist. A file
    /// that replaces the built-in entries applies to real targets only, as those do.
    pub fn file_for_new_entries(&self, target_is_real: bool) -> Option<PathBuf> {
        if let Some(added) = self.added_known_files().into_iter().next() {
            return Some(added);
        }
        let replacing = match (&self.known, self.origin()) {
            (Some(known), _) => known.clone(),
            (None, Some(origin)) => home_of(&origin).join(KNOWN),
            (None, None) => return Some(KNOWN.into()),
        };
        if !target_is_real {
            return None;
        }
        Some(replacing)
    }

    pub(super) fn beside(&self, name: &str) -> Option<PathBuf> {
        let path = home_of(&self.origin()?).join(name);
        if !path.exists() {
            return None;
        }
        Some(path)
    }
}

/// The folder that holds the snapshots: the one above `journeys`, else the one above `origin`.
pub fn home_of(origin: &Path) -> PathBuf {
    let mut nearest = origin.ancestors().take(3);
    let folder = nearest.find(|it| it.ends_with(JOURNEYS)).unwrap_or(origin);
    folder.parent().unwrap_or(origin).to_owned()
}

/// Whether `path` is `outer` or lies in it, however the two are spelled.
fn is_within(path: &Path, outer: &Path) -> bool {
    match (path.canonicalize(), outer.canonicalize()) {
        (Ok(path), Ok(outer)) => path.starts_with(outer),
        _ => false,
    }
}
