//! The machine and the network around a run misbehave, and the gate says how or carries on.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use rcgen::{BasicConstraints, CertificateParams, CertifiedKey, IsCa, KeyPair};
use rustls::server::WebPkiClientVerifier;
use rustls::{RootCertStore, ServerConfig, ServerConnection, Stream};
use serde_json::Value;

use crate::support::http::Answer;
use crate::support::{Gate, LS, Served};

fn self_signed(is_ca: IsCa) -> CertifiedKey<KeyPair> {
    let signing_key = KeyPair::generate().unwrap();
    let mut params = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap();
    params.is_ca = is_ca;
    let cert = params.self_signed(&signing_key).unwrap();
    CertifiedKey { cert, signing_key }
}

/// A gate that trusts, and is pointed at, a gateway which admits only `client` and then says 403.
#[allow(deprecated)]
fn behind_gateway(own: &CertifiedKey<KeyPair>, client: &CertifiedKey<KeyPair>) -> Gate {
    let _ = rustls::crypto::ring::default_provider().install_default();
    let mut admitted = RootCertStore::empty();
    admitted.add(client.cert.der().clone()).unwrap();
    let verifier = WebPkiClientVerifier::builder(admitted.into()).build();
    let key = own.signing_key.serialize_der().try_into().unwrap();
    let config = ServerConfig::builder()
        .with_client_cert_verifier(verifier.unwrap())
        .with_single_cert(vec![own.cert.der().clone()], key);
    let config = Arc::new(config.unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut socket in listener.incoming().flatten() {
            let mut connection = ServerConnection::new(config.clone()).unwrap();
            let mut stream = Stream::new(&mut connection, &mut socket);
            if stream.read(&mut [0; 4096]).is_ok() {
                let _ = stream.write_all(b"HTTP/1.1 403 X\r\ncontent-length: 8\r\n\r\nadmitted");
            }
            let _ = socket.read_to_end(&mut Vec::new());
        }
    });
    Gate::new()
        .env("AGENTA_BASE", &url)
        .env("AGENTA_API_KEY", "some-key")
        .env("AGENTA_PROJECT_ID", "p")
        .env("GATE_CA", "ca.pem")
        .file("ca.pem", own.cert.pem())
}

#[test]
fn a_gateway_gets_the_client_certificate_and_its_refusal_ends_the_wait() {
    let [own, client, stranger] = [(); 3].map(|()| self_signed(IsCa::NoCa));
    let stranger_key = stranger.signing_key.serialize_pem();
    let gate = behind_gateway(&own, &client)
        .file("me.pem", client.cert.pem())
        .file("me.key", client.signing_key.serialize_pem())
        .file("stranger.pem", stranger.cert.pem() + &stranger_key);
    for (options, exit, words) in [
        ("", 3, "wants a client certificate; pass --cert"),
        ("--cert me.pem,me.key", 3, "HTTP 403: admitted"),
        ("--cert stranger.pem", 3, "refused the handshake"),
        ("--cert me.pem", 2, "me.pem holds no unencrypted PEM"),
        ("--cert me.key", 2, "me.key holds no PEM certificate"),
        ("--cert a,b,c", 2, "and then its key's"),
    ] {
        let ran = gate.run(&format!("run --only chat --wait 20 {options}"));
        ran.exits(exit).says(words).never_says("ready within");
    }
    gate.write("other.key", stranger_key);
    gate.run("run --only chat --cert me.pem,other.key")
        .exits(2)
        .says("are no pair");
}

#[test]
fn a_server_certificate_that_is_an_authority_is_named_as_the_cause() {
    let own = self_signed(IsCa::Ca(BasicConstraints::Unconstrained));
    behind_gateway(&own, &own)
        .run("run --only chat")
        .exits(3)
        .says("basicConstraints=critical,CA:FALSE")
        .never_says("pass --ca");
}

