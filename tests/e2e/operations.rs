//! Faults and upgrades. The deployment's command only writes a line into a file, and a proxy in
//! front of the reference stack writes each request that a journey marks into the same file.

use std::fs::File;
use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};

use crate::support::http::{End, Server};
use crate::support::{Gate, Ran, Served, frames, sse};

const RUN: &str = "run --deployment-cmd 'sh operate'";
const UPGRADE: &str = "run --deployment-cmd 'sh operate' --upgrade-from v0.112.3";
const ROLL: &str = "upgrade api, upgrade worker, upgrade queues, upgrade services, upgrade runner";

struct Deployment {
    gate: Gate,
    _servers: (Served, Server),
}

impl Deployment {
    /// Each journey is its name and its steps. `script` is the rest of the deployment's command.
    fn new(journeys: &[(&str, &str)], script: &str) -> Self {
        let stack = Served::reference("");
        let operate = format!("echo \"$1 $2\" >> events\n{script}");
        let mut gate = stack.as_real().file("operate", operate).file("events", "");
        let events = gate.path("events");
        let proxy = stack.behind(move |request, pass| {
            let marked = request.target.split_once("mark=").map(|(_, rest)| rest);
            let answers = String::from_utf8_lossy(&request.body).contains("approval-responded");
            if let Some(event) = marked.or(answers.then_some("answer")) {
                let line = format!("{}\n", event.split('&').next().unwrap());
                let mut file = File::options().append(true).open(&events).unwrap();
                file.write_all(line.as_bytes()).unwrap();
            }
            pass()
        });
        for (name, steps) in journeys {
            let steps = steps.replace("MARK ", "request: GET /api/health?mark=");
            let text = format!("about: A promise.\nsnapshots: false\nsteps: {steps}\n");
            gate = gate.journey(name, &text);
        }
        Self {
            gate: gate.env("AGENTA_BASE", &proxy.url),
            _servers: (stack, proxy),
        }
    }

    fn events(&self) -> String {
        Vec::from_iter(self.gate.read("events").lines()).join(", ")
    }
}

const RESTART: &str = "\n- MARK before\n- deployment: kill api\n- MARK down\n\
    - deployment: start api\n- MARK after\n  status: 200";
const PAUSE: &str = "\n- deployment: pause redis\n- MARK paused\n  status: 200";
const PLAIN: &str = "\n- MARK plain\n  status: 200";

#[test]
fn without_a_command_nothing_is_touched_and_the_trial_is_counted() {
    let deployment = Deployment::new(&[("a", RESTART), ("b", PLAIN)], "");
    let ran = deployment.gate.run("run --cold2-replace-cmd 'sh operate'");
    ran.exits(0).says("1 passed").says("--deployment-cmd");
    assert_eq!(deployment.events(), "plain");
    deployment.gate.run("run --require faults").exits(3);
}

#[test]
fn trials_share_a_fault_after_the_others_and_a_part_left_away_is_brought_back() {
    let journeys = [("a", RESTART), ("b", PAUSE), ("c", RESTART), ("d", PLAIN)];
    let deployment = Deployment::new(&journeys, "");
    let ran = deployment.gate.run(&format!("{RUN} --jobs 1"));
    ran.exits(0).says("4 passed");
    let shared = "before, before, kill api, down, down, start api, after, after";
    let expected = format!("plain, {shared}, pause redis, paused, resume redis");
    assert_eq!(deployment.events(), expected);
}

#[test]
fn a_trial_that_calls_an_agent_waits_for_room_and_one_that_calls_a_workflow_does_not() {
    // The longer trial starts first.
    let slow = "\n- wait: 4\n- MARK ends\n- say: a\n- say: b\n- reply: {contains: done}";
    for (save, expected) in [
        ("agent: {}", "ends, calls"),
        ("body: {uri: a}", "calls, ends"),
    ] {
        let call = "{call: '{{other.slug}}', expect: ran}";
        let calls = format!("\n- MARK calls\n- {{save: other, {save}}}\n- {call}");
        let deployment = Deployment::new(&[("a", slow), ("b", &calls)], "");
        deployment.gate.run("run --jobs 2");
        assert_eq!(deployment.events(), expected);
    }
}

