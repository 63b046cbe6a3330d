//! A team's known failures over the built-in ones.

use std::sync::Arc;

use super::{Files, Suite, built_in};
use crate::input::Invalid;
use crate::input::journey::Journey;
use crate::input::known::{self, Known};
use crate::input::source::Source;
use crate::output::escape::count;

impl Suite {
    pub(super) fn load_known(
        &mut self,
        files: &Files,
        has_all_journeys: bool,
    ) -> Result<(), Invalid> {
        let journeys: Vec<&Journey> = self.journeys.iter().map(Arc::as_ref).collect();
        let shipped = built_in::known()?;
        let mut built_in = shipped.clone();
        if let Some(path) = &files.known {
            built_in.clear();
            self.notices.push(format!(
                "{} replaces the built-in known failures; ./known-failures.yaml would add to them",
                path.display()
            ));
        }
        let (mut own, mut copies) = (Vec::new(), Vec::new());
        for path in files.known_files() {
            let earlier = own.len();
            let check = |entry: &Known| {
                let is_absent = |name: &str| journeys.iter().all(|it| it.name != name);
                match entry.journey.as_deref() {
                    _ if entry.retired => entry.check_retires_one_of(&shipped),
                    _ if shipped.iter().any(|it| entry.is_copy_of(it)) => Ok(()),
                    Some(name) if !has_all_journeys && is_absent(name) => Ok(()),
                    _ => entry.check_against(&journeys),
                }
            };
            for entry in known::parse(&Source::read(&path)?, check)? {
                // The gate's own checkout, and what `init` writes, hold the built-in entries.
                if shipped.iter().any(|it| entry.is_copy_of(it)) {
                    copies.push(entry);
                } else {
                    own.push(Known { own: true, ..entry });
                }
            }
            let added = own[earlier..].iter().filter(|it| !it.retired).count();
            if added > 0 && files.known.as_ref() != Some(&path) {
                let (added, path) = (count(added, "known failure"), path.display());
                self.notices.push(format!("added {added} from {path}"));
            }
        }
        built_in.retain(|it| !copies.iter().any(|copy| copy.is_copy_of(it)));
        self.known = [own, copies, built_in].concat();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_built_in_entry_names_a_check_of_a_built_in_journey() {
        let journeys = super::super::parse_all(built_in::journeys()).unwrap();
        let journeys: Vec<_> = journeys.iter().map(Arc::as_ref).collect();
        for entry in built_in::known().unwrap() {
            assert_eq!(entry.check_against(&journeys), Ok(()));
        }
    }
}
