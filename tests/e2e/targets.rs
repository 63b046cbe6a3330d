//! Choosing a target and its credentials.

use crate::support::{Gate, LS, Served};

#[test]
fn with_nothing_set_the_reference_runs_and_says_so() {
    let ran = Gate::new().run("run rule_deny");
    ran.exits(0).says("the built-in journeys");
    assert!(
        ran.last_line()
            .starts_with("agenta-gate: PASS on the reference stack (no deployment was tested)")
    );
}

#[test]
fn the_whole_suite_passes_on_the_reference_warm_cold_and_on_every_cell() {
    for options in ["", "--cold", "--cell C1,C3,X1"] {
        Gate::new()
            .run(&format!("run {options}"))
            .exits(0)
            .says(" 0 failed, 0 known, 0 blocked");
    }
}

#[test]
fn a_lost_variable_never_runs_the_reference() {
    for (name, value) in [
        ("AGENTA_BASE", ""),
        ("AGENTA_BASE", " "),
        ("AGENTA_API_KEY", "some-key"),
        ("AGENTA_AUTH_KEY", ""),
        ("AGENTA_PROJECT_ID", "p"),
        ("AGENTA_API_URL", "http://127.0.0.1:9"),
        ("AGENTA_BASE_URL", "http://127.0.0.1:9"),
        ("GATE_MODEL_URL", "http://127.0.0.1:9"),
        ("GATE_TARGET", "live"),
    ] {
        let gate = Gate::new().env(name, value);
        gate.run("run rule_deny").exits(2).says("AGENTA_BASE");
        gate.run("run rule_deny --target reference").exits(0);
    }
    Gate::new()
        .file(".env", "AGENTA_BASE=\n")
        .run("run --env-file .env")
        .exits(2)
        .says("is empty");
}

#[test]
fn nor_does_a_flag_that_is_meant_for_a_deployment() {
    for option in [
        "--provider-key-var MY_KEY",
        "--release v0.113.0",
        "--has store",
        "--header X-Pass:1",
        "--ca ca.pem",
        "--cert me.pem",
        "--model other",
        "--custom-slug mine",
    ] {
        let flag = option.split(' ').next().unwrap();
        let ran = Gate::new().run(&format!("run rule_deny {option}"));
        ran.exits(2).says(flag).says("but AGENTA_BASE is not");
    }
    Gate::new()
        .run("run rule_deny --release v0.113.0 --model other --target reference")
        .exits(0);
}

#[test]
fn the_rerun_line_names_the_target_that_variables_named() {
    let stack = Served::reference("--fault two-outcomes");
    let base = stack.get("AGENTA_BASE");
    let page = format!("{base}/w/abc?token=hunter22");
    let gate = stack.gate().journey("ls", LS).env("AGENTA_BASE", &page);
    let gate = gate.env("AGENTA_QA_RUNNER_REPLACE_CMD", "restart --token hunter22");
    let ran = gate.run("run");
    ran.exits(1).never_says("hunter22");
    let mut lines = ran.stdout.lines();
    let rerun = lines.find_map(|it| it.strip_prefix("rerun: agenta-gate "));
    let rerun = rerun.unwrap();
    assert!(rerun.contains(&format!(" --base={base} ")), "{rerun}");

    let mut elsewhere = Gate::new().journey("ls", LS);
    elsewhere = elsewhere.env("GATE_TARGET", "reference");
    elsewhere.run(rerun).exits(2);
    for key in ["AGENTA_API_KEY", "GATE_MODEL_KEY", "GATE_TAP_KEY"] {
        elsewhere = elsewhere.env(key, stack.get(key));
    }
    elsewhere.run(rerun).exits(1).says("two final outcomes");
}

#[test]
fn requiring_a_need_requires_all_that_it_implies() {
    let gate = Gate::new()
        .journey("ls", LS)
        .journey("kept", &format!("needs: [kept_directory]\n{LS}"));
    gate.run("run --cold").exits(0);
    gate.run("run --cold --require store")
        .exits(3)
        .says("1 trial blocked: needs a kept");
}

#[test]
fn a_base_may_end_in_a_slash_the_web_app_or_the_api() {
    let stack = Served::reference("");
    for end in ["", "/", "/w", "/w/abc/p/def/apps?tab=1", "/api", "/api/"] {
        let base = format!("{}{end}", stack.get("AGENTA_BASE"));
        stack
            .gate()
            .journey("ls", LS)
            .env("AGENTA_BASE", &base)
            .run("run")
            .exits(0)
            .says("no deployment was tested");
    }
}

