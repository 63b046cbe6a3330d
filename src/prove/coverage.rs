//! `coverage.md`: which journeys prove each claim, and which catch each fault.

use std::fmt::Write;
use std::path::PathBuf;

use clap::ValueEnum;
use clap::builder::{BoolishValueParser, PossibleValue};
use futures_util::{StreamExt, TryStreamExt, stream};

use super::rehearsal::Rehearsal;
use crate::input::Invalid;
use crate::input::cells::{self, Cell};
use crate::input::claims::Claim;
use crate::input::journey::Journey;
use crate::input::needs::Need;
use crate::input::source::Source;
use crate::input::suite::{Files, Suite};
use crate::judge::Verdict;
use crate::output::escape::{markdown, markdown_prose as prose};
use crate::output::{self, console};
use crate::report::Exit;
use crate::run::{self, inapplicable};
use crate::targets::Fault;

/// These are for `explore` to find, so no journey need name them.
const PLANTED: &str = "planted-";
const MOST_NAMED: usize = 8;

#[derive(clap::Args)]
#[group(id = "coverage-options")]
pub struct Options {
    /// Write nothing, and exit 1 if the file is stale
    #[arg(long, env = "GATE_CHECK", value_parser = BoolishValueParser::new())]
    check: bool,
    /// The file [default: coverage.md, beside the journeys folder]
    #[arg(long, env = "GATE_OUT", value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    files: Files,
}

pub fn coverage(options: &Options) -> Result<Exit, Invalid> {
    let suite = Suite::load(&options.files)?;
    let claims = suite.claims()?;
    let mut text = claims_part(&suite, &claims)?;
    text += "\n";
    text += &super::cells::render(&suite)?;
    let catches = run::runtime().block_on(catches(&suite))?;
    text += &faults_part(&catches);

    let path = options
        .out
        .clone()
        .unwrap_or_else(|| suite.home().join("coverage.md"));
    let mut problems = Vec::new();
    if !options.check {
        output::write(&path, &text)?;
    } else if !path.exists() || Source::read(&path)?.text != text {
        problems.push(format!(
            "{} is stale; run `agenta-gate coverage`",
            path.display()
        ));
    }
    for (fault, _) in catches
        .iter()
        .filter(|(it, by)| by.is_empty() && !is_planted(it))
    {
        problems.push(format!("no journey catches the fault {}", fault.get_name()));
    }
    problems.iter().for_each(|problem| console::out(problem));
    if !problems.is_empty() {
        return Ok(Exit::Failed);
    }
    console::out(&format!("{} is up to date", path.display()));
    Ok(Exit::Passed)
}

fn claims_part(suite: &Suite, claims: &[Claim]) -> Result<String, Invalid> {
    let (cells, reference) = (cells::load(None)?, Rehearsal::new(&suite.golden, None)?);
    let journeys = |claim: &Claim| -> Vec<_> {
        suite
            .journeys
            .iter()
            .filter(|journey| claim.is_made_by(journey))
            .collect()
    };
    let is_excused = |journey: &Journey| suite.known.iter().any(|entry| entry.names(journey));
    let table = |claims: &[&Claim]| {
        let mut text = "| Claim | Journey | Cells | Targets |\n|---|---|---|---|\n".to_owned();
        for claim in claims {
            let mut rows: Vec<String> = Vec::new();
            for journey in journeys(claim) {
                let mark = if is_excused(journey) { " †" } else { "" };
                let (cells, targets) = (cells_of(journey, &cells), targets_of(journey, &reference));
                let row = format!("{}{mark} | {cells} | {targets}", markdown(&journey.name));
                rows.extend(Some(row).filter(|row| !rows.contains(row)));
            }
            let mut first = format!("{} {}", markdown(&claim.id), prose(&claim.says));
            for row in rows {
                let _ = writeln!(text, "| {} | {row} |", std::mem::take(&mut first));
            }
        }
        text
    };
    let (unproven, tested): (Vec<_>, Vec<_>) = claims.iter().partition(|it| it.uncovered.is_some());
    let (excused, proven): (Vec<_>, Vec<_>) = tested
        .into_iter()
        .partition(|claim| journeys(claim).iter().all(|it| is_excused(it)));
    let mut text = format!(
        "# Coverage\n\nWritten by `agenta-gate coverage` from the journeys and `claims.yaml`. \
        Of {} claims, {} are proved by a journey, {} have only journeys with a known failure, and \
        {} have none.\n\n\"Real\" is a live or containers target. What follows \"with\" must be \
        declared, or the journey skips. † marks a journey with an entry in `known-failures.yaml`.\n\n\
        ## Claims that a journey proves\n\n{}\n\
        ## Claims whose every journey has a known failure\n\nSome release breaks these, or another \
        promise in the same journey. A green run does not prove them.\n\n{}\n\
        ## Claims that nothing proves\n\n| Claim | Why not |\n|---|---|\n",
        claims.len(),
        proven.len(),
        excused.len(),
        unproven.len(),
        table(&proven),
        table(&excused),
    );
    for Claim {
        id,
        says,
        uncovered,
    } in unproven
    {
        let why = prose(uncovered.as_deref().unwrap_or_default());
        let _ = writeln!(text, "| {} {} | {why} |", markdown(id), prose(says));
    }
    Ok(text)
}

