//! `summary.md`: the cell by journey table of Agenta's own gate, then our findings.

use std::collections::{BTreeMap, BTreeSet};

use super::run::{by_journey, weightiest};
use super::{Report, Section, causes, list};
use crate::judge::Verdict;
use crate::output::escape::{brief, count, markdown};

/// GitHub drops a job summary of more than 1 MiB.
const MAX_LISTED: usize = 100;

pub fn render(report: &Report) -> String {
    format!("{}\n{}", table(report), findings(report))
}

pub fn table(report: &Report) -> String {
    let journeys: BTreeSet<_> = report.trials().map(|it| &*it.subject.journey).collect();
    let row = |cells: &[String]| format!("| {} |\n", cells.join(" | "));
    let mut heads = ["cell", "harness", "sandbox", "model"].map(name).to_vec();
    heads.extend(journeys.iter().map(|journey| name(journey)));
    let mut text = format!("{}|{}\n", row(&heads), "---|".repeat(heads.len()));
    for results in report.by_asked_cell() {
        let mut verdicts = BTreeMap::new();
        for cases in by_journey(results) {
            verdicts.insert(&*cases[0].subject.journey, weightiest(cases).verdict());
        }
        let cell = &results[0].subject.cell;
        let config = [&cell.name, cell.harness.name(), &cell.sandbox, &cell.model];
        let mut words = config.map(name).to_vec();
        for journey in &journeys {
            words.push(match verdicts.get(journey) {
                None | Some(Verdict::Skipped) => "SKIP".to_owned(),
                Some(verdict) => verdict.to_string().to_uppercase(),
            });
        }
        text += &row(&words);
    }
    text
}

pub fn findings(report: &Report) -> String {
    let verdict = report.verdict().to_string().to_uppercase();
    let (target, tally) = (markdown(&report.target), report.tally());
    let mut text = format!("## agenta-gate: {verdict}\n\n{target}: {tally}\n\n");
    for remark in report.remarks().iter().take(MAX_LISTED) {
        text += &format!("- {}\n", markdown(remark));
    }
    for verdict in [Verdict::Fail, Verdict::Blocked] {
        for story in causes::stories(report, verdict).iter().take(MAX_LISTED) {
            let trial = story.trial;
            text += &format!("- **{verdict}** {}", markdown(&trial.subject.to_string()));
            if report.repeat > 1 {
                text += &format!(
                    " ({} of {} passed)",
                    trial.passes(),
                    trial.repetitions.len()
                );
            }
            let Some(shared) = story.shared else {
                text += &format!(": {}\n", markdown(&trial.why()));
                continue;
            };
            let others = story
                .others_in_words()
                .iter()
                .map(|it| markdown(it))
                .collect();
            text += &format!(
                ": {}\n  - the same in {}: {}\n",
                markdown(&shared.line_of_text()),
                count(story.others.len(), "more trial"),
                list(others, MAX_LISTED)
            );
        }
    }
    text + &sections(&report.all_sections()) + &sections(further_attempts(report).as_slice())
}

fn further_attempts(report: &Report) -> Option<Section> {
    let mut lines = Vec::new();
    for trial in report.trials() {
        for attempt in trial.earlier_attempts() {
            lines.push(format!("{}: {attempt}", trial.subject));
        }
    }
    let title = count(lines.len(), "further attempt");
    (!lines.is_empty()).then_some(Section { title, lines })
}

/// Each section's lines are an indented block of code, which nothing in them can end.
pub fn sections(sections: &[Section]) -> String {
    let mut text = String::new();
    for section in sections.iter().take(MAX_LISTED) {
        text += &format!("\n### {}\n\n", markdown(&section.title));
        for line in section.lines.iter().take(MAX_LISTED) {
            text += &format!("    {}\n", brief(line, 600));
        }
        if section.lines.len() > MAX_LISTED {
            text += "    … report.html has the rest\n";
        }
    }
    text
}

/// An ordinary name stays bare, as scripts that read Agenta's table expect.
fn name(text: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "_-./".contains(c);
    let is_bare = text.starts_with(char::is_alphanumeric)
        && text.chars().all(is_plain)
        && !text.contains("www.");
    if is_bare {
        return text.to_owned();
    }
    markdown(text)
}
