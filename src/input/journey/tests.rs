use std::sync::Arc;

use serde_json::json;

use super::placeholders::Values;
use super::{Act, Generated, Journey, parse};
use crate::input::needs::{Need, Needs};
use crate::input::source::Source;

fn load(text: &str) -> Result<Vec<Journey>, String> {
    parse(&Arc::new(Source::new("a.yaml", text))).map_err(|error| error.0)
}

/// The first step is on line 3.
fn with_steps(steps: &str) -> String {
    format!("about: A promise.\nsteps:\n{steps}\n")
}

/// Each act in a word or two. A turn has its ending, and how many acts are taken while it runs.
fn outline(journey: &Journey) -> String {
    let mut words = Vec::new();
    for act in &journey.acts {
        words.push(match act {
            Act::Turn(turn) => {
                let ending = format!("{:?}", turn.ending);
                let ending = ending.split('(').next().unwrap();
                format!("turn {ending} {}", turn.meanwhile)
            }
            Act::Request(request) => request.status_id.to_string(),
            Act::Sweep(_) => "sweep".into(),
            Act::Wait(_) => "wait".into(),
            Act::Drop => "drop".into(),
            Act::Deployment(step) => {
                Vec::from_iter(step.operations.iter().map(|it| it.to_string())).join(" and ")
            }
        });
    }
    words.join(", ")
}

#[rustfmt::skip]
const GOOD_STEPS: &[(&str, &str)] = &[
    ("- {call: ls, expect: ran}\n- reply: {contains: a}\n- say: b", "turn Normal 0, turn Normal 0"),
    ("- {call: ls, expect: ran}\n- wait: 1\n- reply: {contains: a}", "turn Normal 0, wait, turn Normal 0"),
    ("- {request: 'GET /api/{{session}}', status: 404}", "step1.status"),
    // An id is asked for once, and again after another turn.
    ("- {call: ls, expect: asks}\n- request: POST /api/{{card}}\n- request: POST /api/{{card}}",
        "turn Normal 0, step2.find.card, step2.status, step3.status"),
    ("- {call: ls, expect: asks}\n- respond: approve\n- {respond: refuse, json: {/id: {equals: '{{card}}'}}}",
        "turn Normal 0, step2.find.card, step2.status, step3.find.card, step3.status"),
    ("- {call: ls, expect: asks}\n- {respond: refuse, json: {/id: {equals: '{{card}}'}}}\n- {respond: refuse, to: a}",
        "turn Normal 0, step2.find.card, step2.status, step3.status"),
    ("- say: a\n- request: GET /api/{{turn}}\n- say: b\n- {request: 'GET /api/{{turn}}', status: 200}",
        "turn Normal 0, step2.find.turn, step2.status, turn Normal 0, step4.find.turn, step4.status"),
    ("- say: a\n- say: b\n- reply: {contains: '{{mount}}'}", "turn Normal 0, step3.find.mount, turn Normal 0"),
    ("- {call: ls, expect: asks}\n- {stored: card, json: {/id: {count: 1}}}\n- {stored: {file: a}, json: {/content: {count: 1}}}",
        "turn Normal 0, step2.find.card, step2.status, step3.find.mount, step3.status"),
    // A journey's own name hides an id.
    ("- {request: GET /api/a, keep: {mount: /id}, json: {/id: {equals: '{{mount}}'}}}\n- request: GET /api/{{mount}}",
        "step1.status, step2.status"),
    ("- {call: bash, expect: unfinished}\n- interrupt: stop\n- say: b", "turn Stopped 1, step2.status, turn Normal 0"),
    ("- {call: bash, expect: asks}\n- interrupt: stop", "turn Normal 0, step2.status"),
    ("- slow: 9\n- interrupt: drop\n- interrupt: stop", "turn Dropped 2, drop, step3.status"),
    ("- {call: bash, expect: ran}\n- {wait: 1, meanwhile: true}\n- {request: 'GET /api/{{turn}}', meanwhile: true}\n- wait: 1",
        "turn Normal 3, wait, step3.find.turn, step3.status, wait"),
    ("- {call: bash, expect: unfinished}\n- {say: b, meanwhile: true}\n- reply: {contains: a}\n- say: c",
        "turn Stopped 1, turn Normal 0, turn Normal 0"),
    ("- {say: a, files: [{name: a, text: b}, {name: c, base64: AA==, inline: true}]}\n- reply: {contains: a}",
        "step1.upload/1, turn Normal 0"),
    ("- load: mine\n- {call: ls, expect: ran}\n- replace: runner", "step1.status, turn Normal 0, kill runner and start runner"),
];

