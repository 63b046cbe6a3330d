//! Which cells have run on a real release, by the transcripts that are kept of it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::Path;

use walkdir::WalkDir;

use crate::input::Invalid;
use crate::input::cells::{self, Cell};
use crate::input::needs::{Need, Release};
use crate::input::suite::Suite;
use crate::judge::{Verdict, judge};
use crate::output::escape::markdown;
use crate::report::read_transcript;
use crate::transcript::Transcript;

/// The folders of transcripts, beside the journeys folder.
const KEPT: [&str; 2] = ["tests/cells", "tests/ledger"];

/// A kept transcript of a real release that passes its journey, which the suite still has.
struct Pass {
    cell: Cell,
    release: Release,
    journey: String,
}

pub fn render(suite: &Suite) -> Result<String, Invalid> {
    let passes = passes(suite, &suite.home)?;
    let mut text =
        "## Cells\n\nA cell has run if a transcript of it from a real release is kept in \
        `tests/cells` or `tests/ledger`, and passes when it is judged again. Any other cell is \
        only expected to work, also where a table below names it.\n\n\
        | Cell | Harness, sandbox | Has run on |\n|---|---|---|\n"
            .to_owned();
    for cell in cells::load(None)? {
        let (name, harness) = (markdown(&cell.name), markdown(cell.harness.name()));
        let evidence = evidence_for(&cell, &passes);
        let _ = writeln!(
            text,
            "| {name} | {harness}, {} | {evidence} |",
            cell.sandbox
        );
    }
    Ok(text + "\n")
}

fn evidence_for(cell: &Cell, passes: &[Pass]) -> String {
    let mut by_release: BTreeMap<&Release, BTreeSet<String>> = BTreeMap::new();
    for pass in passes.iter().filter(|pass| pass.cell == *cell) {
        let journeys = by_release.entry(&pass.release).or_default();
        journeys.insert(markdown(&pass.journey));
    }
    let Some((newest, journeys)) = by_release.pop_last() else {
        return "**Nothing: only expected to work**".into();
    };
    let mut text = format!("{newest}: {}", Vec::from_iter(journeys).join(" "));
    if !by_release.is_empty() {
        let older: Vec<_> = by_release.keys().map(ToString::to_string).collect();
        let _ = write!(text, ". Also {}", older.join(", "));
    }
    text
}

fn passes(suite: &Suite, home: &Path) -> Result<Vec<Pass>, Invalid> {
    let mut passes = Vec::new();
    let kept = KEPT.iter().flat_map(|it| WalkDir::new(home.join(it)));
    for entry in kept.flatten() {
        if entry.path().extension() == Some("json".as_ref())
            && let Some(transcript) = read_transcript(entry.path())?
        {
            passes.extend(pass_in(transcript, suite)?);
        }
    }
    Ok(passes)
}

fn pass_in(mut transcript: Transcript, suite: &Suite) -> Result<Option<Pass>, Invalid> {
    let journey = transcript.journey()?;
    let Some(release) = transcript.criteria.release.clone() else {
        return Ok(None);
    };
    let is_in_suite = suite.journeys.iter().any(|own| own.id() == journey.id());
    if !is_in_suite || !transcript.criteria.has.contains(&Need::RealApi) || !journey.converses() {
        return Ok(None);
    }
    // A verdict that was saved with the transcript is a claim, not evidence.
    transcript.judgements.clear();
    let verdict = judge(&journey, &transcript).pop().map(|last| last.verdict);
    if verdict != Some(Verdict::Pass) {
        return Ok(None);
    }
    Ok(Some(Pass {
        cell: Cell::clone(&transcript.criteria.cell),
        release,
        journey: journey.name.clone(),
    }))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::input::suite::Files;

    const ROOT: &str = env!("CARGO_MANIFEST_DIR");

    #[test]
    fn claude_has_run_and_codex_is_only_expected_to() {
        let suite = Suite::load(&Files::default()).unwrap();
        let passes = passes(&suite, Path::new(ROOT)).unwrap();
        let cells = cells::load(None).unwrap();
        let evidence =
            |name| evidence_for(cells.iter().find(|it| it.name == name).unwrap(), &passes);
        let claude = evidence("scripted-claude");
        assert!(claude.starts_with("v0.113.0: "), "{claude}");
        for journey in [
            "tool",
            "approve",
            "deny",
            "rule_deny_some",
            "mcp",
            "mcp_secret",
        ] {
            let words: Vec<_> = claude.split([' ', '.']).collect();
            assert!(
                words.contains(&markdown(journey).as_str()),
                "{journey}: {claude}"
            );
        }
        for name in ["C1", "X1"] {
            assert!(evidence(name).contains("only expected"), "{name}");
        }
    }

    #[test]
    fn a_transcript_that_fails_or_is_not_of_a_real_release_shows_nothing() {
        let suite = Suite::load(&Files::default()).unwrap();
        let path = format!("{ROOT}/tests/cells/v0.113.0/scripted-claude/mcp.json");
        let kept = fs::read_to_string(path).unwrap();
        let counts = |text: &str| {
            let pass = pass_in(serde_json::from_str(text).unwrap(), &suite);
            pass.unwrap().is_some()
        };
        assert!(counts(&kept));
        assert!(!counts(&kept.replace("echoed-nx", "lost-nx")));
        assert!(!counts(&kept.replace("\"real_api\"", "\"run_hop\"")));
    }
}
