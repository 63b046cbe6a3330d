//! `audit`: whether each saved agent still allows, asks and denies what its configuration says.
//!
//! The saved agent itself is never invoked. A copy of its permissions is, with the scripted model.

mod agent;
mod calls;
mod saved;
mod surprises;
mod table;
#[cfg(test)]
mod tests;
mod trial;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use futures_util::future::join_all;
use tokio::sync::Semaphore;

use self::agent::Agent;
use self::calls::TestCalls;
use self::saved::Saved;
use self::trial::Trial;
use crate::input::environment::Environment;
use crate::input::needs::Need;
use crate::input::suite::{Files, Suite};
use crate::input::{Invalid, cells};
use crate::judge::Verdict;
use crate::output::console;
use crate::report::{
    self, Declaration, Exit, Folder, NotRun, Repetition, Report, Section, Subject, TrialResult,
    terminal,
};
use crate::run::{self, Session, Setup};
use crate::targets::{self, Credentials, Target};
use crate::transcript::Criteria;

/// More go into a further conversation, so that no turn nears its time limit.
const CALLS_IN_A_CONVERSATION: usize = 24;

#[derive(clap::Args)]
#[group(id = "audit-options")]
pub struct Options {
    /// The slugs of saved agents [default: all of the project's]
    #[arg(value_name = "AGENT")]
    agents: Vec<String>,
    /// How many conversations run at once
    #[arg(long, env = "GATE_JOBS", default_value = "6", value_name = "N")]
    jobs: NonZeroUsize,
    /// Where the audit gets a folder for its reports
    #[arg(
        long,
        env = "AGENTA_QA_RUNS_DIR",
        default_value = "gate-runs",
        value_name = "DIR"
    )]
    runs_dir: PathBuf,
    /// The table of Pi's built-in tools [default: the suite's]
    #[arg(long, env = "GATE_GOLDEN", value_name = "FILE")]
    golden: Option<PathBuf>,
    #[command(flatten)]
    target: targets::Options,
}

struct Auditor<'a> {
    session: &'a Session,
    folder: &'a Folder,
    criteria: &'a Criteria,
    places: Semaphore,
}

/// What one agent adds to the report.
#[derive(Default)]
struct Audited {
    results: Vec<TrialResult>,
    section: Option<Section>,
    troubles: Vec<String>,
}

pub fn audit(options: &Options, environment: &Environment) -> Result<Exit, Invalid> {
    let target = choose_target(options, environment)?;
    let golden = Suite::golden(&Files {
        golden: options.golden.clone(),
        ..Files::default()
    })?;
    let cell = Arc::new(cells::scripted()?);
    let criteria = Criteria::bare(cell.clone(), golden, target.declared.has.clone());
    let network = options.target.network(environment)?;
    let setup = Setup::for_cell(&target, network, options.target.wait, cell.clone());

    let mut report = Report::new(&target.declared.label, 1, Vec::new());
    report.declared = Some(Declaration {
        release: target.declared.release.clone(),
        has: target.declared.has.clone(),
    });
    let folder = Folder::create(&options.runs_dir, &report)?;
    console::out(&format!("auditing saved agents on {}", report.target));

    let (runtime, started) = (run::runtime(), Instant::now());
    let stop = run::stop_on_signal(&runtime);
    let mut session = runtime.block_on(setup.open(&folder.path.join("logs"), &stop));
    let auditor = Auditor {
        session: &session,
        folder: &folder,
        criteria: &criteria,
        places: Semaphore::new(options.jobs.get().min(Semaphore::MAX_PERMITS)),
    };
    let audited = runtime.block_on(auditor.audit_all(&options.agents, &mut report));
    report.troubles.extend(audited.err());

    let closing = runtime.block_on(session.close(false));
    report.troubles.extend(closing.troubles);
    report.notices = closing.notices;
    report.conversations = closing.conversations;
    report.cut_short = stop.is_cancelled();
    report.millis = started.elapsed().as_millis() as u64;
    report::publish(&mut report, &folder, environment);
    Ok(report.exit())
}

