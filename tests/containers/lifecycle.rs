//! Starting, watching and removing the stack, on a real engine with stand-in images.

use std::fs;
use std::net::TcpListener;
use std::process::Command;

use rustix::process::Signal;

use crate::machine::Machine;
use crate::stand_in::{docker, output};

/// The containers and the networks of a stack without the store.
const WHOLE: [usize; 2] = [9, 2];

#[test]
#[ignore = "needs a container engine"]
fn each_signal_removes_everything_and_leaves_redacted_logs() {
    let machine = Machine::new("none");
    for signal in [Signal::INT, Signal::TERM, Signal::HUP] {
        let mut served = machine.serve("");
        assert_eq!(served.labelled(), WHOLE);
        let postgres = served.container("postgres");
        let volume = docker(&format!(
            "inspect --format {{{{range.Mounts}}}}{{{{.Name}}}}{{{{end}}}} {postgres}"
        ));
        let find_volume = format!("volume ls --quiet --filter name={volume}");
        assert_eq!(docker(&find_volume), volume);

        served.signal(signal).expect(0, &[]);
        assert_eq!(served.labelled(), [0, 0]);
        assert_eq!(docker(&find_volume), "");
        machine.expect_nothing_left();
    }
    let log = machine.log("api");
    assert!(
        log.contains("gunicorn started with the token [redacted]"),
        "{log}"
    );
}

