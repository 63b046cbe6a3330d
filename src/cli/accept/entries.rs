//! The narrowest entries that excuse a run's broken promises.

use std::collections::BTreeSet;
use std::iter;

use super::Accept;
use crate::input::Invalid;
use crate::input::checks::CheckId;
use crate::input::known::Known;
use crate::input::needs::{Need, Needs};
use crate::judge::{Finding, Gravity, State, steady};
use crate::output::escape::{at_most, shell};
use crate::report::{Report, TrialResult};

/// A witness's mismatch in this many journeys is the platform's, and gets one entry for them all.
const JOURNEYS_OF_A_PLATFORM_DEFECT: usize = 5;
const MOST_LISTED: usize = 10;

struct Broken<'a> {
    trial: &'a TrialResult,
    finding: &'a Finding,
    gravity: Gravity,
}

pub fn for_broken_promises(
    report: &Report,
    trials: &[&TrialResult],
    options: &Accept,
) -> Result<Vec<Known>, Invalid> {
    let broken = broken_promises(trials);
    refuse(
        broken
            .iter()
            .filter(|it| !it.finding.check.can_be_excused()),
        "no known failure can excuse these. Mend them, or name the other trials",
    )?;
    refuse(
        broken.iter().filter(|_| options.reason.is_none()),
        "a broken promise needs --reason. Say what the defect is, or name the other trials",
    )?;
    let is_named = |trial: &TrialResult| {
        let subject = &trial.subject;
        let mut names = options.trials.iter();
        names.any(|name| *name != subject.cell.name && subject.answers_to(name))
    };
    let breaches = broken.iter().filter(|it| it.gravity == Gravity::Breach);
    refuse(
        breaches.filter(|it| !is_named(it.trial)),
        &format!(
            "a wrong permission decision or a leak is accepted only by name: \
            accept {} TRIAL --reason …",
            shell(&options.run_dir.display().to_string())
        ),
    )?;

    let mut entries: Vec<Known> = Vec::new();
    for one in &broken {
        let mut entry = entry(one, report, options);
        if options.trials.is_empty() && is_of_the_platform(one, &broken) {
            entry.journey = None;
        }
        let trial = one.trial.subject.to_string();
        let is_alike = |it: &Known| {
            it.is_same_failure(&entry)
                && (&it.message, it.intermittent) == (&entry.message, entry.intermittent)
        };
        match entries.iter_mut().find(|it| is_alike(it)) {
            Some(alike) if alike.trials.contains(&trial) => {}
            Some(alike) => alike.trials.push(trial),
            None => entries.push(Known {
                trials: vec![trial],
                ..entry
            }),
        }
    }
    for entry in entries.iter_mut().filter(|it| it.journey.is_none()) {
        entry.trials.truncate(MOST_LISTED);
    }
    Ok(entries)
}

/// A known failure that is mended is no broken promise.
fn broken_promises<'a>(trials: &[&'a TrialResult]) -> Vec<Broken<'a>> {
    let mut broken = Vec::new();
    for trial in trials {
        let repetitions = trial.repetitions.iter();
        for (repetition, finding) in repetitions.flat_map(|it| iter::repeat(it).zip(it.findings()))
        {
            let is_a_promise = !matches!(finding.check, CheckId::Known(_));
            if finding.state == State::Broken && is_a_promise {
                let gravity = repetition.gravity(finding);
                broken.push(Broken {
                    trial,
                    finding,
                    gravity,
                });
            }
        }
    }
    broken
}

fn refuse<'a>(refused: impl Iterator<Item = &'a Broken<'a>>, why: &str) -> Result<(), Invalid> {
    let mut refused: Vec<_> = refused.collect();
    refused.dedup_by_key(|it| it.trial.subject.to_string());
    if refused.is_empty() {
        return Ok(());
    }
    let line = |it: &&Broken| format!("{}: {}", it.trial.subject, it.finding.line_of_text());
    let lines = at_most(MOST_LISTED, refused.iter().map(line)).join("\n  ");
    Err(format!("nothing was accepted: {why}\n  {lines}").into())
}

fn is_of_the_platform(one: &Broken, all: &[Broken]) -> bool {
    let what = |it: &Finding| (it.check.clone(), steady(&it.seen), it.pinned_message());
    if !one.finding.check.is_of_a_witness() {
        return false;
    }
    let own = what(one.finding);
    let alike = all
        .iter()
        .filter(|it| it.finding.check == own.0 && what(it.finding) == own);
    let journeys: BTreeSet<_> = alike.map(|it| &it.trial.subject.journey).collect();
    journeys.len() >= JOURNEYS_OF_A_PLATFORM_DEFECT
}

fn entry(broken: &Broken, report: &Report, options: &Accept) -> Known {
    let Broken { trial, finding, .. } = broken;
    let is_the_same =
        |it: &Finding| it.check == finding.check && steady(&it.seen) == steady(&finding.seen);
    let reason = options.reason.as_deref().unwrap_or_default().trim();
    Known {
        journey: Some(trial.subject.journey.clone()),
        message: finding.pinned_message(),
        link: options.link.clone(),
        intermittent: !trial
            .repetitions
            .iter()
            .all(|it| it.findings().iter().any(is_the_same)),
        ..dated(report, &finding.check, &steady(&finding.seen), reason)
    }
}

/// An entry that holds from this run's release on, and only for its kind of target.
pub fn dated(report: &Report, check: &CheckId, seen: &str, reason: &str) -> Known {
    let declared = report.declared.as_ref();
    let mut unless = Needs::new();
    if declared.is_some_and(|it| !it.has.contains(&Need::RealService)) {
        unless.insert(Need::RealService);
    }
    Known {
        journey: None,
        cases: Vec::new(),
        trials: Vec::new(),
        check: check.clone(),
        seen: seen.to_owned(),
        detail: None,
        message: None,
        reason: reason.to_owned(),
        link: None,
        since: declared.and_then(|it| it.release.clone()),
        fixed: None,
        unless,
        intermittent: false,
        retired: false,
        accepted: report.started.get(.."2026-01-01".len()).map(String::from),
        own: false,
    }
}
