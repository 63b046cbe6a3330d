//! Starting, watching and removing the stack, on a real engine with stand-in images.

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use crate::stand_in::{StandIn, output};
use crate::{Ended, GATE};

/// A user's machine: a working folder, which also holds the leases, and an image.
struct Machine {
    folder: TempDir,
    stand_in: StandIn,
}

/// `serve`, which is told to stop if its test fails.
struct Served {
    child: Option<Child>,
    variables: BTreeMap<String, String>,
}

impl Machine {
    fn new(fault: &str) -> Self {
        Self {
            folder: tempfile::tempdir().unwrap(),
            stand_in: StandIn::build(fault),
        }
    }

    fn gate(&self, line: &str) -> Command {
        let mut gate = Command::new(GATE);
        gate.args(line.split_whitespace())
            .args(["--target", "containers"]);
        gate.current_dir(&self.folder)
            .env_clear()
            .env("XDG_STATE_HOME", self.folder.path());
        for name in ["DOCKER_HOST", "HOME", "XDG_RUNTIME_DIR"] {
            gate.envs(std::env::var_os(name).map(|value| (name, value)));
        }
        for part in ["API", "SERVICES", "RUNNER", "POSTGRES", "REDIS"] {
            gate.env(format!("GATE_{part}_IMAGE"), &self.stand_in.image);
        }
        gate
    }

    fn run(&self, line: &str) -> Ended {
        self.gate(line).output().unwrap().into()
    }

    fn spawn(&self) -> Served {
        let mut gate = self.gate("serve --logs logs");
        let child = gate
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        Served {
            child: Some(child),
            variables: BTreeMap::new(),
        }
    }

    fn serve(&self) -> Served {
        let mut served = self.spawn();
        let stdout = served.child.as_mut().unwrap().stdout.as_mut().unwrap();
        let lines = BufReader::new(stdout).lines().map(Result::unwrap);
        let pairs = lines.map_while(|line| line.split_once('=').map(|(a, b)| (a.into(), b.into())));
        served.variables = pairs.collect();
        assert!(!served.variables.is_empty(), "{}", served.wait().said);
        served
    }

    /// The runs that have not been removed. A lease ends only after all of its run has.
    fn leases(&self) -> Vec<String> {
        let files = fs::read_dir(self.folder.path().join("agenta-gate"))
            .into_iter()
            .flatten();
        files
            .map(|file| file.unwrap().file_name().into_string().unwrap())
            .collect()
    }

    fn containers(&self) -> String {
        docker(&format!(
            "ps --all --format {{{{.Names}}}} --filter ancestor={}",
            self.stand_in.image
        ))
    }

    #[track_caller]
    fn expect_nothing_left(&self) {
        assert_eq!(
            (self.containers(), self.leases()),
            (String::new(), Vec::new())
        );
    }
}

impl Served {
    fn id(&self) -> String {
        self.variables["GATE_MODEL_URL"]
            .split('-')
            .nth(2)
            .unwrap()
            .to_owned()
    }

    fn container(&self, role: &str) -> String {
        format!("agenta-gate-{}-{role}", self.id())
    }

    /// What `script` prints inside the runner's container.
    fn in_runner(&self, script: &str) -> String {
        output(Command::new("docker").args([
            "exec",
            &self.container("runner"),
            "node",
            "-e",
            script,
        ]))
    }

    fn signal(&mut self, signal: Signal) -> Ended {
        kill_process(Pid::from_child(self.child.as_ref().unwrap()), signal).unwrap();
        self.wait()
    }

    fn wait(&mut self) -> Ended {
        self.child
            .take()
            .unwrap()
            .wait_with_output()
            .unwrap()
            .into()
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        if self.child.is_some() {
            self.signal(Signal::TERM);
        }
    }
}

fn docker(line: &str) -> String {
    output(Command::new("docker").args(line.split_whitespace()))
}

/// How many containers and networks carry a run's label.
fn labelled(id: &str) -> [usize; 2] {
    ["ps --all", "network ls"].map(|list| {
        docker(&format!(
            "{list} --quiet --filter label=agenta-gate.run={id}"
        ))
        .lines()
        .count()
    })
}

#[test]
#[ignore = "needs a container engine"]
fn each_signal_removes_everything_and_leaves_redacted_logs() {
    let machine = Machine::new("none");
    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        let mut served = machine.serve();
        assert_eq!(labelled(&served.id()), [8, 2]);
        served.signal(signal).expect(0, &[]);
        assert_eq!(labelled(&served.id()), [0, 0]);
        machine.expect_nothing_left();
    }
    let log = fs::read_to_string(machine.folder.path().join("logs/api.log")).unwrap();
    assert!(
        log.contains("gunicorn started with the token [redacted]"),
        "{log}"
    );
}

