//! Whether the AI SDK's client can parse each frame: as JSON, and then by the SDK's schema.

use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind;
use serde_json::Value;

use super::Flaw;
use crate::input::frames::FrameSchema;
use crate::json;
use crate::output::escape::brief;
use crate::transcript::DONE;

/// The first frame that the client cannot parse.
pub fn flaw(frames: &[Value], schema: &FrameSchema) -> Option<Flaw> {
    for frame in frames {
        if frame != DONE
            && let Some(seen) = refusal(frame, schema)
        {
            return Some((seen, json::display(frame)));
        }
    }
    None
}

fn refusal(frame: &Value, schema: &FrameSchema) -> Option<String> {
    if !frame.is_object() {
        let depth = json::MAX_DEPTH;
        return Some(format!(
            "a frame that is not a JSON object at most {depth} levels deep"
        ));
    }
    let kind = brief(json::text(&frame["type"]), 60);
    if reaches_a_prototype(frame) {
        return Some(format!(
            "a {kind} frame with a key that names a JavaScript prototype"
        ));
    }
    let error = schema.validator.validate(frame).err()?;
    let Some(error) = for_its_type(&error).filter(|_| frame["type"].is_string()) else {
        return Some(format!("a frame of unknown type {kind:?}"));
    };
    let place = error.instance_path().as_str().trim_start_matches('/');
    let fault = error.masked_with(brief(place, 60)).to_string();
    Some(format!("a {kind} frame where {}", brief(&fault, 200)))
}

/// The schema lists the types of frame, and each says what it lacks. Only the frame's own matters.
fn for_its_type<'e>(error: &'e ValidationError<'e>) -> Option<&'e ValidationError<'e>> {
    let ValidationErrorKind::AnyOf { context } = error.kind() else {
        return Some(error);
    };
    let is_of_the_type = |error: &ValidationError| error.instance_path().as_str() == "/type";
    let mut own = context.iter().filter(|all| !all.iter().any(is_of_the_type));
    own.next_back()?.first()
}

/// The client's JSON parser refuses these keys at any depth, also in a tool's input or output.
fn reaches_a_prototype(value: &Value) -> bool {
    let Some(fields) = value.as_object() else {
        return json::items(value).iter().any(reaches_a_prototype);
    };
    // The parser's own test throws on a constructor that is null.
    let by_constructor = fields
        .get("constructor")
        .is_some_and(|it| it.is_null() || it.get("prototype").is_some());
    by_constructor || fields.contains_key("__proto__") || fields.values().any(reaches_a_prototype)
}
