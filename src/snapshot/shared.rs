//! What most conversations share is kept once, so that a change to it is one line of a diff.
//!
//! A *place* is the keys and kinds that lead to a map, such as `exchanges > invoke > run`. Where most
//! maps in a place have the same value under a key, the shared file holds it and their own files
//! leave the key out. Where most have a long text, it holds the commonest.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::kinds::{as_kind, kinds_in};
use super::lines;
use crate::json::items;

/// Stands under a shared key in a map that lacks it.
const ABSENT: &str = "{{absent}}";
/// Sharing less would only scatter a conversation over two files.
const FEWEST_SHARING: usize = 3;
/// So many rows, as in a catalog, are worth it even in one conversation.
const MANY_ROWS: usize = 50;

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Shared {
    /// Each kind of frame, record and span that some conversation has.
    pub kinds: BTreeSet<String>,
    places: BTreeMap<String, Map<String, Value>>,
}

impl Shared {
    /// `self` is what was shared before.
    pub fn among<'a>(&self, forms: impl Iterator<Item = &'a Value>) -> Self {
        let (mut shared, forms) = (Self::default(), forms.collect::<Vec<_>>());
        for form in &forms {
            kinds_in(form, &mut shared.kinds);
        }
        shared.learn(self, "", forms.into_iter().enumerate().collect());
        shared
    }

    /// `values` are all that stand in `place`, each with the number of its conversation.
    fn learn(&mut self, before: &Self, place: &str, values: Vec<(usize, &Value)>) {
        let (mut maps, mut inner) = (Vec::new(), BTreeMap::<&str, Vec<_>>::new());
        for (owner, value) in values {
            gather(owner, value, &mut maps, &mut inner);
        }
        let mut by_key: BTreeMap<&str, Vec<_>> = BTreeMap::new();
        for (owner, map) in &maps {
            for (key, field) in *map {
                by_key.entry(key).or_default().push((*owner, field));
            }
        }
        for (key, mut fields) in by_key {
            let old = before.places.get(place).and_then(|it| it.get(key));
            // Once there are files, to share a further value rewrites many of them.
            let most = match before.places.is_empty() {
                true => maps.len() / 2,
                false => maps.len() * 2 / 3,
            };
            // A conversation's own file keeps its outline.
            if let Some(commonest) = commonest(&fields, most, old)
                && !place.is_empty()
            {
                let shared = self.places.entry(place.to_owned()).or_default();
                shared.insert(key.to_owned(), commonest.clone());
                let is_text = |value| lines::of(value).is_some();
                fields.retain(|(_, it)| *it != commonest && !(is_text(it) && is_text(commonest)));
            }
            inner.entry(key).or_default().extend(fields);
        }
        for (key, values) in inner {
            self.learn(before, &below(place, key), values);
        }
    }

    pub fn take_out(&self, form: &mut Value) {
        each_map(form, "", &|place, map| {
            let mut fresh = map.keys().cloned().collect::<BTreeSet<_>>();
            for (key, value) in self.places.get(place).into_iter().flatten() {
                match map.get(key) {
                    Some(own) if own == value => drop(map.shift_remove(key)),
                    Some(own) => match lines::shorten(own, value) {
                        Some(short) => map[key] = short,
                        None => continue,
                    },
                    None => drop(map.insert(key.clone(), ABSENT.into())),
                }
                fresh.remove(key);
            }
            fresh
        });
    }

    pub fn put_back(&self, form: &mut Value) {
        each_map(form, "", &|place, map| {
            let mut own: BTreeSet<_> = map.keys().cloned().collect();
            for (key, value) in self.places.get(place).into_iter().flatten() {
                let field = map.entry(key).or_insert_with(|| value.clone());
                if let Some(whole) = lines::restore(field, value) {
                    *field = whole;
                    own.remove(key);
                }
            }
            map.retain(|_, value| *value != ABSENT);
            own
        });
    }
}

type Owned<'a, T> = Vec<(usize, &'a T)>;

/// Sorts what stands in a place into its own maps, and the items that say their kind.
fn gather<'a>(
    owner: usize,
    value: &'a Value,
    maps: &mut Owned<'a, Map<String, Value>>,
    of_a_kind: &mut BTreeMap<&'a str, Owned<'a, Value>>,
) {
    if let Some((kind, rest)) = as_kind(value) {
        return of_a_kind.entry(kind).or_default().push((owner, rest));
    }
    maps.extend(value.as_object().map(|map| (owner, map)));
    for item in items(value) {
        gather(owner, item, maps, of_a_kind);
    }
}

/// The value that more than `most` of the `fields` have, or the commonest text if as many are texts.
/// Enough conversations must have it. The `old` value counts twice, since to give it up rewrites
/// many files that have not changed.
fn commonest<'a>(
    fields: &[(usize, &'a Value)],
    most: usize,
    old: Option<&Value>,
) -> Option<&'a Value> {
    let mut owners: HashMap<&Value, Vec<usize>> = HashMap::new();
    for (owner, field) in fields {
        owners.entry(field).or_default().push(*owner);
    }
    let weigh = |count: usize, is_old: bool| if is_old { 2 * count } else { count };
    let weight = |value: &&Value| weigh(owners[value].len(), old == Some(value));
    let all = || fields.iter().map(|(_, field)| *field);
    let texts: Vec<_> = all().filter(|it| lines::of(it).is_some()).collect();
    let value = if weigh(texts.len(), old.and_then(lines::of).is_some()) > most {
        texts.into_iter().max_by_key(weight)?
    } else {
        all().max_by_key(weight).filter(|it| weight(it) > most)?
    };
    let conversations: BTreeSet<_> = owners[value].iter().collect();
    (conversations.len() >= FEWEST_SHARING || owners[value].len() >= MANY_ROWS).then_some(value)
}

/// Calls `visit` on each map with its place, and goes on below the keys that it returns.
fn each_map(
    value: &mut Value,
    place: &str,
    visit: &impl Fn(&str, &mut Map<String, Value>) -> BTreeSet<String>,
) {
    let kind = as_kind(value).map(|(kind, _)| below(place, kind));
    match value {
        Value::Object(item) if let Some(place) = kind => {
            item.values_mut()
                .for_each(|rest| each_map(rest, &place, visit));
        }
        Value::Object(map) => {
            for key in visit(place, map) {
                if let Some(field) = map.get_mut(&key) {
                    each_map(field, &below(place, &key), visit);
                }
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|it| each_map(it, place, visit)),
        _ => {}
    }
}

fn below(place: &str, key: &str) -> String {
    if place.is_empty() {
        return key.to_owned();
    }
    format!("{place} > {key}")
}
