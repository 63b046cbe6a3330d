//! What a run is asked to do: the target, the suite and the trials. Nothing has started yet.

use std::collections::BTreeSet;

use super::{Options, Trial, libtest, rerun, trials};
use crate::input::Invalid;
use crate::input::environment::Environment;
use crate::input::suite::Suite;
use crate::report::{Declaration, Report, TrialResult};
use crate::snapshot::Standards;
use crate::table;
use crate::targets::{Declared, Target};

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
        let mut suite = Suite::load_named(&options.files, &named_journeys(options))?;
        if options.table {
            let table = table::journeys(&suite.golden, &target.declared.has)?;
            suite.journeys.extend(table);
        }
        suite.journeys = super::clients::expand(&suite.journeys, options.client)?;
        let mut trials = match &options.rerun {
            Some(path) => rerun::select(path, &suite, &target, options)?,
            None => trials::select(&suite, &target.declared, options)?,
        };
        libtest::retain_filtered(&mut trials, options);
        Ok(Self {
            target,
            suite,
            trials,
        })
    }

    /// The report of a run in which no trial has ended yet.
    pub fn report(&self, options: &Options, rerun_command: Option<String>) -> Report {
        let declared = &self.target.declared;
        let pending = |trial: &Trial| TrialResult::pending(trial.subject(), trial.not_run.clone());
        let results = self.trials.iter().map(pending).collect();
        let mut report = Report::new(&declared.label, options.repeat, results);
        report.declared = Some(Declaration {
            release: declared.release.clone(),
            has: declared.has.clone(),
        });
        report.notices.clone_from(&self.suite.notices);
        let chosen: BTreeSet<_> = self.trials.iter().map(|it| it.journey.id()).collect();
        report.is_whole_suite = self.suite.origin.is_none()
            && named_journeys(options).is_empty()
            && chosen.len() == self.suite.journeys.len();
        report.rerun_command = rerun_command;
        if options.cell.is_empty() && !options.all && options.rerun.is_none() {
            let mut cells: BTreeSet<_> = self.trials.iter().map(|it| &*it.cell.name).collect();
            cells.remove(trials::default_cell(declared));
            report.unasked_cells = cells.into_iter().map(String::from).collect();
        }
        report
    }

    /// What the trials are compared with. Finds a bad snapshot file before any request is sent.
    pub fn standards(
        &self,
        options: &Options,
        baseline: Option<Standards>,
    ) -> Result<Standards, Invalid> {
        let Declared { has, release, .. } = &self.target.declared;
        let standards = match baseline {
            _ if options.skip_payloads => Standards::Skipped,
            Some(baseline) => baseline,
            None => Standards::for_target(&self.suite.snapshots, has, release.as_ref())?,
        };
        for trial in self.trials.iter().filter(|it| it.not_run.is_none()) {
            standards.of_trial(&trial.cell, &trial.journey)?;
        }
        Ok(standards)
    }
}

/// The only journeys that the options can select, or none if they do not say so by name.
fn named_journeys(options: &Options) -> Vec<&str> {
    if !options.tagged.is_empty() || options.rerun.is_some() {
        return Vec::new();
    }
    let journeys = options.only.iter().filter_map(|it| it.split("::").next());
    let mut names: Vec<_> = journeys.collect();
    if options.libtest.exact {
        names.extend(
            options
                .filters
                .iter()
                .filter_map(|it| it.split("::").nth(1)),
        );
    }
    names
}
