//! The steps that start a turn, say how it ends and check it.

use super::{Compiler, patch};
use crate::input::Invalid;
use crate::input::checks::StepCheck;
use crate::input::journey::acts::{Ending, Turn, TurnPart};
use crate::input::journey::choices::{Key, Mishap};
use crate::input::journey::matcher::{Pointers, Shape};
use crate::input::journey::steps;
use crate::input::needs::Need;

/// The scripted model holds an answer back for no longer.
const MAX_SLOW_SECONDS: u64 = 600;

impl Compiler<'_> {
    pub(super) fn say(&mut self, step: steps::Say) -> Result<(), Invalid> {
        if let Some(name) = &step.revision
            && !self.names.contains_key(&format!("{name}.agent"))
        {
            return Err(self.error("revision", format!("no earlier step saves `{name}`")));
        }
        let rebuild = step.rebuild == Some(true);
        if step.key == Some(Key::Composio) {
            return Err(self.error("key", "`composio` signs a `request`, and no message"));
        }
        if step.key == Some(Key::SecondProject) {
            let has_upload = step.files.iter().flatten().any(|file| !file.inline);
            if has_upload || step.revision.is_some() {
                return Err(self.error("key", "uploads and saved agents are the first project's"));
            }
            self.journey
                .needs
                .extend([Need::SecondProject, Need::RealApi]);
        }
        let files = self.attach(step.files.unwrap_or_default(), rebuild)?;
        let mut turn = Turn {
            say: step.say,
            files,
            agent: patch(step.agent),
            rebuild,
            revision: step.revision,
            key: step.key,
            may_be_refused: step.may_be_refused == Some(true),
            ..self.new_turn()
        };
        if step.may_fail == Some(true) {
            turn.ending = Ending::Any;
        }
        if turn.has_only_files() {
            if turn.revision.is_some() && turn.agent.is_none() {
                return Err(self.error("revision", "a message with no text needs `agent` too"));
            }
            self.journey.needs.insert(Need::ScriptedModel);
        }
        self.open_turn = Some(turn);
        Ok(())
    }

    /// Adds a step to the open turn, or to a new one with no message of its own.
    pub(super) fn in_turn<S>(
        &mut self,
        step: S,
        add: fn(&mut Self, &mut Turn, S) -> Result<(), Invalid>,
    ) -> Result<(), Invalid> {
        let mut turn = match self.open_turn.take() {
            Some(turn) => turn,
            None => self.new_turn(),
        };
        if matches!(turn.ending, Ending::Refused(..)) {
            return Err(self.error("", "this turn was refused; start another with `say`"));
        }
        add(self, &mut turn, step)?;
        self.open_turn = Some(turn);
        Ok(())
    }

    fn new_turn(&mut self) -> Turn {
        self.turns += 1;
        Turn {
            number: self.turns,
            line: self.place("").line,
            ..Turn::default()
        }
    }

    pub(super) fn model(&mut self, turn: &mut Turn, step: steps::Model) -> Result<(), Invalid> {
        self.refuse_second_ending(turn, "model")?;
        if turn.has_unfinished_call() {
            return Err(self.error("model", "the turn is cut short before this answer"));
        }
        match step.model {
            Mishap::Status(400..600) => {}
            Mishap::Status(_) => {
                return Err(self.error("model", "an HTTP error has a status from 400 to 599"));
            }
            _ if step.text.is_some() => {
                return Err(self.error("text", "only an HTTP error has a text"));
            }
            _ => {}
        }
        self.journey.needs.insert(Need::ScriptedModel);
        turn.mishap = Some(step.model);
        turn.error_text = step.text;
        Ok(())
    }

    pub(super) fn slow(&mut self, turn: &mut Turn, step: steps::Slow) -> Result<(), Invalid> {
        if !(1..=MAX_SLOW_SECONDS).contains(&step.slow) {
            let message = format!("an answer takes 1 to {MAX_SLOW_SECONDS} seconds");
            return Err(self.error("slow", message));
        }
        if turn.pauses() || turn.has_unfinished_call() || turn.slow.is_some() {
            return Err(self.error("slow", "this turn has no further answer to slow down"));
        }
        self.journey.needs.insert(Need::ScriptedModel);
        turn.slow = Some(step.slow);
        Ok(())
    }

    pub(super) fn think(&mut self, turn: &mut Turn, step: steps::Think) -> Result<(), Invalid> {
        if turn.reasoning.replace(step.think).is_some() {
            return Err(self.error("think", "this turn already has its reasoning"));
        }
        self.journey.needs.insert(Need::ScriptedModel);
        Ok(())
    }

    pub(super) fn error_ending(
        &mut self,
        turn: &mut Turn,
        step: steps::Error,
    ) -> Result<(), Invalid> {
        self.refuse_second_ending(turn, "error")?;
        turn.ending = Ending::Error(self.check_on(StepCheck::Error, Shape::Text, step.error)?);
        Ok(())
    }

    pub(super) fn refused(&mut self, turn: &mut Turn, step: steps::Refused) -> Result<(), Invalid> {
        self.refuse_second_ending(turn, "refused")?;
        let asks_model = turn.mishap.is_some() || turn.slow.is_some();
        if !turn.calls.is_empty() || !turn.checks.is_empty() || asks_model {
            return Err(self.error("refused", "a refused turn has no other steps"));
        }
        if (200..300).any(|status| step.refused.allows(status)) {
            return Err(self.error("refused", format!("{} is no refusal", step.refused)));
        }
        let mut message = None;
        if let Some(matcher) = step.message {
            let check = self.check_on(StepCheck::Message, Shape::Text, matcher)?;
            message = Some(Box::new(check));
        }
        turn.ending = Ending::Refused(self.place("refused"), step.refused, message);
        self.checks_something = true;
        Ok(())
    }

    fn refuse_second_ending(&self, turn: &Turn, key: &str) -> Result<(), Invalid> {
        if turn.pauses() || !matches!(turn.ending, Ending::Normal) {
            return Err(self.error(key, "an earlier step already says how this turn ends"));
        }
        Ok(())
    }

    pub(super) fn reply(&mut self, turn: &mut Turn, step: steps::Reply) -> Result<(), Invalid> {
        let check = self.check_on(StepCheck::Reply, Shape::Text, step.reply)?;
        turn.checks.push((TurnPart::Reply, check));
        Ok(())
    }

    pub(super) fn sent(&mut self, turn: &mut Turn, step: steps::Sent) -> Result<(), Invalid> {
        if let Some(matcher) = step.or_reply {
            let check = self.check_on(StepCheck::OrReply, Shape::Text, matcher)?;
            turn.checks.push((TurnPart::OrReply, check));
        } else {
            self.journey.needs.insert(Need::ScriptedModel);
        }
        self.add_checks(turn, TurnPart::Sent, StepCheck::Sent, step.sent)
    }

    pub(super) fn run(&mut self, turn: &mut Turn, step: steps::Run) -> Result<(), Invalid> {
        self.journey.needs.insert(Need::RunHop);
        self.add_checks(turn, TurnPart::Run, StepCheck::Run, step.run)
    }

    pub(super) fn frames(&mut self, turn: &mut Turn, step: steps::Frames) -> Result<(), Invalid> {
        self.add_checks(turn, TurnPart::Frames, StepCheck::Frames, step.frames)
    }

    fn add_checks(
        &mut self,
        turn: &mut Turn,
        part: TurnPart,
        check: fn(String) -> StepCheck,
        pointers: Pointers,
    ) -> Result<(), Invalid> {
        for check in self.checks_by_pointer(check, pointers)? {
            turn.checks.push((part, check));
        }
        Ok(())
    }
}
