//! What every report says of the run as a whole.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use serde::Serialize;

use super::{Declaration, Report};
use crate::input::needs::Need;
use crate::judge::{Gravity, Verdict};
use crate::output::escape::{brief, count};
use crate::table;
use crate::transcript::Tokens;

/// Of the troubles, and of the notices.
const MOST_REMARKS: usize = 8;

/// A titled list. Its lines keep their spaces, so they may form a table.
#[derive(Clone, Serialize)]
pub struct Section {
    pub title: String,
    pub lines: Vec<String>,
}

/// A known defect's gravity, and the journeys that showed it.
type Defect<'a> = (Gravity, BTreeSet<&'a str>);

impl Report {
    /// The counts, all that was not seen, and what was declared.
    pub fn tally(&self) -> String {
        let labels = [
            (Verdict::Pass, "passed"),
            (Verdict::Fail, "failed"),
            (Verdict::Known, "known"),
            (Verdict::Blocked, "blocked"),
            (Verdict::Skipped, "skipped"),
        ];
        let counts = labels.map(|(verdict, label)| format!("{} {label}", self.count(verdict)));
        let mut parts = vec![counts.join(", "), count(self.conversations, "conversation")];
        let if_any = |number: usize, noun: &str| (number > 0).then(|| count(number, noun));
        let further = self.trials().map(|it| it.earlier_attempts().len()).sum();
        parts.extend(if_any(further, "further attempt"));
        let mended = self.failures_of_no_trial().len();
        parts.extend(if_any(mended, "mended known failure").map(|it| it + " to remove"));
        parts.extend(self.tokens());
        parts.extend(if_any(self.known_defects().len(), "known defect"));
        let groups = self.decisive().flat_map(|it| it.not_reached());
        let not_reached = groups.map(|group| group.checks.len()).sum();
        parts.extend(if_any(not_reached, "check").map(|it| it + " not reached"));
        if self.decisive().any(|it| it.has_shown_the_golden_table) {
            parts.push("the golden table checked by behaviour".into());
        }
        parts.extend(self.not_checked());
        parts.extend(self.declared.as_ref().map(Declaration::to_string));
        if self.is_worse_than_baseline {
            parts.push("worse than the baseline".into());
        }
        if self.cut_short {
            parts.push("CUT SHORT".into());
        }
        parts.join("; ")
    }

    fn tokens(&self) -> Option<String> {
        let repetitions = self.results.iter().flat_map(|it| &it.repetitions);
        let tokens: Tokens = repetitions.map(|it| it.tokens).sum();
        match (tokens.total(), tokens.estimated) {
            (0, _) => None,
            (total, 0) => Some(format!("{total} tokens")),
            (total, estimated) => Some(format!("{total} tokens, {estimated} of them estimated")),
        }
    }

    fn not_checked(&self) -> Option<String> {
        let mut gaps: BTreeMap<&str, usize> = BTreeMap::new();
        for gap in self.decisive().flat_map(|it| &it.gaps) {
            *gaps.entry(&gap.what).or_default() += 1;
        }
        if gaps.is_empty() {
            return None;
        }
        let mut named = Vec::new();
        for (what, trials) in gaps.into_iter().rev() {
            named.push(format!("{what} in {}", count(trials, "trial")));
        }
        Some(format!("not checked: {}", named.join(", ")))
    }

    /// What the reader must know beside the trials' own verdicts, one cause to a line.
    pub fn remarks(&self) -> Vec<String> {
        let mut remarks = self.failures_of_no_trial();
        remarks.extend(self.ended_before_start());
        for list in [&self.troubles, &self.notices] {
            remarks.extend(list.iter().take(MOST_REMARKS).cloned());
            if list.len() > MOST_REMARKS {
                let more = list.len() - MOST_REMARKS;
                remarks.push(format!("and {more} more, in run.json"));
            }
        }
        remarks.extend(self.remarks_on_mended());
        let decisions: Vec<_> = self.decisions().collect();
        if !decisions.is_empty() {
            remarks.push(table::tally(&decisions));
        }
        remarks.extend(self.not_asked_for());
        remarks
    }

    fn ended_before_start(&self) -> Vec<String> {
        let mut causes: BTreeMap<(&str, &str), usize> = BTreeMap::new();
        for not_run in self.results.iter().flat_map(|it| &it.not_run) {
            let word = match not_run.verdict {
                Verdict::Blocked => "blocked",
                Verdict::Fail => "failed",
                _ => continue,
            };
            *causes.entry((word, &not_run.reason)).or_default() += 1;
        }
        let line = |((word, why), trials)| format!("{} {word}: {why}", count(trials, "trial"));
        causes.into_iter().map(line).collect()
    }

    pub fn not_asked_for(&self) -> Option<String> {
        if self.unasked_cells.is_empty() {
            return None;
        }
        let cells = self.unasked_cells.join(", ");
        Some(format!(
            "cells not asked for: {cells}; --cell NAME runs one"
        ))
    }

    /// The differences from the snapshots, then what a comparison or an audit has added.
    pub fn all_sections(&self) -> Vec<Section> {
        [super::differences::sections(self), self.sections.clone()].concat()
    }

    pub fn known_section(&self) -> Option<Section> {
        let mut lines = Vec::new();
        for (reason, (_, journeys)) in self.known_defects() {
            let seen_in = list(journeys.into_iter().map(String::from).collect(), 3);
            lines.push(format!("{} ({seen_in})", brief(reason, 500)));
        }
        if lines.is_empty() {
            return None;
        }
        let title = count(lines.len(), "known defect");
        Some(Section { title, lines })
    }

    /// Each defect by its reason, the gravest first. Entries with one reason are one defect.
    fn known_defects(&self) -> Vec<(&str, Defect<'_>)> {
        let mut defects: BTreeMap<&str, Defect> = BTreeMap::new();
        for result in &self.results {
            for repetition in &result.repetitions {
                for (reason, finding) in repetition.excused() {
                    let gravity = repetition.gravity(finding);
                    let defect = defects.entry(reason).or_insert((gravity, BTreeSet::new()));
                    defect.0 = gravity.min(defect.0);
                    defect.1.insert(&result.subject.journey);
                }
            }
        }
        let mut defects: Vec<_> = defects.into_iter().collect();
        defects.sort_by_key(|(_, (gravity, _))| *gravity);
        defects
    }
}

/// Names only the needs that `--has` takes. The verdict line tells of the others as not checked.
impl fmt::Display for Declaration {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let implies =
            |other: &Need, need| *other != need && other.with_implied().any(|it| it == need);
        let mut needs = Vec::new();
        for &need in &self.has {
            if need.is_declarable() && !self.has.iter().any(|other| implies(other, need)) {
                needs.push(need.to_string());
            }
        }
        if needs.is_empty() {
            needs.push("no declared need".into());
        }
        let needs = needs.join(", ");
        match &self.release {
            Some(release) => write!(formatter, "release {release}, with {needs}"),
            None => write!(formatter, "release not declared, with {needs}"),
        }
    }
}

/// `a, b and 3 more`.
pub fn list(names: Vec<String>, most: usize) -> String {
    if names.len() <= most {
        return names.join(", ");
    }
    let more = names.len() - most;
    format!("{} and {more} more", names[..most].join(", "))
}
