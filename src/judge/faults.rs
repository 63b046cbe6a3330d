//! What holds when a part of the deployment is taken out of service.

use super::evidence::TurnEvidence;
use super::examiner::Examiner;
use super::{Finding, Resolution};
use crate::input::checks::Planned;

impl Examiner<'_> {
    /// `operation` is the index of a `stop` among the journey's operations.
    pub fn stopped(&self, check: &Planned, operation: usize, grace: f64) -> Resolution {
        let conversation = self.evidence.conversation;
        let Some(millis) = conversation.operations.get(operation) else {
            return self.never_played();
        };
        let seconds = *millis as f64 / 1000.0;
        if seconds <= grace {
            return Resolution::Held;
        }
        let expected = format!("a part that stops within {grace} s");
        let finding = Finding::broken(check, expected, "it took longer");
        finding.with_detail(&format!("{seconds} s")).into()
    }

    /// The client must get the model's last answer, or be shown that it will not.
    pub fn end_at_a_fault(&self, check: &Planned, turn: &TurnEvidence) -> Resolution {
        let (at, response) = turn.last();
        let has_result = turn.reply.contains(&turn.prompt.last_word());
        if has_result || !response.errors().is_empty() || response.broke.is_some() {
            return Resolution::Held;
        }
        let reason = response.finish_reason().unwrap_or("missing");
        let finding = Finding::broken(check, "a result or an error", "an end with neither");
        let finding = finding.with_detail(&format!("finish reason {reason}"));
        finding.at(at).into()
    }
}
