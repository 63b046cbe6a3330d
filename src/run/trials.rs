//! Which trials there are, and which of them are skipped. Nothing has started yet.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::Options;
use crate::input::cells::{self, Cell, Credential, Harness};
use crate::input::journey::{Act, Journey};
use crate::input::needs::{Need, Needs, Release};
use crate::input::suite::Suite;
use crate::input::{Invalid, suggest};
use crate::judge::Verdict;
use crate::report::{NotRun, Subject};
use crate::targets::Declared;

const DEFAULT_REAL_CELL: &str = "C3";

#[derive(Clone)]
pub struct Trial {
    pub cell: Arc<Cell>,
    pub journey: Arc<Journey>,
    /// Why it will not run.
    pub not_run: Option<NotRun>,
}

impl Trial {
    pub fn subject(&self) -> Subject {
        let Journey { name, case, .. } = &*self.journey;
        Subject {
            cell: self.cell.clone(),
            journey: name.clone(),
            case: case.clone(),
        }
    }

    pub fn shares_conversation_with(&self, other: &Self) -> bool {
        self.not_run.is_none()
            && other.not_run.is_none()
            && self.cell.name == other.cell.name
            && self.journey.name == other.journey.name
            && self.journey.is_twin == other.journey.is_twin
            && self.journey.shares_conversation()
    }

    pub fn is_skipped(&self) -> bool {
        self.not_run
            .as_ref()
            .is_some_and(|not_run| not_run.verdict == Verdict::Skipped)
    }
}

/// Every selected journey on every cell that runs or is shown as skipped, the longest first.
pub fn select(
    suite: &Suite,
    declared: &Declared,
    options: &Options,
) -> Result<Vec<Trial>, Invalid> {
    let journeys = select_journeys(suite, options)?;
    let required = options.required();
    let mut trials = Vec::new();
    for (cell, idle) in select_cells(declared, options)? {
        let (cell, has) = (Arc::new(cell.clone()), has(&cell, declared));
        for journey in &journeys {
            let skip = inapplicable(journey, &cell)
                .or_else(|| outdated(journey, declared))
                .or_else(|| idle.clone())
                .or_else(|| suite.why_switched_off(&journey.name));
            let not_run = match skip {
                Some(reason) => Some(NotRun {
                    verdict: Verdict::Skipped,
                    reason,
                }),
                None => unmet(journey, &has, declared, &required),
            };
            trials.push(Trial {
                cell: cell.clone(),
                journey: journey.clone(),
                not_run,
            });
        }
    }
    trials.sort_by_key(|trial| {
        let waits_for_cron = trial.journey.needs.contains(&Need::Cron);
        Reverse((
            trial.not_run.is_none(),
            waits_for_cron,
            invokes(&trial.journey),
        ))
    });
    Ok(trials)
}

/// Why `journey` means nothing on `cell`.
pub fn inapplicable(journey: &Journey, cell: &Cell) -> Option<String> {
    if let Some(sandboxes) = &journey.sandboxes
        && !sandboxes.contains(&cell.sandbox)
    {
        let (own, cells) = (sandboxes.join(" and "), &cell.sandbox);
        return Some(format!(
            "for {own} only, and this cell's sandbox is {cells}"
        ));
    }
    let harness = cell.harness.name();
    if let Some(harnesses) = &journey.harnesses
        && !harnesses.contains(&cell.harness)
    {
        let names: Vec<_> = harnesses.iter().map(|harness| harness.name()).collect();
        let names = names.join(" and ");
        return Some(format!("for {names} only, and this cell runs {harness}"));
    }
    let mut calls = journey.turns().flat_map(|turn| &turn.calls);
    let call = calls.find(|call| cell.harness.tools().lacks(&call.tool))?;
    Some(format!("{harness} has no tool like Pi's {}", call.tool))
}

/// Why the release no longer makes the journey's promise. No `--require` can ask for that.
fn outdated(journey: &Journey, declared: &Declared) -> Option<String> {
    let until = journey.until.as_ref()?;
    (!is_older(declared, until)).then(|| format!("for releases before {until} (--release)"))
}

fn unmet(journey: &Journey, has: &Needs, declared: &Declared, required: &Needs) -> Option<NotRun> {
    let mut lacking = Vec::new();
    for need in journey.needs.difference(has) {
        lacking.push((*need, need.remedy().to_owned()));
    }
    if !journey.acts.iter().any(|act| act.is_recorded(has)) {
        for act in &journey.acts {
            if let Act::Request(request) = act {
                let needs = request.needs.difference(has);
                lacking.extend(needs.map(|need| (*need, need.remedy().to_owned())));
            }
        }
    }
    if let Some(since) = &journey.since
        && is_older(declared, since)
    {
        lacking.push((Need::Release, format!("needs {since} or newer (--release)")));
    }
    if let (Some(since), Some(old)) = (&journey.since, declared.old_release_of(journey))
        && !old.is_at_least(since)
    {
        lacking.push((
            Need::Release,
            format!("needs {since} or newer (--upgrade-from)"),
        ));
    }
    let weightiest = lacking
        .into_iter()
        .max_by_key(|(need, _)| required.contains(need));
    let (need, reason) = weightiest?;
    let verdict = if required.contains(&need) {
        Verdict::Blocked
    } else {
        Verdict::Skipped
    };
    Some(NotRun { verdict, reason })
}

