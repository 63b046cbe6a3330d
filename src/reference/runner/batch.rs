//! The calls of one model message. As in Pi, none runs until every one has been let through or
//! turned away, so a card holds up the whole batch.

use serde_json::{Value, json};

use super::answers::Answers;
use super::model::RequestedCall;
use super::session::Session;
use super::turn::Events;
use super::{Host, permissions, rebuild};
use crate::reference::builtin::Builtin;
use crate::reference::fault::Fault;
use crate::reference::new_id;
use crate::reference::tools::{Action, Output};
use crate::reference::wire::{CustomTool, Event, Interaction, Permission};

/// The interim errors of calls that wait for another call's answer.
pub const DEFERRED: &str = "DEFERRED_NOT_EXECUTED: another call is waiting for an answer.";
pub const RESULT_UNKNOWN: &str = "APPROVED_EXECUTION_RESULT_UNKNOWN: the turn paused again first.";

pub struct Call {
    id: String,
    name: String,
    input: Value,
    /// Set once the call has had a card, which renames it.
    card_name: Option<&'static str>,
    /// The user's answer to that card.
    approved: Option<bool>,
    state: State,
}

enum State {
    Undecided,
    Cleared(Action),
    /// A client tool whose result is known.
    Answered(Output),
    /// Holds what the model is told.
    Finished(String),
}

/// What stands between a call and its outcome.
enum Gate {
    Pass(State),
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

impl From<RequestedCall> for Call {
    fn from(
        RequestedCall {
            id,
            name,
            arguments,
        }: RequestedCall,
    ) -> Self {
        let input = serde_json::from_str(&arguments).unwrap_or_else(|_| json!({}));
        Self {
            id,
            name,
            input,
            card_name: None,
            approved: None,
            state: State::Undecided,
        }
    }
}

impl Call {
    /// Takes the answer to its open card, and says whether there was one.
    pub fn resume(&mut self, answers: &Answers) -> bool {
        if self.card_name.is_none() || self.approved.is_some() {
            return false;
        }
        self.approved = answers.decision_on(&self.id);
        self.approved.is_some()
    }

    fn is_open(&self) -> bool {
        !matches!(self.state, State::Finished(_))
    }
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
                State::Cleared(action) => {
                    let output = self.execute(&action, call.approved.is_some()).await;
                    self.report(&call.id, output, false)
                }
                State::Answered(output) => self.report(&call.id, output, false),
                State::Finished(content) => content,
                State::Undecided => unreachable!("only a pause leaves a call undecided"),
            };
            let result = json!({"role": "tool", "content": content, "tool_call_id": call.id});
            self.session.history.push(result);
        }
        progress
    }

    async fn decide_all(&mut self, calls: &mut [Call]) -> Progress {
        let mut progress = Progress::Settled;
        for index in 0..calls.len() {
            let call = &mut calls[index];
            if !matches!(call.state, State::Undecided) {
                continue;
            }
            call.state = match self.gate(call).await {
                Gate::Pass(state) => state,
                Gate::Fail(text) => State::Finished(self.report(&call.id, Err(text), false)),
                Gate::Deny => {
                    progress = Progress::Denied;
                    let text = format!("The '{}' call was refused.", call.name);
                    State::Finished(self.report(&call.id, Err(text), true))
                }
                Gate::Wait(request) => {
                    self.events.send(request);
                    self.hold_others(calls, index);
                    return Progress::Paused;
                }
            };
        }
        progress
    }

    fn hold_others(&self, calls: &[Call], waiting: usize) {
        for (index, call) in calls.iter().enumerate() {
            if index != waiting && call.is_open() {
                let text = if call.approved == Some(true) {
                    RESULT_UNKNOWN
                } else {
                    DEFERRED
                };
                self.report(&call.id, Err(text.to_owned()), false);
            }
        }
    }

    async fn gate(&mut self, call: &mut Call) -> Gate {
        let custom = self
            .session
            .agent
            .custom_tools
            .iter()
            .find(|tool| tool.name == call.name);
        if let Some(tool) = custom.cloned() {
            return self.gate_client_tool(call, tool);
        }
        let Some(&tool) = self.offered.iter().find(|tool| tool.name() == call.name) else {
            return Gate::Fail(format!("Tool {} not found", call.name));
        };
        match Action::parse(tool, &call.input) {
            Ok(action) => self.gate_builtin(call, tool, action).await,
            Err(text) => Gate::Fail(text),
        }
    }

    fn gate_client_tool(&mut self, call: &Call, tool: CustomTool) -> Gate {
        let plan = &self.session.agent.permissions;
        if permissions::denies_client_tool(plan, &tool, &self.host.faults) {
            return Gate::Deny;
        }
        if tool.kind != "client" {
            return Gate::Fail(format!("the reference runner has no '{}' tools", tool.kind));
        }
        if let Some(answer) = self.answers.take(&call.name, &call.input) {
            let text = rebuild::plain(&answer.output);
            return Gate::Pass(State::Answered(if answer.is_error {
                Err(text)
            } else {
                Ok(text)
            }));
        }
        let payload = json!({
            "toolCallId": call.id, "toolName": call.name, "input": call.input, "render": tool.render,
        });
        let kind = Interaction::ClientTool;
        Gate::Wait(Event::InteractionRequest {
            id: call.id.clone(),
            kind,
            payload,
        })
    }

    async fn gate_builtin(&mut self, call: &mut Call, tool: Builtin, action: Action) -> Gate {
        let has = |fault| self.host.faults.has(fault);
        let plan = &self.session.agent.permissions;
        let permission = match permissions::decide(plan, tool, &call.input, &self.host.faults) {
            Permission::Deny if has(Fault::DenialRaisesCard) => Permission::Ask,
            Permission::Ask if self.session.once_approved.contains(&tool) => Permission::Allow,
            permission => permission,
        };
        if call.approved.is_none() {
            call.approved = self
                .answers
                .take(&call.name, &call.input)
                .and_then(|a| a.approved());
        }
        if call.approved == Some(true) && has(Fault::ApprovalRemembered) {
            self.session.once_approved.push(tool);
        }
        // The rules may have changed since the card was raised. A "no" from either side holds.
        let (gate, leaks_under) = match (permission, call.approved) {
            (Permission::Deny, _) => (Gate::Deny, Fault::DeniedStillRuns),
            (_, Some(false)) => (Gate::Deny, Fault::RefuseStillRuns),
            (Permission::Ask, None) => (Gate::Wait(raise_card(call, tool)), Fault::RunsBeforeCard),
            _ => return Gate::Pass(State::Cleared(action)),
        };
        if has(leaks_under) {
            let _ = self.execute(&action, false).await;
        }
        gate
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

fn raise_card(call: &mut Call, tool: Builtin) -> Event {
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
