//! A target from start to finish: brought up, made ready for some cells, and taken down.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use futures_util::future::join_all;
use tokio_util::sync::CancellationToken;

use super::preflight::{self, Patience};
use super::{Options, Stage, Trial};
use crate::drive::client::{Client, Network};
use crate::input::Invalid;
use crate::input::cells::{Cell, Credential};
use crate::input::environment::Environment;
use crate::output::secrets;
use crate::targets::{Credentials, Started, Target};

/// All that can be checked before the first request.
pub struct Setup<'a> {
    target: &'a Target,
    network: Network,
    wait: u64,
    /// The cells that run, and whether any of their trials talks to a model.
    cells: Vec<(Arc<Cell>, bool)>,
    /// The keys to store, by provider.
    provider_keys: BTreeMap<String, String>,
    custom_slug: String,
    keep_on_failure: bool,
    probes: bool,
}

#[derive(Default)]
pub struct Session {
    started: Option<Started>,
    stage: Option<Stage>,
    /// Why nothing can run.
    failure: Option<String>,
    /// Why a cell's trials cannot, by its name.
    cell_failures: BTreeMap<String, String>,
}

/// What is left to say when a session is over.
pub struct Closing {
    pub conversations: usize,
    pub notices: Vec<String>,
    /// These keep the run from passing.
    pub troubles: Vec<String>,
}

impl Session {
    /// The stage, or why `cell` cannot run on it.
    pub fn stage(&self, cell: &Cell) -> Result<&Stage, &str> {
        match (
            self.failure.as_ref().or(self.cell_failures.get(&cell.name)),
            &self.stage,
        ) {
            (None, Some(stage)) => Ok(stage),
            (failure, _) => Err(failure.map_or("the target was not started", String::as_str)),
        }
    }

    /// See [`Started::loss`].
    pub async fn loss(&self, suspected: bool) -> Option<String> {
        self.started.as_ref()?.loss(suspected).await
    }

    pub async fn close(&mut self, failed: bool) -> Closing {
        let mut closing = Closing {
            conversations: 0,
            notices: Vec::new(),
            troubles: Vec::new(),
        };
        if let Some(stage) = self.stage.take() {
            closing.conversations = stage.sessions();
            // A target that is lost is removed whole, with all that the stage put in it.
            if self.loss(false).await.is_none() {
                closing.notices = stage.close(failed).await;
            }
        }
        if let Some(started) = self.started.take() {
            closing.troubles = started.stop().await;
        }
        closing
    }
}

impl<'a> Setup<'a> {
    /// For conversations on one cell that needs no provider key.
    pub fn for_cell(target: &'a Target, network: Network, wait: u64, cell: Arc<Cell>) -> Self {
        Self {
            target,
            network,
            wait,
            cells: vec![(cell, true)],
            provider_keys: BTreeMap::new(),
            custom_slug: String::new(),
            keep_on_failure: false,
            probes: !target.is_in_process(),
        }
    }

    pub fn for_trials(
        target: &'a Target,
        options: &Options,
        trials: &[Trial],
        environment: &Environment,
    ) -> Result<Self, Invalid> {
        if environment.is_nextest() {
            target.allow_a_process_per_trial()?;
        }
        let mut cells: Vec<(Arc<Cell>, bool)> = Vec::new();
        for Trial { cell, journey, .. } in trials.iter().filter(|trial| trial.not_run.is_none()) {
            match cells.iter_mut().find(|(own, _)| own.name == cell.name) {
                Some((_, converses)) => *converses |= journey.converses(),
                None => cells.push((cell.clone(), journey.converses())),
            }
        }
        let credentials = target.credentials().transpose()?;
        let mut provider_keys = BTreeMap::new();
        // The user's own project has its keys, and the reference stack answers for every provider.
        if !matches!(credentials, Some(Credentials::Project { .. })) && !target.is_in_process() {
            for (cell, _) in cells.iter().filter(|(_, converses)| *converses) {
                provider_keys.extend(provider_key(cell, target, options, environment)?);
            }
        }
        Ok(Self {
            target,
            network: options.target.network(environment)?,
            wait: options.target.wait,
            cells,
            provider_keys,
            custom_slug: options.custom_slug.clone().unwrap_or_default(),
            keep_on_failure: options.keep_on_failure,
            // With a process for each trial, probes would double the conversations.
            probes: !target.is_in_process() && !environment.is_nextest(),
        })
    }