#[test]
fn a_proxy_in_the_env_file_is_used() {
    let stack = Served::reference("");
    let proxy = stack.behind(|_, pass| pass());
    let gate = stack
        .gate()
        .journey("ls", LS)
        .env("AGENTA_BASE", "http://preview.test")
        .file(".env", format!("http_proxy={}\n", proxy.url));
    gate.run("run --wait 0 --env-file .env").exits(0);
}

#[test]
fn an_answer_of_countless_tiny_values_is_refused_unread() {
    let stack = Served::reference("");
    let objects = format!("[{}0]", r#"{"":0},"#.repeat(100_000));
    let frames = format!("data: {{\"type\":\"data-x\",\"data\":{objects}}}\n\n").repeat(4);
    let numbers = format!("[{}0]", "0,".repeat(500_000));
    for (content_type, body, limit) in [
        ("text/event-stream", frames, "more lists and objects than"),
        ("application/json", numbers, "more JSON values than"),
    ] {
        let proxy = stack.damaging(move |_| Answer::new(200, content_type, body.clone()));
        let gate = stack.gate().journey("ls", LS);
        let ran = gate.env("AGENTA_BASE", &proxy.url).run("run");
        ran.exits(1).says(limit);
    }
}

#[test]
fn a_full_disk_leaves_each_file_whole_or_absent() {
    let stack = Served::reference("");
    let gate = stack.gate().journey("ls", LS);
    // A limit on the size of files fails a write half-way, as a full disk does.
    let line = "trap '' XFSZ; ulimit -f 4; exec agenta-gate run --cell scripted";
    let ran = gate.finish(gate.shell(line).spawn().unwrap());
    ran.exits(3)
        .says("ls ... ok")
        .says("cannot write gate-runs/");
    let files = gate.files("gate-runs");
    assert!(files.iter().any(|(path, _)| path.ends_with("run.json")));
    for (path, text) in files {
        assert!(text.len() < 2048, "{} stops at the limit", path.display());
        assert!(path.extension().is_some(), "{} is a part", path.display());
    }
}

#[test]
fn rust_test_threads_is_obeyed_unless_jobs_are_given() {
    let stack = Served::reference("");
    let (talking, most) = (AtomicUsize::new(0), Arc::new(AtomicUsize::new(0)));
    let seen = most.clone();
    let proxy = stack.damaging(move |answer| {
        seen.fetch_max(talking.fetch_add(1, SeqCst) + 1, SeqCst);
        std::thread::sleep(Duration::from_millis(200));
        talking.fetch_sub(1, SeqCst);
        answer
    });
    let gate = (stack.gate().journey("a", LS).journey("b", LS))
        .env("AGENTA_BASE", &proxy.url)
        .env("RUST_TEST_THREADS", "1");
    gate.run("run").exits(0);
    assert_eq!(most.load(SeqCst), 1);

    let gate = gate.env("RUST_TEST_THREADS", "none");
    gate.run("run").exits(2).says("'none'");
    gate.run("run --jobs 2").exits(0);
    gate.env("GATE_JOBS", "2").run("run").exits(0);
}

#[test]
fn the_json_format_puts_only_json_on_standard_output() {
    let gate = Gate::new().journey("ls", LS).env("GITHUB_ACTIONS", "true");
    let ran = gate.run("run --cell scripted --format json --fault stream-cut");
    ran.exits(1).says("agenta-gate: FAIL");
    let events: Vec<Value> = (ran.stdout.lines())
        .map(|line| serde_json::from_str(line).expect(line))
        .collect();
    assert_eq!(events.last().unwrap()["failed"], 1);
}

#[test]
fn a_closed_output_is_no_bug_in_libtests_formats() {
    for format in ["terse", "json"] {
        let gate = Gate::new().journey("ls", LS);
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = gate.shell(&format!("exec agenta-gate run --format {format}"));
        gate.finish(command.stdout(writer).spawn().unwrap())
            .exits(0);
    }
}
