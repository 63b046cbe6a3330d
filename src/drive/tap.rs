//! Collects the `/run` payloads from the tap, and ties each to the invoke that caused it.
//!
//! The tap knows only sessions. So it is emptied after each invoke and again before the next, and
//! no payload is left to be taken for a later invoke's.

use serde_json::Value;

use super::collector::Collector;
use super::conversation::OpenConversation;
use crate::repeats;
use crate::servers::tap::NOT_TAPPED;
use crate::transcript::Sent;

/// One too many is a failure already.
const MAX_PAYLOADS: usize = 16;

/// All the payloads that the tap holds for `session`, oldest first.
async fn collect(tap: &Collector, session: &str) -> Result<Vec<Value>, String> {
    let explain = |why| format!("the tap gave {why}; check --tap-url and --tap-key");
    let mut payloads = Vec::new();
    while payloads.len() < MAX_PAYLOADS
        && let Some(payload) = tap.next(session).await.map_err(explain)?
    {
        payloads.push(payload);
    }
    Ok(payloads)
}

impl OpenConversation<'_> {
    /// For the invoke of the exchange `at`, which has reached the runner.
    pub(super) async fn collect_run(&mut self, at: usize) {
        // A REST answer or a second message causes a payload too, at a time that is not known.
        let can_count = !self.record.goes_on_unseen();
        let (Some(tap), Sent::Invoke(invoke)) =
            (&self.driver.tap, &mut self.record.exchanges[at].sent)
        else {
            return;
        };
        if invoke.run.is_some() {
            return;
        }
        invoke.run = Some(match collect(tap, &invoke.session).await {
            Ok(payloads) if payloads.is_empty() => Err(NOT_TAPPED.to_owned()),
            Ok(mut payloads) => {
                let mut own = payloads.remove(0);
                let before =
                    std::mem::replace(&mut self.last_run_messages, own["messages"].clone());
                if let Some(messages) = own.get_mut("messages") {
                    repeats::shorten(messages, &before);
                }
                if can_count {
                    invoke.further_runs = Some(payloads);
                }
                Ok(own)
            }
            Err(why) => Err(why),
        });
    }

    /// Before another invoke: whatever has come since the last one is not the next one's.
    pub(super) async fn collect_late_runs(&mut self) {
        let can_count = !self.record.goes_on_unseen();
        let mut exchanges = self.record.exchanges.iter_mut().rev();
        let last = exchanges.find_map(|exchange| match &mut exchange.sent {
            Sent::Invoke(invoke) => Some(invoke),
            Sent::Request { .. } => None,
        });
        let (Some(tap), Some(last)) = (&self.driver.tap, last) else {
            return;
        };
        match (collect(tap, &last.session).await, &mut last.further_runs) {
            (Ok(late), Some(further)) if can_count => further.extend(late),
            (Ok(_), _) => {}
            (Err(why), _) => last.run = Some(Err(why)),
        }
    }
}
