//! A journey file as its author writes it. The comments here become the JSON Schema's.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::Client;
use super::steps::{self, Step};
use crate::input::cells::Harness;
use crate::input::needs::{Needs, Release};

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
    /// Words that `--tagged` selects it by. `--profile smoke` selects the tag `smoke`.
    #[serde(default)]
    pub tags: Vec<String>,
    /// The harnesses that it applies to. By default, all.
    pub harnesses: Option<Vec<Harness>>,
    /// The sandboxes that it applies to, such as daytona. By default, all.
    pub sandboxes: Option<Vec<String>>,
    /// What the target must declare, beyond what the steps imply.
    #[serde(default)]
    pub needs: Needs,
    /// The first release that keeps this promise.
    pub since: Option<Release>,
    /// The first release that no longer makes it.
    pub until: Option<Release>,
    /// Variants by name. Each gives values to placeholders, and is a trial of its own.
    pub cases: Option<BTreeMap<String, Map<String, Value>>>,
    /// An enum of the deployment's OpenAPI document. Each value gets a conversation, in which it is
    /// `{{choice}}`. With `agent-template`, each choice that a template has is laid over `agent`.
    pub for_each: Option<String>,
    /// How many conversations run the steps at once, each blind to the others' nonces.
    #[schemars(range(min = 1, max = 16))]
    pub conversations: Option<usize>,
    /// Seconds for the whole journey, in place of `--timeout` for each invoke.
    #[schemars(range(min = 1, max = 3600))]
    pub timeout: Option<u64>,
    /// How it talks to the agent. By default as `--client` says, else `history`.
    pub client: Option<Client>,
    /// False for a journey that goes differently each time, and so can have no snapshot.
    pub snapshots: Option<bool>,
    /// Agenta's template, laid over the cell's. A null removes a key.
    pub agent: Option<Map<String, Value>>,
    #[schemars(with = "Vec<Step>")]
    pub steps: Vec<Value>,
}

/// The JSON Schema for editors. Any key may hold a case's placeholder in place of its value.
pub fn schema() -> String {
    let mut schema = steps::schema_of::<File>();
    allow_placeholders(&mut schema["properties"]);
    for kind in steps::kinds() {
        allow_placeholders(&mut schema["definitions"][&kind.definition]["properties"]);
    }
    schema["definitions"]["Placeholder"] = json!({"type": "string", "pattern": r"^\{\{.+\}\}$"});
    format!("{schema:#}")
}

fn allow_placeholders(properties: &mut Value) {
    for key in properties
        .as_object_mut()
        .into_iter()
        .flat_map(Map::values_mut)
    {
        let about = key
            .as_object_mut()
            .and_then(|key| key.shift_remove("description"));
        *key = json!({"anyOf": [key.take(), {"$ref": "#/definitions/Placeholder"}]});
        if let Some(about) = about {
            key["description"] = about;
        }
    }
}
