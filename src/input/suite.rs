//! A suite: a folder of journeys and the files beside it, on disk or built into the binary.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use include_dir::{Dir, include_dir};
use walkdir::WalkDir;

use super::Invalid;
use super::cells::Harness;
use super::claims::{self, Claim};
use super::golden::Golden;
use super::journey::{self, Journey};
use super::known::{self, Known};
use super::snapshots::{self, View};
use super::source::Source;

const JOURNEYS: &str = "journeys";
const SNAPSHOTS: &str = "snapshots";
const GOLDEN: &str = "golden/pi_builtin_tools.json";
const KNOWN: &str = "known-failures.yaml";
const CLAIMS: &str = "claims.yaml";

static BUILT_IN_JOURNEYS: Dir = include_dir!("$CARGO_MANIFEST_DIR/journeys");
static BUILT_IN_SNAPSHOTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/snapshots");
const BUILT_IN_GOLDEN: &str = include_str!("../../golden/pi_builtin_tools.json");
const BUILT_IN_KNOWN: &str = include_str!("../../known-failures.yaml");
const BUILT_IN_CLAIMS: &str = include_str!("../../claims.yaml");

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Files")]
pub struct Files {
    /// A folder of journeys, or one file [default: ./journeys, else the built-in set]
    #[arg(long, env = "GATE_JOURNEYS", value_name = "PATH")]
    pub journeys: Option<PathBuf>,
    /// The folder of snapshots [default: snapshots, beside the journeys folder]
    #[arg(long, env = "GATE_SNAPSHOTS", value_name = "DIR")]
    pub snapshots: Option<PathBuf>,
    /// The table of Pi's built-in tools [default: golden/pi_builtin_tools.json, else built in]
    #[arg(long, env = "GATE_GOLDEN", value_name = "FILE")]
    pub golden: Option<PathBuf>,
    /// The known failures [default: known-failures.yaml, beside the journeys folder]
    #[arg(long, env = "GATE_KNOWN", value_name = "FILE")]
    pub known: Option<PathBuf>,
}

pub struct Suite {
    pub journeys: Vec<Arc<Journey>>,
    pub golden: Arc<Golden>,
    pub known: Vec<Known>,
    /// Where the journeys were read. `None` for the built-in set.
    pub origin: Option<PathBuf>,
    /// `None` for the built-in snapshots.
    pub snapshots: Option<PathBuf>,
}

impl Suite {
    pub fn load(files: &Files) -> Result<Self, Invalid> {
        let local = Path::new(JOURNEYS).is_dir().then(|| JOURNEYS.into());
        let origin = files.journeys.clone().or(local);
        let journeys = parse_all(match &origin {
            Some(path) => read_journeys(path)?,
            None => embedded(JOURNEYS, &BUILT_IN_JOURNEYS, is_journey),
        })?;
        let home = origin.as_deref().map(home_of);
        let beside = |name| {
            home.as_ref()
                .map(|home| home.join(name))
                .filter(|path| path.exists())
        };

        let golden = match files.golden.clone().or_else(|| beside(GOLDEN)) {
            Some(path) => Source::read(&path)?,
            None => Source::new(GOLDEN, BUILT_IN_GOLDEN),
        };
        let known = match files.known.clone().or_else(|| beside(KNOWN)) {
            Some(path) => Source::read(&path)?,
            None => Source::new(
                KNOWN,
                if origin.is_none() {
                    BUILT_IN_KNOWN
                } else {
                    "[]"
                },
            ),
        };
        // An entry may name any journey of the suite, also when only a part of it was asked for.
        let whole = match beside(JOURNEYS) {
            Some(all) if beside(KNOWN).is_some() && is_part(origin.as_deref(), &all) => {
                parse_all(read_journeys(&all)?)?
            }
            _ => journeys.clone(),
        };
        Ok(Self {
            known: known::parse(&known, &whole.iter().map(Arc::as_ref).collect::<Vec<_>>())?,
            golden: Arc::new(Golden::parse(&golden)?),
            snapshots: files
                .snapshots
                .clone()
                .or(home.map(|home| home.join(SNAPSHOTS))),
            journeys,
            origin,
        })
    }

    /// The folder that holds the journeys folder, or the current one for the built-in set.
    pub fn home(&self) -> PathBuf {
        self.origin.as_deref().map(home_of).unwrap_or_default()
    }

    pub fn claims(&self) -> Result<Vec<Claim>, Invalid> {
        let source = match &self.origin {
            Some(_) => Source::read(&self.home().join(CLAIMS))?,
            None => Source::new(CLAIMS, BUILT_IN_CLAIMS),
        };
        claims::parse(
            &source,
            &self.journeys.iter().map(Arc::as_ref).collect::<Vec<_>>(),
        )
    }
}

