//! The plan: a journey's own checks, and those that hold for every conversation.
//!
//! The judge resolves exactly this list, so a check cannot be forgotten. A check comes after those
//! that it depends on.

use super::{CheckId, StepCheck, TurnCheck};
use crate::input::journey::deployment::DeploymentStep;
use crate::input::journey::matcher::Status;
use crate::input::journey::{
    Act, CallStep, Ending, Expectation, Journey, Request, Sweep, Turn, TurnPart,
};
use crate::input::needs::Need;
use crate::input::witness::WitnessCheck;

pub struct Planned<'j> {
    pub id: CheckId,
    /// The journey's line that a failure points at.
    pub line: u32,
    pub question: Question<'j>,
}

/// What a check asks of the transcript. An `act` is an index into the journey's acts.
#[derive(Clone, Copy)]
pub enum Question<'j> {
    /// A REST call got its status, and gave the values to keep.
    RequestStatus {
        act: usize,
        request: &'j Request,
    },
    /// Its answer is as stated.
    RequestAnswer {
        act: usize,
        request: &'j Request,
        expected: &'j Expectation,
    },
    Turn {
        act: usize,
        what: OfTurn<'j>,
    },
    /// The journey's operation with this index, a `stop`, took at most so many seconds.
    Stopped {
        operation: usize,
        grace: f64,
    },
    Sweep {
        act: usize,
        sweep: &'j Sweep,
    },
    ModelVersion,
    Tap,
    Transcript,
    Isolation,
    Witness(WitnessCheck),
    /// These three are added by a run's files and options.
    Snapshot,
    Required(Need),
    StillFails,
}

#[derive(Clone, Copy)]
pub enum OfTurn<'j> {
    Always(TurnCheck),
    Refused(&'j Status),
    RefusalMessage(&'j Expectation),
    Error(&'j Expectation),
    Stated(TurnPart, &'j Expectation),
    /// With the call's index among the turn's.
    Call(usize, OfCall<'j>),
}

#[derive(Clone, Copy)]
pub enum OfCall<'j> {
    Made,
    Card,
    Outcome,
    Output(&'j Expectation),
}

impl Question<'_> {
    pub fn act(self) -> Option<usize> {
        match self {
            Self::RequestStatus { act, .. }
            | Self::RequestAnswer { act, .. }
            | Self::Sweep { act, .. }
            | Self::Turn { act, .. } => Some(act),
            _ => None,
        }
    }
}

impl<'j> Planned<'j> {
    pub fn new(id: CheckId, line: u32, question: Question<'j>) -> Self {
        Self { id, line, question }
    }
}

pub fn plan(journey: &Journey) -> Vec<Planned<'_>> {
    let whole = |id, question| Planned::new(id, journey.name_line, question);
    let mut plan = Vec::new();
    if journey.converses() {
        plan.push(whole(CheckId::ModelVersion, Question::ModelVersion));
    }
    for (index, act) in journey.acts.iter().enumerate() {
        match act {
            Act::Request(request) => add_request(&mut plan, index, request),
            Act::Turn(turn) => add_turn(&mut plan, index, turn),
            Act::Deployment(step) => add_stop(&mut plan, step),
            Act::Sweep(sweep) => plan.push(Planned::new(
                sweep.place.id(StepCheck::Sweep),
                sweep.place.line,
                Question::Sweep { act: index, sweep },
            )),
            Act::Wait(_) | Act::Drop => {}
        }
    }
    if journey.converses() {
        plan.push(whole(CheckId::Tap, Question::Tap));
    }
    plan.push(whole(CheckId::Transcript, Question::Transcript));
    if journey.conversations > 1 {
        plan.push(whole(CheckId::Isolation, Question::Isolation));
    }
    for check in WitnessCheck::all() {
        if journey.is_stored() || !check.witness().needs_a_stream() {
            plan.push(whole(CheckId::Witness(check), Question::Witness(check)));
        }
    }
    plan
}

fn add_request<'j>(plan: &mut Vec<Planned<'j>>, act: usize, request: &'j Request) {
    let status = Question::RequestStatus { act, request };
    plan.push(Planned::new(
        request.status_id.clone(),
        request.line,
        status,
    ));
    for expected in &request.checks {
        let answer = Question::RequestAnswer {
            act,
            request,
            expected,
        };
        plan.push(Planned::new(expected.id.clone(), expected.line, answer));
    }
}

fn add_turn<'j>(plan: &mut Vec<Planned<'j>>, act: usize, turn: &'j Turn) {
    for (id, line, what) in checks_of_turn(turn) {
        plan.push(Planned::new(id, line, Question::Turn { act, what }));
    }
    for step in turn.calls.iter().flat_map(|call| &call.before_answer) {
        add_stop(plan, step);
    }
}

