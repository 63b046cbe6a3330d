//! Makes a run's conversations the snapshots of their trials.

use std::collections::BTreeMap;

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
        let mut own = Vec::new();
        for (number, _) in (1..).zip(&trial.repetitions) {
            if let Some((journey, transcript)) = run.load(&trial.subject, number)?
                && let Some(conversation) = transcript.conversation()
                && journey.snapshots
            {
                let mut form = snapshot::normal_form(conversation, &transcript.criteria.cell);
                if options.hide_prompts {
                    snapshot::hide_prompts(&mut form, &journey.source.text);
                }
                own.push(form);
            }
        }
        forms.extend(commonest(own).map(|form| (name, form)));
    }
    if forms.is_empty() {
        return Ok(());
    }

    for (trial, form) in &mut forms {
        // Only the names of its ids may differ, or this run may have seen less.
        if let Some(old) = folder.read(trial)?
            && snapshot::differences(&old, form, &folder.kinds).is_empty()
        {
            *form = old;
        }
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

/// Under `--repeat`, one repetition may have met a race that the others did not.
fn commonest(forms: Vec<Value>) -> Option<Value> {
    let times = |form: &&Value| forms.iter().filter(|other| other == form).count();
    forms.iter().max_by_key(times).cloned()
}
