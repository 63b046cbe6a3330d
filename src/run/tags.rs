//! Selecting journeys by their tags.

use std::sync::Arc;

use crate::input::journey::Journey;
use crate::input::suite::Suite;
use crate::input::{Invalid, suggest};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Trials")]
pub struct Tags {
    /// Run only the journeys that have one of these tags
    #[arg(long, env = "GATE_TAGGED", value_delimiter = ',', value_name = "TAG")]
    tagged: Vec<String>,
    /// Run only the few journeys that catch the most, which have the tag `smoke`
    #[arg(long, env = "GATE_PROFILE", value_parser = ["smoke"])]
    profile: Option<String>,
}

impl Tags {
    /// A tag that nothing has is an error, so that a slip never turns into a short green run.
    pub fn retain<'a>(
        &self,
        suite: &Suite,
        mut journeys: Vec<&'a Arc<Journey>>,
    ) -> Result<Vec<&'a Arc<Journey>>, Invalid> {
        let mut known: Vec<_> = suite.journeys.iter().flat_map(|it| &it.tags).collect();
        known.sort();
        for (flag, tags) in [
            ("--tagged", self.tagged.as_slice()),
            ("--profile", self.profile.as_slice()),
        ] {
            if tags.is_empty() {
                continue;
            }
            if let Some(tag) = tags.iter().find(|tag| !known.contains(tag)) {
                let hint = suggest(tag, known.iter().map(|tag| tag.as_str()));
                return Err(format!("{flag}: no journey has the tag `{tag}`{hint}").into());
            }
            journeys.retain(|journey| tags.iter().any(|tag| journey.tags.contains(tag)));
            if journeys.is_empty() {
                return Err(
                    format!("{flag} and the other options together select no journey").into(),
                );
            }
        }
        Ok(journeys)
    }
}
