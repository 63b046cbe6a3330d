//! A conversation's side of an operation on the deployment: it says that it has come that far,
//! and waits. The run does the operation once, when every conversation that shares it has.

use std::time::Duration;

use tokio::sync::{mpsc, oneshot};

use super::conversation::OpenConversation;
use crate::input::journey::Turn;
use crate::input::journey::deployment::{DeploymentStep, Operation};
use crate::script::prompt::Order;
use crate::transcript::{Meanwhile, Response, Sent};

/// Where a conversation waits for the others. Those at the earliest point go on first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Point {
    /// With the number of operations that are behind it.
    Next(usize, Approach),
    /// The conversation is over. Its witnesses and its clean-up need every part back.
    End,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Approach {
    /// Before the turn that the operation is to meet, which must not run while others get ready.
    Turn,
    /// The last moment at which to see whether that turn still runs.
    Ready,
    Operation(Operation),
}

pub struct Arrival {
    pub point: Point,
    /// How long the operation took, or why it failed.
    pub reply: oneshot::Sender<Result<Duration, String>>,
}

pub type Arrivals = mpsc::UnboundedSender<Arrival>;

impl OpenConversation<'_> {
    pub(super) async fn operate(&mut self, step: &DeploymentStep) -> bool {
        for &operation in &step.operations {
            if self.approach(Approach::Ready).await.is_none() {
                return false;
            }
            self.note_the_fault_on_the_running_turn();
            let Some(took) = self.approach(Approach::Operation(operation)).await else {
                return false;
            };
            self.record.operations.push(took.as_millis() as u64);
        }
        match step.settle {
            Some(seconds) => self.sleep(self.driver.waits.duration(seconds)).await,
            None => true,
        }
    }

    /// Takes the `before_answer` steps of the calls that wait for their answer.
    pub(super) async fn operate_before_answers(&mut self, turn: &Turn, orders: &[Order]) -> bool {
        let due = self.answers(turn, orders);
        let calls: Vec<_> = due.into_iter().filter_map(|(_, call)| call).collect();
        for step in calls.into_iter().flat_map(|call| &call.before_answer) {
            if step.earlier == self.record.operations.len() && !self.operate(step).await {
                return false;
            }
        }
        true
    }

    /// `None` ends the conversation.
    pub(super) async fn approach(&mut self, approach: Approach) -> Option<Duration> {
        let point = Point::Next(self.record.operations.len(), approach);
        let reply = self.wait_at(point).await;
        reply.map_err(|why| self.halt(why)).ok()
    }

    pub(super) async fn wait_until_every_part_is_back(&self) {
        if !self.journey.operations.is_empty() {
            // A part that stays away blocks the whole run, which says so itself.
            let _ = self.wait_at(Point::End).await;
        }
    }

    async fn wait_at(&self, point: Point) -> Result<Duration, String> {
        let (reply, replied) = oneshot::channel();
        let _ = self.driver.arrivals.send(Arrival { point, reply });
        match self.client().stop.run_until_cancelled(replied).await {
            Some(Ok(reply)) => reply,
            _ => Err(Response::interrupted().outcome()),
        }
    }

    /// Only the first operation has to find the turn running, since it may be what ends it.
    fn note_the_fault_on_the_running_turn(&mut self) {
        if let Some((_, in_flight, _)) = &self.running
            && let Sent::Invoke(invoke) = &mut self.record.exchanges[in_flight.at].sent
            && !invoke.met_a_fault
        {
            invoke.met_a_fault = true;
            if in_flight.has_ended() && !in_flight.was_closed() {
                invoke.meanwhile = Some(Meanwhile::TooLate);
            }
        }
    }
}
