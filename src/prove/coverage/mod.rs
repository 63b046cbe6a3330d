//! `coverage.md`: the real regressions that the suite catches, the claims that it proves, and the
//! faults that it notices.

mod cells;
mod claims;
mod faults;
mod ledger;

use std::path::PathBuf;
use std::sync::Arc;

use clap::builder::BoolishValueParser;

use crate::input::Invalid;
use crate::input::journey::Journey;
use crate::input::source::Source;
use crate::input::suite::{Files, Suite};
use crate::output::{self, console};
use crate::report::Exit;
use crate::run;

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
    let journeys: Vec<_> = suite.journeys.iter().map(Arc::as_ref).collect();
    let mut text = "# Coverage\n\nWritten by `agenta-gate coverage`.\n\n".to_owned();
    text += &ledger::render(&suite.regressions()?, &journeys);
    text += &claims::render(&suite)?;
    text += "\n";
    text += &cells::render(&suite)?;
    let catches = run::runtime().block_on(faults::catches(&suite))?;
    text += &faults::render(&catches);

    let path = match &options.out {
        Some(path) => path.clone(),
        None => suite.home.join("coverage.md"),
    };
    let mut problems = Vec::new();
    if !options.check {
        output::write(&path, &text)?;
    } else if !path.exists() || Source::read(&path)?.text != text {
        problems.push(format!(
            "{} is stale; run `agenta-gate coverage`",
            path.display()
        ));
    }
    for catch in catches.iter().filter(|catch| catch.is_missed()) {
        problems.push(format!(
            "no journey catches the fault {}",
            catch.fault.get_name()
        ));
    }
    if !problems.is_empty() {
        console::out(&problems.join("\n"));
        return Ok(Exit::Failed);
    }
    console::out(&format!("{} is up to date", path.display()));
    Ok(Exit::Passed)
}

fn is_smoke(journey: &Journey) -> bool {
    journey.tags.iter().any(|tag| tag == "smoke")
}
