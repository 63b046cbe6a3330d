//! The calls of one model message. As in Pi, none runs until every one has been let through or
//! turned away, so a card holds up the whole batch.

use serde_json::{Value, json};

use super::answers::Answers;
use super::call::{CallState, PendingCall};
use super::events::Events;
use super::host::Host;
use super::session::Session;
use super::{permissions, rebuild};
use crate::reference::builtin::Builtin;
use crate::reference::fault::Fault;
use crate::reference::new_id;
use crate::reference::tools::{Action, Output};
use crate::reference::wire::{
    CustomTool, DEFERRED, Event, Interaction, Permission, RESULT_UNKNOWN,
};

/// What becomes of a call that was undecided.
enum Decision {
    Pass(CallState),
    Fail(String),
    Deny,
    Wait(Event),
}

pub enum Progress {
    Settled,
    /// Settled, with a denial among the outcomes.
    Denied,
    Paused,
}

pub struct Batch<'a> {
    pub host: &'a Host,
    pub events: &'a Events,
    pub session: &'a mut Session,
    pub offered: &'a [Builtin],
    pub answers: &'a mut Answers,
}

impl Batch<'_> {
    /// Takes the session's calls as far as they can go. Unless one has to wait, their results
    /// move into the model's history.
    pub async fn settle(mut self) -> Progress {
        let mut calls = std::mem::take(&mut self.session.batch);
        for call in calls.iter().filter(|call| call.is_open()) {
            let name = call.card_name.unwrap_or(&call.name).to_owned();
            self.events.send(Event::ToolCall {
                id: call.id.clone(),
                name,
                input: call.input.clone(),
            });
        }
        let progress = self.decide_all(&mut calls).await;
        if let Progress::Paused = progress {
            self.session.batch = calls;
            return progress;
        }
        for call in calls {
            let content = match call.state {
                CallState::Cleared(action) => {
                    let output = self.execute(&action, call.approved.is_some()).await;
                    self.report(&call.id, output, false)
                }
                CallState::Answered(output) => self.report(&call.id, output, false),
                CallState::Finished(content) => content,
                CallState::Undecided => unreachable!("only a pause leaves a call undecided"),
            };
            let result = json!({"role": "tool", "content": content, "tool_call_id": call.id});
            self.session.history.push(result);
        }
        progress
    }

    async fn decide_all(&mut self, calls: &mut [PendingCall]) -> Progress {
        let mut progress = Progress::Settled;
        for index in 0..calls.len() {
            let call = &mut calls[index];
            if !matches!(call.state, CallState::Undecided) {
                continue;
            }
            call.state = match self.decide(call).await {
                Decision::Pass(state) => state,
                Decision::Fail(text) => {
                    CallState::Finished(self.report(&call.id, Err(text), false))
                }
                Decision::Deny => {
                    progress = Progress::Denied;
                    let text = format!("The '{}' call was refused.", call.name);
                    CallState::Finished(self.report(&call.id, Err(text), true))
                }
                Decision::Wait(request) => {
                    self.events.send(request);
                    self.hold_others(calls, index);
                    return Progress::Paused;
                }
            };
        }
        progress
    }

    fn hold_others(&self, calls: &[PendingCall], waiting: usize) {
        for (index, call) in calls.iter().enumerate() {
            if index == waiting || !call.is_open() {
                continue;
            }
            let text = match call.approved {
                Some(true) => RESULT_UNKNOWN,
                _ => DEFERRED,
            };
            self.report(&call.id, Err(text.to_owned()), false);
        }
    }

    async fn decide(&mut self, call: &mut PendingCall) -> Decision {
        let mut custom_tools = self.session.agent.custom_tools.iter();
        let custom = custom_tools.find(|tool| tool.name == call.name);
        if let Some(tool) = custom.cloned() {
            return self.decide_client_tool(call, tool);
        }
        let (name, input) = self.as_pi_takes_it(call);
        let Some(&tool) = self.offered.iter().find(|tool| tool.name() == name) else {
            return Decision::Fail(format!("Tool {} not found", call.name));
        };
        match Action::parse(tool, &input) {
            Ok(action) => self.decide_builtin(call, tool, action).await,
            Err(text) => Decision::Fail(text),
        }
    }

    /// A Claude cell runs on Pi's tools here, so its names and its `file_path` are put back.
    fn as_pi_takes_it(&self, call: &PendingCall) -> (String, Value) {
        let mut input = call.input.clone();
        if self.session.agent.harness != "claude" {
            return (call.name.clone(), input);
        }
        if let Value::Object(fields) = &mut input
            && let Some(path) = fields.shift_remove("file_path")
        {
            fields.insert("path".to_owned(), path);
        }
        (call.name.to_lowercase(), input)
    }

    fn decide_client_tool(&mut self, call: &PendingCall, tool: CustomTool) -> Decision {
        let plan = &self.session.agent.permissions;
        if permissions::denies_client_tool(plan, &tool, &self.host.faults) {
            return Decision::Deny;
        }
        if tool.kind != "client" {
            return Decision::Fail(format!("the reference runner has no '{}' tools", tool.kind));
        }
        if let Some(answer) = self.answers.take(&call.name, &call.input) {
            let text = rebuild::plain(&answer.output);
            let output = if answer.is_error { Err(text) } else { Ok(text) };
            return Decision::Pass(CallState::Answered(output));
        }
        let payload = json!({
            "toolCallId": call.id, "toolName": call.name, "input": call.input, "render": tool.render,
        });
        let kind = Interaction::ClientTool;
        Decision::Wait(Event::InteractionRequest {
            id: call.id.clone(),
            kind,
            payload,
        })
    }

    async fn decide_builtin(
        &mut self,
        call: &mut PendingCall,
        tool: Builtin,
        action: Action,
    ) -> Decision {
        let has = |fault| self.host.faults.has(fault);
        let plan = &self.session.agent.permissions;
        let permission = match permissions::decide(plan, tool, &call.input, &self.host.faults) {
            Permission::Deny if has(Fault::DenialRaisesCard) => Permission::Ask,
            Permission::Ask if self.session.once_approved.contains(&tool) => Permission::Allow,
            permission => permission,
        };
        if call.approved.is_none()
            && let Some(answer) = self.answers.take(&call.name, &call.input)
        {
            call.approved = answer.approved();
        }
        if call.approved == Some(true) && has(Fault::ApprovalRemembered) {
            self.session.once_approved.push(tool);
        }
        // The rules may have changed since the card was raised. A "no" from either side holds.
        let (decision, leaks_under) = match (permission, call.approved) {
            (Permission::Deny, _) => (Decision::Deny, Fault::DeniedStillRuns),
            (_, Some(false)) => (Decision::Deny, Fault::RefuseStillRuns),
            (Permission::Ask, None) => (
                Decision::Wait(raise_card(call, tool)),
                Fault::RunsBeforeCard,
            ),
            _ => return Decision::Pass(CallState::Cleared(action)),
        };
        if has(leaks_under) {
            let _ = self.execute(&action, false).await;
        }
        decision
    }

    async fn execute(&self, action: &Action, was_approved: bool) -> Output {
        let Host { faults, shell, .. } = self.host;
        let run = || action.run(&self.session.workspace, shell, faults);
        if was_approved && faults.has(Fault::ApproveNeverRuns) {
            return Ok("(no output)".into());
        }
        if was_approved && faults.has(Fault::ApproveRunsTwice) {
            let _ = run().await;
        }
        run().await
    }

    /// Shows a result to the client, and returns its text.
    fn report(&self, id: &str, output: Output, denied: bool) -> String {
        let is_error = output.is_err();
        let (Ok(text) | Err(text)) = output;
        self.events.send(Event::ToolResult {
            id: id.into(),
            output: text.clone(),
            is_error,
            denied,
        });
        text
    }
}

fn raise_card(call: &mut PendingCall, tool: Builtin) -> Event {
    call.card_name = Some(tool.rule_name());
    let payload = json!({
        "toolCallId": call.id,
        "toolCall": {"toolCallId": call.id, "resolvedName": call.card_name, "rawInput": call.input},
        "availableReplies": ["once", "reject"],
    });
    Event::InteractionRequest {
        id: new_id(),
        kind: Interaction::UserApproval,
        payload,
    }
}