#[test]
fn bad_settings_are_refused_before_any_request() {
    let stack = Served::reference("");
    let preview = || stack.as_preview();
    for (gate, options, words) in [
        (
            preview().without(&["AGENTA_AUTH_KEY"]),
            "",
            "no credentials",
        ),
        (
            stack.gate().without(&["AGENTA_PROJECT_ID"]),
            "",
            "needs AGENTA_PROJECT_ID",
        ),
        (
            preview().env("AGENTA_BASE", "preview.test"),
            "",
            "starts with https://",
        ),
        (
            preview().env("AGENTA_BASE", "http://me:hunter22@127.0.0.1:9"),
            "",
            "user or password",
        ),
        (
            preview().env("AGENTA_AUTH_KEY", "two words"),
            "",
            "holds a space",
        ),
        (preview().without(&["GATE_TAP_KEY"]), "", "GATE_TAP_KEY"),
        (preview(), "--fault stream-cut", "for the reference stack"),
        (preview(), "--has run_hop", "--tap-url"),
        (preview(), "--header hunter22", "header 1 is not"),
        (preview(), "--ca missing.pem", "cannot read missing.pem"),
        (preview(), "--env-file missing", "cannot read missing"),
        (
            preview(),
            "--cell C3 --provider-key-var hunter22",
            "give its name",
        ),
    ] {
        gate.run(&format!("run {options}"))
            .exits(2)
            .says(words)
            .never_says("hunter22");
    }
    assert_eq!(stack.inventory()["invokes"], 0);
}

#[test]
fn a_throw_away_project_with_no_model_names_both_remedies() {
    let stack = Served::reference("");
    let gate = stack
        .as_preview()
        .without(&["GATE_MODEL_URL"])
        .env("MY_KEY", "sk-0123456789");
    gate.run("run --only rule_deny")
        .exits(2)
        .says("--provider-key-var")
        .says("--model-url");
    let ran = gate.run("run --only rule_deny --provider-key-var MY_KEY");
    ran.exits(0)
        .says("test C3::rule_deny ... ok")
        .says("the tools offered in 1 trial");
}

#[test]
fn the_api_and_the_service_can_be_addressed_apart() {
    let stack = Served::reference("");
    let api_only = stack.behind(|request, pass| {
        assert!(request.target.starts_with("/api/"));
        pass()
    });
    let service = format!("{}/services", stack.get("AGENTA_BASE"));
    let gate = stack
        .gate()
        .env("AGENTA_BASE", &api_only.url)
        .env("GATE_SERVICE_URL", &service);
    gate.journey("ls", LS).run("run").exits(0);
}

#[test]
fn a_view_that_is_not_exposed_is_named_and_can_be_required() {
    let stack = Served::reference("");
    let gate = stack.gate().without(&["GATE_TAP_URL"]);
    assert!(
        gate.run("run --only rule_deny")
            .exits(0)
            .last_line()
            .contains("/run in 1 trial")
    );
    gate.run("run --only rule_deny --require run_hop")
        .exits(3)
        .says("--tap-url");
    gate.run("run --only rule_deny --require").exits(3);
    gate.run("run --only rule_deny --require scripted_model")
        .exits(0);
}

#[test]
fn an_unmet_need_skips_with_its_reason_and_can_be_required() {
    let gate = Gate::new()
        .journey("ls", LS)
        .journey("kept", &format!("needs: [kept_directory]\n{LS}"))
        .journey("new", &format!("since: v0.200.0\n{LS}"));
    let ran = gate.run("run --cold --cell scripted");
    ran.exits(0)
        .says("kept ... skipped: needs a kept working directory")
        .says("new ... skipped: needs v0.200.0");
    gate.run("run --cold --require kept_directory")
        .exits(3)
        .says("1 trial blocked: needs a kept");
    gate.run("run --require release")
        .exits(3)
        .says("1 trial blocked: needs v0.200.0");
    gate.run("run --cold --only kept").exits(3).says("0 passed");

    let stack = Served::reference("");
    let gate = stack
        .gate()
        .journey("new", &format!("since: v0.200.0\n{LS}"));
    gate.run("run --release v0.200.0").exits(0);
    gate.run("run --release v0.30.0").exits(3);
}

#[test]
fn help_shows_no_value_of_a_variable() {
    let gate = Gate::new()
        .env("AGENTA_API_KEY", "from-process")
        .file(".env", "AGENTA_AUTH_KEY=from-file");
    gate.run("run --env-file .env --help")
        .exits(0)
        .says("AGENTA_API_KEY")
        .never_says("from-");
}