/// The snapshots that exist for a journey, in `folder` or else built in.
pub fn read_snapshots(
    folder: Option<&Path>,
    harness: Harness,
    journey: &Journey,
) -> Result<BTreeMap<View, String>, Invalid> {
    let mut found = BTreeMap::new();
    for view in View::ALL.into_iter().filter(|_| journey.snapshots) {
        let file = view.file(harness, journey);
        let source = match folder.map(|folder| folder.join(&file)) {
            Some(path) => path.exists().then(|| Source::read(&path)).transpose()?,
            None => (BUILT_IN_SNAPSHOTS
                .get_file(&file)
                .and_then(|file| file.contents_utf8()))
            .map(|text| Source::new(file, text)),
        };
        if let Some(source) = source {
            found.insert(view, snapshots::body(&source)?);
        }
    }
    Ok(found)
}

/// Every file of the built-in suite, under the path that `init` gives it.
pub fn built_in_files() -> Vec<Source> {
    let mut files = embedded(JOURNEYS, &BUILT_IN_JOURNEYS, is_journey);
    files.extend(embedded(SNAPSHOTS, &BUILT_IN_SNAPSHOTS, |path| {
        has_extension(path, &["snap"])
    }));
    let single = [
        (GOLDEN, BUILT_IN_GOLDEN),
        (KNOWN, BUILT_IN_KNOWN),
        (CLAIMS, BUILT_IN_CLAIMS),
    ];
    files.extend(single.map(|(path, text)| Source::new(path, text)));
    files
}

/// The journey files in a folder and below it, or the one file that `path` names.
pub fn read_journeys(path: &Path) -> Result<Vec<Source>, Invalid> {
    let hidden = |entry: &walkdir::DirEntry| entry.file_name().as_encoded_bytes().starts_with(b".");
    let walk = WalkDir::new(path)
        .follow_links(true)
        .sort_by_file_name()
        .into_iter();
    let mut sources = Vec::new();
    for entry in walk.filter_entry(|entry| entry.depth() == 0 || !hidden(entry)) {
        let entry = entry.map_err(|error| format!("cannot read the journeys: {error}"))?;
        if !entry.file_type().is_dir() && (entry.depth() == 0 || is_journey(entry.path())) {
            sources.push(Source::read(entry.path())?);
        }
    }
    if sources.is_empty() {
        return Err(format!("{} holds no .yaml, .yml or .json file", path.display()).into());
    }
    Ok(sources)
}

/// Parses every file, and reports every bad one.
pub fn parse_all(sources: Vec<Source>) -> Result<Vec<Arc<Journey>>, Invalid> {
    let (mut journeys, mut errors) = (Vec::new(), Vec::new());
    let mut owners = HashMap::new();
    for source in sources.into_iter().map(Arc::new) {
        match journey::parse(&source) {
            Ok(cases) => {
                let Journey {
                    name, name_line, ..
                } = &cases[0];
                if let Some(first) = owners.insert(name.clone(), source.clone()) {
                    let message = format!("duplicate name: {} is also `{name}`", first.path);
                    errors.push(source.error(*name_line, message).0);
                }
                journeys.extend(cases.into_iter().map(Arc::new));
            }
            Err(Invalid(error)) => errors.push(error),
        }
    }
    if errors.is_empty() {
        Ok(journeys)
    } else {
        Err(errors.join("\n\nerror: ").into())
    }
}

/// The folder that holds the snapshots: the one above `journeys`, else the one above `origin`.
fn home_of(origin: &Path) -> PathBuf {
    let folder = origin
        .ancestors()
        .take(3)
        .find(|folder| folder.ends_with(JOURNEYS));
    folder
        .unwrap_or(origin)
        .parent()
        .unwrap_or(origin)
        .to_owned()
}

fn is_part(origin: Option<&Path>, all: &Path) -> bool {
    origin.is_some_and(|origin| origin != all && origin.starts_with(all))
}

fn is_journey(path: &Path) -> bool {
    has_extension(path, &["yaml", "yml", "json"])
}

fn has_extension(path: &Path, wanted: &[&str]) -> bool {
    path.extension()
        .is_some_and(|own| wanted.iter().any(|one| own.eq_ignore_ascii_case(one)))
}

fn embedded(prefix: &str, folder: &Dir, wanted: fn(&Path) -> bool) -> Vec<Source> {
    let files = folder
        .files()
        .filter(|file| wanted(file.path()))
        .filter_map(|file| {
            Some(Source::new(
                format!("{prefix}/{}", file.path().display()),
                file.contents_utf8()?,
            ))
        });
    files
        .chain(
            folder
                .dirs()
                .flat_map(|inner| embedded(prefix, inner, wanted)),
        )
        .collect()
}
