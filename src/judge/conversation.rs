//! Walks one conversation beside its journey.

use serde_json::Value;

use super::findings::{Sheet, State};
use super::stream;
use super::views::Views;
use crate::input::journey::matcher::Status;
use crate::input::journey::placeholders::Values;
use crate::input::journey::{Act, Ending, Expectation, Journey, Request, Turn};
use crate::json;
use crate::script::note::{self, Note};
use crate::transcript::calls::Ledger;
use crate::transcript::{Conversation, Criteria, Exchange, Response};

pub struct Examiner<'a> {
    pub criteria: &'a Criteria,
    pub conversation: &'a Conversation,
    pub ledger: &'a Ledger<'a>,
    pub values: Values,
    pub sheet: &'a mut Sheet,
    pub views: Views,
    /// A real model has departed from the steps, so a wrong output may be its own doing.
    pub strayed: bool,
}

/// A turn with the invokes that it took.
pub struct Played<'a> {
    pub turn: &'a Turn,
    pub act: usize,
    /// Never empty. Each comes with its index in the conversation.
    pub exchanges: Vec<(usize, &'a Exchange)>,
    pub notes: Vec<Note>,
    /// The turn's text without the notes.
    pub reply: String,
    /// A finding already says why the turn stopped early, so what is missing needs no other.
    pub cut_short: bool,
}

impl<'a> Played<'a> {
    pub fn last(&self) -> (usize, &'a Response) {
        let (at, exchange) = self.exchanges[self.exchanges.len() - 1];
        (at, &exchange.response)
    }
}

impl<'a> Examiner<'a> {
    pub fn examine(
        journey: &Journey,
        criteria: &Criteria,
        conversation: &Conversation,
        sheet: &mut Sheet,
    ) -> Views {
        let earlier_findings = sheet.findings.len();
        let mut examiner = Examiner {
            criteria,
            conversation,
            ledger: &Ledger::read(&conversation.exchanges),
            values: Values::with_nonce(&conversation.nonce),
            sheet,
            views: Views::default(),
            strayed: false,
        };
        for (index, act) in journey.acts.iter().enumerate() {
            let all = conversation.exchanges.iter().enumerate();
            let exchanges: Vec<_> = all.filter(|(_, exchange)| exchange.act == index).collect();
            let Some(&(at, first)) = exchanges.first() else {
                if examiner.sheet.findings.len() == earlier_findings {
                    let check = examiner.sheet.check("transcript", journey.name_line);
                    check.ends(
                        State::Blocked,
                        "every step",
                        "a transcript that ends early",
                        "",
                    );
                }
                break;
            };
            examiner.values.0.extend(first.kept.clone());
            examiner.sheet.point_at(Some(at), None);
            match act {
                Act::Request(request) => examiner.request(request, first),
                Act::Turn(turn) => examiner.turn(turn, index, exchanges),
            }
        }
        examiner.views
    }

    pub fn is_scripted(&self) -> bool {
        self.criteria.cell.is_scripted()
    }

    fn request(&mut self, request: &Request, exchange: &Exchange) {
        let (id, response) = (&request.status_id, &exchange.response);
        if !self.status(id, request.line, &request.status, response) {
            return;
        }
        for (_, pointer) in request
            .keep
            .iter()
            .filter(|(it, _)| !exchange.kept.contains_key(*it))
        {
            let check = self.sheet.check(id, request.line);
            check.breaks(
                format!("a value at {pointer}"),
                "none",
                &response.body.to_string(),
            );
        }
        for check in &request.checks {
            self.expect(check, &response.body, State::Broken);
        }
    }

    fn turn(&mut self, turn: &'a Turn, act: usize, exchanges: Vec<(usize, &'a Exchange)>) {
        self.views.open_turn(turn.number);
        if let Ending::Refused(place, status, message) = &turn.ending {
            let response = &exchanges[0].1.response;
            self.views.end_turn("refused");
            let refused = self.status(&place.id("refused"), place.line, status, response);
            // The words are checked under a wrong status too, so excusing one hides no other.
            let in_words =
                refused || (response.status >= Some(400) && response.obstacle().is_none());
            if let Some(message) = message.as_ref().filter(|_| in_words) {
                self.expect(message, &response.message().into(), State::Broken);
            }
            return;
        }

        let text: String = exchanges.iter().map(|(_, it)| it.response.text()).collect();
        let (notes, reply) = if self.is_scripted() {
            note::split(&text)
        } else {
            (Vec::new(), text)
        };
        let mut played = Played {
            turn,
            act,
            exchanges,
            notes,
            reply,
            cut_short: false,
        };
        for index in 0..played.exchanges.len() {
            played.cut_short |= !self.is_sound(turn, played.exchanges[index]);
        }
        played.cut_short =
            played.cut_short || !self.speaks_our_version(&played) || !self.ending(&played);
        self.calls(&played);
        self.wire(&played);
    }

    /// Whether an invoke was answered with a well-formed stream.
    fn is_sound(&mut self, turn: &Turn, (at, exchange): (usize, &Exchange)) -> bool {
        let response = &exchange.response;
        self.sheet.point_at(Some(at), None);
        let lacks_key = response.status == Some(422) && response.message().contains("credential");
        let check = self.sheet.check(turn.id("status"), turn.line);
        if let Some(obstacle) = response.obstacle() {
            let state = if obstacle.passing {
                State::Inconclusive
            } else {
                State::Blocked
            };
            check.ends(state, "a stream", obstacle.message, "");
            return false;
        } else if lacks_key && !self.criteria.cell.is_scripted() {
            check.ends(State::Blocked, "a stream", response.summary(), "");
            return false;
        } else if response.status != Some(200) {
            check.breaks("a stream", response.outcome(), &response.message());
            return false;
        }
        check.holds();

        let fault = stream::fault(response, self.ledger, at);
        let check = self.sheet.check(turn.id("stream"), turn.line);
        match &fault {
            Some((seen, detail)) => check.breaks("a well-formed stream", seen, detail),
            None => check.holds(),
        }
        fault.is_none()
    }

    fn status(&mut self, id: &str, line: u32, expected: &Status, response: &Response) -> bool {
        let check = self.sheet.check(id, line);
        let whole = response.status.filter(|_| response.broke.is_none());
        // A class such as 4xx must not be met by a rate limit or a bad key.
        let obstacle = response
            .obstacle()
            .filter(|_| !whole.is_some_and(|it| expected.names(it)));
        match obstacle {
            Some(obstacle) => {
                let state = if obstacle.passing {
                    State::Inconclusive
                } else {
                    State::Blocked
                };
                check.ends(state, expected, obstacle.message, "");
            }
            None if whole.is_some_and(|status| expected.allows(status)) => {
                check.holds();
                return true;
            }
            None => check.breaks(expected, response.outcome(), &response.message()),
        }
        false
    }

    /// Checks the part of `document` that `expectation` points at. A mismatch ends in `state`.
    pub fn expect(&mut self, expectation: &Expectation, document: &Value, state: State) {
        let Expectation {
            id,
            line,
            pointer,
            matcher,
        } = expectation;
        let part = document.pointer(&self.values.fill_text(pointer));
        let fault = match part {
            Some(part) => matcher.fault(part, &self.values),
            None => Some(format!("nothing at {pointer}")),
        };
        let check = self.sheet.check(id, *line);
        match fault {
            Some(seen) => check.ends(
                state,
                matcher,
                seen,
                &json::display(part.unwrap_or(document)),
            ),
            None => check.holds(),
        }
    }
}
