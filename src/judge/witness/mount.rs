//! The mount: the store holds what the tools wrote, and nothing that they were not allowed to.

use super::testimony::{Mismatch, Testimony};
use crate::input::witness::WitnessCheck::MountFiles;
use crate::transcript::witness::files::{self, Content, ExpectedFile};
use crate::transcript::witness::{Mount, StoredSession, Streams};

const EXPECTED: &str = "a store that holds what the tools wrote";

pub fn hear(testimony: &mut Testimony, streams: &Streams, id: &str, session: &StoredSession) {
    let own = streams.in_session(id);
    if own.iter().all(|stream| stream.has_failed_at_its_start()) {
        if streams.sessions().len() == 1 {
            testimony.does_not_apply(MountFiles.witness(), "the agent never started");
        }
        return;
    }
    let Some(mounts) = testimony.read(MountFiles, &session.mounts) else {
        return;
    };
    let seen = match &mounts[..] {
        [] => "no working directory",
        // The runner puts the agent's instructions there, so an absence has a presence beside it.
        [mount] if mount.count == 0 => "an empty working directory",
        [mount] => {
            for file in files::expected(streams, id) {
                compare(testimony, &file, mount);
            }
            return;
        }
        _ => "several working directories",
    };
    let mismatch = Mismatch::new(MountFiles, EXPECTED, seen).at(own[0].at);
    testimony.add(mismatch.with_detail(&format!("session {id}")).or_lag());
}

fn compare(testimony: &mut Testimony, expected: &ExpectedFile, mount: &Mount) {
    let mismatch = |seen| Mismatch::new(MountFiles, EXPECTED, seen).at(expected.at);
    let path = &expected.path;
    let found = mount.files.iter().find(|file| expected.is_at(&file.path));
    match (&expected.content, found) {
        (Content::Absent, None) | (Content::Anything, Some(_)) => {}
        (Content::Absent, Some(file)) => {
            let mismatch = mismatch("a file from a call that was not allowed to run");
            testimony.add(mismatch.between(&format!("no {path}"), &file.path));
        }
        (_, None) => {
            let mismatch = mismatch("a written file that is not there");
            testimony.add(mismatch.between(path, "(nothing)").or_lag());
        }
        (Content::Exactly(written), Some(file)) => {
            if let Some(stored) = testimony.read(MountFiles, &file.download)
                && stored != written
            {
                let (written, stored) = (format!("{path}: {written}"), format!("{path}: {stored}"));
                let mismatch = mismatch("a file with other bytes");
                testimony.add(mismatch.between(&written, &stored).or_lag());
            }
        }
    }
}
