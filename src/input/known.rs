//! The known-failures file: each entry excuses one check with one wrong value.

use serde::{Deserialize, Serialize};

use super::checks::{self, CheckId};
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
    /// `None` for a defect that a witness shows in every journey.
    pub journey: Option<String>,
    /// Empty for every case.
    #[serde(default)]
    pub cases: Vec<String>,
    pub check: CheckId,
    pub seen: String,
    /// A part of the refusal's message, the tool's error or whatever else the finding quotes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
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
        let Some(name) = &self.journey else {
            return true;
        };
        let is_its_case = |case: &String| journey.written_case() == Some(case);
        *name == journey.name && (self.cases.is_empty() || self.cases.iter().any(is_its_case))
    }

    /// A target that declares no release counts as newer than all.
    pub fn holds_for(&self, release: Option<&Release>, has: &Needs) -> bool {
        let is_affected = match release {
            Some(release) => {
                self.since.as_ref().is_none_or(|it| release.is_at_least(it))
                    && self
                        .fixed
                        .as_ref()
                        .is_none_or(|it| !release.is_at_least(it))
            }
            None => self.fixed.is_none(),
        };
        is_affected && self.unless.is_disjoint(has)
    }

    /// Whether it would hold for a target with no declared release, were that declared older.
    pub fn holds_if_older(&self, has: &Needs) -> bool {
        self.fixed.is_some() && self.unless.is_disjoint(has)
    }
}

/// Reads the entries, and refuses any that could never match one of `journeys`.
pub fn parse(source: &Source, journeys: &[&Journey]) -> Result<Vec<Known>, Invalid> {
    parse_for(source, Some(journeys))
}

/// Reads the entries where the suite that they belong to is not at hand.
pub fn read(source: &Source) -> Result<Vec<Known>, Invalid> {
    parse_for(source, None)
}

fn parse_for(source: &Source, journeys: Option<&[&Journey]>) -> Result<Vec<Known>, Invalid> {
    let document = Document::parse(source)?;
    let entries: Option<Vec<Known>> = document.typed(&document.value)?;
    let entries = entries.unwrap_or_default();
    for (index, entry) in entries.iter().enumerate() {
        if let Err((key, message)) = validate(entry, journeys) {
            return Err(document.error(&format!("/{index}/{key}"), message));
        }
    }
    Ok(entries)
}

/// The key that is wrong, and why.
type Mistake = (&'static str, String);

fn validate(entry: &Known, journeys: Option<&[&Journey]>) -> Result<(), Mistake> {
    if entry.reason.trim().is_empty() {
        return Err(("reason", "a known failure needs a reason".into()));
    }
    if entry.detail.as_ref().is_some_and(|it| it.trim().is_empty()) {
        return Err(("detail", "an empty text is part of anything".into()));
    }
    match &entry.journey {
        Some(name) => journeys.map_or(Ok(()), |all| validate_in_journey(entry, name, all)),
        None if entry.check.is_of_a_witness() && entry.cases.is_empty() => Ok(()),
        None => {
            let message = "missing key `journey`, which only a witness's check can do without";
            Err(("check", message.into()))
        }
    }
}

fn validate_in_journey(entry: &Known, name: &str, journeys: &[&Journey]) -> Result<(), Mistake> {
    let named: Vec<_> = journeys.iter().filter(|it| it.name == name).collect();
    if named.is_empty() {
        let hint = suggest(name, journeys.iter().map(|journey| journey.name.as_str()));
        return Err(("journey", format!("no journey is named `{name}`{hint}")));
    }
    let cases: Vec<_> = named.iter().filter_map(|it| it.case.as_deref()).collect();
    for case in &entry.cases {
        if !cases.contains(&case.as_str()) {
            let hint = suggest(case, cases);
            return Err(("cases", format!("`{name}` has no case `{case}`{hint}")));
        }
    }
    let check = entry.check.to_string();
    for journey in named.iter().filter(|journey| entry.names(journey)) {
        let mut plan = checks::plan(journey);
        plan.retain(|planned| planned.id.can_be_excused());
        if plan.iter().all(|planned| planned.id != entry.check) {
            let ids: Vec<_> = plan.iter().map(|planned| planned.id.to_string()).collect();
            let hint = suggest(&check, ids.iter().map(String::as_str));
            return Err((
                "check",
                format!("`{}` has no check `{check}`{hint}", journey.id()),
            ));
        }
    }
    Ok(())
}
