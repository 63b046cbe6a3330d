//! The suite that is built into the binary.

use include_dir::{Dir, include_dir};

use super::journeys::is_journey;
use super::{CLAIMS, GOLDEN, JOURNEYS, KNOWN, REGRESSIONS};
use crate::input::Invalid;
use crate::input::known::{self, Known};
use crate::input::source::Source;

static JOURNEY_FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/journeys");

pub fn journeys() -> Vec<Source> {
    embedded(&JOURNEY_FILES)
}

/// Whether `journey` is a built-in one, to the letter.
pub fn is_built_in(journey: &Source) -> bool {
    let path = journey.path.strip_prefix("journeys/").unwrap_or_default();
    let original = JOURNEY_FILES
        .get_file(path)
        .and_then(|it| it.contents_utf8());
    original == Some(&journey.text)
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
    let mut files = journeys();
    files.extend([golden(), known_file(), claims()]);
    files
}

fn embedded(folder: &Dir) -> Vec<Source> {
    let mut sources = Vec::new();
    for file in folder.files().filter(|file| is_journey(file.path())) {
        if let Some(text) = file.contents_utf8() {
            let path = format!("{JOURNEYS}/{}", file.path().display());
            sources.push(Source::new(path, text));
        }
    }
    for inner in folder.dirs() {
        sources.extend(embedded(inner));
    }
    sources
}

#[cfg(test)]
mod tests {
    use super::super::{parse_all, stem};
    use super::*;

    #[test]
    fn each_has_the_name_of_its_file_and_the_tag_of_its_folder() {
        for journey in parse_all(journeys()).unwrap() {
            assert_eq!(journey.name, stem(&journey.source));
            let folder = journey.source.path.split('/').nth(1).unwrap();
            let is_tagged = journey.tags.iter().any(|tag| tag == folder);
            assert!(is_tagged, "{}", journey.name);
        }
    }
}
