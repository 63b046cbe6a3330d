//! The shell steps of `action.yml` and the command of the `Dockerfile`, run on the built binary.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

const GATE: &str = env!("CARGO_BIN_EXE_agenta-gate");
const DOCKERFILE: &str = include_str!("../Dockerfile");

/// One of the gate's servers, with the variables that it printed.
struct Server {
    child: Child,
    variables: BTreeMap<String, String>,
}

impl Server {
    fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .map(Result::unwrap);
        let pairs = lines.map_while(|line| line.split_once('=').map(|(a, b)| (a.into(), b.into())));
        Self {
            variables: pairs.collect(),
            child,
        }
    }

    fn reference(arguments: &[&str]) -> Self {
        Self::start(Command::new(GATE).env_clear().arg("serve").args(arguments))
    }

    /// The action's inputs for this stack and its admin key, and `more`.
    fn inputs<'a>(&'a self, more: &[(&'a str, &'a str)]) -> Vec<(&'a str, &'a str)> {
        let own = [("url", "AGENTA_BASE"), ("admin-key", "AGENTA_AUTH_KEY")];
        let own = own.map(|(input, name)| (input, self.variables[name].as_str()));
        [&own, more].concat()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// A job's folders, with the gate where the action installs it.
struct Job(TempDir);

impl Job {
    fn new() -> Self {
        let job = Self(tempfile::tempdir().unwrap());
        for folder in ["agenta-gate/bin", "action", "workspace"] {
            fs::create_dir_all(job.path(folder)).unwrap();
        }
        std::os::unix::fs::symlink(GATE, job.path("agenta-gate/bin/agenta-gate")).unwrap();
        job
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Runs a step as GitHub does, and returns its exit code and all that it printed.
    fn step(&self, id: &str, inputs: &[(&str, &str)]) -> (i32, String) {
        let step = steps().into_iter().find(|step| step["id"] == id).unwrap();
        let mut bash = Command::new("bash");
        bash.args([
            "--noprofile",
            "--norc",
            "-eo",
            "pipefail",
            "-c",
            step["run"].as_str().unwrap(),
        ]);
        bash.env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap());
        bash.env("RUNNER_TEMP", self.0.path())
            .env("GITHUB_OUTPUT", self.path("output"));
        bash.env("GITHUB_RUN_ID", "7")
            .env("GITHUB_STEP_SUMMARY", self.path("summary"));
        bash.env("GITHUB_ACTION_PATH", self.path("action"))
            .current_dir(self.path("workspace"));
        for (name, expression) in step["env"].as_object().unwrap() {
            let given =
                |(input, _): &&(&str, &str)| *expression == format!("${{{{ inputs.{input} }}}}");
            bash.env(
                name,
                inputs.iter().find(given).map_or("", |(_, value)| value),
            );
        }
        let ended = bash.output().unwrap();
        let said = String::from_utf8([ended.stdout, ended.stderr].concat()).unwrap();
        (ended.status.code().unwrap(), said)
    }

    fn output(&self, name: &str) -> String {
        let outputs = fs::read_to_string(self.path("output")).unwrap();
        outputs
            .lines()
            .rev()
            .find_map(|it| it.strip_prefix(&format!("{name}=")))
            .unwrap()
            .into()
    }
}

fn steps() -> Vec<Value> {
    let action: Value = serde_saphyr::from_str(include_str!("../action.yml")).unwrap();
    action["runs"]["steps"].as_array().unwrap().clone()
}

#[test]
fn no_expression_is_pasted_into_a_script() {
    for script in steps().iter().filter_map(|step| step["run"].as_str()) {
        assert!(!script.contains("${{"), "{script}");
    }
}

#[test]
fn an_empty_url_fails_before_the_build_and_never_runs_the_reference() {
    let job = Job::new();
    for step in ["prepare", "gate"] {
        for url in ["", " \n"] {
            let (code, said) = job.step(step, &[("url", url)]);
            assert!(code == 2 && said.contains("is empty"), "{step}: {said}");
        }
    }
    assert_eq!(job.step("gate", &[("args", "--target reference")]).0, 2);
}

#[test]
fn the_cache_key_follows_the_actions_files() {
    let job = Job::new();
    let [first, changed, restored] = ["one", "two", "one"].map(|content| {
        fs::write(job.path("action/Cargo.lock"), content).unwrap();
        assert_eq!(job.step("prepare", &[("url", "http://127.0.0.1:1")]).0, 0);
        job.output("key")
    });
    assert!(first != changed && first == restored);
}

#[test]
fn the_first_recipe_passes_with_an_admin_key_and_a_provider_key() {
    let (job, stack) = (Job::new(), Server::reference(&[]));
    let args = ("args", "--stand-in\n--only rule_deny");
    let (code, said) = job.step(
        "gate",
        &stack.inputs(&[args, ("provider-key", "sk-for-tests")]),
    );
    assert!(code == 0 && said.contains("C3::rule_deny"), "{said}");
    let run = fs::read_dir(job.output("runs-dir"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap();
    assert!(run.path().join("results.json").exists());

    let (code, said) = job.step("gate", &stack.inputs(&[args]));
    assert!(code == 2 && said.contains("no openai key"), "{said}");
}

#[test]
fn the_second_recipe_passes_a_healthy_stack_and_fails_a_broken_one() {
    for (fault, expected) in [(&[][..], 0), (&["--fault", "deny-rule-ignored"], 1)] {
        let (job, stack) = (Job::new(), Server::reference(fault));
        let inputs = stack.inputs(&[
            ("model-url", &stack.variables["GATE_MODEL_URL"]),
            ("model-key", &stack.variables["GATE_MODEL_KEY"]),
            ("args", "--stand-in --only rule_deny"),
        ]);
        let (code, said) = job.step("gate", &inputs);
        assert!(
            code == expected && said.contains("scripted::rule_deny"),
            "{said}"
        );
    }
}

#[test]
fn a_downloaded_artifact_is_a_baseline_and_a_missing_one_a_warning() {
    let (job, stack) = (Job::new(), Server::reference(&[]));
    let with_baseline = |baseline: &str| {
        let inputs = stack.inputs(&[
            ("model-url", &stack.variables["GATE_MODEL_URL"]),
            ("model-key", &stack.variables["GATE_MODEL_KEY"]),
            ("args", "--stand-in --only rule_deny"),
            ("baseline", baseline),
        ]);
        job.step("gate", &inputs)
    };
    let (code, said) = with_baseline("last run");
    assert!(code == 0 && said.contains("::warning "), "{said}");
    fs::rename(job.output("runs-dir"), job.path("workspace/last run")).unwrap();
    let (code, said) = with_baseline("last run");
    assert!(code == 0 && said.contains("0 newly broken"), "{said}");
}

#[test]
fn the_release_is_that_of_agentas_checkout_unless_it_is_given() {
    let (job, stack) = (Job::new(), Server::reference(&[]));
    fs::create_dir(job.path("workspace/api")).unwrap();
    for (project, args, release) in [
        ("Agenta API", "", "release v0.114.2"),
        ("Agenta API", "--release v0.113.0", "release v0.113.0"),
        ("Another API", "", "release not declared"),
    ] {
        let file = format!("[project]\nversion = \"0.114.2\"\ndescription = \"{project}\"\n");
        fs::write(job.path("workspace/api/pyproject.toml"), file).unwrap();
        let args = format!("--stand-in --only health {args}");
        let inputs = [("args", args.as_str()), ("provider-key", "sk-for-tests")];
        let (_, said) = job.step("gate", &stack.inputs(&inputs));
        assert!(said.contains(release), "{said}");
    }
}

#[test]
fn a_red_job_says_how_to_accept_its_artifact() {
    let job = Job::new();
    assert_eq!(job.step("advice", &[("artifact-name", "the gate")]).0, 0);
    let summary = fs::read_to_string(job.path("summary")).unwrap();
    let download = r"gh run download 7 --name the\ gate --dir gate-runs/ci-7";
    assert!(summary.contains(download) && summary.ends_with("accept gate-runs/ci-7\n"));
}

#[test]
fn inputs_stay_text() {
    let job = Job::new();
    let text = "$(touch>ran) `touch>ran`;touch>ran";
    job.step("prepare", &[("url", text)]);
    assert_eq!(
        job.step(
            "gate",
            &[("url", text), ("provider-key", text), ("args", text)]
        )
        .0,
        2
    );
    assert!(!job.path("workspace/ran").exists() && !job.path("action/ran").exists());
}

fn instruction(name: &str) -> &'static str {
    DOCKERFILE
        .lines()
        .find_map(|line| line.strip_prefix(name)?.strip_prefix(' '))
        .unwrap()
}

/// The image's command with the image's variables.
fn image() -> Command {
    let entrypoint: Vec<String> = serde_json::from_str(instruction("ENTRYPOINT")).unwrap();
    assert!(GATE.ends_with(&entrypoint[0]));
    let mut command = Command::new(GATE);
    let variables = instruction("ENV")
        .split(' ')
        .map(|pair| pair.split_once('=').unwrap());
    command.args(&entrypoint[1..]).env_clear().envs(variables);
    command
}

#[test]
fn the_image_is_not_root_and_does_not_start_without_a_key() {
    assert!(
        instruction("USER")
            .split(':')
            .all(|id| id.parse::<u32>().unwrap() != 0)
    );
    assert!(instruction("FROM").starts_with(&format!("rust:{}-", env!("CARGO_PKG_RUST_VERSION"))));
    let ended = image().output().unwrap();
    assert_eq!(ended.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&ended.stderr).contains("GATE_MODEL_KEY"));
}

#[test]
fn the_image_serves_health_to_all_and_the_model_to_its_key() {
    let variables = [
        ("GATE_MODEL_KEY", "the-key"),
        ("GATE_HOST", "127.0.0.1"),
        ("PORT", "0"),
    ];
    let model = Server::start(image().envs(variables));
    let address = model.variables["GATE_MODEL_URL"].split('/').nth(2).unwrap();
    let status = |request: &str, key: &str| {
        let body = r#"{"stream":true,"messages":[{"role":"user","content":"Hello"}]}"#;
        let (mut stream, length) = (TcpStream::connect(address).unwrap(), body.len());
        let request = format!(
            "{request} HTTP/1.0\r\nAuthorization: Bearer {key}\r\n\
            Content-Type: application/json\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        stream.write_all(request.as_bytes()).unwrap();
        let mut start = [0; 12];
        stream.read_exact(&mut start).unwrap();
        String::from_utf8_lossy(&start[9..]).into_owned()
    };
    assert_eq!(status("GET /health", "another"), "200");
    assert_eq!(status("POST /v1/chat/completions", "another"), "401");
    assert_eq!(status("POST /v1/chat/completions", "the-key"), "200");
}
