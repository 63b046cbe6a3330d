//! What each trial of a run is compared with: the team's snapshots, the built-in ones, an earlier
//! run, or nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::Folder;
use super::kinds::kinds_in;
use crate::input::Invalid;
use crate::input::cells::Cell;
use crate::input::journey::Journey;
use crate::input::needs::{Need, Needs, Release};
use crate::input::suite::is_built_in;
use crate::transcript::Standard;

/// The built-in snapshots were taken on this release, with an object store.
const BUILT_IN_RELEASE: &str = "v0.113.0";

pub enum Standards {
    Own(Folder),
    BuiltIn(Folder),
    /// Each trial's normal form in an earlier run, and the kinds in all of them.
    Run(BTreeMap<String, Value>, Arc<BTreeSet<String>>),
    NoneYet,
    Skipped,
}

impl Standards {
    /// The team's own below `root` if there are any, else the built-in ones if they apply.
    pub fn for_target(
        root: &Path,
        has: &Needs,
        release: Option<&Release>,
    ) -> Result<Self, Invalid> {
        let own = Folder::open(root, has.contains(&Need::RealService))?;
        if !own.is_empty() {
            return Ok(Self::Own(own));
        }
        let is_their_release = release.is_some_and(|it| it.to_string() == BUILT_IN_RELEASE);
        if is_their_release && has.contains(&Need::RealApi) && has.contains(&Need::Store) {
            return Folder::built_in().map(Self::BuiltIn);
        }
        Ok(Self::NoneYet)
    }

    pub fn of_run(forms: BTreeMap<String, Value>) -> Self {
        let mut kinds = BTreeSet::new();
        for form in forms.values() {
            kinds_in(form, &mut kinds);
        }
        Self::Run(forms, Arc::new(kinds))
    }

    pub fn of_trial(&self, cell: &Cell, journey: &Journey) -> Result<Option<Standard>, Invalid> {
        if !journey.snapshots {
            return Ok(None);
        }
        let trial = format!("{}::{}", cell.name, journey.id());
        let snapshot = |form, kinds: &Arc<BTreeSet<String>>| Standard::Snapshot {
            form,
            kinds: kinds.clone(),
            is_built_in: matches!(self, Self::BuiltIn(_)),
        };
        let not_compared = |why: &str| Standard::NotCompared(why.to_owned());
        Ok(Some(match self {
            Self::Own(folder) => match folder.read(&trial)? {
                Some(form) => snapshot(form, &folder.kinds),
                None => Standard::Missing(folder.path_of(&trial).display().to_string()),
            },
            Self::BuiltIn(folder) => match folder.read(&trial)? {
                Some(form) if is_built_in(&journey.source) => snapshot(form, &folder.kinds),
                _ => Standard::NoneYet,
            },
            Self::Run(forms, kinds) => match forms.get(&trial) {
                Some(form) => snapshot(form.clone(), kinds),
                None => not_compared("the earlier run's conversation (it has none)"),
            },
            Self::NoneYet => Standard::NoneYet,
            Self::Skipped => not_compared("snapshots (--skip-payloads)"),
        }))
    }
}
