//! The JSON Schema of a stream's frames, as it is exported from the AI SDK.

use std::sync::LazyLock;

use jsonschema::Validator;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Invalid;
use super::source::Source;
use super::yaml::Document;

const BUILT_IN: &str = include_str!("../../golden/ai_sdk_frames.json");

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Value", into = "Value")]
pub struct FrameSchema {
    written: Value,
    pub validator: Validator,
}

impl FrameSchema {
    pub fn built_in() -> &'static Self {
        static SCHEMA: LazyLock<FrameSchema> =
            LazyLock::new(|| serde_json::from_str(BUILT_IN).expect("a tested file"));
        &SCHEMA
    }

    /// `None` for a copy of the built-in one, which no transcript needs to carry.
    pub fn own(source: &Source) -> Result<Option<Self>, Invalid> {
        let document = Document::parse(source)?;
        if document.value == Self::built_in().written {
            return Ok(None);
        }
        document.typed(&document.value).map(Some)
    }
}

impl TryFrom<Value> for FrameSchema {
    type Error = String;

    fn try_from(written: Value) -> Result<Self, String> {
        let validator = jsonschema::validator_for(&written)
            .map_err(|error| format!("not a JSON Schema: {}", error.masked()))?;
        if validator.is_valid(&Value::Object(Default::default())) {
            return Err("this schema takes a frame with no type, so it would check nothing".into());
        }
        Ok(Self { written, validator })
    }
}

impl From<FrameSchema> for Value {
    fn from(schema: FrameSchema) -> Self {
        schema.written
    }
}
