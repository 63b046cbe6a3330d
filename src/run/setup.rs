//! Brings a target up and makes it ready for some cells.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use super::preflight::{self, StartupWait};
use super::readiness::Readiness;
use super::signals::{self, CALL_GRACE};
use super::{Options, ReadyTarget, TestProject, Trial};
use crate::drive::account::Account;
use crate::drive::client::{Client, Network};
use crate::drive::project::Project;
use crate::drive::waits::Waits;
use crate::input::Invalid;
use crate::input::cells::{Cell, Credential};
use crate::input::environment::Environment;
use crate::input::needs::Need;
use crate::input::witness::Witness;
use crate::output::secrets;
use crate::report::NotRun;
use crate::targets::{Access, Credentials, Target};
use crate::transcript::Response;

/// All that can be checked before the first request.
pub struct Setup<'a> {
    target: &'a Target,
    pub(super) network: Network,
    pub(super) wait: u64,
    /// The cells that run, and whether any of their trials talks to a model.
    cells: Vec<(Arc<Cell>, bool)>,
    /// The keys to store, by provider.
    provider_keys: BTreeMap<String, String>,
    pub(super) custom_slug: String,
    pub(super) keep_on_failure: bool,
    pub(super) max_tokens: u64,
    pub(super) waits: Waits,
    uses_the_web_client: bool,
    uses_second_project: bool,
    uses_the_document: bool,
    /// Whether to probe at once, and not only when a trial leaves its cell in doubt.
    probes_first: bool,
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
            max_tokens: u64::MAX,
            waits: Waits::default(),
            uses_the_web_client: false,
            uses_second_project: target.declared.has.contains(&Need::SecondProject),
            uses_the_document: false,
            probes_first: true,
        }
    }

    /// With what a generated session needs besides: the run's waits, and the web app's client.
    pub fn for_sessions(self, waits: Waits) -> Self {
        Self {
            waits,
            uses_the_web_client: self.target.declared.is_real(),
            ..self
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
        if target.declared.has.contains(&Need::Upgrade) && options.repeat > 1 {
            return Err(
                "an upgrade happens once, so --repeat cannot go with --upgrade-from".into(),
            );
        }
        let running = || trials.iter().filter(|trial| trial.not_run.is_none());
        let mut cells: Vec<(Arc<Cell>, bool)> = Vec::new();
        for Trial { cell, journey, .. } in running() {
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
            max_tokens: options.max_tokens,
            waits: options.waits,
            uses_the_web_client: running().any(|it| it.journey.is_by_web()),
            uses_second_project: running().any(|it| it.journey.uses_second_project()),
            uses_the_document: target.declared.has.contains(&Need::RealApi)
                && options.witnesses.switched_on().contains(&Witness::Openapi),
            probes_first: false,
        })
    }

    /// A target that failed to get ready still has to be closed.
    pub async fn open(&self, logs: &Path, stop: &CancellationToken) -> ReadyTarget {
        let mut ready_target = ReadyTarget::default();
        if self.cells.is_empty() {
            return ready_target;
        }
        let failure = self.start(&mut ready_target, logs, stop).await.err();
        let loss = ready_target.loss(failure.is_some()).await;
        ready_target.failure = loss.map(NotRun::from).or(failure);
        if let Some(failure) = &mut ready_target.failure {
            failure.reason = secrets::redact(&failure.reason).into_owned();
        }
        ready_target
    }

    async fn start(
        &self,
        ready_target: &mut ReadyTarget,
        logs: &Path,
        stop: &CancellationToken,
    ) -> Result<(), NotRun> {
        let started = ready_target
            .started
            .insert(self.target.start(logs, stop).await?);
        let (access, halt) = (started.access.clone(), started.halt.clone());
        access.hold_secrets();
        let client = Client::new(&access.api, &access.services, &self.network, halt.clone())?;
        let preparing = self.prepare(ready_target, client, &access);
        let prepared = signals::within_grace(&halt, CALL_GRACE, preparing).await;
        prepared.unwrap_or_else(|| Err(Response::interrupted().outcome().into()))
    }

    async fn prepare(
        &self,
        ready_target: &mut ReadyTarget,
        client: Client,
        access: &Access,
    ) -> Result<(), NotRun> {
        let mut startup_wait = StartupWait::new(self.wait);
        preflight::wait_for_health(&client, &mut startup_wait).await?;
        let project = match &access.credentials {
            Credentials::Project { id, key } => {
                let project = Project::existing(client, id, key);
                preflight::try_key(&project).await?;
                project
            }
            Credentials::Admin(key) => {
                let account = ready_target.account.insert(Account::new(client, key));
                let remedy = "AGENTA_AUTH_KEY must be this deployment's admin key";
                let failure = || preflight::failure_to("make a throw-away account", remedy);
                let mut project = account.open().await.map_err(failure())?;
                if self.uses_second_project {
                    project.second = Some(Box::new(account.open().await.map_err(failure())?));
                }
                project
            }
        };

        // The API answers nothing else for the seconds in which it first writes its document.
        if self.uses_the_document {
            project.document().await;
        }
        let is_remote = !self.target.is_in_process();
        let cells = self.cells.iter();
        let probed = cells.filter(|(_, converses)| is_remote && *converses);
        let readiness = Readiness::new(probed.map(|(cell, _)| &**cell), startup_wait);
        let test_project = TestProject::open(project, access, self, readiness).await?;
        let test_project = ready_target.test_project.insert(test_project);
        if self.uses_the_web_client {
            let remedy = "--client history runs without one";
            let failure = preflight::failure_to("save an agent for the web app's client", remedy);
            let saved = test_project.save_agent_for_the_web().await;
            saved.map_err(failure)?;
        }
        let cells = self.cells.iter().map(|(cell, _)| cell.as_ref());
        let scripted: Vec<_> = cells.clone().filter(|cell| cell.is_scripted()).collect();
        if let Some(model) = &access.model
            && !scripted.is_empty()
        {
            test_project.store_model(model, &scripted).await?;
        }
        for (provider, key) in &self.provider_keys {
            test_project.store_provider_key(provider, key).await?;
        }
        if self.probes_first {
            for cell in cells {
                test_project.probe(cell).await;
            }
        }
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
    let has_one_cell = options.cell.len() <= 1 && !options.all;
    let mut entries = options.provider_key_var.iter();
    let variable = entries.find_map(|entry| match entry.split_once('=') {
        Some((own, variable)) if own == provider => Some(variable),
        None if has_one_cell => Some(entry.as_str()),
        _ => None,
    });
    let Some(variable) = variable else {
        return Err(format!(
            "a throw-away project has no {provider} key for the cell {name}. Either name the \
            variable that holds one (--provider-key-var {provider}=NAME), or use the scripted \
            model (--model-url URL)"
        )
        .into());
    };
    let key = environment.get(variable).unwrap_or_default().trim();
    if key.is_empty() {
        return Err(
            "the variable that --provider-key-var names is not set; give its name, not \
            its value"
                .into(),
        );
    }
    secrets::hold(key);
    Ok(Some((provider.clone(), key.to_owned())))
}
