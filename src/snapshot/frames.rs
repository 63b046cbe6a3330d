//! A stream's frames, less what depends on how the bytes happened to arrive.

use serde_json::Value;

use super::ANY;
use super::kinds::under_kind;
use crate::transcript::{DELTAS, Response};

pub fn in_order(response: &Response) -> Vec<Value> {
    let mut frames: Vec<Value> = Vec::new();
    for frame in response.frames.iter() {
        let is_merged = frames.last_mut().is_some_and(|last| merge(last, frame));
        if !is_merged {
            frames.push(frame.clone());
        }
    }
    by_call(&mut frames, |frame| frame["toolCallId"].as_str());
    for frame in &mut frames {
        // Pi writes its tokens down as the turn ends, and the runner often looks for them too soon.
        if frame["type"] == "finish"
            && let Some(Value::Object(metadata)) = frame.get_mut("messageMetadata")
        {
            metadata.insert("usage".into(), ANY.into());
        }
    }
    let frames = frames.into_iter();
    frames.map(|frame| under_kind(frame, "type")).collect()
}

/// Takes `frame` into `last` if it only continues it.
fn merge(last: &mut Value, frame: &Value) -> bool {
    let is_same = |key: &str| last[key] == frame[key];
    if !is_same("type") {
        return false;
    }
    if let Some((_, id, key)) = DELTAS.into_iter().find(|it| frame["type"] == it.0)
        && is_same(id)
        && let (Some(Value::String(so_far)), Some(piece)) = (last.get_mut(key), frame[key].as_str())
    {
        so_far.push_str(piece);
        return true;
    }
    // A call is announced again whenever more of its arguments have come.
    let is_same = |key: &str| last[key] == frame[key];
    if frame["type"] == "tool-input-available" && is_same("toolCallId") && is_same("toolName") {
        last.clone_from(frame);
        return true;
    }
    false
}

/// Calls that run side by side may take turns in any way. So in each stretch of items about calls,
/// those of one call are put together, and keep their own order.
pub fn by_call(items: &mut [Value], call_of: fn(&Value) -> Option<&str>) {
    let calls: Vec<_> = items.iter().filter_map(call_of).map(String::from).collect();
    for stretch in items.chunk_by_mut(|a, b| call_of(a).is_some() && call_of(b).is_some()) {
        stretch.sort_by_key(|item| calls.iter().position(|id| Some(&**id) == call_of(item)));
    }
}
