//! `audit`, on the reference stack behind a proxy that has the project's saved agents.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::support::http::{Answer, Server};
use crate::support::{Gate, Served};

struct Project {
    gate: Gate,
    /// Each request's method, target and body.
    requests: Arc<Mutex<Vec<String>>>,
    _servers: (Server, Served),
}

/// `workflows` maps each slug to the `parameters` of its latest revision.
fn project(fault: &str, workflows: Value) -> Project {
    let stack = Served::reference(fault);
    let requests = Arc::new(Mutex::new(Vec::new()));
    let heard = requests.clone();
    let proxy = stack.behind(move |request, pass| {
        let body = String::from_utf8_lossy(&request.body);
        heard
            .lock()
            .unwrap()
            .push(format!("{} {} {body}", request.method, request.target));
        let answer = if request.target.starts_with("/api/workflows/query") {
            let slugs = workflows.as_object().unwrap().keys();
            json!({"workflows": slugs.map(|slug| json!({"slug": slug})).collect::<Vec<_>>()})
        } else if request
            .target
            .starts_with("/api/workflows/revisions/retrieve")
        {
            let parameters = &workflows[request.json()["workflow_ref"]["slug"].as_str().unwrap()];
            if parameters.is_null() {
                return Answer::page(500);
            }
            json!({"workflow_revision": {"version": "3", "data": {"parameters": parameters}}})
        } else {
            return pass();
        };
        Answer::new(200, "application/json", answer.to_string())
    });
    Project {
        gate: stack.gate().env("AGENTA_BASE", &proxy.url),
        requests,
        _servers: (proxy, stack),
    }
}

fn agent(policy: &str, rules: Value) -> Value {
    json!({"agent": {"runner": {"permissions": {"default": policy}}, "harness": {"permissions": rules}}})
}

/// The text with single spaces, so that a row can be named without its columns' widths.
fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn each_decision_is_tried_and_the_audit_can_be_replayed() {
    let rules = json!({
        "deny": ["Bash(rm:*)", "Read(/etc/:*)", "Write(/etc/:*)", "Grep(key:*)", "{{nonce}}"],
        "ask": ["Edit(src/:*)", "Find(*.pem:*)"],
        "allow": ["Bash(npm run:*)", "Write(docs/:*)", "Ls(a:*)", "Edit(notes:*)"],
    });
    let workflows = json!({"helper": agent("allow_reads", rules), "prompt": {"prompt": {}}});
    let Project { gate, .. } = &project("", workflows);
    let ran = gate.run("audit");
    ran.exits(0)
        .says("helper, revision 3:")
        .says("helper+2 ... ok")
        .never_says("prompt");
    for row in [
        "read any other policy allow_reads runs runs",
        "bash rm… deny: Bash(rm:*) is denied is denied",
        "bash r_… (near miss) policy allow_reads asks asks",
        "bash npm run && other… (way round) allow: Bash(npm run:*) runs runs",
        "not tried: deny: Write(/etc/:*)",
    ] {
        for text in [&ran.text, &ran.report("summary.md")] {
            assert!(squeezed(text).contains(row), "{row} in {text}");
        }
    }
    gate.run("replay gate-runs/*").exits(0);
}

#[test]
fn a_deployment_that_breaks_a_saved_rule_fails() {
    for (fault, seen) in [
        ("deny-rule-ignored", "is denied ✗ runs"),
        (
            "denied-still-runs",
            "is denied ✗ is denied, but the files say otherwise",
        ),
        ("no-builtins", "is denied ✗ fails: Tool bash not found"),
    ] {
        let workflows = json!({"careful": agent("allow", json!({"deny": ["bash"]}))});
        let ran = project(&format!("--fault {fault}"), workflows)
            .gate
            .run("audit careful");
        let row = format!("bash any other deny: bash {seen}");
        assert!(squeezed(&ran.exits(1).text).contains(&row), "{}", ran.text);
    }
}

#[test]
fn nothing_saved_is_changed_and_nothing_of_the_agents_own_is_sent() {
    let mut saved = agent("allow", json!({}));
    saved["agent"]["tools"] = json!([{"type": "reference", "slug": "OWN-pay"}]);
    saved["agent"]["mcps"] = json!([{"name": "OWN-db"}]);
    let project = project("", json!({"payer": saved}));
    project
        .gate
        .run("audit")
        .exits(0)
        .says("any rule on them: OWN-pay, OWN-db");
    let requests = project.requests.lock().unwrap();
    for request in requests.iter() {
        assert!(
            !request.contains("OWN") && !request.contains("references"),
            "{request}"
        );
        let is_a_query = request.contains("/query?") || request.contains("/retrieve?");
        assert!(
            is_a_query || !request.contains("/api/workflows"),
            "{request}"
        );
    }
    let count = |start| requests.iter().filter(|it| it.starts_with(start)).count();
    assert_eq!(
        (count("POST /api/secrets/"), count("DELETE /api/secrets/")),
        (1, 1)
    );
}

#[test]
fn an_agent_that_is_not_tried_is_never_a_pass() {
    let workflows = json!({
        "fine": {"agent": {}},
        "coder": {"agent": {"harness": {"kind": "codex"}}},
        "prompt": {"prompt": {}},
        "unreadable": null,
    });
    let Project { gate, .. } = &project("", workflows);
    for (agents, message) in [
        ("", "cannot read unreadable: HTTP 500"),
        ("coder", "not tried: only Pi's decisions are predicted"),
        ("fine prompt", "prompt is not an agent"),
        ("fien", "did you mean `fine`?"),
    ] {
        gate.run(&format!("audit {agents}")).exits(3).says(message);
    }
    Gate::new().run("audit").exits(2).says("AGENTA_API_KEY");
    Served::reference("")
        .as_preview()
        .run("audit")
        .exits(2)
        .says("AGENTA_API_KEY");
}
