//! Turns a journey file into one journey for each of its cases.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::acts::Journey;
use super::compile::Compiler;
use super::format::File;
use super::placeholders::{self, NONCE};
use crate::input::Invalid;
use crate::input::source::{Source, check_name};
use crate::input::yaml::{Document, child};

const MAX_CASES: usize = 1000;
const MAX_CONVERSATIONS: usize = 16;

/// Never returns an empty list.
pub fn parse(source: &Arc<Source>) -> Result<Vec<Journey>, Invalid> {
    let mut document = Document::parse(source)?;
    let cases = document
        .value
        .as_object_mut()
        .and_then(|file| file.shift_remove("cases"));
    let cases = match cases {
        None => return Ok(vec![build(source, &document, &document.value, None)?]),
        Some(Value::Object(cases)) if (1..=MAX_CASES).contains(&cases.len()) => cases,
        Some(_) => {
            let message = format!("`cases` maps 1 to {MAX_CASES} names to placeholders' values");
            return Err(document.error("/cases", message));
        }
    };
    if document.value["name"]
        .as_str()
        .is_some_and(|name| name.contains("{{"))
    {
        return Err(document.error(
            "/name",
            "all cases share one name, so it takes no placeholder",
        ));
    }
    let journeys = cases.iter().map(|(case, values)| {
        let at = child("/cases", case);
        check_name(case).map_err(|message| document.error(&at, message))?;
        let Value::Object(values) = values else {
            return Err(document.error(&at, "a case is a map, such as `{rule: bash}`"));
        };
        let (filled, unused) = fill(&document.value, values);
        let journey = build(source, &document, &filled, Some(case))
            .map_err(|Invalid(error)| format!("{error}\n       in the case `{case}`"))?;
        match unused {
            Some(name) => Err(document.error(&child(&at, name), format!("nothing uses `{name}`"))),
            None => Ok(journey),
        }
    });
    journeys.collect()
}

/// The file with a case's values filled in, and the first value that had no place in it.
fn fill<'a>(file: &Value, values: &'a Map<String, Value>) -> (Value, Option<&'a String>) {
    let used = RefCell::new(BTreeSet::new());
    let filled = placeholders::substitute(file, &|name| {
        let (name, value) = values.get_key_value(name).filter(|_| name != NONCE)?;
        used.borrow_mut().insert(name);
        Some(value.clone())
    });
    let used = used.into_inner();
    (filled, values.keys().find(|name| !used.contains(name)))
}

fn build(
    source: &Arc<Source>,
    document: &Document,
    value: &Value,
    case: Option<&str>,
) -> Result<Journey, Invalid> {
    let file: File = document.typed(value)?;
    debug_assert!(file.cases.is_none(), "the cases were taken out");
    let stem = || {
        Path::new(&source.path)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into()
    };
    let name: String = file.name.unwrap_or_else(stem);
    check_name(&name).map_err(|message| document.error("/name", message))?;
    let conversations = file.conversations.unwrap_or(1);
    if !(1..=MAX_CONVERSATIONS).contains(&conversations) {
        let message = format!("a journey holds 1 to {MAX_CONVERSATIONS} conversations");
        return Err(document.error("/conversations", message));
    }
    if file.harnesses.as_ref().is_some_and(Vec::is_empty) {
        return Err(document.error(
            "/harnesses",
            "with no harness, this journey would never run",
        ));
    }

    let mut compiler = Compiler::new(document, file.needs);
    compiler.check_placeholders("/agent", &value["agent"])?;
    for (index, step) in file.steps.into_iter().enumerate() {
        compiler.add(index, step, &value["steps"][index])?;
    }
    let (acts, needs) = compiler.finish()?;
    Ok(Journey {
        source: source.clone(),
        name,
        name_line: document.line("/name"),
        case: case.map(str::to_owned),
        about: file.about,
        claims: file.claims,
        claims_line: document.line("/claims"),
        harnesses: file.harnesses,
        needs,
        since: file.since,
        conversations,
        snapshots: file.snapshots.unwrap_or(true),
        agent: file.agent.map(|agent| Box::new(agent.into())),
        acts,
    })
}
