//! Removes what a run made in its project, and keeps a list of what it could not.

use std::collections::{BTreeSet, VecDeque};
use std::mem::take;
use std::sync::{Mutex, MutexGuard, PoisonError};

use futures_util::future::join_all;
use futures_util::{StreamExt, TryStreamExt, stream};

use super::signals::{self, REMOVAL_GRACE};
use crate::drive::leftovers::Unanswered;
use crate::drive::project::Project;
use crate::input::journey::Route;
use crate::transcript::Exchange;

const TRACES_AT_ONCE: usize = 6;

#[derive(Default)]
pub struct Cleanup(Mutex<Lists>);

#[derive(Default)]
struct Lists {
    /// For the end of the run. The calls of one sequence are made in order.
    postponed: Vec<VecDeque<Route>>,
    /// Looked for at the end too, when a request that outlasted its gateway has had time to end.
    unanswered: Vec<Unanswered>,
    traces: BTreeSet<String>,
    failures: Vec<String>,
}

impl Cleanup {
    fn lists(&self) -> MutexGuard<'_, Lists> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes these calls in order. An interrupt postpones the rest, so that the reports come first.
    pub async fn remove(&self, project: &Project, routes: Vec<Route>) {
        let mut routes = VecDeque::from(routes);
        let removing = self.remove_each(project, &mut routes);
        project.client.stop.run_until_cancelled(removing).await;
        if !routes.is_empty() {
            self.lists().postponed.push(routes);
        }
    }

    pub fn postpone(&self, route: Route) {
        self.lists().postponed.push([route].into());
    }

    pub fn look_for(&self, unanswered: impl IntoIterator<Item = Unanswered>) {
        self.lists().unanswered.extend(unanswered);
    }

    pub fn note_trace(&self, exchange: &Exchange) {
        if exchange.invoke().is_some() {
            let trace = exchange.response.trace_id.clone();
            self.lists().traces.extend(trace);
        }
    }

    /// Makes the postponed calls. Returns why each thing that is left was not removed.
    pub async fn finish(&self, project: &Project) -> Vec<String> {
        let unanswered = take(&mut self.lists().unanswered);
        join_all(unanswered.iter().map(|it| self.find(project, it))).await;
        let mut postponed = take(&mut self.lists().postponed);
        let sequences = postponed.iter_mut();
        let removing = join_all(sequences.map(|routes| self.remove_each(project, routes)));
        signals::within_grace(&project.client.stop, REMOVAL_GRACE, removing).await;

        let mut failures = take(&mut self.lists().failures);
        for Route { method, path, .. } in postponed.iter().flatten() {
            failures.push(format!("{method} {path}: {}", signals::OVERDUE));
        }
        failures
    }

    /// Deleting an account leaves its traces, where nobody can open or delete them any more.
    pub async fn remove_traces(&self, project: &Project) -> Result<(), String> {
        let mut routes = Vec::new();
        for trace in take(&mut self.lists().traces) {
            // Anything but an id could aim the call at another route.
            if trace.len() >= 32 && trace.chars().all(|c| c.is_ascii_hexdigit() || c == '-') {
                routes.push(Route::new("DELETE", format!("/api/traces/{trace}")));
            }
        }
        let removing = stream::iter(&routes)
            .map(Ok)
            .try_for_each_concurrent(TRACES_AT_ONCE, |route| project.remove(route));
        let removed = signals::within_grace(&project.client.stop, REMOVAL_GRACE, removing).await;
        removed
            .unwrap_or_else(|| Err(signals::OVERDUE.to_owned()))
            .map_err(|why| format!("the run's traces: {why}"))
    }

    async fn find(&self, project: &Project, request: &Unanswered) {
        let looking = request.removal(project);
        let found = signals::within_grace(&project.client.stop, REMOVAL_GRACE, looking).await;
        match found.unwrap_or_else(|| Err(format!("{request}: {}", signals::OVERDUE))) {
            Ok(Some(route)) => self.postpone(route),
            Ok(None) => {}
            Err(why) => self.lists().failures.push(why),
        }
    }

    /// Takes each route off `routes` once it is dealt with.
    async fn remove_each(&self, project: &Project, routes: &mut VecDeque<Route>) {
        while let Some(route) = routes.front() {
            if let Err(why) = project.remove(route).await {
                self.lists().failures.push(why);
            }
            routes.pop_front();
        }
    }
}
