//! `explore`: tries generated rule sets against the documented rules, and shrinks disagreements.

mod case;
mod generate;
mod shrink;

use std::cell::{Cell, RefCell};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use futures_util::future::join_all;

use self::case::Case;
use crate::input::environment::Environment;
use crate::input::needs::Need;
use crate::input::suite::{Files, Suite};
use crate::input::{Invalid, cells};
use crate::judge::{Finding, State, Verdict};
use crate::output::escape::{count, shell};
use crate::output::{self, console};
use crate::report::Exit;
use crate::run::{self, Setup, Stage};
use crate::table::probes;
use crate::targets::{self, Target};
use crate::transcript::Criteria;

const DEFAULT_CONVERSATIONS: usize = 50;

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
    /// The table of Pi's built-in tools [default: the suite's]
    #[arg(long, env = "GATE_GOLDEN", value_name = "FILE")]
    golden: Option<PathBuf>,
    #[command(flatten)]
    target: targets::Options,
}

struct Explorer<'a> {
    options: &'a Options,
    seed: u32,
    stage: &'a Stage,
    criteria: Criteria,
    started: Instant,
    begun: Cell<usize>,
    agreed: Cell<usize>,
    calls: Cell<usize>,
    /// The journeys written so far.
    findings: RefCell<Vec<String>>,
    blocked: RefCell<Option<String>>,
}

/// How one case went, beside what the documented rules say of it.
enum CaseResult {
    Agrees,
    Disagrees(Vec<Finding>),
    Blocked(String),
}

pub fn explore(options: &Options, environment: &Environment) -> Result<Exit, Invalid> {
    let target = Target::choose(&options.target, &environment.names())?;
    if !target.declared.has.contains(&Need::ScriptedModel) {
        return Err(format!("explore {}", Need::ScriptedModel.remedy()).into());
    }
    target.credentials().transpose()?;
    let golden = Suite::golden(&Files {
        golden: options.golden.clone(),
        ..Files::default()
    })?;
    probes::require_all(&golden)?;
    let cell = Arc::new(cells::scripted()?);
    let seed = options.seed.unwrap_or_else(|| fastrand::u32(..));
    let setup = Setup::for_cell(
        &target,
        options.target.network(environment)?,
        options.target.wait,
        cell.clone(),
    );
    let label = &target.declared.label;
    console::out(&format!("exploring {label} with --seed {seed}"));

    let runtime = run::runtime();
    let stop = run::stop_on_signal(&runtime);
    let mut session = runtime.block_on(setup.open(&options.out.join("logs"), &stop));
    let (mut agreed, mut calls, mut found, mut blocked) = (0, 0, 0, None);
    match session.stage(&cell) {
        Err(why) => blocked = Some(why.to_owned()),
        Ok(stage) => {
            let explorer = Explorer {
                options,
                seed,
                stage,
                criteria: Criteria::bare(cell.clone(), golden, target.declared.has.clone()),
                started: Instant::now(),
                begun: Cell::new(0),
                agreed: Cell::new(0),
                calls: Cell::new(0),
                findings: RefCell::default(),
                blocked: RefCell::default(),
            };
            runtime.block_on(join_all((0..options.jobs.get()).map(|_| explorer.work())));
            (agreed, calls) = (explorer.agreed.get(), explorer.calls.get());
            found = explorer.findings.take().len();
            blocked = explorer.blocked.take().or(blocked);
        }
    }
    let closing = runtime.block_on(session.close(false));
    console::progress("");
    for line in blocked
        .iter()
        .chain(&closing.troubles)
        .chain(&closing.notices)
    {
        console::out(line);
    }
    let (word, exit) = if found > 0 {
        ("FAIL", Exit::Failed)
    } else if blocked.is_none() && closing.troubles.is_empty() && agreed > 0 {
        ("PASS", Exit::Passed)
    } else {
        ("BLOCKED", Exit::Blocked)
    };
    console::out(&format!(
        "agenta-gate: {word} on {label}: {} with {} agreed, {}; {}",
        count(agreed, "case"),
        count(calls, "decision"),
        count(found, "disagreement"),
        count(closing.conversations, "conversation"),
    ));
    Ok(exit)
}

impl Explorer<'_> {
    async fn work(&self) {
        while self.has_budget() {
            let number = self.begun.replace(self.begun.get() + 1);
            let case = generate::case(&self.criteria.golden, self.seed, number);
            match self.attempt(&case).await {
                CaseResult::Agrees => {
                    self.agreed.update(|cases| cases + 1);
                    self.calls.update(|calls| calls + case.calls());
                    console::progress(&format!("{} agreed", count(self.agreed.get(), "case")));
                }
                CaseResult::Blocked(why) => *self.blocked.borrow_mut() = Some(why),
                CaseResult::Disagrees(findings) => {
                    let still_fails = async |case: &Case| match self.attempt(case).await {
                        CaseResult::Disagrees(findings) => Some(findings),
                        CaseResult::Agrees | CaseResult::Blocked(_) => None,
                    };
                    let (case, findings) = shrink::shrink(case, findings, still_fails).await;
                    if let Err(why) = self.write(number, &case, &findings) {
                        self.blocked.replace(Some(why));
                    }
                }
            }
        }
    }

    fn has_budget(&self) -> bool {
        let Options {
            seconds,
            conversations,
            max_findings,
            ..
        } = self.options;
        let cases = match (conversations, seconds) {
            (None, None) => Some(DEFAULT_CONVERSATIONS),
            _ => *conversations,
        };
        cases.is_none_or(|cases| self.begun.get() < cases)
            && seconds.is_none_or(|seconds| self.started.elapsed().as_secs() < seconds)
            && self.findings.borrow().len() < max_findings.get()
            && self.blocked.borrow().is_none()
    }

    async fn attempt(&self, case: &Case) -> CaseResult {
        let journey = case.journey(&self.criteria.golden);
        let (_, mut judgements) = self.stage.play(&journey, self.criteria.clone()).await;
        let last = judgements.pop().expect("a trial has a judgement");
        match last.verdict {
            Verdict::Pass => CaseResult::Agrees,
            Verdict::Fail => {
                let broken = last.findings().filter(|it| it.state == State::Broken);
                CaseResult::Disagrees(broken.cloned().collect())
            }
            _ => CaseResult::Blocked(
                last.findings()
                    .next()
                    .map(Finding::line_of_text)
                    .unwrap_or_default(),
            ),
        }
    }

    fn write(&self, number: usize, case: &Case, findings: &[Finding]) -> Result<(), String> {
        let text = case.journey(&self.criteria.golden).source.text.clone();
        let mut written = self.findings.borrow_mut();
        if written.contains(&text) || written.len() == self.options.max_findings.get() {
            return Ok(());
        }
        let path = self
            .options
            .out
            .join(format!("explored_{}_{number}.yaml", self.seed));
        let lines: Vec<_> = findings.iter().map(Finding::line_of_text).collect();
        console::out(&format!(
            "case {number} disagrees, with {}:\n  {}",
            case.rules_in_words(),
            lines.join("\n  ")
        ));
        written.push(text.clone());
        output::write(&path, &text)?;
        console::out(&format!(
            "  rerun: agenta-gate run --journeys {}",
            shell(&path.display().to_string())
        ));
        Ok(())
    }
}
