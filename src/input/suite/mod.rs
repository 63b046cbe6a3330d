//! A suite: journeys and the files beside them, built into the binary, on disk, or both.

mod built_in;
mod files;
mod journeys;
mod snapshots;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use built_in::built_in_files;
pub use files::Files;
pub use journeys::{parse_all, read_journeys};
pub use snapshots::{SnapshotFiles, view_file};

use super::Invalid;
use super::claims::{self, Claim};
use super::golden::Golden;
use super::journey::Journey;
use super::known::{self, Known};
use super::regressions::{self, Regression};
use super::source::Source;
use crate::output::escape::count;

const JOURNEYS: &str = "journeys";
const SNAPSHOTS: &str = "snapshots";
const GOLDEN: &str = "golden/pi_builtin_tools.json";
const KNOWN: &str = "known-failures.yaml";
const REGRESSIONS: &str = "regressions.yaml";
const CLAIMS: &str = "claims.yaml";

pub struct Suite {
    pub journeys: Vec<Arc<Journey>>,
    pub golden: Arc<Golden>,
    /// The suite's own entries. They describe Agenta, and so apply to real targets only.
    pub known: Vec<Known>,
    added_known: Vec<Known>,
    /// Where the journeys were read. `None` for the built-in set.
    pub origin: Option<PathBuf>,
    /// `None` for the built-in snapshots.
    pub snapshots: Option<PathBuf>,
    /// The folder of snapshots of each added journey, by the path of its file.
    added_snapshots: BTreeMap<String, PathBuf>,
    /// What the user's files replace or add, in words.
    pub notices: Vec<String>,
}

impl Suite {
    pub fn load(files: &Files) -> Result<Self, Invalid> {
        let origin = files.origin();
        let mut sources = match &origin {
            Some(path) => read_journeys(path)?,
            None => built_in::journeys(),
        };
        let mut notices = replacements(files, &sources);
        let mut added_snapshots = BTreeMap::new();
        for path in &files.add_journeys {
            let added = read_journeys(path)?;
            let number = count(added.len(), "journey");
            notices.push(format!("added {number} from {}", path.display()));
            for source in added {
                added_snapshots.insert(source.path.clone(), files::home_of(path).join(SNAPSHOTS));
                sources.push(source);
            }
        }
        let mut suite = Self {
            journeys: parse_all(sources)?,
            golden: Self::golden(files)?,
            known: Vec::new(),
            added_known: Vec::new(),
            snapshots: files.snapshots_folder(),
            origin,
            added_snapshots,
            notices,
        };
        suite.load_known(files)?;
        Ok(suite)
    }

    /// The golden table alone, for a command that makes its own journeys.
    pub fn golden(files: &Files) -> Result<Arc<Golden>, Invalid> {
        let source = match files.golden_file() {
            Some(path) => Source::read(&path)?,
            None => built_in::golden(),
        };
        Ok(Arc::new(Golden::parse(&source)?))
    }

    fn load_known(&mut self, files: &Files) -> Result<(), Invalid> {
        // An entry may name any journey of the suite, also when only a part of it was asked for.
        let whole = match files.whole() {
            Some(path) => parse_all(read_journeys(&path)?)?,
            None => Vec::new(),
        };
        let journeys: Vec<_> = self
            .journeys
            .iter()
            .chain(&whole)
            .map(Arc::as_ref)
            .collect();
        if let Some(path) = files.known_file() {
            self.known = known::parse(&Source::read(&path)?, &journeys)?;
        } else if self.origin.is_none() {
            self.known = known::parse(&built_in::known(), &journeys)?;
        }
        for path in files.added_known_files() {
            let entries = known::parse(&Source::read(&path)?, &journeys)?;
            let number = count(entries.len(), "known failure");
            self.notices
                .push(format!("added {number} from {}", path.display()));
            self.added_known.extend(entries);
        }
        Ok(())
    }

    /// The entries that a target can be excused by. Those that the user added apply to any.
    pub fn known_on(&self, target_is_real: bool) -> impl Iterator<Item = &Known> {
        let own: &[Known] = if target_is_real { &self.known } else { &[] };
        own.iter().chain(&self.added_known)
    }

    /// The folder of `journey`'s snapshots. `None` for the built-in ones.
    pub fn snapshots_of(&self, journey: &Journey) -> Option<&Path> {
        let added = self.added_snapshots.get(&journey.source.path);
        added.or(self.snapshots.as_ref()).map(PathBuf::as_path)
    }

    /// The folder that holds the journeys folder, or the current one for the built-in set.
    pub fn home(&self) -> PathBuf {
        self.origin
            .as_deref()
            .map(files::home_of)
            .unwrap_or_default()
    }

    pub fn claims(&self) -> Result<Vec<Claim>, Invalid> {
        let source = match &self.origin {
            Some(_) => Source::read(&self.home().join(CLAIMS))?,
            None => built_in::claims(),
        };
        let journeys: Vec<_> = self.journeys.iter().map(Arc::as_ref).collect();
        claims::parse(&source, &journeys)
    }

    /// The ledger. A suite of the user's own need not have one.
    pub fn regressions(&self) -> Result<Vec<(Regression, &Journey)>, Invalid> {
        let path = self.home().join(REGRESSIONS);
        let source = match &self.origin {
            None => built_in::regressions(),
            Some(_) if path.exists() => Source::read(&path)?,
            Some(_) => return Ok(Vec::new()),
        };
        let journeys: Vec<_> = self.journeys.iter().map(Arc::as_ref).collect();
        regressions::parse(&source, &journeys)
    }
}

/// Says what of the built-in suite is left out, which a green run would otherwise hide.
fn replacements(files: &Files, sources: &[Source]) -> Vec<String> {
    let Some(origin) = files.origin() else {
        let replaced = files.known.iter().map(|path| {
            let path = path.display();
            format!("{path} replaces the built-in known failures; --add-known adds to them")
        });
        return replaced.collect();
    };
    let stem = |source: &Source| Path::new(&source.path).file_stem().map(ToOwned::to_owned);
    let own: HashSet<_> = sources.iter().map(stem).collect();
    let mut left_out = built_in::journeys();
    left_out.retain(|source| !own.contains(&stem(source)));
    if left_out.is_empty() {
        return Vec::new();
    }
    vec![format!(
        "{} replaces the built-in journeys, and lacks {} of them; --add-journeys adds to them",
        origin.display(),
        left_out.len()
    )]
}
