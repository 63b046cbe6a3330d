//! The flags that name a team's files, and where each file is when no flag does.

use std::path::{Path, PathBuf};

use super::{CELLS, FRAMES, GOLDEN, JOURNEYS, KNOWN, SNAPSHOTS, read_journeys};
use crate::input::Invalid;
use crate::input::source::Source;

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "Files")]
pub struct Files {
    /// Only the journeys in this folder or file [default: the built-in ones and ./journeys]
    #[arg(long, env = "GATE_JOURNEYS", value_name = "PATH")]
    pub journeys: Option<PathBuf>,
    /// Further journeys, with the known failures beside them
    #[arg(
        long,
        env = "GATE_ADD_JOURNEYS",
        value_delimiter = ',',
        value_name = "PATH"
    )]
    pub add_journeys: Vec<PathBuf>,
    /// The folder of your snapshots [default: ./snapshots]
    #[arg(long, env = "GATE_SNAPSHOTS", value_name = "DIR")]
    pub snapshots: Option<PathBuf>,
    /// The table of Pi's built-in tools [default: golden/pi_builtin_tools.json, else built in]
    #[arg(long, env = "GATE_GOLDEN", value_name = "FILE")]
    pub golden: Option<PathBuf>,
    /// Only these known failures [default: the built-in ones and ./known-failures.yaml]
    #[arg(long, env = "GATE_KNOWN", value_name = "FILE")]
    pub known: Option<PathBuf>,
    /// A further file of them, which only `accept` adds.
    #[arg(skip)]
    pub add_known: Option<PathBuf>,
}

impl Files {
    /// The team's folders or files of journeys. Each lies over those before it.
    pub(super) fn journey_paths(&self) -> Vec<PathBuf> {
        let own = self.journeys.clone().or_else(|| existing(JOURNEYS));
        each_once(own.into_iter().chain(self.add_journeys.clone()))
    }

    /// Where the team's snapshots are, or will be.
    pub fn snapshots_folder(&self) -> PathBuf {
        self.snapshots.clone().unwrap_or_else(|| SNAPSHOTS.into())
    }

    pub fn golden_file(&self) -> Option<PathBuf> {
        let beside = || existing(self.home().join(GOLDEN));
        self.golden.clone().or_else(beside)
    }

    pub fn cells_file(&self) -> Option<PathBuf> {
        existing(self.home().join(CELLS))
    }

    pub fn frames_file(&self) -> Option<PathBuf> {
        existing(self.home().join(FRAMES))
    }

    /// The file that takes new known failures. It need not exist yet.
    pub fn own_known_file(&self) -> PathBuf {
        self.known.clone().unwrap_or_else(|| KNOWN.into())
    }

    /// Each of the team's files of known failures.
    pub fn known_files(&self) -> Vec<PathBuf> {
        let mut paths: Vec<PathBuf> = self.known.iter().cloned().collect();
        if self.known.is_none() {
            paths.extend(existing(KNOWN));
            paths.extend(existing(self.home().join(KNOWN)));
        }
        paths.extend(self.add_known.clone());
        for added in &self.add_journeys {
            paths.extend(existing(home_of(added).join(KNOWN)));
        }
        each_once(paths)
    }

    /// The paths and texts of the team's journeys and known failures.
    pub(super) fn whole_text(&self) -> Result<String, Invalid> {
        let mut sources = Vec::new();
        for path in self.journey_paths() {
            sources.extend(read_journeys(&path)?);
        }
        for path in self.known_files() {
            sources.push(Source::read(&path)?);
        }
        Ok(sources
            .into_iter()
            .flat_map(|it| [it.path, it.text])
            .collect())
    }

    /// The folder that holds the journeys folder.
    pub(super) fn home(&self) -> PathBuf {
        self.journeys.as_deref().map(home_of).unwrap_or_default()
    }
}

/// The folder above `journeys`, else the one above `path`.
fn home_of(path: &Path) -> PathBuf {
    let mut nearest = path.ancestors().take(3);
    let folder = nearest.find(|it| it.ends_with(JOURNEYS)).unwrap_or(path);
    folder.parent().unwrap_or(path).to_owned()
}

/// A link that leads nowhere counts, so that reading it fails and does not leave the file out.
pub(super) fn existing(path: impl Into<PathBuf>) -> Option<PathBuf> {
    Some(path.into()).filter(|path| path.symlink_metadata().is_ok())
}

/// Leaves out a path that an earlier one already names or holds, however the two are spelled.
fn each_once(paths: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    let (mut kept, mut real_paths) = (Vec::new(), Vec::new());
    for path in paths {
        let real = path.canonicalize().unwrap_or_else(|_| path.clone());
        if !real_paths.iter().any(|earlier| real.starts_with(earlier)) {
            real_paths.push(real);
            kept.push(path);
        }
    }
    kept
}
