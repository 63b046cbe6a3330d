//! A stream's events: a JSON object each, or else the event's text.

use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::json;

/// Nearly all frames of a long answer are pieces of prose, and nearly all questions are about the
/// few others. So the places of those are found once, and forgotten at any change.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Frames {
    all: Vec<Value>,
    #[serde(skip)]
    not_prose: OnceLock<Vec<usize>>,
}

impl Frames {
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// In order, without the pieces of text and of reasoning.
    pub fn without_prose(&self) -> impl Iterator<Item = &Value> {
        let places = self.not_prose.get_or_init(|| {
            let places = 0..self.all.len();
            places
                .filter(|&at| !is_prose(kind(&self.all[at])))
                .collect()
        });
        places.iter().map(|&at| &self.all[at])
    }

    pub fn of_kind<'a>(&'a self, wanted: &'a str) -> impl Iterator<Item = &'a Value> {
        let candidates: Box<dyn Iterator<Item = &Value> + Send> = if is_prose(wanted) {
            Box::new(self.all.iter())
        } else {
            Box::new(self.without_prose())
        };
        candidates.filter(move |frame| kind(frame) == wanted)
    }
}

fn kind(frame: &Value) -> &str {
    json::text(&frame["type"])
}

fn is_prose(kind: &str) -> bool {
    matches!(kind, "text-delta" | "reasoning-delta")
}

impl From<Vec<Value>> for Frames {
    fn from(all: Vec<Value>) -> Self {
        Self {
            all,
            not_prose: OnceLock::new(),
        }
    }
}

impl PartialEq for Frames {
    fn eq(&self, other: &Self) -> bool {
        self.all == other.all
    }
}

impl Deref for Frames {
    type Target = Vec<Value>;

    fn deref(&self) -> &Vec<Value> {
        &self.all
    }
}

impl DerefMut for Frames {
    fn deref_mut(&mut self) -> &mut Vec<Value> {
        self.not_prose.take();
        &mut self.all
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn frames_are_found_by_kind_also_after_a_change() {
        let [piece, error] = ["text-delta", "error"].map(|kind| json!({"type": kind}));
        let counts = |frames: &Frames| ["text-delta", "error"].map(|it| frames.of_kind(it).count());
        let mut frames = Frames::from(vec![piece.clone(), error.clone(), piece, "[DONE]".into()]);
        assert_eq!(counts(&frames), [2, 1]);
        assert_eq!(frames.without_prose().count(), 2);

        frames[0] = error;
        assert_eq!(counts(&frames), [1, 2]);
        frames.truncate(1);
        assert_eq!(counts(&frames), [0, 1]);
        assert_eq!(json!(frames), json!([{"type": "error"}]));
    }
}
