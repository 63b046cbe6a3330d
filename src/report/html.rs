//! One self-contained page. It has no script, and its policy lets it load nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{Result, Write};

use super::trial::Attempt;
use super::{Repetition, Report, TrialResult};
use crate::judge::{Finding, State, Verdict};
use crate::output::escape::markup as text;
use crate::table::{Evidence, Row};

const STYLE: &str = include_str!("../../assets/report.css");

pub fn render(report: &Report) -> String {
    let mut page = String::new();
    write_page(&mut page, report).expect("writing to a string cannot fail");
    page
}

fn write_page(page: &mut String, report: &Report) -> Result {
    let (verdict, target) = (report.verdict(), text(&report.target));
    let word = verdict.to_string().to_uppercase();
    write!(
        page,
        "<!doctype html>\n<html lang=en><meta charset=utf-8>\
        <meta name=viewport content='width=device-width,initial-scale=1'>\
        <meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">\
        <title>{word}: agenta-gate on {target}</title><style>{STYLE}</style>\n\
        <header class={verdict}><h1>{word}</h1><p><b>{target}</b><br>{}<br>\
        <small>agenta-gate {}, {}, {:.1} s</small></header><main>\n",
        text(&report.tally()),
        env!("CARGO_PKG_VERSION"),
        text(&report.started),
        report.millis as f64 / 1000.0,
    )?;
    for remark in report.remarks() {
        writeln!(page, "<p class=remark>{}</p>", text(&remark))?;
    }
    grid(page, report)?;
    decisions(page, report)?;
    writeln!(page, "<h2>Trials</h2>")?;
    for verdict in [
        Verdict::Fail,
        Verdict::Blocked,
        Verdict::Known,
        Verdict::Pass,
    ] {
        let all = report.outcomes.iter().enumerate();
        for (index, outcome) in all.filter(|(_, outcome)| outcome.verdict() == verdict) {
            trial(page, index, outcome, report)?;
        }
    }
    writeln!(page, "</main></html>")
}

/// A row for each journey, those that need attention first, and a mark for each case.
fn grid(page: &mut String, report: &Report) -> Result {
    let cells: Vec<_> = report
        .by_cell()
        .map(|outcomes| &outcomes[0].subject.cell)
        .collect();
    let mut rows: BTreeMap<&str, Vec<(usize, &TrialResult)>> = BTreeMap::new();
    for (index, outcome) in report.outcomes.iter().enumerate() {
        rows.entry(&outcome.subject.journey)
            .or_default()
            .push((index, outcome));
    }
    let mut rows: Vec<_> = rows.into_iter().collect();
    rows.sort_by_cached_key(|(_, all)| {
        std::cmp::Reverse(all.iter().map(|it| it.1.verdict()).max())
    });

    write!(
        page,
        "<h2>Journeys by cell</h2><div class=scroll><table id=grid><tr><th>journey"
    )?;
    for cell in &cells {
        write!(
            page,
            "<th>{}<small>{}</small>",
            text(&cell.name),
            cell.harness.name()
        )?;
    }
    for (journey, outcomes) in rows {
        write!(page, "\n<tr><th>{}", text(journey))?;
        for cell in &cells {
            page.push_str("<td>");
            let own: Vec<_> = outcomes
                .iter()
                .filter(|it| it.1.subject.cell.name == cell.name)
                .collect();
            let skips = own.iter().filter(|it| it.1.verdict() == Verdict::Skipped);
            for why in skips.map(|it| it.1.why()).collect::<BTreeSet<_>>() {
                write!(
                    page,
                    "<span class='mark skipped' title=\"{}\">skipped</span>",
                    text(&why)
                )?;
            }
            for (index, outcome) in own.iter().filter(|it| it.1.verdict() != Verdict::Skipped) {
                let verdict = outcome.verdict();
                let case = outcome
                    .subject
                    .case
                    .as_ref()
                    .map(|case| format!(" {}", text(case)));
                let case = case.unwrap_or_default();
                write!(
                    page,
                    "<a class='mark {verdict}' href=#t{index}><b>{verdict}</b>{case}</a>"
                )?;
            }
        }
    }
    writeln!(page, "</table></div>")
}

