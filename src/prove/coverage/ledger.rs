//! The ledger's table, and the test that each of its rows is true.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::is_smoke;
use crate::input::journey::Journey;
use crate::input::regressions::Regression;
use crate::output::escape::{brief, markdown, markdown_prose as prose};

pub fn render(ledger: &[(Regression, &Journey)], journeys: &[&Journey]) -> String {
    if ledger.is_empty() {
        return String::new();
    }
    let areas: BTreeSet<_> = ledger.iter().map(|(row, _)| &row.area).collect();
    let by_smoke = ledger.iter().filter(|(_, it)| is_smoke(it)).count();
    let smoke = journeys.iter().filter(|it| is_smoke(it) && it.converses());
    let conversations: usize = smoke.map(|journey| journey.conversations).sum();
    let mut text = format!(
        "## Real regressions\n\nThe suite catches {} of Agenta's past regressions, in {} areas. \
        `--profile smoke` catches {by_smoke} of them in {conversations} conversations. Each row of \
        `regressions.yaml` was run on both real releases: its check is broken on the first and \
        holds on the second, where other checks may still fail for other bugs. `cargo test` \
        judges both transcripts again.\n\n\
        | No. | Area | What a user saw | Bad, good | Trial | Check, and what it saw | Smoke |\n\
        |---|---|---|---|---|---|---|\n",
        ledger.len(),
        areas.len(),
    );
    for (row, journey) in ledger {
        let number = row.number.map(|it| it.to_string()).unwrap_or_default();
        let smoke = if is_smoke(journey) { "yes" } else { "" };
        let _ = writeln!(
            text,
            "| {number} | {} | {} | {}, {} | {} | {}: {} | {smoke} |",
            prose(&row.area),
            prose(&row.says),
            row.bad,
            row.good,
            markdown(&format!("{}::{}", row.cell, row.journey)),
            markdown(&row.check.to_string()),
            prose(&brief(&row.seen, 80)),
        );
    }
    text + "\n"
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::input::needs::Release;
    use crate::input::suite::{Files, Suite};
    use crate::judge::{Judgement, State, judge};
    use crate::report::read_transcript;

    /// Today's journey and known failures against the traffic that `release` gave.
    fn judged(suite: &Suite, row: &Regression, journey: &Journey, release: &Release) -> Judgement {
        let trial = row.journey.replace("::", "/");
        let file = format!("tests/ledger/{release}/{}/{trial}.json", row.cell);
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(&file);
        let mut transcript = read_transcript(&path).unwrap().expect(&file);
        let criteria = &mut transcript.criteria;
        assert_eq!(criteria.release.as_ref(), Some(release), "{file}");
        criteria.known = suite.known.clone();
        let has = &criteria.has;
        criteria
            .known
            .retain(|it| it.names(journey) && it.holds_for(Some(release), has));
        judge(journey, &transcript).pop().unwrap()
    }

    #[test]
    fn each_regression_is_red_on_its_bad_release_and_green_on_its_good_one() {
        let suite = Suite::load(&Files::default()).unwrap();
        let ledger = suite.regressions().unwrap();
        assert!(!ledger.is_empty());
        for (row, journey) in &ledger {
            let bad = judged(&suite, row, journey, &row.bad);
            let findings: Vec<_> = bad.findings().filter(|it| it.check == row.check).collect();
            let is_red = findings
                .iter()
                .any(|it| it.state == State::Broken && it.seen == row.seen);
            assert!(is_red, "{row:?} is not red on {}: {findings:?}", row.bad);

            let good = judged(&suite, row, journey, &row.good);
            let resolution = good.resolution(&row.check);
            assert!(
                good.has_held(&row.check),
                "{row:?} is not green: {resolution:?}"
            );
        }
    }
}
