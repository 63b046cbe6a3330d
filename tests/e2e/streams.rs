//! Every way that an answer can go wrong gives the right verdict, its cause and a transcript.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::http::{Answer, End};
use crate::support::{Gate, LS, Ran, Served, frames, sse};

fn run_with(
    stack: &Served,
    options: &str,
    damage: impl Fn(Answer) -> Answer + Send + Sync + 'static,
) -> Ran {
    let proxy = stack.damaging(damage);
    let gate = stack
        .gate()
        .journey("ls", LS)
        .env("AGENTA_BASE", &proxy.url);
    let ran = gate.run(&format!("run {options}"));
    // What was saved gets the same verdict again.
    gate.run(&format!("replay {}", ran.folder().display()))
        .exits(ran.code.unwrap());
    let saved = ran.json("transcripts/scripted/ls.json");
    let response = &saved["attempts"][0][0]["exchanges"][0]["response"];
    let kept = response["frames"].as_array().map_or(0, Vec::len);
    let mut ran = ran;
    ran.text += &format!("\nsaved {kept} frames");
    ran
}

fn edited(edit: impl Fn(&mut Vec<Value>)) -> impl Fn(Answer) -> Answer {
    move |answer| {
        let mut frames = frames(&answer);
        edit(&mut frames);
        sse(&frames)
    }
}

fn place(frames: &[Value], kind: &str) -> usize {
    frames
        .iter()
        .position(|frame| frame["type"] == kind)
        .unwrap()
}

/// The first two frames, and then `rest`.
fn start_then(answer: &Answer, rest: &[u8]) -> Answer {
    let start: String = answer.text().split_inclusive("\n\n").take(2).collect();
    Answer::new(200, "text/event-stream", [start.as_bytes(), rest].concat())
}

#[test]
fn the_harmless_variety_passes() {
    let ran = run_with(&Served::reference(""), "", |answer| {
        let mut frames = frames(&answer);
        let call = place(&frames, "tool-input-available");
        let (id, mut partial) = (frames[call]["toolCallId"].clone(), frames[call].clone());
        partial["input"] = json!({"pa": ""});
        let early = json!({"type": "tool-output-available", "toolCallId": id, "output": "", "preliminary": true});
        frames[call]["toolName"] = "Ls".into();
        frames.insert(call + 1, early);
        frames.insert(call, partial);
        let free = [
            json!({"type": "data-brand-new", "data": {"a": [1]}}),
            json!({"type": "reasoning-start", "id": "r"}),
            json!({"type": "reasoning-delta", "id": "r", "delta": "hm 🙂"}),
            json!({"type": "file", "url": "data:,x", "mediaType": "text/plain"}),
        ];
        let mut mixed = vec![frames.remove(0)];
        for frame in frames {
            mixed.extend(free.clone());
            mixed.push(frame);
        }
        let text = sse(&mixed)
            .text()
            .replace("data: ", ": keepalive\n\ndata:")
            .replace('\n', "\r\n");
        Answer::new(200, "Text/Event-Stream; charset=utf-8", text)
    });
    ran.exits(0);
}

#[test]
fn each_malformation_fails_with_its_name() {
    type Edit = fn(&mut Vec<Value>);
    let edits: [(Edit, &str); 12] = [
        (
            |it| it.retain(|frame| frame["type"] != "text-start"),
            "a text-delta frame for no open text",
        ),
        (|it| drop(it.pop()), "not exactly one finish frame"),
        (|it| drop(it.remove(0)), "not exactly one start frame"),
        (
            |it| it.push(json!({"type": "start-step"})),
            "a frame after finish",
        ),
        (
            |it| it.insert(1, json!({"type": "tool-result"})),
            "unknown type \"tool-result\"",
        ),
        (
            |it| it.insert(1, json!({"type": "text-delta", "id": "x"})),
            "a text-delta frame where \"delta\" is a required property",
        ),
        (|it| it.insert(1, json!([1])), "not a JSON object"),
        (
            |it| it.insert(1, json!({"type": "error", "errorText": "boom"})),
            "seen: error: boom",
        ),
        (
            |it| it.insert(1, json!({"type": "tool-output-denied", "toolCallId": "x"})),
            "for no call",
        ),
        (
            |it| {
                it.insert(
                    place(it, "tool-output-available"),
                    it[place(it, "tool-output-available")].clone(),
                )
            },
            "two final outcomes",
        ),
        (
            |it| drop(it.remove(place(it, "tool-output-available"))),
            "a call still open",
        ),
        (
            |it| it.last_mut().unwrap()["finishReason"] = "other".into(),
            "a pause with nothing to answer",
        ),
    ];
    let stack = Served::reference("");
    for (edit, cause) in edits {
        run_with(&stack, "", edited(edit))
            .exits(1)
            .says(cause)
            .never_says("attempt 1");
    }
}

