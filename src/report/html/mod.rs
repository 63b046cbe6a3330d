//! One self-contained page, from `assets/report.html` and `trial.html`. It has no script, and its
//! policy lets it load nothing.

mod grids;
mod trials;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, Value, context, escape_formatter};

use self::trials::Trials;
use super::{Folder, Report};
use crate::output::{escape, secrets};

const TEMPLATE: &str = include_str!("../../../assets/report.html");
const TRIAL_TEMPLATE: &str = include_str!("../../../assets/trial.html");
const STYLE: &str = include_str!("../../../assets/report.css");
const TRIALS_GO_HERE: &str = "<!-- trials -->";

/// `folder` has the transcripts, whose traffic is shown for the trials that did not pass.
pub fn render(report: &Report, folder: &Folder) -> String {
    let engine = engine();
    let values = context! {
        style => Value::from_safe_string(STYLE.into()),
        version => env!("CARGO_PKG_VERSION"),
        verdict => report.verdict().to_string(),
        target => &*report.target,
        tally => report.tally(),
        started => &*report.started,
        seconds => format!("{:.1}", report.millis as f64 / 1000.0),
        remarks => report.remarks(),
        sections => Serde(report.all_sections()),
        known => Serde(report.known_section()),
        grid => Serde(grids::journeys(report)),
        decisions => Serde(grids::decisions(report)),
    };
    // A name that ends in `.html` turns the escaping of markup on.
    let rendered = engine.render_named_str("report.html", TEMPLATE, values);
    let frame = rendered.expect("the template fits the page");

    // The trials go one at a time and straight onto the page, since they are nearly all of it, and
    // take several times their size as the engine's values.
    let template = engine.template_from_named_str("trial.html", TRIAL_TEMPLATE);
    let template = template.expect("the template is valid");
    let mut trials = Trials::new(report, folder);
    let (causes, others) = trials.in_order();
    let mut page = String::new();
    let parts = frame.split(TRIALS_GO_HERE);
    for (part, following) in parts.zip([causes, others, Vec::new()]) {
        page += part;
        for trial in following {
            let rendered = template.render(context! { trial => trials.view(trial) });
            page += &rendered.expect("the template fits the trial");
            page.push('\n');
        }
    }
    page
}

fn engine() -> Environment<'static> {
    let mut engine = Environment::new();
    let syntax = SyntaxConfig::builder()
        .trim_blocks(true)
        .lstrip_blocks(true)
        .build();
    engine.set_syntax(syntax.expect("the syntax is the default one"));
    engine.set_undefined_behavior(minijinja::UndefinedBehavior::Strict);
    // Secrets go before the text is escaped, which could change their spelling.
    engine.set_formatter(|output, state, value| match value.as_str() {
        Some(text) if !value.is_safe() => {
            let plain = escape::controls(&secrets::redact(text));
            escape_formatter(output, state, &plain.into())
        }
        _ => escape_formatter(output, state, value),
    });
    engine
}
