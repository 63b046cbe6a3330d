//! The gate as a new user gets it. These build the crate again, so only `.ci/run` runs them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::support::{Gate, LS, ROOT, Served};

const BUILDS: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/install");
const LEAN: &str = "--debug --locked --no-default-features";

/// The folder that `cargo package`'s archive unpacks to.
static PACKAGE: LazyLock<PathBuf> = LazyLock::new(|| {
    cargo(
        Path::new(ROOT),
        "package --allow-dirty --no-verify --locked",
        &[],
    )
    .unwrap();
    let name = concat!("agenta-gate-", env!("CARGO_PKG_VERSION"));
    let _ = fs::remove_dir_all(format!("{BUILDS}/{name}"));
    // With today's dates, since cargo would take the archive's fixed ones for an unchanged source.
    let unpack = Command::new("tar")
        .args(["xmf", &format!("package/{name}.crate")])
        .current_dir(BUILDS)
        .status();
    assert!(unpack.unwrap().success());
    Path::new(BUILDS).join(name)
});

/// Both outputs of a cargo command: as `Ok` if it succeeded.
fn cargo(folder: &Path, arguments: &str, variables: &[(&str, &str)]) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO"));
    command
        .args(arguments.split(' '))
        .current_dir(folder)
        .envs(variables.iter().copied());
    let output = command
        .env("CARGO_TARGET_DIR", BUILDS)
        .env("CARGO_PROFILE_DEV_DEBUG", "false")
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.success() {
        Ok(text)
    } else {
        Err(text)
    }
}

fn installed_from(source: &str) {
    let gate = Gate::new();
    cargo(
        &gate.path(""),
        &format!("install {source} {LEAN} --root ."),
        &[],
    )
    .unwrap();
    let run = |line: &str| {
        gate.finish(
            gate.shell(&format!("bin/agenta-gate {line}"))
                .spawn()
                .unwrap(),
        )
    };
    let ran = run("run");
    ran.exits(0).says("the built-in journeys");
    run("init").exits(0);
    run("run --journeys journeys")
        .exits(0)
        .says("from journeys on");
}

#[test]
#[ignore = "builds the crate again"]
fn from_the_package_it_runs_with_no_checkout_and_no_cargo() {
    installed_from(&format!("--path {}", PACKAGE.display()));
}

#[test]
#[ignore = "builds the crate again"]
fn from_a_git_url_too() {
    installed_from(&format!("--git file://{ROOT}"));
}

#[test]
#[ignore = "builds the crate again, and needs cargo-nextest"]
fn another_crate_runs_its_own_journeys_with_cargo_test_and_nextest() {
    let manifest = format!(
        "[package]\nname = 'theirs'\nedition = '2024'\n\n[dev-dependencies]\n\
        agenta-gate = {{ path = '{}', default-features = false }}\n\n\
        [[test]]\nname = 'journeys'\nharness = false\n",
        PACKAGE.display()
    );
    let main = "fn main() -> std::process::ExitCode { agenta_gate::harness() }";
    let theirs = ["a", "b", "c"]
        .iter()
        .fold(Gate::new(), |gate, name| gate.journey(name, LS));
    let theirs = (theirs
        .journey("skips", &format!("needs: [real_api]\n{LS}"))
        .file("Cargo.toml", manifest))
    .file("Cargo.lock", fs::read(PACKAGE.join("Cargo.lock")).unwrap())
    .file("tests/journeys.rs", main);
    let folder = theirs.path("");
    let own = [("GATE_JOURNEYS", "journeys")];

    assert!(
        cargo(&folder, "test --test journeys", &own)
            .unwrap()
            .contains("3 passed, 0 failed")
    );
    let failed = cargo(&folder, "test --test journeys -- --fault stream-cut", &own).unwrap_err();
    assert!(failed.contains("rerun: cargo test --test journeys -- --target=reference"));
    assert!(failed.contains("--fault=stream-cut"));

    let stack = Served::reference("");
    let mut variables: Vec<_> = stack
        .variables
        .iter()
        .map(|(name, value)| (&**name, &**value))
        .collect();
    variables.push(("GATE_CELL", "scripted"));
    variables.extend(own);
    let nextest = |options: &str| {
        cargo(
            &folder,
            &format!("nextest run --color never {options}"),
            &variables,
        )
    };
    let whole = nextest("--status-level all").unwrap();
    assert!(
        whole.contains("3 passed, 1 skipped") && whole.contains("SKIP"),
        "{whole}"
    );
    let parts = ["1/2", "2/2"]
        .map(|part| nextest(&format!("--partition count:{part}")).unwrap())
        .concat();
    for name in ["a", "b", "c"] {
        assert_eq!(
            parts.matches(&format!("scripted::{name}\n")).count(),
            1,
            "{parts}"
        );
    }
    assert_eq!(
        stack.inventory()["invokes"],
        6,
        "one for each trial, and no probes"
    );
}
