//! Finds and parses journey files.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use crate::input::Invalid;
use crate::input::journey::{self, Journey};
use crate::input::source::Source;

/// The journey files in a folder and below it, or the one file that `path` names.
pub fn read_journeys(path: &Path) -> Result<Vec<Source>, Invalid> {
    let is_hidden = |entry: &DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
    let walk = WalkDir::new(path)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    let mut sources = Vec::new();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry)) {
        let entry = entry.map_err(|error| format!("cannot read the journeys: {error}"))?;
        if !entry.file_type().is_dir() && (entry.depth() == 0 || is_journey(entry.path())) {
            sources.push(Source::read(entry.path())?);
        }
    }
    if sources.is_empty() {
        return Err(format!("{} holds no .yaml, .yml or .json file", path.display()).into());
    }
    Ok(sources)
}

/// Parses every file, and reports every bad one.
pub fn parse_all(sources: Vec<Source>) -> Result<Vec<Arc<Journey>>, Invalid> {
    let (mut journeys, mut errors) = (Vec::new(), Vec::new());
    let mut owners = HashMap::new();
    for source in sources.into_iter().map(Arc::new) {
        match journey::parse(&source) {
            Ok(cases) => {
                let (name, line) = (&cases[0].name, cases[0].name_line);
                if let Some(first) = owners.insert(name.clone(), source.clone()) {
                    let message = format!("duplicate name: {} is also `{name}`", first.path);
                    errors.push(source.error(line, message).0);
                }
                journeys.extend(cases.into_iter().map(Arc::new));
            }
            Err(Invalid(error)) => errors.push(error),
        }
    }
    if !errors.is_empty() {
        return Err(errors.join("\n\nerror: ").into());
    }
    Ok(journeys)
}

pub fn is_journey(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["yaml", "yml", "json"]
        .iter()
        .any(|wanted| extension.eq_ignore_ascii_case(wanted))
}