fn add_stop(plan: &mut Vec<Planned>, step: &DeploymentStep) {
    if let Some(grace) = step.grace {
        let (id, operation) = (step.place.id(StepCheck::Stopped), step.earlier);
        let question = Question::Stopped { operation, grace };
        plan.push(Planned::new(id, step.place.line, question));
    }
}

type TurnChecks<'j> = Vec<(CheckId, u32, OfTurn<'j>)>;

fn checks_of_turn(turn: &Turn) -> TurnChecks<'_> {
    let always = |check| (turn.id(check), turn.line, OfTurn::Always(check));
    let stated = |expected: &Expectation, what| (expected.id.clone(), expected.line, what);

    if let Ending::Refused(place, status, message) = &turn.ending {
        let refused = place.id(StepCheck::Refused);
        let mut checks = vec![(refused, place.line, OfTurn::Refused(status))];
        if let Some(message) = message {
            checks.push(stated(message, OfTurn::RefusalMessage(message)));
        }
        return checks;
    }

    let mut checks = vec![
        always(TurnCheck::Status),
        always(TurnCheck::Stream),
        always(TurnCheck::End),
    ];
    if let Ending::Error(error) = &turn.ending {
        checks.push(stated(error, OfTurn::Error(error)));
    }
    checks.push(always(TurnCheck::Calls));
    for (index, step) in turn.calls.iter().enumerate() {
        if step.is_checked {
            checks.extend(checks_of_call(index, step));
        }
    }
    checks.push(always(TurnCheck::Offered));
    checks.push(always(TurnCheck::RunTools));
    checks.push(always(TurnCheck::RunPermissions));
    checks.push(always(TurnCheck::RunOnce));
    for (part, expected) in &turn.checks {
        checks.push(stated(expected, OfTurn::Stated(*part, expected)));
    }
    checks
}

fn checks_of_call(index: usize, step: &CallStep) -> TurnChecks<'_> {
    let place = step.place;
    let own = |check, what| (place.id(check), place.line, OfTurn::Call(index, what));
    let mut checks = vec![
        own(StepCheck::Call, OfCall::Made),
        own(StepCheck::Card, OfCall::Card),
        own(StepCheck::Outcome, OfCall::Outcome),
    ];
    if let Some(output) = &step.output {
        let what = OfTurn::Call(index, OfCall::Output(output));
        checks.push((output.id.clone(), output.line, what));
    }
    checks
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::input::journey;
    use crate::input::source::Source;

    #[test]
    fn each_step_gives_its_checks_in_order() {
        for (steps, expected) in [
            (
                "[{request: GET /api/a, json: {/b: {equals: 1}}}]",
                "step1.status step1.json/b",
            ),
            (
                "[{refused: 400, message: {contains: a}}]",
                "step1.refused step1.message",
            ),
            (
                "[{save: a, status: 200}]",
                "step1.workflow step1.variant step1.seed step1.status",
            ),
            (
                "[{call: ls, expect: ran, output: {contains: a}}, {reply: {contains: b}}]",
                "turn1.status turn1.stream turn1.end turn1.calls step1.call step1.card \
                step1.outcome step1.output turn1.offered turn1.run.tools turn1.run.permissions \
                turn1.run.once step2.reply",
            ),
        ] {
            let text = format!("{{about: a, steps: {steps}}}");
            let journeys = journey::parse(&Arc::new(Source::new("a.yaml", &text))).unwrap();
            let mut ids = Vec::new();
            for planned in plan(&journeys[0]) {
                if matches!(planned.id, CheckId::Step(..) | CheckId::Turn(..)) {
                    ids.push(planned.id.to_string());
                }
            }
            assert_eq!(ids.join(" "), expected);
        }
    }
}