    /// A session that failed to open still has to be closed.
    pub async fn open(&self, logs: &Path, stop: &CancellationToken) -> Session {
        let mut session = Session::default();
        if !self.cells.is_empty() {
            let failure = self.prepare(&mut session, logs, stop).await.err();
            let suspected = failure.is_some() || !session.cell_failures.is_empty();
            let failure = session.loss(suspected).await.or(failure);
            session.failure = failure.map(|failure| secrets::redact(&failure).into_owned());
        }
        session
    }

    async fn prepare(
        &self,
        session: &mut Session,
        logs: &Path,
        stop: &CancellationToken,
    ) -> Result<(), String> {
        let Started { access, halt, .. } =
            &*session.started.insert(self.target.start(logs, stop).await?);
        access.hold_secrets();
        let client = Client::new(&access.api, &access.services, &self.network, halt.clone())?;
        let mut patience = Patience::new(self.wait);
        preflight::wait_for_health(&client, &mut patience).await?;

        let stage = session
            .stage
            .insert(Stage::open(client, access, &self.network).await?);
        stage.custom_slug = self.custom_slug.clone();
        stage.keep_on_failure = self.keep_on_failure;
        let cells = self.cells.iter().map(|(cell, _)| cell.as_ref());
        let scripted: Vec<_> = cells.filter(|cell| cell.is_scripted()).collect();
        if let Some(model) = access.model.as_ref().filter(|_| !scripted.is_empty()) {
            stage.store_model(model, &scripted).await?;
        }
        for (provider, key) in &self.provider_keys {
            stage.store_provider_key(provider, key).await?;
        }

        let probed = self
            .cells
            .iter()
            .filter(|(_, converses)| *converses && self.probes);
        let probes = probed.map(async |(cell, _)| {
            let failure = preflight::probe(stage, cell, patience.clone())
                .await
                .err()?;
            Some((cell.name.clone(), failure))
        });
        session.cell_failures = join_all(probes).await.into_iter().flatten().collect();
        Ok(())
    }
}

/// The provider and the key that `cell` needs in a project that starts with an empty vault.
fn provider_key(
    cell: &Cell,
    target: &Target,
    options: &Options,
    environment: &Environment,
) -> Result<Option<(String, String)>, Invalid> {
    let name = &cell.name;
    let provider = match (cell.credential, &cell.provider) {
        (Credential::Vault, Some(provider)) => provider,
        (Credential::Custom, _) => {
            return Err(format!(
                "a fresh project has no connection for the cell {name}; use AGENTA_API_KEY"
            )
            .into());
        }
        _ => return Ok(None),
    };
    if target.is_offline() {
        return Err(format!("the cell {name} has a real model, which needs --egress").into());
    }
    // A bare name must not send one provider's key to another.
    let variable = options
        .provider_key_var
        .iter()
        .find_map(|entry| match entry.split_once('=') {
            Some((own, variable)) => (own == provider).then_some(variable),
            None => (options.cell.len() <= 1 && !options.all).then_some(entry.as_str()),
        });
    let key = match variable {
        Some(variable) => environment.get(variable).filter(|key| !key.trim().is_empty()).ok_or(
            "the variable that --provider-key-var names is not set; give its name, not its value",
        )?,
        None => {
            return Err(format!(
                "a throw-away project has no {provider} key for the cell {name}. Either name the \
                variable that holds one (--provider-key-var {provider}=NAME), or use the scripted \
                model (--model-url URL)"
            )
            .into());
        }
    };
    secrets::hold(key);
    Ok(Some((provider.clone(), key.trim().to_owned())))
}
