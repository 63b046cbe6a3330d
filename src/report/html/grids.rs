//! The page's two tables: journeys by cell, and permission decisions by tool.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use crate::input::cells::Cell;
use crate::judge::Verdict;
use crate::report::{Report, TrialResult};
use crate::table::{self, Evidence};

#[derive(Serialize)]
pub struct Grid<Column> {
    columns: Vec<Column>,
    rows: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    heads: Vec<String>,
    /// The marks in each column.
    boxes: Vec<Vec<Mark>>,
}

#[derive(PartialEq, Serialize)]
struct Mark {
    verdict: Verdict,
    text: String,
    /// Shown when the pointer rests on it.
    title: String,
    /// The number of the trial that it leads to.
    trial: Option<usize>,
}

/// A row for each journey, those that need attention first, and a mark for each case.
pub fn journeys(report: &Report) -> Grid<&Cell> {
    let cells = report.by_asked_cell();
    let columns: Vec<&Cell> = cells.map(|all| &*all[0].subject.cell).collect();
    let mut journeys: BTreeMap<&str, Vec<(usize, &TrialResult)>> = BTreeMap::new();
    for (number, trial) in report.trials().enumerate() {
        let journey = journeys.entry(&trial.subject.journey);
        journey.or_default().push((number, trial));
    }
    let mut journeys: Vec<_> = journeys.into_iter().collect();
    journeys.sort_by_cached_key(|(_, all)| Reverse(all.iter().map(|it| it.1.verdict()).max()));

    let mut rows = Vec::new();
    for (journey, trials) in journeys {
        let mut boxes = Vec::new();
        for cell in &columns {
            let own = trials
                .iter()
                .filter(|it| it.1.subject.cell.name == cell.name);
            let mut marks: Vec<_> = own.map(|(number, it)| trial_mark(*number, it)).collect();
            // Cases that are skipped for one reason share a mark.
            marks.dedup();
            boxes.push(marks);
        }
        let heads = vec![journey.to_owned()];
        rows.push(Row { heads, boxes });
    }
    Grid { columns, rows }
}

fn trial_mark(number: usize, trial: &TrialResult) -> Mark {
    let mut mark = Mark {
        verdict: trial.verdict(),
        text: trial.verdict().to_string(),
        title: trial.why(),
        trial: None,
    };
    if mark.verdict != Verdict::Skipped {
        mark.trial = Some(number);
        if let Some(case) = &trial.subject.case {
            mark.text += &format!(" {case}");
        }
    }
    mark
}

/// A row for each policy and way to be listed.
pub fn decisions(report: &Report) -> Grid<&str> {
    let mut columns = Vec::new();
    let mut ways: BTreeMap<_, Vec<&table::Row>> = BTreeMap::new();
    for decision in report.decisions() {
        if !columns.contains(&decision.tool.as_str()) {
            columns.push(&decision.tool);
        }
        let way = ways.entry((decision.policy, decision.lists.len(), &decision.lists));
        way.or_default().push(decision);
    }
    let mut rows = Vec::new();
    for ((policy, _, lists), decisions) in ways {
        let mut boxes = Vec::new();
        for tool in &columns {
            let own = decisions.iter().filter(|it| it.tool == *tool);
            boxes.push(own.map(|it| decision_mark(it)).collect());
        }
        let mut lists = lists.join(", ");
        if lists.is_empty() {
            lists = "no list".into();
        }
        let heads = vec![policy.to_owned(), lists];
        rows.push(Row { heads, boxes });
    }
    Grid { columns, rows }
}

fn decision_mark(decision: &table::Row) -> Mark {
    let sign = match decision.evidence {
        Evidence::SideEffect => '●',
        Evidence::Output => '◐',
        Evidence::OutcomeOnly => '○',
    };
    let mut text = format!("{sign} {}", decision.expected);
    if decision.verdict != Verdict::Pass {
        text += &format!("; seen: {}", decision.seen);
    }
    Mark {
        verdict: decision.verdict,
        text,
        title: decision.rule.clone(),
        trial: None,
    }
}
