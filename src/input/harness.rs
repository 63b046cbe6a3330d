//! The harnesses, and how their tools differ. The differences are data, in `assets/harnesses.yaml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex_lite::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The MCP server by which Agenta gives an agent's own tools to any harness but Pi.
pub const AGENT_TOOLS: &str = "mcp__agenta-tools__";

static TOOLS: LazyLock<BTreeMap<Harness, Tools>> = LazyLock::new(|| {
    serde_saphyr::from_str(include_str!("../../assets/harnesses.yaml"))
        .expect("the tests read the built-in harnesses")
});

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Harness {
    #[default]
    PiCore,
    Claude,
    Codex,
}

impl Harness {
    pub fn name(self) -> &'static str {
        match self {
            Self::PiCore => "pi_core",
            Self::Claude => "claude",
            Self::Codex => "codex",
        }
    }

    pub fn tools(self) -> &'static Tools {
        &TOOLS[&self]
    }
}

/// How one harness's tools differ from the way that journeys write them.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tools {
    /// Its own tools, by the name of Pi's tool that does the same.
    builtins: BTreeMap<String, Builtin>,
    /// Pi's tools that have no counterpart here.
    lacks: Vec<String>,
    /// What the model must put before the name of an agent's own tool.
    agent_tool_prefix: String,
    /// What the stream has for the `__` in an MCP tool's name.
    mcp_separator: Option<String>,
    /// The key under which the stream shows an MCP tool's input, beside `server` and `tool`.
    arguments_under: Option<String>,
    /// Whether the stream puts an output in a Markdown code block.
    fences_output: bool,
    /// The errors by which it declines a call. The first that matches counts.
    refusals: BTreeMap<Refusal, Pattern>,
}

/// Why a harness did not run a call that the stream shows as failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    DeniedByRule,
    UnknownTool,
    BadArguments,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Builtin {
    name: String,
    /// The input's keys that are not Pi's.
    keys: BTreeMap<String, String>,
    /// The stream shows a call under a title. It starts with the name, or is this one,
    title: Option<String>,
    /// or is the input's value at this key.
    titled_by: Option<String>,
}

#[derive(Deserialize)]
#[serde(try_from = "String")]
struct Pattern(Regex);

impl TryFrom<String> for Pattern {
    type Error = regex_lite::Error;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        Regex::new(&text).map(Self)
    }
}

impl Tools {
    pub fn lacks(&self, tool: &str) -> bool {
        self.lacks.iter().any(|own| own == tool)
    }

    /// The name and the input that the model must use for a journey's call.
    pub fn translate(&self, tool: &str, input: Value) -> (String, Value) {
        if let Some(builtin) = self.builtins.get(tool) {
            return (builtin.name.clone(), builtin.rename_keys(input));
        }
        // The harness's other tools have capitals, as in `WebFetch`.
        if tool.starts_with(char::is_uppercase) || tool.starts_with("mcp__") {
            return (tool.to_owned(), input);
        }
        (format!("{}{tool}", self.agent_tool_prefix), input)
    }

    /// Whether a call that the stream shows with `name` and `input` is one of `tool`, as translated.
    pub fn is_call_of(&self, name: &str, input: &Value, tool: &str) -> bool {
        if let Some(builtin) = self.builtins.values().find(|it| it.name == tool) {
            return builtin.is_titled(name, input);
        }
        let mut name = name.to_owned();
        if let Some(separator) = &self.mcp_separator
            && name.starts_with(&format!("mcp{separator}"))
        {
            name = name.replacen(separator, "__", 2);
        }
        // A card names an agent's own tool without the server.
        let [name, tool] = [&name, tool].map(|it| it.trim_start_matches(AGENT_TOOLS));
        name.eq_ignore_ascii_case(tool)
    }

    /// The input that the model wrote, from the one that the stream shows.
    pub fn input<'a>(&self, shown: &'a Value) -> &'a Value {
        match &self.arguments_under {
            Some(key) if shown["server"].is_string() && shown["tool"].is_string() => &shown[key],
            _ => shown,
        }
    }

    /// The output that the tool gave, from the one that the stream shows.
    pub fn output<'a>(&self, shown: &'a str) -> &'a str {
        if !self.fences_output {
            return shown;
        }
        inside_fence(shown).unwrap_or(shown)
    }

    pub fn refusal(&self, error: &str) -> Option<Refusal> {
        let error = self.output(error);
        let mut refusals = self.refusals.iter();
        let (refusal, _) = refusals.find(|(_, pattern)| pattern.0.is_match(error))?;
        Some(*refusal)
    }
}

