//! The known-failures file: each entry excuses one check with one wrong value.

use serde::{Deserialize, Serialize};

use super::journey::Journey;
use super::needs::{Needs, Release};
use super::snapshots::View;
use super::source::Source;
use super::yaml::Document;
use super::{Invalid, suggest};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = "an entry with `journey`, `check`, `seen` and `reason`"
)]
pub struct Known {
    pub journey: String,
    /// Empty for every case.
    #[serde(default)]
    pub cases: Vec<String>,
    pub check: String,
    pub seen: String,
    /// The snapshots that this failure spoils.
    #[serde(default)]
    pub snapshots: Vec<View>,
    pub reason: String,
    /// The first release with the defect.
    pub since: Option<Release>,
    /// The first release without it.
    pub fixed: Option<Release>,
    /// A target that has any of these is not excused.
    #[serde(default, skip_serializing_if = "Needs::is_empty")]
    pub unless: Needs,
    /// It happens only sometimes, so a check that holds does not show that it is mended.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub intermittent: bool,
}

impl Known {
    pub fn names(&self, journey: &Journey) -> bool {
        let listed = |case: &String| self.cases.contains(case);
        self.journey == journey.name && (self.cases.is_empty() || journey.case.iter().any(listed))
    }

    /// A target that declares no release could be any of them.
    pub fn holds_for(&self, release: Option<&Release>, has: &Needs) -> bool {
        let affected = |release: &Release| {
            let reached = |first| release.is_at_least(first);
            self.since.as_ref().is_none_or(reached) && !self.fixed.as_ref().is_some_and(reached)
        };
        release.is_none_or(affected) && self.unless.is_disjoint(has)
    }
}

/// Reads the entries, and refuses any that could never match one of `journeys`.
pub fn parse(source: &Source, journeys: &[&Journey]) -> Result<Vec<Known>, Invalid> {
    let document = Document::parse(source)?;
    let entries: Option<Vec<Known>> = document.typed(&document.value)?;
    let entries = entries.unwrap_or_default();
    for (index, entry) in entries.iter().enumerate() {
        check(entry, journeys)
            .map_err(|(key, message)| document.error(&format!("/{index}/{key}"), message))?;
    }
    Ok(entries)
}

fn check(entry: &Known, journeys: &[&Journey]) -> Result<(), (&'static str, String)> {
    let name = &entry.journey;
    let named: Vec<_> = journeys
        .iter()
        .filter(|journey| journey.name == *name)
        .collect();
    if named.is_empty() {
        let hint = suggest(name, journeys.iter().map(|journey| journey.name.as_str()));
        return Err(("journey", format!("no journey is named `{name}`{hint}")));
    }
    let cases = || named.iter().filter_map(|journey| journey.case.as_deref());
    if let Some(case) = entry
        .cases
        .iter()
        .find(|case| cases().all(|known| known != *case))
    {
        return Err((
            "cases",
            format!("`{name}` has no case `{case}`{}", suggest(case, cases())),
        ));
    }
    for journey in named.iter().filter(|journey| entry.names(journey)) {
        let ids = journey.check_ids();
        if !ids.contains(&entry.check) {
            let hint = suggest(&entry.check, ids.iter().map(String::as_str));
            let message = format!("`{}` has no check `{}`{hint}", journey.id(), entry.check);
            return Err(("check", message));
        }
    }
    match entry.reason.trim() {
        "" => Err(("reason", "a known failure needs a reason".into())),
        _ => Ok(()),
    }
}
