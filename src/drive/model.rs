//! Collects all that the scripted model was sent in a conversation.

use super::conversation::OpenConversation;
use crate::repeats;

/// So that a harness which asks without end cannot keep the gate collecting.
const MOST_AT_ONCE: usize = 1000;

impl OpenConversation<'_> {
    /// Called after each turn, since the model keeps only so much, and again at the end.
    pub(super) async fn collect_model_requests(&mut self) {
        if let Err(why) = self.add_model_requests().await {
            self.record.model_requests = Some(Err(why));
        }
    }

    async fn add_model_requests(&mut self) -> Result<(), String> {
        let Some(Ok(requests)) = &mut self.record.model_requests else {
            return Ok(());
        };
        let collector = self.driver.model.as_ref()?;
        for _ in 0..MOST_AT_ONCE {
            let Some(whole) = collector.next(&self.record.nonce).await? else {
                break;
            };
            let mut short = whole.clone();
            repeats::shorten(&mut short, &self.last_model_request);
            requests.push(short);
            self.last_model_request = whole;
        }
        Ok(())
    }
}
