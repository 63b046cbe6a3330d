//! How many tokens a real model has used, as far as Agenta tells.

use std::iter::Sum;

use serde_json::Value;

use super::Conversation;

/// For an answer whose tokens nobody reported. It is about twice Pi's prompt with its tools.
const ASSUMED_FOR_AN_ANSWER: u64 = 4_000;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tokens {
    pub reported: u64,
    /// For the streams that report none, as of a turn that was stopped.
    pub estimated: u64,
}

impl Tokens {
    /// A stream reports its tokens only at times, so the trace's count is taken where there is one.
    pub fn of(conversation: &Conversation) -> Self {
        let stored = conversation.stored.iter();
        let spans = stored.flat_map(|it| it.spans.iter().flatten().flatten());
        let own = |span: &Value| {
            Self::reported(&span["attributes"]["ag"]["metrics"]["tokens"]["incremental"]["total"])
        };
        let traced: Self = spans.map(own).sum();
        if traced.reported > 0 {
            return traced;
        }
        let responses = conversation.exchanges.iter().map(|it| &it.response);
        let streams = responses.filter(|response| response.is_stream());
        let of_streams = streams.map(|stream| {
            let finish = stream.finish().unwrap_or(&Value::Null);
            let mut tokens = Self::reported(&finish["messageMetadata"]["usage"]["total"]);
            if tokens.reported == 0 {
                let answers = 1 + stream.frames_of("tool-input-start").count() as u64;
                tokens.estimated = answers * ASSUMED_FOR_AN_ANSWER;
            }
            tokens
        });
        of_streams.sum()
    }

    fn reported(count: &Value) -> Self {
        Self {
            reported: count.as_f64().unwrap_or_default() as u64,
            estimated: 0,
        }
    }

    pub fn total(self) -> u64 {
        self.reported.saturating_add(self.estimated)
    }
}

impl Sum for Tokens {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |sum, more| Self {
            reported: sum.reported.saturating_add(more.reported),
            estimated: sum.estimated.saturating_add(more.estimated),
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_trace_counts_or_else_each_stream_or_else_an_estimate() {
        let exchange = |frames: Value| {
            let response =
                json!({"status": 200, "content_type": "text/event-stream", "frames": frames});
            let invoke = json!({"session": "s", "agent": {}, "answers": []});
            json!({"act": 0, "sent": {"invoke": invoke}, "response": response, "millis": 0})
        };
        let exchanges = [
            exchange(json!([{"type": "finish", "messageMetadata": {"usage": {"total": 70}}}])),
            exchange(json!([{"type": "tool-input-start"}, {"type": "finish"}])),
        ];
        let tokens = json!({"incremental": {"total": 100.0}, "cumulative": {"total": 900}});
        let span = json!({"attributes": {"ag": {"metrics": {"tokens": tokens}}}});
        for (spans, reported, estimated) in [(json!([span, span]), 200, 0), (json!([]), 70, 8000)] {
            let stored = json!({"spans": {"Ok": spans}});
            let conversation = json!({"nonce": "n", "exchanges": exchanges, "stored": stored});
            let tokens = Tokens::of(&serde_json::from_value(conversation).unwrap());
            assert_eq!((tokens.reported, tokens.estimated), (reported, estimated));
        }
    }
}
