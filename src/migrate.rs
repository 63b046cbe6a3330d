//! Turns what an earlier release stored into what this one reads. No other code knows of an older
//! format. A key that a later format only adds has a default where its type is defined.

use std::path::Path;

use serde_json::Value;

use crate::repeats;

/// Of `run.json` and of each transcript.
pub const FORMAT: u32 = 3;

/// Up to format 2, a journey listed the payloads that had a snapshot. Now all of them have.
pub fn journey(file: &mut Value) {
    remove(file, "payloads");
}

/// Up to format 2, an entry listed the text snapshots that its failure spoilt.
pub fn known_failures(entries: &mut Value) {
    for entry in items(entries) {
        remove(entry, "snapshots");
    }
}

/// The journey that owns `file`, if that is a snapshot of format 1 or 2. Each held a summary or one
/// payload, from which no whole conversation can be made, so `accept` replaces it.
///
/// `file` is below the snapshots folder: `[RELEASE/]HARNESS/JOURNEY[/CASE].KIND.snap`.
pub fn journey_of_old_snapshot(file: &Path) -> Option<&str> {
    let kinds = ["stream", "run", "run.json", "frames.json", "tools.json"];
    let name = file.to_str()?.strip_suffix(".snap")?;
    let mut stems = kinds.iter().filter_map(|kind| name.strip_suffix(kind));
    let mut folders = stems.find_map(|stem| stem.strip_suffix('.'))?.split('/');
    folders.find(|folder| ["pi_core", "claude", "codex"].contains(folder))?;
    folders.next()
}

/// Brings a transcript of an older `format` up to date.
pub fn transcript(transcript: &mut Value, format: u32) {
    if format < 2 {
        tag_the_table(transcript);
    }
    if format < 3 {
        drop_old_snapshots(transcript);
        let attempts = items(&mut transcript["attempts"]);
        for conversation in attempts.iter_mut().flat_map(items) {
            shorten_runs(conversation);
            if let Some(Value::Object(stored)) = conversation.get_mut("stored") {
                stored.insert("is_partial".into(), true.into());
            }
        }
    }
}

/// Format 1 had no tags.
fn tag_the_table(transcript: &mut Value) {
    let journey = &mut transcript["journey"];
    let is_of_the_table = journey["path"]
        .as_str()
        .is_some_and(|it| it.starts_with("(table)/"));
    if let (true, Value::String(text)) = (is_of_the_table, &mut journey["text"]) {
        text.push_str("\ntags: [table]\n");
    }
}

fn drop_old_snapshots(transcript: &mut Value) {
    let criteria = &mut transcript["terms"];
    let had_some = ["payloads", "snapshots"].iter().any(|key| {
        let snapshots = criteria[key].as_object();
        snapshots.is_some_and(|all| !all.is_empty())
    });
    if had_some {
        let why = "snapshots (the run's own are of an older format)";
        criteria["snapshot"] = serde_json::json!({"not_compared": why});
    }
    for key in ["known", "known_if_older"] {
        if let Some(entries) = criteria.get_mut(key) {
            known_failures(entries);
        }
    }
    let judgements = transcript.get_mut("judgements").map(items);
    for judgement in judgements.unwrap_or_default() {
        if let Value::Array(checks) = &mut judgement["checks"] {
            checks.retain(|check| {
                let id = check["id"].as_str().unwrap_or_default();
                !id.starts_with("payload.") && !id.starts_with("snapshot.")
            });
        }
    }
}

fn shorten_runs(conversation: &mut Value) {
    let mut before = Value::Null;
    for exchange in items(&mut conversation["exchanges"]) {
        if let Some(messages) = exchange.pointer_mut("/sent/invoke/run/Ok/messages") {
            let whole = messages.clone();
            repeats::shorten(messages, &before);
            before = whole;
        }
    }
}

fn items(list: &mut Value) -> &mut [Value] {
    list.as_array_mut().map_or(&mut [], Vec::as_mut_slice)
}

fn remove(map: &mut Value, key: &str) {
    if let Some(map) = map.as_object_mut() {
        map.shift_remove(key);
    }
}
