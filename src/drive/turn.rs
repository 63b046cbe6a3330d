//! A turn: the user's message, and an answer to each pause that it comes to.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::conversation::{Kept, OpenConversation, new_session};
use super::deployment::Approach;
use super::in_flight::InFlight;
use super::{history, kept_text, web_app};
use crate::input::journey::{Attachment, Ending, Key, Route, Turn};
use crate::json;
use crate::script::prompt::{Order, Prompt};
use crate::transcript::calls::CallLog;
use crate::transcript::pairing::pair;
use crate::transcript::template::Template;
use crate::transcript::{Break, Exchange, Invoke, Meanwhile, Response, Sent};

/// How many pauses a turn may have beyond two for each of its calls.
const SPARE_PAUSES: usize = 4;
/// How many calls a real model may add to a turn. One that adds more is in a loop, which costs money.
const SPARE_CALLS: usize = 5;

impl<'a> OpenConversation<'a> {
    pub(super) async fn turn(&mut self, act: usize, turn: &'a Turn, mut ids: Kept) -> bool {
        self.change_template(&turn.agent);
        if let Err(why) = kept_text::check(turn, &self.agent, &self.values) {
            return self.halt(why);
        }
        if turn.meets_a_fault && self.approach(Approach::Turn).await.is_none() {
            return false;
        }
        let harness = Template(&self.agent).harness();
        let mut prompt = Prompt::new(turn, &self.record.nonce, &self.values, harness);
        if self.scripted {
            let cannot_pause = |index: &usize| !turn.calls[*index].pauses();
            prompt.extras.unpaced = (0..turn.calls.len()).filter(cannot_pause).collect();
        }
        let mut next = self.message(turn, &prompt);
        let mut goes_on = false;
        for _ in 0..=2 * turn.calls.len() + SPARE_PAUSES {
            let mut invoke = self
                .start_invoke(act, turn, next, std::mem::take(&mut ids))
                .await;
            if self.follow(turn, &prompt.calls, &mut invoke).await {
                self.note_meanwhile(invoke.at, Meanwhile::InTime);
                self.collect_run(invoke.at).await;
                self.running = Some((turn, invoke, act + turn.meanwhile));
                return true;
            }
            goes_on = self.finish_invoke(turn, invoke).await;
            if !goes_on {
                break;
            }
            if !self.operate_before_answers(turn, &prompt.calls).await {
                return false;
            }
            match self.answer(turn, &prompt) {
                Some(answer) => next = answer,
                None => break,
            }
        }
        if turn.meanwhile > 0 {
            self.note_meanwhile(self.record.exchanges.len() - 1, Meanwhile::TooLate);
            return false;
        }
        goes_on && (self.scripted || !self.has_left_out_a_call(act, turn, &prompt.calls))
    }

    /// The attempt can no longer pass, so its later turns would only cost tokens.
    fn has_left_out_a_call(&self, act: usize, turn: &Turn, orders: &[Order]) -> bool {
        let log = CallLog::read(&self.record.exchanges);
        let chains = pair(orders, &log.of_act(act), self.scripted).chains;
        let is_shared = turn.calls.iter().any(|step| !step.is_checked);
        !is_shared && chains.iter().any(|chain| chain.0.is_empty())
    }

    /// Reads until the steps that are taken meanwhile are due. False if the stream ends first.
    async fn follow(&mut self, turn: &Turn, orders: &[Order], invoke: &mut InFlight) -> bool {
        while let Some(frames) = invoke.more_frames().await {
            let has_calls = frames.iter().any(|it| it["toolCallId"].is_string());
            let so_far = &mut self.record.exchanges[invoke.at].response;
            so_far.status = Some(200);
            so_far.content_type = "text/event-stream".into();
            so_far.frames.extend(frames);
            if !self.scripted && has_calls && self.stray_calls(orders, invoke.at) > SPARE_CALLS {
                invoke.close(Break::Strayed).await;
            } else if turn.meanwhile > 0 && self.is_under_way(turn, orders, invoke.at) {
                return true;
            }
        }
        false
    }

    /// A call counts once it has ended, since its arguments may still be arriving until then.
    fn stray_calls(&self, orders: &[Order], at: usize) -> usize {
        let log = CallLog::read(&self.record.exchanges);
        let calls = log.of_act(self.record.exchanges[at].act);
        let extra = pair(orders, &calls, self.scripted).extra;
        extra.iter().filter(|it| it.outcome().is_some()).count()
    }

    fn message(&self, turn: &Turn, prompt: &Prompt) -> Invoke {
        let mut text = String::new();
        if !turn.has_only_files() {
            text = format!("{}\n\n{prompt}", self.values.fill_text(&turn.say));
        }
        Invoke {
            prompt: Some(text.trim_start().to_owned()),
            files: turn.files.iter().map(|file| self.file_part(file)).collect(),
            ..self.next_invoke(turn, prompt)
        }
    }

    /// The invoke that answers the last one's pause, if a step has an answer for it.
    fn answer(&mut self, turn: &Turn, prompt: &Prompt) -> Option<Invoke> {
        let planned = self.answers(turn, &prompt.calls);
        if planned.is_empty() {
            return None;
        }
        let mut answers = Vec::new();
        for (answer, step) in planned {
            answers.push(answer);
            if let Some(step) = step {
                self.change_template(&step.agent);
                if step.rebuild {
                    self.session = new_session();
                }
            }
        }
        Some(Invoke {
            answers,
            ..self.next_invoke(turn, prompt)
        })
    }

