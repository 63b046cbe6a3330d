//! Plays cases while the budget lasts, and tells each cause once, by the smallest case that shows it.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::future::ready;
use std::time::Instant;

use futures_util::{StreamExt, stream};

use super::Options;
use super::case::{Case, Cause};
use super::session::Limits;
use crate::input::suite::Suite;
use crate::judge::{Finding, State, Verdict};
use crate::output::escape::shell;
use crate::output::{self, console};
use crate::run::TestProject;
use crate::transcript::Criteria;

const DEFAULT_CASES: usize = 50;
/// Each try is a conversation, which costs seconds on a real deployment.
const MOST_TRIES: usize = 80;
/// How the name of a finding's journey begins.
const WRITTEN: &str = "explored_";

pub struct Search<'a> {
    options: &'a Options,
    seed: u32,
    suite: &'a Suite,
    test_project: &'a TestProject,
    criteria: Criteria,
    limits: Limits,
    /// Those of known failures.
    known: BTreeSet<Cause>,
    /// Those that are told, or whose case is being shrunk.
    causes: RefCell<BTreeSet<Cause>>,
    tally: RefCell<Tally>,
}

#[derive(Default)]
pub struct Tally {
    /// These two count the cases that kept every promise.
    pub sessions: usize,
    pub rule_sets: usize,
    pub findings: usize,
    pub blocked: Option<String>,
}

impl<'a> Search<'a> {
    pub fn new(
        options: &'a Options,
        seed: u32,
        suite: &'a Suite,
        test_project: &'a TestProject,
        criteria: Criteria,
    ) -> Self {
        let (mut defects, mut known) = (BTreeSet::new(), BTreeSet::new());
        for journey in &suite.journeys {
            let mut own = criteria.clone();
            own.add_known(journey, &suite.known);
            own.known.retain(|entry| entry.journey.is_some());
            let is_past = |until| own.release.as_ref().is_none_or(|it| it.is_at_least(until));
            if !own.known.is_empty() || journey.until.as_ref().is_some_and(is_past) {
                defects.insert(journey.name.clone());
            }
            if journey.name.starts_with(WRITTEN) {
                known.extend(own.known.iter().map(|it| Cause::new(&it.check, &it.seen)));
            }
        }
        let has = criteria.has.clone();
        Self {
            options,
            seed,
            suite,
            test_project,
            criteria,
            limits: Limits { has, defects },
            known,
            causes: RefCell::default(),
            tally: RefCell::default(),
        }
    }

    pub async fn run(self) -> Tally {
        let (options, started) = (self.options, Instant::now());
        let cases = match (options.conversations, options.seconds) {
            (None, None) => DEFAULT_CASES,
            (cases, _) => cases.unwrap_or(usize::MAX),
        };
        let has_budget = || {
            let is_in_time = started.elapsed().as_secs() < options.seconds.unwrap_or(u64::MAX);
            is_in_time && self.wants_a_finding() && self.tally.borrow().blocked.is_none()
        };
        // A case begins when the stream gives it, so the budget is looked at no sooner.
        stream::iter(0..cases)
            .take_while(|_| ready(has_budget()))
            .map(|number| self.try_case(number))
            .buffer_unordered(options.jobs.get())
            .for_each(|outcome| {
                if let Err(why) = outcome {
                    self.tally.borrow_mut().blocked = Some(why);
                }
                ready(())
            })
            .await;
        self.tally.take()
    }

    fn wants_a_finding(&self) -> bool {
        self.tally.borrow().findings < self.options.max_findings.get()
    }

    /// The error says why the search cannot go on.
    async fn try_case(&self, number: usize) -> Result<(), String> {
        let case = Case::new(&self.criteria.golden, &self.limits, self.seed, number);
        let mut findings = self.play(&case).await?;
        findings.retain(|it| !self.known.contains(&Cause::of(it)));
        if findings.is_empty() {
            let mut tally = self.tally.borrow_mut();
            match case {
                Case::Session(_) => tally.sessions += 1,
                Case::Rules(_) => tally.rule_sets += 1,
            }
            console::progress(&format!("{} agreed", tally.sessions + tally.rule_sets));
            return Ok(());
        }
        // The first is pursued. The others are most often its effects, and else show in other cases.
        let is_new = |it: &Finding| self.causes.borrow_mut().insert(Cause::of(it));
        let Some(first) = findings.into_iter().find(is_new) else {
            return Ok(());
        };
        if !self.wants_a_finding() {
            return Ok(());
        }
        self.tally.borrow_mut().findings += 1;
        let (case, finding) = self.shrink(case, first).await;
        self.write(number, &case, &finding)
    }

    /// The promises that `case` breaks, or why it could not be played.
    async fn play(&self, case: &Case<'_>) -> Result<Vec<Finding>, String> {
        let journey = case.journey(&self.criteria.golden);
        let mut criteria = self.criteria.clone();
        criteria.add_known(&journey, &self.suite.known);
        let (_, judgements) = self.test_project.play(&journey, criteria).await;
        let last = judgements.last().expect("a trial has a judgement");
        let mut unexcused = last.findings().filter(|it| !it.state.is_known());
        if last.verdict == Verdict::Blocked {
            let why = unexcused.next().map(Finding::line_of_text);
            return Err(why.unwrap_or_default());
        }
        let broken = unexcused.filter(|it| it.state == State::Broken);
        Ok(broken.cloned().collect())
    }

    /// The smallest case that was found to break the same check in the same way.
    async fn shrink<'c>(&self, mut case: Case<'c>, mut finding: Finding) -> (Case<'c>, Finding) {
        let (cause, mut tried) = (Cause::of(&finding), BTreeSet::new());
        'smaller: loop {
            for smaller in case.smaller(&finding) {
                let source = smaller.journey(&self.criteria.golden).source;
                if tried.len() == MOST_TRIES || !tried.insert(source.text.clone()) {
                    continue;
                }
                let findings = self.play(&smaller).await.unwrap_or_default();
                if let Some(same) = findings.into_iter().find(|it| Cause::of(it) == cause) {
                    (case, finding) = (smaller, same);
                    continue 'smaller;
                }
            }
            return (case, finding);
        }
    }

    fn write(&self, number: usize, case: &Case, finding: &Finding) -> Result<(), String> {
        let (words, line) = (case.in_words(), finding.line_of_text());
        console::out(&format!("case {number} disagrees, with {words}:\n  {line}"));
        let name = format!("{WRITTEN}{}_{number}.yaml", self.seed);
        let path = self.options.out.join(name);
        output::write(&path, &case.journey(&self.criteria.golden).source.text)?;
        let path = shell(&path.display().to_string());
        console::out(&format!("  rerun: agenta-gate run --journeys {path}"));
        Ok(())
    }
}
