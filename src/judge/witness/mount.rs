//! The mount: the store holds what the tools wrote, and nothing that they were not allowed to.

use super::comparisons::{Comparisons, Lag, Mismatch, NOTHING};
use crate::input::witness::WitnessCheck::MountFiles;
use crate::judge::Resolution;
use crate::transcript::witness::files::{self, Content, ExpectedFile};
use crate::transcript::witness::{Mount, StoredSession, Streams};

const EXPECTED: &str = "a store that holds what the tools wrote";
const MAY_HAVE_FAILED: &str = "the mount may have failed, and then the agent works in a temporary \
    directory; look for mount errors in the runner's log, and see that it has FUSE";

pub fn compare(
    comparisons: &mut Comparisons,
    streams: &Streams,
    id: &str,
    session: &StoredSession,
) {
    let own = streams.in_session(id);
    if own.iter().all(|stream| stream.has_failed_at_its_start()) {
        return comparisons.does_not_apply(MountFiles, "the agent never started");
    }
    let Some(mounts) = comparisons.answer(MountFiles, &session.mounts) else {
        return;
    };
    let mismatch = |seen| Mismatch::new(EXPECTED, seen).at(own[0].at);
    let mut mismatch = match &mounts[..] {
        [] => mismatch("no working directory").or_lag(Lag::Row),
        // The runner puts the agent's instructions there, so an absence has a presence beside it.
        [mount] if mount.count == 0 => {
            mismatch("an empty working directory").or_lag(Lag::EveryFile)
        }
        [mount] => {
            comparisons.made(MountFiles, None);
            for file in files::expected(streams, id) {
                compare_file(comparisons, &file, mount);
            }
            return;
        }
        _ => mismatch("several working directories"),
    };
    if mounts.len() < 2 {
        mismatch.hint = MAY_HAVE_FAILED;
    }
    comparisons.made(MountFiles, [mismatch.with_detail(&format!("session {id}"))]);
}

fn compare_file(comparisons: &mut Comparisons, expected: &ExpectedFile, mount: &Mount) {
    let mismatch = |seen| Mismatch::new(EXPECTED, seen).at(expected.at);
    let path = &expected.path;
    let found = mount.files.iter().find(|file| expected.is_at(&file.path));
    let mismatch = match (&expected.content, found) {
        (Content::Absent, None) | (Content::Anything, Some(_)) => return,
        (Content::Absent, Some(file)) => mismatch("a file from a call that was not allowed to run")
            .between(format!("no {path}"), &file.path),
        (_, None) => mismatch("a written file that is not there")
            .between(path, NOTHING)
            .or_lag(Lag::File),
        (_, Some(file)) if expected.is_in_doubt && file.download.is_none() => mismatch("no bytes"),
        (Content::Exactly(written), Some(file)) => {
            match comparisons.answer(MountFiles, &file.download) {
                Some(stored) if stored != written => mismatch("a file with other bytes")
                    .between(format!("{path}: {written}"), format!("{path}: {stored}"))
                    .or_lag(Lag::File),
                _ => return,
            }
        }
    };
    if !expected.is_in_doubt {
        return comparisons.made(MountFiles, [mismatch]);
    }
    if found.is_none() {
        comparisons.awaited.insert(Lag::File);
    }
    let what = "a file that a later command or request may have changed";
    comparisons.not_made(MountFiles, Resolution::not_observable(what, None));
}