#[test]
fn steps_become_acts() {
    for (steps, expected) in GOOD_STEPS {
        let journeys = load(&with_steps(steps)).unwrap_or_else(|error| panic!("{steps}\n{error}"));
        assert_eq!(outline(&journeys[0]), *expected, "{steps}");
    }
}

#[test]
fn a_step_that_may_be_left_out_keeps_its_needs_to_itself() {
    let optional =
        "- say: a\n- {request: 'GET /api/{{mount}}', needs: [store], keep: {id: /id}, status: 200}";
    let journey = load(&with_steps(optional)).unwrap().remove(0);
    assert_eq!(journey.needs, Needs::new());
    let recorded = journey
        .acts
        .iter()
        .filter(|it| it.is_recorded(&Needs::new()));
    assert_eq!(recorded.count(), 1);

    let dependent = with_steps(&format!("{optional}\n- request: GET /api/{{{{id}}}}"));
    let needs = Needs::from([Need::Store, Need::RealApi]);
    assert_eq!(load(&dependent).unwrap()[0].needs, needs);
}

#[test]
fn a_stored_file_is_asked_for_by_its_whole_name() {
    let steps = "- say: a\n- {stored: {file: 'a&b/é {{nonce}}'}, json: {/content: {count: 1}}}";
    let journey = load(&with_steps(steps)).unwrap().remove(0);
    let Some(Act::Request(request)) = journey.acts.last() else {
        panic!("{}", outline(&journey));
    };
    let path = "/api/mounts/{{mount}}/files?read=a%26b%2F%C3%A9%20{{nonce}}";
    assert_eq!(request.route.path, path);
    assert_eq!(journey.needs, Needs::from([Need::Store, Need::RealApi]));
}

