//! A suite: the journeys and known failures in the binary, with a team's own files over them.

mod built_in;
mod files;
mod journeys;
mod known_failures;
mod overlay;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

pub use built_in::{built_in_files, is_built_in};
pub use files::Files;
pub use journeys::{parse_all, read_journeys};
pub use overlay::Overlay;
use overlay::stem;

use super::Invalid;
use super::claims::{self, Claim};
use super::frames::FrameSchema;
use super::golden::Golden;
use super::journey::Journey;
use super::known::Known;
use super::regressions::{self, Regression};
use super::source::Source;

const JOURNEYS: &str = "journeys";
const SNAPSHOTS: &str = "snapshots";
const GOLDEN: &str = "golden/pi_builtin_tools.json";
const FRAMES: &str = "golden/ai_sdk_frames.json";
const CELLS: &str = "cells.yaml";
const KNOWN: &str = "known-failures.yaml";
const REGRESSIONS: &str = "regressions.yaml";
const CLAIMS: &str = "claims.yaml";

pub struct Suite {
    pub journeys: Vec<Arc<Journey>>,
    /// The journeys that the team has switched off, by name, each with its reason.
    switched_off: BTreeMap<String, String>,
    pub golden: Arc<Golden>,
    /// The team's entries, then the built-in ones.
    pub known: Vec<Known>,
    /// Where the journeys were read, if the built-in ones are left out.
    pub origin: Option<PathBuf>,
    /// The folder of the team's snapshots. It need not exist.
    pub snapshots: PathBuf,
    /// The folder that holds the journeys folder.
    pub home: PathBuf,
    /// What the team's files change, in words.
    pub notices: Vec<String>,
}

impl Suite {
    pub fn load(files: &Files) -> Result<Self, Invalid> {
        Self::read(files, files.journeys.is_none().then(built_in::journeys))
    }

    /// For a run of the journeys with these `names`. Parsing the other built-in ones would take
    /// most of its time, which nextest pays for each trial.
    pub fn load_named(files: &Files, names: &[&str]) -> Result<Self, Invalid> {
        // A flag may name a pipe, which can be read only once.
        if names.is_empty() || *files != Files::default() {
            return Self::load(files);
        }
        let mentions = format!("{}\n{}", names.join("\n"), files.whole_text()?);
        let mut sources = built_in::journeys();
        sources.retain(|source| mentions.contains(&stem(source)));
        match Self::read(files, Some(sources)) {
            Ok(suite) if names.iter().all(|name| suite.has_journey(name)) => Ok(suite),
            // The error then suggests a name from among all.
            _ => Self::load(files),
        }
    }

    /// A saved run holds its own journeys, so the built-in ones are not read for it.
    pub fn load_for_saved_run(files: &Files) -> Result<Self, Invalid> {
        Self::read(files, None)
    }

    /// With no journey and no known failure, for a command that makes its own journeys.
    pub fn empty(files: &Files) -> Result<Self, Invalid> {
        Ok(Self {
            journeys: Vec::new(),
            switched_off: BTreeMap::new(),
            golden: Self::golden(files)?,
            known: Vec::new(),
            origin: files.journeys.clone(),
            snapshots: files.snapshots_folder(),
            home: files.home(),
            notices: Vec::new(),
        })
    }

    fn read(files: &Files, built_in: Option<Vec<Source>>) -> Result<Self, Invalid> {
        let (mut suite, has_all_journeys) = (Self::empty(files)?, built_in.is_some());
        suite.journeys = parse_all(built_in.unwrap_or_default())?;
        for path in files.journey_paths() {
            suite.lay_over(&path, has_all_journeys)?;
        }
        suite.load_known(files, has_all_journeys)?;
        Ok(suite)
    }

    fn has_journey(&self, name: &str) -> bool {
        self.journeys.iter().any(|it| it.name == name)
    }

    /// The golden files alone, for a command that makes its own journeys.
    pub fn golden(files: &Files) -> Result<Arc<Golden>, Invalid> {
        let source = match files.golden_file() {
            Some(path) => Source::read(&path)?,
            None => built_in::golden(),
        };
        let mut golden = Golden::parse(&source)?;
        if let Some(path) = files.frames_file() {
            golden.frames = FrameSchema::own(&Source::read(&path)?)?;
        }
        Ok(Arc::new(golden))
    }

    pub fn claims(&self) -> Result<Vec<Claim>, Invalid> {
        let path = self.home.join(CLAIMS);
        let source = if path.exists() || self.origin.is_some() {
            Source::read(&path)?
        } else {
            built_in::claims()
        };
        let journeys: Vec<_> = self.journeys.iter().map(Arc::as_ref).collect();
        claims::parse(&source, &journeys)
    }

    /// The ledger. A suite of the user's own need not have one.
    pub fn regressions(&self) -> Result<Vec<(Regression, &Journey)>, Invalid> {
        let path = self.home.join(REGRESSIONS);
        let source = match &self.origin {
            _ if path.exists() => Source::read(&path)?,
            None => built_in::regressions(),
            Some(_) => return Ok(Vec::new()),
        };
        let journeys: Vec<_> = self.journeys.iter().map(Arc::as_ref).collect();
        regressions::parse(&source, &journeys)
    }
}
