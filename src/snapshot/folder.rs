//! A folder of snapshots: `CELL/JOURNEY[/CASE].snap` for each trial, and `shared.snap`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::{Dir, include_dir};
use serde_json::{Value, json};
use walkdir::WalkDir;

use super::echoes;
use super::file;
use super::shared::Shared;
use crate::input::Invalid;
use crate::input::source::Source;
use crate::input::suite::Suite;
use crate::{migrate, output};

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/golden/snapshots");

const SHARED: &str = "shared.snap";
/// The reference stack is not Agenta, so its snapshots are kept apart.
const OF_THE_REFERENCE_STACK: &str = "reference-stack";
const MAX_MEBIBYTES: u64 = 16;

pub struct Folder {
    /// `None` for the snapshots in the binary.
    pub path: Option<PathBuf>,
    /// Each snapshot's place below the folder.
    files: BTreeSet<PathBuf>,
    shared: Option<Shared>,
    pub kinds: Arc<BTreeSet<String>>,
}

/// How many trials' files a save made and changed, and how many of an older format it removed.
#[derive(Default)]
pub struct Saved {
    pub new: usize,
    pub changed: usize,
    pub replaced: usize,
}

impl Folder {
    /// The team's own, below `root`, for a real target or for the reference stack.
    pub fn open(root: &Path, is_real: bool) -> Result<Self, Invalid> {
        let mut path = root.to_owned();
        if !is_real {
            path.push(OF_THE_REFERENCE_STACK);
        }
        let mut files = list(&path)?;
        files.retain(|file| !file.starts_with(OF_THE_REFERENCE_STACK));
        Self::with_files(Some(path), files)
    }

    pub fn built_in() -> Result<Self, Invalid> {
        let (mut files, mut folders) = (BTreeSet::new(), vec![&BUILT_IN]);
        while let Some(folder) = folders.pop() {
            files.extend(folder.files().map(|file| file.path().to_owned()));
            folders.extend(folder.dirs());
        }
        Self::with_files(None, files)
    }

    fn with_files(path: Option<PathBuf>, files: BTreeSet<PathBuf>) -> Result<Self, Invalid> {
        let mut folder = Self {
            path,
            files,
            shared: None,
            kinds: Arc::default(),
        };
        if let Some(source) = folder.source(Path::new(SHARED))? {
            let shared: Shared = file::parse(&source)?;
            folder.kinds = Arc::new(shared.kinds.clone());
            folder.shared = Some(shared);
        }
        Ok(folder)
    }

    /// Whether it holds no snapshot, of any format.
    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    fn files_of_trials(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().filter(|file| *file != Path::new(SHARED))
    }

    /// Where the snapshot of `trial` is, or would be.
    pub fn path_of(&self, trial: &str) -> PathBuf {
        self.place(&file_of(trial))
    }

    /// The normal form that `trial` is held to.
    pub fn read(&self, trial: &str) -> Result<Option<Value>, Invalid> {
        self.read_file(&file_of(trial))
    }

    fn read_file(&self, file: &Path) -> Result<Option<Value>, Invalid> {
        let Some(source) = self.source(file)? else {
            return Ok(None);
        };
        let mut form = file::parse(&source)?;
        let Some(shared) = &self.shared else {
            let shared = self.place(Path::new(SHARED));
            let (path, shared) = (source.path, shared.display());
            return Err(format!("{path} is not whole without {shared}; restore that").into());
        };
        echoes::restore(&mut form);
        shared.put_back(&mut form);
        Ok(Some(form))
    }

    fn source(&self, file: &Path) -> Result<Option<Source>, Invalid> {
        if !self.files.contains(file) {
            return Ok(None);
        }
        if self.path.is_some() {
            return Source::read_up_to(MAX_MEBIBYTES, &self.place(file)).map(Some);
        }
        let text = BUILT_IN.get_file(file).and_then(|it| it.contents_utf8());
        Ok(text.map(|text| Source::new(file.display().to_string(), text)))
    }

    fn place(&self, file: &Path) -> PathBuf {
        self.path.clone().unwrap_or_default().join(file)
    }

    /// Leaves `form` in a `.snap.new` for `cargo insta review`. With no form, leaves no such file.
    pub fn offer(&self, trial: &str, form: Option<Value>) -> Result<(), String> {
        let pending = self.path_of(trial).with_extension("snap.new");
        match (form, &self.shared) {
            (Some(form), Some(shared)) => output::write_as_is(&pending, &text(form, shared)),
            _ => remove(&pending),
        }
    }