/// The steps, the line at fault, and the message.
#[rustfmt::skip]
const BAD_STEPS: &[(&str, u32, &str)] = &[
    ("- ls", 3, "a step such as `call: ls`"),
    ("- cal: ls", 3, "unknown key `cal`; did you mean `call`?"),
    ("- expect: ran", 3, "a step needs one of these, with a value: call, say, model"),
    ("- call: ls\n  expct: ran", 4, "unknown key `expct`; did you mean `expect`?"),
    ("- call: ls\n  expect: deny", 4, "unknown value `deny`"),
    ("- call: ls\n  input: [a]\n  expect: ran", 4, "expected a map"),
    ("- call: ls", 3, "a call needs `expect`"),
    ("- call: ls\n  expect: ran\n  expect: denied", 5, "duplicate"),
    ("- call: ls\n  expect: ran\n  output:", 5, "`output` has no value"),
    ("- call: ls\n  expect: ran\n  output: {}", 5, "checks nothing"),
    ("- call: ls\n  expect: ran\n  output: {contain: x}", 5, "did you mean `contains`?"),
    ("- call: ls\n  expect: ran\n  output: {contains: 42}", 5, "put it in quotes"),
    ("- call: ls\n  expect: ran\n  output:\n    contains: a\n    matches:", 7, "expected a string"),
    ("- call: ls\n  expect: denied\n  output: {contains: x}", 5, "only `ran` and `failed`"),
    ("- call: ls\n  expect: ran\n  reply: {contains: x}", 5, "a step of its own"),
    ("- call: ls\n  expect: ran\n  status: 200", 5, "does not go with `call`"),
    ("- call: ls\n  card: refuse\n  expect: ran", 5, "a refused call ends `denied`"),
    ("- {call: ls, expect: asks}\n- {call: ls, expect: ran}", 4, "the turn has ended"),
    ("- {call: ls, expect: asks, told: {contains: a}}", 3, "gets no result"),
    ("- {call: ls, expect: ran, told: {equals: a}}", 3, "and no `equals`"),
    ("- {call: ls, expect: ran, told: {lacks: a}}", 3, "add a `contains`"),
    ("- call: ls\n\texpect: ran", 3, "found a tab"),
    ("- call: ls\n  input:\n    path: '{{nonse}}'\n  expect: ran", 5, "did you mean `nonce`?"),
    ("- call: ls\n  input:\n    path: {{nonce}}\n  expect: ran", 5, "put it in quotes"),
    ("- call: ls\n  input:\n    path: '{{nonce}'\n  expect: ran", 5, "never closed"),
    ("- call: write\n  input:\n    content: 1.10\n  expect: ran", 5, "reads `1.10` as the number 1.1"),
    ("- call: write\n  input:\n    content: 0x10\n  expect: ran", 5, "as the number 16"),
    ("- say: true\n- reply: {contains: x}", 3, "put it in quotes"),
    ("- say: '{{a*9999999}}'\n- reply: {contains: x}", 3, "limit of 1 MiB"),
    ("- say: a\n- {stored: card, json: {/id: {count: 1}}}", 4, "no earlier turn gives a card"),
    ("- {stored: {file: a}, json: {/id: {count: 1}}}", 3, "no earlier turn gives a mount"),
    ("- say: Hello", 2, "this journey checks nothing"),
    ("- {say: Hi, revision: mine}", 3, "no earlier step saves `mine`"),
    ("- reply: {contains: x, lacks: '{{model.key}}'}", 3, "no check can use it"),
    ("- {request: GET /api/a, output: {text: {contains: '{{model.url}}'}}}", 3, "no check can use it"),
    ("- frames:\n    /error: {count: 1, lacks: secret}", 4, "a list of records always lacks"),
    ("- sent:\n    /tools: {contains: ls, lacks: {name: bash}}", 4, "a list of texts always lacks"),
    ("- refused: 200", 3, "is no refusal"),
    ("- refused: 400\n- reply: {contains: x}", 4, "this turn was refused"),
    ("- {model: empty, text: a}", 3, "only an HTTP error has a text"),
    ("- slow: 601", 3, "1 to 600 seconds"),
    ("- wait: -1", 3, "a number of seconds"),
    ("- wait: 1e9", 3, "write that, or quote it"),
    ("- wait: 3601", 3, "up to 3600"),
    ("- request: GET http://elsewhere.test/api/x\n  status: 200", 3, "a path under /api/"),
    ("- request: GET /api/health\n  json:\n    status: {equals: ok}", 5, "starts with a slash"),
    ("- request: GET /api/a\n  json:\n    /a: {count: {at_lest: 1}}", 5, "did you mean `at_least`?"),
    ("- request: GET /api/a\n  json:\n    /a: {equals: '{{kept}}'}", 5, "unknown placeholder `kept`"),
    ("- {request: PUT /api/a, body: a, content: b}", 3, "one of `body`, `content` and `form`"),
    ("- {request: POST /api/a, within: 5, undo: DELETE /api/a}", 3, "is sent once"),
    ("- request: POST /api/a\n  form:\n    file: {name: a}", 5, "one of `text` and `base64`"),
    ("- request: POST /api/a\n  form:\n    file: {name: a, base64: '*'}", 5, "not base64"),
    ("- say: a\n  files:\n  - {name: a, text: b, type: png}", 5, "no media type"),
    ("- request: GET /api/{{trace}}", 3, "an id from an earlier turn"),
    ("- {call: ls, expect: ran}\n- request: GET /api/{{card}}", 4, "and none gives one"),
    ("- request: GET /api/{{session}}\n- {request: GET /api/a, keep: {session: /id}}", 4, "already has a value"),
    ("- {call: ls, expect: ran}\n- respond: approve", 4, "no earlier call raises a card"),
    ("- request: GET /api/a\n  headers:\n    AUTHORIZATION: x", 5, "add `key: missing`"),
    ("- {request: POST /api/a, key: composio}", 3, "signs the event in `body`"),
    ("- {say: a, key: composio}", 3, "and no message"),
    ("- request: GET /api/a\n  headers:\n    Host: x", 5, "sets `host` itself"),
    ("- request: GET /api/a\n  headers:\n    a b: x", 5, "no name of a header"),
    ("- request: GET /api/a\n  headers:\n    a: \"x\\ny\"", 5, "a line break"),
    ("- {call: ls, expect: ran}\nsince: v0.2.0\nuntil: v0.2.0", 5, "no release is both"),
    ("- sent:\n    /toolz: {absent: true}", 4, "did you mean `tools`?"),
    ("- frames:\n    /eror: {absent: true}", 4, "did you mean `error`?"),
    ("- request: GET /api/a\n  output: {equals: 0.1000000000000000001}", 4, "as the number 0.1"),
    ("- request: DELETE /api/a/%2e./b", 3, "would name another"),
    ("- say: '{{ user }}'", 3, "write `{{{{` for the braces"),
    ("- resend: true", 3, "no invoke comes before"),
    ("- {call: bash, expect: asks}\n- interrupt: drop", 4, "no connection to drop"),
    ("- interrupt: stop", 3, "no turn runs here"),
    ("- say: a\n- interrupt: stop", 4, "the turn before must last"),
    ("- {call: ls, expect: asks}\n- {wait: 1, meanwhile: true}", 4, "the turn before must last"),
    ("- {call: ls, expect: ran}\n- interrupt: drop", 4, "takes `expect: unfinished`"),
    ("- {call: ls, expect: ran}\n- wait: 1\n- {wait: 1, meanwhile: true}", 5, "no turn runs here"),
    ("- {call: ls, expect: unfinished}\n- say: b", 3, "nothing cuts this call short"),
    ("- {call: ls, expect: unfinished}\n- {wait: 1, meanwhile: true}", 3, "nothing cuts this call short"),
    ("- slow: 9\n- {say: b, meanwhile: true}\n- slow: 9\n- interrupt: stop", 6, "during a second message"),
];

