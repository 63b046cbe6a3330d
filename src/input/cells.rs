//! Cells: the harness, sandbox, model and credential that a journey runs on.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Invalid;
pub use super::harness::Harness;
use super::source::{Source, check_name};
use super::yaml::Document;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
        json!({
            "instructions": {"agents_md": "Follow each message to the letter, and be brief."},
            "llm": self.llm(slug),
            "tools": [],
            "harness": {"kind": self.harness},
            "sandbox": {"kind": self.sandbox},
        })
    }

    fn llm(&self, slug: &str) -> Value {
        let mode = match self.credential {
            Credential::Vault => Some("agenta"),
            Credential::SelfManaged => Some("self_managed"),
            Credential::Custom | Credential::Scripted => None,
        };
        if let Some(mode) = mode {
            let connection = json!({"mode": mode});
            return json!({"model": self.model, "provider": self.provider, "connection": connection});
        }
        // A bare id would have its provider guessed from the catalog, and be refused.
        let prefix = format!("{slug}/custom/");
        let model = format!("{prefix}{}", self.model.trim_start_matches(&prefix));
        let mut llm = json!({"model": model, "connection": {"mode": "agenta", "slug": slug}});
        // Agenta takes a custom connection for OpenAI's kind, which only Pi speaks.
        if self.harness == Harness::Claude {
            llm["provider"] = "anthropic".into();
        }
        llm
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
        if cell.is_scripted() && cell.harness == Harness::Codex {
            return Err(error("Codex cannot use the scripted model".into()));
        }
        if cell.credential == Credential::Vault && cell.provider.is_none() {
            return Err(error(
                "a cell with a vault credential needs a `provider`".into(),
            ));
        }
    }
    Ok(cells)
}
