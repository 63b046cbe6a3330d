//! Seeded rule sets. Calls come from the table's probes, so they are harmless and stay in the
//! working directory. Each set dwells on a few tools, so that its rules and its calls meet.

use fastrand::Rng;
use serde_json::{Value, json};

use super::rules::{CLIENT_TOOL, RuleSet, Turn};
use super::session::Limits;
use crate::input::golden::{Builtin, Golden};
use crate::input::journey::Expect;
use crate::table::probes::{self, SLOTS};
use crate::transcript::template::{LISTS, POLICIES};

/// The journey that shows how a denied client tool ends.
const DENIED_CLIENT_TOOL: &str = "custom_permission";
const MOST_TURNS: usize = 3;
const TOOLS_IN_FOCUS: usize = SLOTS / MOST_TURNS;

pub fn rule_set(golden: &Golden, limits: &Limits, random: &mut Rng) -> RuleSet {
    let mut focus = random.choose_multiple(golden.builtins.iter(), TOOLS_IN_FOCUS);
    let mut tools = Vec::new();
    for _ in 0..random.usize(..3) {
        tools.push(legacy_entry(random, &focus));
    }
    let has_client = random.u8(..3) == 0;
    if has_client {
        let tool = json!({"type": "client", "name": CLIENT_TOOL, "description": "Asks the user."});
        tools.push(perhaps_with_permission(random, tool));
    }

    let count = random.usize(1..=MOST_TURNS);
    let mut turns = Vec::new();
    for index in 0..count {
        random.shuffle(&mut focus);
        turns.push(turn(random, &focus, index * TOOLS_IN_FOCUS, has_client));
    }
    let mut rules = RuleSet { tools, turns };
    let meets_a_defect = limits.defects.contains(DENIED_CLIENT_TOOL)
        && rules.client_outcome(&rules.turns[count - 1]) == Expect::Denied;
    // It may leave the conversation waiting, so it comes last.
    if has_client && !meets_a_defect {
        let calls = &mut rules.turns[count - 1].calls;
        calls.push((CLIENT_TOOL.to_owned(), 0));
    }
    rules
}

fn turn(random: &mut Rng, focus: &[&Builtin], first_slot: usize, has_client: bool) -> Turn {
    let mut rules: Vec<(&str, String)> = Vec::new();
    for _ in 0..random.usize(1..=7) {
        let rule = match random.u8(..10) {
            0 | 1 if !rules.is_empty() => pick(random, &rules).clone(),
            2 if has_client => {
                let list = *pick(random, &LISTS);
                (list, pick(random, &[CLIENT_TOOL, "Ask_User"]).to_string())
            }
            _ => {
                let index = random.usize(..focus.len());
                let list = *pick(random, &LISTS);
                (list, pattern(random, focus[index], first_slot + index))
            }
        };
        rules.push(rule);
    }
    let names = focus.iter().map(|tool| tool.name.clone());
    Turn {
        policy: POLICIES[random.usize(..POLICIES.len())],
        rules,
        calls: names.zip(first_slot..).collect(),
    }
}

fn pattern(random: &mut Rng, tool: &Builtin, slot: usize) -> String {
    let name = probes::spelling(tool, random.usize(..));
    let name = match random.u8(..8) {
        0 => format!(" {name}"),
        1 => format!("{name} "),
        _ => name,
    };
    let probe = probes::probe(&tool.name, slot);
    let argument = probe
        .as_ref()
        .and_then(|probe| probe.argument())
        .unwrap_or_default();
    let start = &argument[..random.usize(1..=5).min(argument.len())];
    match random.u8(..14) {
        0..=2 => format!("{name}({start}:*)"),
        3 => format!("{name}({}:*)", start.to_uppercase()),
        4 => format!("{name}({}:*)", pick(random, &["other", " ", ""])),
        5 => format!("{name}( {start}:*)"),
        6 => format!("{name}({start}{}", pick(random, &[")", "*)", ":*"])),
        7 => format!("{name}{}", pick(random, &["s", "*", "()"])),
        _ => name,
    }
}

fn legacy_entry(random: &mut Rng, focus: &[&Builtin]) -> Value {
    let name = &pick(random, focus).name;
    if random.bool() {
        return name.as_str().into();
    }
    perhaps_with_permission(random, json!({"type": "builtin", "name": name}))
}

fn perhaps_with_permission(random: &mut Rng, mut tool: Value) -> Value {
    if random.bool() {
        tool["permission"] = (*pick(random, &LISTS)).into();
    }
    tool
}

fn pick<'a, T>(random: &mut Rng, choices: &'a [T]) -> &'a T {
    &choices[random.usize(..choices.len())]
}
