//! Makes a run's conversations the snapshots of their trials.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use crate::input::Invalid;
use crate::input::needs::Need;
use crate::output::escape::count;
use crate::report::{Folder, TrialResult};
use crate::snapshot;

/// Writes the snapshots of `trials` below `root`, and says what that changed.
pub fn accept(
    run: &Folder,
    trials: &[&TrialResult],
    root: &Path,
    hide_prompts: bool,
) -> Result<String, Invalid> {
    let (mut forms, mut is_real) = (BTreeMap::new(), false);
    for trial in trials {
        let mut own = Vec::new();
        for (number, _) in (1..).zip(&trial.repetitions) {
            if let Some((journey, transcript)) = run.load(&trial.subject, number)?
                && let Some(conversation) = transcript.conversation()
                && journey.snapshots
            {
                is_real = transcript.criteria.has.contains(&Need::RealService);
                let mut form = snapshot::normal_form(conversation, &transcript.criteria.cell);
                if hide_prompts {
                    snapshot::hide_prompts(&mut form, &journey.source.text);
                }
                own.push(form);
            }
        }
        forms.extend(commonest(own).map(|form| (trial.subject.to_string(), form)));
    }
    if forms.is_empty() {
        return Ok("no trial of that run has a use for a snapshot".into());
    }

    let folder = snapshot::Folder::open(root, is_real)?;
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
    Ok(text)
}

/// Under `--repeat`, one repetition may have met a race that the others did not.
fn commonest(forms: Vec<Value>) -> Option<Value> {
    let times = |form: &&Value| forms.iter().filter(|other| other == form).count();
    forms.iter().max_by_key(times).cloned()
}
