//! The suite that is built into the binary.

use std::path::Path;

use include_dir::{Dir, include_dir};

use super::journeys::is_journey;
use super::{CLAIMS, GOLDEN, JOURNEYS, KNOWN, REGRESSIONS, SNAPSHOTS};
use crate::input::Invalid;
use crate::input::known::{self, Known};
use crate::input::source::Source;

static JOURNEY_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/journeys");
static SNAPSHOT_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/snapshots");

pub fn journeys() -> Vec<Source> {
    embedded(JOURNEYS, &JOURNEY_FILES, is_journey)
}

pub fn snapshot(file: &str) -> Option<Source> {
    let text = SNAPSHOT_FILES.get_file(file)?.contents_utf8()?;
    Some(Source::new(file, text))
}

pub fn golden() -> Source {
    Source::new(
        GOLDEN,
        include_str!("../../../golden/pi_builtin_tools.json"),
    )
}

fn known_file() -> Source {
    Source::new(KNOWN, include_str!("../../../known-failures.yaml"))
}

/// What `accept` adds in the gate's own checkout stays the team's, also after the next build.
pub fn known() -> Result<Vec<Known>, Invalid> {
    let mut entries = known::read(&known_file())?;
    entries.retain(|entry| entry.accepted.is_none() && !entry.retired);
    Ok(entries)
}

pub fn claims() -> Source {
    Source::new(CLAIMS, include_str!("../../../claims.yaml"))
}

pub fn regressions() -> Source {
    Source::new(REGRESSIONS, include_str!("../../../regressions.yaml"))
}

/// Every file, under the path that `init` gives it.
pub fn built_in_files() -> Vec<Source> {
    let is_snapshot = |path: &Path| path.extension().is_some_and(|own| own == "snap");
    let mut files = journeys();
    files.extend(embedded(SNAPSHOTS, &SNAPSHOT_FILES, is_snapshot));
    files.extend([golden(), known_file(), claims()]);
    files
}

fn embedded(prefix: &str, folder: &Dir, wanted: fn(&Path) -> bool) -> Vec<Source> {
    let mut sources = Vec::new();
    for file in folder.files().filter(|file| wanted(file.path())) {
        if let Some(text) = file.contents_utf8() {
            let path = format!("{prefix}/{}", file.path().display());
            sources.push(Source::new(path, text));
        }
    }
    for inner in folder.dirs() {
        sources.extend(embedded(prefix, inner, wanted));
    }
    sources
}
