//! Resolves the plan's checks, in order, for one conversation.

use std::collections::BTreeSet;

use super::evidence::{Evidence, TurnEvidence};
use super::witness::Comparisons;
use super::{Finding, Resolution, State};
use crate::input::checks::{CheckId, OfTurn, Planned, Question, TurnCheck};
use crate::input::journey::Act;
use crate::input::needs::Need;
use crate::transcript::witness::Streams;

pub struct Examiner<'a> {
    pub evidence: &'a Evidence<'a>,
    /// A real model has departed from the steps, so a wrong output may be its own doing.
    pub strayed: bool,
    pub streams: Streams<'a>,
    /// They are made once, for all of the witnesses' checks.
    pub comparisons: Option<Comparisons>,
    /// The checks so far that are unmet, in order, each with its act if it has one.
    unmet: Vec<(CheckId, Option<usize>)>,
    /// The same ids, to look them up.
    unmet_ids: BTreeSet<CheckId>,
}

impl<'a> Examiner<'a> {
    pub fn new(evidence: &'a Evidence<'a>) -> Self {
        Self {
            evidence,
            strayed: false,
            streams: Streams::of(evidence.conversation),
            comparisons: None,
            unmet: Vec::new(),
            unmet_ids: BTreeSet::new(),
        }
    }

    pub fn resolve(&mut self, check: &Planned) -> Resolution {
        let mut resolution = self.answer(check);
        self.allow_for_straying(check, &mut resolution);
        if let Resolution::Unmet(_) = resolution {
            self.unmet.push((check.id.clone(), check.question.act()));
            self.unmet_ids.insert(check.id.clone());
        }
        resolution
    }

    fn answer(&mut self, check: &Planned) -> Resolution {
        let evidence = self.evidence;
        if let Question::RequestStatus { request, .. } | Question::RequestAnswer { request, .. } =
            check.question
            && let Some(need) = request.needs.difference(&evidence.criteria.has).next()
        {
            if *need == Need::McpGateway {
                return Resolution::not_applicable("this release has no MCP gateway");
            }
            return Resolution::not_observable(&format!("the steps that need {need}"), Some(*need));
        }
        match check.question {
            Question::RequestStatus { act, request } => match evidence.requests.get(&act) {
                Some(seen) => self.request_status(check, request, seen),
                None => self.never_played(),
            },
            Question::RequestAnswer {
                act,
                request,
                expected,
            } => match evidence.requests.get(&act) {
                Some(seen) => self.request_answer(check, request, expected, seen),
                None => self.never_played(),
            },
            Question::Turn { act, what } => match evidence.turns.get(&act) {
                Some(turn) if turn.is_rightly_refused() => match what {
                    OfTurn::Always(TurnCheck::Status) => Resolution::Held,
                    _ => Resolution::not_applicable("the invoke was refused, as it may be"),
                },
                Some(turn) => self.of_turn(check, what, turn),
                None => self.never_played(),
            },
            Question::Stopped { operation, grace } => self.stopped(check, operation, grace),
            Question::Sweep { act, sweep } => self.sweep(check, act, sweep),
            Question::ModelVersion => self.model_version(check),
            Question::Witness(what) => self.witness(check, what),
            Question::Tap => self.tap(check),
            Question::Transcript => self.transcript(check),
            Question::Isolation
            | Question::Snapshot
            | Question::Required(_)
            | Question::StillFails => unreachable!("these are asked of the whole attempt"),
        }
    }

    fn of_turn(&mut self, check: &Planned, what: OfTurn, turn: &TurnEvidence) -> Resolution {
        match what {
            OfTurn::Always(TurnCheck::Status) => self.invoke_status(check, turn),
            OfTurn::Always(TurnCheck::Stream) => self.stream(check, turn),
            OfTurn::Always(TurnCheck::End) => self.end(check, turn),
            OfTurn::Always(TurnCheck::Calls) => self.unasked_calls(check, turn),
            OfTurn::Always(TurnCheck::Offered) => self.offered(check, turn),
            OfTurn::Always(TurnCheck::RunTools) => self.run_tools(check, turn),
            OfTurn::Always(TurnCheck::RunPermissions) => self.run_permissions(check, turn),
            OfTurn::Always(TurnCheck::RunOnce) => self.run_once(check, turn),
            OfTurn::Refused(status) => self.refused(check, status, turn),
            OfTurn::RefusalMessage(expected) => self.refusal_message(check, expected, turn),
            OfTurn::Error(expected) => self.one_error(check, expected, turn),
            OfTurn::Stated(part, expected) => self.stated(check, part, expected, turn),
            OfTurn::Call(index, what) => self.of_call(check, what, index, turn),
        }
    }

    /// The first of `ids` that is unmet.
    pub fn first_unmet(&self, ids: impl IntoIterator<Item = CheckId>) -> Option<CheckId> {
        ids.into_iter().find(|id| self.unmet_ids.contains(id))
    }

    /// The check that says why a turn stopped early, so that what is missing needs no finding.
    pub fn cut_short_by(&self, turn: &TurnEvidence) -> Option<CheckId> {
        let turn = turn.turn;
        self.first_unmet([
            turn.id(TurnCheck::Status),
            turn.id(TurnCheck::Stream),
            CheckId::ModelVersion,
            turn.id(TurnCheck::End),
        ])
    }

    /// What it means when the model does not do as the prompt says.
    pub fn blame_for_disobeying(&self) -> State {
        if self.evidence.is_scripted() {
            State::Broken
        } else {
            State::Inconclusive
        }
    }

    /// The first unmet check of the last act that was played, which is why no other followed.
    fn ended_by(&self) -> Option<&CheckId> {
        let last_act = self.evidence.acts_played.checked_sub(1)?;
        // A turn lasts until the acts that are taken meanwhile are over.
        let lasts_until = |act: usize| match &self.evidence.journey.acts[act] {
            Act::Turn(turn) => act + turn.meanwhile,
            _ => act,
        };
        let mut unmet = self.unmet.iter();
        let (id, _) = unmet.find(|(_, act)| act.map(lasts_until) >= Some(last_act))?;
        Some(id)
    }

    pub fn never_played(&self) -> Resolution {
        Resolution::NotReached(self.ended_by().cloned().unwrap_or(CheckId::Transcript))
    }

    fn transcript(&self, check: &Planned) -> Resolution {
        if let Some(why) = &self.evidence.conversation.halted {
            return Finding::blocked(check, "every step", why).into();
        }
        let unplayed = &self.evidence.journey.acts[self.evidence.acts_played..];
        let is_whole = !unplayed
            .iter()
            .any(|act| act.is_recorded(&self.evidence.criteria.has));
        if is_whole || self.ended_by().is_some() {
            return Resolution::Held;
        }
        Finding::blocked(check, "every step", "a transcript that ends early").into()
    }
}
