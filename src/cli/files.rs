//! `lint` and `init`.

use std::path::PathBuf;

use clap::builder::BoolishValueParser;

use crate::input::checks::plan;
use crate::input::suite::{self, Files, Suite};
use crate::input::{Invalid, journey, source::Source};
use crate::output::escape::count;
use crate::output::{self, console};
use crate::report::Exit;
use crate::snapshot;

#[derive(clap::Args)]
pub struct Lint {
    /// Journey files or folders [default: the whole suite, with its known failures]
    paths: Vec<PathBuf>,
    /// List each journey's checks, with the line that each points at
    #[arg(long, env = "GATE_CHECKS", value_parser = BoolishValueParser::new())]
    checks: bool,
    #[command(flatten)]
    files: Files,
}

#[derive(clap::Args)]
pub struct Init {
    /// Where to write
    #[arg(default_value = ".")]
    dir: PathBuf,
}

pub fn lint(options: Lint) -> Result<Exit, Invalid> {
    let mut sources = Vec::new();
    for path in &options.paths {
        sources.extend(suite::read_journeys(path)?);
    }
    sources.sort_by(|a, b| a.path.cmp(&b.path));
    sources.dedup_by(|a, b| a.path == b.path);
    let journeys = if options.paths.is_empty() {
        let suite = Suite::load(&options.files)?;
        snapshot::lint(&suite)?;
        suite.journeys
    } else {
        suite::Overlay::parse(sources)?.journeys
    };
    let mut planned = 0;
    for journey in &journeys {
        for check in plan(journey) {
            planned += 1;
            if options.checks {
                let (name, path) = (journey.id(), &journey.source.path);
                console::out(&format!("{name} {} {path}:{}", check.id, check.line));
            }
        }
    }
    let files = journeys.chunk_by(|a, b| a.name == b.name).count();
    console::out(&format!(
        "ok: {} with {} and {}",
        count(files, "journey"),
        count(journeys.len(), "case"),
        count(planned, "check")
    ));
    Ok(Exit::Passed)
}

pub fn init(Init { dir }: &Init) -> Result<Exit, Invalid> {
    let mut files = suite::built_in_files();
    files.push(Source::new(
        "journey.schema.json",
        &(journey::schema() + "\n"),
    ));
    // A dangling link is in the way as much as a file is.
    let (kept, new): (Vec<_>, Vec<_>) = files
        .iter()
        .partition(|file| dir.join(&file.path).symlink_metadata().is_ok());
    for file in &new {
        output::write(&dir.join(&file.path), &file.text)?;
    }
    let (written, kept) = (count(new.len(), "file"), kept.len());
    console::out(&format!(
        "wrote {written} to {}; kept {kept} that were already there",
        dir.display()
    ));
    Ok(Exit::Passed)
}