#[test]
fn damaged_bytes_fail_and_keep_the_frames_before_them() {
    let deep = |levels| {
        format!(
            "data: {{\"type\":\"data-x\",\"data\":{}{}}}\n\n",
            "[".repeat(levels),
            "]".repeat(levels)
        )
    };
    let stack = Served::reference("");
    for (rest, cause, saved) in [
        (
            b"data: {\"type\":".to_vec(),
            "cut in the middle of a frame",
            2,
        ),
        (Vec::new(), "cut before [DONE]", 2),
        (
            b"data: {\"type\":\"data-\xff\"}\n\n".to_vec(),
            "not UTF-8",
            2,
        ),
        (
            format!("data: {}", "x".repeat(5 << 20)).into(),
            "larger than the limit of 4 MiB",
            2,
        ),
        (deep(126).into(), "at most 64 levels deep", 3),
        (deep(100_000).into(), "at most 64 levels deep", 3),
    ] {
        let ran = run_with(&stack, "", move |answer| start_then(&answer, &rest));
        ran.exits(1)
            .says(cause)
            .says(&format!("saved {saved} frames"));
    }
}

#[test]
fn a_stall_with_keepalives_meets_the_deadline() {
    let stall = End::Repeat(b": keepalive\n\n".to_vec(), Duration::from_millis(100));
    let ran = run_with(&Served::reference(""), "--timeout 3", move |it| {
        start_then(&it, b"").until(usize::MAX, stall.clone())
    });
    ran.exits(1)
        .says("no end within the limit of 3 s")
        .says("saved 2 frames");
}

#[test]
fn an_endless_stream_meets_a_limit() {
    let stack = Served::reference("");
    for (event, cause) in [
        (
            format!(": {}\n\n", "x".repeat(1 << 20)),
            "larger than the limit of 16 MiB",
        ),
        (
            "data: {\"type\":\"data-x\"}\n\n".repeat(9000),
            "more frames than the limit",
        ),
    ] {
        let flood = End::Repeat(event.into(), Duration::from_millis(5));
        run_with(&stack, "", move |it| {
            start_then(&it, b"").until(usize::MAX, flood.clone())
        })
        .exits(1)
        .says(cause);
    }
}

#[test]
fn a_reset_fails_wherever_it_comes() {
    let stack = Served::reference("");
    for tenths in [0, 3, 6, 10] {
        let ran = run_with(&stack, "", move |it| {
            it.clone().until(it.body.len() * tenths / 10, End::Reset)
        });
        ran.exits(1).says("a connection cut in mid-answer");
    }
    run_with(&stack, "", |it| it.until(0, End::Nothing))
        .exits(1)
        .says("a request dropped with no answer")
        .never_says("attempt");
}

#[test]
fn pages_in_place_of_a_stream() {
    let stack = Served::reference("");
    for (status, exit, cause) in [
        (200, 1, "not a stream but \"text/html\""),
        (404, 1, "HTTP 404"),
        (500, 1, "HTTP 500"),
        (401, 1, "HTTP 401"),
        (429, 3, "attempt 2 showed nothing"),
        (503, 3, "attempt 2 showed nothing"),
    ] {
        let ran = run_with(&stack, "", move |_| {
            Answer::page(status).header("retry-after", "0")
        });
        ran.exits(exit).says(cause).says(&format!("Page {status}"));
    }
}

#[test]
fn a_class_of_statuses_is_not_met_by_a_rate_limit() {
    let stack = Served::reference("");
    let proxy = stack.behind(|request, pass| match request.is_invoke() {
        true => Answer::page(429).header("retry-after", "0"),
        false => pass(),
    });
    let gate = stack.gate().journey(
        "bad",
        "{about: x, agent: {model: x}, steps: [{refused: 4xx}]}",
    );
    gate.run("run").exits(0);
    gate.env("AGENTA_BASE", &proxy.url)
        .run("run")
        .exits(3)
        .says("HTTP 429");
}

