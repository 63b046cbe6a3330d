//! What changed between two runs: in the checks, on the wire, and in time.

mod checks;
mod saved;
mod timing;
mod wire;

pub use saved::SavedRun;

use self::checks::Kind;
use super::{Exit, Section, list};
use crate::output::escape::count;

/// Of the trials that share a change.
const MOST_NAMED: usize = 20;

pub struct Comparison {
    /// A section for each kind of change that was found.
    pub sections: Vec<Section>,
    /// The counts, on one line.
    pub tally: String,
    /// What was compared, and how far the times can be trusted.
    pub basis: Vec<String>,
    pub exit: Exit,
}

impl Comparison {
    pub fn between(old: &SavedRun, new: &SavedRun) -> Self {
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

        let mut pairs = Vec::new();
        for (name, before) in &old.trials {
            if let Some(after) = new.trials.get(name)
                && before.began_like(after)
            {
                pairs.push((name.as_str(), before, after));
            }
        }
        let on_the_wire = wire::changes(&pairs);
        add("changed on the wire", on_the_wire.len(), on_the_wire);
        let in_common = count(pairs.len(), "trial");
        pairs.retain(|(_, before, after)| before.went_like(after));
        let timing = timing::compare(&pairs);
        add("clearly slower", timing.slower.len(), timing.slower);

        let mut basis = vec![format!("old: {}", old.label), format!("new: {}", new.label)];
        basis.push(format!(
            "{in_common} in common; frames, stored records and times come from the {} that went alike",
            pairs.len()
        ));
        basis.extend(timing.noise);
        let is_worse = changes.iter().any(|it| it.kind.is_a_loss());
        Self {
            sections,
            tally: counts.join(", "),
            basis,
            exit: if is_worse { Exit::Failed } else { Exit::Passed },
        }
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
