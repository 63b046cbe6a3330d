//! What the model was sent, as names and markers only, so that no prompt text leaves it.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

use super::markers;
use super::prompt::HEADER;
use super::request::{Message, ModelRequest, Role};

/// How Agenta tells a model of a file that it has put in the working directory.
pub const FILE_MENTION: &str = "[attached file: ";

/// The note's `sent`.
pub fn sent(request: &ModelRequest) -> Value {
    let text_of = |roles: &[Role]| {
        let messages = request.messages.iter();
        let chosen = messages.filter(|message| roles.contains(&message.role));
        let texts: Vec<_> = chosen.map(|message| message.text.as_str()).collect();
        texts.join("\n")
    };
    let system = text_of(&[Role::System]);
    let first_marker = markers(&system).next();
    let names: Vec<_> = request.tools.iter().map(|tool| tool.name).collect();
    let definitions = request.tools.iter().map(|tool| tool.definition.to_string());
    let latest_user = request.messages.iter().rfind(|it| it.role == Role::User);
    let (images, files) = attachments(&request.messages);
    json!({
        "tools": names,
        "definitions": sorted_markers(&definitions.collect::<String>()),
        "system": sorted_markers(&system),
        "system_opens": first_marker.filter(|marker| system.starts_with(marker)),
        "messages": sorted_markers(&text_of(&[Role::User, Role::Assistant])),
        "results": sorted_markers(&text_of(&[Role::Tool])),
        "model": request.model,
        "key": request.key_label,
        "repeated": repeated_turns(&text_of(&[Role::User])),
        "rebuilt": latest_user.is_some_and(|message| !message.notes.is_empty()),
        "images": images,
        "files": files,
    })
}

fn sorted_markers(text: &str) -> BTreeSet<&str> {
    markers(text).collect()
}

/// The turns whose message stands in `text` more than once.
fn repeated_turns(text: &str) -> BTreeSet<usize> {
    let mut seen = BTreeSet::new();
    let headers = text.split(HEADER).skip(1);
    let turns = headers.filter_map(|it| it.split_whitespace().nth(3)?.parse().ok());
    turns.filter(|turn| !seen.insert(*turn)).collect()
}

/// The images, and the other files, of the whole conversation.
fn attachments(messages: &[Message]) -> (Vec<Value>, Vec<Value>) {
    let (mut images, mut files) = (Vec::new(), Vec::new());
    for message in messages {
        for attachment in &message.attachments {
            if attachment.is_image() {
                images.push(json!(attachment));
            } else {
                files.push(json!(attachment));
            }
        }
        if message.role == Role::User {
            let mentions = message.text.split(FILE_MENTION).skip(1);
            files.extend(mentions.filter_map(mentioned_file));
        }
    }
    (images, files)
}

/// Reads `NAME at PATH]`. The path ends with the name, which may itself hold ` at ` or `]`.
fn mentioned_file(mention: &str) -> Option<Value> {
    let line = mention.lines().next()?;
    let (inside, _) = line.rsplit_once(']')?;
    let (_, name) = inside.rsplit_once('/')?;
    let path = inside.strip_prefix(name)?.strip_prefix(" at ")?;
    Some(json!({"name": name, "path": path}))
}

/// For each result among a turn's `messages`, by its call's number, the `searches` that it holds.
/// `skipped` calls were made before these messages.
pub fn told(messages: &[Message], skipped: usize, searches: &[String]) -> Value {
    let mut call_ids = Vec::new();
    let mut told = Map::new();
    for message in messages {
        if message.role == Role::Assistant {
            call_ids.extend(&message.call_ids);
            continue;
        }
        let Some(index) = call_ids
            .iter()
            .rposition(|id| message.call_ids.contains(id))
        else {
            continue;
        };
        let found = searches.iter().filter(|text| message.text.contains(*text));
        let number = skipped.saturating_add(index + 1);
        told.insert(number.to_string(), found.cloned().collect());
    }
    told.into()
}

#[test]
fn a_turn_is_repeated_if_its_prompt_stands_twice() {
    let prompts = [1, 2, 12, 2].map(|turn| format!("{HEADER}3 nx0123456789 turn {turn}\nEnd"));
    assert_eq!(repeated_turns(&prompts[..3].join(" ")), [].into());
    assert_eq!(repeated_turns(&prompts.join(" ")), [2].into());
}
