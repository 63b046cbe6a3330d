//! Whether each REST call and each invoke got the kind of answer that it should.

use super::evidence::{RequestEvidence, TurnEvidence};
use super::examiner::Examiner;
use super::stream::Heard;
use super::{Finding, Resolution, State, stated};
use crate::input::checks::{Planned, StepCheck, TurnCheck};
use crate::input::journey::matcher::Status;
use crate::input::journey::{Ending, Expectation, Request};
use crate::transcript::{Break, Response};

impl Examiner<'_> {
    pub fn request_status(
        &self,
        check: &Planned,
        request: &Request,
        seen: &RequestEvidence,
    ) -> Resolution {
        let response = &seen.exchange.response;
        if let Some(finding) = wrong_status(check, &request.status, response) {
            return finding.at(seen.at).into();
        }
        let mut findings = Vec::new();
        for (name, pointer) in &request.keep {
            if !seen.exchange.kept.contains_key(name) {
                let finding = Finding::broken(check, format!("a value at {pointer}"), "none");
                findings.push(finding.with_detail(&response.body.to_string()).at(seen.at));
            }
        }
        Resolution::of(findings)
    }

    pub fn request_answer(
        &self,
        check: &Planned,
        request: &Request,
        expected: &Expectation,
        seen: &RequestEvidence,
    ) -> Resolution {
        let response = &seen.exchange.response;
        if wrong_status(check, &request.status, response).is_some() {
            return Resolution::NotReached(request.status_id.clone());
        }
        let mismatch = stated::mismatch(check, expected, &response.body, &seen.values);
        Resolution::of(mismatch.map(|finding| finding.at(seen.at)))
    }

    pub fn refused(&self, check: &Planned, status: &Status, turn: &TurnEvidence) -> Resolution {
        let (at, response) = turn.first();
        Resolution::of(wrong_status(check, status, response).map(|finding| finding.at(at)))
    }

    /// The words are checked under a wrong status too, so that excusing one hides no other.
    pub fn refusal_message(
        &self,
        check: &Planned,
        expected: &Expectation,
        turn: &TurnEvidence,
    ) -> Resolution {
        let (at, response) = turn.first();
        let is_refusal = response.status >= Some(400) && response.obstacle().is_none();
        if let Ending::Refused(place, ..) = &turn.turn.ending
            && let Some(refused) = self.first_unmet([place.id(StepCheck::Refused)])
            && !is_refusal
        {
            return Resolution::NotReached(refused);
        }
        let mismatch = stated::mismatch(check, expected, &response.message().into(), &turn.values);
        Resolution::of(mismatch.map(|finding| finding.at(at)))
    }

    pub fn invoke_status(&self, check: &Planned, turn: &TurnEvidence) -> Resolution {
        let exchanges = turn.exchanges.iter();
        Resolution::of(
            exchanges.filter_map(|(at, it)| Some(no_stream(check, &it.response)?.at(*at))),
        )
    }

    pub fn stream(&self, check: &Planned, turn: &TurnEvidence) -> Resolution {
        let mut findings = Vec::new();
        for (at, exchange) in &turn.exchanges {
            if no_stream(check, &exchange.response).is_none() {
                findings.extend(self.fault_of_stream(check, turn, *at));
            }
        }
        match self.first_unmet([turn.turn.id(TurnCheck::Status)]) {
            Some(status) if findings.is_empty() => Resolution::NotReached(status),
            _ => Resolution::of(findings),
        }
    }

    fn fault_of_stream(&self, check: &Planned, turn: &TurnEvidence, at: usize) -> Option<Finding> {
        let exchange = &self.evidence.conversation.exchanges[at];
        let response = &exchange.response;
        let heard = Heard {
            response,
            log: self.evidence.log,
            at,
            schema: self.evidence.criteria.golden.frame_schema(),
        };
        let may_be_stopped = turn.turn.meanwhile > 0 && !matches!(turn.turn.ending, Ending::Normal);
        let (seen, detail) = if response.was_dropped() || exchange.was_cut_by_a_fault() {
            heard.flaw_so_far()?
        } else if may_be_stopped && at == turn.last().0 {
            heard.flaw_of_stopped()?
        } else {
            heard.flaw()?
        };
        let is_sound = || heard.flaw_so_far().is_none();
        let state = match response.broke {
            Some(Break::Strayed) if is_sound() => self.blame_for_disobeying(),
            Some(Break::Deadline(_)) if is_sound() => self.blame_for_failure(turn),
            _ => State::Broken,
        };
        let expected = match state {
            State::Broken => "a well-formed stream",
            _ => "a turn that comes to its end",
        };
        let finding = Finding::new(check, state, expected, seen);
        Some(finding.with_detail(&detail).at(at))
    }
}

fn no_stream(check: &Planned, response: &Response) -> Option<Finding> {
    if let Some(finding) = obstructed(check, "a stream", response) {
        return Some(finding);
    }
    if response.status == Some(200) {
        return None;
    }
    let finding = Finding::broken(check, "a stream", response.outcome());
    Some(finding.with_detail(&response.message()))
}

fn wrong_status(check: &Planned, expected: &Status, response: &Response) -> Option<Finding> {
    let status = response.status.filter(|_| response.broke.is_none());
    if status.is_some_and(|status| expected.names(status)) {
        return None;
    }
    if let Some(finding) = obstructed(check, expected, response) {
        return Some(finding);
    }
    // A class such as 4xx is not met by a request that was never let in.
    if status.is_some_and(|status| expected.allows(status)) && !response.denies_access() {
        return None;
    }
    let finding = Finding::broken(check, expected, response.outcome());
    Some(finding.with_detail(&response.message()))
}

/// The finding for an answer that says nothing about the product.
pub fn obstructed(
    check: &Planned,
    expected: impl ToString,
    response: &Response,
) -> Option<Finding> {
    let obstacle = response.obstacle()?;
    let state = if obstacle.passing {
        State::Inconclusive
    } else {
        State::Blocked
    };
    Some(Finding::new(check, state, expected, obstacle.message))
}
