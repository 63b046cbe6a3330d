//! The optional store: SeaweedFS, in which the runner mounts each session's working directory.

use serde_json::{Value, json};

use super::description::{Container, Ready, Role, Run, words};
use super::images::Image;
use super::parts::API_PORT;

const PORT: u16 = 8333;
const BUCKET: &str = "agenta-store";
const IDENTITIES_FILE: &str = "/etc/agenta-gate/s3.json";
const ROLES_FILE: &str = "/etc/agenta-gate/iam.json";
/// The API's code fixes these: the audience of its tokens, and the role that it asks for.
const AUDIENCE: &str = "agenta-store";
const ROLE: &str = "agenta-store";

pub fn container(image: &Image, run: &Run) -> Container {
    let host = run.host(Role::Store);
    Container {
        entrypoint: Some("weed"),
        command: words(&format!(
            "server -dir=/data -ip={host} -ip.bind=0.0.0.0 -volume.max=64 -s3 -s3.port={PORT} \
            -s3.config={IDENTITIES_FILE} -s3.iam.config={ROLES_FILE} -master.telemetry=false"
        )),
        files: [(IDENTITIES_FILE, identities(run)), (ROLES_FILE, roles(run))]
            .map(|(path, content)| (path, content.to_string()))
            .into(),
        // The S3 port opens last, and is the one that the API needs.
        ready: Ready::Command(words(&format!("curl -fs http://127.0.0.1:{PORT}/healthz"))),
        ..run.container(Role::Store, image)
    }
}

pub fn api_variables(run: &Run) -> [(&'static str, String); 6] {
    [
        ("AGENTA_STORE_ENDPOINT_URL", run.url(Role::Store, PORT)),
        ("AGENTA_STORE_BUCKET", BUCKET.into()),
        ("AGENTA_STORE_ACCESS_KEY", run.store_access_key.clone()),
        ("AGENTA_STORE_SECRET_KEY", run.store_secret_key.clone()),
        ("AGENTA_STORE_SIGNING_KEY", run.store_signing_key.clone()),
        ("AGENTA_STORE_JWT_ISSUER", run.url(Role::Api, API_PORT)),
    ]
}

/// The API's own login.
fn identities(run: &Run) -> Value {
    let credentials = json!({"accessKey": run.store_access_key, "secretKey": run.store_secret_key});
    json!({"identities": [{"name": "api", "credentials": [credentials], "actions": ["Admin"]}]})
}

/// Lets the API trade a token that it signed for short-lived credentials, which the runner gets.
fn roles(run: &Run) -> Value {
    let issuer = run.url(Role::Api, API_PORT);
    let keys = format!("{issuer}/.well-known/jwks.json");
    let policy = |statement: Value| json!({"Version": "2012-10-17", "Statement": [statement]});
    let bucket = format!("arn:aws:s3:::{BUCKET}");
    json!({
        "sts": {
            "issuer": "agenta-gate",
            "signingKey": run.store_signing_key,
            "tokenDuration": "1h",
            "maxSessionLength": "12h",
        },
        "providers": [{
            "name": "api",
            "type": "oidc",
            "enabled": true,
            "config": {"issuer": issuer, "clientId": AUDIENCE, "jwksUri": keys},
        }],
        "policies": [{
            "name": "bucket",
            "document": policy(json!({
                "Effect": "Allow",
                "Action": ["s3:*"],
                "Resource": [bucket, format!("{bucket}/*")],
            })),
        }],
        "roles": [{
            "roleName": ROLE,
            "roleArn": format!("arn:aws:iam::role/{ROLE}"),
            "attachedPolicies": ["bucket"],
            "trustPolicy": policy(json!({
                "Effect": "Allow",
                "Principal": {"Federated": "api"},
                "Action": ["sts:AssumeRoleWithWebIdentity"],
            })),
        }],
    })
}
