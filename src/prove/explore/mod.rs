//! `explore`: plays generated sessions and rule sets as trials, and shrinks those that fail.

mod case;
mod generate;
#[cfg(test)]
mod pairs;
mod rules;
mod search;
mod session;
mod shrink;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use self::search::{Search, Tally};
use crate::drive::waits::Waits;
use crate::input::environment::Environment;
use crate::input::needs::Need;
use crate::input::suite::{Files, Suite};
use crate::input::{Invalid, cells};
use crate::output::console;
use crate::output::escape::count;
use crate::report::Exit;
use crate::run::{self, Setup};
use crate::table::probes;
use crate::targets::{self, Target};
use crate::transcript::Criteria;

#[derive(clap::Args)]
#[group(id = "explore-options")]
pub struct Options {
    /// The same seed gives the same cases [default: a random one, printed]
    #[arg(long, env = "GATE_SEED")]
    seed: Option<u32>,
    /// Start no case after this long. Shrinking may go on
    #[arg(long, env = "GATE_SECONDS")]
    seconds: Option<u64>,
    /// Try this many cases, a conversation each [default: 50, without --seconds]
    #[arg(long, env = "GATE_CONVERSATIONS", value_name = "N")]
    conversations: Option<usize>,
    /// Stop at this many different disagreements
    #[arg(long, env = "GATE_MAX_FINDINGS", default_value = "3", value_name = "N")]
    max_findings: NonZeroUsize,
    /// How many cases run at once
    #[arg(long, env = "GATE_JOBS", default_value = "6", value_name = "N")]
    jobs: NonZeroUsize,
    /// Where the journeys that show a disagreement are written
    #[arg(long, env = "GATE_OUT", default_value = "explored", value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    files: Files,
    #[command(flatten)]
    witnesses: run::WitnessOptions,
    #[command(flatten)]
    waits: Waits,
    #[command(flatten)]
    target: targets::Options,
}

pub fn explore(options: &Options, environment: &Environment) -> Result<Exit, Invalid> {
    let target = Target::choose(&options.target, &environment.names())?;
    let declared = &target.declared;
    if !declared.has.contains(&Need::ScriptedModel) {
        return Err(format!("explore {}", Need::ScriptedModel.remedy()).into());
    }
    target.credentials().transpose()?;
    let suite = Suite::load(&options.files)?;
    probes::require_all(&suite.golden)?;
    let cell = Arc::new(cells::scripted()?);
    let criteria = Criteria {
        release: declared.release.clone(),
        witnesses: Some(options.witnesses.switched_on()),
        ..Criteria::bare(cell.clone(), suite.golden.clone(), declared.has.clone())
    };
    let network = options.target.network(environment)?;
    let setup = Setup::for_cell(&target, network, options.target.wait, cell.clone())
        .for_sessions(options.waits);
    let (label, seed) = (&declared.label, options.seed.unwrap_or(fastrand::u32(..)));
    console::out(&format!("exploring {label} with --seed {seed}"));

    let runtime = run::runtime();
    let stop = run::stop_on_signal(&runtime);
    let mut ready_target = runtime.block_on(setup.open(&options.out.join("logs"), &stop));
    let tally = match ready_target.test_project(&cell) {
        Ok(test_project) => {
            runtime.block_on(Search::new(options, seed, &suite, test_project, criteria).run())
        }
        Err(why) => Tally {
            blocked: Some(why.to_owned()),
            ..Tally::default()
        },
    };
    let closing = runtime.block_on(ready_target.close(false));
    console::progress("");
    let troubles = tally.blocked.iter().chain(&closing.troubles);
    for line in troubles.clone().chain(&closing.notices) {
        console::out(line);
    }
    let (word, exit) = if tally.findings > 0 {
        ("FAIL", Exit::Failed)
    } else if troubles.count() == 0 && tally.sessions + tally.rule_sets > 0 {
        ("PASS", Exit::Passed)
    } else {
        ("BLOCKED", Exit::Blocked)
    };
    console::out(&format!(
        "agenta-gate: {word} on {label}: {} agreed ({} and {}), {}; {}",
        count(tally.sessions + tally.rule_sets, "case"),
        count(tally.sessions, "session"),
        count(tally.rule_sets, "rule set"),
        count(tally.findings, "disagreement"),
        count(closing.conversations, "conversation"),
    ));
    Ok(exit)
}
