//! All that is decided before an engine is needed, and what happens when there is none.

use crate::without_engine;

const RUN: &str = "run --target containers --tag v0.113.0";
const NO_ENGINE: &str = if cfg!(feature = "containers") {
    "no container engine answers"
} else {
    "built without its `containers` feature"
};

#[test]
fn no_engine_blocks_with_the_cause() {
    without_engine(RUN, &[]).expect(3, &[NO_ENGINE, "0 passed, 0 failed", "agenta-api:v0.113.0"]);
    without_engine("serve --target containers --tag v0.113.0", &[]).expect(3, &[NO_ENGINE]);
    without_engine(RUN, &[("GATE_API_IMAGE", "v1")]).expect(2, &["GATE_IMAGE to api="]);
    let variables = [("GATE_TARGET", "containers"), ("GATE_TAG", "pr-1-abc")];
    without_engine("run", &variables).expect(3, &[NO_ENGINE, "agenta-runner:pr-1-abc"]);
}

#[test]
fn an_engine_that_refuses_blocks_with_the_cause() {
    let closed = std::net::TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    without_engine(RUN, &[("DOCKER_HOST", &format!("tcp://{closed}"))]).expect(3, &[NO_ENGINE]);
}

#[test]
fn listing_needs_no_engine() {
    without_engine(&format!("{RUN} --list"), &[]).expect(0, &["scripted::rule_deny: test"]);
}

#[test]
fn a_container_option_beside_another_target_is_refused() {
    let options = [
        "--tag v0.113.0",
        "--image api=v1",
        "--image services=v1",
        "--image runner=v1",
        "--image postgres=16",
        "--image redis=7",
        "--image store=4",
        "--store",
        "--egress",
    ];
    for option in options {
        let flag = option.split(' ').next().unwrap();
        for command in [
            "run",
            "run --target reference",
            "run --target live",
            "serve",
        ] {
            let ended = without_engine(&format!("{command} {option}"), &[]);
            ended.expect(2, &[flag, "needs --target containers"]);
        }
    }
}

#[test]
fn a_lost_variable_is_not_a_run_on_the_reference() {
    without_engine("run", &[("GATE_TAG", "v0.113.0")]).expect(2, &["needs --target containers"]);
    without_engine("run", &[("GATE_TAG", "")]).expect(2, &["GATE_TAG is empty"]);
    let variables = [("GATE_TARGET", "containers"), ("GATE_TAG", "")];
    without_engine("run", &variables).expect(2, &["needs --tag"]);
}

#[test]
fn bad_options_are_refused() {
    for (line, said) in [
        ("run --target containers --image runner=v1", "needs --tag"),
        ("run --target containers --tag a/b", "--tag is not"),
        ("run --target containers --tag=", "--tag is not"),
        ("serve --describe", "needs --target containers"),
        (
            "serve --target containers --tag v1 --port 1",
            "--port is for",
        ),
        (
            "serve --target containers --tag v1 --cold",
            "for the reference stack",
        ),
    ] {
        without_engine(line, &[]).expect(2, &[said]);
    }
    for (more, said) in [
        ("--image api=mirror/api", "--image api is not"),
        ("--image api=:v1", "--image api is not"),
        ("--image web=v1", "one of api, services"),
        ("--store=perhaps", "--store"),
        ("--store=false --image store=4", "needs --store"),
        (
            "--base http://127.0.0.1:1",
            "--base (AGENTA_BASE) is for a live deployment",
        ),
        (
            "--has kept_directory",
            "--has (GATE_HAS) is for a live deployment",
        ),
        ("--cold2-replace-cmd true", "is for a live deployment"),
        ("--cold", "for the reference stack"),
        ("--release v0.107.0", "the tags say v0.113.0"),
        ("--cell C3", "needs --egress"),
    ] {
        without_engine(&format!("{RUN} {more}"), &[]).expect(2, &[said]);
    }
}

#[test]
fn a_run_without_the_store_says_so() {
    let without = "without the store";
    without_engine(RUN, &[("GATE_STORE", "0")]).expect(3, &[without]);
    let with = without_engine(RUN, &[("GATE_STORE", "1")]);
    assert!(!with.said.contains(without), "{}", with.said);
}

#[test]
fn nextest_is_pointed_to_serve() {
    let ended = without_engine(
        &format!("{RUN} --exact scripted::rule_deny"),
        &[("NEXTEST", "1")],
    );
    ended.expect(2, &["serve --target containers"]);
}

#[test]
fn skips_follow_from_the_tags_and_the_store() {
    let folder = tempfile::tempdir().unwrap();
    for (name, line) in [
        ("recent", "since: v0.110.0"),
        ("kept", "needs: [kept_directory]"),
        ("replaced", "needs: [replaceable_runner]"),
    ] {
        let journey = format!("about: A turn.\n{line}\nsteps: [{{reply: {{contains: done}}}}]\n");
        std::fs::write(folder.path().join(format!("{name}.yaml")), journey).unwrap();
    }
    for (options, skipped) in [
        ("--tag v0.113.0 --store=false", &["kept"][..]),
        ("--tag v0.113.0 --store", &[]),
        ("--tag v0.107.0 --store", &["recent"]),
        (
            "--tag v0.113.0 --store --image runner=v0.109.0",
            &["recent"],
        ),
        (
            "--tag v0.113.0 --store --image runner=mirror/runner:v0.110.0",
            &[],
        ),
        ("--tag v0.113.0 --store --image api=pr-7-abc", &[]),
        ("--tag v0.107.0 --store --image api=pr-7-abc", &["recent"]),
        (
            "--tag v0.107.0 --store --image api=pr-7-abc --release v0.113.0",
            &[],
        ),
        ("--tag pr-7-abc --store", &[]),
        ("--tag pr-7-abc --store --release v0.107.0", &["recent"]),
    ] {
        let line = format!("run --target containers --list --ignored scripted:: {options}");
        let ended = without_engine(&line, &[("GATE_JOURNEYS", folder.path().to_str().unwrap())]);
        let expected: String = skipped
            .iter()
            .map(|it| format!("scripted::{it}: test\n"))
            .collect();
        assert_eq!(ended.said, expected, "{options}");
    }
}
