//! The list of sessions: each is on it, has a name, and is not running once its turn has ended.

use super::testimony::{Mismatch, Testimony};
use crate::input::witness::WitnessCheck::{SessionEnded, SessionListed, SessionName};
use crate::json::text;
use crate::judge::Resolution;
use crate::transcript::witness::{StoredSession, Streams};

pub fn hear(testimony: &mut Testimony, streams: &Streams, id: &str, session: &StoredSession) {
    let Some(rows) = testimony.read(SessionListed, &session.listed) else {
        return;
    };
    let own = streams.in_session(id);
    let at = own[own.len() - 1].at;
    let listing = |seen| Mismatch::new(SessionListed, "the session on the list once", seen).at(at);
    let row = match &rows[..] {
        [row] => row,
        [] => return testimony.stop_at(listing("not listed").with_detail(id).or_lag()),
        _ => return testimony.stop_at(listing("listed more than once").with_detail(id)),
    };

    // A message of files alone gives nothing to name it by.
    let mut prompts = own.iter().filter_map(|it| it.invoke.prompt.as_deref());
    if let Some(prompt) = prompts.find(|it| !it.trim().is_empty())
        && text(&row["name"]).trim().is_empty()
    {
        let mismatch = Mismatch::new(SessionName, "a name", "no name").at(own[0].at);
        testimony.add(mismatch.between(prompt, &row.to_string()).or_lag());
    }

    let records = session.records.iter().flatten().flatten();
    let is_recorded_as_over = records.last().is_some_and(|it| it["record_type"] == "done");
    if streams.go_on_unseen && !is_recorded_as_over {
        let why = Resolution::not_applicable("the journey may have left a turn running");
        testimony.unmade.insert(SessionEnded, why);
    } else if row["flags"]["is_running"] != false {
        let seen = match row["flags"]["is_running"].as_bool() {
            Some(_) => "still running",
            None => "no word on whether it runs",
        };
        let mismatch = Mismatch::new(SessionEnded, "a session that is not running", seen).at(at);
        testimony.add(
            mismatch
                .between("the turn has ended", &row.to_string())
                .or_lag(),
        );
    }
}
