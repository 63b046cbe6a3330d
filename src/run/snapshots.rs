//! A run and its folder of snapshots.

use std::fs;
use std::path::Path;

use crate::input::Invalid;
use crate::input::journey::Journey;
use crate::input::suite::SnapshotFiles;
use crate::judge::SnapshotResult;
use crate::output;
use crate::transcript::Criteria;

/// Leaves a `.snap.new` beside each snapshot that differs, and none beside one that matches.
pub fn offer(folder: &Path, comparisons: &[SnapshotResult]) -> Result<(), String> {
    for comparison in comparisons {
        let path = folder.join(format!("{}.new", comparison.file));
        match &comparison.pending {
            Some(text) => output::write(&path, text)?,
            None => drop(fs::remove_file(path)),
        }
    }
    Ok(())
}

/// Holds a saved trial to the snapshots in `folder`. A payload with none there keeps the saved one.
pub fn replace(criteria: &mut Criteria, journey: &Journey, folder: &Path) -> Result<(), Invalid> {
    let files = SnapshotFiles {
        journey,
        harness: criteria.cell.harness,
        folder: Some(folder),
        has_built_in: false,
    };
    criteria.snapshots = Some(files.views()?);
    for (payload, snapshot) in files.payloads(criteria.release.as_ref())? {
        if snapshot.recorded.is_some() {
            criteria.payloads.insert(payload, snapshot);
        }
    }
    Ok(())
}
