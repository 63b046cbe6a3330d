//! What a run found, and each form in which it is told.

pub mod causes;
pub mod compare;
mod curl;
pub mod differences;
mod explanation;
mod folder;
mod github;
mod html;
mod junit;
mod mended;
mod overview;
mod results;
mod run;
mod summary;
pub mod terminal;
mod timeline;
mod traffic;
mod trial;

use std::path::Path;

pub use folder::{Folder, read_transcript};
pub use mended::Mended;
pub use overview::{Section, list};
pub use run::{Declaration, Exit, Report};
pub use trial::{NotRun, Repetition, Subject, TrialResult};

use self::compare::Comparison;
use crate::input::environment::Environment;
use crate::output::{self, console};

type Render = fn(&Report, &Folder) -> String;

/// The reports that people read.
const PAGES: [(&str, Render); 2] = [
    ("summary.md", |report, _| summary::render(report)),
    ("report.html", html::render),
];

/// The manifest comes last, so that it names any file that could not be written.
const DATA: [(&str, Render); 3] = [
    ("results.json", |report, _| results::render(report)),
    ("junit.xml", |report, _| junit::render(report)),
    (folder::MANIFEST, |report, _| folder::manifest(report)),
];

/// Writes every report, and ends the terminal's with the verdict line.
pub fn publish(report: &mut Report, folder: &Folder, environment: &Environment) {
    report
        .results
        .sort_by(|a, b| a.subject.order().cmp(&b.subject.order()));
    let scripts = curl::write_all(report, folder);
    report.notices.extend(scripts.err());
    for (name, render) in PAGES.into_iter().chain(DATA) {
        let written = output::write(&folder.path.join(name), &render(report, folder));
        report.troubles.extend(written.err());
    }
    let published = github::publish(report, environment);
    report.notices.extend(published.err());
    terminal::close(report, Some(&folder.path));
}

/// Writes the pages of the run in `folder` to another folder.
pub fn write_pages(report: &Report, folder: &Folder, out: &Path) -> Result<(), String> {
    let is_its_own = out.canonicalize().ok() == folder.path.canonicalize().ok();
    if out.join(folder::MANIFEST).exists() && !is_its_own {
        let out = out.display();
        return Err(format!(
            "{out} is another run's folder, whose reports would be lost"
        ));
    }
    for (name, render) in PAGES {
        output::write(&out.join(name), &render(report, folder))?;
    }
    Ok(())
}

/// Tells a comparison in the terminal and in the job's summary.
pub fn publish_comparison(comparison: &Comparison, of: &Report, environment: &Environment) {
    console::out(&comparison.basis.join("\n"));
    let differences = differences::sections(of);
    terminal::sections(&comparison.sections);
    terminal::sections(&differences);
    let summary = summary::sections(&[comparison.all_sections(), differences].concat());
    if let Err(why) = github::add_to_job_summary(&summary, environment) {
        console::out(&why);
    }
    console::out(&format!("\nagenta-gate: {}", comparison.tally));
}
