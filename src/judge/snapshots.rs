//! Payloads and views against their snapshots.
//!
//! These come on top of all other checks. None is compared, or offered for review, while another
//! fails, so accepting a snapshot cannot erase a journey's point.

use serde::{Deserialize, Serialize};
use similar::TextDiff;

use super::evidence::Evidence;
use super::{Finding, Judgement, Resolution, excuses, views, wire};
use crate::input::cells::Harness;
use crate::input::checks::{CheckId, Planned, StepCheck};
use crate::input::known::Known;
use crate::input::needs::{Need, Release};
use crate::input::snapshots::{Payload, Recorded, Snapshot, View};
use crate::input::suite::view_file;
use crate::output::escape::at_most;
use crate::transcript::Conversation;
use crate::transcript::payloads::{Change, changes, normalise};

/// Of each side of a diff, whose time grows with the square of their length.
const MAX_DIFF_LINES: usize = 2000;
const MOST_CHANGES_NAMED: usize = 5;

/// One snapshot against one attempt.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SnapshotResult {
    pub check: CheckId,
    /// The snapshot's place below the snapshots folder.
    pub file: String,
    /// The file as this attempt would have it. `None` if it matches.
    pub pending: Option<String>,
    pub recorded_on: Option<Release>,
    /// Empty for a view, and for a snapshot that does not exist yet.
    pub changes: Vec<Change>,
}

pub struct Comparer<'a> {
    pub attempt: &'a [Conversation],
    /// One for each conversation. Never empty.
    pub evidence: Vec<&'a Evidence<'a>>,
    /// The checks so far.
    pub judgement: &'a mut Judgement,
}

impl Comparer<'_> {
    pub fn view(&mut self, check: &Planned, view: View, old: &str) -> Resolution {
        let Evidence {
            journey, criteria, ..
        } = self.evidence[0];
        if view == View::Run && !criteria.has.contains(&Need::RunHop) {
            return wire::no_tap();
        }
        if let Some(cause) = self.spoilt_by(|entry| entry.snapshots.contains(&view)) {
            return Resolution::NotReached(cause);
        }
        let file = view_file(criteria.cell.harness, journey, view);
        let mut comparison = SnapshotResult::new(check, &file);
        let mut finding = None;
        let mut texts = self.evidence.iter().map(|it| views::text(view, it));
        if let Some(new) = texts.find(|new| new != old) {
            comparison.pending = Some(view.file_text(&new));
            finding = Some(
                Finding::broken(check, &file, "a difference").with_detail(&diff(&file, old, &new)),
            );
        }
        self.judgement.snapshots.push(comparison);
        Resolution::of(finding)
    }

    /// Only the first conversation is compared, since the others take the same steps.
    pub fn payload(&mut self, check: &Planned, kind: Payload) -> Resolution {
        let evidence = self.evidence[0];
        let criteria = evidence.criteria;
        // The service writes `/run`. The rest is the runner's, which is real where the API is.
        let author = if kind == Payload::Run {
            Need::RealService
        } else {
            Need::RealApi
        };
        if !criteria.has.contains(&author) {
            return Resolution::not_applicable("this payload is the reference stack's own");
        }
        let Some(snapshot) = criteria.payloads.get(&kind) else {
            return Resolution::not_observable("payload snapshots (--skip-payloads)", None);
        };
        if let Some(hidden) = hidden(evidence, kind, snapshot) {
            return hidden;
        }
        if let Some(cause) = self.spoilt_by(|entry| may_change(entry, kind)) {
            return Resolution::NotReached(cause);
        }
        let Some(payload) = normalise(evidence.conversation, &criteria.cell, kind) else {
            return Finding::blocked(check, "a payload to compare", "none").into();
        };
        let new = Recorded {
            release: criteria.release.clone(),
            payload,
        };

        let mut comparison = SnapshotResult::new(check, &snapshot.file);
        let Some(old) = &snapshot.recorded else {
            comparison.pending = Some(new.file_text(kind));
            self.judgement.snapshots.push(comparison);
            return without_snapshot(check, evidence, snapshot);
        };
        comparison.recorded_on = old.release.clone();
        comparison.changes = changes(&old.payload, &new.payload);
        if !comparison.changes.is_empty() {
            comparison.pending = Some(new.file_text(kind));
        }
        let mut finding = None;
        if let Some(seen) = failure(&comparison.changes, criteria.strict) {
            let detail = diff(
                &snapshot.file,
                &format!("{:#}", old.payload),
                &format!("{:#}", new.payload),
            );
            finding = Some(Finding::broken(check, "the snapshot", seen).with_detail(&detail));
        }
        self.judgement.snapshots.push(comparison);
        Resolution::of(finding)
    }

    /// The first check that is unmet, unless it is a known failure that does not spoil this one.
    fn spoilt_by(&self, entry_spoils: impl Fn(&Known) -> bool) -> Option<CheckId> {
        let known = &self.evidence[0].criteria.known;
        for finding in self.judgement.findings() {
            let spoils = match excuses::entry_for(finding, known, self.attempt) {
                Some(entry) if finding.state.is_known() => entry_spoils(entry),
                _ => !finding.check.is_of_a_snapshot(),
            };
            if spoils {
                return Some(finding.check.clone());
            }
        }
        None
    }
}

