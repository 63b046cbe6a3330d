//! `deployment`, which acts on a part of the deployment, and `replace`, which is a case of it.

use super::Compiler;
use crate::input::Invalid;
use crate::input::journey::acts::{Act, Ending};
use crate::input::journey::choices::Seconds;
use crate::input::journey::deployment::{DeploymentStep, Operation, Part, ROLL, Verb};
use crate::input::journey::steps;
use crate::input::needs::Need;

/// What Kubernetes gives a pod unless it is told otherwise.
const GRACE_SECONDS: f64 = 30.0;

impl Compiler<'_> {
    pub(super) fn replace_runner(&mut self) -> Result<(), Invalid> {
        self.journey.needs.insert(Need::ReplaceableRunner);
        let operations = [Verb::Kill, Verb::Start].map(|verb| verb.on(Part::Runner));
        let step = self.deployment_step("replace", operations.into())?;
        self.push(Act::Deployment(step));
        Ok(())
    }

    pub(super) fn deployment(&mut self, written: steps::Deployment) -> Result<(), Invalid> {
        let operations = self
            .operations_of(&written.deployment)
            .map_err(|message| self.error("deployment", message))?;
        let Operation { verb, part } = operations[0];
        self.journey.needs.insert(match verb {
            Verb::Upgrade => Need::Upgrade,
            _ => Need::Faults,
        });
        if part == Part::Store {
            self.journey.needs.insert(Need::Store);
        }
        let mut step = self.deployment_step("deployment", operations)?;
        step.settle = written.settle;
        step.grace = match (verb, written.within) {
            (Verb::Stop, None) => Some(GRACE_SECONDS),
            (Verb::Stop, Some(Seconds::Fixed(limit))) => Some(limit.as_secs_f64()),
            (_, None) => None,
            _ => return Err(self.error("within", "this is a number of seconds for a `stop`")),
        };
        self.checks_something |= step.grace.is_some();

        if written.before_answer == Some(true) {
            return self.hold_answer_for(step, written.meanwhile);
        }
        if let Some(turn) = self.running_turn() {
            turn.meets_a_fault = true;
            if matches!(turn.ending, Ending::Normal | Ending::Stopped) {
                turn.ending = Ending::Any;
            }
        }
        self.push(Act::Deployment(step));
        Ok(())
    }

    fn hold_answer_for(
        &mut self,
        step: DeploymentStep,
        meanwhile: Option<bool>,
    ) -> Result<(), Invalid> {
        if meanwhile == Some(true) {
            return Err(self.error("meanwhile", "a turn that waits for its answer does not run"));
        }
        let last_call = self.open_turn.as_mut().and_then(|it| it.calls.last_mut());
        match last_call.filter(|call| call.card.is_some() || call.result.is_some()) {
            Some(call) => call.before_answer.push(step),
            None => {
                let message = "put this right after a call with a `card` or a `result`";
                return Err(self.error("before_answer", message));
            }
        }
        Ok(())
    }

    /// An upgrade rolls on from where the journey has left it, as far as the part that it names.
    fn operations_of(&self, text: &str) -> Result<Vec<Operation>, String> {
        let operation = match text.trim() {
            "upgrade" => Verb::Upgrade.on(ROLL[ROLL.len() - 1]),
            text => text.parse()?,
        };
        if operation.verb != Verb::Upgrade {
            return Ok(vec![operation]);
        }
        let Some(last) = ROLL.iter().position(|part| *part == operation.part) else {
            return Err("only api, worker, queues, services and runner are upgraded".into());
        };
        let is_an_upgrade = |it: &&Operation| it.verb == Verb::Upgrade;
        let done = self.journey.operations.iter().filter(is_an_upgrade).count();
        if last < done {
            return Err("an earlier step has upgraded this already".into());
        }
        let parts = ROLL[done..=last].iter();
        Ok(parts.map(|part| Verb::Upgrade.on(*part)).collect())
    }

    fn deployment_step(
        &mut self,
        key: &str,
        operations: Vec<Operation>,
    ) -> Result<DeploymentStep, Invalid> {
        let earlier = self.journey.operations.len();
        for operation in &operations {
            if let Some(message) = contradiction(&self.journey.operations, *operation) {
                return Err(self.error(key, message));
            }
            self.journey.operations.push(*operation);
        }
        Ok(DeploymentStep {
            place: self.place(key),
            operations,
            earlier,
            grace: None,
            settle: None,
        })
    }
}

/// Why `next` cannot follow the `earlier` operations.
fn contradiction(earlier: &[Operation], next: Operation) -> Option<String> {
    let upgrades = |operation: &Operation| operation.verb == Verb::Upgrade;
    if earlier.iter().any(|it| upgrades(it) != upgrades(&next)) {
        return Some("a journey has faults or an upgrade, and not both".into());
    }
    let last = earlier.iter().rfind(|it| it.part == next.part);
    match last.and_then(|last| last.remedy()) {
        Some(remedy) if remedy != next => Some(format!("`{remedy}` has to come first")),
        None if matches!(next.verb, Verb::Start | Verb::Resume) => {
            Some("no earlier step has taken this part out of service".into())
        }
        _ => None,
    }
}
