//! Which journeys prove each claim.

use std::fmt::Write;

use crate::input::Invalid;
use crate::input::cells::{self, Cell};
use crate::input::checks::{self, CheckId};
use crate::input::claims::Claim;
use crate::input::journey::Journey;
use crate::input::needs::Need;
use crate::input::suite::Suite;
use crate::output::escape::{markdown, markdown_prose as prose};
use crate::prove::reference_run::ReferenceRun;
use crate::run::inapplicable;

struct Tables<'a> {
    suite: &'a Suite,
    cells: Vec<Cell>,
    reference: ReferenceRun,
}

pub fn render(suite: &Suite) -> Result<String, Invalid> {
    let claims = suite.claims()?;
    let tables = Tables {
        suite,
        cells: cells::load(None)?,
        reference: ReferenceRun::new(&suite.golden, None)?,
    };
    let (mut proven, mut excused, mut unproven) = (Vec::new(), Vec::new(), Vec::new());
    for claim in &claims {
        let journeys = tables.journeys_of(claim);
        if claim.uncovered.is_some() {
            unproven.push(claim);
        } else if journeys
            .iter()
            .any(|it| tables.excused_checks(it).is_empty())
        {
            proven.push(claim);
        } else {
            excused.push(claim);
        }
    }
    let mut text = format!(
        "## Claims\n\nA claim is a promise of Agenta's, listed in `claims.yaml`. Of {}, {} are \
        proved by a journey, {} have only journeys with a known failure, and {} have none.\n\n\
        \"Checks\" counts a journey's plan, and names those with an entry in \
        `known-failures.yaml`. \"Real\" is a live or containers target. What follows \"with\" \
        must be declared, or the journey skips.\n\n\
        ### Claims that a journey proves\n\n{}\n\
        ### Claims whose every journey has a known failure\n\nSome release breaks these, or \
        another promise in the same journey. A green run does not prove them.\n\n{}\n\
        ### Claims that nothing proves\n\n| Claim | Why not |\n|---|---|\n",
        claims.len(),
        proven.len(),
        excused.len(),
        unproven.len(),
        tables.of(&proven),
        tables.of(&excused),
    );
    for claim in unproven {
        let why = prose(claim.uncovered.as_deref().unwrap_or_default());
        let _ = writeln!(text, "| {} | {why} |", name_of(claim));
    }
    Ok(text)
}

impl Tables<'_> {
    fn of(&self, claims: &[&Claim]) -> String {
        let mut text = "| Claim | Journey | Checks | Cells | Targets |\n".to_owned();
        text += "|---|---|---|---|---|\n";
        for claim in claims {
            // A journey's cases mostly give the same row.
            let mut rows: Vec<_> = self
                .journeys_of(claim)
                .iter()
                .map(|it| self.row(it))
                .collect();
            rows.dedup();
            let mut first_column = name_of(claim);
            for row in rows {
                let _ = writeln!(text, "| {first_column} | {row} |");
                first_column.clear();
            }
        }
        text
    }

    fn journeys_of(&self, claim: &Claim) -> Vec<&Journey> {
        let journeys = self.suite.journeys.iter().map(|it| it.as_ref());
        journeys.filter(|it| claim.is_made_by(it)).collect()
    }

    /// Entries for every journey are left out: they do not touch a journey's own promise.
    fn excused_checks(&self, journey: &Journey) -> Vec<&CheckId> {
        let mut ids = Vec::new();
        for entry in &self.suite.known {
            if entry.journey.is_some() && entry.names(journey) && !ids.contains(&&entry.check) {
                ids.push(&entry.check);
            }
        }
        ids
    }

    fn row(&self, journey: &Journey) -> String {
        let mut checks = checks::plan(journey).len().to_string();
        for id in self.excused_checks(journey) {
            let _ = write!(checks, ", {}", markdown(&id.to_string()));
        }
        let (cells, targets) = (self.cells_of(journey), self.targets_of(journey));
        format!(
            "{} | {checks} | {cells} | {targets}",
            markdown(&journey.name)
        )
    }

    fn cells_of(&self, journey: &Journey) -> String {
        let mut names = Vec::new();
        for cell in &self.cells {
            let has_model = cell.is_scripted() || !journey.needs.contains(&Need::ScriptedModel);
            if has_model && inapplicable(journey, cell).is_none() {
                names.push(cell.name.as_str());
            }
        }
        if names.len() == self.cells.len() {
            return "all".into();
        }
        names.join(" ")
    }

    fn targets_of(&self, journey: &Journey) -> String {
        let targets = match self.reference.cannot_play(journey) {
            None => "reference, real",
            Some(_) => "real",
        };
        let mut with = Vec::new();
        for need in &journey.needs {
            if need.is_declarable() || *need == Need::RunHop {
                with.push(markdown(&need.to_string()));
            }
        }
        if let Some(since) = &journey.since {
            with.push(format!("{since} or newer"));
        }
        if let Some(until) = &journey.until {
            with.push(format!("a release before {until}"));
        }
        if with.is_empty() {
            return targets.into();
        }
        format!("{targets} with {}", with.join(", "))
    }
}

fn name_of(claim: &Claim) -> String {
    format!("{} {}", markdown(&claim.id), prose(&claim.says))
}