#[test]
#[ignore = "needs a container engine"]
fn the_containers_reach_the_model_and_the_tap_and_are_open_to_loopback_only() {
    let machine = Machine::new("none");
    let served = machine.serve("");
    let (model, for_runs) = served.variables["GATE_MODEL_URL"].split_once(',').unwrap();
    let model = model.trim_end_matches("/v1");
    let health = format!("{for_runs}/health");
    output(Command::new("curl").args(["-fs", &health]));
    // Through the tap, /health is the runner's own, which here is a scripted model too.
    for url in [model, &format!("http://{}:7765", served.container("relay"))] {
        let (scheme, _) = url.split_once(':').unwrap();
        let script =
            format!("{scheme}.get('{url}/health', (answer) => answer.pipe(process.stdout))");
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
    let machine = Machine::new("no-accounts");
    machine
        .run("run --only rule_deny")
        .expect(3, &["0 passed, 0 failed", "throw-away account", "404"]);
    machine.expect_nothing_left();
    let mut runs = fs::read_dir(machine.folder.path().join("gate-runs")).unwrap();
    let logs = runs.next().unwrap().unwrap().path().join("logs");
    assert_eq!(fs::read_dir(logs).unwrap().count(), WHOLE[0]);
}

#[test]
#[ignore = "needs a container engine"]
fn a_failed_migration_blocks_with_its_last_lines() {
    // The migration waits for PostgreSQL, whose every probe is slow in this image.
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
    // Redis never gets ready, and it is awaited from the first. The migration never ends.
    let machine = Machine::new("hang");
    let cause = "the redis container was not ready within 1 s (--wait): `redis-cli -p 6379 ping` ";
    machine.run("serve --wait 1").expect(3, &[cause]);
    machine.expect_nothing_left();

    let mut starting = machine.spawn("");
    starting.wait_for_progress(&[
        "redis: `redis-cli -p 6379 ping` exited with code 1 and said \"still loading\"",
        "migration: it has not exited",
    ]);
    starting.signal(Signal::INT).expect(3, &["interrupted"]);
    machine.expect_nothing_left();
}

#[test]
#[ignore = "needs a container engine"]
fn a_missing_image_blocks() {
    let machine = Machine::new("none");
    let closed = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    for (tag, of_a_pull_request) in [("v1", false), ("pr-7-0f0f0f0", true)] {
        let image = format!("{closed}/missing:{tag}");
        let ended = machine.run(&format!("run --only rule_deny --image api={image}"));
        ended.expect(3, &[&format!("cannot get the image {image}")]);
        assert_eq!(ended.said.contains("merge commit"), of_a_pull_request);
    }
    machine.expect_nothing_left();
}

#[test]
#[ignore = "needs a container engine"]
fn a_death_blocks_with_the_containers_last_lines() {
    let machine = Machine::new("none");
    let mut served = machine.serve("");
    docker(&format!("kill {}", served.container("runner")));
    let cause = [
        "the runner container exited with code 137",
        "| runner started",
    ];
    served.wait().expect(3, &cause);
    machine.expect_nothing_left();
}

#[test]
#[ignore = "needs a container engine"]
fn a_death_in_the_middle_of_a_trial_blocks_it_and_does_not_fail_it() {
    let machine = Machine::new("dying-api");
    let journey = "
about: The API dies of the second request.
steps:
  - {request: GET /api/health, json: {/id: {equals: secret}}}
  - {request: GET /api/fatal, json: {/id: {equals: another}}}
";
    fs::create_dir(machine.folder.path().join("own")).unwrap();
    fs::write(machine.folder.path().join("own/fatal.yaml"), journey).unwrap();
    let said = [
        "0 passed, 0 failed",
        "the api container exited with code 9",
        "| dying of a request",
    ];
    machine
        .run("run --journeys own --only fatal")
        .expect(3, &said);
    machine.expect_nothing_left();
}

#[test]
#[ignore = "needs a container engine"]
fn a_replaced_runner_is_a_new_container_with_fuse_and_is_still_watched() {
    let machine = Machine::new("none");
    let mut served = machine.serve("--store");
    let runner = served.container("runner");
    let inspect = format!("inspect --format {{{{.Id}}}} {runner}");
    let old = docker(&inspect);

    let command = &served.variables["GATE_DEPLOYMENT_CMD"];
    for operation in ["kill runner", "start runner"] {
        output(Command::new("sh").args(["-c", &format!("{command} {operation}")]));
    }
    assert_ne!(docker(&inspect), old);
    docker(&format!("exec {runner} sh -c true</dev/fuse"));
    assert_eq!(served.labelled(), [WHOLE[0] + 1, WHOLE[1]]);

    docker(&format!("kill {runner}"));
    served
        .wait()
        .expect(3, &["the runner container exited with code 137"]);
    assert_eq!(machine.log("runner").matches("runner started").count(), 2);
    machine.expect_nothing_left();
}

#[test]
#[ignore = "needs a container engine"]
fn a_part_that_a_journey_takes_away_is_no_loss() {
    let machine = Machine::new("none");
    let mut served = machine.serve("");
    let command = &served.variables["GATE_DEPLOYMENT_CMD"];
    for (verb, part, status) in [
        ("stop", "api", "exited"),
        ("start", "api", "running"),
        ("pause", "worker", "paused"),
        ("resume", "worker", "running"),
        ("kill", "redis", "exited"),
        ("start", "redis", "running"),
        ("upgrade", "api", "running"),
    ] {
        output(Command::new("sh").args(["-c", &format!("{command} {verb} {part}")]));
        let container = served.container(part);
        let seen = docker(&format!(
            "inspect --format {{{{.State.Status}}}} {container}"
        ));
        assert_eq!(seen.trim(), status, "after {verb} {part}");
    }
    served.signal(Signal::TERM).expect(0, &[]);
    assert_eq!(
        machine.log("migration").matches("python started").count(),
        2
    );
    machine.expect_nothing_left();
}

#[test]
#[ignore = "needs a container engine"]
fn the_next_start_removes_a_killed_run_and_spares_a_live_one() {
    let machine = Machine::new("none");
    let live = machine.serve("");
    let mut killed = machine.serve("");
    killed.signal(Signal::KILL);
    assert_eq!(killed.labelled(), WHOLE);

    let removal = format!("removed what the killed run {} had left", killed.id());
    machine
        .serve("")
        .signal(Signal::TERM)
        .expect(0, &[&removal]);
    assert_eq!(killed.labelled(), [0, 0]);
    assert_eq!(live.labelled(), WHOLE);
    assert_eq!(machine.leases(), [live.id()]);
}