impl SnapshotResult {
    fn new(check: &Planned, file: &str) -> Self {
        Self {
            check: check.id.clone(),
            file: file.to_owned(),
            pending: None,
            recorded_on: None,
            changes: Vec::new(),
        }
    }
}

/// A snapshot holds neither what was stored nor a tool's output, and only frames tell an outcome.
fn may_change(entry: &Known, kind: Payload) -> bool {
    match &entry.check {
        CheckId::Step(_, StepCheck::Output) => false,
        CheckId::Step(_, StepCheck::Outcome) => kind == Payload::Frames,
        check => !check.is_of_a_witness(),
    }
}

/// Why this target's payload is not comparable, although the target may be healthy.
fn hidden(evidence: &Evidence, kind: Payload, snapshot: &Snapshot) -> Option<Resolution> {
    let criteria = evidence.criteria;
    if kind == Payload::Run && !criteria.has.contains(&Need::RunHop) {
        return Some(wire::no_tap());
    }
    if !criteria.cell.is_scripted() || criteria.cell.sandbox != "local" {
        let what = "payload snapshots (they need the scripted model on a local sandbox)";
        let mut need = None;
        if snapshot.recorded.is_some() && !criteria.cell.is_scripted() {
            need = Some(Need::ScriptedModel);
        }
        return Some(Resolution::not_observable(what, need));
    }
    let mut notes = evidence.turns.values().flat_map(|turn| &turn.notes);
    if kind == Payload::Tools && notes.any(|note| note.model_version < 2) {
        let what = "the tools' schemas (the hosted model is too old)";
        return Some(Resolution::not_observable(what, None));
    }
    None
}

/// A journey that lists a payload must have its snapshot, but only for its first harness.
fn without_snapshot(check: &Planned, evidence: &Evidence, snapshot: &Snapshot) -> Resolution {
    if snapshot.is_for_older {
        let what = "payload snapshots (this older release has none)";
        return Resolution::not_observable(what, Some(Need::Release));
    }
    let harnesses = evidence.journey.harnesses.as_deref();
    if harnesses.unwrap_or(&[Harness::PiCore]).first() != Some(&evidence.criteria.cell.harness) {
        return Resolution::not_observable("payload snapshots (this harness has none)", None);
    }
    let finding = Finding::blocked(check, "a snapshot", "no such snapshot");
    finding.with_detail(&snapshot.file).into()
}

/// The changes that fail, in words.
fn failure(changes: &[Change], strict: bool) -> Option<String> {
    let failing: Vec<_> = changes
        .iter()
        .filter(|it| strict || !it.is_drift())
        .collect();
    if failing.is_empty() {
        return None;
    }
    Some(at_most(MOST_CHANGES_NAMED, failing).join("; "))
}

fn diff(file: &str, old: &str, new: &str) -> String {
    let old: Vec<_> = old.lines().take(MAX_DIFF_LINES).collect();
    let new: Vec<_> = new.lines().take(MAX_DIFF_LINES).collect();
    let lines = TextDiff::from_slices(&old, &new);
    lines
        .unified_diff()
        .header(file, "this run")
        .context_radius(2)
        .to_string()
}