#[test]
fn a_trial_that_fails_holds_up_no_other_and_each_repetition_has_its_own_fault() {
    let fails = "\n- {request: GET /api/health, status: 418}\n- deployment: kill api\n\
        - deployment: start api";
    let deployment = Deployment::new(&[("a", RESTART), ("b", fails)], "");
    let ran = deployment.gate.run(&format!("{RUN} --repeat 2"));
    ran.exits(1).says("1 passed").says("1 failed");
    let once = "before, kill api, down, start api, after";
    assert_eq!(deployment.events(), format!("{once}, {once}"));
}

#[test]
fn a_command_that_fails_blocks_its_trials_and_one_that_leaves_a_part_away_blocks_the_rest() {
    let journeys = [("a", RESTART), ("b", PAUSE)];
    let refuses = |verb| format!("[ $1 != {verb} ] || {{ echo not today >&2; exit 7; }}");
    let deployment = Deployment::new(&journeys, &refuses("kill"));
    let ran = deployment.gate.run(RUN);
    ran.exits(3).says("not today").says("1 passed");
    let expected = "before, kill api, start api, pause redis, paused, resume redis";
    assert_eq!(deployment.events(), expected);

    let deployment = Deployment::new(&journeys, &refuses("start"));
    let ran = deployment.gate.run(RUN);
    ran.exits(3).says("is not back").says("2 blocked");
    assert_eq!(deployment.events(), "before, kill api, down, start api");
}

#[test]
fn an_interrupt_brings_the_part_back() {
    let steps = "\n- {deployment: stop worker, settle: 3600}\n- deployment: start worker";
    let deployment = Deployment::new(&[("a", steps)], "");
    let child = deployment.gate.spawn(RUN);
    while deployment.events().is_empty() {
        std::thread::sleep(Duration::from_millis(20));
    }
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    deployment.gate.finish(child).exits(3);
    assert_eq!(deployment.events(), "stop worker, start worker");
}

#[test]
fn a_part_that_outlasts_its_grace_fails() {
    let stop = |within| format!("\n- {{deployment: stop api, within: {within}}}");
    let journeys = [("hasty", &*stop(0.1)), ("patient", &*stop(3600.0))];
    let deployment = Deployment::new(&journeys, "sleep 0.2");
    let ran = deployment.gate.run(RUN);
    ran.exits(1).says("step1.stopped").says("1 passed");
    let replay = format!("replay {}", ran.folder().display());
    deployment.gate.run(&replay).exits(1).says("1 passed");
}

#[test]
fn an_upgrade_rolls_once_before_the_other_trials_and_waits_for_each_mix() {
    let whole = "\n- MARK old\n- deployment: upgrade\n- MARK new\n  status: 200";
    let mix = "\n- deployment: upgrade queues\n- MARK mix\n  status: 200";
    let journeys = [("a", PLAIN), ("b", whole), ("c", mix), ("d", whole)];
    let deployment = Deployment::new(&journeys, "");
    let ran = deployment.gate.run(UPGRADE);
    ran.exits(0).says("4 passed").says("upgraded from v0.112.3");
    let roll = ROLL.replace("queues,", "queues, mix,");
    assert_eq!(
        deployment.events(),
        format!("old, old, {roll}, new, new, plain")
    );
}

#[test]
fn the_other_trials_never_meet_the_old_release() {
    let deployment = Deployment::new(&[("a", PLAIN)], "");
    deployment.gate.run(UPGRADE).exits(0);
    assert_eq!(deployment.events(), format!("{ROLL}, plain"));

    let deployment = Deployment::new(&[("a", PLAIN)], "[ $2 != worker ]");
    deployment.gate.run(UPGRADE).exits(3).says("upgrade worker");
    assert_eq!(deployment.events(), "upgrade api, upgrade worker");
}

