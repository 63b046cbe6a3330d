//! `audit`: whether each saved agent still allows, asks and denies what its configuration says.
//!
//! The saved agent itself is never invoked. A copy of its permissions is, with the scripted model.

mod agent;
mod calls;
mod saved;
mod start;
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
use serde_json::Value;
use tokio::sync::Semaphore;

use self::agent::Agent;
use self::calls::{TestCall, TestCalls};
use self::saved::Saved;
use self::trial::Trial;
use crate::input::environment::Environment;
use crate::input::journey::Journey;
use crate::input::needs::Need;
use crate::input::suite::{Files, Suite};
use crate::input::{Invalid, cells};
use crate::judge::{Judgement, Verdict};
use crate::output::console;
use crate::report::{
    self, Declaration, Exit, Folder, NotRun, Repetition, Report, Section, Subject, TrialResult,
    terminal,
};
use crate::run::{self, Session, Setup};
use crate::targets::{self, Credentials, Target};
use crate::transcript::calls::CallLog;
use crate::transcript::{Criteria, Transcript};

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
        let vault = saved::vault(stage.project()).await;
        for audited in join_all(agents.iter().map(|it| self.audit_one(it, &vault))).await {
            report.results.extend(audited.results);
            report.sections.extend(audited.section);
            report.troubles.extend(audited.troubles);
        }
        Ok(())
    }

    async fn audit_one(&self, saved: &Saved, vault: &Result<Vec<Value>, String>) -> Audited {
        let mut audited = Audited::default();
        let revision = match &saved.revision {
            Ok(revision) => revision,
            Err(why) => {
                let blocked = self.not_played(&saved.name, Verdict::Blocked, why.clone());
                audited.results.push(blocked);
                return audited;
            }
        };
        let agent = Agent {
            slug: &saved.slug,
            revision,
            golden: &self.criteria.golden,
        };
        let starts = self
            .try_start(&agent, &saved.name, vault, &mut audited)
            .await;
        let TestCalls {
            calls,
            mut not_tried,
        } = match agent.obstacle() {
            None => TestCalls::for_agent(&agent),
            Some(NotRun { verdict, reason }) => {
                audited
                    .results
                    .push(self.not_played(&saved.name, verdict, reason.clone()));
                TestCalls {
                    calls: Vec::new(),
                    not_tried: vec![reason],
                }
            }
        };
        not_tried.extend(start::not_tried(&agent));

        let mut tried = Vec::new();
        for (number, calls) in (1..).zip(calls.chunks(CALLS_IN_A_CONVERSATION)) {
            let name = match number {
                1 => saved.name.clone(),
                _ => format!("{}+{number}", saved.name),
            };
            match self.try_calls(&agent, &name, calls, &mut audited).await {
                Ok(rows) => tried.extend(rows),
                Err(Invalid(why)) => {
                    audited
                        .results
                        .push(self.not_played(&name, Verdict::Blocked, why))
                }
            }
        }
        audited.section = Some(table::section(&agent, &tried, &starts, &not_tried));
        audited
    }

    /// Whether the agent can start, in words.
    async fn try_start(
        &self,
        agent: &Agent<'_>,
        name: &str,
        vault: &Result<Vec<Value>, String>,
        audited: &mut Audited,
    ) -> String {
        let name = format!("{name}+start");
        let missing = vault
            .as_ref()
            .map(|vault| start::missing_connection(agent, vault));
        let not_played = match missing {
            Ok(Some(slug)) => Some((
                Verdict::Fail,
                format!("its model's connection `{slug}` is not in the vault"),
            )),
            Err(why) if agent.connection().is_some() => {
                Some((Verdict::Blocked, format!("cannot read the vault: {why}")))
            }
            _ if agent.obstacle().is_some() => return "not tried".into(),
            _ => {
                let playing = async {
                    self.play(&start::journey(agent, &name)?, audited, |_, _| ())
                        .await
                };
                playing
                    .await
                    .err()
                    .map(|Invalid(why)| (Verdict::Blocked, why))
            }
        };
        if let Some((verdict, why)) = not_played {
            audited.results.push(self.not_played(&name, verdict, why));
        }
        let result = audited.results.last().expect("one was just added");
        match result.verdict() {
            Verdict::Pass => "yes".into(),
            Verdict::Fail => format!("✗ no: {}", result.why()),
            _ => format!("✗ not known: {}", result.why()),
        }
    }

    async fn try_calls(
        &self,
        agent: &Agent<'_>,
        name: &str,
        calls: &[TestCall<'_>],
        audited: &mut Audited,
    ) -> Result<Vec<table::Tried>, Invalid> {
        let trial = Trial::new(agent, name, calls, &self.criteria.has)?;
        let mut tried = Vec::new();
        let look = |transcript: &Transcript, last: &Judgement| {
            let conversation = transcript.attempts.iter().flatten().next_back();
            let log = CallLog::read(conversation.map_or(&[], |it| &it.exchanges));
            tried.extend(
                trial
                    .rows
                    .into_iter()
                    .map(|row| (row.seen(last, &log), row)),
            );
        };
        self.play(&trial.journey, audited, look).await?;
        Ok(tried)
    }

    /// `look` gets the transcript and its last judgement. The error says why the trial is blocked.
    async fn play(
        &self,
        journey: &Journey,
        audited: &mut Audited,
        look: impl FnOnce(&Transcript, &Judgement),
    ) -> Result<(), Invalid> {
        let _place = self.places.acquire().await;
        let stage = || {
            self.session
                .stage(&self.criteria.cell)
                .map_err(String::from)
        };
        let (transcript, judgements) = stage()?.play(journey, self.criteria.clone()).await;
        // A probe may have found meanwhile that nothing can run.
        stage()?;
        look(
            &transcript,
            judgements.last().expect("a trial has at least one attempt"),
        );

        let subject = self.subject(&journey.name);
        let saved = self.folder.save_transcript(&subject, 1, &transcript);
        audited.troubles.extend(saved.err());
        let mut repetition = Repetition::new(journey, &transcript, judgements);
        // The reports quote the journey's lines as they are saved, without secrets.
        repetition.source = transcript.journey.clone();
        let result = TrialResult {
            subject,
            not_run: None,
            repetitions: vec![repetition],
        };
        terminal::trial_line(&result, &result.repetitions[0]);
        audited.results.push(result);
        Ok(())
    }

    fn subject(&self, name: &str) -> Subject {
        Subject {
            cell: self.criteria.cell.clone(),
            journey: name.to_owned(),
            case: None,
        }
    }

    fn not_played(&self, name: &str, verdict: Verdict, reason: String) -> TrialResult {
        TrialResult::pending(self.subject(name), Some(NotRun { verdict, reason }))
    }
}
