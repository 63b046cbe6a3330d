//! Collects all that the scripted model was sent in a conversation.

use serde_json::Value;

use super::collector::Collector;
use crate::repeats;
use crate::transcript::Conversation;

/// So that a harness which asks without end cannot keep the gate collecting.
const MOST_AT_ONCE: usize = 1000;

/// The scripted model's route for its requests, or why the gate cannot reach it.
pub type Model = Result<Collector, String>;

/// One conversation's requests are collected after each turn, since the model keeps only so much,
/// and again at the end.
#[derive(Default)]
pub struct ModelRequests {
    /// The newest one, whole.
    last: Value,
}

impl ModelRequests {
    pub async fn collect(&mut self, model: &Model, conversation: &mut Conversation) {
        let Some(Ok(requests)) = &mut conversation.model_requests else {
            return;
        };
        if let Err(why) = self.add(model, &conversation.nonce, requests).await {
            conversation.model_requests = Some(Err(why));
        }
    }

    async fn add(&mut self, model: &Model, nonce: &str, to: &mut Vec<Value>) -> Result<(), String> {
        let collector = model.as_ref()?;
        for _ in 0..MOST_AT_ONCE {
            let Some(whole) = collector.next(nonce).await? else {
                break;
            };
            let mut short = whole.clone();
            repeats::shorten(&mut short, &self.last);
            to.push(short);
            self.last = whole;
        }
        Ok(())
    }
}
