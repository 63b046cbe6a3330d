//! The `/run` protocol between the service and the runner, spelt as Agenta spells it, so that
//! either side can be replaced by the real one.

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The interim errors of calls that wait for another call's answer.
pub const DEFERRED: &str = "DEFERRED_NOT_EXECUTED: another call is waiting for an answer.";
pub const RESULT_UNKNOWN: &str = "APPROVED_EXECUTION_RESULT_UNKNOWN: the turn paused again first.";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RunRequest {
    pub sandbox: String,
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub sandbox_permission: Value,
    pub session_id: Option<String>,
    #[serde(flatten)]
    pub agent: Agent,
    pub messages: Vec<Message>,
    #[serde(default)]
    pub model_connection: Value,
    #[serde(default)]
    pub telemetry: Value,
}

/// The part of a request that comes from the agent's template.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Agent {
    pub harness: String,
    pub agents_md: Option<String>,
    /// `provider/id`.
    pub model: String,
    /// Deprecated: only runners older than v0.107.0 take their built-ins from it.
    pub tools: Vec<String>,
    pub custom_tools: Vec<CustomTool>,
    pub permissions: Permissions,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub system_prompt: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub append_system_prompt: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub skills: Vec<Skill>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CustomTool {
    pub name: String,
    #[serde(default)]
    pub description: String,
    #[serde(default)]
    pub input_schema: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub render: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub permission: Option<Permission>,
    pub kind: String,
}

/// Read in the template's spelling as well as the wire's.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Skill {
    pub name: String,
    pub description: String,
    pub body: String,
    #[serde(default, alias = "disable_model_invocation")]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub disable_model_invocation: bool,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Permissions {
    pub default: Policy,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rules: Vec<Rule>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Policy {
    Allow,
    #[default]
    AllowReads,
    Ask,
    Deny,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub pattern: String,
    pub permission: Permission,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Permission {
    Allow,
    Ask,
    Deny,
}

#[derive(Serialize, Deserialize)]
pub struct Message {
    pub role: String,
    pub content: Content,
}

impl Message {
    pub fn is_from_user(&self) -> bool {
        self.role == "user"
    }
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Content {
    Text(String),
    Blocks(Vec<Block>),
}

#[derive(Serialize, Deserialize)]
#[serde(
    tag = "type",
    rename_all = "snake_case",
    rename_all_fields = "camelCase"
)]
pub enum Block {
    Text {
        text: String,
    },
    ToolCall {
        tool_call_id: String,
        tool_name: String,
        #[serde(default)]
        input: Value,
    },
    /// Also carries the answer to a card, as an `output` of `{approved, interactionToken}`.
    ToolResult {
        tool_call_id: String,
        tool_name: String,
        #[serde(default)]
        output: Value,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        is_error: bool,
    },
}

/// One line of the runner's answer. The last is a `Result`.
#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Record {
    Event { event: Event },
    Result { result: Value },
}

#[derive(Serialize, Deserialize)]
#[serde(
    tag = "type",
    rename_all = "snake_case",
    rename_all_fields = "camelCase"
)]
pub enum Event {
    Data {
        name: String,
        data: Value,
        transient: bool,
    },
    MessageStart {
        id: String,
    },
    MessageDelta {
        id: String,
        delta: String,
    },
    MessageEnd {
        id: String,
    },
    ToolCall {
        id: String,
        name: String,
        input: Value,
    },
    ToolResult {
        id: String,
        output: String,
        is_error: bool,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        denied: bool,
    },
    InteractionRequest {
        id: String,
        kind: Interaction,
        payload: Value,
    },
    Error {
        message: String,
    },
    Done {
        #[serde(skip_serializing_if = "Option::is_none")]
        stop_reason: Option<String>,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Interaction {
    UserApproval,
    ClientTool,
}
