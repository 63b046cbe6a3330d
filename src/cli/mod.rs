//! The command line, of the binary and of a `cargo test` harness.

mod accept;
mod arguments;
mod compare;
mod files;
mod import;
mod serve;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::input::{Invalid, journey};
use crate::output::console;
use crate::report::Exit;
use crate::{prove, run};

#[derive(Parser)]
#[command(name = "agenta-gate", version, about, long_about = None)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the journeys against a deployment, or against the reference stack
    Run(Box<run::Options>),
    /// Check journey files, with no network
    Lint(files::Lint),
    /// Write the built-in journeys, known failures and golden table out for editing
    Init(files::Init),
    /// Print the JSON Schema of a journey file
    Schema,
    /// Judge a saved run again
    Replay(run::Replay),
    /// Say what changed between two saved runs
    Compare(compare::Compare),
    /// Add the known failures that excuse a saved run's failures
    Accept(accept::Accept),
    /// Check that a project's saved agents still allow, ask and deny what they were saved to
    Audit(Box<prove::audit::Options>),
    /// Write a journey that takes the steps of a stored session
    Import(Box<import::Import>),
    /// Change passing transcripts, and list the checks that no change makes fail
    Mutate(prove::mutate::Options),
    /// Try generated sessions and rule sets, and write each finding out as a journey
    Explore(Box<prove::explore::Options>),
    /// Write coverage.md: the journeys behind each claim, and those that catch each fault
    Coverage(prove::coverage::Options),
    /// Keep a stack up, and print the variables that point a run at it
    Serve(Box<serve::Serve>),
    /// Serve the scripted model
    Model(serve::Model),
    /// Pass a deployment's runner traffic through, so that a run can check /run
    Tap(serve::Tap),
}

pub fn main() -> ExitCode {
    finish(|| {
        let parsed = arguments::parse(Cli::command())?;
        let cli = Cli::from_arg_matches(&parsed.matches).map_err(|error| error.to_string())?;
        match cli.command {
            Command::Run(options) => run::run(
                *options,
                &parsed.environment,
                parsed.rerun("agenta-gate run"),
            ),
            Command::Lint(options) => files::lint(options),
            Command::Init(options) => files::init(&options),
            Command::Schema => {
                console::out(&journey::schema());
                Ok(Exit::Passed)
            }
            Command::Replay(options) => run::replay(&options),
            Command::Compare(options) => compare::compare(&options, &parsed.environment),
            Command::Accept(options) => accept::accept(&options),
            Command::Audit(options) => prove::audit::audit(*options, &parsed.environment),
            Command::Import(options) => import::import(&options, &parsed.environment),
            Command::Mutate(options) => prove::mutate::mutate(&options),
            Command::Explore(options) => prove::explore::explore(&options, &parsed.environment),
            Command::Coverage(options) => prove::coverage::coverage(&options),
            Command::Serve(options) => serve::serve(*options),
            Command::Model(options) => serve::model(&options),
            Command::Tap(options) => serve::tap(&options),
        }
    })
}

pub fn harness() -> ExitCode {
    finish(|| {
        let command = run::Options::augment_args(clap::Command::new("journeys"));
        let parsed = arguments::parse(command.about("Runs agenta-gate's journeys"))?;
        let options =
            run::Options::from_arg_matches(&parsed.matches).map_err(|error| error.to_string())?;
        // cargo names the binary after its test target, with a hash behind it.
        let binary = PathBuf::from(std::env::args_os().next().unwrap_or_default());
        let name = binary
            .file_name()
            .and_then(|name| name.to_str()?.rsplit_once('-'));
        let command = format!(
            "cargo test --test {} --",
            name.map_or("journeys", |(name, _)| name)
        );
        run::run(options, &parsed.environment, parsed.rerun(&command))
    })
}

fn finish(command: impl FnOnce() -> Result<Exit, Invalid>) -> ExitCode {
    // A panic's message is an output like any other, and may quote a server.
    std::panic::set_hook(Box::new(|panic| {
        console::err(&format!("agenta-gate has a bug: {panic}"))
    }));
    let exit = command().unwrap_or_else(|Invalid(message)| {
        console::err(&format!("error: {message}"));
        Exit::Invalid
    });
    ExitCode::from(exit as u8)
}
