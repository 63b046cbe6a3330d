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

/// `workflows` maps each slug to the `parameters` of its latest revision, or to its bare `uri`.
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
                return Answer::new(500, "application/json", r#"{"detail": "bad: Bearer HUSH"}"#);
            }
            match parameters.as_str() {
                Some("empty") => json!({"count": 0}),
                Some(uri) => json!({"workflow_revision": {"version": "3", "data": {"uri": uri}}}),
                None => json!({"workflow_revision": {"version": "3", "data": {"parameters": parameters}}}),
            }
        } else if request.target.contains("/inspect") {
            json!({"revision": {"data": {"parameters": agent("allow", json!({}))}}})
        } else if request.method == "GET" && request.target.starts_with("/api/secrets/") {
            json!([{"slug": "there", "data": {"provider": {"key": "HUSH-123456"}}}])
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
        "bash npm run && other… (way round) allow: Bash(npm run:*) runs is allowed",
        "find any other policy allow_reads runs runs",
        "can start: yes",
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
fn nothing_saved_is_changed_and_nothing_of_the_agents_own_can_act() {
    let mut saved = agent("allow", json!({}));
    saved["agent"]["tools"] = json!([{"type": "client", "name": "pay"}]);
    saved["agent"]["llm"] = json!({"model": "OWN", "connection": {"slug": "there"}});
    saved["agent"]["mcps"] = json!([{"name": "OWN-db"}]);
    let project = project("", json!({"payer": saved}));
    project
        .gate
        .run("audit")
        .exits(0)
        .says("rules on them: pay")
        .says("its MCP servers: OWN-db");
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
        "hollow": "empty",
    });
    let Project { gate, .. } = &project("", workflows);
    for (agents, message) in [
        ("", "cannot read unreadable: HTTP 500"),
        (
            "fine hollow",
            "cannot read hollow: its revision came back empty",
        ),
        ("coder", "not tried: only Pi's decisions are predicted"),
        ("fine prompt", "prompt is not an agent"),
        ("fien", "did you mean `fine`?"),
    ] {
        gate.run(&format!("audit {agents}"))
            .exits(3)
            .says(message)
            .never_says("HUSH");
    }
    Gate::new().run("audit").exits(2).says("AGENTA_API_KEY");
    Served::reference("")
        .as_preview()
        .run("audit")
        .exits(2)
        .says("AGENTA_API_KEY");
}

#[test]
fn an_empty_revision_is_not_dropped_and_an_odd_slug_blocks_no_other() {
    let workflows = json!({"../odd: one": {"agent": {}}, "hollow": "empty"});
    let ran = project("", workflows).gate.run("audit");
    ran.exits(3)
        .says("agent+no1 ... ok")
        .says("../odd: one, revision 3:")
        .says("cannot read hollow");
}

#[test]
fn an_agent_with_no_template_has_the_deployments_default_policy() {
    let workflows = json!({"bare": "agenta:builtin:agent:v0"});
    let ran = project("", workflows).gate.run("audit");
    let text = squeezed(&ran.exits(0).text);
    assert!(
        text.contains("bash any other policy allow runs runs"),
        "{text}"
    );
}

#[test]
fn an_agent_that_cannot_start_fails() {
    let workflows = json!({
        "coder": {"agent": {"tools": [{"type": "code", "name": "sum", "script": "HUSH"}]}},
        "lost": {"agent": {"llm": {"connection": {"mode": "agenta", "slug": "gone"}}}},
    });
    let Project { gate, .. } = &project("", workflows);
    gate.run("audit coder").exits(1).says("can start: ✗ no: ");
    gate.run("audit lost")
        .exits(1)
        .says("can start: ✗ no: its model's connection `gone` is not in the vault");
    for (path, text) in gate.files("gate-runs") {
        assert!(!text.contains("HUSH"), "{}", path.display());
    }
}

#[test]
fn an_audit_can_be_replayed_whatever_the_agents_hold() {
    let with_tool = |description: &str, levels| {
        let nest = |inner, _| json!({"type": "object", "properties": {"a": inner}});
        let schema = (0..levels).fold(json!({"type": "string"}), nest);
        let mut tool = json!({"type": "client", "name": "ask", "description": description});
        tool["input_schema"] = schema;
        json!({"agent": {"tools": [tool]}})
    };
    let workflows = json!({
        "garbled": with_tool("Asks \u{e2}\u{80}\u{9d} \u{7f}", 12),
        "deep": with_tool("Asks.", 24),
    });
    let Project { gate, .. } = &project("", workflows);
    let audit = gate.run("audit");
    for ran in [audit, gate.run("replay gate-runs/*")] {
        ran.exits(3)
            .says("3 passed, 0 failed, 0 known, 1 blocked")
            .says("Depth { depth: 33 }");
    }
}
