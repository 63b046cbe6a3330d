//! Runs the planned trials on libtest-mimic's threads, and closes the run.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use libtest_mimic::{Arguments, ColorSetting, Completion, Failed, FormatSetting};
use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;

use super::{Options, Session, Setup, Stage, Trial, signals, trials};
use crate::input::Invalid;
use crate::input::environment::Environment;
use crate::input::snapshots;
use crate::input::suite::{self, Suite};
use crate::judge::{Judgement, Verdict};
use crate::output::{self, console};
use crate::report::{self, Exit, Folder, NotRun, Repetition, Report, TrialResult, terminal};
use crate::table;
use crate::targets::{Declared, Target};

/// What the trials share.
struct Shared {
    options: Options,
    suite: Suite,
    declared: Declared,
    session: Session,
    folder: Folder,
    runtime: Handle,
    stop: CancellationToken,
    progress: terminal::Progress,
    /// By the trial's place in the plan. It starts as the outcome of a trial that never ran.
    outcomes: Mutex<Vec<TrialResult>>,
    troubles: Mutex<Vec<String>>,
}

/// `rerun` is this command without the flags that choose trials.
pub fn run(options: Options, environment: &Environment, rerun: String) -> Result<Exit, Invalid> {
    let target = Target::choose(&options.target, &environment.names())?;
    let mut suite = Suite::load(&options.files)?;
    if options.table {
        suite.journeys.extend(suite::parse_all(table::sources(
            &suite.golden,
            &target.declared.has,
        )?)?);
    }
    let mut trials = trials::select(&suite, &target.declared, &options)?;
    retain_filtered(&mut trials, &options);
    if options.libtest.list {
        let lines = trials
            .iter()
            .map(|trial| format!("{}: test", trial.subject()));
        lines.for_each(|line| console::out(&line));
        return Ok(Exit::Passed);
    }
    if trials.is_empty() {
        // `cargo test some_unit_test` runs this harness too.
        console::out(&format!(
            "agenta-gate: no trial matches, so nothing was tested on {}",
            target.declared.label
        ));
        return Ok(if target.implicit {
            Exit::Passed
        } else {
            Exit::Blocked
        });
    }
    for trial in trials.iter().filter(|trial| trial.not_run.is_none()) {
        trial.criteria(&suite, &target.declared, &options)?;
    }
    let mut setup = Setup::for_trials(&target, &options, &trials, environment)?;
    // With a process for each trial, probes would double the conversations.
    let under_nextest = environment.is_nextest();
    setup.probes &= !under_nextest;
    if under_nextest {
        target.allow_a_process_per_trial()?;
    }
    console::use_colour(match options.libtest.color.unwrap_or_default() {
        ColorSetting::Auto => {
            std::io::stdout().is_terminal() && environment.get("NO_COLOR").is_none()
        }
        setting => setting == ColorSetting::Always,
    });

    let (runtime, started) = (signals::runtime(), Instant::now());
    let stop = signals::stop_on_signal(&runtime);
    let outcomes = trials
        .iter()
        .map(|trial| TrialResult::pending(trial.subject(), trial.not_run.clone()));
    let mut report = Report::new(
        &target.declared.label,
        options.repeat,
        outcomes.collect(),
        rerun,
    );
    let folder = match Folder::create(&options.runs_dir, &report) {
        Ok(folder) => folder,
        Err(why) => {
            console::err(&format!(
                "agenta-gate: BLOCKED before any request: {why}. Choose another with --runs-dir"
            ));
            return Ok(Exit::Blocked);
        }
    };
    let own_lines = !options.libtest.quiet
        && options.libtest.format.unwrap_or_default() == FormatSetting::Pretty;
    let progress = terminal::Progress::begin(&report, suite.origin.as_deref(), own_lines);
    let session = runtime.block_on(setup.open(&folder.path.join("logs"), &stop));
    let shared = Arc::new(Shared {
        outcomes: Mutex::new(std::mem::take(&mut report.outcomes)),
        troubles: Mutex::default(),
        declared: target.declared.clone(),
        runtime: runtime.handle().clone(),
        options: options.clone(),
        suite,
        session,
        folder,
        stop,
        progress,
    });
    run_on_threads(&shared, trials, own_lines);

    let Shared {
        mut session,
        folder,
        stop,
        outcomes,
        troubles,
        ..
    } = Arc::into_inner(shared).expect("every trial has ended");
    report.outcomes = outcomes
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner);
    report.troubles = troubles
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner);
    let closing = runtime.block_on(session.close(report.count(Verdict::Fail) > 0));
    report.troubles.extend(closing.troubles);
    report.notices = closing.notices;
    report.conversations = closing.conversations;
    report.millis = started.elapsed().as_millis() as u64;
    report.cut_short = stop.is_cancelled();
    report::publish(&mut report, &folder, environment);
    let only_known =
        report.count(Verdict::Known) == report.outcomes.len() && report.is_untroubled();
    Ok(if under_nextest && only_known {
        Exit::Passed
    } else {
        report.exit()
    })
}

