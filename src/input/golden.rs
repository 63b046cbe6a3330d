//! The golden files: the one list of Pi's built-in tools, and the schema of a stream's frames.

use serde::{Deserialize, Serialize};

use super::Invalid;
use super::frames::FrameSchema;
use super::source::Source;
use super::yaml::Document;

#[derive(Debug, Serialize, Deserialize)]
#[serde(expecting = "a table with a `builtins` list")]
pub struct Golden {
    pub builtins: Vec<Builtin>,
    /// The team's own, which has a file beside the table's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frames: Option<FrameSchema>,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(
    rename_all = "camelCase",
    expecting = "a tool with `name`, `ruleName` and `readOnly`"
)]
pub struct Builtin {
    pub name: String,
    pub rule_name: String,
    pub read_only: bool,
}

impl Golden {
    pub fn parse(source: &Source) -> Result<Self, Invalid> {
        let document = Document::parse(source)?;
        let golden: Self = document.typed(&document.value)?;
        if golden.builtins.is_empty() {
            return Err(document.error("/builtins", "the golden table lists no tool"));
        }
        for (index, tool) in golden.builtins.iter().enumerate() {
            if golden.builtins[..index]
                .iter()
                .any(|earlier| earlier.answers_to(&tool.name))
            {
                let message = format!("`{}` is listed twice", tool.name);
                return Err(document.error(&format!("/builtins/{index}"), message));
            }
        }
        Ok(golden)
    }

    pub fn frame_schema(&self) -> &FrameSchema {
        self.frames
            .as_ref()
            .unwrap_or_else(|| FrameSchema::built_in())
    }

    /// The built-in that a call or a rule names, in any letter case.
    pub fn find(&self, name: &str) -> Option<&Builtin> {
        self.builtins.iter().find(|tool| tool.answers_to(name))
    }
}

impl Builtin {
    pub fn answers_to(&self, name: &str) -> bool {
        [&self.name, &self.rule_name]
            .iter()
            .any(|own| own.eq_ignore_ascii_case(name.trim()))
    }
}
