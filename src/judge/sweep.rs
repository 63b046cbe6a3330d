//! What was written reads back by each route of a sweep, and none shows it to another project.

use std::collections::BTreeMap;

use serde_json::json;

use super::examiner::Examiner;
use super::responses::obstructed;
use super::{Finding, Resolution};
use crate::input::checks::Planned;
use crate::input::journey::Sweep;
use crate::transcript::{Exchange, Sent};

impl Examiner<'_> {
    pub fn sweep(&self, check: &Planned, act: usize, sweep: &Sweep) -> Resolution {
        let Some(last) = self.evidence.requests.get(&act) else {
            return self.never_played();
        };
        let conversation = self.evidence.conversation;
        let mut own = sweep.ids_with(&last.values);
        own.insert("nonce".into(), conversation.nonce.clone());

        let mut findings = Vec::new();
        // For each route that gives the journey's rows: its first call, and whether any gave one.
        let mut routes = BTreeMap::new();
        for (at, exchange) in conversation.exchanges.iter().enumerate() {
            let Some(swept) = exchange.swept() else {
                continue;
            };
            let response = &exchange.response;
            if let Some(finding) = obstructed(check, "an answer", response) {
                findings.push(finding.at(at));
            } else if response.broke.is_some() || response.status >= Some(500) {
                let seen = format!("{} from {swept}", response.outcome());
                let finding = Finding::broken(check, "an answer or a refusal", seen);
                findings.push(finding.with_detail(&response.message()).at(at));
            } else if exchange.is_in_second_project() {
                if let Some(name) = first_not_asked_for(&own, exchange) {
                    let seen = format!("the {name} from {swept}");
                    let expected = "nothing of the first project for the second's key";
                    findings.push(Finding::broken(check, expected, seen).at(at));
                }
            } else if !swept.finds.is_empty() {
                let (_, has_found) = routes.entry(&swept.route).or_insert((at, false));
                *has_found |= swept.is_found_in(response);
            }
        }
        if routes.is_empty() && findings.is_empty() {
            let seen = "no route whose answer is named after one of these ids";
            return Finding::broken(check, "something to read back", seen).into();
        }
        for (route, (at, has_found)) in routes {
            if !has_found {
                let finding =
                    Finding::broken(check, "what was written", format!("none from {route}"));
                let answer = conversation.exchanges[at].response.summary();
                findings.push(finding.with_detail(&answer).at(at));
            }
        }
        Resolution::of(findings)
    }
}

/// The name of one of `ids` that the answer shows. A refusal may repeat what it was asked for.
fn first_not_asked_for<'a>(
    ids: &'a BTreeMap<String, String>,
    exchange: &Exchange,
) -> Option<&'a String> {
    let Sent::Request { path, body, .. } = &exchange.sent else {
        return None;
    };
    let (asked, mut answer) = (
        json!([path, body]).to_string(),
        exchange.response.body.to_string(),
    );
    for (_, id) in ids
        .iter()
        .filter(|(name, id)| *name != "nonce" && asked.contains(*id))
    {
        answer = answer.replace(id, "");
    }
    let (name, _) = ids.iter().find(|(_, id)| answer.contains(*id))?;
    Some(name)
}
