//! One change to Agenta shows in many conversations. It is told once, with their trials.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::{Report, Section, list};
use crate::output::escape::count;
use crate::snapshot::{Difference, Weight};

/// Of one weight. The `.snap.new` files, or the diff after `accept`, have them all.
const MOST_TOLD: usize = 25;
const MOST_NAMED: usize = 8;

/// A difference, and the trials that show it or one like it.
pub struct Told<'a> {
    pub difference: &'a Difference,
    pub trials: Vec<String>,
    /// The paths at which they show it.
    places: BTreeSet<&'a [String]>,
}

/// The differences of this weight, the most widely shown of each part first.
pub fn told_once(report: &Report, weight: Weight) -> Vec<Told<'_>> {
    let mut all: Vec<Told> = Vec::new();
    for result in report.trials() {
        let trial = result.subject.to_string();
        let differences = result.repetitions.iter().flat_map(|it| &it.differences);
        for difference in differences.filter(|it| it.weight == weight) {
            let alike = all.iter().position(|it| it.difference.is_like(difference));
            let index = alike.unwrap_or_else(|| {
                let (trials, places) = Default::default();
                all.push(Told {
                    difference,
                    trials,
                    places,
                });
                all.len() - 1
            });
            let told = &mut all[index];
            told.places.insert(&difference.path);
            if told.trials.last() != Some(&trial) {
                told.trials.push(trial.clone());
            }
        }
    }
    all.sort_by_key(|told| Reverse(told.trials.len()));
    // One change to a list shifts all that follows it, which must not crowd out the other parts.
    let mut told_of_part: BTreeMap<Vec<&String>, usize> = BTreeMap::new();
    let mut ranked = Vec::new();
    for told in all {
        let part = told.difference.path.iter().take(2).collect();
        let rank = told_of_part.entry(part).or_default();
        *rank += 1;
        ranked.push((*rank, told));
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, told)| told).collect()
}

impl Told<'_> {
    /// `in 2 trials: a, b`.
    pub fn where_seen(&self) -> String {
        let mut text = format!("in {}", count(self.trials.len(), "trial"));
        if self.places.len() > 1 {
            text += &format!(", at {} places", self.places.len());
        }
        format!("{text}: {}", list(self.trials.clone(), MOST_NAMED))
    }
}

/// A section for each weight that the run has differences of.
pub fn sections(report: &Report) -> Vec<Section> {
    let mut sections = Vec::new();
    for (weight, meaning) in [
        (Weight::Change, "changed"),
        (Weight::Drift, "drift, where something is only new"),
        (Weight::Noise, "noise, which did not repeat"),
    ] {
        let all = told_once(report, weight);
        let mut lines = Vec::new();
        for told in all.iter().take(MOST_TOLD) {
            lines.push(told.difference.to_string());
            lines.push(format!("    {}", told.where_seen()));
        }
        if all.len() > MOST_TOLD {
            lines.push(format!("and {} more", all.len() - MOST_TOLD));
        }
        if !all.is_empty() {
            let title = format!("{meaning} ({})", count(all.len(), "difference"));
            sections.push(Section { title, lines });
        }
    }
    sections
}
