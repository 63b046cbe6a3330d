//! Reads flags over variables over an env file.

use std::path::PathBuf;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command};

use crate::input::Invalid;
use crate::input::environment::Environment;
use crate::output::escape;
use crate::{run, targets};

const ENV_FILE: &str = "env_file";
const ENV_FILE_VARIABLE: &str = "GATE_ENV_FILE";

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
        .help_heading("Options")
        .global(true);
    let command = command.arg(env_file);

    let early = with_variables(command.clone(), &Environment::load(None)?).ignore_errors(true);
    let early = early.try_get_matches().unwrap_or_default();
    let file = early.try_get_one::<PathBuf>(ENV_FILE).ok().flatten();
    let environment = Environment::load(file.map(PathBuf::as_path))?;
    let command = with_variables(command, &environment);
    match command.clone().try_get_matches() {
        Ok(matches) => Ok(Parsed {
            matches,
            environment,
            command,
        }),
        Err(error)
            if error.kind() == clap::error::ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand =>
        {
            error.exit()
        }
        Err(error) if error.use_stderr() => Err(error
            .to_string()
            .trim_start_matches("error: ")
            .trim_end()
            .into()),
        Err(help) => help.exit(),
    }
}

/// Makes the env file's values defaults, and keeps every value out of the help.
fn with_variables(command: Command, environment: &Environment) -> Command {
    let command = command.mut_args(|arg| {
        let name = arg
            .get_env()
            .and_then(|name| name.to_str())
            .map(str::to_owned);
        match name
            .as_deref()
            .and_then(|name| Some((name, environment.get(name)?)))
        {
            // An empty variable is an unset one, but an empty base is a lost one.
            Some((name, "")) if name != "AGENTA_BASE" => arg.env(None),
            Some((name, value)) if std::env::var_os(name).is_none_or(|own| own.is_empty()) => {
                let takes_values = arg.get_action().takes_values();
                let arg = arg
                    .env(None)
                    .required(false)
                    .default_value(value.to_owned());
                arg.hide_default_value(takes_values)
            }
            _ => arg.hide_env_values(true),
        }
    });
    command.mut_subcommands(|inner| with_variables(inner, environment))
}

impl Parsed {
    /// `start` and the flags that were given, less the keys and those that choose trials.
    pub fn rerun(&self, start: &str) -> String {
        let inner = self
            .matches
            .subcommand()
            .and_then(|(name, matches)| Some((self.command.find_subcommand(name)?, matches)));
        let (command, matches) = inner.unwrap_or((&self.command, &self.matches));
        let env_file = self
            .command
            .get_arguments()
            .filter(|arg| inner.is_some() && arg.get_id() == ENV_FILE);
        let mut words = vec![start.to_owned()];
        for arg in command.get_arguments().chain(env_file) {
            let id = arg.get_id().as_str();
            let left_out =
                targets::Options::SECRET.contains(&id) || run::Options::SELECTING.contains(&id);
            let given = matches.value_source(id) == Some(ValueSource::CommandLine);
            match arg
                .get_long()
                .filter(|_| given && !left_out && !arg.is_hide_set())
            {
                Some(flag) if arg.get_action().takes_values() => {
                    let values = matches.get_raw(id).into_iter().flatten();
                    words.extend(
                        values.map(|it| escape::shell(&format!("--{flag}={}", it.display()))),
                    );
                }
                Some(flag) => words.push(format!("--{flag}")),
                None => {}
            }
        }
        words.join(" ")
    }
}
