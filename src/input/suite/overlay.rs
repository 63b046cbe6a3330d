//! A team's journeys over the built-in ones: a new name adds, the same name overrides, and a file
//! that holds only `skip: REASON` switches its namesake off.

use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;

use super::{Suite, built_in, parse_all, read_journeys};
use crate::input::journey::Journey;
use crate::input::source::Source;
use crate::input::yaml::Document;
use crate::input::{Invalid, suggest};
use crate::output::escape::count;

/// What a folder of journeys holds.
pub struct Overlay {
    pub journeys: Vec<Arc<Journey>>,
    switches: Vec<(Source, Switch)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Switch {
    skip: String,
}

impl Overlay {
    pub fn parse(sources: Vec<Source>) -> Result<Self, Invalid> {
        let (mut journeys, mut switches) = (Vec::new(), Vec::new());
        for source in sources {
            match Switch::parse(&source)? {
                Some(switch) => switches.push((source, switch)),
                None => journeys.push(source),
            }
        }
        let journeys = parse_all(journeys)?;
        Ok(Self { journeys, switches })
    }
}

impl Switch {
    fn parse(source: &Source) -> Result<Option<Self>, Invalid> {
        if !source.text.contains("skip") {
            return Ok(None);
        }
        let document = Document::parse(source)?;
        let Some(reason) = document.value.get("skip") else {
            return Ok(None);
        };
        if reason.as_str().is_none_or(|it| it.trim().is_empty()) {
            return Err(document.error("/skip", "`skip` takes the reason, in a sentence"));
        }
        document.typed(&document.value).map(Some)
    }
}

impl Suite {
    pub fn why_switched_off(&self, journey: &str) -> Option<String> {
        let reason = self.switched_off.get(journey)?;
        Some(format!("switched off: {reason}"))
    }

    pub(super) fn lay_over(&mut self, path: &Path, has_all_journeys: bool) -> Result<(), Invalid> {
        let mut sources = read_journeys(path)?;
        if self.origin.is_none() {
            // The gate's own checkout, and what `init` writes, hold copies that change nothing.
            let originals = built_in::journeys();
            sources.retain(|own| {
                let is_original = |it: &Source| it.text == own.text && stem(it) == stem(own);
                !originals.iter().any(is_original)
            });
        }
        let Overlay { journeys, switches } = Overlay::parse(sources)?;

        let (mut added, mut overridden) = (0, Vec::new());
        for cases in journeys.chunk_by(|a, b| a.name == b.name) {
            let name = cases[0].name.as_str();
            if self.has_journey(name) {
                self.journeys.retain(|it| it.name != name);
                overridden.push(name);
            } else {
                added += 1;
            }
            self.journeys.extend_from_slice(cases);
        }
        let shown = path.display();
        if added > 0 && self.origin.as_deref() != Some(path) {
            let added = count(added, "journey");
            self.notices.push(format!("added {added} from {shown}"));
        }
        if !overridden.is_empty() {
            let names = overridden.join(", ");
            self.notices.push(format!("{shown} overrides {names}"));
        }

        for (source, Switch { skip }) in switches {
            let name = stem(&source);
            if has_all_journeys && !self.has_journey(&name) {
                let hint = suggest(&name, self.journeys.iter().map(|it| it.name.as_str()));
                let message = format!("there is no journey `{name}` to switch off{hint}");
                return Err(source.error(1, message));
            }
            self.switched_off.insert(name, skip.trim().to_owned());
        }
        Ok(())
    }
}

pub(super) fn stem(source: &Source) -> String {
    let stem = Path::new(&source.path).file_stem().unwrap_or_default();
    stem.to_string_lossy().into_owned()
}
