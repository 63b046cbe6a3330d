//! Where a target is, and what it declares about itself.

use std::cmp::Reverse;

use reqwest::Url;

use super::Commands;
use crate::input::journey::Journey;
use crate::input::needs::{Need, Needs, Release};
use crate::output::secrets;

#[derive(Clone)]
pub struct Access {
    /// The URLs that stand for `/api` and `/services`.
    pub api: String,
    pub services: String,
    pub credentials: Credentials,
    /// The scripted model, at the address by which the deployment reaches it.
    pub model: Option<Endpoint>,
    /// Its address for the gate, where that is another.
    pub local_model_url: Option<String>,
    pub tap: Option<Endpoint>,
    /// The MCP server, if it is not the one beside the scripted model.
    pub mcp_url: Option<String>,
    pub commands: Commands,
}

#[derive(Clone)]
pub enum Credentials {
    Project {
        id: String,
        key: String,
    },
    /// The admin key, with which the run makes a throw-away account.
    Admin(String),
}

#[derive(Clone)]
pub struct Endpoint {
    pub url: String,
    pub key: String,
}

/// All that is known of a target before it starts, and so all that skips may rest on.
#[derive(Clone)]
pub struct Declared {
    pub label: String,
    pub has: Needs,
    pub release: Option<Release>,
    /// The release that it has before its upgrade.
    pub old_release: Option<Release>,
}

impl Declared {
    /// The older release that `journey` begins on, if it does.
    pub fn old_release_of(&self, journey: &Journey) -> Option<&Release> {
        self.old_release.as_ref().filter(|_| journey.upgrades())
    }

    /// Whether any of Agenta's own code answers, so that its known failures apply.
    pub fn is_real(&self) -> bool {
        self.has.contains(&Need::RealService)
    }
}

impl Access {
    pub fn hold_secrets(&self) {
        let (Credentials::Project { key, .. } | Credentials::Admin(key)) = &self.credentials;
        secrets::hold(key);
        for endpoint in self.model.iter().chain(&self.tap) {
            secrets::hold(&endpoint.key);
        }
    }

    /// The paths that the deployment and the scripted model are served under, the longer first.
    pub fn prefixes(&self) -> Vec<String> {
        let path = |url: &str, route| {
            let url = Url::parse(url).ok()?;
            let prefix = url.path().strip_suffix(route)?;
            (!prefix.is_empty()).then(|| prefix.to_owned())
        };
        let of_model = self.model.as_ref().and_then(|it| path(&it.url, "/v1"));
        let mut prefixes: Vec<_> = path(&self.api, "/api")
            .into_iter()
            .chain(of_model)
            .collect();
        prefixes.sort_by_key(|it| Reverse(it.len()));
        prefixes
    }

    /// The variables that point another run at this target.
    pub fn variables(&self, declared: &Declared) -> Vec<(&'static str, String)> {
        let base = self.api.trim_end_matches("/api");
        let mut variables = vec![("AGENTA_BASE", base.to_owned())];
        if self.services != format!("{base}/services") {
            variables.push(("GATE_SERVICE_URL", self.services.clone()));
        }
        match &self.credentials {
            Credentials::Project { id, key } => {
                variables.push(("AGENTA_PROJECT_ID", id.clone()));
                variables.push(("AGENTA_API_KEY", key.clone()));
            }
            Credentials::Admin(key) => variables.push(("AGENTA_AUTH_KEY", key.clone())),
        }
        if let Some(model) = &self.model {
            let urls = match &self.local_model_url {
                Some(local) => format!("{},{local}", model.url),
                None => model.url.clone(),
            };
            variables.push(("GATE_MODEL_URL", urls));
            variables.push(("GATE_MODEL_KEY", model.key.clone()));
        }
        if let Some(tap) = &self.tap {
            variables.push(("GATE_TAP_URL", tap.url.clone()));
            variables.push(("GATE_TAP_KEY", tap.key.clone()));
        }
        if let Some(url) = &self.mcp_url {
            variables.push(("GATE_MCP_URL", url.clone()));
        }
        if let Some(command) = &self.commands.deployment {
            variables.push(("GATE_DEPLOYMENT_CMD", command.clone()));
        }
        let has = declared.has.iter().filter(|need| need.is_declarable());
        let has: Vec<_> = has.map(Need::to_string).collect();
        variables.push(("GATE_HAS", has.join(",")));
        if let Some(release) = &declared.release {
            variables.push(("GATE_RELEASE", release.to_string()));
        }
        variables
    }
}
