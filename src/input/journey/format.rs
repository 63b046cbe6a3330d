//! A journey file as its author writes it. The comments here become the JSON Schema's.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::matcher::{Matcher, Status};
use crate::input::cells::Harness;
use crate::input::needs::{Needs, Release};

/// Checks on a JSON document, by JSON pointer.
pub type Pointers = BTreeMap<String, Matcher>;

/// One promise of Agenta's, and the steps that prove it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a journey with `about` and `steps`")]
#[schemars(title = "agenta-gate journey")]
pub struct File {
    /// The journey's name. By default, the file's.
    pub name: Option<String>,
    /// The promise, in a sentence.
    pub about: String,
    /// Ids from claims.yaml that this journey proves.
    #[serde(default)]
    pub claims: Vec<String>,
    /// The harnesses that it applies to. By default, all.
    pub harnesses: Option<Vec<Harness>>,
    /// What the target must declare, beyond what the steps imply.
    #[serde(default)]
    pub needs: Needs,
    /// The first release that keeps this promise.
    pub since: Option<Release>,
    /// Variants by name. Each gives values to placeholders, and is a trial of its own.
    pub cases: Option<BTreeMap<String, Map<String, Value>>>,
    /// How many conversations run the steps at once, each blind to the others' nonces.
    #[schemars(range(min = 1, max = 16))]
    pub conversations: Option<usize>,
    /// False for a journey that rests on its stated checks alone.
    pub snapshots: Option<bool>,
    /// Agenta's template, laid over the cell's. A null removes a key.
    pub agent: Option<Map<String, Value>>,
    pub steps: Vec<Step>,
}

/// One of: call, say, model, reply, error, refused, sent, run, frames, request or save.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a step such as `call: ls`")]
pub struct Step {
    /// The tool that the model is asked to call.
    pub call: Option<String>,
    /// The call's arguments.
    pub input: Option<Map<String, Value>>,
    /// How the call ends.
    pub expect: Option<Expect>,
    /// A check on the call's output, or on its error.
    pub output: Option<Matcher>,
    /// The call must raise a card, which gets this answer. Without it, no card may appear.
    pub card: Option<CardAnswer>,
    /// The result that the gate supplies for a client tool.
    pub result: Option<Value>,
    /// The model makes this call in one message with the call before it.
    pub parallel: Option<bool>,
    /// Sends this message or answer under a new session id, which the runner must rebuild.
    pub rebuild: Option<bool>,

    /// Starts a turn with this message.
    pub say: Option<String>,
    /// Changes the template from this message, answer or save on.
    pub agent: Option<Map<String, Value>>,
    /// Invokes what an earlier `save` of this name stored, by reference.
    pub revision: Option<String>,
    /// Sends a wrong key, or none.
    pub key: Option<Key>,
    /// Lets the turn end either way, for a journey about what happens before the harness starts.
    pub may_fail: Option<bool>,

    /// Makes the scripted model's next answer go wrong.
    pub model: Option<Mishap>,
    /// A check on the text of the turn.
    pub reply: Option<Matcher>,
    /// The turn must end with exactly one error, whose text is checked.
    pub error: Option<Matcher>,
    /// The invoke must be refused with this status, such as 400 or 4xx.
    pub refused: Option<Status>,
    /// A check on the refusal's message.
    pub message: Option<Matcher>,
    /// Checks on the scripted model's last report of what it was sent.
    pub sent: Option<Pointers>,
    /// Checks on the turn's first /run payload.
    pub run: Option<Pointers>,
    /// Checks on the turn's frames, listed by type: /data-render/0/data.
    pub frames: Option<Pointers>,

    /// A REST call, such as `GET /api/health`.
    pub request: Option<String>,
    /// The request's JSON body, or the `data` of a saved revision that is not an agent.
    pub body: Option<Value>,
    /// The expected status. By default, 2xx.
    pub status: Option<Status>,
    /// Checks on the response's body.
    pub json: Option<Pointers>,
    /// Placeholders to fill from the response, by JSON pointer.
    pub keep: Option<BTreeMap<String, String>>,
    /// The request that removes what this one made. It runs however the journey ends.
    pub undo: Option<String>,
    /// Commits the template as a revision, and fills {{NAME.id}}, .slug, .version and .agent.
    pub save: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Expect {
    /// The tool ran.
    Ran,
    /// The tool ran and failed, or does not exist.
    Failed,
    /// A rule, the policy or the user refused it.
    Denied,
    /// It raises a card, which is left unanswered.
    Asks,
    /// It waits for a client's result, which is never sent.
    Waits,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CardAnswer {
    Approve,
    Refuse,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Key {
    Wrong,
    Missing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mishap {
    /// An answer with no text and no call.
    Empty,
    /// An HTTP error whose message holds the nonce.
    Status(u16),
}

/// The JSON Schema for editors. Any key may hold a case's placeholder in place of its value.
pub fn schema() -> String {
    let mut schema = schemars::generate::SchemaSettings::draft07()
        .into_generator()
        .into_root_schema_for::<File>()
        .to_value();
    for owner in ["", "/definitions/Step"] {
        let keys = schema
            .pointer_mut(&format!("{owner}/properties"))
            .and_then(Value::as_object_mut);
        for key in keys.into_iter().flat_map(|keys| keys.values_mut()) {
            let about = key
                .as_object_mut()
                .and_then(|key| key.shift_remove("description"));
            *key = json!({"anyOf": [key.take(), {"$ref": "#/definitions/Placeholder"}]});
            if let Some(about) = about {
                key["description"] = about;
            }
        }
    }
    schema["definitions"]["Placeholder"] = json!({"type": "string", "pattern": r"^\{\{.+\}\}$"});
    format!("{schema:#}")
}
