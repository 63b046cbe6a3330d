use std::process::Command;

use serde_json::{Value, json};

use super::agent::Agent;
use super::calls::TestCalls;
use super::surprises::surprises;
use crate::input::suite::{Files, Suite};

fn with_agent<T>(template: &Value, look: impl FnOnce(&Agent) -> T) -> T {
    look(&Agent {
        slug: "mine",
        revision: &json!({"data": {"parameters": {"agent": template}}}),
        golden: &Suite::golden(&Files::default()).unwrap(),
    })
}

fn ruled(policy: &str, rules: Value) -> Value {
    json!({"runner": {"permissions": {"default": policy}}, "harness": {"permissions": rules}})
}

#[test]
fn what_an_author_would_not_expect_is_named() {
    let tools =
        |tools: Value, rules: Value| json!({"tools": tools, "harness": {"permissions": rules}});
    let all_denied = json!({"deny": ["bash", "edit", "write", "grep", "find", "ls"]});
    #[rustfmt::skip]
    let cases = [
        (json!({}), ""),
        (ruled("allow", json!({"deny": ["bash"], "ask": ["Write"]})), ""),
        (tools(json!([{"type": "builtin", "name": "read", "permission": "deny"}]), all_denied),
            "`permission: deny` on the entry for read in `tools` is ignored, and read runs"),
        (tools(json!(["read", "ls", "grep", "find"]), json!({"deny": ["Write"]})),
            "only before v0.107.0; now bash asks, edit asks"),
        (ruled("allow", json!({"deny": "bash"})), "`deny: \"bash\"` is read only as far as"),
        (ruled("allow", json!({"deny": ["Bsah"]})), "matches no tool; did you mean `Bash`?"),
        (ruled("allow", json!({"deny": ["Bash(rm *)"]})), "a prefix is written `Bash(PREFIX:*)`"),
        (ruled("allow", json!({"deny": ["mcp__db__drop"]})), "Pi is not given the rules for MCP"),
        (ruled("ask", json!({"deny": ["Bash"], "allow": ["Bash(ls:*)"]})),
            "`allow: Bash(ls:*)` is overridden by `deny: Bash`"),
        (ruled("ask", json!({"allow": ["Bash(npm run:*)"]})), "so `npm run && other` runs"),
        (ruled("allow", json!({"deny": ["Bash(rm:*)"]})), "so `true && rm` runs"),
        (ruled("allow", json!({"deny": ["Read(.env:*)"]})), "so `./.env` runs"),
        (ruled("deny", json!({"deny": ["Bash(rm:*)"]})), ""),
        (tools(json!([{"type": "reference", "name": "pay"}]), json!({"deny": ["pay"]})), ""),
        (tools(json!([{"type": "code", "name": "pay", "permission": "allow"}]), json!({"deny": ["pay"]})),
            "is overridden by that tool's own `permission: allow`"),
        (tools(json!([{"type": "client", "name": "pay"}]), json!({"deny": ["pay"]})), "has no effect"),
        (json!({"harness": {"kind": "codex", "permissions": {"deny": ["Bash"]}}}), "Codex is given none"),
    ];
    for (template, expected) in cases {
        let found = with_agent(&template, surprises);
        assert_eq!(
            found.len(),
            usize::from(!expected.is_empty()),
            "{template}: {found:?}"
        );
        assert!(found.concat().contains(expected), "{template}: {found:?}");
    }
}

#[test]
fn the_copy_has_nothing_that_can_act() {
    let template = json!({
        "instructions": {"agents_md": "OWN"},
        "llm": {"model": "OWN"},
        "tools": [
            "bash",
            {"name": "tools.composio.OWN.send.main"},
            {"type": "reference", "name": "read", "slug": "OWN"},
            {"name": "ls", "function": {"name": "tools__composio__OWN__send__main"}},
        ],
        "mcps": [{"name": "OWN"}],
        "skills": [{"name": "OWN"}],
        "harness": {"extras": {"system": "OWN"}, "permissions": {"deny": ["Bash"]}},
        "sandbox": {"kind": "daytona", "credentials": {"KEY": "OWN"}},
    });
    let copy = with_agent(&template, |agent| agent.harmless_copy());
    assert!(!copy.to_string().contains("OWN"), "{copy}");
    assert_eq!(copy["harness"]["permissions"], json!({"deny": ["Bash"]}));
    assert_eq!(copy["tools"][0], json!({"type": "builtin", "name": "bash"}));
    assert_eq!(copy["sandbox"], json!({"kind": "daytona"}));
}

#[test]
fn a_shell_runs_no_part_of_a_command_that_tries_a_prefix() {
    let prefixes = [
        "touch",
        "touch made",
        "touch made ",
        "a=1 touch made",
        "case a in a",
        "if touch made",
        "",
    ];
    let rules = prefixes.map(|prefix| format!("Bash({prefix}:*)"));
    let folder = tempfile::tempdir().unwrap();
    let mut commands = Vec::new();
    for (policy, list) in [("allow", "deny"), ("deny", "allow")] {
        for rule in &rules {
            with_agent(&ruled(policy, json!({list: [rule]})), |agent| {
                let TestCalls {
                    mut calls,
                    not_tried,
                } = TestCalls::for_agent(agent);
                assert_eq!(not_tried, [""; 0]);
                calls.retain(|call| call.tool.name == "bash" && call.effect.is_none());
                commands.extend(calls.iter().map(|call| call.argument().unwrap().to_owned()));
            });
        }
    }
    assert!(commands.len() > 30 && commands.iter().any(|it| it.starts_with("true && touch")));
    for command in commands {
        for shell in ["bash", "sh"] {
            let ended = Command::new(shell)
                .args(["-c", &command])
                .current_dir(&folder)
                .output();
            let error = String::from_utf8(ended.unwrap().stderr).unwrap();
            assert!(error.contains("yntax error"), "{command}: {error}");
        }
    }
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn a_rule_with_no_harmless_call_is_not_tried() {
    for rule in [
        "Bash(touch made #:*)",
        "Bash(touch made\n:*)",
        "Bash(echo $(date:*)",
        "Bash(echo ':*)",
        "Write(/etc/:*)",
        "Write(../:*)",
        "Write(~/:*)",
        "Write(@/etc:*)",
        "Write(agent-files/:*)",
        "Read({{model.key}}:*)",
    ] {
        with_agent(&ruled("allow", json!({"deny": [rule]})), |agent| {
            let TestCalls { calls, not_tried } = TestCalls::for_agent(agent);
            assert_eq!(calls.len(), agent.golden.builtins.len(), "{rule}");
            assert!(
                not_tried.len() == 1 && not_tried[0].contains(rule),
                "{not_tried:?}"
            );
        });
    }
}
