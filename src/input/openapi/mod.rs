//! The OpenAPI document that a deployment serves about its own API.

mod answers;
pub mod choices;
mod reads;

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use jsonschema::Validator;
use serde_json::{Map, Value};

pub use self::answers::Misfit;
use super::journey::Route;
use crate::json;

pub const PATH: &str = "/api/openapi.json";

/// The parts of the API that an agent, or the web app's page for one, uses.
const AGENTS_PATH: [&str; 6] = [
    "/sessions/",
    "/secrets/",
    "/mounts/",
    "/workflows/",
    "/tools/",
    "/triggers/",
];
/// So that a type which is defined as itself cannot hold the gate up.
const MOST_REFERENCES: usize = 16;

pub struct Document {
    whole: Value,
    /// By the schema's text. Each is compiled when an answer first needs it.
    validators: Mutex<HashMap<String, Arc<Validator>>>,
}

/// One method of one path.
pub struct Operation<'a> {
    /// With `{name}` for each parameter of the path.
    pub route: Route,
    pub written: &'a Value,
}

impl Document {
    pub fn new(whole: Value) -> Result<Self, String> {
        if operations(&whole).next().is_none() {
            return Err("it lists no route".into());
        }
        let validators = Mutex::default();
        Ok(Self { whole, validators })
    }
}

impl Operation<'_> {
    pub fn is_on_the_agents_path(&self) -> bool {
        self.is_under(&AGENTS_PATH)
    }

    fn is_under(&self, roots: &[&str]) -> bool {
        let path = self.route.path.trim_start_matches("/api");
        roots.iter().any(|root| path.starts_with(root))
    }

    /// The schema of its body, or null.
    pub fn takes(&self) -> &Value {
        &self.written["requestBody"]["content"]["application/json"]["schema"]
    }
}

pub fn operations(document: &Value) -> impl Iterator<Item = Operation<'_>> {
    fields(&document["paths"]).flat_map(|(path, methods)| {
        fields(methods).filter_map(move |(method, written)| {
            let route = Route::new(&method.to_uppercase(), format!("/api{path}"));
            written["responses"]
                .is_object()
                .then_some(Operation { route, written })
        })
    })
}

pub fn fields(map: &Value) -> impl Iterator<Item = (&String, &Value)> {
    map.as_object().into_iter().flatten()
}

/// The named types that `part` of the document refers to, at any remove.
pub fn types_of(document: &Value, part: &Value) -> Map<String, Value> {
    let (mut types, mut unread) = (Map::new(), vec![part]);
    while let Some(part) = unread.pop() {
        let target = json::text(&part["$ref"]).strip_prefix("#/components/schemas/");
        if let Some(name) = target.and_then(|it| it.split('/').next())
            && !types.contains_key(name)
            && let Some(named) = document["components"]["schemas"].get(name)
        {
            types.insert(name.to_owned(), named.clone());
            unread.push(named);
        }
        unread.extend(fields(part).map(|(_, field)| field));
        unread.extend(json::items(part));
    }
    types
}

/// What `schema` stands for, past its references and the choice between a value and null.
fn resolve<'a>(document: &'a Value, mut schema: &'a Value) -> &'a Value {
    for _ in 0..MOST_REFERENCES {
        let referred = schema["$ref"].as_str();
        let referred = referred.and_then(|it| document.pointer(it.trim_start_matches('#')));
        let mut choices = json::items(&schema["anyOf"]).iter();
        match referred.or(choices.find(|it| it["type"] != "null")) {
            Some(inner) => schema = inner,
            None => break,
        }
    }
    schema
}
