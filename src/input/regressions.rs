//! The ledger: Agenta's past regressions, each with the check that tells its two releases apart.

use serde::Deserialize;

use super::checks::{self, CheckId};
use super::journey::Journey;
use super::needs::Release;
use super::source::Source;
use super::yaml::Document;
use super::{Invalid, suggest};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a regression")]
pub struct Regression {
    /// Of the pull request that fixed it, or of the report.
    pub number: Option<u32>,
    pub area: String,
    /// What a user saw.
    pub says: String,
    /// A release with the bug, and a later one without it.
    pub bad: Release,
    pub good: Release,
    #[serde(default = "scripted_cell")]
    pub cell: String,
    /// `<journey>` or `<journey>::<case>`.
    pub journey: String,
    /// It is broken on the bad release, where this is seen, and holds on the good one.
    pub check: CheckId,
    pub seen: String,
}

fn scripted_cell() -> String {
    "scripted".to_owned()
}

/// Reads the rows, each with the journey that it names.
pub fn parse<'j>(
    source: &Source,
    journeys: &[&'j Journey],
) -> Result<Vec<(Regression, &'j Journey)>, Invalid> {
    let document = Document::parse(source)?;
    let rows: Vec<Regression> = document.typed(&document.value)?;
    let ids: Vec<_> = journeys.iter().map(|journey| journey.id()).collect();
    let mut ledger = Vec::new();
    for (index, row) in rows.into_iter().enumerate() {
        let error = |key, message: String| document.error(&format!("/{index}/{key}"), message);
        let Some(journey) = journeys.iter().find(|it| it.id() == row.journey) else {
            let hint = suggest(&row.journey, ids.iter().map(String::as_str));
            return Err(error(
                "journey",
                format!("no journey is named `{}`{hint}", row.journey),
            ));
        };
        if checks::plan(journey).iter().all(|it| it.id != row.check) {
            let message = format!("`{}` has no check `{}`", row.journey, row.check);
            return Err(error("check", message));
        }
        if row.bad.is_at_least(&row.good) {
            return Err(error(
                "good",
                format!("{} is not after {}", row.good, row.bad),
            ));
        }
        if let Some(since) = &journey.since
            && !row.bad.is_at_least(since)
        {
            let message = format!("`{}` is skipped before {since}", row.journey);
            return Err(error("bad", message));
        }
        if let Some(until) = &journey.until
            && row.good.is_at_least(until)
        {
            let message = format!("`{}` is skipped from {until} on", row.journey);
            return Err(error("good", message));
        }
        ledger.push((row, *journey));
    }
    Ok(ledger)
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::input::journey;

    #[test]
    fn a_row_that_could_prove_nothing_is_refused() {
        let journey = "{about: a, since: v0.2.0, steps: [{call: ls, expect: denied}]}";
        let journeys = journey::parse(&Arc::new(Source::new("deny.yaml", journey))).unwrap();
        let row = "[{area: a, says: b, bad: v0.2.0, good: v0.3.0, journey: deny, \
            check: step1.outcome, seen: ran}]";
        let read = |text: &str| parse(&Source::new("ledger", text), &[&journeys[0]]);
        assert_eq!(read(row).unwrap().len(), 1);
        for (from, to, message) in [
            ("journey: deny", "journey: dney", "did you mean `deny`?"),
            (
                "step1.outcome",
                "step2.outcome",
                "has no check `step2.outcome`",
            ),
            ("v0.3.0", "v0.2.0", "is not after"),
            ("v0.2.0", "v0.1.0", "is skipped before v0.2.0"),
        ] {
            let error = read(&row.replace(from, to)).unwrap_err().0;
            assert!(error.contains(message), "{error}");
        }
    }
}
