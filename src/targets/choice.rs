//! Chooses the target, so that a lost CI variable never becomes a green run on the reference.

use super::{
    Access, Commands, Credentials, Declared, Endpoint, Kind, Options, Source, Target, address,
};
use crate::input::Invalid;
use crate::input::needs::{Need, Needs};
use crate::net;
use crate::output::secrets;

const NAME_A_TARGET: &str =
    "Set it to the deployment's URL, or pass --target reference to test no deployment";

impl Target {
    /// `variables` names every variable that is set, even to nothing.
    pub fn choose(options: &Options, variables: &[String]) -> Result<Self, Invalid> {
        let keys = [
            &options.api_key,
            &options.auth_key,
            &options.model_key,
            &options.tap_key,
        ];
        for key in keys.into_iter().flatten() {
            secrets::hold(key);
        }
        if options.target != Some(Kind::Containers) {
            options.containers.refuse()?;
        }
        match (options.target, options.base.as_deref().map(str::trim)) {
            (Some(Kind::Containers), _) => containers(options),
            (Some(Kind::Reference), _) => Ok(Self::reference(options.reference.clone())),
            (_, Some("")) => Err(format!("AGENTA_BASE is empty. {NAME_A_TARGET}").into()),
            (_, Some(base)) => live(options, base),
            (Some(Kind::Live), None) => Err("--target live needs AGENTA_BASE or --base".into()),
            (None, None) => implicit_reference(options, variables),
        }
    }

    /// Refuses a reference stack that nobody named, if an option for a deployment is given.
    /// Each sign is an option's name, and whether it is given.
    pub fn refuse_implicit(&self, signs: &[(&str, bool)]) -> Result<(), Invalid> {
        for (name, is_given) in signs {
            if self.implicit && *is_given {
                let message = format!("{name} is set but AGENTA_BASE is not. {NAME_A_TARGET}");
                return Err(message.into());
            }
        }
        Ok(())
    }
}

fn implicit_reference(options: &Options, variables: &[String]) -> Result<Target, Invalid> {
    if variables.iter().any(|name| name == "GATE_TAG") {
        return Err(
            "GATE_TAG is empty. Set it and pass --target containers, or pass --target \
            reference to test no deployment"
                .into(),
        );
    }
    let mut signs = vec![
        ("AGENTA_API_KEY", options.api_key.is_some()),
        ("AGENTA_PROJECT_ID", options.project_id.is_some()),
        ("AGENTA_AUTH_KEY", options.auth_key.is_some()),
        ("GATE_MODEL_KEY", options.model_key.is_some()),
        ("GATE_TAP_KEY", options.tap_key.is_some()),
        ("--release (GATE_RELEASE)", options.release.is_some()),
        (
            "--require-store (GATE_REQUIRE_STORE)",
            options.require_store,
        ),
        (
            "--upgrade-from (GATE_UPGRADE_FROM)",
            options.upgrade_from.is_some(),
        ),
        ("--header (GATE_HEADER)", !options.header.is_empty()),
        ("--ca (GATE_CA)", options.ca.is_some()),
        ("--cert (GATE_CERT)", !options.cert.is_empty()),
    ];
    signs.extend(only_for_live(options));
    for name in variables {
        signs.push((name, points_at_a_deployment(name)));
    }
    let mut target = Target::reference(options.reference.clone());
    target.implicit = true;
    target.refuse_implicit(&signs)?;
    Ok(target)
}

/// Whether a variable, though it may be misspelt or empty, was meant for a deployment.
fn points_at_a_deployment(variable: &str) -> bool {
    let words = ["URL", "KEY", "HOST", "BASE", "TOKEN", "PROJECT"];
    variable.starts_with("AGENTA_") && variable.split('_').any(|word| words.contains(&word))
}

