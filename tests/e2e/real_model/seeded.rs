//! The suite on a healthy stack, with a model that misbehaves at random in each turn.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex};

use fastrand::Rng;
use serde_json::{Value, json};

use super::model::{Asked, Call, Deployment, Ending, Plan};

const SEED: u64 = 22;
const REPETITIONS: usize = 6;

type Whim = fn(&mut Rng, &str, &mut Plan);

const WHIMS: [(&str, Whim); 11] = [
    ("loops", |random, nonce, plan| {
        plan.calls.truncate(random.usize(..=plan.calls.len()));
        plan.end = Ending::Loop(unasked_call(random, nonce, plan));
    }),
    ("stalls", |random, _, plan| {
        plan.calls.truncate(random.usize(..=plan.calls.len()));
        plan.end = Ending::Stall;
    }),
    ("is busy", |random, _, plan| {
        plan.calls.truncate(random.usize(..=plan.calls.len()));
        plan.end = Ending::Status(random.choice([429, 500, 503]).unwrap());
    }),
    ("skips", |random, _, plan| {
        plan.calls.retain(|_| random.bool());
    }),
    ("reorders", |random, _, plan| {
        random.shuffle(&mut plan.calls)
    }),
    ("rewords", |random, _, plan| {
        for value in arguments_of_one(random, plan).into_iter().flat_map(strings) {
            *value = format!("./{}", value.as_str().unwrap()).into();
        }
    }),
    ("adds calls", |random, nonce, plan| {
        for _ in 0..random.usize(1..4) {
            let call = unasked_call(random, nonce, plan);
            plan.calls.insert(random.usize(..=plan.calls.len()), call);
        }
    }),
    ("invents outputs", |random, _, plan| {
        plan.calls.truncate(random.usize(..=plan.calls.len()) / 2);
        plan.end = Ending::Reply("All of them ran, and printed 42 and AGENTS.md.");
    }),
    ("says nothing", |_, _, plan| plan.end = Ending::Reply("")),
    ("calls in parallel", |_, _, plan| plan.together = true),
    ("breaks arguments", |random, _, plan| {
        let broken = [
            json!("{\"path\": "),
            json!({"command": 7, "path": []}),
            json!([]),
        ];
        if let Some(arguments) = arguments_of_one(random, plan) {
            *arguments = random.choice(broken).unwrap();
        }
    }),
];

fn unasked_call(random: &mut Rng, nonce: &str, plan: &Plan) -> Call {
    let own = [
        ("ls", json!({"path": "."})),
        ("read", json!({"path": "AGENTS.md"})),
        ("bash", json!({"command": "rm -f ./*.txt; touch ran-1"})),
        (
            "write",
            json!({"path": format!("ran-{nonce}"), "content": nonce}),
        ),
        ("browse", json!({})),
    ];
    let own = own.map(|(tool, input)| (tool.to_owned(), input));
    random.choice([&own[..], &plan.calls].concat()).unwrap()
}

fn arguments_of_one<'a>(random: &mut Rng, plan: &'a mut Plan) -> Option<&'a mut Value> {
    random.choice(&mut plan.calls).map(|(_, input)| input)
}

fn strings(arguments: &mut Value) -> impl Iterator<Item = &mut Value> {
    let values = arguments.as_object_mut().unwrap().values_mut();
    values.filter(|value| value.is_string())
}

/// Cases may share a conversation. Each then rests on its own calls and on those of no case.
fn of_its_case(asked: &[Call], transcript: &Value) -> Vec<Call> {
    let text = transcript["journey"]["text"].as_str().unwrap();
    let own = format!(" case: {}", transcript["case"].as_str().unwrap_or_default());
    let mut steps = text.split("- call: ").skip(1);
    let is_anothers = |step: &str| step.contains(" case: ") && !step.contains(&own);
    let mut calls = asked.to_vec();
    calls.retain(|_| !steps.next().is_some_and(is_anothers));
    calls
}

/// Whether `sent` holds each of `asked`, in order. A call may have further arguments.
fn has_made(asked: &[Call], sent: &[Call]) -> bool {
    let mut sent = sent.iter();
    asked.iter().all(|(tool, input)| {
        let arguments = input.as_object().unwrap();
        sent.any(|(own, given)| own == tool && arguments.iter().all(|(key, it)| given[key] == *it))
    })
}

#[test]
#[ignore = "it waits out each stall; .ci/run runs it"]
fn no_trial_fails_and_none_passes_without_its_calls() {
    let whims = Arc::new(Mutex::new(BTreeSet::new()));
    let acted_out = whims.clone();
    let deployment = Deployment::start("", move |asked: Asked, plan: &mut Plan| {
        // A turn's whims do not depend on which trials happen to run beside it.
        let mut hasher = DefaultHasher::new();
        (SEED, asked.time, asked.text).hash(&mut hasher);
        let mut random = Rng::with_seed(hasher.finish());
        let may_be_the_probe = asked.text.starts_with(" turn 1") && plan.calls.is_empty();
        if !may_be_the_probe && random.u8(..3) > 0 {
            let (name, whim) = random.choice(WHIMS).unwrap();
            whim(&mut random, asked.nonce, plan);
            acted_out.lock().unwrap().insert(name);
        }
    });
    let gate = deployment.gate().env("GATE_MAX_TOKENS", "1000000000");
    let ran = gate.run(&format!("run --repeat {REPETITIONS} --jobs 16 --timeout 8"));
    ran.exits(3).says(" 0 failed");
    assert_eq!(whims.lock().unwrap().len(), WHIMS.len());

    let (memory, results) = (deployment.memory.lock().unwrap(), ran.json("results.json"));
    let (mut played, mut passed) = (0, 0);
    let journeys = results["P2"]["journeys"].as_object().unwrap().values();
    for trial in journeys.flat_map(|it| it["trials"].as_array().unwrap()) {
        for repetition in trial["repetitions"].as_array().into_iter().flatten() {
            let transcript = ran.json(repetition["transcript"].as_str().unwrap());
            let last_attempt = transcript["attempts"].as_array().unwrap().last().unwrap();
            let conversations = last_attempt.as_array().unwrap().iter();
            let nonces = conversations.map(|it| it["nonce"].as_str().unwrap());
            let calls: Vec<_> = nonces.filter_map(|it| memory.calls.get(it)).collect();
            played += usize::from(!calls.is_empty());
            if repetition["verdict"] == "pass" && !calls.is_empty() {
                passed += 1;
                for (asked, sent) in calls {
                    let own = of_its_case(asked, &transcript);
                    assert!(has_made(&own, sent), "{repetition}");
                }
            }
        }
    }
    println!("{played} trials reached the model, and {passed} of them passed");
    assert!(
        played >= 200 && passed > played / 4 && passed < played,
        "{passed} of {played}"
    );
}
