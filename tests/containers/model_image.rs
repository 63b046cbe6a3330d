//! The repository's `Dockerfile`, built on stand-ins for its two base images.
//!
//! The stand-in `cargo` installs the gate that is already built, so this shows what the image does
//! with the program, and not that the program compiles there.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::json;

use crate::Ended;
use crate::stand_in::{self, StandIn, docker, output};

const KEY: &str = "the-key-of-this-test";

/// Removed when its test ends, however it does.
struct Container(String);

impl Drop for Container {
    fn drop(&mut self) {
        let _ = Command::new("docker")
            .args(["rm", "--force", &self.0])
            .output();
    }
}

fn build() -> StandIn {
    let mut dockerfile = String::new();
    for line in include_str!("../../Dockerfile").lines() {
        let mut words: Vec<_> = line.split(' ').collect();
        if words[0] == "FROM" {
            words[1] = stand_in::base();
        }
        dockerfile += &(words.join(" ") + "\n");
    }
    let context = tempfile::tempdir().unwrap();
    fs::write(context.path().join("Dockerfile"), dockerfile).unwrap();
    let image = stand_in::new_image_name();
    docker(&format!(
        "build --force-rm --tag {image} {}",
        context.path().display()
    ));
    StandIn { image }
}

#[test]
#[ignore = "needs a container engine"]
fn the_image_serves_the_model_as_no_root_and_only_for_its_key() {
    let built = build();
    let image = &built.image;
    let keyless = Command::new("docker").args(["run", "--rm", image]).output();
    Ended::from(keyless.unwrap()).expect(2, &["GATE_MODEL_KEY"]);

    let options = format!("--env GATE_MODEL_KEY={KEY} --publish 127.0.0.1::8080");
    let model = Container(docker(&format!("create {options} {image}")));
    let mut attached = Command::new("docker")
        .args(["start", "--attach", &model.0])
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut printed = BufReader::new(attached.stdout.take().unwrap()).lines();
    assert!(
        printed
            .next()
            .unwrap()
            .unwrap()
            .starts_with("GATE_MODEL_URL=")
    );

    let address = docker(&format!("port {} 8080", model.0));
    let call = |key: &str| {
        let body = json!({"model": "any", "messages": [{"role": "user", "content": "Hello."}]});
        output(
            Command::new("curl")
                .args([
                    "-sS",
                    "--noproxy",
                    "127.0.0.1",
                    "--write-out",
                    " status %{http_code}",
                ])
                .args([
                    "--header",
                    "content-type: application/json",
                    "--data",
                    &body.to_string(),
                ])
                .args([
                    "--oauth2-bearer",
                    key,
                    &format!("http://{address}/v1/chat/completions"),
                ]),
        )
    };
    let answer = call(KEY);
    assert!(
        answer.contains("\"assistant\"") && answer.ends_with("status 200"),
        "{answer}"
    );
    assert!(call("another-key").ends_with("status 401"));
    assert_eq!(
        docker(&format!(
            "inspect --format {{{{.Config.User}}}} {}",
            model.0
        )),
        "65532:65532"
    );

    // As a container's first process it gets no default handler for SIGTERM.
    docker(&format!("kill --signal TERM {}", model.0));
    assert!(attached.wait().unwrap().success());
}
