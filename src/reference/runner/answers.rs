//! What the client has answered since the user last spoke: cards and client tools.

use serde_json::Value;

use crate::reference::wire::{Agent, Block, Content, DEFERRED, Message, RESULT_UNKNOWN};

#[derive(Default)]
pub struct Answers(Vec<Answer>);

pub struct Answer {
    call_id: String,
    tool: String,
    input: Value,
    pub output: Value,
    pub is_error: bool,
}

impl Answer {
    /// The user's decision, if this answers a card.
    pub fn approved(&self) -> Option<bool> {
        self.output.get("interactionToken")?;
        self.output["approved"].as_bool()
    }

    fn is_for(&self, tool: &str, input: &Value) -> bool {
        self.tool.eq_ignore_ascii_case(tool) && self.input == *input
    }
}

impl Answers {
    /// The answers that are still unspent. The history keeps an answer for good, so one that a
    /// later call with the same input has acted on must be left out.
    pub fn in_history(messages: &[Message], agent: &Agent) -> Self {
        let user_spoke = messages.iter().rposition(Message::is_from_user);
        let since_user = &messages[user_spoke.map_or(0, |at| at + 1)..];
        let mut answers = Self::default();
        for result in since_user.iter().flat_map(final_results) {
            if result.approved().is_some() {
                answers.0.push(result);
                continue;
            }
            let spent_one = answers.take(&result.tool, &result.input).is_some();
            let is_client_tool = agent.custom_tools.iter().any(|it| it.name == result.tool);
            if is_client_tool && !spent_one {
                answers.0.push(result);
            }
        }
        answers
    }

    /// The decision on the card of this very call, as a warm session needs it.
    pub fn decision_on(&self, call_id: &str) -> Option<bool> {
        self.0.iter().find(|it| it.call_id == call_id)?.approved()
    }

    /// Spends the answer to a like call, as a rebuilt session must: its calls have new ids.
    pub fn take(&mut self, tool: &str, input: &Value) -> Option<Answer> {
        let index = self.0.iter().position(|it| it.is_for(tool, input))?;
        Some(self.0.remove(index))
    }
}

fn final_results(message: &Message) -> impl Iterator<Item = Answer> {
    let blocks = match &message.content {
        Content::Blocks(blocks) => blocks.as_slice(),
        Content::Text(_) => &[],
    };
    blocks.windows(2).filter_map(|pair| match pair {
        [
            Block::ToolCall { input, .. },
            Block::ToolResult {
                tool_call_id,
                tool_name,
                output,
                is_error,
            },
        ] if output != DEFERRED && output != RESULT_UNKNOWN => Some(Answer {
            call_id: tool_call_id.clone(),
            tool: tool_name.clone(),
            input: input.clone(),
            output: output.clone(),
            is_error: *is_error,
        }),
        _ => None,
    })
}