#[test]
fn a_restart_fails_only_the_turn_that_it_cut() {
    let (stack, seen) = (Served::reference(""), AtomicUsize::new(0));
    let proxy = stack.damaging(move |answer| match seen.fetch_add(1, Ordering::SeqCst) {
        0 => answer.until(200, End::Reset),
        1 | 2 => Answer::page(502).header("retry-after", "0"),
        _ => answer,
    });
    let gate = stack
        .gate()
        .journey("a", LS)
        .journey("b", LS)
        .env("AGENTA_BASE", &proxy.url);
    gate.run("run --jobs 1")
        .exits(1)
        .says("a ... FAIL")
        .says("b ... ok")
        .says("attempt 2 showed nothing");
}

#[test]
fn no_damaged_stream_passes() {
    let (stack, random) = (
        Served::reference(""),
        Arc::new(Mutex::new(fastrand::Rng::with_seed(11))),
    );
    let proxy = stack.damaging(move |answer| {
        let (mut random, mut frames) = (random.lock().unwrap(), frames(&answer));
        let vital = [
            "start",
            "finish",
            "tool-input-available",
            "tool-output-available",
            "tool-output-denied",
        ];
        let kind = random.choice(vital).unwrap();
        let at = place(&frames, kind);
        match random.u8(..5) {
            0 => {
                return answer
                    .clone()
                    .until(random.usize(..answer.body.len()), End::Close);
            }
            1 => drop(frames.remove(at)),
            2 if kind != "tool-input-available" => frames.insert(at, frames[at].clone()),
            3 if kind.starts_with("tool") => frames[at]["toolCallId"] = "another".into(),
            _ => frames[at] = frames[at].to_string().into(),
        }
        sse(&frames)
    });
    let gate = stack.gate().env("AGENTA_BASE", &proxy.url);
    let ran = gate.run("run --only rule_deny --repeat 100");
    let results = ran.exits(1).says("0 of 100 passed").json("results.json");
    let repetitions = results["scripted"]["journeys"]["rule_deny"]["trials"][0]["repetitions"]
        .as_array()
        .unwrap();
    assert!(
        repetitions
            .iter()
            .all(|repetition| repetition["verdict"] == "fail")
    );
}

#[test]
fn a_closed_standard_output_changes_nothing() {
    for (options, exit) in [("", 0), ("--fault stream-cut", 1), ("--list", 0)] {
        let gate = Gate::new().journey("ls", LS);
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let child = gate
            .shell(&format!("exec agenta-gate run {options}"))
            .stdout(writer)
            .spawn()
            .unwrap();
        gate.finish(child).exits(exit);
        assert_eq!(
            gate.files("")
                .iter()
                .any(|(path, _)| path.ends_with("junit.xml")),
            options != "--list"
        );
    }
}

#[test]
fn a_new_field_fails_only_under_a_teams_schema_that_refuses_it() {
    const SCHEMA: &str = "golden/ai_sdk_frames.json";
    let stack = Served::reference("");
    let proxy = stack.damaging(edited(|frames| {
        let end = place(frames, "finish-step");
        frames[end]["unheardOf"] = 1.into();
    }));
    let gate = stack.gate().journey("ls", LS);
    let gate = gate.env("AGENTA_BASE", &proxy.url);
    let passed = gate.run("run");
    passed.exits(0);

    let built_in = include_str!("../../golden/ai_sdk_frames.json");
    let loose = r#""additionalProperties":{}"#;
    gate.write(
        SCHEMA,
        built_in.replace(loose, r#""additionalProperties":false"#),
    );
    let failed = gate.run("run");
    failed.exits(1).says("turn1.stream").says("unheardOf");
    let replay = |ran: &Ran| gate.run(&format!("replay {}", ran.folder().display()));
    replay(&passed).exits(1);

    for (text, words) in [("{}", "check nothing"), ("{type: 1}", "not a JSON Schema")] {
        gate.write(SCHEMA, text);
        gate.run("run").exits(2).says(SCHEMA).says(words);
    }

    // The run that failed has kept the schema that it was held to.
    let elsewhere = Gate::new().run(&format!("replay {}", failed.folder().display()));
    elsewhere.exits(1).says("unheardOf");
}