#[test]
#[ignore = "needs a container engine"]
fn the_containers_reach_the_model_and_the_tap_and_are_open_to_loopback_only() {
    let machine = Machine::new("none");
    let served = machine.serve();
    let model = served.variables["GATE_MODEL_URL"].trim_end_matches("/v1");
    // Through the tap, /health is the runner's own, which here is a scripted model too.
    for url in [model, &format!("http://{}:7765", served.container("relay"))] {
        let script = format!("fetch('{url}/health').then(r => r.text()).then(console.log)");
        assert!(
            served.in_runner(&script).contains("prompt_version"),
            "{url}"
        );
    }

    let ports = docker(&format!("port {}", served.container("relay")));
    assert_eq!(ports.lines().count(), 5, "{ports}");
    assert!(
        ports.lines().all(|line| line.contains("-> 127.0.0.1:")),
        "{ports}"
    );
    assert_eq!(docker(&format!("port {}", served.container("runner"))), "");
    let routes = served.in_runner("console.log(fs.readFileSync('/proc/net/route', 'utf8'))");
    let default = routes
        .lines()
        .find(|line| line.split('\t').nth(1) == Some("00000000"));
    assert_eq!(default, None, "the runner has a route out");
}

#[test]
#[ignore = "needs a container engine"]
fn a_run_that_is_blocked_keeps_the_logs_and_nothing_else() {
    let machine = Machine::new("none");
    // The stand-in API is healthy, and can make no account.
    machine
        .run("run --only rule_deny")
        .expect(3, &["0 passed, 0 failed", "404"]);
    machine.expect_nothing_left();
    let run = fs::read_dir(machine.folder.path().join("gate-runs"))
        .unwrap()
        .next()
        .unwrap();
    assert_eq!(
        fs::read_dir(run.unwrap().path().join("logs"))
            .unwrap()
            .count(),
        8
    );
}

#[test]
#[ignore = "needs a container engine"]
fn a_failed_migration_blocks_with_its_last_lines() {
    let machine = Machine::new("failed-migration");
    let cause = [
        "the migration container exited with code 7",
        "| no such revision",
    ];
    machine.run("run --only rule_deny").expect(3, &cause);
    machine.expect_nothing_left();
}

#[test]
#[ignore = "needs a container engine"]
fn a_start_that_hangs_ends_at_its_limit_or_at_a_signal() {
    let machine = Machine::new("endless-migration");
    machine
        .run("serve --wait 15")
        .expect(3, &["the migration container was not ready within 15"]);
    machine.expect_nothing_left();

    let (mut starting, began) = (machine.spawn(), Instant::now());
    while !machine.containers().contains("migration") {
        assert!(
            began.elapsed() < Duration::from_secs(120),
            "the migration never started"
        );
        std::thread::sleep(Duration::from_millis(200));
    }
    starting.signal(Signal::INT).expect(3, &["interrupted"]);
    machine.expect_nothing_left();
}

#[test]
#[ignore = "needs a container engine"]
fn a_missing_image_blocks() {
    let machine = Machine::new("none");
    let closed = std::net::TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let image = format!("{closed}/missing:v1");
    let ended = machine.run(&format!("run --only rule_deny --redis-image {image}"));
    ended.expect(3, &[&format!("cannot get the image {image}")]);
    machine.expect_nothing_left();
}

#[test]
#[ignore = "needs a container engine"]
fn a_death_blocks_with_the_containers_last_lines() {
    let machine = Machine::new("none");
    let mut served = machine.serve();
    docker(&format!("kill {}", served.container("runner")));
    served.wait().expect(
        3,
        &[
            "the runner container exited with code 137",
            "| runner started",
        ],
    );
    machine.expect_nothing_left();
}

#[test]
#[ignore = "needs a container engine"]
fn the_next_start_removes_a_killed_run_and_spares_a_live_one() {
    let machine = Machine::new("none");
    let (live, mut killed) = (machine.serve(), machine.serve());
    killed.signal(Signal::KILL);
    assert_eq!(labelled(&killed.id()), [8, 2]);

    machine
        .serve()
        .signal(Signal::TERM)
        .expect(0, &[&format!("the killed run {}", killed.id())]);
    assert_eq!(labelled(&killed.id()), [0, 0]);
    assert_eq!(labelled(&live.id()), [8, 2]);
    assert_eq!(machine.leases(), [live.id()]);
}
