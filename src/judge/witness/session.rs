//! The list of sessions: each is on it, has a name, and is not running once its turn has ended.

use super::comparisons::{Comparisons, Lag, Mismatch};
use crate::input::witness::WitnessCheck::{SessionEnded, SessionListed, SessionName};
use crate::transcript::witness::rows::{Body, Record, Row, Session};
use crate::transcript::witness::{StoredSession, Streams};

pub fn compare(comparisons: &mut Comparisons, streams: &Streams, id: &str, stored: &StoredSession) {
    let Some(rows) = comparisons.rows::<Session>(SessionListed, &stored.listed) else {
        return;
    };
    let own = streams.in_session(id);
    let at = own[own.len() - 1].at;
    let [session] = &rows[..] else {
        let listing = |seen| Mismatch::new("the session on the list once", seen);
        let mismatch = match rows.len() {
            0 => listing("not listed").or_lag(Lag::Row),
            _ => listing("listed more than once"),
        };
        return comparisons.stop_at(SessionListed, mismatch.at(at).with_detail(id));
    };
    comparisons.made(SessionListed, None);

    let mut prompts = own.iter().filter_map(|it| it.invoke.prompt.as_deref());
    match prompts.find(|it| !it.trim().is_empty()) {
        Some(prompt) => comparisons.made(
            SessionName,
            unnamed(session, prompt).map(|it| it.at(own[0].at)),
        ),
        None => comparisons.does_not_apply(SessionName, "files alone give nothing to name it by"),
    }

    if streams.go_on_unseen && !is_recorded_as_over(stored) {
        comparisons.does_not_apply(SessionEnded, "the journey may have left a turn running");
    } else {
        comparisons.made(SessionEnded, running(session).map(|it| it.at(at)));
    }
}

fn unnamed(session: &Session, prompt: &str) -> Option<Mismatch> {
    if session.name.is_some_and(|name| !name.trim().is_empty()) {
        return None;
    }
    let mismatch = Mismatch::new("a name", "no name");
    Some(mismatch.between(prompt, session.row).or_lag(Lag::Row))
}

fn running(session: &Session) -> Option<Mismatch> {
    let seen = match session.is_running {
        Some(false) => return None,
        Some(true) => "still running",
        None => "no word on whether it runs",
    };
    let mismatch = Mismatch::new("a session that is not running", seen).or_lag(Lag::Row);
    Some(mismatch.between("the turn has ended", &session.row["flags"]))
}

fn is_recorded_as_over(stored: &StoredSession) -> bool {
    let rows = stored.records.iter().flatten().flatten();
    let mut bodies = rows.flat_map(Record::read).map(|record| record.body);
    let last = bodies.rfind(|body| !matches!(body, Body::Other));
    matches!(last, Some(Body::Done { .. }))
}
