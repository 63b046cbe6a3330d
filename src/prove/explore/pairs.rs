//! Writes `journeys/generated/`: a few sessions that hold each action, and each pair of kinds of
//! action. They are files, so that they are journeys like any other.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use clap::ValueEnum;

use super::session::{Action, Limits, MODEL, Session};
use crate::input::needs::Need;
use crate::input::suite::{Files, Suite};

const ACTIONS_IN_A_SESSION: usize = 12;
/// The snapshot of a whole session is large.
const WITH_SNAPSHOTS: usize = 3;
const LONGEST_WAY: usize = 3;

#[derive(Default)]
struct Walked {
    pairs: BTreeSet<(&'static str, &'static str)>,
    uses: BTreeMap<&'static str, usize>,
}

impl Walked {
    /// The shortest run of `actions` that ends in something new. It prefers a kind after which
    /// much is still new, since each detour costs a real deployment seconds, and then an action
    /// that was used least.
    fn way_on(&self, session: &Session, actions: &[&'static Action]) -> Vec<&'static Action> {
        let mut actions = actions.to_vec();
        let walked_from = |kind| self.pairs.iter().filter(|it| it.0 == kind).count();
        actions.sort_by_key(|it| (walked_from(&*it.kind), self.uses.get(&*it.name)));
        let mut ways = vec![(session.clone(), Vec::new())];
        for length in 1..=LONGEST_WAY {
            let mut longer = Vec::new();
            for (session, way) in &ways {
                let mut next = actions.iter().copied().filter(|it| session.allows(it));
                let is_unused = |it: &&Action| !self.uses.contains_key(&*it.name);
                let is_new = |it: &&'static Action| {
                    pair(session, it).is_some_and(|pair| !self.pairs.contains(&pair))
                };
                if let Some(last) = next.clone().find(is_new).or(next.clone().find(is_unused)) {
                    return [&way[..], &[last]].concat();
                }
                while let Some(action) = next.next().filter(|_| length < LONGEST_WAY) {
                    let mut session = session.clone();
                    session.take(action, 0);
                    longer.push((session, [&way[..], &[action]].concat()));
                }
            }
            ways = longer;
        }
        Vec::new()
    }

    /// Whether there was anything new to add to `session`.
    fn fill(&mut self, session: &mut Session, actions: &[&'static Action]) -> bool {
        let opening = session.actions.len();
        while session.actions.len() < opening + ACTIONS_IN_A_SESSION {
            let way = self.way_on(session, actions);
            if way.is_empty() {
                break;
            }
            for action in way {
                self.pairs.extend(pair(session, action));
                *self.uses.entry(&action.name).or_default() += 1;
                session.take(action, self.uses.values().sum());
            }
        }
        session.actions.len() > opening
    }
}

fn pair(session: &Session, next: &'static Action) -> Option<(&'static str, &'static str)> {
    let (last, _) = session.actions.last()?;
    (!last.kind.is_empty()).then_some((&last.kind, &next.kind))
}

/// Each file's text by its name.
fn files(walked: &mut Walked) -> BTreeMap<String, String> {
    let known = Suite::load_for_saved_run(&Files::default()).unwrap().known;
    let limits = Limits {
        has: Need::value_variants().iter().copied().collect(),
        defects: known.into_iter().filter_map(|it| it.journey).collect(),
    };
    let mut files = BTreeMap::new();
    loop {
        let snapshots = files.len() < WITH_SNAPSHOTS;
        let actions = MODEL
            .actions
            .iter()
            .filter(|it| !(snapshots && it.no_snapshot));
        let mut session = Session::open(&limits, files.len() % 2 == 0);
        if !walked.fill(&mut session, &actions.collect::<Vec<_>>()) {
            return files;
        }
        let keys = format!(
            "# Generated from assets/sessions.yaml.\n\
            about: Whatever came before it, each action keeps the promises of a session.\n\
            tags: [generated]\nsnapshots: {snapshots}\n"
        );
        let name = format!("pairs_{}.yaml", files.len() + 1);
        files.insert(name, session.close().text(&keys));
    }
}

#[test]
fn the_generated_sessions_hold_each_pair_and_are_up_to_date() {
    let mut walked = Walked::default();
    let files = files(&mut walked);
    let kinds: BTreeSet<_> = MODEL.actions.iter().map(|it| &*it.kind).collect();
    assert_eq!(walked.pairs.len(), kinds.len() * kinds.len());
    for action in &MODEL.actions {
        let is_walked = walked.uses.contains_key(&*action.name);
        assert!(is_walked || action.defect.is_some(), "{}", action.name);
    }

    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("journeys/generated");
    let mut written = BTreeMap::new();
    for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
        let name = entry.file_name().into_string().unwrap();
        written.insert(name, fs::read_to_string(entry.path()).unwrap());
    }
    if written == files {
        return;
    }
    fs::create_dir_all(&folder).unwrap();
    for name in written.keys() {
        fs::remove_file(folder.join(name)).unwrap();
    }
    for (name, text) in &files {
        fs::write(folder.join(name), text).unwrap();
    }
    panic!("journeys/generated was stale, and has been written again");
}
