//! Which journeys catch each fault of the reference stack.

use std::fmt::Write;

use clap::ValueEnum;
use clap::builder::PossibleValue;
use futures_util::{StreamExt, TryStreamExt, stream};

use super::is_smoke;
use crate::input::Invalid;
use crate::input::journey::Journey;
use crate::input::suite::Suite;
use crate::judge::Verdict;
use crate::output::escape::{at_most, markdown, markdown_prose as prose};
use crate::prove::reference_run::ReferenceRun;
use crate::targets::Fault;

/// These are for `explore` to find, so no journey need name them.
const PLANTED: &str = "planted-";
const MOST_NAMED: usize = 8;

pub struct Catch<'a> {
    pub fault: PossibleValue,
    /// The first case of each journey that fails under it.
    by: Vec<&'a Journey>,
}

impl Catch<'_> {
    fn is_planted(&self) -> bool {
        self.fault.get_name().starts_with(PLANTED)
    }

    pub fn is_missed(&self) -> bool {
        self.by.is_empty() && !self.is_planted()
    }

    fn caught_by(&self) -> String {
        if self.is_missed() {
            return "**nothing**".into();
        }
        if self.by.is_empty() {
            return "`agenta-gate explore`".into();
        }
        let names = self.by.iter().map(|journey| markdown(&journey.name));
        at_most(MOST_NAMED, names).join(" ")
    }
}

/// Runs each journey under each fault.
pub async fn catches(suite: &Suite) -> Result<Vec<Catch<'_>>, Invalid> {
    if let Some(journey) = failing(suite, None).await?.first() {
        let name = &journey.name;
        return Err(format!("`{name}` fails on the reference stack with no fault").into());
    }
    let runs = stream::iter(Fault::value_variants()).map(async |fault| {
        Ok(Catch {
            fault: fault.to_possible_value().expect("each fault has a name"),
            by: failing(suite, Some(*fault)).await?,
        })
    });
    runs.buffered(4).try_collect().await
}

async fn failing(suite: &Suite, fault: Option<Fault>) -> Result<Vec<&Journey>, Invalid> {
    let reference_run = ReferenceRun::new(&suite.golden, fault)?;
    let mut failing: Vec<&Journey> = Vec::new();
    for journey in &suite.journeys {
        let has_failed = failing.last().is_some_and(|it| it.name == journey.name);
        if has_failed || reference_run.cannot_play(journey).is_some() {
            continue;
        }
        if reference_run.play(journey).await?.0 == Verdict::Fail {
            failing.push(journey);
        }
    }
    failing.sort_by_key(|journey| &journey.name);
    Ok(failing)
}

pub fn render(catches: &[Catch]) -> String {
    let mut text = "\n## Faults of the reference stack\n\nEach journey was run under each fault \
        (`--fault NAME`) with snapshots off.\n\n| Fault | Caught by | Smoke |\n|---|---|---|\n"
        .to_owned();
    for catch in catches {
        let about = catch.fault.get_help().map(ToString::to_string);
        let by_smoke = catch.by.iter().any(|journey| is_smoke(journey));
        let _ = writeln!(
            text,
            "| `{}` {} | {} | {} |",
            catch.fault.get_name(),
            prose(&about.unwrap_or_default()),
            catch.caught_by(),
            if by_smoke { "yes" } else { "" },
        );
    }
    text
}