/// libtest's filters, of which libtest-mimic itself takes only one.
fn retain_filtered(trials: &mut Vec<Trial>, options: &Options) {
    let super::options::Libtest {
        exact,
        skip,
        ignored,
        ..
    } = options.libtest.clone();
    let any = Arguments {
        exact,
        skip,
        ignored,
        ..Arguments::default()
    };
    let mut filters: Vec<_> = (options.filters.iter().cloned())
        .map(|filter| Arguments {
            filter: Some(filter),
            ..any.clone()
        })
        .collect();
    if filters.is_empty() {
        filters.push(any);
    }
    trials.retain(|trial| {
        let test = libtest_mimic::Trial::test(trial.subject().to_string(), || Ok(()));
        let test = test.with_ignored_flag(trial.is_skipped());
        filters.iter().any(|filter| !filter.is_filtered_out(&test))
    });
}

fn run_on_threads(shared: &Arc<Shared>, trials: Vec<Trial>, own_lines: bool) {
    let libtest = &shared.options.libtest;
    let arguments = Arguments {
        test_threads: Some(shared.options.test_threads.get().min(trials.len())),
        format: libtest.format,
        quiet: libtest.quiet || own_lines,
        color: libtest.color,
        // libtest has no word for `known` or `blocked`, and panics when its output is closed.
        logfile: own_lines.then(|| "/dev/null".into()),
        ..Arguments::default()
    };
    let tests = trials.into_iter().enumerate().map(|(index, trial)| {
        let shared = shared.clone();
        libtest_mimic::Trial::ignorable_test(trial.subject().to_string(), move || {
            // As a task, it runs beside its connections and wakes no thread for each chunk.
            let own = shared.clone();
            let task = shared
                .runtime
                .spawn(async move { own.outcome(&trial).await });
            let outcome = shared.runtime.block_on(task)?;
            shared.progress.finished(&outcome);
            let completion = match outcome.verdict() {
                Verdict::Pass => Ok(Completion::Completed),
                Verdict::Skipped | Verdict::Known => Ok(Completion::ignored()),
                Verdict::Blocked | Verdict::Fail => Err(Failed::without_message()),
            };
            shared
                .outcomes
                .lock()
                .unwrap_or_else(PoisonError::into_inner)[index] = outcome;
            completion
        })
    });
    let tests = tests.collect();
    // The outcomes, not libtest's count, decide the exit code. A trial that panics stays blocked.
    let _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        libtest_mimic::run(&arguments, tests)
    }));
    console::progress("");
}

impl Shared {
    async fn outcome(&self, trial: &Trial) -> TrialResult {
        let mut outcome = TrialResult {
            subject: trial.subject(),
            not_run: trial.not_run.clone(),
            played: Vec::new(),
        };
        for repetition in (1..=self.options.repeat).filter(|_| trial.not_run.is_none()) {
            let played = match self.session.stage(&trial.cell) {
                Ok(_) if self.stop.is_cancelled() => Err("the run was interrupted".to_owned()),
                Ok(stage) => self.play(stage, trial, repetition).await,
                Err(why) => Err(why.to_owned()),
            };
            match played {
                Ok(played) => outcome.played.push(played),
                Err(reason) => {
                    outcome.not_run = Some(NotRun {
                        verdict: Verdict::Blocked,
                        reason,
                    })
                }
            }
        }
        outcome.played.shrink_to_fit();
        outcome
    }

    async fn play(
        &self,
        stage: &Stage,
        trial: &Trial,
        repetition: u16,
    ) -> Result<Repetition, String> {
        let criteria = trial
            .criteria(&self.suite, &self.declared, &self.options)
            .map_err(|error| error.0)?;
        self.session.loss(false).await.map_or(Ok(()), Err)?;
        let (transcript, judgements) = stage.play(&trial.journey, criteria).await;
        let suspected = judgements
            .last()
            .is_some_and(|last| last.verdict != Verdict::Pass);
        self.session.loss(suspected).await.map_or(Ok(()), Err)?;
        let saved = self
            .folder
            .save_transcript(&trial.subject(), repetition, &transcript);
        let offered = judgements
            .last()
            .map(|last| self.offer_snapshots(trial, last));
        let failures = [saved.err(), offered.and_then(Result::err)]
            .into_iter()
            .flatten();
        self.troubles
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .extend(failures);
        Ok(Repetition::new(&trial.journey, &transcript, judgements))
    }

    /// Leaves a `.snap.new` beside each snapshot that differs, and none beside one that matches.
    fn offer_snapshots(&self, trial: &Trial, judgement: &Judgement) -> Result<(), String> {
        // The built-in snapshots cannot be replaced, so theirs go with the reports.
        let fallback = || self.folder.path.join("snapshots");
        let folder: PathBuf = self.suite.snapshots.clone().unwrap_or_else(fallback);
        for (view, new) in &judgement.snapshots {
            let pending: &Path =
                &folder.join(view.file(trial.cell.harness, &trial.journey) + ".new");
            match new {
                Some(new) => output::write(pending, &snapshots::file_text(*view, new))?,
                None => drop(std::fs::remove_file(pending)),
            }
        }
        Ok(())
    }
}
