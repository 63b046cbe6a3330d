//! The gate can fail: faults, mutants, the permission table and the explorer.

use serde_json::Value;

use crate::support::{Gate, LS, ROOT};

/// This runs every journey under every fault, so it also pins which journeys catch which.
#[test]
#[ignore = "takes minutes"]
fn coverage_is_up_to_date_and_no_fault_goes_uncaught() {
    Gate::new()
        .run(&format!("coverage --check --journeys {ROOT}/journeys"))
        .exits(0);
}

#[test]
fn coverage_accounts_for_every_claim_and_notices_when_it_is_stale() {
    let claims =
        "- {id: ls, says: ls runs.}\n- {id: web, says: It | looks good., uncovered: No browser.}\n";
    let gate = Gate::new()
        .journey("ls", &format!("claims: [ls]\n{LS}"))
        .file("claims.yaml", claims);
    gate.run("coverage")
        .exits(1)
        .says("no journey catches the fault deny-rule-ignored");
    let text = gate.read("coverage.md");
    assert!(
        text.contains("| `ls` ls runs. | `ls` | ") && text.contains(" S1 | reference, real |\n"),
        "{text}"
    );
    assert!(
        text.contains("| `web` It \\| looks good. | No browser. |\n"),
        "{text}"
    );
    gate.run("coverage --check").never_says("is stale");
    gate.write("claims.yaml", claims.replace("browser", "eyes"));
    gate.run("coverage --check")
        .exits(1)
        .says("coverage.md is stale");
    gate.write(
        "claims.yaml",
        claims.replace(", uncovered: No browser.", ""),
    );
    gate.run("coverage").exits(2).says("`web` has no journey");
    gate.write("claims.yaml", claims.replace("id: ls", "id: list"));
    gate.run("coverage").exits(2).says("has no claim `ls`");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn each_fault_turns_the_right_founding_journey_red_at_the_right_check() {
    for (fault, journey, check) in [
        ("no-builtins", "builtin_grep", "turn1.offered"),
        ("denied-tool-hidden", "rule_deny", "turn1.offered"),
        ("deny-rule-ignored", "rule_deny", "step2.outcome"),
        ("denial-as-error", "rule_deny", "step2.outcome"),
        ("denial-raises-card", "rule_deny", "step2.card"),
        ("denied-still-runs", "rule_deny", "step3.output"),
        ("denial-ends-turn", "rule_deny", "turn1.end"),
        ("deny-shuts-all", "rule_deny", "step1.outcome"),
        ("run-drops-rules", "rule_deny", "turn1.run.permissions"),
        ("allow-rule-ignored", "rule_allow", "step1.card"),
        ("allow-opens-all", "rule_allow", "step2.card"),
        ("bash-output-lost", "rule_allow", "step1.output"),
        ("case-sensitive-rules", "rule_case", "step1.outcome"),
        ("grep-asks", "builtin_grep", "step2.card"),
        ("grep-finds-nothing", "builtin_grep", "step2.output"),
        ("run-tools-empty", "builtin_grep", "turn1.run.tools"),
        ("legacy-rejected", "legacy-config", "turn1.status"),
        ("legacy-restricts-tools", "legacy-config", "step2.outcome"),
        ("tool-offered-twice", "legacy-config", "turn1.offered"),
    ] {
        Gate::new()
            .run(&format!("run --only {journey} --fault {fault}"))
            .exits(1)
            .says(&format!("\n{check} failed\n"));
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn the_shipped_suite_leaves_no_survivor() {
    let gate = Gate::new();
    gate.run("mutate")
        .exits(0)
        .says(" 0 survivors")
        .says("left out (needs Agenta's own API; give mutate a saved run that has it): ")
        .never_says("does not pass");
    gate.run("run --cold").exits(0);
    gate.run("mutate gate-runs/*").exits(0).says(" 0 survivors");
}

#[test]
fn a_weak_journey_has_a_survivor_at_its_line() {
    let gate = Gate::new().journey(
        "weak",
        &LS.replace("    output: {contains: AGENTS.md}\n", ""),
    );
    gate.run("run").exits(0);
    let ran = gate.run("mutate gate-runs/*");
    ran.exits(1)
        .says("ls's output emptied\n  --> journeys/weak.yaml:5\n")
        .says("caught by: `output:")
        .says(" 1 survivor ");

    let always = format!("{LS}  - reply: {{count: {{at_most: 100000}}}}\n");
    Gate::new()
        .journey("always", &always)
        .run("mutate --journeys journeys")
        .exits(1)
        .says("tried on step2.reply\n  --> journeys/always.yaml:7\n")
        .says(" 1 survivor ");

    let gate = Gate::new().journey("ls", LS);
    gate.run("run --fault stream-cut").exits(1);
    gate.run("mutate gate-runs/*")
        .exits(3)
        .says("left out (does not pass): ls\n");
}

fn decisions(options: &str, exit: i32) -> Vec<Value> {
    let gate = Gate::new().journey("ls", LS);
    let ran = gate.run(&format!("run --table table_ {options}"));
    ran.exits(exit).says("; 32 conversations");
    assert_eq!(
        ran.report("report.html").matches(['●', '◐', '○']).count(),
        224 + 3
    );
    let results = ran.json("results.json");
    let journeys = results["scripted"]["journeys"]
        .as_object()
        .unwrap()
        .values();
    journeys
        .flat_map(|it| {
            it["trials"][0]["repetitions"][0]["decisions"]
                .as_array()
                .unwrap()
                .clone()
        })
        .collect()
}

#[test]
fn the_table_holds_each_of_224_decisions_once() {
    for options in ["", "--cold"] {
        let rows = decisions(options, 0);
        let distinct: std::collections::HashSet<_> = rows
            .iter()
            .map(|it| (&it["policy"], &it["tool"], &it["lists"]))
            .collect();
        assert_eq!((rows.len(), distinct.len()), (224, 224));
        let expecting = |decision| {
            rows.iter()
                .filter(|it| it["expected"] == decision && it["verdict"] == "pass")
                .count()
        };
        // Half are in `deny`, a quarter more in `ask`, an eighth in `allow`, and the policy has the rest.
        assert_eq!(
            ["deny", "ask", "allow"].map(expecting),
            [112 + 7, 56 + 7 + 3, 28 + 7 + 4]
        );
    }
}

#[test]
fn the_table_reports_each_wrong_decision_by_itself() {
    for row in decisions("--fault allow-beats-ask", 1) {
        let wrong = row["lists"] == serde_json::json!(["allow", "ask"]);
        assert_eq!(row["verdict"], if wrong { "fail" } else { "pass" }, "{row}");
    }
    let rows = decisions("--fault denied-still-runs", 1);
    let looked_for = |row: &&Value| row["expected"] == "deny" && row["evidence"] == "side_effect";
    assert_eq!(rows.iter().filter(looked_for).count(), 20);
    assert!(
        rows.iter()
            .filter(looked_for)
            .all(|row| row["verdict"] == "fail")
    );
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn explore_agrees_with_a_healthy_stack() {
    Gate::new()
        .run("explore --seed 1 --conversations 40")
        .exits(0)
        .says("40 cases agreed (20 sessions and 20 rule sets), 0 disagreements");
}

#[test]
fn explore_tells_one_cause_once_by_its_shortest_session_and_gets_past_it_when_it_is_known() {
    let (gate, fault) = (Gate::new(), "--fault provider-error-swallowed");
    let explore = format!("explore --seed 1 --conversations 8 --jobs 1 {fault}");
    gate.run(&explore)
        .exits(1)
        .says("disagrees, with provider_error:\n  step3.error")
        .says(" 1 disagreement;");
    let (path, text) = &gate.files("explored")[0];
    let name = path.file_stem().unwrap().to_str().unwrap();
    gate.write(&format!("journeys/{name}.yaml"), text);
    gate.run(&format!("run --only {name} {fault}")).exits(1);
    gate.run("accept gate-runs --reason Reported.").exits(0);
    gate.run(&explore).exits(0).says("8 cases agreed");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn explore_finds_each_planted_fault_and_shrinks_it_to_two_rules() {
    for fault in [
        "planted-duplicate-cancels",
        "planted-name-not-trimmed",
        "planted-prefix-only-for-bash",
    ] {
        Gate::new().run(&format!("run --fault {fault}")).exits(0);
        for seed in 1..=3 {
            let gate = Gate::new();
            let found = gate.run(&format!(
                "explore --seed {seed} --jobs 1 --max-findings 1 --fault {fault}"
            ));
            let (_, text) = &gate.files("explored")[0];
            let lists = text.lines().filter_map(|line| {
                serde_json::from_str::<Value>(line.strip_prefix("  harness: ")?).ok()
            });
            let rules = lists.flat_map(|it| {
                ["allow", "ask", "deny"]
                    .map(|list| it["permissions"][list].as_array().unwrap().len())
            });
            assert!(
                (1..=2).contains(&rules.sum::<usize>()) && text.matches("call: ").count() == 1,
                "{text}"
            );

            let finding = found
                .exits(1)
                .stdout
                .lines()
                .find(|line| line.starts_with("  step"))
                .unwrap()
                .trim();
            let again = gate.run(&format!("run --journeys explored --fault {fault}"));
            assert!(
                again.exits(1).report("results.json").contains(finding),
                "{finding}"
            );
            gate.run("run --journeys explored").exits(0);
        }
    }
}

#[test]
fn a_trial_with_a_known_failure_is_mutated_on_its_other_checks() {
    Gate::new()
        .run(&format!("mutate {ROOT}/tests/format1/run"))
        .exits(0)
        .says("left out (does not pass): default_template, rule_case::deny_lower, table_")
        .says("of 3 transcripts; 3 left out");
}
