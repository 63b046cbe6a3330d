//! How a conversation differs from its snapshot, and how much each difference weighs.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::iter::zip;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::kinds::{OPEN_LISTS, as_kind};
use super::{ANY, NOT_SEEN, digests, ids, shapes};
use crate::json;
use crate::output::escape::brief;

/// Of one conversation. Beyond this, nothing is like its snapshot any more.
const MOST_DIFFERENCES: usize = 200;
const LONGEST_VALUE: usize = 240;
/// Of the start that two long texts share.
const CONTEXT: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Weight {
    /// Something is gone, changed or reordered, or the model is sent something else. It fails.
    Change,
    /// A key or a kind is new, which a client can ignore.
    Drift,
    /// It did not repeat when the trial was played again.
    Noise,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    pub weight: Weight,
    /// The keys and kinds that lead to it. It has no indices, so it is the same in every trial.
    pub path: Vec<String>,
    pub old: Option<String>,
    pub new: Option<String>,
}

impl Difference {
    /// Whether both tell of one thing: the same place, or the same key and values in another.
    pub fn is_like(&self, other: &Self) -> bool {
        let sides = |it: &Self| (it.weight, it.old.is_some(), it.new.is_some());
        let has_same_values = self.old == other.old && self.new == other.new;
        sides(self) == sides(other)
            && (self.path == other.path
                || (self.path.last() == other.path.last() && has_same_values))
    }

    /// Whether a second play shows what the first did. A value that differs from the snapshot in
    /// its numbers alone, and in other numbers each time, is only a count or a time.
    pub fn repeats(&self, earlier: &Self) -> bool {
        let words = |value: &Option<String>| {
            let words = value.as_deref()?.split(|c: char| !c.is_alphanumeric());
            let words = words.filter(|word| !word.contains(|c: char| c.is_ascii_digit()));
            Some(words.collect::<String>())
        };
        let is_reworded = words(&self.new) != words(&self.old);
        (&self.path, &self.old) == (&earlier.path, &earlier.old)
            && (self.new == earlier.new || (is_reworded && words(&self.new) == words(&earlier.new)))
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let path = brief(&self.path.join(" > "), 200);
        match (&self.old, &self.new) {
            (Some(old), Some(new)) => write!(formatter, "{path} changed from {old} to {new}"),
            (Some(old), None) => write!(formatter, "{path} is gone; it was {old}"),
            (None, new) => write!(formatter, "{path} is new: {}", new.as_deref().unwrap_or("")),
        }
    }
}

/// `known_kinds` are those of all the snapshots, as [`super::kinds_in`] gives them.
pub fn differences(old: &Value, new: &Value, known_kinds: &BTreeSet<String>) -> Vec<Difference> {
    let mut walk = Walk {
        known_kinds,
        path: Vec::new(),
        new_of_old: HashMap::new(),
        old_of_new: HashMap::new(),
        found: Vec::new(),
    };
    walk.values(old, new);
    walk.found
}

struct Walk<'a> {
    known_kinds: &'a BTreeSet<String>,
    path: Vec<&'a str>,
    /// The id that stood in each id's place on the other side, and the key under which it did.
    new_of_old: HashMap<&'a str, (&'a str, &'a str)>,
    old_of_new: HashMap<&'a str, (&'a str, &'a str)>,
    found: Vec<Difference>,
}

impl<'a> Walk<'a> {
    fn values(&mut self, old: &'a Value, new: &'a Value) {
        match (old, new) {
            _ if *old == ANY || *new == ANY || *new == NOT_SEEN => {}
            _ if *old == NOT_SEEN => {
                self.note(Weight::Drift, None, Some("seen by this run".into()))
            }
            (Value::Object(old), Value::Object(new)) => self.maps(old, new),
            (Value::Array(old), Value::Array(new)) => self.lists(old, new),
            (Value::String(old), Value::String(new)) => self.texts(old, new),
            _ if json::same(old, new) => {}
            _ => self.note(Weight::Change, Some(shown(old)), Some(shown(new))),
        }
    }

    fn maps(&mut self, old: &'a Map<String, Value>, new: &'a Map<String, Value>) {
        // With a real model, a list of frames or rows is a map of each kind's shape.
        let is_by_kind = self.open_list().is_some();
        for (key, was) in old {
            self.path.push(key);
            match new.get(key) {
                Some(is) => self.values(was, is),
                None if *was == ANY || *was == NOT_SEEN => {}
                None if is_by_kind && shapes::may_be_missing(key) => {}
                None => self.note(Weight::Change, Some(shown(was)), None),
            }
            self.path.pop();
        }
        for (key, is) in new {
            if !old.contains_key(key) && *is != ANY && *is != NOT_SEEN {
                let weight = match self.path.first() {
                    Some(&"model") => Weight::Change,
                    _ => Weight::Drift,
                };
                self.path.push(key);
                self.note(weight, None, Some(shown(is)));
                self.path.pop();
            }
        }
    }

