//! One conversation, laid beside its journey's acts.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Value;

use crate::input::harness::Tools;
use crate::input::journey::placeholders::Values;
use crate::input::journey::{Act, Journey, Turn};
use crate::script::note::{self, Note};
use crate::script::prompt::Prompt;
use crate::transcript::calls::{Call, CallLog};
use crate::transcript::pairing::{Pairing, pair};
use crate::transcript::template::Template;
use crate::transcript::{Conversation, Criteria, Exchange, Response};

pub struct Evidence<'a> {
    pub journey: &'a Journey,
    pub criteria: &'a Criteria,
    pub conversation: &'a Conversation,
    pub log: &'a CallLog<'a>,
    /// How many of the journey's acts the conversation got to.
    pub acts_played: usize,
    /// The requests and the turns among those, by their act's index.
    pub requests: BTreeMap<usize, RequestEvidence<'a>>,
    pub turns: BTreeMap<usize, TurnEvidence<'a>>,
}

pub struct RequestEvidence<'a> {
    /// The exchange's index in the conversation.
    pub at: usize,
    pub exchange: &'a Exchange,
    /// The placeholders as they stood after it.
    pub values: Rc<Values>,
}

/// A turn with the invokes that it took.
pub struct TurnEvidence<'a> {
    pub turn: &'a Turn,
    /// Never empty. Each comes with its index in the conversation.
    pub exchanges: Vec<(usize, &'a Exchange)>,
    pub values: Rc<Values>,
    /// How its harness shows calls.
    pub tools: &'static Tools,
    pub prompt: Prompt,
    /// The calls that were made for each of the prompt's.
    pub pairing: Pairing<'a>,
    pub notes: Vec<Note>,
    /// The turn's text without the notes.
    pub reply: String,
}

impl<'a> Evidence<'a> {
    pub fn gather(
        journey: &'a Journey,
        criteria: &'a Criteria,
        conversation: &'a Conversation,
        log: &'a CallLog<'a>,
    ) -> Self {
        let mut by_act: BTreeMap<usize, Vec<_>> = BTreeMap::new();
        for (at, exchange) in conversation.exchanges.iter().enumerate() {
            by_act.entry(exchange.act).or_default().push((at, exchange));
        }
        let mut evidence = Self {
            journey,
            criteria,
            conversation,
            log,
            acts_played: 0,
            requests: BTreeMap::new(),
            turns: BTreeMap::new(),
        };
        let mut values = Rc::new(conversation.values());
        for (index, act) in journey.acts.iter().enumerate() {
            if !act.is_recorded(&criteria.has) {
                continue;
            }
            let Some(exchanges) = by_act.remove(&index) else {
                break;
            };
            for (_, exchange) in &exchanges {
                if !exchange.kept.is_empty() {
                    Rc::make_mut(&mut values).0.extend(exchange.kept.clone());
                }
            }
            let values = values.clone();
            match act {
                Act::Request(_) | Act::Sweep(_) => {
                    let (at, exchange) = exchanges[exchanges.len() - 1];
                    let request = RequestEvidence {
                        at,
                        exchange,
                        values,
                    };
                    evidence.requests.insert(index, request);
                }
                Act::Turn(turn) => {
                    let turn = evidence.of_turn(index, turn, exchanges, values);
                    evidence.turns.insert(index, turn);
                }
                Act::Wait(_) | Act::Drop | Act::Deployment(_) => {}
            }
            evidence.acts_played = index + 1;
        }
        evidence
    }

    fn of_turn(
        &self,
        act: usize,
        turn: &'a Turn,
        exchanges: Vec<(usize, &'a Exchange)>,
        values: Rc<Values>,
    ) -> TurnEvidence<'a> {
        let text: String = exchanges.iter().map(|(_, it)| it.response.text()).collect();
        let (notes, reply) = if self.is_scripted() {
            note::split(&text)
        } else {
            (Vec::new(), text)
        };
        let first = exchanges[0].1.invoke();
        let harness = first.map(|invoke| Template(&invoke.agent).harness());
        let harness = harness.unwrap_or_default();
        let prompt = Prompt::new(turn, &self.conversation.nonce, &values, harness);
        let pairing = pair(&prompt.calls, &self.log.of_act(act), self.is_scripted());
        TurnEvidence {
            turn,
            exchanges,
            values,
            tools: harness.tools(),
            prompt,
            pairing,
            notes,
            reply,
        }
    }

    pub fn is_scripted(&self) -> bool {
        self.criteria.cell.is_scripted()
    }
}

impl<'a> TurnEvidence<'a> {
    pub fn first(&self) -> (usize, &'a Response) {
        let (at, exchange) = self.exchanges[0];
        (at, &exchange.response)
    }

    pub fn last(&self) -> (usize, &'a Response) {
        let (at, exchange) = self.exchanges[self.exchanges.len() - 1];
        (at, &exchange.response)
    }

    pub fn is_rightly_refused(&self) -> bool {
        self.turn.may_be_refused && self.first().1.is_refused_by_the_handler()
    }

    pub fn responses(&self) -> impl Iterator<Item = &'a Response> {
        self.exchanges.iter().map(|(_, it)| &it.response)
    }

    pub fn errors(&self) -> Vec<&'a str> {
        self.responses().flat_map(Response::errors).collect()
    }

    /// The call that came in place of the step's at `index`: of its tool, with other arguments.
    pub fn altered_call(&self, index: usize) -> Option<&'a Call<'a>> {
        let (orders, chains) = (&self.prompt.calls, &self.pairing.chains);
        let tool = &orders[index].tool;
        let lacks_one = |step: &usize| chains[*step].0.is_empty() && orders[*step].tool == *tool;
        let rank = (0..index).filter(lacks_one).count();
        let is_of_tool = |call: &&Call| self.tools.is_call_of(call.name, call.input, tool);
        let mut others = self.pairing.extra.iter().copied().filter(is_of_tool);
        others.nth(rank).filter(|_| lacks_one(&index))
    }

    /// The template of each invoke. An answer to a card may change it.
    pub fn templates(&self) -> Vec<Template<'a>> {
        let invokes = self.exchanges.iter().filter_map(|(_, it)| it.invoke());
        invokes.map(|invoke| Template(&invoke.agent)).collect()
    }

    /// Each `/run` payload that the tap gave, with its exchange's index and its template.
    pub fn runs(&self) -> Vec<(usize, Template<'a>, &'a Value)> {
        let mut runs = Vec::new();
        for (at, exchange) in &self.exchanges {
            if exchange.response.is_stream()
                && let Some(invoke) = exchange.invoke()
                && let Some(Ok(run)) = &invoke.run
            {
                runs.push((*at, Template(&invoke.agent), run));
            }
        }
        runs
    }
}