fn cells_of(journey: &Journey, cells: &[Cell]) -> String {
    let has_model =
        |cell: &Cell| cell.is_scripted() || !journey.needs.contains(&Need::ScriptedModel);
    let fitting = cells
        .iter()
        .filter(|cell| has_model(cell) && inapplicable(journey, cell).is_none());
    let names: Vec<_> = fitting.map(|cell| cell.name.as_str()).collect();
    if names.len() == cells.len() {
        "all".into()
    } else {
        names.join(" ")
    }
}

fn targets_of(journey: &Journey, reference: &Rehearsal) -> String {
    let declared = journey
        .needs
        .iter()
        .filter(|it| it.is_declarable() || **it == Need::RunHop);
    let since = journey
        .since
        .as_ref()
        .map(|since| format!("{since} or newer"));
    let with: Vec<_> = declared
        .map(|need| markdown(&need.to_string()))
        .chain(since)
        .collect();
    let targets = if reference.can_play(journey) {
        "reference, real"
    } else {
        "real"
    };
    if with.is_empty() {
        targets.into()
    } else {
        format!("{targets} with {}", with.join(", "))
    }
}

/// For each fault, the journeys that fail under it.
async fn catches(suite: &Suite) -> Result<Vec<(PossibleValue, Vec<&str>)>, Invalid> {
    if let Some(name) = failing(suite, None).await?.first() {
        return Err(format!("`{name}` fails on the reference stack with no fault").into());
    }
    let named = Fault::value_variants()
        .iter()
        .filter_map(|it| Some((*it, it.to_possible_value()?)));
    let runs = stream::iter(named)
        .map(async |(fault, name)| Ok((name, failing(suite, Some(fault)).await?)));
    runs.buffered(4).try_collect().await
}

async fn failing(suite: &Suite, fault: Option<Fault>) -> Result<Vec<&str>, Invalid> {
    let rehearsal = Rehearsal::new(&suite.golden, fault)?;
    let mut names = Vec::new();
    for journey in suite
        .journeys
        .iter()
        .filter(|journey| rehearsal.can_play(journey))
    {
        let name = journey.name.as_str();
        if names.last() != Some(&name) && rehearsal.play(journey).await?.0 == Verdict::Fail {
            names.push(name);
        }
    }
    names.sort_unstable();
    Ok(names)
}

fn faults_part(catches: &[(PossibleValue, Vec<&str>)]) -> String {
    let mut text = "\n## Faults of the reference stack\n\nEach journey was run under each fault \
        (`--fault NAME`) with snapshots off.\n\n| Fault | Caught by |\n|---|---|\n"
        .to_owned();
    for (fault, journeys) in catches {
        let named = journeys.iter().take(MOST_NAMED).map(|name| markdown(name));
        let by = match journeys.len() {
            0 if is_planted(fault) => "`agenta-gate explore`".into(),
            0 => "**nothing**".into(),
            1..=MOST_NAMED => named.collect::<Vec<_>>().join(" "),
            all => format!(
                "{} and {} more",
                named.collect::<Vec<_>>().join(" "),
                all - MOST_NAMED
            ),
        };
        let about = prose(
            &fault
                .get_help()
                .map(ToString::to_string)
                .unwrap_or_default(),
        );
        let _ = writeln!(text, "| `{}` {about} | {by} |", fault.get_name());
    }
    text
}

fn is_planted(fault: &PossibleValue) -> bool {
    fault.get_name().starts_with(PLANTED)
}