    fn lists(&mut self, old: &'a [Value], new: &'a [Value]) {
        let old: Vec<_> = old.iter().collect();
        let (of_new_kinds, new): (Vec<_>, Vec<_>) =
            new.iter().partition(|it| self.is_of_a_new_kind(it, &old));
        for item in of_new_kinds {
            self.lone_item(Weight::Drift, None, Some(item));
        }
        let labels = |items: &[&Value]| items.iter().map(|it| label(it)).collect::<Vec<_>>();
        for change in capture_diff_slices(Algorithm::Myers, &labels(&old), &labels(&new)) {
            let (was, is) = (&old[change.old_range()], &new[change.new_range()]);
            for index in 0..was.len().max(is.len()) {
                match (was.get(index).copied(), is.get(index).copied()) {
                    (Some(was), Some(is)) if matches!(change, DiffOp::Equal { .. }) => {
                        self.values(was, is)
                    }
                    (Some(was), Some(is)) if as_kind(was).is_none() && as_kind(is).is_none() => {
                        self.values(was, is)
                    }
                    (was, is) => {
                        self.lone_item(Weight::Change, was, None);
                        self.lone_item(Weight::Change, None, is);
                    }
                }
            }
        }
    }

    fn open_list(&self) -> Option<&'a str> {
        let key = self.path.last()?;
        OPEN_LISTS.contains(key).then_some(key)
    }

    fn is_of_a_new_kind(&self, item: &Value, old: &[&Value]) -> bool {
        let (Some(list), Some((kind, _))) = (self.open_list(), as_kind(item)) else {
            return false;
        };
        !self.known_kinds.contains(&format!("{list}/{kind}"))
            && old.iter().all(|it| label(it) != kind)
    }

    /// An item of a list that has none beside it on the other side.
    fn lone_item(&mut self, weight: Weight, old: Option<&'a Value>, new: Option<&'a Value>) {
        let Some(item) = old.or(new) else {
            return;
        };
        let (kind, rest) = as_kind(item).unwrap_or(("an item", item));
        self.path.push(kind);
        self.note(weight, old.map(|_| shown(rest)), new.map(|_| shown(rest)));
        self.path.pop();
    }

    fn texts(&mut self, old: &'a str, new: &'a str) {
        if digests::is_digest(old) && digests::of(old) == digests::of(new) {
            return;
        }
        let (was, is) = (ids::erase(old), ids::erase(new));
        if was != is {
            let mut skipped = 0;
            if was.len().max(is.len()) > LONGEST_VALUE {
                let same = zip(was.bytes(), is.bytes()).take_while(|(a, b)| a == b);
                skipped = same.count().saturating_sub(CONTEXT);
            }
            let [was, is] = [was, is].map(|text| match text.floor_char_boundary(skipped) {
                0 => shown(&text.into()),
                from => shown(&format!("…{}", &text[from..]).into()),
            });
            return self.note(Weight::Change, Some(was), Some(is));
        }
        for (was, is) in ids::find(old).zip(ids::find(new)) {
            self.pair_ids(&old[was], &new[is]);
        }
    }

    /// Two places that held the same id must still do so, and two that held different ones too.
    fn pair_ids(&mut self, old: &'a str, new: &'a str) {
        let key = self.path.last().copied().unwrap_or_default();
        let other = || Some("another id".to_owned());
        let same_as = |key| Some(format!("the same id as `{key}`"));
        let is_other = |one: &str, other: &str| one != other || ids::is_single(one);
        if let Some((earlier, key)) = self.new_of_old.get(old)
            && is_other(earlier, new)
        {
            return self.note(Weight::Change, same_as(key), other());
        }
        if let Some((earlier, key)) = self.old_of_new.get(new)
            && is_other(earlier, old)
        {
            return self.note(Weight::Change, other(), same_as(key));
        }
        if !ids::is_single(old) {
            self.new_of_old.entry(old).or_insert((new, key));
        }
        if !ids::is_single(new) {
            self.old_of_new.entry(new).or_insert((old, key));
        }
    }

    fn note(&mut self, weight: Weight, old: Option<String>, new: Option<String>) {
        let path = self
            .path
            .iter()
            .map(|key| key.trim_matches(['<', '>']).to_owned())
            .collect();
        let difference = Difference {
            weight,
            path,
            old,
            new,
        };
        let of_its_weight = self.found.iter().filter(|it| it.weight == weight);
        if of_its_weight.count() < MOST_DIFFERENCES && !self.found.contains(&difference) {
            self.found.push(difference);
        }
    }
}

/// What two lists are lined up by.
fn label(item: &Value) -> String {
    match (as_kind(item), item) {
        (Some((kind, _)), _) => kind.to_owned(),
        (None, Value::String(line)) => digests::of(line),
        (None, Value::Object(fields)) => {
            let name = ["type", "role", "name", "path"]
                .iter()
                .find_map(|key| fields.get(*key)?.as_str());
            ids::erase(name.unwrap_or_default())
        }
        (None, _) => String::new(),
    }
}

fn shown(value: &Value) -> String {
    brief(&ids::erase(&value.to_string()), LONGEST_VALUE)
}
