//! The known failures that a run shows to be mended.

use super::{Report, TrialResult};
use crate::input::known::Known;
use crate::judge::{Sighting, Verdict};
use crate::output::escape::brief;

/// What a whole run showed of one entry.
pub struct Mended<'a> {
    pub entry: &'a Known,
    is_ratchet: bool,
    /// The trials that made its check, and never showed it.
    pub gone_from: Vec<&'a TrialResult>,
    /// The trials that showed it in some repetitions only.
    pub flaky_in: Vec<&'a TrialResult>,
    has_happened: bool,
}

impl Report {
    /// The entries with a journey that some trial missed, and those with none that the run did.
    pub fn mended(&self) -> Vec<Mended<'_>> {
        let mut all: Vec<Mended> = Vec::new();
        for trial in self.trials() {
            let sightings = || trial.repetitions.iter().flat_map(|it| &it.sightings);
            for sighting in sightings() {
                let index = all.iter().position(|it| *it.entry == sighting.entry);
                let index = index.unwrap_or_else(|| {
                    all.push(Mended::new(sighting));
                    all.len() - 1
                });
                let mended = &mut all[index];
                mended.has_happened |= sighting.happened;
                if sighting.happened {
                    continue;
                }
                let is_flaky = sightings().any(|it| it.entry == sighting.entry && it.happened);
                let list = if is_flaky {
                    &mut mended.flaky_in
                } else {
                    &mut mended.gone_from
                };
                if list.last().is_none_or(|last| !std::ptr::eq(*last, trial)) {
                    list.push(trial);
                }
            }
        }
        all.retain(|it| match it.entry.journey {
            Some(_) => !it.gone_from.is_empty() || !it.flaky_in.is_empty(),
            None => !it.has_happened && self.would_have_shown(it),
        });
        all
    }

    /// A part of the suite may lack the trials that show a defect of no one journey.
    fn would_have_shown(&self, mended: &Mended) -> bool {
        let listed = &mended.entry.trials;
        if listed.is_empty() {
            let is_missing =
                |it: &TrialResult| it.not_run.is_some() && it.verdict() != Verdict::Skipped;
            return self.is_whole_suite
                && self.count(Verdict::Blocked) == 0
                && !self.trials().any(is_missing);
        }
        let is_listed = |trial: &&TrialResult| listed.contains(&trial.subject.to_string());
        mended.gone_from.iter().any(is_listed)
    }

    /// What fails the run although no trial does: its own entries with no journey that are mended.
    pub fn failures_of_no_trial(&self) -> Vec<String> {
        let mut mended = self.mended();
        mended.retain(|it| it.is_ratchet && it.entry.journey.is_none());
        let line = |it: &Mended| format!("{}; `accept` removes the entry", it.in_words());
        mended.iter().map(line).collect()
    }

    /// The built-in entries that are mended, which fails nothing.
    pub fn remarks_on_mended(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        for mut mended in self.mended().into_iter().filter(|it| !it.is_ratchet) {
            mended.gone_from.retain(|it| it.verdict() != Verdict::Fail);
            if !mended.gone_from.is_empty() {
                remarks.push(format!("{}; `accept` retires it", mended.in_words()));
            }
        }
        remarks
    }
}

impl<'a> Mended<'a> {
    fn new(sighting: &'a Sighting) -> Self {
        Self {
            entry: &sighting.entry,
            is_ratchet: sighting.is_ratchet,
            gone_from: Vec::new(),
            flaky_in: Vec::new(),
            has_happened: false,
        }
    }

    fn in_words(&self) -> String {
        let Known { check, reason, .. } = self.entry;
        let place = self.entry.journey.as_deref().unwrap_or("any journey");
        let reason = brief(reason.trim(), 200);
        format!("the known failure of {check} no longer happens in {place} ({reason})")
    }
}
