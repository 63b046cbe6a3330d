//! Turns a journey file into one journey for each of its cases.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use serde_json::{Map, Value};

use super::acts::Journey;
use super::cases::fill;
use super::choices::MAX_SECONDS;
use super::compile::{compile, patch};
use super::format::File;
use super::size::Size;
use crate::input::needs::Need;
use crate::input::source::{Source, check_name};
use crate::input::yaml::{Document, child};
use crate::input::{Invalid, suggest};

const MAX_CASES: usize = 1000;
const MAX_CONVERSATIONS: usize = 16;

/// Never returns an empty list.
pub fn parse(source: &Arc<Source>) -> Result<Vec<Journey>, Invalid> {
    let mut document = Document::parse(source)?;
    crate::migrate::journey(&mut document.value);
    let cases = take_cases(&mut document)?;
    check_owners(&document, &cases)?;
    let too_large = |message| document.error("/steps", message);
    let mut filled_size = Size::default();
    if cases.is_empty() {
        filled_size
            .add(&document.value, &Map::new())
            .map_err(too_large)?;
        return Ok(vec![build(source, &document, &document.value, None)?]);
    }

    // Measured before any case is filled in, and again after: values can join into a repeat.
    let mut size = Size::default();
    for (_, values) in &cases {
        size.add(&document.value, values).map_err(too_large)?;
    }
    let mut journeys = Vec::new();
    for (case, values) in &cases {
        let (filled, unused) = fill(&document.value, values);
        filled_size.add(&filled, &Map::new()).map_err(too_large)?;
        let journey = build(source, &document, &filled, Some(case))
            .map_err(|Invalid(error)| format!("{error}\n       in the case `{case}`"))?;
        if let Some(name) = unused {
            let at = child(&child("/cases", case), name);
            return Err(document.error(&at, format!("nothing uses `{name}`")));
        }
        journeys.push(journey);
    }
    Ok(journeys)
}

type Case = (String, Map<String, Value>);

fn take_cases(document: &mut Document) -> Result<Vec<Case>, Invalid> {
    let file = document.value.as_object_mut();
    let written = match file.and_then(|file| file.shift_remove("cases")) {
        None => return Ok(Vec::new()),
        Some(Value::Object(cases)) if (1..=MAX_CASES).contains(&cases.len()) => cases,
        Some(_) => {
            let message = format!("`cases` maps 1 to {MAX_CASES} names to placeholders' values");
            return Err(document.error("/cases", message));
        }
    };
    if crate::json::text(&document.value["name"]).contains("{{") {
        let message = "all cases share one name, so it takes no placeholder";
        return Err(document.error("/name", message));
    }
    let mut cases = Vec::new();
    for (case, values) in written {
        let at = child("/cases", &case);
        check_name(&case).map_err(|message| document.error(&at, message))?;
        let Value::Object(values) = values else {
            return Err(document.error(&at, "a case is a map, such as `{rule: bash}`"));
        };
        cases.push((case, values));
    }
    Ok(cases)
}

/// Where steps name their case, the cases differ in nothing else.
fn check_owners(document: &Document, cases: &[Case]) -> Result<(), Invalid> {
    let mut owners = BTreeSet::new();
    for (index, step) in crate::json::items(&document.value["steps"])
        .iter()
        .enumerate()
    {
        let Some(owner) = step["case"].as_str() else {
            continue;
        };
        let names = cases.iter().map(|(name, _)| name.as_str());
        if !names.clone().any(|name| name == owner) {
            let message = format!("`cases` has no `{owner}`{}", suggest(owner, names));
            return Err(document.error(&format!("/steps/{index}/case"), message));
        }
        owners.insert(owner);
    }
    if owners.is_empty() {
        return Ok(());
    }
    for (case, values) in cases {
        let error = |message| Err(document.error(&child("/cases", case), message));
        if !values.is_empty() {
            return error("cases that share a conversation take no values; write `{}`");
        }
        if !owners.contains(case.as_str()) {
            return error("no call names this case, so it would check nothing of its own");
        }
    }
    Ok(())
}

fn build(
    source: &Arc<Source>,
    document: &Document,
    value: &Value,
    case: Option<&str>,
) -> Result<Journey, Invalid> {
    let mut file: File = document.typed(value)?;
    debug_assert!(file.cases.is_none(), "the cases were taken out");
    validate(&file, document)?;
    let stem = Path::new(&source.path).file_stem().unwrap_or_default();
    let name = file.name.take();
    let name = name.unwrap_or_else(|| stem.to_string_lossy().into());
    check_name(&name).map_err(|message| document.error("/name", message))?;

    let mut journey = Journey {
        source: source.clone(),
        name,
        name_line: document.line("/name"),
        case: case.map(str::to_owned),
        about: file.about,
        claims: file.claims,
        claims_line: document.line("/claims"),
        tags: file.tags,
        harnesses: file.harnesses,
        sandboxes: file.sandboxes,
        needs: file.needs,
        since: file.since,
        until: file.until,
        conversations: file.conversations.unwrap_or(1),
        for_each: file.for_each,
        timeout: file.timeout,
        client: file.client,
        is_twin: false,
        snapshots: file.snapshots.unwrap_or(true),
        agent: patch(file.agent),
        acts: Vec::new(),
        operations: Vec::new(),
        ids: BTreeMap::new(),
        uses: BTreeMap::new(),
    };
    compile(document, &value["agent"], &file.steps, &mut journey)?;
    if journey.is_by_web() || journey.for_each.is_some() {
        journey.needs.insert(Need::RealApi);
    }
    if !journey.operations.is_empty() && journey.conversations > 1 {
        let message = "a journey that acts on the deployment holds one conversation";
        return Err(document.error("/conversations", message));
    }
    if journey.for_each.is_some() && (journey.conversations > 1 || !journey.operations.is_empty()) {
        let message = "it holds one conversation at a time, and cannot act on the deployment";
        return Err(document.error("/for_each", message));
    }
    Ok(journey)
}

fn validate(file: &File, document: &Document) -> Result<(), Invalid> {
    if !(1..=MAX_CONVERSATIONS).contains(&file.conversations.unwrap_or(1)) {
        let message = format!("a journey holds 1 to {MAX_CONVERSATIONS} conversations");
        return Err(document.error("/conversations", message));
    }
    if !(1..=MAX_SECONDS).contains(&file.timeout.unwrap_or(1)) {
        let message = format!("a time limit is 1 to {MAX_SECONDS} seconds");
        return Err(document.error("/timeout", message));
    }
    if let (Some(since), Some(until)) = (&file.since, &file.until)
        && since.is_at_least(until)
    {
        let message = format!("no release is both from {since} on and before {until}");
        return Err(document.error("/until", message));
    }
    if file.harnesses.as_ref().is_some_and(Vec::is_empty) {
        let message = "with no harness, this journey would never run";
        return Err(document.error("/harnesses", message));
    }
    if file.sandboxes.as_ref().is_some_and(Vec::is_empty) {
        let message = "with no sandbox, this journey would never run";
        return Err(document.error("/sandboxes", message));
    }
    for (index, tag) in file.tags.iter().enumerate() {
        let is_plain = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
        if !tag.starts_with(char::is_alphanumeric) || !tag.chars().all(is_plain) {
            let message = "a tag is one word of letters, digits, `_` and `-`";
            return Err(document.error(&format!("/tags/{index}"), message));
        }
    }
    Ok(())
}
