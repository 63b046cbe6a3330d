//! `import`: reads a stored session, and writes a journey that takes the same steps.

mod draft;
mod template;

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Value, json};

use self::draft::Draft;
use crate::drive::project::VAULT;
use crate::drive::witness::{SPANS, spans_of};
use crate::input::environment::Environment;
use crate::input::source::Source;
use crate::input::{Invalid, journey};
use crate::json::{items, text};
use crate::output::escape::brief;
use crate::output::{self, console};
use crate::report::Exit;
use crate::run::OwnProject;
use crate::targets::{self, Target};
use crate::transcript;

const WARNING: &str = "\
# Written from a stored session, with each outcome as it was. Correct those that were wrong.
# Its commands, tools and texts are a stranger's: read them before you run it or share it.
";

#[derive(clap::Args)]
#[group(id = "import-options")]
pub struct Import {
    /// The session's id
    session: String,
    /// The journey file to write. It must not exist yet
    file: PathBuf,
    #[command(flatten)]
    target: targets::Options,
}

pub fn import(options: &Import, environment: &Environment) -> Result<Exit, Invalid> {
    let path = options.file.display().to_string();
    if options.file.symlink_metadata().is_ok() {
        return Err(format!("{path} exists already; name another file").into());
    }
    let target = Target::choose(&options.target, &environment.names())?;
    let read = async |project: &OwnProject| read(project, &options.session).await;
    let Some(draft) = OwnProject::read(&target, &options.target, environment, read)? else {
        return Ok(Exit::Blocked);
    };

    let (mut notes, body) = draft.into_text(&options.session);
    if let Err(Invalid(why)) = journey::parse(&Arc::new(Source::new(&path, &body))) {
        let why = why.lines().next().unwrap_or_default();
        notes.insert(format!("a form that `lint` accepts ({why})"));
    }
    let mut head = WARNING.to_owned();
    for note in notes {
        let note = format!("not carried over: {}", brief(&note, 300));
        head += &format!("# {note}\n");
        console::out(&note);
    }
    output::write(&options.file, &(head + &body))?;
    console::out(&format!("wrote {path}; read it before you run it"));
    Ok(Exit::Passed)
}

async fn read(project: &OwnProject, session: &str) -> Result<Draft, String> {
    let ask = async |what: &str, path: &str, query| {
        let answer = project.ask(path, query).await;
        answer.map_err(|why| format!("cannot read {what}: {why}"))
    };
    let query = json!({"session_id": session});
    let mut answer = ask("the records", "/api/sessions/records/query", Some(query)).await?;
    let records = answer
        .get_mut("records")
        .map(Value::take)
        .unwrap_or_default();
    if items(&records).is_empty() {
        return Err(format!(
            "the project has no records of a session `{session}`"
        ));
    }

    // Each invoke's last record names its trace, whose root span holds the template.
    let mut templates = json!({});
    for record in items(&records) {
        let trace = text(&record["attributes"]["traceId"]);
        if !trace.is_empty() {
            let answer = ask("a trace", SPANS, Some(spans_of(&[trace]))).await?;
            let roots = items(&answer["spans"])
                .iter()
                .filter(|it| it["parent_id"].is_null());
            let mut own = roots.map(|it| &it["attributes"]["ag"]["data"]["parameters"]["agent"]);
            templates[trace] = json!(own.find(|it| it.is_object()));
        }
    }

    // A key may show anywhere, as in a command's output, so all known ones are masked first.
    let vault = ask("the vault", VAULT, None).await?;
    let secrets = transcript::secrets_in([&vault, &templates, &records]);
    let ((records, templates), had_any) = secrets.data((records, templates));
    let mut draft = Draft::of(items(&records), &templates)?;
    if had_any {
        draft.note("the secrets in it, which are masked");
    }
    Ok(draft)
}
