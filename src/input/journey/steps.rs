//! The grammar of steps: a struct for each kind, whose first key names the kind.
//!
//! The loader, its messages and the JSON Schema are all derived from these structs.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::choices::{
    CardAnswer, Expect, Interruption, Key, Mishap, Reading, Replaced, Seconds, Upload,
};
use super::matcher::{Matcher, Pointers, Status};
use crate::input::needs::Needs;
use crate::json;

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(untagged)]
pub enum Step {
    Call(Call),
    Say(Say),
    Model(Model),
    Slow(Slow),
    Think(Think),
    Reply(Reply),
    Error(Error),
    Refused(Refused),
    Sent(Sent),
    Run(Run),
    Frames(Frames),
    Request(Request),
    Respond(Respond),
    Resend(Resend),
    Connect(Connect),
    Stored(Stored),
    Save(Save),
    Load(Load),
    Sweep(Sweep),
    Wait(Wait),
    Interrupt(Interrupt),
    Deployment(Deployment),
    Replace(Replace),
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Call {
    /// The tool that the model is asked to call.
    pub call: String,
    /// Only this case checks the call. The cases then share one conversation.
    pub case: Option<String>,
    /// The call's arguments.
    pub input: Option<Map<String, Value>>,
    /// The call must raise a card, which gets this answer. Without it, no card may appear.
    pub card: Option<CardAnswer>,
    /// How the call ends.
    pub expect: Option<Expect>,
    /// A check on the call's output, or on its error.
    pub output: Option<Matcher>,
    /// What the result `contains` and `lacks` as it reaches the scripted model.
    pub told: Option<Matcher>,
    /// The result that the gate supplies for a client tool.
    pub result: Option<Value>,
    /// The model makes this call in one message with the call before it.
    pub parallel: Option<bool>,
    /// Changes the template from this call's answer on.
    pub agent: Option<Map<String, Value>>,
    /// Sends the answer under a new session id, which the runner must rebuild.
    pub rebuild: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Say {
    /// Starts a turn with this message. If it is empty and has files, it has no text at all.
    pub say: String,
    /// Files and images to send with it.
    pub files: Option<Vec<Upload>>,
    /// Changes the template from this message on.
    pub agent: Option<Map<String, Value>>,
    /// Sends the message under a new session id, which the runner must rebuild.
    pub rebuild: Option<bool>,
    /// Invokes an earlier `save` by reference. With `agent`, the template is sent as well.
    pub revision: Option<String>,
    /// Sends a wrong key, none, or a second project's.
    pub key: Option<Key>,
    /// Lets the turn end with an error or without one.
    pub may_fail: Option<bool>,
    /// Lets the invoke be refused with 4xx. The turn's checks are then not made.
    pub may_be_refused: Option<bool>,
    /// Sends the message while the turn before it still runs.
    pub meanwhile: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Model {
    /// Makes the scripted model's next answer go wrong.
    pub model: Mishap,
    /// The message of its HTTP error. By default, one that holds the nonce.
    pub text: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Slow {
    /// The scripted model's last answer of the turn takes so many seconds.
    #[schemars(range(min = 1, max = 600))]
    pub slow: u64,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Think {
    /// Each of the scripted model's answers in this turn opens with this reasoning. For Pi only.
    pub think: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Reply {
    /// A check on the text of the turn.
    pub reply: Matcher,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Error {
    /// The turn must end with exactly one error, whose text is checked.
    pub error: Matcher,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Refused {
    /// The invoke must be refused with this status, such as 400 or 4xx.
    pub refused: Status,
    /// A check on the refusal's message.
    pub message: Option<Matcher>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sent {
    /// Checks on the scripted model's last report of what it was sent.
    pub sent: Pointers,
    /// A check on a real model's reply that shows the same, so that the step needs no scripted model.
    pub or_reply: Option<Matcher>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Run {
    /// Checks on the turn's first /run payload.
    pub run: Pointers,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Frames {
    /// Checks on the turn's frames, listed by type: /data-render/0/data.
    pub frames: Pointers,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Request {
    /// A REST call, such as `GET /api/health`.
    pub request: String,
    /// Headers to send. `Authorization` goes only with `key: missing`.
    pub headers: Option<Map<String, Value>>,
    /// A body of JSON.
    pub body: Option<Value>,
    /// A body of plain text.
    pub content: Option<String>,
    /// A multipart body. Each field is a text, or a file such as `{name: a.txt, text: hi}`.
    pub form: Option<Map<String, Value>>,
    /// Sends a wrong key, none, or a second project's.
    pub key: Option<Key>,
    /// How the answer is read.
    pub read: Option<Reading>,
    /// The expected status. By default, 2xx.
    pub status: Option<Status>,
    /// A check on the whole answer.
    pub output: Option<Matcher>,
    /// Checks on the answer, by pointer.
    pub json: Option<Pointers>,
    /// Placeholders to fill from the answer, by pointer.
    pub keep: Option<BTreeMap<String, String>>,
    /// Repeats the request for so long, until all of this step holds.
    pub within: Option<Seconds>,
    /// Once this step holds, repeats the request for so long. It must hold each time.
    pub stays: Option<Seconds>,
    /// The request that removes what this one made. It runs however the journey ends.
    pub undo: Option<String>,
    /// A target without these leaves this step out, and runs the rest of the journey.
    pub needs: Option<Needs>,
    /// Sends it while the turn before it still runs.
    pub meanwhile: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Respond {
    /// Answers the newest card through the API, as the web app does.
    pub respond: CardAnswer,
    /// The id of another card.
    pub to: Option<String>,
    /// Changes the headers. A null removes one.
    pub headers: Option<Map<String, Value>>,
    /// Changes the body, as a JSON merge patch.
    pub body: Option<Map<String, Value>>,
    /// The expected status. By default, 2xx.
    pub status: Option<Status>,
    /// Checks on the answer, by pointer.
    pub json: Option<Pointers>,
    /// Answers while the turn before it still runs.
    pub meanwhile: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Resend {
    /// Posts the last invoke again, as a second click or a second tab would.
    pub resend: bool,
    /// The expected status. By default, 2xx.
    pub status: Option<Status>,
    /// Checks on the answer. A stream is read as its frames, listed by type.
    pub json: Option<Pointers>,
    /// Posts it while the turn before it still runs.
    pub meanwhile: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Connect {
    /// Moves the agent to a connection of the journey's own, whose key has this label, and fills
    /// {{connection}}. A second such step changes the key.
    pub connect: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Stored {
    /// Asks for what Agenta has stored of the session, until the checks hold.
    pub stored: StoredPart,
    /// Checks on the answer, by pointer.
    pub json: Pointers,
    /// Placeholders to fill from the answer, by pointer.
    pub keep: Option<BTreeMap<String, String>>,
    /// For how long it asks. By default, 60 seconds, or `store_settle` for a file.
    pub within: Option<Seconds>,
    /// Once the checks hold, asks on for so long. They must hold each time.
    pub stays: Option<Seconds>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum StoredPart {
    Records,
    Turns,
    /// The newest card.
    Card,
    /// The file at this path in the working directory.
    File(String),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Save {
    /// Commits the template as a revision, and fills {{NAME.id}}, .slug, .version and .agent.
    pub save: String,
    /// Changes the template from this step on.
    pub agent: Option<Map<String, Value>>,
    /// The `data` of a revision that is not an agent.
    pub body: Option<Value>,
    /// The expected status. By default, 2xx.
    pub status: Option<Status>,
    /// Checks on the answer, by pointer.
    pub json: Option<Pointers>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Load {
    /// The slug of a saved agent. Its latest revision becomes the template, on the cell's
    /// model, harness and sandbox.
    pub load: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sweep {
    /// Calls each route that reads by these ids, given under the API's names, such as `session_id`.
    pub sweep: BTreeMap<String, String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Wait {
    /// Does nothing for so long.
    pub wait: Seconds,
    /// Waits while the turn before it still runs.
    pub meanwhile: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Interrupt {
    /// Interrupts the turn before it, during its last call or its slow answer, or at its pause.
    pub interrupt: Interruption,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Deployment {
    /// `upgrade`, or a verb (stop, kill, start, pause, resume, upgrade) and a part (api, services,
    /// runner, worker, queues, redis, store).
    pub deployment: String,
    /// The seconds that a `stop` may take. By default, 30.
    pub within: Option<Seconds>,
    /// Waits for so long afterwards.
    pub settle: Option<Seconds>,
    /// Does it while the turn before it still runs.
    pub meanwhile: Option<bool>,
    /// Does it while the call before it waits for its `card` or `result`.
    pub before_answer: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Replace {
    /// Kills the runner and starts another, for which `--cold2-replace-cmd` is enough.
    pub replace: Replaced,
}

/// One of the structs above, as data.
pub struct Kind {
    /// The struct's name in the schema.
    pub definition: String,
    pub keys: Vec<String>,
}

impl Kind {
    pub fn name(&self) -> &str {
        &self.keys[0]
    }
}

pub fn kinds() -> &'static [Kind] {
    static KINDS: LazyLock<Vec<Kind>> = LazyLock::new(|| {
        let schema = schema_of::<Step>();
        let mut kinds = Vec::new();
        for variant in json::items(&schema["anyOf"]) {
            let definition = json::text(&variant["$ref"]).trim_start_matches("#/definitions/");
            let keys = schema["definitions"][definition]["properties"].as_object();
            kinds.push(Kind {
                definition: definition.to_owned(),
                keys: keys.into_iter().flat_map(Map::keys).cloned().collect(),
            });
        }
        kinds
    });
    &KINDS
}

pub fn schema_of<T: JsonSchema>() -> Value {
    let generator = SchemaSettings::draft07().into_generator();
    generator.into_root_schema_for::<T>().to_value()
}
