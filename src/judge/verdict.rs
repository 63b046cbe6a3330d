//! Weighs an attempt's findings, with the known failures and the snapshots, into a verdict.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::conversation::Examiner;
use super::findings::{Finding, Sheet, State};
use super::views::{self, Views};
use crate::input::cells::Harness;
use crate::input::journey::Journey;
use crate::input::needs::{Need, Needs};
use crate::input::snapshots::View;
use crate::transcript::{Conversation, Criteria, Transcript};

/// In order of weight: of several, the last counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Skipped,
    Pass,
    Known,
    Blocked,
    Fail,
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(["skipped", "pass", "known", "blocked", "fail"][*self as usize])
    }
}

#[derive(Debug)]
pub struct Judgement {
    pub verdict: Verdict,
    /// The ids of the checks that held.
    pub held: Vec<String>,
    pub findings: Vec<Finding>,
    /// What the target lacks to show a view of the wire that this trial would have checked.
    pub unseen: Needs,
    /// The checks that the known-failures file excuses and that now hold.
    pub mended: Vec<String>,
    /// For each view that was compared, its new text if that differs from the snapshot.
    pub snapshots: BTreeMap<View, Option<String>>,
}

impl Judgement {
    /// Whether the attempt showed nothing about the product, and another might.
    pub fn deserves_retry(&self) -> bool {
        let any = |state: State| self.findings.iter().any(|finding| finding.state == state);
        any(State::Inconclusive) && !any(State::Broken) && !any(State::Blocked)
    }
}

/// Judges each attempt. The last one's verdict is the trial's, and no failure has a successor.
pub fn judge(journey: &Journey, transcript: &Transcript) -> Vec<Judgement> {
    let mut judgements: Vec<Judgement> = Vec::new();
    for attempt in &transcript.attempts {
        if judgements.last().is_none_or(Judgement::deserves_retry) {
            judgements.push(judge_attempt(journey, &transcript.criteria, attempt));
        }
    }
    if judgements.is_empty() {
        judgements.push(judge_attempt(journey, &transcript.criteria, &[]));
    }
    judgements
}

pub fn judge_attempt(
    journey: &Journey,
    criteria: &Criteria,
    attempt: &[Conversation],
) -> Judgement {
    let mut sheet = Sheet::default();
    if attempt.len() != journey.conversations {
        let expected = format!("{} conversations", journey.conversations);
        sheet
            .check("transcript", 1)
            .ends(State::Blocked, expected, attempt.len(), "");
    }
    let mut views = Vec::new();
    for (index, conversation) in attempt.iter().enumerate() {
        sheet.spot.conversation = index;
        views.push(Examiner::examine(
            journey,
            criteria,
            conversation,
            &mut sheet,
        ));
        if attempt.len() > 1 {
            check_isolation(conversation, attempt, journey, &mut sheet);
        }
    }
    sheet.spot = Default::default();

    let spoiled = excuse(&mut sheet, criteria);
    let snapshots = compare_snapshots(journey, criteria, &views, &spoiled, &mut sheet);
    let unseen = unseen(journey, criteria);
    for need in unseen.intersection(&criteria.require) {
        let check = sheet.check(format!("require.{need}"), journey.name_line);
        check.ends(
            State::Blocked,
            "every required view of the wire",
            need.remedy(),
            "",
        );
    }
    let failing = |id: &String| sheet.findings.iter().any(|finding| finding.check == *id);
    let excused = criteria
        .known
        .iter()
        .filter(|it| !it.intermittent)
        .map(|it| it.check.clone());
    let mended: Vec<_> = excused
        .filter(|id| sheet.held.contains(id) && !failing(id))
        .collect();
    for id in mended.iter().filter(|_| criteria.strict) {
        let check = sheet.check(format!("known.{id}"), journey.name_line);
        check.breaks("the known failure", "the check holds; remove its entry", "");
    }

    let verdicts = sheet.findings.iter().map(|finding| match finding.state {
        State::Broken => Verdict::Fail,
        State::Known(_) => Verdict::Known,
        State::Blocked | State::Inconclusive => Verdict::Blocked,
    });
    let verdict = verdicts.max().unwrap_or(Verdict::Pass);
    Judgement {
        verdict,
        held: sheet.held,
        findings: sheet.findings,
        unseen,
        mended,
        snapshots,
    }
}

fn check_isolation(own: &Conversation, all: &[Conversation], journey: &Journey, sheet: &mut Sheet) {
    let heard = serde_json::to_string(&own.exchanges).unwrap_or_default();
    let leak = all
        .iter()
        .any(|other| other.nonce != own.nonce && heard.contains(&other.nonce));
    sheet.point_at(None, None);
    let fault = leak.then(|| "another conversation's nonce".to_owned());
    sheet
        .check("isolation", journey.name_line)
        .unless(fault, "only this conversation's nonce");
}

/// Marks the findings that the known-failures file names, and returns the views that they spoil.
fn excuse(sheet: &mut Sheet, criteria: &Criteria) -> Vec<View> {
    let mut spoiled = Vec::new();
    for finding in sheet
        .findings
        .iter_mut()
        .filter(|finding| finding.state == State::Broken)
    {
        let entries = criteria
            .known
            .iter()
            .filter(|entry| entry.check == finding.check);
        if let Some(entry) = entries.into_iter().find(|entry| entry.seen == finding.seen) {
            finding.state = State::Known(entry.reason.clone());
            spoiled.extend(&entry.snapshots);
        }
    }
    spoiled
}

/// Snapshots come on top of the stated checks, so none is offered for review while one fails.
fn compare_snapshots(
    journey: &Journey,
    criteria: &Criteria,
    views: &[Views],
    spoiled: &[View],
    sheet: &mut Sheet,
) -> BTreeMap<View, Option<String>> {
    let mut compared = BTreeMap::new();
    let settled = sheet
        .findings
        .iter()
        .all(|finding| matches!(finding.state, State::Known(_)));
    let Some(snapshots) = &criteria.snapshots else {
        return compared;
    };
    if !settled || !journey.snapshots || !journey.converses() {
        return compared;
    }
    let visible = |view: &View| *view == View::Stream || criteria.has.contains(&Need::RunHop);
    for view in View::ALL
        .into_iter()
        .filter(visible)
        .filter(|view| !spoiled.contains(view))
    {
        let expected = snapshots.get(&view);
        let differing = views
            .iter()
            .map(|it| it.text(view))
            .find(|seen| Some(seen) != expected);
        let file = view.file(criteria.cell.harness, journey);
        let check = sheet.check(format!("snapshot.{view}"), journey.name_line);
        match (expected, &differing) {
            (_, None) => check.holds(),
            (Some(old), Some(new)) => {
                check.breaks(file, "a difference", &views::difference(old, new))
            }
            (None, Some(new)) => check.ends(State::Blocked, file, "no such snapshot", new),
        }
        compared.insert(view, differing);
    }
    compared
}

fn unseen(journey: &Journey, criteria: &Criteria) -> Needs {
    let offered = (criteria.cell.harness == Harness::PiCore).then_some(Need::ScriptedModel);
    let wanted = offered
        .into_iter()
        .chain([Need::RunHop])
        .filter(|_| journey.converses());
    wanted.filter(|need| !criteria.has.contains(need)).collect()
}
