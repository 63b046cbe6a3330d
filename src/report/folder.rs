//! A run's folder: `run.json`, the transcripts and the reports.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use walkdir::{DirEntry, WalkDir};

use super::{Report, Subject};
use crate::input::Invalid;
use crate::input::journey::Journey;
use crate::migrate::{self, FORMAT};
use crate::output;
use crate::transcript::Transcript;

pub const MANIFEST: &str = "run.json";

pub struct Folder {
    pub path: PathBuf,
}

impl Folder {
    /// Makes a folder that no other run has, and marks the run in it as not ended.
    pub fn create(runs: &Path, report: &Report) -> Result<Self, String> {
        let failed = |error| format!("cannot make a run folder in {}: {error}", runs.display());
        fs::create_dir_all(runs).map_err(failed)?;
        let stamp = report
            .started
            .replace(['-', ':', 'Z'], "")
            .replace('T', "-");
        let (mut path, mut tries) = (runs.join(&stamp), 1);
        while let Err(error) = fs::create_dir(&path) {
            if error.kind() != io::ErrorKind::AlreadyExists {
                return Err(failed(error));
            }
            tries += 1;
            path = runs.join(format!("{stamp}-{tries}"));
        }
        output::write(&path.join(MANIFEST), &manifest(report))?;
        Ok(Self { path })
    }

    /// `path` is a run's folder, or holds just one, as a CI job's artifact does.
    pub fn open(path: &Path) -> Result<(Self, Report), Invalid> {
        let path = &run_within(path)?;
        let Some(report) = read(&path.join(MANIFEST), |_, _| {})? else {
            let shown = path.display();
            return Err(format!("{shown} is not a run's folder: it has no {MANIFEST}").into());
        };
        let path = path.to_owned();
        Ok((Self { path }, report))
    }

    pub fn save_transcript(
        &self,
        subject: &Subject,
        repetition: u16,
        transcript: &Transcript,
    ) -> Result<(), String> {
        let text = serde_json::to_string(transcript).map_err(|error| error.to_string())?;
        output::write_as_is(
            &self.path.join(subject.transcript(repetition)),
            &(text + "\n"),
        )
    }

    pub fn read_transcript(
        &self,
        subject: &Subject,
        repetition: u16,
    ) -> Result<Option<Transcript>, Invalid> {
        read_transcript(&self.path.join(subject.transcript(repetition)))
    }

    /// A saved transcript with the journey that it holds. `None` if the trial left none.
    pub fn load(
        &self,
        subject: &Subject,
        repetition: u16,
    ) -> Result<Option<(Journey, Transcript)>, Invalid> {
        let Some(transcript) = self.read_transcript(subject, repetition)? else {
            return Ok(None);
        };
        let journey = transcript.journey()?;
        if (&journey.name, &journey.case) != (&subject.journey, &subject.case) {
            return Err(format!("the transcript of {subject} holds {}", journey.id()).into());
        }
        Ok(Some((journey, transcript)))
    }
}

fn run_within(path: &Path) -> Result<PathBuf, Invalid> {
    if path.join(MANIFEST).exists() {
        return Ok(path.to_owned());
    }
    let within = WalkDir::new(path).max_depth(2).sort_by_file_name();
    let mut runs: Vec<_> = within
        .into_iter()
        .flatten()
        .map(DirEntry::into_path)
        .collect();
    runs.retain(|it| it.join(MANIFEST).exists());
    match runs.as_slice() {
        [] => Ok(path.to_owned()),
        [run] => Ok(run.clone()),
        [.., last] => {
            let (shown, last) = (path.display(), last.display());
            Err(format!(
                "{shown} holds {} runs; name one, such as {last}",
                runs.len()
            )
            .into())
        }
    }
}

pub fn manifest(report: &Report) -> String {
    serde_json::to_string(report).expect("a report is plain data") + "\n"
}

/// The transcript at `path`, if there is one, in today's format.
pub fn read_transcript(path: &Path) -> Result<Option<Transcript>, Invalid> {
    read(path, migrate::transcript)
}

/// Reads a saved file, if there is one. `migrate` brings one of an older format up to date.
fn read<T: DeserializeOwned>(
    path: &Path,
    migrate: fn(&mut Value, u32),
) -> Result<Option<T>, Invalid> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let shown = path.display();
    let text = match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        text => text.map_err(|error| format!("cannot read {shown}: {error}"))?,
    };
    let damaged = |error| format!("{shown} is damaged: {error}");
    let Versioned { format } = serde_json::from_str(&text).map_err(damaged)?;
    if !(1..=FORMAT).contains(&format) {
        let why = format!("has format {format}, and this gate reads up to {FORMAT}; upgrade it");
        return Err(format!("{shown} {why}").into());
    }
    let mut saved = serde_json::from_str(&text).map_err(damaged)?;
    migrate(&mut saved, format);
    Ok(Some(serde_json::from_value(saved).map_err(damaged)?))
}
