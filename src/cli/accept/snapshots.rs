//! Makes a run's conversations the snapshots of their trials.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::Accept;
use crate::input::Invalid;
use crate::input::needs::Need;
use crate::judge::Verdict;
use crate::output::console;
use crate::output::escape::count;
use crate::report::{Folder, Report, TrialResult};
use crate::snapshot;

/// Writes the snapshots of the `accepted` trials, and says what that changed. Any other trial that
/// kept its promises gets one if it has none, since the next run would block it.
pub fn accept(
    run: &Folder,
    report: &Report,
    accepted: &[&TrialResult],
    options: &Accept,
) -> Result<(), Invalid> {
    let declared = report.declared.as_ref();
    let is_real = declared.is_none_or(|it| it.has.contains(&Need::RealService));
    let folder = snapshot::Folder::open(&options.files.snapshots_folder(), is_real)?;
    let kept_promises = report
        .with(Verdict::Pass)
        .chain(report.with(Verdict::Known));
    let lacking = kept_promises.filter(|it| !folder.path_of(&it.subject.to_string()).exists());
    let trials = accepted.iter().copied().chain(lacking);
    let trials: BTreeMap<_, _> = trials.map(|it| (it.subject.to_string(), it)).collect();

    let mut forms = BTreeMap::new();
    for (name, trial) in trials {
        let plays = plays_of(run, trial, options.hide_prompts)?;
        let old = folder.read(&name)?;
        forms.extend(choose(plays, old, &folder.kinds).map(|form| (name, form)));
    }
    if forms.is_empty() {
        return Ok(());
    }

    let total = forms.len();
    let saved = folder.save(forms)?;
    let mut text = format!(
        "{} in {}: {} new, {} changed",
        count(total, "snapshot"),
        folder.path.unwrap_or_default().display(),
        saved.new,
        saved.changed
    );
    if saved.replaced > 0 {
        text += &format!("; they replace {} of an older format", saved.replaced);
    }
    console::out(&text);
    Ok(())
}

/// The normal form of each play that kept its promises. If none did, of each repetition's last.
fn plays_of(run: &Folder, trial: &TrialResult, hide_prompts: bool) -> Result<Vec<Value>, Invalid> {
    let (mut sound, mut broken) = (Vec::new(), Vec::new());
    for (number, repetition) in (1..).zip(&trial.repetitions) {
        let saved = run.load(&trial.subject, number)?;
        let Some((journey, transcript)) = saved.filter(|(journey, _)| journey.snapshots) else {
            continue;
        };
        let attempts = transcript.attempts.iter().zip(&repetition.attempts);
        for (number, (conversations, judged)) in (1..).zip(attempts) {
            let cell = &transcript.criteria.cell;
            let Some(mut form) = snapshot::normal_form(conversations, cell) else {
                continue;
            };
            if hide_prompts {
                snapshot::hide_prompts(&mut form, &journey.source.text);
            }
            if judged.findings.iter().all(|it| it.state.is_known()) {
                sound.push(form);
            } else if number == repetition.attempts.len() {
                broken.push(form);
            }
        }
    }
    Ok(if sound.is_empty() { broken } else { sound })
}

/// One play may have met a race. So the commonest is taken, and of equals the nearest to the `old`
/// snapshot, which stays if nothing differs.
fn choose(plays: Vec<Value>, old: Option<Value>, kinds: &BTreeSet<String>) -> Option<Value> {
    let times = |form: &Value| plays.iter().filter(|other| *other == form).count();
    let distance = |form: &Value| Some(snapshot::differences(old.as_ref()?, form, kinds).len());
    let best = plays
        .iter()
        .min_by_key(|form| (Reverse(times(form)), distance(form)))?;
    if distance(best) == Some(0) {
        return old;
    }
    Some(best.clone())
}
