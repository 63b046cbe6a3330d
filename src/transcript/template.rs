//! What an agent template says about harness, permissions and tools.

use serde::Deserialize;
use serde_json::Value;

use crate::input::harness::Harness;
use crate::json::items;

/// The rule lists, the strongest first.
pub const LISTS: [&str; 3] = ["deny", "ask", "allow"];
pub const POLICIES: [&str; 4] = ["allow", "allow_reads", "ask", "deny"];
pub const DEFAULT_POLICY: &str = "allow_reads";

#[derive(Clone, Copy)]
pub struct Template<'a>(pub &'a Value);

impl<'a> Template<'a> {
    pub fn is_pi(self) -> bool {
        self.0["harness"]["kind"]
            .as_str()
            .is_none_or(|kind| kind.starts_with("pi_"))
    }

    /// The harness whose tools the model gets.
    pub fn harness(self) -> Harness {
        Harness::deserialize(&self.0["harness"]["kind"]).unwrap_or_default()
    }

    pub fn policy(self) -> &'a str {
        self.0["runner"]["permissions"]["default"]
            .as_str()
            .unwrap_or(DEFAULT_POLICY)
    }

    /// Each rule as its list and its pattern, the strongest first.
    pub fn rules(self) -> impl Iterator<Item = (&'static str, &'a str)> {
        LISTS.into_iter().flat_map(move |list| {
            let patterns = items(&self.0["harness"]["permissions"][list]).iter();
            patterns.filter_map(move |pattern| Some((list, pattern.as_str()?)))
        })
    }

    /// The entries of `tools` that add a tool, which legacy entries and bare strings do not.
    pub fn custom_tools(self) -> impl Iterator<Item = &'a Value> {
        items(&self.0["tools"])
            .iter()
            .filter(|tool| tool.is_object() && tool["type"] != "builtin")
    }
}
