//! The options of `run`, which are also those of `cargo test --test journeys --`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::builder::{BoolishValueParser, PossibleValue, PossibleValuesParser};
use clap::{Arg, Args, Command, FromArgMatches, ValueEnum};
use libtest_mimic::{ColorSetting, FormatSetting};

use crate::drive::waits::Waits;
use crate::input::needs::{Need, Needs};
use crate::input::suite::Files;
use crate::targets;

/// The flags that most runs need, in the order in which `--help` opens with them.
const COMMON: [&str; 10] = [
    "base",
    "auth_key",
    "model_url",
    "model_key",
    "provider_key_var",
    "release",
    "has",
    "only",
    "tagged",
    "test_threads",
];

#[derive(Clone, clap::Args)]
#[group(id = "run-options")]
#[command(next_help_heading = "Trials", mut_args = put_common_first)]
pub struct Options {
    /// Run only the trials whose names contain one of these
    #[arg(value_name = "FILTER")]
    pub filters: Vec<String>,
    /// Run only this journey, or journey::case
    #[arg(long, env = "GATE_ONLY", value_delimiter = ',', value_name = "JOURNEY")]
    pub only: Vec<String>,
    /// Run only the journeys with one of these tags. `smoke` has those that reach the most in a quarter of the time
    #[arg(
        long,
        visible_alias = "profile",
        env = "GATE_TAGGED",
        value_delimiter = ',',
        value_name = "TAG"
    )]
    pub tagged: Vec<String>,
    /// Run only what failed or was blocked in this earlier run
    #[arg(long, env = "GATE_RERUN", value_name = "RUN_DIR")]
    pub rerun: Option<PathBuf>,
    /// Compare with this earlier run in place of the snapshots, and say what changed
    #[arg(long, env = "GATE_BASELINE", value_name = "RUN_DIR")]
    pub baseline: Option<PathBuf>,
    /// Run on this cell [default: scripted if there is a scripted model, else C3]
    #[arg(long, env = "GATE_CELL", value_delimiter = ',')]
    pub cell: Vec<String>,
    /// Run on every cell
    #[arg(long, env = "GATE_ALL", value_parser = BoolishValueParser::new())]
    pub all: bool,
    /// The vault connection of the cells with a custom provider
    #[arg(long, env = "GATE_CUSTOM_SLUG", value_name = "SLUG")]
    pub custom_slug: Option<String>,
    /// Replace the real model of the selected cells
    #[arg(long, env = "GATE_MODEL")]
    pub model: Option<String>,
    /// The variable whose provider key is stored in a throw-away project
    #[arg(
        long,
        env = "GATE_PROVIDER_KEY_VAR",
        value_delimiter = ',',
        value_name = "[PROVIDER=]NAME"
    )]
    pub provider_key_var: Vec<String>,
    /// Start no further attempt on a real model once the run has used this many tokens
    #[arg(
        long,
        env = "GATE_MAX_TOKENS",
        default_value = "5000000",
        value_name = "N"
    )]
    pub max_tokens: u64,
    /// How journeys talk to the agent, unless they name one client [default: history]
    #[arg(long, env = "GATE_CLIENT")]
    pub client: Option<crate::input::journey::Client>,
    /// Also check the full table of permission decisions
    #[arg(long, env = "GATE_TABLE", value_parser = BoolishValueParser::new())]
    pub table: bool,
    /// Block what would be skipped or not checked for lack of this
    #[arg(long, env = "GATE_REQUIRE", value_delimiter = ',', num_args = 0..=1,
        default_missing_value = "all", value_name = "NEED", value_parser = one_or_all::<Need>())]
    require: Vec<String>,
    /// Fail a trial whose known failure no longer happens, or that has drifted from its snapshot
    #[arg(long, env = "GATE_STRICT", value_parser = BoolishValueParser::new())]
    pub strict: bool,
    /// Compare no snapshot. The verdict says so
    #[arg(long, env = "GATE_SKIP_PAYLOADS", value_parser = BoolishValueParser::new())]
    pub skip_payloads: bool,
    /// Run each trial this many times, and give its pass rate
    #[arg(long, env = "GATE_REPEAT", default_value = "1", value_name = "N",
        value_parser = clap::value_parser!(u16).range(1..=1000))]
    pub repeat: u16,
    /// After a failure, keep the throw-away account and the failed sessions, to open their traces
    #[arg(long, env = "GATE_KEEP_ON_FAILURE", value_parser = BoolishValueParser::new())]
    pub keep_on_failure: bool,
    /// How many trials talk at once. RUST_TEST_THREADS replaces the default
    #[arg(
        long,
        visible_alias = "jobs",
        env = "GATE_JOBS",
        default_value = "6",
        value_name = "N"
    )]
    pub test_threads: NonZeroUsize,
    /// Where each run gets a folder for its reports
    #[arg(
        long,
        env = "AGENTA_QA_RUNS_DIR",
        default_value = "gate-runs",
        value_name = "DIR"
    )]
    pub runs_dir: PathBuf,

    #[command(flatten)]
    pub waits: Waits,
    #[command(flatten)]
    pub files: Files,
    #[command(flatten)]
    pub target: targets::Options,
    #[command(flatten)]
    pub witnesses: super::witnesses::Options,
    #[command(flatten)]
    pub libtest: Libtest,
}

