//! Behaves as any Rust test binary: its filters, its list and its output formats.

use std::io::IsTerminal;
use std::panic;
use std::thread::{self, JoinHandle};

use libtest_mimic::{Arguments, ColorSetting, Completion, Failed, FormatSetting};
use tokio::sync::oneshot;

use super::options::Libtest;
use super::{Options, Trial};
use crate::input::environment::Environment;
use crate::judge::Verdict;
use crate::output::console;

const THREAD: &str = "libtest";

/// A trial's name, and its verdict when it has one.
pub type Awaited = (String, oneshot::Receiver<Verdict>);

impl Libtest {
    /// Whether the gate prints its own line for each trial, in place of libtest's output.
    pub fn has_own_lines(&self) -> bool {
        !self.quiet && self.format.unwrap_or_default() == FormatSetting::Pretty
    }

    pub fn set_up_console(&self, environment: &Environment) {
        console::use_colour(match self.color.unwrap_or_default() {
            ColorSetting::Always => true,
            ColorSetting::Never => false,
            ColorSetting::Auto => {
                std::io::stdout().is_terminal() && environment.get("NO_COLOR").is_none()
            }
        });
        if self.format == Some(FormatSetting::Json) {
            console::keep_output_for_data();
        }
    }
}

/// Applies libtest's filters, of which libtest-mimic itself takes only one.
pub fn retain_filtered(trials: &mut Vec<Trial>, options: &Options) {
    let with_filter = |filter: Option<&String>| Arguments {
        filter: filter.cloned(),
        exact: options.libtest.exact,
        skip: options.libtest.skip.clone(),
        ignored: options.libtest.ignored,
        ..Arguments::default()
    };
    let mut filters: Vec<_> = options.filters.iter().map(Some).map(with_filter).collect();
    if filters.is_empty() {
        filters.push(with_filter(None));
    }
    trials.retain(|trial| {
        let test = libtest_mimic::Trial::test(trial.subject().to_string(), || Ok(()));
        let test = test.with_ignored_flag(trial.is_skipped());
        filters.iter().any(|filter| !filter.is_filtered_out(&test))
    });
}

pub fn list(trials: &[Trial]) {
    for trial in trials {
        console::out(&format!("{}: test", trial.subject()));
    }
}

/// Shows each trial as a test that ends when its verdict arrives. The verdicts, and not libtest's
/// count, decide the exit code.
pub fn follow(trials: Vec<Awaited>, options: &Options) -> JoinHandle<()> {
    let libtest = &options.libtest;
    let arguments = Arguments {
        test_threads: Some(options.test_threads.get().min(trials.len())),
        format: libtest.format,
        quiet: libtest.quiet,
        color: libtest.color,
        ..Arguments::default()
    };
    let mut tests = Vec::new();
    for (name, verdict) in trials {
        let wait = move || match verdict.blocking_recv() {
            Ok(Verdict::Pass) => Ok(Completion::Completed),
            Ok(Verdict::Skipped | Verdict::Known) => Ok(Completion::ignored()),
            Ok(Verdict::Blocked | Verdict::Fail) | Err(_) => Err(Failed::without_message()),
        };
        tests.push(libtest_mimic::Trial::ignorable_test(name, wait));
    }
    // libtest-mimic panics when its output is closed, as by `| head`. That is no bug to report.
    let report_panic = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        if thread::current().name() != Some(THREAD) {
            report_panic(panic);
        }
    }));
    let run = move || drop(libtest_mimic::run(&arguments, tests));
    let thread = thread::Builder::new().name(THREAD.into()).spawn(run);
    thread.expect("the operating system allows another thread")
}