impl Builtin {
    fn rename_keys(&self, input: Value) -> Value {
        let Value::Object(fields) = input else {
            return input;
        };
        let renamed = |key: String| self.keys.get(&key).cloned().unwrap_or(key);
        let fields = fields.into_iter();
        fields.map(|(key, value)| (renamed(key), value)).collect()
    }

    fn is_titled(&self, title: &str, input: &Value) -> bool {
        let first_word = title.split(' ').next().unwrap_or_default();
        let from_input = self.titled_by.as_ref().and_then(|key| input[key].as_str());
        first_word.eq_ignore_ascii_case(&self.name)
            || self.title.as_deref() == Some(title)
            || from_input == Some(title)
    }
}

fn inside_fence(text: &str) -> Option<&str> {
    let (opening, rest) = text.split_once('\n')?;
    let (inside, closing) = rest.rsplit_once('\n')?;
    if closing.starts_with("```") && opening.starts_with(closing) {
        Some(inside)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Harness::{Claude, Codex, PiCore};
    use super::Refusal::{BadArguments, DeniedByRule, UnknownTool};

    #[test]
    fn a_call_is_put_in_the_words_of_the_harness() {
        for (harness, tool, name, key) in [
            (PiCore, "read", "read", "path"),
            (PiCore, "mine", "mine", "path"),
            (Claude, "read", "Read", "file_path"),
            (Claude, "WebFetch", "WebFetch", "path"),
            (Claude, "mine", "mcp__agenta-tools__mine", "path"),
            (Claude, "mcp__a__b", "mcp__a__b", "path"),
            (Codex, "mine", "mine", "path"),
        ] {
            let translated = harness.tools().translate(tool, json!({"path": "a"}));
            assert_eq!(translated, (name.to_owned(), json!({key: "a"})));
        }
    }

    #[test]
    fn a_call_is_known_by_each_name_that_the_stream_gives_it() {
        for (harness, shown, tool, expected) in [
            (PiCore, "Bash", "bash", true),
            (PiCore, "Terminal", "bash", false),
            (Claude, "Terminal", "Bash", true),
            (Claude, "touch a", "Bash", true),
            (Claude, "touch b", "Bash", false),
            (Claude, "Read File", "Read", true),
            (Claude, "Read File", "Write", false),
            (Claude, "mine", "mcp__agenta-tools__mine", true),
            (Claude, "mcp__a__mine", "mcp__agenta-tools__mine", false),
            (Codex, "mcp.agenta-tools.mine", "mine", true),
            (Codex, "mcp.a.b.c", "mcp__a__b.c", true),
            (Codex, "mcp.a.mine", "mine", false),
        ] {
            let input = json!({"command": "touch a"});
            let paired = harness.tools().is_call_of(shown, &input, tool);
            assert_eq!(paired, expected, "{shown} as {tool}");
        }
    }

    #[test]
    fn what_the_stream_wraps_around_an_input_or_an_output_comes_off() {
        let wrapped = json!({"server": "a", "tool": "b", "arguments": {"c": 1}});
        assert_eq!(*Codex.tools().input(&wrapped), json!({"c": 1}));
        assert_eq!(*Claude.tools().input(&wrapped), wrapped);
        for (harness, shown, output) in [
            (Claude, "```console\na\nb\n```", "a\nb"),
            (Claude, "````\n```\n````", "```"),
            (Claude, "a\nb\n```", "a\nb\n```"),
            (PiCore, "```\na\n```", "```\na\n```"),
        ] {
            assert_eq!(harness.tools().output(shown), output);
        }
    }

    #[test]
    fn a_refusal_is_told_from_a_tool_that_ran_and_failed() {
        let denial = "Permission denied: Permission to use Bash with command a has been denied.";
        let absent = "```\n<tool_use_error>Error: No such tool available: Write";
        let withdrawn = format!("{absent}. Write exists but is not enabled here.\n```");
        for (harness, error, expected) in [
            (Claude, denial, Some(DeniedByRule)),
            (Claude, &withdrawn, Some(DeniedByRule)),
            (Claude, &format!("{absent}\n```"), Some(UnknownTool)),
            (Claude, &format!("```\nExit code 1\n{denial}\n```"), None),
            (PiCore, denial, None),
            (PiCore, "Tool mine not found", Some(UnknownTool)),
            (PiCore, "Validation failed for ls", Some(BadArguments)),
            (PiCore, "", None),
        ] {
            assert_eq!(harness.tools().refusal(error), expected, "{error}");
        }
    }
}
