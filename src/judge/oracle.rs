//! The permission rules as Agenta documents them, to predict the decision on a built-in's call.
//!
//! It knows the tools only through the golden table, and shares nothing with the reference stack.

use std::fmt;

use serde::Serialize;
use serde_json::Value;

use crate::input::golden::Builtin;
use crate::transcript::template::Template;

/// From the laxest to the strictest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Allow,
    Ask,
    Deny,
}

impl fmt::Display for Decision {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(["runs", "asks", "is denied"][*self as usize])
    }
}

/// `argument` is the call's first string argument, which prefix rules test.
pub fn decide(template: Template, tool: &Builtin, argument: Option<&str>) -> Decision {
    let matches = |pattern: &str| match pattern
        .strip_suffix(":*)")
        .and_then(|pattern| pattern.split_once('('))
    {
        Some((name, prefix)) => {
            tool.answers_to(name) && argument.is_some_and(|it| it.starts_with(prefix))
        }
        None => tool.answers_to(pattern),
    };
    let strongest = template.rules().find(|(_, pattern)| matches(pattern));
    match strongest.map_or(template.policy(), |(list, _)| list) {
        "allow" => Decision::Allow,
        "allow_reads" if tool.read_only => Decision::Allow,
        "deny" => Decision::Deny,
        _ => Decision::Ask,
    }
}

/// The decision, unless it turns on the order of `input`'s keys, which the stream does not keep.
pub fn decide_unambiguous(template: Template, tool: &Builtin, input: &Value) -> Option<Decision> {
    let mut strings = input.as_object()?.values().filter_map(Value::as_str);
    let first = decide(template, tool, strings.next());
    if strings.any(|other| decide(template, tool, Some(other)) != first) {
        return None;
    }
    Some(first)
}