fn choose_target(options: &Options, environment: &Environment) -> Result<Target, Invalid> {
    let target = Target::choose(&options.target, &environment.names())?;
    if !matches!(
        target.credentials().transpose()?,
        Some(Credentials::Project { .. })
    ) {
        return Err(
            "audit reads the saved agents of your own project: set AGENTA_BASE, \
            AGENTA_API_KEY and AGENTA_PROJECT_ID"
                .into(),
        );
    }
    if !target.declared.has.contains(&Need::ScriptedModel) {
        return Err(format!("audit {}", Need::ScriptedModel.remedy()).into());
    }
    Ok(target)
}

impl Auditor<'_> {
    async fn audit_all(&self, slugs: &[String], report: &mut Report) -> Result<(), String> {
        let stage = self.session.stage(&self.criteria.cell)?;
        let agents = saved::agents(stage.project(), slugs).await?;
        for audited in join_all(agents.iter().map(|it| self.audit_one(it))).await {
            report.results.extend(audited.results);
            report.sections.extend(audited.section);
            report.troubles.extend(audited.troubles);
        }
        Ok(())
    }

    async fn audit_one(&self, Saved { slug, revision }: &Saved) -> Audited {
        let mut audited = Audited::default();
        let revision = match revision {
            Ok(revision) => revision,
            Err(why) => {
                audited.results.push(self.blocked(slug, why.clone()));
                return audited;
            }
        };
        let golden = &self.criteria.golden;
        let agent = Agent {
            slug,
            revision,
            golden,
        };
        if let Some(not_run) = agent.obstacle() {
            let not_tried = [not_run.reason.clone()];
            audited.section = Some(table::section(&agent, &[], &not_tried));
            audited
                .results
                .push(TrialResult::pending(self.subject(slug), Some(not_run)));
            return audited;
        }

        let TestCalls { calls, not_tried } = TestCalls::for_agent(&agent);
        let mut trials = Vec::new();
        for (number, calls) in (1..).zip(calls.chunks(CALLS_IN_A_CONVERSATION)) {
            let name = match number {
                1 => slug.clone(),
                _ => format!("{slug}+{number}"),
            };
            match Trial::new(&agent, &name, calls, &self.criteria.has) {
                Ok(trial) => trials.push(trial),
                Err(Invalid(why)) => audited.results.push(self.blocked(&name, why)),
            }
        }
        let mut tried = Vec::new();
        for trial in &trials {
            match self.play(trial, &mut audited).await {
                Ok(rows) => tried.extend(rows),
                Err(why) => audited.results.push(self.blocked(&trial.journey.name, why)),
            }
        }
        audited.section = Some(table::section(&agent, &tried, &not_tried));
        audited
    }

    /// The error says why the trial is blocked.
    async fn play<'t>(
        &self,
        trial: &'t Trial,
        audited: &mut Audited,
    ) -> Result<Vec<table::Tried<'t>>, String> {
        let _place = self.places.acquire().await;
        let journey = &trial.journey;
        let stage = self.session.stage(&self.criteria.cell)?;
        let (transcript, judgements) = stage.play(journey, self.criteria.clone()).await;
        // A probe may have found meanwhile that nothing can run.
        self.session.stage(&self.criteria.cell)?;
        let last = judgements.last().expect("a trial has at least one attempt");
        let tried = trial
            .rows
            .iter()
            .map(|row| (row, row.difference(last)))
            .collect();

        let subject = self.subject(&journey.name);
        let saved = self.folder.save_transcript(&subject, 1, &transcript);
        audited.troubles.extend(saved.err());
        let result = TrialResult {
            subject,
            not_run: None,
            repetitions: vec![Repetition::new(journey, &transcript, judgements)],
        };
        terminal::trial_line(&result, &result.repetitions[0]);
        audited.results.push(result);
        Ok(tried)
    }

    fn subject(&self, name: &str) -> Subject {
        Subject {
            cell: self.criteria.cell.clone(),
            journey: name.to_owned(),
            case: None,
        }
    }

    fn blocked(&self, name: &str, reason: String) -> TrialResult {
        let verdict = Verdict::Blocked;
        TrialResult::pending(self.subject(name), Some(NotRun { verdict, reason }))
    }
}
