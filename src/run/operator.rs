//! Acts on the deployment for the trials that share an operation, and brings every part back.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use tokio::sync::{Mutex, mpsc};
use tokio::task::JoinSet;

use super::preflight::{self, StartupWait};
use crate::drive::client::Client;
use crate::drive::deployment::{Approach, Arrival, Arrivals, Point};
use crate::input::journey::deployment::{Operation, ROLL, Verb};
use crate::output::console;
use crate::report::NotRun;
use crate::targets::Commands;

pub struct Operator {
    commands: Commands,
    /// `--wait`: the seconds that a gateway gets to find a part that is back.
    wait: u64,
    state: Mutex<State>,
    loss: OnceLock<NotRun>,
}

struct State {
    arrivals: mpsc::UnboundedReceiver<Arrival>,
    /// What brings back each part that is out of service.
    remedies: Vec<Operation>,
    /// How many parts have been upgraded.
    upgraded: usize,
}

impl Operator {
    /// With the channel by which conversations reach it.
    pub fn new(commands: Commands, wait: u64) -> (Self, Arrivals) {
        let (sender, arrivals) = mpsc::unbounded_channel();
        let state = State {
            arrivals,
            remedies: Vec::new(),
            upgraded: 0,
        };
        let operator = Self {
            commands,
            wait,
            state: Mutex::new(state),
            loss: OnceLock::new(),
        };
        (operator, sender)
    }

    /// Why the deployment is no longer the one that the run is about.
    pub fn loss(&self) -> Option<&NotRun> {
        self.loss.get()
    }

    /// Serves `trials` until all have ended, however they do. Whenever all of them wait, those at
    /// the earliest point go on.
    pub async fn serve(&self, client: &Client, mut trials: JoinSet<()>) {
        let mut state = self.state.lock().await;
        let mut waiting: Vec<Arrival> = Vec::new();
        while !trials.is_empty() {
            tokio::select! {
                Some(arrival) = state.arrivals.recv() => waiting.push(arrival),
                _ = trials.join_next() => {}
            }
            waiting.retain(|arrival| !arrival.reply.is_closed());
            let earliest = waiting.iter().map(|arrival| arrival.point).min();
            let Some(point) = earliest.filter(|_| waiting.len() == trials.len()) else {
                continue;
            };
            let mut reply = Ok(Duration::ZERO);
            match point {
                Point::Next(_, Approach::Operation(operation)) => {
                    reply = self.operate(client, &mut state, operation).await;
                }
                Point::Next(..) => {}
                Point::End => self.restore(client, &mut state).await,
            }
            for arrival in waiting.extract_if(.., |arrival| arrival.point == point) {
                let _ = arrival.reply.send(reply.clone());
            }
        }
        self.restore(client, &mut state).await;
    }

    /// Upgrades the parts that no trial has, since all later trials are about the new release.
    pub async fn finish_upgrade(&self, client: &Client) {
        let mut state = self.state.lock().await;
        for part in &ROLL[state.upgraded..] {
            let upgrade = Verb::Upgrade.on(*part);
            if self.operate(client, &mut state, upgrade).await.is_err() {
                return console::err(&format!(
                    "deployment: the roll ended before `{upgrade}` was done"
                ));
            }
        }
    }

    async fn operate(
        &self,
        client: &Client,
        state: &mut State,
        operation: Operation,
    ) -> Result<Duration, String> {
        if let Some(loss) = self.loss() {
            return Err(loss.reason.clone());
        }
        if client.stop.is_cancelled() {
            return Err("the run was interrupted".into());
        }
        // Also a command that fails may have taken its part out of service.
        state.remedies.extend(operation.remedy());
        let took = self.run(operation).await;
        if operation.remedy().is_none() {
            state.remedies.retain(|remedy| *remedy != operation);
            state.upgraded += usize::from(operation.verb == Verb::Upgrade);
            self.confirm(client, state, took.clone()).await?;
        }
        took
    }

    async fn restore(&self, client: &Client, state: &mut State) {
        while let Some(remedy) = state.remedies.pop() {
            let took = self.run(remedy).await;
            let _ = self.confirm(client, state, took).await;
        }
    }

    async fn run(&self, operation: Operation) -> Result<Duration, String> {
        console::err(&format!("deployment: {operation}"));
        let started = Instant::now();
        self.commands.run(operation).await?;
        Ok(started.elapsed())
    }

    /// Gives the deployment up unless the command that was to bring a part back has done that.
    async fn confirm(
        &self,
        client: &Client,
        state: &State,
        command: Result<Duration, String>,
    ) -> Result<(), String> {
        let mut served = command.map(drop);
        if served.is_ok() && state.remedies.is_empty() && !client.stop.is_cancelled() {
            let healthy =
                preflight::wait_for_health(client, &mut StartupWait::new(self.wait)).await;
            if !client.stop.is_cancelled() {
                served = healthy;
            }
        }
        served.map_err(|why| {
            let reason = format!("a part of the deployment is not back: {why}");
            self.loss.get_or_init(|| reason.into()).reason.clone()
        })
    }
}
