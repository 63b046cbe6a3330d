//! The two ways of talking to an agent, and a journey's twin for the second.

use clap::ValueEnum;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Journey;
use crate::input::needs::Need;

/// The twin's case, or the end of it.
const WEB: &str = "web";

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema, ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Client {
    /// Each invoke carries the whole history.
    History,
    /// As the web app: a new message goes alone, with references to a saved agent.
    Web,
    /// A trial of each.
    Both,
}

impl Journey {
    /// The same steps through the web app's client, under a name of their own.
    pub fn into_web_twin(mut self) -> Self {
        self.case = Some(match &self.case {
            Some(case) => format!("{case}+{WEB}"),
            None => WEB.into(),
        });
        self.client = Some(Client::Web);
        self.is_twin = true;
        // The runner rebuilds the history from the records.
        self.needs.insert(Need::RealApi);
        self
    }

    /// The case that the journey's file names.
    pub fn written_case(&self) -> Option<&str> {
        let case = self.case.as_deref()?;
        if !self.is_twin {
            return Some(case);
        }
        case.strip_suffix(WEB)?.strip_suffix('+')
    }

    /// Whether `trial` is the full name of this case, or of its twin, on some cell.
    pub fn has_trial(&self, trial: &str) -> bool {
        let twin = if self.case.is_some() { "+" } else { "::" };
        let id = trial.split_once("::").map(|(_cell, id)| id);
        let rest = id.and_then(|id| id.strip_prefix(&self.id()));
        rest.is_some_and(|rest| rest.is_empty() || rest.strip_prefix(twin) == Some(WEB))
    }

    pub fn is_by_web(&self) -> bool {
        self.client == Some(Client::Web)
    }
}
