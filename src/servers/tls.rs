//! HTTPS for the scripted model, under a certificate authority that is made once and kept.
//!
//! A runner reads its trusted authorities only when it starts, so the authority must outlive the
//! model's restarts. The server's own certificate is made anew each time, for the names in use.

use std::error::Error;
use std::io::Write;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use axum::Router;
use rcgen::{
    BasicConstraints, CertificateParams, DnType, ExtendedKeyUsagePurpose, IsCa, Issuer, KeyPair,
    KeyUsagePurpose,
};
use rustls::pki_types::PrivatePkcs8KeyDer;
use tokio_rustls::TlsAcceptor;

use crate::net::{self, Server};
use crate::output;

type Fallible<T> = Result<T, Box<dyn Error + Send + Sync>>;

pub struct Authority {
    /// The PEM file that the runner must trust.
    pub certificate: PathBuf,
    issuer: Issuer<'static, KeyPair>,
}

impl Authority {
    /// Opens the authority in `folder`, and makes it if it is not there.
    pub fn open(folder: &Path) -> Fallible<Self> {
        std::fs::create_dir_all(folder)?;
        let (key_file, certificate) = (folder.join("ca-key.pem"), folder.join("ca.pem"));
        if !key_file.exists() {
            if certificate.exists() {
                return Err(
                    "ca.pem is there without ca-key.pem; restore the key, or remove both".into(),
                );
            }
            // A temporary file is readable by its owner alone, and appears whole or not at all.
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(KeyPair::generate()?.serialize_pem().as_bytes())?;
            file.persist_noclobber(&key_file)?;
        }
        let key = KeyPair::from_pem(&std::fs::read_to_string(&key_file)?)?;
        let mut params = CertificateParams::default();
        params
            .distinguished_name
            .push(DnType::CommonName, "agenta-gate scripted model CA");
        params.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        params.key_usages = vec![KeyUsagePurpose::KeyCertSign];
        if !certificate.exists() {
            output::write(&certificate, &params.self_signed(&key)?.pem())?;
        }
        Ok(Self {
            certificate,
            issuer: Issuer::new(params, key),
        })
    }

    /// Serves HTTPS with a certificate for `names`, which are host names or addresses.
    pub async fn serve(
        &self,
        at: SocketAddr,
        names: &[String],
        routes: Router,
    ) -> Fallible<Server> {
        let key = KeyPair::generate()?;
        let mut params = CertificateParams::new(names)?;
        params
            .distinguished_name
            .push(DnType::CommonName, "agenta-gate scripted model");
        params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
        params.use_authority_key_identifier_extension = true;
        let chain = vec![params.signed_by(&key, &self.issuer)?.der().clone()];
        let provider = Arc::new(net::cryptography());
        let config = rustls::ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_single_cert(chain, PrivatePkcs8KeyDer::from(key.serialize_der()).into())?;
        let tls = TlsAcceptor::from(Arc::new(config));
        Ok(Server::start(at, routes, Some(tls)).await?)
    }
}
