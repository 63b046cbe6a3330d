//! Chooses the target, so that a lost CI variable never becomes a green run on the reference.

use reqwest::Url;

use super::{Access, Credentials, Declared, Endpoint, Kind, Options, Source, Target};
use crate::input::Invalid;
use crate::input::needs::{Need, Needs};
use crate::net;
use crate::output::secrets;

impl Target {
    /// `variables` names every variable that is set, even to nothing.
    pub fn choose(options: &Options, variables: &[String]) -> Result<Self, Invalid> {
        let keys = [
            &options.api_key,
            &options.auth_key,
            &options.model_key,
            &options.tap_key,
        ];
        keys.into_iter()
            .flatten()
            .for_each(|key| secrets::hold(key));
        if options.target != Some(Kind::Containers) {
            options.containers.refuse()?;
        }
        match (options.target, options.base.as_deref().map(str::trim)) {
            (Some(Kind::Containers), _) => containers(options),
            (Some(Kind::Reference), _) => Ok(Self::reference(options.reference.clone())),
            (_, Some("")) => Err(
                "AGENTA_BASE is empty. Set it to the deployment's URL, or pass \
                --target reference to test no deployment"
                    .into(),
            ),
            (_, Some(base)) => live(options, base),
            (Some(Kind::Live), None) => Err("--target live needs AGENTA_BASE or --base".into()),
            (None, None) if variables.iter().any(|name| name == "GATE_TAG") => Err(
                "GATE_TAG is empty. Set it and pass --target containers, or pass --target \
                    reference to test no deployment"
                    .into(),
            ),
            (None, None) => match sign_of_a_deployment(options, variables) {
                Some(sign) => Err(format!(
                    "{sign} is set but AGENTA_BASE is not. Set it to the deployment's URL, or pass \
                    --target reference to test no deployment"
                )
                .into()),
                None => Ok(Self {
                    implicit: true,
                    ..Self::reference(options.reference.clone())
                }),
            },
        }
    }
}

fn sign_of_a_deployment<'a>(options: &Options, variables: &'a [String]) -> Option<&'a str> {
    let given = [
        ("AGENTA_API_KEY", &options.api_key),
        ("AGENTA_PROJECT_ID", &options.project_id),
        ("AGENTA_AUTH_KEY", &options.auth_key),
        ("GATE_SERVICE_URL", &options.service_url),
        ("GATE_MODEL_URL", &options.model_url),
        ("GATE_TAP_URL", &options.tap_url),
    ];
    let telling = |name: &&str| {
        let words = ["URL", "KEY", "HOST", "BASE", "TOKEN", "PROJECT"];
        name.starts_with("AGENTA_") && name.split('_').any(|word| words.contains(&word))
    };
    let option = given
        .iter()
        .find(|(_, value)| value.is_some())
        .map(|(name, _)| *name);
    option.or_else(|| variables.iter().map(String::as_str).find(telling))
}

fn containers(options: &Options) -> Result<Target, Invalid> {
    options.reference.refuse()?;
    let of_a_deployment = [
        ("--base (AGENTA_BASE)", options.base.is_some()),
        (
            "--service-url (GATE_SERVICE_URL)",
            options.service_url.is_some(),
        ),
        ("--model-url (GATE_MODEL_URL)", options.model_url.is_some()),
        ("--tap-url (GATE_TAP_URL)", options.tap_url.is_some()),
        ("--has (GATE_HAS)", !options.has.is_empty()),
        ("--stand-in (GATE_STAND_IN)", options.stand_in),
    ];
    if let Some((flag, _)) = of_a_deployment.iter().find(|(_, given)| *given) {
        return Err(format!("{flag} is for a live deployment, not --target containers").into());
    }
    Ok(Target::containers(
        options
            .containers
            .settings(options.release.clone(), options.wait)?,
    ))
}

fn live(options: &Options, base: &str) -> Result<Target, Invalid> {
    options.reference.refuse()?;
    if let Some(need) = options.has.iter().find(|need| !need.is_declarable()) {
        return Err(format!("--has cannot give {need}, which {}", need.remedy()).into());
    }
    let base = url("AGENTA_BASE", base)?;
    let base = ["/w", "/api"]
        .iter()
        .find_map(|end| strip_path(&base, end))
        .unwrap_or(&base);
    let services = options
        .service_url
        .as_deref()
        .map(|it| url("GATE_SERVICE_URL", it))
        .transpose()?;

    // With no key of its own the model takes any, and Agenta stores no connection without one.
    let model_key = options.model_key.clone().unwrap_or_else(net::random_key);
    let model = options
        .model_url
        .as_deref()
        .map(|it| endpoint("GATE_MODEL_URL", it, &model_key));
    let tap = match (&options.tap_url, &options.tap_key) {
        (Some(tap), Some(key)) => Some(endpoint("GATE_TAP_URL", tap, key)?),
        (Some(_), None) => return Err("--tap-url needs the tap's key in GATE_TAP_KEY".into()),
        (None, _) => None,
    };
    let model = model.transpose()?;

    let implied = [
        (Need::ScriptedModel, model.is_some()),
        (Need::RunHop, tap.is_some()),
        (Need::RealService, !options.stand_in || services.is_some()),
        (Need::RealApi, !options.stand_in),
    ];
    let mut has: Needs = implied
        .iter()
        .filter(|(_, has)| *has)
        .map(|(need, _)| *need)
        .collect();
    has.extend(options.has.iter().flat_map(|need| need.with_implied()));
    let label = match (options.stand_in, &services) {
        (false, _) => base.to_owned(),
        (true, None) => format!("the reference stack at {base} (no deployment was tested)"),
        (true, Some(service)) => {
            format!("the service at {service} over the reference stack (no deployment was tested)")
        }
    };
    let access = credentials(options).map(|credentials| Access {
        api: format!("{base}/api"),
        services: services.unwrap_or_else(|| format!("{base}/services")),
        credentials,
        model,
        tap,
    });
    let declared = Declared {
        label,
        has,
        release: options.release.clone(),
    };
    Ok(Target {
        declared,
        implicit: false,
        source: Source::Live(access),
    })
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
        url: url(name, text)?,
        key: key.trim().to_owned(),
    })
}

/// A plain web address with no slash at its end. The message never repeats it: it may hold a key.
fn url(name: &str, text: &str) -> Result<String, Invalid> {
    let url = Url::parse(text.trim())
        .ok()
        .filter(|url| ["http", "https"].contains(&url.scheme()));
    let problem = match &url {
        None => "is not a URL that starts with https:// or http://",
        Some(url) if !url.username().is_empty() || url.password().is_some() => {
            "holds a user or password; send what a proxy wants with --header"
        }
        Some(url) if url.query().is_some() || url.fragment().is_some() => "holds a ? or # part",
        Some(url) => return Ok(url.as_str().trim_end_matches('/').to_owned()),
    };
    Err(format!("{name} {problem}").into())
}

/// `url` without the last segment of its path. A host that is called `api` keeps its name.
fn strip_path<'a>(url: &'a str, end: &str) -> Option<&'a str> {
    url.strip_suffix(end).filter(|rest| !rest.ends_with(":/"))
}
