//! Sees to it that a value from a server stays text in a turn.
//!
//! No quoting is right in every place of a shell command, so an unfit value is refused.

use serde_json::{Value, json};

use crate::input::journey::Turn;
use crate::input::journey::placeholders::{self, OWN, Piece, Values};
use crate::json;
use crate::script::{note, prompt};

/// `agent` is the template that the turn starts with.
pub fn check(turn: &Turn, agent: &Value, values: &Values) -> Result<(), String> {
    let mut written = vec![json!([turn.say, turn.error_text, turn.searches])];
    for call in &turn.calls {
        check_words(&call.tool, "a tool's name", values)?;
        let command = json::text(&call.input["command"]);
        check_words(command, "a command", values)?;
        let first = placeholders::pieces(command.trim_start()).next();
        if let Some(name) = first.and_then(|piece| kept_name(piece, values)) {
            return Err(format!(
                "a server gave `{name}`, so no command starts with it"
            ));
        }
        written.push(json!([call.input, call.result, call.agent]));
    }
    let sent = format!("{agent}{}", values.fill(&written.into()));
    match [prompt::HEADER, note::OPEN]
        .iter()
        .find(|it| sent.contains(*it))
    {
        Some(words) => Err(format!(
            "a text of turn {} holds `{words}`, which the scripted model would take for its orders",
            turn.number
        )),
        None => Ok(()),
    }
}

fn check_words(text: &str, place: &str, values: &Values) -> Result<(), String> {
    for name in placeholders::pieces(text).filter_map(|piece| kept_name(piece, values)) {
        let value = json::display(&values.0[name]);
        let is_plain = |c: char| c.is_alphanumeric() || "_-./:@+".contains(c);
        if value.starts_with('-') || !value.chars().all(is_plain) {
            return Err(format!(
                "a server gave `{name}`, and it cannot go into {place}: it must be one word of \
                letters, digits and `_-./:@+`, with no `-` first"
            ));
        }
    }
    Ok(())
}

/// The name of a placeholder that a server filled.
fn kept_name<'a>(piece: Piece<'a>, values: &Values) -> Option<&'a str> {
    let Piece::Placeholder(name, _) = piece else {
        return None;
    };
    (values.0.contains_key(name) && !OWN.contains(&name)).then_some(name)
}
