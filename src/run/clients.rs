//! Gives each journey a trial for each client that it, or the run, asks for.

use std::sync::Arc;

use crate::input::Invalid;
use crate::input::journey::{self, Client, Journey};

/// `asked` is `--client`. It does not move a journey that names one client.
pub fn expand(
    journeys: &[Arc<Journey>],
    asked: Option<Client>,
) -> Result<Vec<Arc<Journey>>, Invalid> {
    let mut expanded = Vec::new();
    for cases in journeys.chunk_by(|one, next| Arc::ptr_eq(&one.source, &next.source)) {
        let mut twinned = Vec::new();
        for journey in cases {
            let (keeps_its_own, gets_a_twin) = match (journey.client, asked.or(journey.client)) {
                (Some(Client::History | Client::Web), _) => (true, false),
                _ if journey.turns().next().is_none() => (true, false),
                (_, None | Some(Client::History)) => (true, false),
                (_, Some(Client::Web)) => (false, true),
                (_, Some(Client::Both)) => (true, true),
            };
            if keeps_its_own {
                expanded.push(journey.clone());
            }
            if gets_a_twin {
                twinned.push(&journey.case);
            }
        }
        if twinned.is_empty() {
            continue;
        }
        for copy in journey::parse(&cases[0].source)? {
            if !twinned.contains(&&copy.case) {
                continue;
            }
            let twin = copy.into_web_twin();
            if cases.iter().any(|other| other.case == twin.case) {
                let (path, id) = (&twin.source.path, twin.id());
                return Err(
                    format!("{path}: `{id}` names the web app's trial; rename the case").into(),
                );
            }
            expanded.push(Arc::new(twin));
        }
    }
    Ok(expanded)
}
