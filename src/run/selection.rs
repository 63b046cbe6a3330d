//! What a run is asked to do: the target, the suite and the trials. Nothing has started yet.

use super::{Options, Trial, libtest, trials};
use crate::input::Invalid;
use crate::input::environment::Environment;
use crate::input::suite::{self, Suite};
use crate::table;
use crate::targets::Target;

pub struct Selection {
    pub target: Target,
    pub suite: Suite,
    pub trials: Vec<Trial>,
}

impl Selection {
    pub fn read(options: &Options, environment: &Environment) -> Result<Self, Invalid> {
        let target = Target::choose(&options.target, &environment.names())?;
        target.refuse_implicit(&[
            (
                "--provider-key-var (GATE_PROVIDER_KEY_VAR)",
                !options.provider_key_var.is_empty(),
            ),
            ("--model (GATE_MODEL)", options.model.is_some()),
            (
                "--custom-slug (GATE_CUSTOM_SLUG)",
                options.custom_slug.is_some(),
            ),
        ])?;
        let mut suite = Suite::load(&options.files)?;
        if options.table {
            suite.journeys.extend(suite::parse_all(table::sources(
                &suite.golden,
                &target.declared.has,
            )?)?);
        }
        let mut trials = trials::select(&suite, &target.declared, options)?;
        libtest::retain_filtered(&mut trials, options);
        Ok(Self {
            target,
            suite,
            trials,
        })
    }

    /// Finds a bad snapshot file before any request is sent.
    pub fn check_criteria(&self, options: &Options) -> Result<(), Invalid> {
        for trial in &self.trials {
            if trial.not_run.is_none() {
                trial.criteria(&self.suite, &self.target.declared, options)?;
            }
        }
        Ok(())
    }
}
