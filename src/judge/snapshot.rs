//! A conversation against its snapshot.
//!
//! This check comes on top of all others. It is not made while one of them fails, so accepting a
//! snapshot cannot excuse a broken promise.

use super::verdict::fold;
use super::{Check, Finding, Judgement, Resolution, State};
use crate::input::checks::{CheckId, Planned, Question};
use crate::input::journey::Journey;
use crate::snapshot::{self, Difference, Weight};
use crate::transcript::{Conversation, Criteria, Standard};

const NONE_YET: &str = "snapshots (none was compared; `agenta-gate accept RUN_DIR` makes them)";
const HOW_TO_ACCEPT: &str = "`agenta-gate accept RUN_DIR` makes this run the standard";

impl Judgement {
    /// Adds the check of `attempt`, which this judges, against its snapshot. `earlier` judges the
    /// trial's attempts before it.
    pub fn add_snapshot_check(
        &mut self,
        journey: &Journey,
        criteria: &Criteria,
        attempt: &[Conversation],
        earlier: &[Judgement],
    ) {
        let Some(standard) = &criteria.snapshot else {
            return;
        };
        let check = Planned::new(CheckId::Snapshot, journey.name_line, Question::Snapshot);
        let unmet = self.findings().find(|it| !it.state.is_known());
        let resolution = match (standard, unmet, attempt.first()) {
            (Standard::NoneYet, ..) => Resolution::not_observable(NONE_YET, None),
            (Standard::NotCompared(why), ..) => Resolution::not_observable(why, None),
            (_, Some(unmet), _) => Resolution::NotReached(unmet.check.clone()),
            (_, _, None) => Resolution::NotReached(CheckId::Transcript),
            (Standard::Missing(file), ..) => {
                let mut finding = Finding::blocked(&check, "a snapshot", "none").with_detail(file);
                finding.hint = HOW_TO_ACCEPT.into();
                finding.into()
            }
            (
                Standard::Snapshot {
                    form,
                    kinds,
                    is_built_in,
                },
                _,
                Some(conversation),
            ) => {
                let new = snapshot::normal_form(attempt, &criteria.cell).unwrap_or_default();
                let differences = weigh(snapshot::differences(form, &new, kinds), earlier);
                let change = first_failing(&differences, criteria.strict, &check);
                self.differences = Some(differences);
                let compared = earlier.iter().filter(|it| it.differences.is_some());
                let plays = if journey.has_a_race() { 3 } else { 2 };
                self.may_be_noise = change.is_some() && compared.count() + 1 < plays;
                let must_see_the_model = form["model"].is_array() && !is_built_in;
                match change {
                    Some(finding) => finding.into(),
                    None if new.get("model").is_none() => Resolution::Held,
                    None => model_requests(conversation, must_see_the_model, &check),
                }
            }
        };
        let id = check.id;
        self.checks.push(Check { id, resolution });
        self.verdict = fold(&self.checks);
    }
}

/// A difference counts only if each play that was compared shows it. The others are noise.
fn weigh(mut differences: Vec<Difference>, earlier: &[Judgement]) -> Vec<Difference> {
    let Some(before) = earlier.iter().rev().find_map(|it| it.differences.as_ref()) else {
        return differences;
    };
    let mut gone = before.clone();
    gone.retain(|old| differences.iter().all(|new| new.path != old.path));
    for difference in &mut differences {
        let repeats = |old: &Difference| old.weight != Weight::Noise && difference.repeats(old);
        if !before.iter().any(repeats) {
            difference.weight = Weight::Noise;
        }
    }
    for old in gone {
        let weight = Weight::Noise;
        differences.push(Difference { weight, ..old });
    }
    differences
}

fn first_failing(differences: &[Difference], strict: bool, check: &Planned) -> Option<Finding> {
    let of_weight = |weight| differences.iter().find(|it| it.weight == weight);
    let first = of_weight(Weight::Change).or(of_weight(Weight::Drift).filter(|_| strict))?;
    let mut finding = Finding::broken(check, "its snapshot", first);
    finding.hint = format!("if that is meant, {HOW_TO_ACCEPT}");
    Some(finding)
}

/// The rest has matched. The model may be out of the gate's reach, which a snapshot can rule out.
fn model_requests(conversation: &Conversation, are_required: bool, check: &Planned) -> Resolution {
    match snapshot::has_model_requests(conversation) {
        Ok(()) => Resolution::Held,
        Err(why) if are_required => {
            let expected = "the scripted model's requests, which the snapshot holds";
            let mut finding = Finding::new(check, State::Inconclusive, expected, why);
            finding.hint =
                "the gate must reach --model-url too, or a second URL there, with --model-key"
                    .into();
            finding.into()
        }
        Err(_) => Resolution::not_observable("what the model was sent", None),
    }
}