    /// Makes `forms` the snapshots of their trials. Every other trial's holds what it held.
    pub fn save(&self, forms: BTreeMap<String, Value>) -> Result<Saved, Invalid> {
        let (mut saved, mut all, mut old_files) = (Saved::default(), BTreeMap::new(), Vec::new());
        let journeys: BTreeSet<_> = forms
            .keys()
            .filter_map(|it| it.split("::").nth(1))
            .collect();
        for file in self.files_of_trials() {
            match migrate::journey_of_old_snapshot(file) {
                Some(journey) if journeys.contains(journey) => old_files.push(file),
                Some(_) => {}
                None => all.extend(self.read_file(file)?.map(|form| (file.clone(), form))),
            }
        }
        for (trial, form) in &forms {
            match all.insert(file_of(trial), form.clone()) {
                None => saved.new += 1,
                Some(before) => saved.changed += usize::from(before != *form),
            }
        }

        let nothing = Shared::default();
        let shared = self.shared.as_ref().unwrap_or(&nothing).among(all.values());
        let mut texts = vec![(SHARED.into(), file::text(json!(shared), "shared"))];
        for (file, form) in all {
            texts.push((file, text(form, &shared)));
        }
        let is_too_large = |text: &str| text.len() as u64 > MAX_MEBIBYTES << 20;
        if let Some((file, _)) = texts.iter().find(|(_, text)| is_too_large(text)) {
            let file = self.place(file);
            let (file, remedy) = (file.display(), "give its journey `snapshots: false`");
            return Err(format!("{file} would be over {MAX_MEBIBYTES} MiB; {remedy}").into());
        }
        for (file, text) in texts {
            if self.source(&file)?.is_none_or(|old| old.text != text) {
                output::write_as_is(&self.place(&file), &text)?;
            }
            // What was offered leaves out what the snapshots shared before.
            remove(&self.place(&file).with_extension("snap.new"))?;
        }
        for file in old_files {
            remove(&self.place(file))?;
            saved.replaced += 1;
        }
        Ok(saved)
    }
}

/// Refuses a snapshot that cannot be read, or that no run would read.
pub fn lint(suite: &Suite) -> Result<(), Invalid> {
    let names: BTreeSet<_> = suite.journeys.iter().map(|it| it.name.as_str()).collect();
    let mut unowned = Vec::new();
    for is_real in [true, false] {
        let folder = Folder::open(&suite.snapshots, is_real)?;
        for file in folder.files_of_trials() {
            let journey = migrate::journey_of_old_snapshot(file);
            if journey.is_none() {
                folder.read_file(file)?;
            }
            let journey = journey.or(file.iter().nth(1).and_then(|it| it.to_str()));
            let journey = journey.unwrap_or_default().trim_end_matches(".snap");
            // `--journeys` may have asked for only a part of them.
            if !names.contains(journey) && suite.origin.is_none() {
                let path = folder.place(file);
                unowned.push(format!("no journey owns the snapshot {}", path.display()));
            }
        }
    }
    if unowned.is_empty() {
        return Ok(());
    }
    Err(unowned.join("\nerror: ").into())
}

fn file_of(trial: &str) -> PathBuf {
    format!("{}.snap", trial.replace("::", "/")).into()
}

fn text(mut form: Value, shared: &Shared) -> String {
    shared.take_out(&mut form);
    echoes::shorten(&mut form);
    file::text(form, "conversation")
}

/// A folder that is there and cannot be read is an error, and never a team without snapshots.
fn list(folder: &Path) -> Result<BTreeSet<PathBuf>, Invalid> {
    let mut files = BTreeSet::new();
    if folder.symlink_metadata().is_err() {
        return Ok(files);
    }
    for entry in WalkDir::new(folder).follow_links(true) {
        let entry = entry.map_err(|error| format!("cannot read the snapshots: {error}"))?;
        let is_hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if let Ok(file) = entry.path().strip_prefix(folder)
            && file.extension().is_some_and(|it| it == "snap")
            && !is_hidden
        {
            files.insert(file.to_owned());
        }
    }
    Ok(files)
}

fn remove(path: &Path) -> Result<(), String> {
    match fs::remove_file(path) {
        Err(error) if path.exists() => Err(format!("cannot remove {}: {error}", path.display())),
        _ => Ok(()),
    }
}
