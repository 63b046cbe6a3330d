//! The views beside the stream: what the model was offered, and the `/run` payload.

use serde_json::Value;

use super::evidence::TurnEvidence;
use super::examiner::Examiner;
use super::{Finding, Resolution};
use crate::input::checks::{CheckId, Planned};
use crate::input::journey::Ending;
use crate::input::needs::Need;
use crate::json::{self, items};
use crate::servers::tap::NOT_TAPPED;
use crate::transcript::Exchange;
use crate::transcript::template::{DEFAULT_POLICY, Template};

/// What a check on `/run` comes to on a target with no tap.
pub fn no_tap() -> Resolution {
    Resolution::not_observable("/run", Some(Need::RunHop))
}

/// What it comes to for an invoke that went straight to its runner.
pub fn passed_by() -> Resolution {
    let what = "the /run of later invokes, which passed the tap by";
    Resolution::not_observable(what, Some(Need::RunHop))
}

impl Examiner<'_> {
    /// Every report of the scripted model must list each tool once, and no other.
    pub fn offered(&self, check: &Planned, turn: &TurnEvidence) -> Resolution {
        let templates = turn.templates();
        if !templates.iter().all(|template| template.is_pi()) {
            return Resolution::not_applicable("the golden table is Pi's");
        }
        if !self.evidence.is_scripted() {
            return self.golden_by_behaviour(check, turn);
        }
        let expected = format!("each offered once: {}", self.builtins().join(", "));
        let broken = |seen| Finding::broken(check, &expected, seen).at(turn.first().0);

        let reports: Vec<_> = turn.notes.iter().filter(|it| it.sent.is_object()).collect();
        if reports.is_empty() {
            if let Some(cause) = self.cut_short_by(turn) {
                return Resolution::NotReached(cause);
            }
            if may_end_before_the_model_answers(turn) {
                return Resolution::not_applicable("the turn ends before the model answers");
            }
            return broken("no report from the scripted model".to_owned()).into();
        }
        for report in reports {
            // A report cannot be tied to one of a turn's templates, so it must fit any one of them.
            let offered = names(&report.sent["tools"]);
            let misfits = templates.iter().map(|it| self.misfit(&offered, *it));
            if let Some(mut misfits) = misfits.collect::<Option<Vec<_>>>()
                && let Some(seen) = misfits.pop()
            {
                return broken(seen).into();
            }
        }
        Resolution::Held
    }

    /// How `offered` departs from the built-ins and the template's own tools.
    fn misfit(&self, offered: &[&str], template: Template) -> Option<String> {
        let mut offered = offered.to_vec();
        if !items(&template.0["mcps"]).is_empty() {
            offered.retain(|name| !name.starts_with("mcp__"));
        }
        let mut wanted = self.builtins();
        let (mut knows_all_names, mut unnamed) = (true, 0);
        for tool in template.custom_tools() {
            let kind = json::text(&tool["type"]);
            if matches!(kind, "client" | "code") {
                wanted.extend(tool["name"].as_str());
                continue;
            }
            knows_all_names = false;
            if matches!(kind, "reference" | "platform") {
                unnamed += 1;
            }
        }
        if knows_all_names {
            return differences(&wanted, &offered);
        }
        // Agenta names the tools of the other kinds, but these two must add one each.
        let (named, others): (Vec<_>, Vec<_>) = offered.iter().partition(|it| wanted.contains(it));
        differences(&wanted, &named).or_else(|| {
            let count = others.len();
            (count < unnamed)
                .then(|| format!("only {count} of the template's {unnamed} other tools"))
        })
    }

    pub fn has_a_tap(&self) -> bool {
        self.evidence.criteria.has.contains(&Need::RunHop)
    }

    /// From v0.122.11 the service may post a session's later invokes to the runner's own address.
    /// A session's first has no such address yet, so a tap that misses that one is set up wrongly.
    pub fn passed_the_tap_by(&self, at: usize) -> bool {
        let exchanges = &self.evidence.conversation.exchanges;
        let Some(invoke) = exchanges[at].invoke() else {
            return false;
        };
        let mut earlier = exchanges[..at].iter().filter_map(Exchange::invoke);
        matches!(&invoke.run, Some(Err(why)) if why == NOT_TAPPED)
            && earlier.any(|it| it.session == invoke.session && matches!(it.run, Some(Ok(_))))
    }

    /// The tap must have a payload for each invoke that ran its course.
    pub fn tap(&self, check: &Planned) -> Resolution {
        if !self.has_a_tap() {
            return no_tap();
        }
        let (mut findings, mut was_passed_by) = (Vec::new(), false);
        for turn in self.evidence.turns.values() {
            let is_refused = matches!(turn.turn.ending, Ending::Refused(..));
            if is_refused || turn.is_rightly_refused() || self.cut_short_by(turn).is_some() {
                continue;
            }
            for (at, exchange) in &turn.exchanges {
                if self.passed_the_tap_by(*at) {
                    was_passed_by = true;
                    continue;
                }
                let why = match exchange.invoke().map(|invoke| &invoke.run) {
                    None | Some(Some(Ok(_))) => continue,
                    Some(Some(Err(why))) => why,
                    Some(None) => "none was collected",
                };
                findings.push(Finding::blocked(check, "the /run payload", why).at(*at));
            }
        }
        if was_passed_by && findings.is_empty() {
            return passed_by();
        }
        Resolution::of(findings)
    }

    pub fn run_tools(&self, check: &Planned, turn: &TurnEvidence) -> Resolution {
        self.each_run(turn, |template, run| {
            let mut wanted = Vec::new();
            if template.is_pi() {
                wanted = self.builtins();
            }
            let seen = differences(&wanted, &names(&run["tools"]))?;
            let expected = format!("tools [{}] in /run", wanted.join(", "));
            Some(Finding::broken(check, expected, seen))
        })
    }

    pub fn run_permissions(&self, check: &Planned, turn: &TurnEvidence) -> Resolution {
        self.each_run(turn, |template, run| {
            let permissions = &run["permissions"];
            let policy = permissions["default"].as_str().unwrap_or(DEFAULT_POLICY);
            let rules = items(&permissions["rules"]).iter();
            let rules = rules.map(|it| (json::text(&it["permission"]), json::text(&it["pattern"])));
            let sent = spell(policy, rules);
            // Rules for MCP tools travel with their server, not in this list.
            let rules = template.rules().filter(|(_, it)| !it.starts_with("mcp__"));
            let wanted = spell(template.policy(), rules);
            let seen = turn.values.unfill(&differences(&wanted, &sent)?);
            let expected = format!("{} in /run", wanted.join(", "));
            Some(Finding::broken(check, expected, seen))
        })
    }

    /// A second call of the runner would run the turn's tools again.
    pub fn run_once(&self, check: &Planned, turn: &TurnEvidence) -> Resolution {
        if !self.has_a_tap() {
            return no_tap();
        }
        let (mut findings, mut is_counted) = (Vec::new(), false);
        for (at, exchange) in &turn.exchanges {
            let Some(further) = exchange.invoke().and_then(|it| it.further_runs.as_ref()) else {
                continue;
            };
            is_counted = true;
            if !further.is_empty() {
                let seen = format!("{} calls", further.len() + 1);
                findings.push(Finding::broken(check, "one /run for each invoke", seen).at(*at));
            }
        }
        if !is_counted {
            return Resolution::not_applicable("the calls of the runner were not counted");
        }
        Resolution::of(findings)
    }

    fn each_run(
        &self,
        turn: &TurnEvidence,
        examine: impl Fn(Template, &Value) -> Option<Finding>,
    ) -> Resolution {
        if !self.has_a_tap() {
            return no_tap();
        }
        let runs = turn.runs();
        if runs.is_empty() && self.passed_the_tap_by(turn.first().0) {
            return passed_by();
        }
        if runs.is_empty() {
            return Resolution::NotReached(self.cut_short_by(turn).unwrap_or(CheckId::Tap));
        }
        let found = |(at, template, run)| Some(examine(template, run)?.at(at));
        Resolution::of(runs.into_iter().filter_map(found))
    }

    fn builtins(&self) -> Vec<&str> {
        let builtins = &self.evidence.criteria.golden.builtins;
        builtins.iter().map(|tool| tool.name.as_str()).collect()
    }
}