/// The flags that cargo, nextest and editors pass to any test binary.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "As in any Rust test")]
pub struct Libtest {
    /// List the trials, and start nothing
    #[arg(long)]
    pub list: bool,
    /// Filters match whole names
    #[arg(long)]
    pub exact: bool,
    /// Leave out the trials whose names contain this
    #[arg(long, env = "GATE_SKIP", value_delimiter = ',', value_name = "FILTER")]
    pub skip: Vec<String>,
    /// Only the skipped trials, which stay skipped
    #[arg(long)]
    pub ignored: bool,
    /// libtest's own output, in place of the gate's line for each trial
    #[arg(long, hide_possible_values = true, value_name = "pretty|terse|json")]
    pub format: Option<FormatSetting>,
    /// The same as --format terse
    #[arg(short, long)]
    pub quiet: bool,
    /// When to use colour
    #[arg(long, hide_possible_values = true, value_name = "auto|always|never")]
    pub color: Option<ColorSetting>,
    #[arg(long, hide = true, aliases = ["no-capture", "show-output", "include-ignored", "test"],
        action = clap::ArgAction::Count)]
    nocapture: u8,
    #[arg(short = 'Z', hide = true)]
    unstable: Option<String>,
}

impl Options {
    /// The flags that choose trials, which a command that reruns one trial leaves out.
    pub const SELECTING: [&str; 11] = [
        "filters", "only", "tagged", "cell", "all", "exact", "skip", "ignored", "repeat", "rerun",
        "baseline",
    ];

    /// These flags and the defaults, whatever the variables say, for a command that makes trials.
    pub fn of_flags(flags: &[&str]) -> Self {
        let command = Self::augment_args(Command::new("run").no_binary_name(true));
        let matches = command
            .mut_args(|arg| arg.env(None))
            .get_matches_from(flags);
        Self::from_arg_matches(&matches).expect("they were just parsed")
    }

    /// The needs that `--require` names, with all that they imply.
    pub fn required(&self) -> Needs {
        let mut required = Needs::new();
        for need in Need::value_variants() {
            let name = need.to_string();
            // An older release has no gateway.
            let is_in_all = !need.disturbs() && *need != Need::McpGateway;
            let names_it = |it: &String| *it == name || it == "all" && is_in_all;
            if self.require.iter().any(names_it) {
                required.extend(need.with_implied());
            }
        }
        if self.target.require_store {
            required.extend(Need::Store.with_implied());
        }
        required
    }
}

fn put_common_first(arg: Arg) -> Arg {
    match COMMON.iter().position(|id| arg.get_id() == id) {
        Some(place) => arg.help_heading(None).display_order(place),
        None => arg,
    }
}

/// Takes the name of a `T`, or `all`.
pub fn one_or_all<T: ValueEnum>() -> PossibleValuesParser {
    let names = T::value_variants().iter().filter_map(T::to_possible_value);
    PossibleValuesParser::new(names.chain([PossibleValue::new("all")]))
}
