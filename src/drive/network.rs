//! How a deployment is reached: its headers, certificates and proxies.

use std::net::IpAddr;
use std::path::Path;
use std::time::Duration;

use reqwest::header::HeaderMap;
use reqwest::{Certificate, Identity, NoProxy, Proxy, Url};

use crate::input::Invalid;
use crate::input::environment::Environment;
use crate::input::source::Source;
use crate::net;

const CONNECT_LIMIT: Duration = Duration::from_secs(15);
const LOOPBACK_TURN_LIMIT: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct Network {
    /// Sent with every call to the deployment, and to nothing else.
    pub headers: HeaderMap,
    pub authorities: Vec<Certificate>,
    /// The client certificate, for a gateway that asks for one.
    pub identity: Option<Identity>,
    pub proxies: Proxies,
    /// How long one invoke may take.
    pub turn_limit: Duration,
}

impl Network {
    /// For our own servers on loopback.
    pub fn plain() -> Self {
        Self {
            headers: HeaderMap::new(),
            authorities: Vec::new(),
            identity: None,
            proxies: Proxies::default(),
            turn_limit: LOOPBACK_TURN_LIMIT,
        }
    }

    pub fn client_for(&self, url: &str) -> Result<reqwest::Client, String> {
        let url = Url::parse(url).map_err(|error| format!("cannot set up HTTP: {error}"))?;
        // A dropped request fails, so none goes over an idle connection that the server may be closing.
        let mut builder = net::client()
            .pool_max_idle_per_host(0)
            .connect_timeout(CONNECT_LIMIT)
            .user_agent("agenta-gate")
            .no_proxy();
        if let Some(proxy) = self.proxies.for_url(&url)? {
            builder = builder.proxy(proxy);
        }
        if let Some(identity) = &self.identity {
            builder = builder.identity(identity.clone());
        }
        // Loading the system's authorities takes longer than a trial on the reference stack.
        if is_loopback(&url) && url.scheme() == "http" {
            builder = builder.tls_certs_only([]);
        } else {
            builder = builder.tls_certs_merge(self.authorities.clone());
        }
        builder
            .build()
            .map_err(|error| format!("cannot set up HTTP: {}", net::causes(&error)))
    }
}

pub fn read_authorities(path: &Path) -> Result<Vec<Certificate>, Invalid> {
    let pem = Source::read(path)?.text;
    let found = Certificate::from_pem_bundle(pem.as_bytes()).unwrap_or_default();
    if found.is_empty() {
        return Err(format!("{} holds no PEM certificate", path.display()).into());
    }
    Ok(found)
}

pub fn read_identity(certificate: &Path, key: &Path) -> Result<Identity, Invalid> {
    read_authorities(certificate)?;
    let mut pem = Source::read(certificate)?.text;
    if key != certificate {
        pem = format!("{pem}\n{}", Source::read(key)?.text);
    }
    let (certificate, key) = (certificate.display(), key.display());
    let identity = Identity::from_pem(pem.as_bytes()).map_err(|_| {
        format!("{key} holds no unencrypted PEM private key; write --cert FILE,KEY_FILE")
    })?;
    let trial = net::client().tls_certs_only([]).identity(identity.clone());
    if let Err(error) = trial.build() {
        let cause = net::causes(&error);
        return Err(format!("{certificate} and the key in {key} are no pair: {cause}").into());
    }
    Ok(identity)
}

/// The proxy variables. reqwest would read them itself, but not from an env file.
#[derive(Clone, Default)]
pub struct Proxies {
    http: Option<String>,
    https: Option<String>,
    exceptions: String,
}

impl Proxies {
    pub fn read(environment: &Environment) -> Self {
        let variable = |name: &str| {
            let values = [environment.get(name), environment.get(&name.to_lowercase())];
            let mut values = values.into_iter().flatten().map(str::trim);
            values.find(|value| !value.is_empty()).map(str::to_owned)
        };
        Self {
            http: variable("HTTP_PROXY").or_else(|| variable("ALL_PROXY")),
            https: variable("HTTPS_PROXY").or_else(|| variable("ALL_PROXY")),
            exceptions: variable("NO_PROXY").unwrap_or_default(),
        }
    }

    fn for_url(&self, url: &Url) -> Result<Option<Proxy>, String> {
        // reqwest matches `*` against host names only, and not against addresses.
        let excepts_all = self.exceptions.split(',').any(|it| it.trim() == "*");
        if excepts_all || is_loopback(url) {
            return Ok(None);
        }
        let (name, address) = match url.scheme() {
            "http" => ("HTTP_PROXY", &self.http),
            _ => ("HTTPS_PROXY", &self.https),
        };
        let Some(address) = address else {
            return Ok(None);
        };
        // The error would repeat the address, which may hold a password.
        let proxy = Proxy::all(address).map_err(|_| format!("{name} or ALL_PROXY is no URL"))?;
        Ok(Some(proxy.no_proxy(NoProxy::from_string(&self.exceptions))))
    }
}

fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default();
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host == "localhost" || address.is_ok_and(|address| address.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_among_the_exceptions_covers_addresses_too() {
        for (exceptions, url, is_proxied) in [
            ("", "http://192.0.2.1", true),
            ("*", "http://192.0.2.1", false),
            ("a.test, *", "http://[2001:db8::1]", false),
            ("*", "http://preview.test", false),
            ("", "http://127.0.0.2", false),
            ("", "https://preview.test", false),
        ] {
            let proxies = Proxies {
                http: Some("127.0.0.1:9".into()),
                https: None,
                exceptions: exceptions.into(),
            };
            let proxy = proxies.for_url(&Url::parse(url).unwrap()).unwrap();
            assert_eq!(proxy.is_some(), is_proxied, "{exceptions} {url}");
        }
    }
}
