//! A run from its options to its exit code.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use tokio::runtime::Runtime;
use tokio::sync::oneshot;

use super::player::Player;
use super::selection::Selection;
use super::{Options, Setup, Trial, libtest, schedule, signals};
use crate::input::Invalid;
use crate::input::environment::Environment;
use crate::judge::Verdict;
use crate::output::console;
use crate::report::terminal::Progress;
use crate::report::{self, Exit, Folder, Report, TrialResult};
use crate::targets::Target;

/// `rerun` is this command without the flags that choose trials.
pub fn run(options: Options, environment: &Environment, rerun: String) -> Result<Exit, Invalid> {
    let selection = Selection::read(&options, environment)?;
    if options.libtest.list {
        libtest::list(&selection.trials);
        return Ok(Exit::Passed);
    }
    options.libtest.set_up_console(environment);
    if selection.trials.is_empty() {
        return Ok(nothing_to_run(&selection.target));
    }
    selection.check_criteria(&options)?;

    let mut pending = Vec::new();
    for trial in &selection.trials {
        pending.push(TrialResult::pending(trial.subject(), trial.not_run.clone()));
    }
    let label = &selection.target.declared.label;
    let report = Report::new(label, options.repeat, pending, rerun);
    execute(selection, report, options, environment)
}

fn nothing_to_run(target: &Target) -> Exit {
    console::out(&format!(
        "agenta-gate: no trial matches, so nothing was tested on {}",
        target.declared.label
    ));
    // `cargo test some_unit_test` runs this harness too.
    if target.implicit {
        return Exit::Passed;
    }
    Exit::Blocked
}

/// Opens the session, plays the trials into `report`, closes the session, and publishes.
fn execute(
    selection: Selection,
    mut report: Report,
    options: Options,
    environment: &Environment,
) -> Result<Exit, Invalid> {
    let Selection {
        target,
        suite,
        trials,
    } = selection;
    let setup = Setup::for_trials(&target, &options, &trials, environment)?;
    let started = Instant::now();
    let runtime = signals::runtime();
    let stop = signals::stop_on_signal(&runtime);
    let folder = match Folder::create(&options.runs_dir, &report) {
        Ok(folder) => folder,
        Err(why) => {
            console::err(&format!(
                "agenta-gate: BLOCKED before any request: {why}. Choose another with --runs-dir"
            ));
            return Ok(Exit::Blocked);
        }
    };
    report.notices.clone_from(&suite.notices);
    let own_lines = options.libtest.has_own_lines();
    let progress = Progress::begin(&report, suite.origin.as_deref(), own_lines);
    let session = runtime.block_on(setup.open(&folder.path.join("logs"), &stop));
    let player = Arc::new(Player {
        declared: target.declared.clone(),
        troubles: Mutex::default(),
        options,
        suite,
        session,
        folder,
        stop,
    });

    for (index, result) in play_all(&runtime, &player, trials, progress) {
        report.outcomes[index] = result;
    }

    let mut player = Arc::into_inner(player).expect("every trial has ended");
    runtime.block_on(close(&mut player, &mut report));
    report.millis = started.elapsed().as_millis() as u64;
    report::publish(&mut report, &player.folder, environment);
    Ok(exit(&report, environment))
}

/// The result of each trial that ended, with its index in `trials`.
fn play_all(
    runtime: &Runtime,
    player: &Arc<Player>,
    trials: Vec<Trial>,
    progress: Progress,
) -> Vec<(usize, TrialResult)> {
    let (mut together, mut alone, mut awaited) = (Vec::new(), Vec::new(), Vec::new());
    for (index, trial) in trials.into_iter().enumerate() {
        let (verdict, receiver) = oneshot::channel();
        awaited.push((trial.subject().to_string(), receiver));
        if trial.runs_alone {
            alone.push((index, trial, verdict));
        } else {
            together.push((index, trial, verdict));
        }
    }

    let (results, ended) = std::sync::mpsc::channel();
    let (shared, progress) = (player.clone(), Arc::new(progress));
    let jobs = player.options.test_threads;
    let play = move |(index, trial, verdict): (usize, Trial, oneshot::Sender<_>), place| {
        let (results, progress, player) = (results.clone(), progress.clone(), shared.clone());
        async move {
            let result = player.play(&trial, place).await;
            progress.finished(&result);
            let _ = verdict.send(result.verdict());
            let _ = results.send((index, result));
        }
    };
    let playing = runtime.spawn(schedule::run_all(jobs, together, alone, play));
    let _ = libtest::follow(awaited, &player.options).join();
    let _ = runtime.block_on(playing);
    console::progress("");
    ended.try_iter().collect()
}

async fn close(player: &mut Player, report: &mut Report) {
    let failed = report.count(Verdict::Fail) > 0;
    let closing = player.session.close(failed).await;
    let troubles = player.troubles.get_mut();
    report
        .troubles
        .append(troubles.unwrap_or_else(PoisonError::into_inner));
    report.troubles.extend(closing.troubles);
    report.notices.extend(closing.notices);
    report.conversations = closing.conversations;
    report.cut_short = player.stop.is_cancelled();
}

fn exit(report: &Report, environment: &Environment) -> Exit {
    // nextest gives each trial a process, so a known failure has no pass beside it.
    let only_known = report.count(Verdict::Known) == report.outcomes.len();
    if environment.is_nextest() && only_known && report.is_untroubled() {
        return Exit::Passed;
    }
    report.exit()
}
