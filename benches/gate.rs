//! `cargo bench`: the figures of docs/performance.md, as ratios from one run.

#[allow(dead_code, unused_imports)]
#[path = "../tests/e2e/support/mod.rs"]
mod support;

use std::process::{Command, Stdio};
use std::time::Instant;

use serde_json::{Value, json};
use support::http::{Request, send};
use support::{Gate, Served, frames, sse};

const JOBS: usize = 6;
const LATENCY_SECONDS: f64 = 2.0;
const ROUNDS: usize = 5;
const JOURNEY: &str = "\
about: ls runs with no card.
steps:
  - call: ls
    expect: ran
    output: {contains: AGENTS.md}
";

#[derive(Clone, Copy)]
struct Cost {
    cpu: f64,
    wall: f64,
    megabytes: f64,
}

fn main() {
    let hurl = std::env::var("HURL").unwrap_or("hurl".into());
    let found = Command::new("sh")
        .args(["-c", "command -v \"$0\" && \"$0\" --version", &hurl])
        .output()
        .unwrap();
    let found = String::from_utf8_lossy(&found.stdout).into_owned();
    let (Some(hurl), true) = (found.lines().next(), found.contains("hurl 8.")) else {
        eprintln!("the benchmark needs Hurl 8 on the path, or its path in HURL");
        std::process::exit(2);
    };
    println!("| Measure | Target | Measured | From |\n|---|---|---|---|");
    let stack = Served::reference("");
    let thousand = against_hurl(&stack, hurl);
    more_journeys(&stack, thousand);
    more_frames(&stack);
    waiting();
    let gate = Gate::new();
    let ran = gate.run("run --only rule_deny,rule_allow,rule_case,builtin_grep,legacy-config");
    let conversations = &ran.exits(0).json("run.json")["conversations"];
    println!(
        "| Fresh conversations, five founding journeys | | {conversations} | the run's own count |"
    );
}

fn against_hurl(stack: &Served, hurl: &str) -> Cost {
    let gate = with_journeys(stack, 1000);
    let requests = hurl_file(stack);
    (0..1000).for_each(|number| gate.write(&format!("hurl/{number}.hurl"), &requests));
    let theirs = format!("{hurl} --test --jobs {JOBS} --report-junit hurl-$$.xml hurl");
    let pairs = (0..ROUNDS).map(|_| {
        (
            measure(&gate, "agenta-gate run --cell scripted"),
            measure(&gate, &theirs),
        )
    });
    let (ours, theirs) = median(pairs, |(ours, theirs)| ours.cpu / theirs.cpu);
    row(
        "CPU, 1,000 trials, against Hurl",
        "1.0×",
        ours.cpu,
        theirs.cpu,
    );
    ours
}

fn more_journeys(stack: &Served, few: Cost) {
    let gate = with_journeys(stack, 10_000);
    let many = median(
        (0..3).map(|_| measure(&gate, "agenta-gate run --cell scripted")),
        |it| it.cpu,
    );
    row(
        "CPU, 10,000 journeys against 1,000",
        "11×",
        many.cpu,
        few.cpu,
    );
    row("Wall time, the same", "11×", many.wall, few.wall);
    println!(
        "| Peak memory, 10,000 trials | 100 MB | {:.0} MB | |",
        many.megabytes
    );
}

fn more_frames(stack: &Served) {
    let [few, many] = [9_000, 90_000].map(|count| {
        let proxy = stack.damaging(move |answer| {
            let mut text = vec![json!({"type": "text-start", "id": "t"})];
            let word = json!({"type": "text-delta", "id": "t", "delta": "word "});
            text.extend(std::iter::repeat_n(word, count));
            text.push(json!({"type": "text-end", "id": "t"}));
            let mut frames = frames(&answer);
            frames.splice(2..2, text);
            sse(&frames)
        });
        let gate = with_journeys(stack, 1).env("AGENTA_BASE", &proxy.url);
        let longer = gate.run("run --runs-dir longer").folder();
        gate.run(&format!("accept {}", longer.display())).exits(0);
        median(
            (0..ROUNDS).map(|_| measure(&gate, "agenta-gate run --cell scripted")),
            |it| it.cpu,
        )
    });
    row(
        "CPU, 90,000 frames in a turn against 9,000",
        "11×",
        many.cpu,
        few.cpu,
    );
}

