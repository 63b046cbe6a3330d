//! Reads flags over variables over an env file.

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args, Command};

use crate::input::Invalid;
use crate::input::environment::Environment;
use crate::output::escape;
use crate::{run, targets};

const ENV_FILE: &str = "env_file";
const ENV_FILE_VARIABLE: &str = "GATE_ENV_FILE";

/// A run that passed over one of these would test something other than what was meant.
const GONE: [(&str, &str); 11] = [
    ("GATE_API_IMAGE", "set GATE_IMAGE to api=IMAGE"),
    ("GATE_SERVICES_IMAGE", "set GATE_IMAGE to services=IMAGE"),
    ("GATE_RUNNER_IMAGE", "set GATE_IMAGE to runner=IMAGE"),
    ("GATE_POSTGRES_IMAGE", "set GATE_IMAGE to postgres=IMAGE"),
    ("GATE_REDIS_IMAGE", "set GATE_IMAGE to redis=IMAGE"),
    ("GATE_STORE_IMAGE", "set GATE_IMAGE to store=IMAGE"),
    ("GATE_PROFILE", "set GATE_TAGGED"),
    ("GATE_WITNESS_WAIT", "set GATE_STORE_SETTLE"),
    ("GATE_KEY", "set GATE_CERT to FILE,KEY_FILE"),
    ("GATE_CELLS", "name that file ./cells.yaml"),
    ("GATE_ADD_KNOWN", "name that file ./known-failures.yaml"),
];

pub struct Parsed {
    pub matches: ArgMatches,
    pub environment: Environment,
    command: Command,
}

pub fn parse(command: Command) -> Result<Parsed, Invalid> {
    let env_file = Arg::new(ENV_FILE)
        .long("env-file")
        .env(ENV_FILE_VARIABLE)
        .value_name("FILE")
        .value_parser(clap::value_parser!(PathBuf))
        .help("A file of NAME=value lines. The process's own variables win over it")
        .help_heading("Files")
        .global(true);
    let command = command.arg(env_file);

    let early = with_variables(command.clone(), &Environment::load(None)?).ignore_errors(true);
    let early = early.try_get_matches().unwrap_or_default();
    let file = early.try_get_one::<PathBuf>(ENV_FILE).ok().flatten();
    let environment = Environment::load(file.map(PathBuf::as_path))?;
    for (name, step) in GONE {
        if environment.get(name).is_some_and(|value| !value.is_empty()) {
            return Err(format!("{name} is no longer read; {step}").into());
        }
    }
    let command = with_variables(command, &environment);
    let matches = command.clone().try_get_matches().map_err(|error| {
        let is_bare = error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand;
        if is_bare || !error.use_stderr() {
            error.exit();
        }
        let message = error.to_string();
        message.trim_start_matches("error: ").trim_end().to_owned()
    })?;
    Ok(Parsed {
        matches,
        environment,
        command,
    })
}

/// Makes the env file's values defaults, and keeps every value out of the help.
fn with_variables(command: Command, environment: &Environment) -> Command {
    let command = command.mut_args(|arg| with_variable(arg, environment));
    command.mut_subcommands(|inner| with_variables(inner, environment))
}

fn with_variable(mut arg: Arg, environment: &Environment) -> Arg {
    if arg.get_id() == "test_threads"
        && let Some(threads) = environment.get("RUST_TEST_THREADS")
        && !threads.is_empty()
    {
        arg = arg.default_value(threads.to_owned());
    }
    let Some((name, value)) = variable(&arg, environment) else {
        return arg.hide_env_values(true);
    };
    // An empty variable is an unset one, but an empty base is a lost one.
    if value.is_empty() && name != "AGENTA_BASE" {
        return arg.env(None);
    }
    if std::env::var_os(name).is_some_and(|own| !own.is_empty()) {
        return arg.hide_env_values(true);
    }
    let takes_values = arg.get_action().takes_values();
    arg.env(None)
        .required(false)
        .default_value(value.to_owned())
        .hide_default_value(takes_values)
}

/// The name and the value of the variable behind `arg`, if it is set.
fn variable<'a>(arg: &Arg, environment: &'a Environment) -> Option<(String, &'a str)> {
    let name = arg.get_env()?.to_str()?;
    Some((name.to_owned(), environment.get(name)?))
}

impl Parsed {
    /// `start` and the flags that were given, less the keys and those that choose trials. The
    /// target is spelt out even where variables named it, since another shell will lack them.
    pub fn rerun(&self, start: &str) -> String {
        let (mut command, mut matches) = (&self.command, &self.matches);
        if let Some((name, inner)) = self.matches.subcommand() {
            command = self.command.find_subcommand(name).unwrap_or(command);
            matches = inner;
        }
        let mut words = vec![start.to_owned()];
        if !matches.contains_id("target") {
            let has_base = matches.contains_id("base");
            let kind = if has_base { "live" } else { "reference" };
            words.push(format!("--target={kind}"));
        }

        let of_target = targets::Options::augment_args(Command::new("target"));
        for arg in command.get_arguments() {
            let id = arg.get_id().as_str();
            let is_left_out = targets::Options::SECRET.contains(&id)
                || run::Options::SELECTING.contains(&id)
                || id == ENV_FILE
                || arg.is_hide_set();
            let is_given = matches.value_source(id) == Some(ValueSource::CommandLine);
            let is_inherited = of_target
                .get_arguments()
                .filter(|own| own.get_id() == id)
                .filter_map(|own| variable(own, &self.environment))
                .any(|(_, value)| !value.is_empty());
            if !is_left_out && (is_given || is_inherited) {
                words.extend(flags(arg, matches));
            }
        }
        if let Some(file) = self.matches.get_one::<PathBuf>(ENV_FILE) {
            words.push(escape::shell(&format!("--env-file={}", file.display())));
        }
        words.join(" ")
    }
}

/// The words of a shell command that give `arg` its present value.
fn flags(arg: &Arg, matches: &ArgMatches) -> Vec<String> {
    let (id, mut words) = (arg.get_id().as_str(), Vec::new());
    let Some(flag) = arg.get_long() else {
        return words;
    };
    if !arg.get_action().takes_values() {
        if matches.get_flag(id) {
            words.push(format!("--{flag}"));
        }
        return words;
    }
    for value in matches.get_raw(id).into_iter().flatten() {
        let mut value = value.display().to_string();
        // A page's URL may carry a token behind its `?`.
        if id == "base" {
            value = targets::address::base(&value).unwrap_or_default();
        }
        words.push(escape::shell(&format!("--{flag}={value}")));
    }
    words
}