fn decisions(page: &mut String, report: &Report) -> Result {
    let mut tools = Vec::new();
    let mut rows: BTreeMap<_, Vec<&Row>> = BTreeMap::new();
    for row in report.decisions() {
        if !tools.contains(&&row.tool) {
            tools.push(&row.tool);
        }
        rows.entry((row.policy, row.lists.len(), &row.lists))
            .or_default()
            .push(row);
    }
    if rows.is_empty() {
        return Ok(());
    }
    write!(
        page,
        "<h2>Permission decisions</h2><p>Each box gives the expected decision, and what was seen \
        if that differs. ● side effect checked, ◐ output checked, ○ judged by outcome only.</p>\
        <div class=scroll><table id=decisions><tr><th>policy<th>listed in"
    )?;
    tools
        .iter()
        .try_for_each(|tool| write!(page, "<th>{}", text(tool)))?;
    for ((policy, _, lists), decisions) in rows {
        let lists = if lists.is_empty() {
            "no list".into()
        } else {
            lists.join(", ")
        };
        write!(page, "\n<tr><th>{policy}<th>{lists}")?;
        for tool in &tools {
            page.push_str("<td>");
            for row in decisions.iter().filter(|row| row.tool == **tool) {
                let sign = match row.evidence {
                    Evidence::SideEffect => '●',
                    Evidence::Output => '◐',
                    Evidence::OutcomeOnly => '○',
                };
                let seen = format!("; seen: {}", text(&row.seen));
                let seen = if row.verdict == Verdict::Pass {
                    ""
                } else {
                    &seen
                };
                let (verdict, rule) = (row.verdict, text(&row.rule));
                write!(
                    page,
                    "<span class='mark {verdict}' title=\"{rule}\">{sign} {}{seen}</span>",
                    row.expected
                )?;
            }
        }
    }
    writeln!(page, "</table></div>")
}

fn trial(page: &mut String, index: usize, outcome: &TrialResult, report: &Report) -> Result {
    let verdict = outcome.verdict();
    let open = if verdict >= Verdict::Blocked && outcome.decisive().is_some() {
        " open"
    } else {
        ""
    };
    write!(
        page,
        "<details{open}><summary><span class='mark {verdict}'><b>{verdict}</b></span> <b>{}</b> \
        <small>{}</small></summary><div id=t{index}>",
        text(&outcome.subject.to_string()),
        text(&outcome.why()),
    )?;
    for (repetition, played) in outcome.played.iter().enumerate() {
        if repetition == 0 {
            write!(page, "<p>{}</p>", text(&played.about))?;
        }
        for (number, tried) in played.attempts.iter().enumerate() {
            if outcome.played.len() > 1 || played.attempts.len() > 1 {
                write!(
                    page,
                    "<h3>Repetition {}, attempt {}</h3>",
                    repetition + 1,
                    number + 1
                )?;
            }
            tried
                .findings
                .iter()
                .try_for_each(|it| finding(page, it, played))?;
            timeline(page, tried)?;
        }
    }
    if let Some(command) = report.rerun(outcome).filter(|_| verdict != Verdict::Pass) {
        write!(page, "<p>Rerun: <code>{}</code></p>", text(&command))?;
    }
    writeln!(page, "</div></details>")
}

fn finding(page: &mut String, finding: &Finding, played: &Repetition) -> Result {
    let (class, reason) = match &finding.state {
        State::Broken => (Verdict::Fail, ""),
        State::Known(reason) | State::KnownEverywhere(reason) => (Verdict::Known, reason.as_str()),
        State::Blocked | State::Inconclusive => (Verdict::Blocked, ""),
    };
    write!(
        page,
        "<div class='finding {class}'><b>{}</b> {}<pre>{}\n     | expected: {}\n     |     seen: {}\n{}</pre></div>",
        text(&finding.check.to_string()),
        text(reason),
        text(&played.source.excerpt(finding.line)),
        text(&finding.expected),
        text(&finding.seen),
        text(&finding.detail),
    )
}

fn timeline(page: &mut String, attempt: &Attempt) -> Result {
    page.push_str("<ol>");
    for event in &attempt.events {
        let class = if event.marks.is_empty() {
            ""
        } else {
            " marked"
        };
        write!(
            page,
            "<li class='is-{0}{class}'><i>{0}</i><pre>{1}</pre>",
            event.kind,
            text(&event.text)
        )?;
        event
            .trace
            .iter()
            .try_for_each(|id| write!(page, "<small>trace {}</small>", text(id)))?;
        event
            .marks
            .iter()
            .try_for_each(|id| write!(page, "<b>✗ {}</b>", text(id)))?;
    }
    write!(page, "</ol>")
}
