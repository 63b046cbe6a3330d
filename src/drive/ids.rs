//! The ids that the streams so far give to a journey's placeholders.

use super::conversation::{Kept, OpenConversation};
use crate::input::journey::placeholders::{CALL, CARD_CALL, CARD_TOKEN, SESSION, TRACE};
use crate::transcript::Response;

impl OpenConversation<'_> {
    /// An id with no value is an error: left as it is written, it would be lacking from every answer.
    pub(super) fn ids_for(&self, act: usize) -> Result<Kept, String> {
        let mut ids = Kept::new();
        for (&name, &first_use) in &self.journey.ids {
            if first_use > act {
                continue;
            }
            let exchanges = self.record.exchanges.iter().rev();
            let mut own = exchanges.filter(|it| !it.is_in_second_project());
            let value = match name {
                SESSION => Some(self.session.as_str()),
                _ => own.find_map(|it| newest(name, &it.response)),
            };
            // A blank or dotted id would aim a later call at the whole collection.
            let value = value.filter(|id| !id.trim_matches('.').is_empty());
            let value =
                value.ok_or_else(|| format!("no stream gave a value for {{{{{name}}}}}"))?;
            ids.insert(name.to_owned(), value.into());
        }
        Ok(ids)
    }
}

fn newest<'a>(name: &str, response: &'a Response) -> Option<&'a str> {
    let field = |kind: &'a str, key: &str| {
        let frame = response.frames_of(kind).last()?;
        frame[key].as_str()
    };
    match name {
        // Of a stream that still runs, only the frames are at hand.
        TRACE if response.is_stream() => match &response.trace_id {
            Some(trace) => Some(trace),
            None => field("start", "messageId")?.strip_prefix("msg-"),
        },
        CALL => field("tool-input-available", "toolCallId"),
        CARD_TOKEN => field("tool-approval-request", "approvalId"),
        CARD_CALL => field("tool-approval-request", "toolCallId"),
        _ => None,
    }
}
