//! Packs 4 policies × 8 ways to be listed × every built-in into 32 conversations.
//!
//! A conversation has one policy and gives each tool another way to be listed. Eight rotations
//! take every tool through all eight. The reading tools are spaced apart, so that as many
//! conversations as possible have one that may run and can look for side effects.

use serde_json::{Value, json};

use super::probes::{self, INSTRUCTIONS_FILE, LANDMARK, Probe};
use crate::input::Invalid;
use crate::input::golden::Golden;
use crate::input::needs::{Need, Needs};
use crate::input::source::Source;
use crate::judge::oracle::{self, Decision};
use crate::transcript::template::{LISTS, POLICIES, Template};

const WAYS: usize = 1 << LISTS.len();

pub struct Layout {
    pub policy: &'static str,
    pub entries: Vec<Entry>,
    agent: Value,
    steps: Vec<Value>,
}

/// One decision. Steps are numbered from 1, as in check ids.
pub struct Entry {
    pub tool: String,
    pub lists: Vec<&'static str>,
    pub rule: String,
    pub expected: Decision,
    pub step: usize,
    pub effect_step: Option<usize>,
    probe: Probe,
}

fn conversations() -> impl Iterator<Item = (String, usize, usize)> {
    let all = (0..POLICIES.len()).flat_map(|policy| (0..WAYS).map(move |turn| (policy, turn)));
    all.map(|(policy, turn)| {
        (
            format!("(table)/table_{}_{turn}.yaml", POLICIES[policy]),
            policy,
            turn,
        )
    })
}

/// The table's journeys, for a target that has `has`.
pub fn sources(golden: &Golden, has: &Needs) -> Result<Vec<Source>, Invalid> {
    let sources = conversations().map(|(path, policy, rotation)| {
        let layout = Layout::new(golden, has, policy, rotation)?;
        let about = format!(
            "Under the policy {}, each built-in is decided as its rules say.",
            layout.policy
        );
        Ok(Source::new(
            path,
            &probes::journey_text(&about, &layout.agent, &layout.steps),
        ))
    });
    sources.collect()
}

impl Layout {
    /// The layout of the table's journey at `path`, if that is one.
    pub fn of(path: &str, golden: &Golden, has: &Needs) -> Option<Self> {
        let mut candidates = path.starts_with("(table)").then(conversations)?;
        let (_, policy, rotation) = candidates.find(|(own, ..)| own == path)?;
        Self::new(golden, has, policy, rotation).ok()
    }

    fn new(golden: &Golden, has: &Needs, policy: usize, rotation: usize) -> Result<Self, String> {
        let mut rules = json!({"deny": [], "ask": [], "allow": []});
        let mut entries = Vec::new();
        for (index, tool) in golden.builtins.iter().enumerate() {
            let peers = golden.builtins[..index]
                .iter()
                .filter(|it| it.read_only == tool.read_only);
            let way = (rotation + 2 * peers.count() + usize::from(!tool.read_only)) % WAYS;
            let listed = LISTS
                .iter()
                .rev()
                .enumerate()
                .filter(|(bit, _)| way & (1 << bit) != 0);
            let lists: Vec<_> = listed.map(|(_, list)| *list).collect();
            let spelled = lists.iter().enumerate().map(|(nth, list)| {
                let name = probes::spelling(tool, policy + way + nth + index);
                rules[*list]
                    .as_array_mut()
                    .into_iter()
                    .for_each(|all| all.push(name.clone().into()));
                format!("{list}: {name}")
            });
            let rule = spelled.collect::<Vec<_>>().join(", ");
            let probe = probes::probe(&tool.name, 0).ok_or_else(|| {
                format!("the table has no probe for the built-in `{}`", tool.name)
            })?;
            let (tool, expected) = (tool.name.clone(), Decision::Ask);
            entries.push(Entry {
                tool,
                lists,
                rule,
                expected,
                step: 0,
                effect_step: None,
                probe,
            });
        }
        let agent = json!({
            "instructions": probes::instructions(),
            "runner": {"permissions": {"default": POLICIES[policy]}},
            "harness": {"permissions": rules},
        });
        for (entry, tool) in entries.iter_mut().zip(&golden.builtins) {
            entry.expected = oracle::decide(Template(&agent), tool, None);
        }

        let mut layout = Self {
            policy: POLICIES[policy],
            entries,
            agent,
            steps: Vec::new(),
        };
        // A card may rebuild the session in an empty directory, so the cards come last.
        layout.add_steps(|decision| decision != Decision::Ask, true);
        layout.add_steps(
            |decision| decision == Decision::Ask,
            has.contains(&Need::KeptDirectory),
        );
        Ok(layout)
    }

    fn add_steps(&mut self, chosen: impl Fn(Decision) -> bool, look: bool) {
        let allowed = self
            .entries
            .iter()
            .filter(|entry| look && entry.expected == Decision::Allow);
        let readers: Vec<_> = allowed.map(|entry| entry.tool.clone()).collect();
        for entry in self
            .entries
            .iter_mut()
            .filter(|entry| chosen(entry.expected))
        {
            self.steps
                .push(probes::step(&entry.tool, &entry.probe, entry.expected));
            entry.step = self.steps.len();
            let Some((file, word)) = &entry.probe.effect else {
                continue;
            };
            let happened = entry.expected == Decision::Allow;
            if let Some(step) = readers
                .iter()
                .find_map(|it| look_for(it, file, word, happened))
            {
                self.steps.push(step);
                entry.effect_step = Some(self.steps.len());
            }
        }
    }
}

/// A call of `reader` that shows whether `word` was left in `file`, if that tool can show it.
fn look_for(reader: &str, file: &str, word: &str, happened: bool) -> Option<Value> {
    let is_new = file != INSTRUCTIONS_FILE;
    let (input, landmark) = match reader {
        "grep" => (
            json!({"pattern": format!("landmark|{word}"), "glob": "*.md"}),
            LANDMARK,
        ),
        "bash" => (json!({"command": format!("cat *.md # {file}")}), LANDMARK),
        "ls" if is_new => (json!({}), INSTRUCTIONS_FILE),
        "find" if is_new => (json!({"pattern": "*.md"}), INSTRUCTIONS_FILE),
        "read" if is_new && !happened => {
            let output = json!({"contains": ["ENOENT", file]});
            return Some(
                json!({"call": reader, "input": {"path": file}, "expect": "failed", "output": output}),
            );
        }
        "read" => (json!({"path": file}), if is_new { word } else { LANDMARK }),
        _ => return None,
    };
    let output = match happened {
        true => json!({"contains": [landmark, word]}),
        false => json!({"contains": landmark, "lacks": word}),
    };
    Some(json!({"call": reader, "input": input, "expect": "ran", "output": output}))
}