#[test]
fn each_bad_step_is_refused_at_its_line() {
    let mut wrong = Vec::new();
    for (steps, line, message) in BAD_STEPS {
        let error = load(&with_steps(steps)).err().unwrap_or_default();
        if !error.contains(message) || !error.contains(&format!("a.yaml:{line}\n")) {
            wrong.push(format!("{steps}\n{error}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn a_cases_value_stays_a_value_in_a_path_a_selector_and_a_pattern() {
    let text = "\
about: A promise.
cases: {a: {name: 'a/b #1+{{nonce}}', whole: '^a.', path: /api/a/b}}
steps:
- request: DELETE /api/x?path={{name}}&also=notes#1.txt
  undo: POST {{path}}/{{name}}
  body: {matches: 'is {{name}}', price: 0.000005}
  json:
    /files/path={{name}}/0/path: {matches: '^{{name}}$'}
    /files/0/path: {matches: '{{whole}}'}
    /files/0/price: {equals: 0.10, at_least: 0.000005, at_most: 1.00}
";
    let journey = load(text).unwrap().remove(0);
    let Act::Request(request) = &journey.acts[0] else {
        panic!("{journey:?}");
    };
    let (values, name) = (Values::with_nonce("nx1"), "a%2Fb%20%231%2Bnx1");
    let path = request.route.fill(&values).path;
    assert_eq!(path, format!("/api/x?path={name}&also=notes%231.txt"));
    let undo = request.undo.as_ref().unwrap().fill(&values);
    assert_eq!(undo.path, format!("/api/a/b/{name}"));
    assert!(format!("{:?}", request.body).contains("is a/b #1+"));
    let answer = json!({"files": [{"path": "a/b #1+nx1", "price": 0.1}]});
    for check in &request.checks {
        assert_eq!(check.fault(&answer, &values), None, "{}", check.id);
    }
}

#[test]
fn a_file_may_end_in_a_document_marker() {
    let plain = with_steps("- say: |\n    a\n    ---\n- reply: {contains: a}");
    for end in ["---", "---\n", "--- # end\n\n# more\n", "...\n---\n---\r\n"] {
        let journeys = load(&format!("---\n{plain}{end}")).unwrap();
        assert_eq!(journeys[0].turns().next().unwrap().say, "a\n---\n");
    }
    let error = load(&format!("{plain}---\n{plain}")).unwrap_err();
    assert!(error.contains("not valid YAML"), "{error}");
}

#[test]
fn a_journey_that_would_grow_past_the_limit_is_refused() {
    let cases = |values: &str| {
        let cases: Vec<_> = (0..1000).map(|n| format!("c{n}: {{{values}}}")).collect();
        format!("cases: {{{}}}\n", cases.join(", "))
    };
    let say = |text: &str, times| with_steps(&format!("- say: '{}'", text.repeat(times)));
    let large = [
        say("{{a*1000000}}", 5000),
        cases("") + &with_steps(&"- {call: ls, expect: ran}\n".repeat(6000)),
        cases("text: '{{a*9000}}'") + &say("{{text}}", 4),
        format!("cases: {{a: {{text: {}}}}}\n", "a".repeat(100_000)) + &say("{{text}}", 5000),
        "cases: {a: {open: '{{'}}\n".to_owned() + &say("{{open}}a*1000000}}", 5000),
        "agent: {a: '{{a*1000000}}'}\n".to_owned() + &with_steps(&"- say: a\n".repeat(40)),
    ];
    for text in large {
        let error = load(&text).err().unwrap_or_default();
        assert!(error.contains("500,000 values and 32 MiB"), "{error}");
    }
    let within = cases("") + &with_steps(&"- {call: ls, expect: ran}\n".repeat(10));
    assert_eq!(load(&within).unwrap().len(), 1000);
}

#[test]
fn a_generated_journey_holds_whatever_json_it_is_given() {
    let characters = ('\0'..='\u{a0}').chain("\u{2028}\u{feff}\u{fffe}\u{ffff}😀".chars());
    let text = String::from_iter(characters);
    let deep = (0..30).fold(json!(1), |inner, _| json!({"a": inner}));
    let agent = json!({
        "texts": [text, "a: b # c", "- yes", "null", "1.10", {text: 1}, {"<<": {"a": 1}}],
        "numbers": [1e21, 1.5e-9, 1.0, u64::MAX],
        "deep": deep,
    });
    let generated = Generated {
        path: "a.yaml".into(),
        about: "A: promise".into(),
        tags: Vec::new(),
        agent: agent.clone(),
        steps: vec![json!({"call": "ls", "expect": "ran", "card": null})],
    };
    assert_eq!(json!(generated.journey().unwrap().agent), agent);
}
