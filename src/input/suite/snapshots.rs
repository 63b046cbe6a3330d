//! Which snapshot files belong to a journey, and where they are.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use walkdir::WalkDir;

use super::{Files, JOURNEYS, Suite, built_in, parse_all, read_journeys};
use crate::input::Invalid;
use crate::input::cells::Harness;
use crate::input::journey::Journey;
use crate::input::needs::Release;
use crate::input::snapshots::{Payload, Recorded, Snapshot, View};
use crate::input::source::Source;

/// The snapshots of one journey on one harness.
pub struct SnapshotFiles<'a> {
    pub journey: &'a Journey,
    pub harness: Harness,
    pub folder: Option<&'a Path>,
    /// Whether a file that the folder lacks is looked for among the built-in ones.
    pub has_built_in: bool,
}

impl SnapshotFiles<'_> {
    /// The text of each view that has a file.
    pub fn views(&self) -> Result<BTreeMap<View, String>, Invalid> {
        let mut found = BTreeMap::new();
        for view in views_of(self.journey) {
            if let Some(source) = self.read(&view_file(self.harness, self.journey, *view))? {
                found.insert(*view, View::parse(&source)?);
            }
        }
        Ok(found)
    }

    /// What each of the journey's payloads is compared with, on a target of this release.
    pub fn payloads(
        &self,
        release: Option<&Release>,
    ) -> Result<BTreeMap<Payload, Snapshot>, Invalid> {
        let mut found = BTreeMap::new();
        for &payload in &self.journey.payloads {
            let mut snapshot = self.load(payload_file(self.harness, self.journey, payload))?;
            let recorded_on = snapshot
                .recorded
                .as_ref()
                .and_then(|it| it.release.as_ref());
            if let (Some(release), Some(recorded_on)) = (release, recorded_on)
                && !release.is_at_least(recorded_on)
            {
                snapshot = self.load(format!("{release}/{}", snapshot.file))?;
                snapshot.is_for_older = true;
            }
            found.insert(payload, snapshot);
        }
        Ok(found)
    }

    fn load(&self, file: String) -> Result<Snapshot, Invalid> {
        let recorded = self
            .read(&file)?
            .as_ref()
            .map(Recorded::parse)
            .transpose()?;
        Ok(Snapshot {
            file,
            is_for_older: false,
            recorded,
        })
    }

    fn read(&self, file: &str) -> Result<Option<Source>, Invalid> {
        match self.folder.map(|folder| folder.join(file)) {
            Some(path) if path.exists() => Ok(Some(Source::read(&path)?)),
            _ if self.has_built_in => Ok(built_in::snapshot(file)),
            _ => Ok(None),
        }
    }
}

impl Suite {
    pub fn snapshot_files<'a>(
        &'a self,
        journey: &'a Journey,
        harness: Harness,
    ) -> SnapshotFiles<'a> {
        SnapshotFiles {
            journey,
            harness,
            folder: Some(&self.snapshots),
            has_built_in: self.origin.is_none(),
        }
    }

    /// Refuses the snapshot files that no run would read.
    pub fn refuse_unowned_snapshots(&self, files: &Files) -> Result<(), Invalid> {
        // Only a part of the journeys folder may have been asked for.
        let mut others = Vec::new();
        if let Some(whole) = files
            .journeys
            .as_ref()
            .and(super::files::existing(self.home.join(JOURNEYS)))
        {
            others = parse_all(read_journeys(&whole)?)?;
        }
        let mut owned = HashSet::new();
        for journey in self.journeys.iter().chain(&others) {
            let all = [Harness::PiCore, Harness::Claude, Harness::Codex];
            for &harness in journey.harnesses.as_deref().unwrap_or(&all) {
                owned.extend(
                    views_of(journey)
                        .iter()
                        .map(|it| view_file(harness, journey, *it)),
                );
                owned.extend(
                    journey
                        .payloads
                        .iter()
                        .map(|it| payload_file(harness, journey, *it)),
                );
            }
        }
        let mut unowned = Vec::new();
        for (folder, file) in self.all_snapshot_files() {
            let own_name = match file.split_once('/') {
                Some((top, rest)) if top.parse::<Release>().is_ok() => rest,
                _ => &file,
            };
            if !owned.contains(own_name) {
                unowned.push(format!(
                    "no journey owns the snapshot {}",
                    folder.join(file).display()
                ));
            }
        }
        if unowned.is_empty() {
            return Ok(());
        }
        Err(unowned.join("\nerror: ").into())
    }

    /// Each with its folder, and its place below that.
    fn all_snapshot_files(&self) -> BTreeSet<(&Path, String)> {
        let mut files = BTreeSet::new();
        for folder in std::iter::once(&self.snapshots) {
            for entry in WalkDir::new(folder)
                .follow_links(true)
                .into_iter()
                .flatten()
            {
                if let Ok(file) = entry.path().strip_prefix(folder)
                    && file.extension().is_some_and(|it| it == "snap")
                {
                    files.insert((folder.as_path(), file.display().to_string()));
                }
            }
        }
        files
    }
}

/// A view's place below the snapshots folder.
pub fn view_file(harness: Harness, journey: &Journey, view: View) -> String {
    format!("{}.{view}.snap", stem(harness, journey))
}

/// Cases that share a conversation share its payloads.
fn payload_file(harness: Harness, journey: &Journey, payload: Payload) -> String {
    if journey.shares_conversation() {
        return format!("{}/{}.{payload}.json.snap", harness.name(), journey.name);
    }
    format!("{}.{payload}.json.snap", stem(harness, journey))
}

fn stem(harness: Harness, journey: &Journey) -> String {
    format!("{}/{}", harness.name(), journey.id().replace("::", "/"))
}

fn views_of(journey: &Journey) -> &'static [View] {
    if journey.snapshots && journey.converses() {
        &View::ALL
    } else {
        &[]
    }
}