/// The least time is that of the trials' turns, packed perfectly onto the threads.
fn waiting() {
    let stack = Served::reference(&format!("--latency {}", LATENCY_SECONDS * 1000.0));
    let gate = stack.gate();
    let wall = measure(&gate, "agenta-gate run").wall;
    let transcripts = gate
        .files("gate-runs")
        .into_iter()
        .filter(|(path, _)| path.iter().any(|it| it == "transcripts"));
    // Cases that share a conversation have one nonce.
    let mut turns = std::collections::BTreeMap::new();
    for (_, text) in transcripts {
        let transcript: Value = serde_json::from_str(&text).unwrap();
        let conversation = &transcript["attempts"][0][0];
        let exchanges = conversation["exchanges"].as_array().unwrap().iter();
        let streams = exchanges.filter(|exchange| exchange["response"]["frames"].is_array());
        turns.insert(conversation["nonce"].to_string(), streams.count());
    }
    let turns: Vec<usize> = turns.into_values().collect();
    let least = turns
        .iter()
        .sum::<usize>()
        .div_ceil(JOBS)
        .max(*turns.iter().max().unwrap());
    row(
        "Wall time of the suite at 2 s a turn, against the least possible",
        "1.1×",
        wall,
        least as f64 * LATENCY_SECONDS,
    );
}

fn with_journeys(stack: &Served, count: usize) -> Gate {
    let gate = stack.gate().without(&["GATE_TAP_URL"]);
    let gate = gate.env("GATE_JOURNEYS", "journeys");
    for number in 0..count {
        gate.write(&format!("journeys/j{number}.yaml"), JOURNEY);
    }
    let first = gate.run("run --runs-dir first").folder();
    gate.run(&format!("accept {}", first.display())).exits(0);
    gate
}

/// One trial's requests as the gate sends them, on a connection that outlives the run.
fn hurl_file(stack: &Served) -> String {
    let (sent, bodies) = std::sync::mpsc::channel();
    let recorder = stack.behind(move |request, pass| {
        if request.is_journey() || (request.method == "POST" && request.target.contains("secrets"))
        {
            sent.send(request.json()).unwrap();
        }
        pass()
    });
    with_journeys(stack, 1)
        .env("AGENTA_BASE", &recorder.url)
        .run("run")
        .exits(0);
    let (secret, mut invoke) = (bodies.recv().unwrap(), bodies.recv().unwrap());
    let (base, project) = (stack.get("AGENTA_BASE"), stack.get("AGENTA_PROJECT_ID"));
    let key = format!("ApiKey {}", stack.get("AGENTA_API_KEY"));
    send(
        base,
        &Request::new(
            "POST",
            &format!("/api/secrets/?project_id={project}"),
            &key,
            &secret,
        ),
    );
    invoke["session_id"] = "{{session}}".into();
    format!(
        "POST {base}/services/agent/v0/invoke?project_id={project}\nAuthorization: {key}\n\
        Accept: text/event-stream\nx-ag-messages-format: vercel\n\
        [Options]\nvariable: session={{{{newUuid}}}}\n{invoke}\nHTTP 200\n[Asserts]\n\
        body contains \"tool-output-available\"\nbody contains \"AGENTS.md\"\n\
        body not contains \"tool-approval-request\"\nbody contains \"[DONE]\"\n\n\
        DELETE {base}/api/sessions/?session_id={{{{session}}}}&project_id={project}\n\
        Authorization: {key}\nHTTP 200\n"
    )
}

/// The operating system's account of one whole process, which must succeed.
#[allow(clippy::zombie_processes, reason = "wait4 reaps it")]
fn measure(gate: &Gate, line: &str) -> Cost {
    let started = Instant::now();
    let child = gate
        .shell(&format!("exec {line}"))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    // SAFETY: `rusage` is plain numbers, and both pointers are to live locals.
    let (status, usage) = unsafe {
        let (mut status, mut usage) = (0, std::mem::zeroed::<libc::rusage>());
        libc::wait4(child.id() as i32, &mut status, 0, &mut usage);
        (status, usage)
    };
    assert_eq!(status, 0, "{line}");
    let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
    let unit = if cfg!(target_os = "macos") {
        1.0
    } else {
        1024.0
    };
    Cost {
        cpu: seconds(usage.ru_utime) + seconds(usage.ru_stime),
        wall: started.elapsed().as_secs_f64(),
        megabytes: usage.ru_maxrss as f64 * unit / 1e6,
    }
}

fn median<T>(samples: impl Iterator<Item = T>, by: impl Fn(&T) -> f64) -> T {
    let mut samples: Vec<_> = samples.collect();
    samples.sort_by(|a, b| by(a).total_cmp(&by(b)));
    samples.swap_remove(samples.len() / 2)
}

fn row(measure: &str, target: &str, ours: f64, other: f64) {
    println!(
        "| {measure} | {target} | {:.2}× | {ours:.2} s / {other:.2} s |",
        ours / other
    );
}