/// The options that only a live deployment takes, each with whether it is given.
fn only_for_live(options: &Options) -> [(&'static str, bool); 9] {
    [
        ("--base (AGENTA_BASE)", options.base.is_some()),
        (
            "--service-url (GATE_SERVICE_URL)",
            options.service_url.is_some(),
        ),
        ("--model-url (GATE_MODEL_URL)", options.model_url.is_some()),
        ("--mcp-url (GATE_MCP_URL)", options.mcp_url.is_some()),
        ("--tap-url (GATE_TAP_URL)", options.tap_url.is_some()),
        ("--has (GATE_HAS)", !options.has.is_empty()),
        (
            "--cold2-replace-cmd (AGENTA_QA_RUNNER_REPLACE_CMD)",
            options.cold2_replace_cmd.is_some(),
        ),
        (
            "--deployment-cmd (GATE_DEPLOYMENT_CMD)",
            options.deployment_cmd.is_some(),
        ),
        ("--stand-in (GATE_STAND_IN)", options.stand_in),
    ]
}

fn containers(options: &Options) -> Result<Target, Invalid> {
    options.reference.refuse()?;
    if let Some((flag, _)) = only_for_live(options).iter().find(|(_, given)| *given) {
        return Err(format!("{flag} is for a live deployment, not --target containers").into());
    }
    let mut settings = options
        .containers
        .settings(options.release.clone(), options.wait)?;
    if let Some(tag) = &options.upgrade_from {
        settings.begin_on(tag)?;
    }
    Ok(Target::containers(settings))
}

fn live(options: &Options, base: &str) -> Result<Target, Invalid> {
    options.reference.refuse()?;
    if let Some(need) = options.has.iter().find(|need| !need.is_declarable()) {
        return Err(format!("--has cannot give {need}, which {}", need.remedy()).into());
    }
    let base = address::base(base)?;
    let optional = |name, url: Option<&str>| url.map(|url| address::plain(name, url)).transpose();
    let services = optional("GATE_SERVICE_URL", options.service_url.as_deref())?;

    // With no key of its own the model takes any, and Agenta stores no connection without one.
    let model_key = options.model_key.clone().unwrap_or_else(net::random_key);
    let (mut model, mut local_model_url) = (None, None);
    if let Some(urls) = &options.model_url {
        let mut url = urls.as_str();
        if let Some((first, second)) = urls.split_once(',') {
            url = first;
            local_model_url = Some(address::plain("GATE_MODEL_URL", second)?);
        }
        model = Some(endpoint("GATE_MODEL_URL", url, &model_key)?);
    }
    let mcp_url = optional("GATE_MCP_URL", options.mcp_url.as_deref())?;
    let has_mcp_server = mcp_url.is_some() || model.is_some();
    let tap = match (&options.tap_url, &options.tap_key) {
        (Some(tap), Some(key)) => Some(endpoint("GATE_TAP_URL", tap, key)?),
        (Some(_), None) => return Err("--tap-url needs the tap's key in GATE_TAP_KEY".into()),
        (None, _) => None,
    };

    let commands = Commands {
        deployment: options.deployment_cmd.clone(),
        replace_runner: options.cold2_replace_cmd.clone(),
    };
    if commands.deployment.as_deref().map(str::trim) == Some("") {
        return Err("--deployment-cmd is empty".into());
    }
    let has_command = commands.deployment.is_some();
    let old_release = match &options.upgrade_from {
        Some(_) if !has_command => return Err("--upgrade-from needs --deployment-cmd".into()),
        Some(text) => Some(
            text.parse()
                .map_err(|why| format!("--upgrade-from: {why}"))?,
        ),
        None => None,
    };

    let implied = [
        (Need::ScriptedModel, model.is_some()),
        (Need::McpServer, has_mcp_server && !options.stand_in),
        (Need::RunHop, tap.is_some()),
        (Need::RealService, !options.stand_in || services.is_some()),
        (Need::RealApi, !options.stand_in),
        (
            Need::SecondProject,
            options.api_key.is_none() && options.auth_key.is_some(),
        ),
        (
            Need::ReplaceableRunner,
            has_command || commands.replace_runner.is_some(),
        ),
        (Need::Faults, has_command),
        (Need::Upgrade, old_release.is_some()),
    ];
    let met = implied.into_iter().filter(|(_, is_met)| *is_met);
    let mut has: Needs = met.map(|(need, _)| need).collect();
    has.extend(options.has.iter().flat_map(|need| need.with_implied()));
    if options.require_store {
        has.extend(Need::Store.with_implied());
    }
    let mut label = match (options.stand_in, &services) {
        (false, _) => base.clone(),
        (true, None) => format!("the reference stack at {base} (no deployment was tested)"),
        (true, Some(service)) => {
            format!("the service at {service} over the reference stack (no deployment was tested)")
        }
    };
    if let Some(old) = &old_release {
        label += &format!(", upgraded from {old}");
    }
    let access = credentials(options).map(|credentials| Access {
        api: format!("{base}/api"),
        services: services.unwrap_or_else(|| format!("{base}/services")),
        credentials,
        model,
        local_model_url,
        tap,
        mcp_url,
        commands,
    });
    let declared = Declared {
        label,
        has,
        release: options.release.clone(),
        old_release,
    };
    Ok(Target::new(declared, Source::Live(access.map(Box::new))))
}

fn credentials(options: &Options) -> Result<Credentials, String> {
    let clean = |name: &str, value: &str| match value.trim() {
        value if value.bytes().all(|byte| byte.is_ascii_graphic()) => Ok(value.to_owned()),
        _ => Err(format!(
            "{name} holds a space, a line break or a character outside ASCII"
        )),
    };
    match (&options.api_key, &options.project_id, &options.auth_key) {
        (Some(key), Some(id), _) => Ok(Credentials::Project {
            id: clean("AGENTA_PROJECT_ID", id)?,
            key: clean("AGENTA_API_KEY", key)?,
        }),
        (Some(_), None, _) => Err("AGENTA_API_KEY needs AGENTA_PROJECT_ID beside it".into()),
        (None, _, Some(key)) => clean("AGENTA_AUTH_KEY", key).map(Credentials::Admin),
        (None, _, None) => Err(
            "no credentials: set AGENTA_API_KEY with AGENTA_PROJECT_ID, or \
            AGENTA_AUTH_KEY for a throw-away account"
                .into(),
        ),
    }
}

fn endpoint(name: &str, text: &str, key: &str) -> Result<Endpoint, Invalid> {
    Ok(Endpoint {
        url: address::plain(name, text)?,
        key: key.trim().to_owned(),
    })
}
