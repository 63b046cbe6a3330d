//! Checks that did not hold, as data.

use serde::Serialize;

use crate::output::escape::brief;

/// The transcript holds the rest.
const MAX_DETAIL_BYTES: usize = 4000;

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    /// The check's stable id, such as `step2.outcome`.
    pub check: String,
    pub line: u32,
    pub state: State,
    pub expected: String,
    /// The same on every run with the same defect, so that a known failure can name it.
    pub seen: String,
    /// The evidence, which may differ from run to run.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub detail: String,
    #[serde(skip)]
    pub spot: Spot,
}

impl Finding {
    pub fn line_of_text(&self) -> String {
        let (expected, seen) = (brief(&self.expected, 200), brief(&self.seen, 400));
        format!("{}: expected {expected}; seen {seen}", self.check)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    /// The deployment broke a promise.
    Broken,
    /// It broke one as the known-failures file says, for this reason.
    Known(String),
    /// The check could not run.
    Blocked,
    /// The check could not run, and might at another attempt.
    Inconclusive,
}

/// Where in the transcript a finding belongs.
#[derive(Clone, Debug, Default)]
pub struct Spot {
    pub conversation: usize,
    pub exchange: Option<usize>,
    pub call: Option<String>,
}

/// Every check made so far.
#[derive(Default)]
pub struct Sheet {
    pub held: Vec<String>,
    pub findings: Vec<Finding>,
    /// Where new findings are placed.
    pub spot: Spot,
}

/// One check, which ends by holding or by leaving a finding.
#[must_use]
pub struct Check<'a> {
    sheet: &'a mut Sheet,
    id: String,
    line: u32,
}

impl Sheet {
    pub fn check(&mut self, id: impl Into<String>, line: u32) -> Check<'_> {
        Check {
            sheet: self,
            id: id.into(),
            line,
        }
    }

    pub fn point_at(&mut self, exchange: Option<usize>, call: Option<&str>) {
        self.spot.exchange = exchange;
        self.spot.call = call.map(str::to_owned);
    }
}

impl Check<'_> {
    pub fn holds(self) {
        self.sheet.held.push(self.id);
    }

    pub fn ends(self, state: State, expected: impl ToString, seen: impl ToString, detail: &str) {
        self.sheet.findings.push(Finding {
            check: self.id,
            line: self.line,
            state,
            expected: expected.to_string(),
            seen: seen.to_string(),
            detail: detail[..detail.floor_char_boundary(MAX_DETAIL_BYTES)].to_owned(),
            spot: self.sheet.spot.clone(),
        });
    }

    pub fn breaks(self, expected: impl ToString, seen: impl ToString, detail: &str) {
        self.ends(State::Broken, expected, seen, detail);
    }

    /// Holds unless there is a `fault`, which is then what was seen.
    pub fn unless(self, fault: Option<String>, expected: impl ToString) {
        match fault {
            Some(seen) => self.breaks(expected, seen, ""),
            None => self.holds(),
        }
    }
}
