//! The views beside the stream: what the model was offered, and the `/run` payload.

use serde_json::{Map, Value};

use super::conversation::{Examiner, Played};
use super::findings::State;
use crate::input::journey::{Ending, Subject};
use crate::input::needs::Need;
use crate::json::{self, items};
use crate::transcript::template::{DEFAULT_POLICY, Template};

impl Examiner<'_> {
    pub fn wire(&mut self, played: &Played) {
        self.sheet.point_at(Some(played.exchanges[0].0), None);
        self.offered(played);
        for (at, exchange) in played
            .exchanges
            .iter()
            .filter(|(_, it)| it.response.is_stream())
        {
            if let Some(invoke) = exchange
                .invoke()
                .filter(|_| self.criteria.has.contains(&Need::RunHop))
            {
                self.sheet.point_at(Some(*at), None);
                match &invoke.run {
                    Some(Ok(run)) => self.run(played, Template(&invoke.agent), run),
                    _ if played.cut_short => {}
                    missing => {
                        let why = missing.clone().and_then(Result::err).unwrap_or_default();
                        let check = self.sheet.check("tap", played.turn.line);
                        check.ends(State::Blocked, "the /run payload", why, "");
                    }
                }
            }
        }
        if !played.cut_short {
            self.stated_checks(played);
        }
    }

    /// Every report of the scripted model must list each tool once, and no other.
    fn offered(&mut self, played: &Played) {
        let turn = played.turn;
        let templates = played
            .exchanges
            .iter()
            .filter_map(|(_, it)| Some(Template(&it.invoke()?.agent)));
        let fails = turn.mishap.is_some() || matches!(turn.ending, Ending::Error(_));
        let silent = fails && turn.calls.is_empty();
        let may_be_silent = silent || played.cut_short || matches!(turn.ending, Ending::Any);
        let reports: Vec<_> = played
            .notes
            .iter()
            .filter(|note| note.sent.is_object())
            .collect();
        if !self.is_scripted()
            || !templates.clone().all(Template::is_pi)
            || (reports.is_empty() && may_be_silent)
        {
            return;
        }

        // A report cannot be tied to one of a turn's templates, so it must fit any one of them.
        let misfit = |offered: &[&str], template: Template| {
            let mut wanted = self.builtins();
            let mut all_named = true;
            for tool in template.custom_tools() {
                let named = matches!(json::text(&tool["type"]), "client" | "code");
                wanted.extend(tool["name"].as_str().filter(|_| named));
                all_named &= named;
            }
            let counted = offered
                .iter()
                .filter(|name| all_named || wanted.contains(name));
            differences(&wanted, &counted.copied().collect::<Vec<_>>())
        };
        let fault = match reports.is_empty() {
            true => Some("no report from the scripted model".to_owned()),
            false => reports.iter().find_map(|report| {
                let offered = names(&report.sent["tools"]);
                let misfits: Option<Vec<_>> =
                    templates.clone().map(|it| misfit(&offered, it)).collect();
                misfits?.pop()
            }),
        };
        let expected = format!("each offered once: {}", self.builtins().join(", "));
        self.sheet
            .check(turn.id("offered"), turn.line)
            .unless(fault, expected);
    }

    fn run(&mut self, played: &Played, template: Template, run: &Value) {
        let turn = played.turn;
        self.views.add_run(run, &self.values);
        let wanted = if template.is_pi() {
            self.builtins()
        } else {
            Vec::new()
        };
        let fault = differences(&wanted, &names(&run["tools"]));
        let expected = format!("tools [{}] in /run", wanted.join(", "));
        self.sheet
            .check(turn.id("run.tools"), turn.line)
            .unless(fault, expected);

        let permissions = &run["permissions"];
        let policy = permissions["default"].as_str().unwrap_or(DEFAULT_POLICY);
        let rules = items(&permissions["rules"]).iter();
        let seen = spell(
            policy,
            rules.map(|it| (json::text(&it["permission"]), json::text(&it["pattern"]))),
        );
        // Rules for MCP tools travel with their server, not in this list.
        let wanted = template
            .rules()
            .filter(|(_, pattern)| !pattern.starts_with("mcp__"));
        let wanted = spell(template.policy(), wanted);
        let fault = differences(&wanted, &seen).map(|fault| self.values.unfill(&fault));
        let expected = format!("{} in /run", wanted.join(", "));
        self.sheet
            .check(turn.id("run.permissions"), turn.line)
            .unless(fault, expected);
    }

    fn stated_checks(&mut self, played: &Played) {
        let first_run = played.exchanges[0]
            .1
            .invoke()
            .and_then(|invoke| invoke.run.as_ref());
        for (subject, expectation) in &played.turn.checks {
            let document = match subject {
                Subject::Reply => played.reply.as_str().into(),
                Subject::Sent => played
                    .notes
                    .last()
                    .map(|note| note.sent.clone())
                    .unwrap_or_default(),
                Subject::Run => first_run.cloned().and_then(Result::ok).unwrap_or_default(),
                Subject::Frames => frames_by_type(played),
            };
            let state = match subject {
                Subject::Reply if !self.is_scripted() => State::Inconclusive,
                Subject::Run if document.is_null() => State::Blocked,
                _ => State::Broken,
            };
            self.sheet.point_at(Some(played.last().0), None);
            self.expect(expectation, &document, state);
        }
    }

    fn builtins(&self) -> Vec<&str> {
        self.criteria
            .golden
            .builtins
            .iter()
            .map(|tool| tool.name.as_str())
            .collect()
    }
}

fn names(list: &Value) -> Vec<&str> {
    items(list).iter().map(json::text).collect()
}

/// A rule that is written twice means no more than one, so a release may drop the repeat.
fn spell<'a, 'b>(policy: &str, rules: impl Iterator<Item = (&'a str, &'b str)>) -> Vec<String> {
    let mut spelled: Vec<_> = rules
        .map(|(list, pattern)| format!("{list} {pattern}"))
        .collect();
    spelled.sort();
    spelled.dedup();
    spelled.insert(0, format!("policy {policy}"));
    spelled
}

/// How `seen` departs from holding each of `wanted` exactly once.
fn differences<T: AsRef<str> + PartialEq>(wanted: &[T], seen: &[T]) -> Option<String> {
    let times = |name: &T| seen.iter().filter(|own| *own == name).count();
    let groups: [(&str, Vec<&T>); 3] = [
        (
            "missing",
            wanted.iter().filter(|name| times(name) == 0).collect(),
        ),
        (
            "repeated",
            wanted.iter().filter(|name| times(name) > 1).collect(),
        ),
        (
            "unexpected",
            seen.iter().filter(|name| !wanted.contains(name)).collect(),
        ),
    ];
    let parts = groups
        .iter()
        .filter(|(_, names)| !names.is_empty())
        .map(|(label, names)| {
            format!(
                "{label} {}",
                names
                    .iter()
                    .map(AsRef::as_ref)
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        });
    Some(parts.collect::<Vec<_>>().join("; ")).filter(|all| !all.is_empty())
}

fn frames_by_type(played: &Played) -> Value {
    let mut by_type = Map::new();
    let frames = played
        .exchanges
        .iter()
        .flat_map(|(_, exchange)| &exchange.response.frames);
    for frame in frames.filter(|frame| frame.is_object()) {
        let list = by_type
            .entry(json::text(&frame["type"]))
            .or_insert(Value::Array(Vec::new()));
        list.as_array_mut()
            .into_iter()
            .for_each(|list| list.push(frame.clone()));
    }
    by_type.into()
}
