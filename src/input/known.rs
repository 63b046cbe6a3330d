//! The known-failures file: each entry excuses one check with one wrong value.

use serde::{Deserialize, Serialize};

use super::checks::{self, CheckId};
use super::journey::Journey;
use super::needs::{Need, Needs, Release};
use super::source::Source;
use super::yaml::Document;
use super::{Invalid, suggest};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    /// Full names of trials. With a journey, only these are excused. With none, these are the
    /// trials that show whether it still happens.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub trials: Vec<String>,
    pub check: CheckId,
    pub seen: String,
    /// A part of the refusal's message, the tool's error or whatever else the finding quotes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// All of that text, with placeholders for its ids and times. `accept` writes this one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    pub reason: String,
    /// Where the defect is reported.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
    /// The first release with the defect.
    pub since: Option<Release>,
    /// The first release without it.
    pub fixed: Option<Release>,
    /// A target that has any of these is not excused.
    #[serde(default, skip_serializing_if = "Needs::is_empty")]
    pub unless: Needs,
    /// It happens only sometimes, so it is excused only if the trial passes when played again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub intermittent: bool,
    /// It excuses nothing, and takes the built-in entry for the same failure out of force.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub retired: bool,
    /// The day of the run from which `accept` wrote it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub accepted: Option<String>,
    /// It is the team's, and not a built-in one. Only a transcript holds this key.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub own: bool,
}

/// The key that is wrong, and why.
pub type Mistake = (&'static str, String);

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

    pub fn names_trial(&self, cell: &str, journey: &Journey) -> bool {
        let is_listed = || self.trials.contains(&format!("{cell}::{}", journey.id()));
        self.names(journey) && (self.journey.is_none() || self.trials.is_empty() || is_listed())
    }

    /// A pass on the reference stack does not show that a defect of Agenta is mended.
    pub fn can_be_missed_on(&self, has: &Needs) -> bool {
        has.contains(&Need::RealService) || self.unless.contains(&Need::RealService)
    }

    /// How reports name it.
    pub fn defect(&self) -> String {
        match &self.link {
            Some(link) => format!("{} {link}", self.reason.trim()),
            None => self.reason.trim().to_owned(),
        }
    }

    pub fn is_same_failure(&self, other: &Self) -> bool {
        (&self.journey, &self.check, &self.seen) == (&other.journey, &other.check, &other.seen)
    }

    /// A copy stands in for its original, so an edit to its other keys takes effect.
    pub fn is_copy_of(&self, built_in: &Self) -> bool {
        let is_new = self.accepted.is_some() || self.retired;
        !is_new && self.is_same_failure(built_in) && self.reason == built_in.reason
    }

    pub fn check_retires_one_of(&self, built_in: &[Self]) -> Result<(), Mistake> {
        if built_in.iter().any(|it| it.is_same_failure(self)) {
            return Ok(());
        }
        let message = "no built-in entry has this `journey`, `check` and `seen`; remove this one";
        Err(("retired", message.into()))
    }

    /// Refuses an entry that could never match one of `journeys`.
    pub fn check_against(&self, journeys: &[&Journey]) -> Result<(), Mistake> {
        let Some(name) = &self.journey else {
            return Ok(());
        };
        let mut named: Vec<_> = journeys.iter().filter(|it| it.name == *name).collect();
        if named.is_empty() {
            let hint = suggest(name, journeys.iter().map(|journey| journey.name.as_str()));
            return Err(("journey", format!("no journey is named `{name}`{hint}")));
        }
        let cases: Vec<_> = named.iter().filter_map(|it| it.case.as_deref()).collect();
        for case in &self.cases {
            if !cases.contains(&case.as_str()) {
                let hint = suggest(case, cases);
                return Err(("cases", format!("`{name}` has no case `{case}`{hint}")));
            }
        }
        for trial in &self.trials {
            if !named.iter().any(|journey| journey.has_trial(trial)) {
                return Err(("trials", format!("`{name}` has no trial `{trial}`")));
            }
        }
        named.retain(|journey| {
            let is_listed = self.trials.iter().any(|it| journey.has_trial(it));
            self.names(journey) && (self.trials.is_empty() || is_listed)
        });
        let check = self.check.to_string();
        for journey in named {
            let mut plan = checks::plan(journey);
            plan.retain(|planned| planned.id.can_be_excused());
            if plan.iter().all(|planned| planned.id != self.check) {
                let ids: Vec<_> = plan.iter().map(|planned| planned.id.to_string()).collect();
                let hint = suggest(&check, ids.iter().map(String::as_str));
                let message = format!("`{}` has no check `{check}`{hint}", journey.id());
                return Err(("check", message));
            }
        }
        Ok(())
    }

    fn check_alone(&self) -> Result<(), Mistake> {
        if self.reason.trim().is_empty() {
            return Err(("reason", "a known failure needs a reason".into()));
        }
        if self.detail.as_ref().is_some_and(|it| it.trim().is_empty()) {
            return Err(("detail", "an empty text is part of anything".into()));
        }
        if let Some(link) = &self.link {
            check_link(link).map_err(|message| ("link", message))?;
        }
        if self.own {
            return Err(("own", "unknown key `own`".into()));
        }
        if self.journey.is_none() && !(self.check.is_of_a_witness() && self.cases.is_empty()) {
            let message = "missing key `journey`, which only a witness's check can do without";
            return Err(("check", message.into()));
        }
        Ok(())
    }
}

pub fn check_link(link: &str) -> Result<(), String> {
    let is_web = link.starts_with("https://") || link.starts_with("http://");
    if !is_web || link.contains(|c: char| c.is_whitespace() || c.is_control()) {
        return Err("a link starts with https:// or http://, and has no spaces".into());
    }
    Ok(())
}

/// Reads the entries where the suite that they belong to is not at hand.
pub fn read(source: &Source) -> Result<Vec<Known>, Invalid> {
    parse(source, |_| Ok(()))
}

/// Reads the entries, and points at the line of the first that `check` refuses.
pub fn parse(
    source: &Source,
    check: impl Fn(&Known) -> Result<(), Mistake>,
) -> Result<Vec<Known>, Invalid> {
    let mut document = Document::parse(source)?;
    crate::migrate::known_failures(&mut document.value);
    let entries: Option<Vec<Known>> = document.typed(&document.value)?;
    let entries = entries.unwrap_or_default();
    for (index, entry) in entries.iter().enumerate() {
        if let Err((key, message)) = entry.check_alone().and_then(|()| check(entry)) {
            return Err(document.error(&format!("/{index}/{key}"), message));
        }
    }
    Ok(entries)
}
