//! Packs 4 policies × 8 ways to be listed × every built-in into 32 conversations.
//!
//! A conversation has one policy and gives each tool another way to be listed. Eight rotations
//! take every tool through all eight. The reading tools are spaced apart, so that as many
//! conversations as possible have one that may run and can look for side effects.

use std::sync::Arc;

use serde_json::{Value, json};

use super::probes;
use crate::input::Invalid;
use crate::input::golden::Golden;
use crate::input::journey::{Generated, Journey, TABLE_TAG};
use crate::input::needs::{Need, Needs};
use crate::judge::oracle::{self, Decision};
use crate::transcript::template::{LISTS, POLICIES, Template};

const WAYS: usize = 1 << LISTS.len();

/// The table's journeys, for a target that has `has`.
pub fn journeys(golden: &Golden, has: &Needs) -> Result<Vec<Arc<Journey>>, Invalid> {
    probes::require_all(golden)?;
    let mut journeys = Vec::new();
    for (index, policy) in POLICIES.into_iter().enumerate() {
        for rotation in 0..WAYS {
            let agent = json!({
                "instructions": probes::instructions(),
                "runner": {"permissions": {"default": policy}},
                "harness": {"permissions": rules(golden, index, rotation)},
            });
            let generated = Generated {
                path: format!("(table)/table_{policy}_{rotation}.yaml"),
                about: format!(
                    "Under the policy {policy}, each built-in is decided as its rules say."
                ),
                tags: vec![TABLE_TAG.into()],
                steps: steps(golden, has, Template(&agent)),
                agent,
            };
            journeys.push(Arc::new(generated.journey()?));
        }
    }
    Ok(journeys)
}

/// Each bit of a tool's way puts it into one of the lists.
fn rules(golden: &Golden, policy: usize, rotation: usize) -> Value {
    let mut rules = LISTS.map(|list| (list, Vec::new()));
    for (index, tool) in golden.builtins.iter().enumerate() {
        let earlier = golden.builtins[..index].iter();
        let peers = earlier.filter(|it| it.read_only == tool.read_only).count();
        let way = (rotation + 2 * peers + usize::from(!tool.read_only)) % WAYS;
        let mut spelling = policy + way + index;
        for (bit, (_, patterns)) in rules.iter_mut().rev().enumerate() {
            if way & (1 << bit) != 0 {
                patterns.push(probes::spelling(tool, spelling));
                spelling += 1;
            }
        }
    }
    rules.into_iter().collect()
}

fn steps(golden: &Golden, has: &Needs, template: Template) -> Vec<Value> {
    let mut decided = Vec::new();
    let mut readers = Vec::new();
    for tool in &golden.builtins {
        let decision = oracle::decide(template, tool, None);
        decided.push((tool.name.as_str(), decision));
        if decision == Decision::Allow {
            readers.push(tool.name.as_str());
        }
    }
    // A card may rebuild the session in an empty directory, so the cards come last.
    decided.sort_by_key(|(_, decision)| *decision == Decision::Ask);

    let mut steps = Vec::new();
    for (tool, decision) in decided {
        let probe = probes::probe(tool, 0).expect("each built-in has a probe");
        steps.push(json!(probes::step(tool, &probe, decision)));
        let Some((file, word)) = &probe.effect else {
            continue;
        };
        if decision == Decision::Ask && !has.contains(&Need::KeptDirectory) {
            continue;
        }
        let happened = decision == Decision::Allow;
        let mut looks = readers.iter();
        if let Some(look) = looks.find_map(|it| probes::look_for(it, file, word, happened)) {
            steps.push(json!(look));
        }
    }
    steps
}
