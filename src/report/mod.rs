//! What a run found, and each form in which it is told.

mod folder;
mod github;
mod html;
mod junit;
mod results;
mod run;
mod summary;
pub mod terminal;
mod timeline;
mod trial;
mod unproven;

pub use folder::Folder;
pub use run::{Exit, Report};
pub use trial::{NotRun, Repetition, Subject, TrialResult};

use crate::input::environment::Environment;

type Render = fn(&Report) -> String;

/// Writes every report, and ends the terminal's with the verdict line.
pub fn publish(report: &mut Report, folder: &Folder, environment: &Environment) {
    report
        .outcomes
        .sort_by(|a, b| a.subject.order().cmp(&b.subject.order()));
    let files: [(&str, Render); 5] = [
        ("results.json", results::render),
        ("summary.md", summary::render),
        ("junit.xml", junit::render),
        ("report.html", html::render),
        (folder::MANIFEST, folder::manifest),
    ];
    for (name, render) in files {
        let written = crate::output::write(&folder.path.join(name), &render(report));
        report.troubles.extend(written.err());
    }
    report
        .notices
        .extend(github::publish(report, environment).err());
    terminal::close(report, Some(&folder.path));
}
