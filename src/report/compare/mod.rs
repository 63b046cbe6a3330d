//! What changed between two runs: in the checks, on the wire, and in time.

mod checks;
mod saved;
mod timing;

use self::checks::Kind;
use super::{Report, Section, differences, list};
use crate::snapshot::Weight;

/// Of the trials that share a change.
const MOST_NAMED: usize = 20;

pub struct Comparison {
    /// A section for each kind of change that was found.
    pub sections: Vec<Section>,
    /// The counts, on one line.
    pub tally: String,
    /// What was compared, and how far the times can be trusted.
    pub basis: Vec<String>,
    /// Whether something is newly broken, changed or no longer checked.
    pub is_worse: bool,
}

impl Comparison {
    /// The trials of `report` have been held to the conversations of `baseline`.
    pub fn between(baseline: &Report, report: &Report) -> Self {
        let (old, new) = (&saved::of(baseline), &saved::of(report));
        let (mut sections, mut counts) = (Vec::new(), Vec::new());
        let mut add = |title: &str, number: usize, lines: Vec<String>| {
            counts.push(format!("{number} {title}"));
            if !lines.is_empty() {
                let title = title.to_owned();
                sections.push(Section { title, lines });
            }
        };

        let changes = checks::changes(old, new);
        for kind in Kind::ALL {
            let own: Vec<_> = changes.iter().filter(|it| it.kind == kind).collect();
            add(kind.title(), own.len(), told_once(&own));
        }

        let on_the_wire = differences::told_once(report, Weight::Change).len();
        add("changed on the wire", on_the_wire, Vec::new());
        let timing = timing::compare(old, new);
        add("clearly slower", timing.slower.len(), timing.slower);

        let mut basis = vec![label("old", baseline), label("new", report)];
        let unselected = old.keys().filter(|it| !new.contains_key(*it)).count();
        if unselected > 0 {
            basis.push(format!(
                "the new run did not select {unselected} of the old one's trials"
            ));
        }
        basis.extend(timing.noise);
        let is_worse = changes.iter().any(|it| it.kind.is_a_loss()) || on_the_wire > 0;
        Self {
            sections,
            tally: counts.join(", "),
            basis,
            is_worse,
        }
    }

    pub fn add_to(&self, report: &mut Report) {
        report.is_worse_than_baseline = self.is_worse;
        report.sections = self.all_sections();
    }

    /// The whole of it, as a part of the newer run's reports.
    pub fn all_sections(&self) -> Vec<Section> {
        let mut lines = vec![self.tally.clone()];
        lines.extend(self.basis.clone());
        let title = "what changed".to_owned();
        let mut sections = vec![Section { title, lines }];
        sections.extend(self.sections.clone());
        sections
    }
}

fn label(which: &str, report: &Report) -> String {
    let mut label = format!("{which}: {} on {}", report.started, report.target);
    if let Some(release) = report.declared.as_ref().and_then(|it| it.release.as_ref()) {
        label += &format!(", release {release}");
    }
    label
}

/// For each distinct change, a line with its trials and a line that says what it is.
fn told_once(changes: &[&checks::Change]) -> Vec<String> {
    let mut groups: Vec<(&checks::Change, Vec<String>)> = Vec::new();
    for change in changes {
        let name = change.trial.to_owned();
        match groups.iter_mut().find(|(first, _)| first.is_like(change)) {
            Some((_, names)) => names.push(name),
            None => groups.push((change, vec![name])),
        }
    }
    let mut lines = Vec::new();
    for (first, names) in groups {
        lines.push(list(names, MOST_NAMED));
        lines.extend(first.lines.iter().map(|line| format!("    {line}")));
    }
    lines
}
