//! Cells: the harness, sandbox, model and credential that a journey runs on.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Invalid;
use super::source::{Source, check_name};
use super::yaml::Document;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a cell")]
pub struct Cell {
    pub name: String,
    pub harness: Harness,
    pub sandbox: String,
    pub model: String,
    #[serde(default)]
    pub provider: Option<String>,
    pub credential: Credential,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Harness {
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Credential {
    /// The project's key for the cell's provider.
    Vault,
    /// The harness's own login.
    SelfManaged,
    /// The connection that `--custom-slug` names.
    Custom,
    /// The connection to the scripted model that the run registers.
    Scripted,
}

impl Cell {
    pub fn is_scripted(&self) -> bool {
        self.credential == Credential::Scripted
    }

    /// The template that a journey's `agent` is laid over. `slug` names a custom connection.
    pub fn template(&self, slug: &str) -> Value {
        let model = &self.model;
        let with_provider =
            |mode| json!({"model": model, "provider": self.provider, "connection": {"mode": mode}});
        let llm = match self.credential {
            Credential::Vault => with_provider("agenta"),
            Credential::SelfManaged => with_provider("self_managed"),
            // A bare id would have its provider guessed from the catalog, and be refused.
            Credential::Custom | Credential::Scripted => {
                let prefix = format!("{slug}/custom/");
                let model = format!("{prefix}{}", model.trim_start_matches(&prefix));
                json!({"model": model, "connection": {"mode": "agenta", "slug": slug}})
            }
        };
        json!({
            "instructions": {"agents_md": "Follow each message to the letter, and be brief."},
            "llm": llm,
            "tools": [],
            "harness": {"kind": self.harness},
            "sandbox": {"kind": self.sandbox},
        })
    }
}

pub fn scripted() -> Result<Cell, Invalid> {
    load(None)?
        .into_iter()
        .find(Cell::is_scripted)
        .ok_or_else(|| "no scripted cell".into())
}

/// The built-in cells, then those of `extra`, which replace any of the same name.
pub fn load(extra: Option<&Path>) -> Result<Vec<Cell>, Invalid> {
    let mut cells = parse(&Source::new(
        "cells.yaml",
        include_str!("../../assets/cells.yaml"),
    ))?;
    if let Some(path) = extra {
        let added = parse(&Source::read(path)?)?;
        cells.retain(|cell| added.iter().all(|new| new.name != cell.name));
        cells.extend(added);
    }
    Ok(cells)
}

fn parse(source: &Source) -> Result<Vec<Cell>, Invalid> {
    let document = Document::parse(source)?;
    let cells: Vec<Cell> = document.typed(&document.value)?;
    for (index, cell) in cells.iter().enumerate() {
        let error = |message: String| document.error(&format!("/{index}/name"), message);
        check_name(&cell.name).map_err(error)?;
        if cells[..index]
            .iter()
            .any(|earlier| earlier.name == cell.name)
        {
            return Err(error(format!("two cells are named `{}`", cell.name)));
        }
        if cell.credential == Credential::Vault && cell.provider.is_none() {
            return Err(error(
                "a cell with a vault credential needs a `provider`".into(),
            ));
        }
    }
    Ok(cells)
}