fn is_older(declared: &Declared, than: &Release) -> bool {
    match &declared.release {
        Some(own) => !own.is_at_least(than),
        // A deployment that declares no release counts as newer than all.
        None => !declared.is_real(),
    }
}

/// The needs that the target meets on `cell`.
pub fn has(cell: &Cell, declared: &Declared) -> Needs {
    let kept = |need: &Need| *need != Need::ScriptedModel || cell.is_scripted();
    let mut has: Needs = declared.has.iter().copied().filter(kept).collect();
    if has.contains(&Need::RealApi) && !is_older(declared, &Release::FIRST_WITH_MCP_GATEWAY) {
        has.insert(Need::McpGateway);
    }
    has
}

/// How many invokes reach the runner, which is where a trial's time goes.
fn invokes(journey: &Journey) -> usize {
    if !journey.converses() {
        return 0;
    }
    let calls = journey.turns().flat_map(|turn| &turn.calls);
    let answered = calls.filter(|call| call.card.is_some() || call.result.is_some());
    journey.turns().count() + answered.count()
}

fn select_journeys(suite: &Suite, options: &Options) -> Result<Vec<Arc<Journey>>, Invalid> {
    let (all, only, tags) = (&suite.journeys, &options.only, &options.tagged);
    let names = |journey: &Journey| [journey.name.clone(), journey.id()];
    let all_names = all.iter().flat_map(|journey| names(journey));
    refuse_unknown("--only: no journey is named", only, all_names)?;
    let all_tags = all.iter().flat_map(|journey| journey.tags.clone());
    refuse_unknown("--tagged: no journey has the tag", tags, all_tags)?;

    let fits = |asked: &[String], own: &[String]| {
        asked.is_empty() || asked.iter().any(|it| own.contains(it))
    };
    let mut journeys = all.clone();
    journeys.retain(|journey| fits(only, &names(journey)) && fits(tags, &journey.tags));
    if journeys.is_empty() && !tags.is_empty() {
        return Err("--tagged and the other options together select no journey".into());
    }
    Ok(journeys)
}

/// A name that matches nothing is an error, so that a slip never turns into a short green run.
fn refuse_unknown(
    error: &str,
    asked: &[String],
    known: impl Iterator<Item = String>,
) -> Result<(), Invalid> {
    let known: BTreeSet<_> = known.collect();
    if let Some(name) = asked.iter().find(|name| !known.contains(*name)) {
        let hint = suggest(name, known.iter().map(String::as_str));
        return Err(format!("{error} `{name}`{hint}").into());
    }
    Ok(())
}

pub fn default_cell(declared: &Declared) -> &'static str {
    if declared.has.contains(&Need::ScriptedModel) {
        return "scripted";
    }
    DEFAULT_REAL_CELL
}

/// The cells to show, each with the reason that it does not run.
fn select_cells(
    declared: &Declared,
    options: &Options,
) -> Result<Vec<(Cell, Option<String>)>, Invalid> {
    let all = cells::load(options.files.cells_file().as_deref())?;
    let names = all.iter().map(|cell| cell.name.clone());
    refuse_unknown("--cell: no cell is named", &options.cell, names)?;
    let scripted = declared.has.contains(&Need::ScriptedModel);
    let has_real_runner = declared.has.contains(&Need::RealApi);
    let local_only = declared.has.contains(&Need::LocalSandboxOnly);
    let default = default_cell(declared);
    let mut selected = Vec::new();
    for mut cell in all {
        let lacks = match cell.credential {
            Credential::Scripted if !scripted => Some(Need::ScriptedModel.remedy()),
            Credential::Scripted if cell.harness != Harness::PiCore && !has_real_runner => {
                Some("needs Agenta's own runner")
            }
            Credential::Custom if options.custom_slug.is_none() => Some("needs --custom-slug"),
            _ if local_only && cell.sandbox != "local" => {
                Some("needs a sandbox that the target has off (local_sandbox_only)")
            }
            _ => None,
        };
        let (named, unchosen) = (options.cell.contains(&cell.name), options.cell.is_empty());
        let idle = match lacks {
            Some(lacks) if named => return Err(format!("the cell {} {lacks}", cell.name).into()),
            _ if named || options.all || (unchosen && cell.name == default) => {
                lacks.map(String::from)
            }
            _ if unchosen && cell.harness != Harness::PiCore => {
                Some(format!("not a Pi cell; --cell {} runs it", cell.name))
            }
            _ => continue,
        };
        if let Some(model) = &options.model
            && idle.is_none()
            && !cell.is_scripted()
        {
            cell.model.clone_from(model);
        }
        selected.push((cell, idle));
    }
    Ok(selected)
}
