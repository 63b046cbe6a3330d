//! `summary.md`: a comment for a pull request. The verdict and its causes come first, and the rest
//! is folded, down to the cell by journey table of Agenta's own gate.

use std::collections::{BTreeMap, BTreeSet};

use super::causes::{self, Story};
use super::run::{by_journey, weightiest};
use super::{Report, Section, list};
use crate::judge::{Finding, Verdict};
use crate::output::escape::{at_most, brief, count, markdown};

const MOST_CAUSES_SHOWN: usize = 3;
const MOST_FINDINGS_OF_A_CAUSE: usize = 3;
/// Of a section. A difference takes two.
const MOST_LINES_SHOWN: usize = 6;
/// GitHub refuses a comment of more than 65,536 characters.
const MAX_LISTED: usize = 40;
const MAX_TABLE_BYTES: usize = 20_000;

pub fn render(report: &Report) -> String {
    let verdict = report.verdict().to_string().to_uppercase();
    let (target, tally) = (markdown(&report.target), report.tally());
    let mut text = format!("## agenta-gate: {verdict}\n\n{target}: {tally}\n\n");

    let mut stories = causes::all_stories(report);
    let further = stories.split_off(stories.len().min(MOST_CAUSES_SHOWN));
    text.extend(stories.iter().map(|story| tell(story, report)));
    let mut remarks = report.remarks();
    remarks.retain(|it| Some(it) != report.not_asked_for().as_ref());
    text += &bullets(&remarks);
    if !further.is_empty() {
        let listed = further.iter().take(MAX_LISTED);
        let told: String = listed.map(|it| tell(it, report)).collect();
        text += &folded(&count(further.len(), "more cause"), &told);
    }
    let all = report.all_sections().into_iter().take(MAX_LISTED);
    text.extend(all.map(with_its_end_folded));
    if report.verdict() == Verdict::Fail {
        text += "\nIf this is meant, or known, run `agenta-gate accept` on this run's folder or \
            artifact, and commit what it writes.\n";
    }

    let mut rest = sections(report.known_section().as_slice());
    rest += &sections(further_attempts(report).as_slice());
    let table = table(report);
    if table.len() < MAX_TABLE_BYTES {
        rest += &format!("\n{table}\n");
    }
    rest += &bullets(report.not_asked_for().as_slice());
    text + &folded("Known defects, and each journey's verdict", rest.trim())
}

/// The promise, what was seen, and the command that shows it again.
fn tell(story: &Story, report: &Report) -> String {
    let (trial, repetition) = (story.trial, story.repetition);
    let name = markdown(&trial.subject.to_string());
    let mut text = format!("- **{}** {name}", trial.verdict());
    if report.repeat > 1 {
        text += &format!(" ({})", trial.passes_in_words());
    }
    text += &format!(": {}\n", markdown(repetition.about.trim()));
    let mut lines = at_most(
        MOST_FINDINGS_OF_A_CAUSE,
        story.findings.iter().map(|it| seen(it)),
    );
    if lines.is_empty() {
        lines.push(markdown(&trial.why()));
    }
    if let Some(shared) = story.shared_in_words() {
        let names = story.other_names().iter().map(|it| markdown(it)).collect();
        lines.push(format!("{}: {}", markdown(&shared), list(names, 3)));
    }
    if let Some(command) = report.rerun(trial) {
        lines.push(format!("next: {}", markdown(&command)));
    }
    text.extend(lines.iter().map(|line| format!("  - {line}\n")));
    text
}

fn seen(finding: &Finding) -> String {
    let mut line = finding.line_of_text();
    if finding.quoted_error().is_some_and(|it| !it.is_empty()) {
        line += &format!(": {}", brief(finding.detail.trim(), 160));
    }
    markdown(&line)
}

fn bullets(lines: &[String]) -> String {
    let lines = at_most(MAX_LISTED, lines.iter().map(|it| markdown(it)));
    lines.iter().map(|line| format!("- {line}\n")).collect()
}

fn folded(title: &str, text: &str) -> String {
    format!("\n<details><summary>{title}</summary>\n\n{text}\n\n</details>\n")
}

fn table(report: &Report) -> String {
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

pub fn sections(sections: &[Section]) -> String {
    sections.iter().take(MAX_LISTED).map(section).collect()
}

fn section(section: &Section) -> String {
    let title = markdown(&section.title);
    format!("\n### {title}\n\n{}", block_of_code(&section.lines))
}

fn with_its_end_folded(mut whole: Section) -> String {
    if whole.lines.len() <= MOST_LINES_SHOWN {
        return section(&whole);
    }
    let end = whole.lines.split_off(MOST_LINES_SHOWN);
    section(&whole) + &folded("The rest", block_of_code(&end).trim_end())
}

/// It is indented, so nothing in the lines can end it.
fn block_of_code(lines: &[String]) -> String {
    let mut text = String::new();
    for line in lines.iter().take(MAX_LISTED) {
        text += &format!("    {}\n", brief(line, 600));
    }
    if lines.len() > MAX_LISTED {
        text += "    … report.html has the rest\n";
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_section_shows_its_start_and_folds_the_rest() {
        let title = "changed".to_owned();
        let lines = (1..=8).map(|it| it.to_string()).collect();
        let text = with_its_end_folded(Section { title, lines });
        let (shown, folded) = text.split_once("<details>").unwrap();
        assert!(shown.ends_with("    5\n    6\n\n"), "{text}");
        assert!(folded.contains("\n\n    7\n    8\n\n"), "{text}");
    }
}
