//! A run from its options to its exit code.

use std::collections::BTreeMap;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio_util::sync::CancellationToken;

use super::open_run::OpenRun;
use super::ready_target::Closing;
use super::results::{Ended, Results};
use super::schedule::Phase;
use super::selection::Selection;
use super::signals::{self, REPORT_GRACE};
use super::{Options, Setup, Trial, libtest, schedule};
use crate::input::Invalid;
use crate::input::environment::Environment;
use crate::input::needs::Need;
use crate::judge::Verdict;
use crate::output::{console, secrets};
use crate::report::compare::Comparison;
use crate::report::terminal::Progress;
use crate::report::{self, Exit, Folder, Report};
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
    play(selection, options, environment, Some(rerun), |_, _| ())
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

/// Makes the target ready, plays the trials, takes it down, and publishes. `finish` may add to the
/// report before that.
pub fn play(
    selection: Selection,
    options: Options,
    environment: &Environment,
    rerun: Option<String>,
    finish: impl FnOnce(&mut Report, &Folder),
) -> Result<Exit, Invalid> {
    let report = selection.report(&options, rerun);
    let baseline = options.baseline.as_deref();
    let baseline = baseline.map(super::baseline).transpose()?;
    let (baseline, standards) = baseline.unzip();
    let standards = selection.standards(&options, standards)?;
    let Selection {
        target,
        suite,
        trials,
    } = selection;
    let setup = Setup::for_trials(&target, &options, &trials, environment)?;
    spare_names(&trials, &target);
    let mut _turn = None;
    if environment.is_nextest() {
        let turn = schedule::take_turn_among_processes(&trials);
        _turn = Some(turn.map_err(|error| format!("cannot wait for the other trials: {error}"))?);
    }
    let started = Instant::now();
    let runtime = signals::runtime();
    let stop = signals::stop_on_signal(&runtime);
    let folder = match Folder::create(&options.runs_dir, &report) {
        Ok(folder) => Arc::new(folder),
        Err(why) => {
            console::err(&format!(
                "agenta-gate: BLOCKED before any request: {why}. Choose another with --runs-dir"
            ));
            return Ok(Exit::Blocked);
        }
    };
    let own_lines = options.libtest.has_own_lines();
    let progress = Progress::begin(&report, suite.origin.as_deref(), own_lines);
    let mut results = Results::begin(report, progress, &options);

    let (sender, receiver) = mpsc::unbounded_channel();
    let mut work = pin!(async {
        let open_run = OpenRun {
            ready_target: setup.open(&folder.path.join("logs"), &stop).await,
            declared: target.declared.clone(),
            folder: folder.clone(),
            stop: stop.clone(),
            troubles: Default::default(),
            has_failed: Default::default(),
            options,
            suite,
            standards,
        };
        play_all(open_run, trials, sender).await.close().await
    });
    let closing = runtime.block_on(watch(&mut work, receiver, &mut results, &stop));

    let mut report = results.end();
    report.millis = started.elapsed().as_millis() as u64;
    report.cut_short = stop.is_cancelled();
    if let Some(baseline) = baseline
        && !report.cut_short
    {
        Comparison::between(&baseline, &report).add_to(&mut report);
    }
    finish(&mut report, &folder);
    if let Some(closing) = closing {
        report.conversations = closing.conversations;
        report.troubles.extend(closing.troubles);
        report.notices.extend(closing.notices);
        report::publish(&mut report, &folder, environment);
    } else {
        // Whoever sent the signal will soon kill the process, so the reports come first.
        report::publish(&mut report, &folder, environment);
        let closing = runtime.block_on(&mut work);
        for line in closing.troubles.iter().chain(&closing.notices) {
            console::err(line);
        }
    }
    // A look-up of a name cannot be cancelled, and may hang as the deployment does.
    runtime.shutdown_timeout(Duration::from_secs(1));
    Ok(exit(&report, environment))
}

/// A saved run cannot be read without these, whatever header happens to hold one.
fn spare_names(trials: &[Trial], target: &Target) {
    for trial in trials {
        secrets::spare(&trial.subject().to_string());
    }
    if let Some(release) = &target.declared.release {
        secrets::spare(&release.to_string());
    }
}

/// Collects the results until `work` is done, or until a signal leaves no more time for it.
async fn watch(
    work: impl Future<Output = Closing>,
    mut ended: UnboundedReceiver<Ended>,
    results: &mut Results,
    stop: &CancellationToken,
) -> Option<Closing> {
    let mut work = pin!(signals::within_grace(stop, REPORT_GRACE, work));
    let closing = loop {
        tokio::select! {
            closing = &mut work => break closing,
            Some(trial) = ended.recv() => results.add(trial),
        }
    };
    while let Ok(trial) = ended.try_recv() {
        results.add(trial);
    }
    closing
}

async fn play_all(open_run: OpenRun, trials: Vec<Trial>, ended: UnboundedSender<Ended>) -> OpenRun {
    let open_run = Arc::new(open_run);
    let (mut phases, mut start) = (BTreeMap::<_, Vec<_>>::new(), 0);
    if open_run.declared.has.contains(&Need::Upgrade) {
        phases.insert(Phase::Upgrade, Vec::new());
    }
    for sharing in trials.chunk_by(Trial::shares_conversation_with) {
        let phase = phases.entry(Phase::of(&sharing[0])).or_default();
        phase.push((start, sharing));
        start += sharing.len();
    }
    let play = |(start, sharing): (usize, &[Trial]), slot| {
        let (open_run, ended, sharing) = (open_run.clone(), ended.clone(), sharing.to_vec());
        async move {
            for (index, result) in (start..).zip(open_run.play(&sharing, slot).await) {
                let _ = ended.send(Ended {
                    index,
                    result,
                    conversations: open_run.ready_target.conversations(),
                });
            }
        }
    };
    for (phase, trials) in phases {
        if phase == Phase::Ordinary {
            let needs_room = |(_, sharing): &(_, &[Trial])| schedule::needs_room(&sharing[0]);
            schedule::run_all(open_run.options.test_threads, trials, needs_room, play).await;
        } else {
            schedule::run_group(&open_run.ready_target, trials, play).await;
        }
        if let (Phase::Upgrade, Some(test_project)) = (phase, &open_run.ready_target.test_project) {
            test_project
                .operator
                .finish_upgrade(test_project.client())
                .await;
        }
    }
    Arc::into_inner(open_run).expect("every trial has ended")
}

fn exit(report: &Report, environment: &Environment) -> Exit {
    // nextest gives each trial a process, so a known failure has no pass beside it.
    let only_known = report.count(Verdict::Known) == report.results.len();
    if environment.is_nextest()
        && only_known
        && report.is_untroubled()
        && report.verdict() != Verdict::Fail
    {
        return Exit::Passed;
    }
    report.exit()
}
