//! Saves the containers' logs, and quotes the one that explains a trouble.
//!
//! They are read once, at the end, when the gate holds every key that the run has come by.

use std::collections::BTreeMap;
use std::path::Path;

use super::fleet::Trouble;
use crate::output::escape::brief;
use crate::output::{self, secrets};
use crate::targets::containers::description::Role;

const QUOTED_LINES: usize = 20;
const QUOTED_WIDTH: usize = 300;

/// Returns `trouble` with its culprit's last lines, then any log that could not be saved.
pub fn save(folder: &Path, logs: &BTreeMap<Role, String>, trouble: Option<Trouble>) -> Vec<String> {
    let file = |role: Role| folder.join(format!("{}.log", role.name()));
    let mut troubles = Vec::new();
    if let Some(Trouble { mut cause, culprit }) = trouble {
        if let Some(role) = culprit
            && let Some(log) = logs.get(&role)
            && !log.trim().is_empty()
        {
            cause += &format!(". The end of {}:{}", file(role).display(), last_lines(log));
        }
        troubles.push(cause);
    }
    for (role, log) in logs {
        if let Err(why) = output::write(&file(*role), log) {
            troubles.push(why);
        }
    }
    troubles
}

fn last_lines(log: &str) -> String {
    // Redacted before it is cut, since the start of a secret may be too short to be known as one.
    let log = secrets::redact(log);
    let lines: Vec<_> = log.lines().filter(|line| !line.trim().is_empty()).collect();
    let last = lines[lines.len().saturating_sub(QUOTED_LINES)..].iter();
    last.map(|line| format!("\n  | {}", brief(line, QUOTED_WIDTH)))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_the_culprit_and_saves_every_log_redacted() {
        let (folder, secret) = (tempfile::tempdir().unwrap(), super::super::secret());
        let long: String = (1..=50)
            .map(|number| format!("line {number} {secret}\n"))
            .collect();
        let logs = [(Role::Redis, "fine\n".to_owned()), (Role::Migration, long)].into();
        let trouble = Trouble::of(Role::Migration, "exited with code 1");

        let [said] = save(folder.path(), &logs, Some(trouble))
            .try_into()
            .unwrap();
        assert!(said.starts_with("the migration container exited with code 1. The end of "));
        assert!(
            said.ends_with("| line 50 [redacted]") && said.contains("| line 31 "),
            "{said}"
        );
        assert!(
            !said.contains("line 30 ") && !said.contains("fine"),
            "{said}"
        );
        let saved = |name| std::fs::read_to_string(folder.path().join(name)).unwrap();
        assert_eq!(saved("redis.log"), "fine\n");
        assert!(saved("migration.log").starts_with("line 1 [redacted]\n"));
    }
}