    fn next_invoke(&self, turn: &Turn, prompt: &Prompt) -> Invoke {
        let mut agent = match &turn.revision {
            Some(name) if turn.agent.is_none() => self.saved(name, "agent"),
            _ => self.agent.clone(),
        };
        // A message with no text has no room for the prompt.
        if turn.has_only_files() {
            let own = json::text(&agent["instructions"]["agents_md"]);
            let instructions = json!({"agents_md": format!("{own}\n\n{prompt}")});
            json::merge(&mut agent, json!({"instructions": instructions}));
        }
        Invoke {
            session: self.session.clone(),
            in_second_project: turn.key == Some(Key::SecondProject),
            agent,
            ..Invoke::default()
        }
    }

    fn saved(&self, name: &str, part: &str) -> Value {
        let value = self.values.0.get(&format!("{name}.{part}"));
        value.cloned().unwrap_or_default()
    }

    /// A file as the web app puts it into a message.
    fn file_part(&self, attachment: &Attachment) -> Value {
        match attachment {
            Attachment::Inline(file) => {
                let bytes = BASE64_STANDARD.encode(file.bytes(&self.values));
                json!({
                    "type": "file",
                    "mediaType": file.media_type,
                    "filename": self.values.fill_text(&file.name),
                    "url": format!("data:{};base64,{bytes}", file.media_type),
                })
            }
            Attachment::Uploaded { kept_as } => {
                let stored = &self.values.0[kept_as];
                let (id, session) = (json::text(&stored["attachment_id"]), &self.session);
                json!({
                    "type": "file",
                    "mediaType": stored["media_type"],
                    "filename": stored["filename"],
                    "url": format!("/api/sessions/attachments/{id}/content?session_id={session}"),
                    "providerMetadata": {"agenta": {"attachmentId": id, "size": stored["size"]}},
                })
            }
        }
    }

    fn body(&self, turn: &Turn, invoke: &Invoke) -> Value {
        let mut body = json!({"session_id": invoke.session, "data": {"inputs": {}}});
        let exchanges = &self.record.exchanges;
        let mut messages = history::messages(exchanges, invoke);
        if self.journey.is_by_web() {
            messages = web_app::messages(messages, exchanges, invoke);
            if turn.revision.is_none() && !invoke.in_second_project {
                body["references"] = self.driver.references.clone();
            }
        }
        body["data"]["inputs"]["messages"] = messages.into();
        if let Some(name) = &turn.revision {
            let reference = |part| json!({"id": self.saved(name, part)});
            if turn.agent.is_none() {
                body["references"] = json!({"workflow_revision": reference("id")});
                return body;
            }
            body["references"]["application"] = reference("workflow");
            body["references"]["application_variant"] = reference("variant");
            // The web app names the revision only while the template is as it was saved.
            if invoke.agent == self.saved(name, "agent") {
                body["references"]["application_revision"] = reference("id");
            }
        }
        body["data"]["parameters"]["agent"] = invoke.agent.clone();
        body
    }

    /// Sends the invoke, and gives it its place in the conversation.
    async fn start_invoke(
        &mut self,
        act: usize,
        turn: &Turn,
        invoke: Invoke,
        kept: Kept,
    ) -> InFlight {
        self.collect_late_runs().await;
        self.last_invoke = self.body(turn, &invoke);
        let project = &self.driver.project;
        let request = project.request(&Route::invoke(), Some(&self.last_invoke), turn.key);
        let limit = self
            .time_left()
            .unwrap_or(project.client.network.turn_limit);
        let at = self.record.exchanges.len();
        self.record.exchanges.push(Exchange {
            act,
            sent: Sent::Invoke(invoke),
            response: Response::default(),
            kept,
            millis: 0,
        });
        let is_followed = turn.meanwhile > 0 || !self.scripted;
        InFlight::start(at, request, limit, &project.client.stop, is_followed)
    }

    /// Returns whether the answer is one that the conversation can go on from.
    pub(super) async fn finish_invoke(&mut self, turn: &Turn, invoke: InFlight) -> bool {
        let at = invoke.at;
        let (mut response, took) = invoke.finish().await;
        if let Some(Break::Deadline(limit)) = &mut response.broke {
            *limit = self.stated_limit();
        }
        if response.is_stream() {
            self.collect_run(at).await;
        }
        let goes_on = can_go_on(&turn.ending, &response)
            || (turn.may_be_refused && response.is_refused_by_the_handler());
        let exchange = &mut self.record.exchanges[at];
        if let Sent::Invoke(invoke) = &exchange.sent {
            let leftovers = self.leftovers.under(turn.key);
            leftovers.note_invoke(&invoke.session, &response);
        }
        exchange.response = response;
        exchange.millis = took.as_millis() as u64;
        goes_on || exchange.was_cut_by_a_fault()
    }
}

fn can_go_on(ending: &Ending, response: &Response) -> bool {
    match ending {
        Ending::Dropped => response.was_dropped(),
        _ if response.broke.is_some() => false,
        Ending::Refused(_, status, _) => {
            response.status.is_some_and(|seen| status.allows(seen)) || response.obstacle().is_none()
        }
        Ending::Normal | Ending::Stopped => response.is_stream() && response.errors().is_empty(),
        Ending::Any | Ending::Error(_) => response.is_stream(),
    }
}
