//! What `accept` does to the team's known failures.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::Path;

use super::file::KnownFile;
use crate::input::Invalid;
use crate::input::journey::{self, Journey};
use crate::input::known::Known;
use crate::input::suite::{Files, Suite};
use crate::output::console;
use crate::report::{Mended, Report, TrialResult};
use crate::transcript::Criteria;

pub struct KnownFailures {
    /// The first one takes the new entries.
    files: Vec<KnownFile>,
    /// The team's entries and the built-in ones, as the next run will read them.
    in_force: Vec<Known>,
    /// Another `accept` in this folder waits until this one has written.
    _lock: File,
}

impl KnownFailures {
    pub fn open(files: &Files) -> Result<Self, Invalid> {
        let own = files.own_known_file();
        let lock = lock_folder_of(&own)
            .map_err(|error| format!("cannot write {}: {error}", own.display()))?;
        // Here `--known` only says where new entries go, and its file need not exist yet.
        let mut files = files.clone();
        files.add_known = files.known.take().filter(|it| it.exists());

        let mut opened = vec![KnownFile::open(&own)?];
        for path in files.known_files() {
            if path.canonicalize().ok() != own.canonicalize().ok() {
                opened.push(KnownFile::open(&path)?);
            }
        }
        Ok(Self {
            files: opened,
            in_force: Suite::load_for_saved_run(&files)?.known,
            _lock: lock,
        })
    }

    /// The team's entries are today's. The built-in ones are those that the run had.
    pub fn bring_into_force(&self, journey: &Journey, criteria: &mut Criteria) {
        let is_built_in = |saved: &Known| {
            let mut built_in = self.in_force.iter().filter(|it| !it.own);
            !saved.own && built_in.any(|it| it.is_same_failure(saved))
        };
        let mut entries: Vec<_> = self.in_force.iter().filter(|it| it.own).cloned().collect();
        entries.extend(criteria.known.drain(..).filter(is_built_in));
        criteria.add_known(journey, &entries);
    }

    /// An entry with no journey is about the whole run, so it goes only if `all` of that is accepted.
    pub fn drop_mended(&mut self, report: &Report, accepted: &[&TrialResult], all: bool) {
        let is_accepted =
            |trial: &&TrialResult| accepted.iter().any(|it| std::ptr::eq(*it, *trial));
        for mut mended in report.mended() {
            mended.gone_from.retain(is_accepted);
            mended.flaky_in.retain(is_accepted);
            let entry = mended.entry;
            if entry.journey.is_none() && !all {
                continue;
            }
            if entry.own {
                let rest = what_is_left(&mended, report);
                for file in &mut self.files {
                    file.replace(entry, rest.clone());
                }
            } else if !mended.gone_from.is_empty() {
                self.files[0].add(retirement(&mended, report));
            }
        }
    }

    pub fn add(&mut self, entries: Vec<Known>) {
        for entry in entries {
            self.files[0].add(entry);
        }
    }

    pub fn write(&self) -> Result<(), Invalid> {
        let texts: Result<Vec<_>, _> = self.files.iter().map(KnownFile::new_text).collect();
        for (file, text) in self.files.iter().zip(texts?) {
            if let Some(text) = text {
                file.write(&text)?;
                console::out(&file.changes_in_words());
            }
        }
        Ok(())
    }
}

/// The file itself is replaced when it is written, so a lock on it would be lost.
fn lock_folder_of(path: &Path) -> std::io::Result<File> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder)?;
    let folder = File::open(folder)?;
    folder.lock()?;
    Ok(folder)
}

/// The team's entry for the trials in which it still happens, or which did not show whether it does.
fn what_is_left(mended: &Mended, report: &Report) -> Option<Known> {
    let mut entry = mended.entry.clone();
    entry.journey.as_ref()?;
    entry.intermittent = !mended.flaky_in.is_empty();
    if mended.gone_from.is_empty() {
        return Some(entry);
    }
    if entry.trials.is_empty() {
        entry.trials = trials_named_by(&entry, report);
        entry.cases.clear();
    }
    let gone = names(&mended.gone_from);
    entry.trials.retain(|trial| !gone.contains(trial));
    Some(entry).filter(|it| !it.trials.is_empty())
}

/// Those of the run, and the cases that it left out on the same cells.
fn trials_named_by(entry: &Known, report: &Report) -> Vec<String> {
    let mut named = BTreeSet::new();
    for trial in report.trials() {
        let subject = &trial.subject;
        let is_of_its_journey = entry.journey.as_ref() == Some(&subject.journey);
        let Some(repetition) = trial.repetitions.first().filter(|_| is_of_its_journey) else {
            continue;
        };
        let cases = journey::parse(&repetition.source).unwrap_or_default();
        for case in cases.iter().filter(|it| entry.names(it)) {
            named.insert(format!("{}::{}", subject.cell.name, case.id()));
            if case.has_trial(&subject.to_string()) {
                named.insert(subject.to_string());
            }
        }
    }
    named.into_iter().collect()
}

/// Takes a built-in entry out of force where it no longer happens.
fn retirement(mended: &Mended, report: &Report) -> Known {
    let built_in = mended.entry;
    let mut entry =
        super::entries::dated(report, &built_in.check, &built_in.seen, &built_in.reason);
    entry.retired = true;
    entry.journey.clone_from(&built_in.journey);
    if entry.journey.is_some() {
        entry.trials = names(&mended.gone_from);
    }
    entry
}

fn names(trials: &[&TrialResult]) -> Vec<String> {
    trials.iter().map(|it| it.subject.to_string()).collect()
}