fn may_end_before_the_model_answers(turn: &TurnEvidence) -> bool {
    let turn = turn.turn;
    let fails = turn.mishap.is_some() || matches!(turn.ending, Ending::Error(_));
    matches!(turn.ending, Ending::Any) || (fails && turn.calls.is_empty())
}

fn names(list: &Value) -> Vec<&str> {
    items(list).iter().map(json::text).collect()
}

/// A rule that is written twice means no more than one, so a release may drop the repeat.
fn spell<'a, 'b>(policy: &str, rules: impl Iterator<Item = (&'a str, &'b str)>) -> Vec<String> {
    let mut spelled: Vec<_> = rules.map(|(list, it)| format!("{list} {it}")).collect();
    spelled.sort();
    spelled.dedup();
    spelled.insert(0, format!("policy {policy}"));
    spelled
}

/// How `seen` departs from holding each of `wanted` exactly once.
fn differences<T: AsRef<str> + PartialEq>(wanted: &[T], seen: &[T]) -> Option<String> {
    let times = |name: &T| seen.iter().filter(|own| *own == name).count();
    let missing: Vec<_> = wanted.iter().filter(|it| times(it) == 0).collect();
    let repeated = wanted.iter().filter(|it| times(it) > 1).collect();
    let unexpected = seen.iter().filter(|it| !wanted.contains(it)).collect();
    let mut parts = Vec::new();
    for (label, names) in [
        ("missing", missing),
        ("repeated", repeated),
        ("unexpected", unexpected),
    ] {
        let names: Vec<_> = names.into_iter().map(T::as_ref).collect();
        if !names.is_empty() {
            parts.push(format!("{label} {}", names.join(", ")));
        }
    }
    (!parts.is_empty()).then(|| parts.join("; "))
}