#[test]
fn a_card_is_answered_only_after_the_steps_that_it_waits_for() {
    let steps = "\n- {call: bash, input: {command: echo}, card: approve, expect: ran}\n\
        - {deployment: upgrade, before_answer: true}";
    let deployment = Deployment::new(&[("a", steps)], "");
    deployment.gate.run(UPGRADE).exits(0);
    assert_eq!(deployment.events(), format!("{ROLL}, answer"));
}

#[test]
fn under_nextest_a_fault_keeps_other_processes_out() {
    let script = "! flock --shared --nonblock \"$(command -v agenta-gate)\" true";
    let deployment = Deployment::new(&[("a", PAUSE)], script);
    deployment.gate.env("NEXTEST", "1").run(RUN).exits(0);
}

#[test]
fn steps_and_options_that_could_not_work_are_refused() {
    for (steps, words) in [
        ("[deployment: kill]", "a verb and a part"),
        ("[deployment: kill runer]", "`runner`"),
        ("[deployment: start api]", "no earlier step"),
        (
            "[deployment: pause api, deployment: start api]",
            "`resume api` has to come first",
        ),
        ("[deployment: upgrade redis]", "only api"),
        ("[deployment: upgrade, deployment: upgrade api]", "already"),
        ("[deployment: upgrade, deployment: kill api]", "not both"),
        ("[{deployment: kill api, within: 5}]", "for a `stop`"),
        (
            "[{call: ls, expect: ran}, {deployment: upgrade, before_answer: true}]",
            "right after a call",
        ),
    ] {
        let gate = Gate::new().journey("a", &format!("about: A promise.\nsteps: {steps}"));
        gate.run("lint journeys").exits(2).says(words);
    }
    let deployment = Deployment::new(&[("a", PLAIN)], "");
    for (line, words) in [
        ("run --upgrade-from v0.112.3", "needs --deployment-cmd"),
        (&*format!("{RUN} --upgrade-from old"), "not a release"),
        (&*format!("{UPGRADE} --repeat 2"), "happens once"),
    ] {
        deployment.gate.run(line).exits(2).says(words);
    }
    assert_eq!(deployment.events(), "");
}

/// Plays a stream up to its call and, after the fault, what `ending` makes of the other frames.
/// A stream that `is_cut` breaks off before the length that it has announced.
fn ended_by_a_fault(is_cut: bool, ending: fn(Vec<Value>) -> Vec<u8>) -> Ran {
    let stack = Served::reference("");
    let journey = "about: A turn ends.\nsnapshots: false\nsteps:\n\
        - {call: ls, expect: unfinished}\n- {deployment: kill runner, meanwhile: true}";
    let gate = stack.as_real().journey("a", journey);
    let gate = gate.file("operate", "touch $1");
    let killed = gate.path("kill");
    let proxy = stack.damaging(move |answer| {
        let mut head = frames(&answer);
        let is_result = |frame: &Value| frame["type"] == "tool-output-available";
        let rest = ending(head.split_off(head.iter().position(is_result).unwrap()));
        let (mut head, killed) = (sse(&head), killed.clone());
        if is_cut {
            head = head.header("Content-Length", "1000000");
        }
        let length = head.body.len() - "data: [DONE]\n\n".len();
        let later = End::Later(Arc::new(move |socket| {
            while !killed.exists() {
                std::thread::sleep(Duration::from_millis(20));
            }
            socket.write_all(&rest)
        }));
        head.until(length, later)
    });
    gate.env("AGENTA_BASE", &proxy.url).run(RUN)
}

#[test]
fn a_turn_that_meets_a_fault_must_end_with_a_result_or_an_error() {
    ended_by_a_fault(false, |rest| sse(&rest).body).exits(0);
    ended_by_a_fault(true, |_| Vec::new()).exits(0);
    ended_by_a_fault(false, |_| {
        let error = json!({"type": "error", "errorText": "The runner is gone."});
        sse(&[error, json!({"type": "finish"})]).body
    })
    .exits(0);

    let quiet = |_| sse(&[json!({"type": "finish", "finishReason": "other"})]).body;
    let ran = ended_by_a_fault(false, quiet);
    ran.exits(1).says("an end with neither");
    let ran = ended_by_a_fault(false, |_| Vec::new());
    ran.exits(1).says("cut before [DONE]");
}
