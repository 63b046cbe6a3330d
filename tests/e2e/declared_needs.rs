//! A declared need is a promise, so some built-in journey fails when it is untrue.

use crate::support::Served;

#[test]
fn a_deployment_that_keeps_nothing_fails_for_each_need_that_it_declares() {
    let stack = Served::reference("--cold");
    for (need, journey) in [
        ("warm_sessions", "warm_declared"),
        ("kept_directory", "mount"),
    ] {
        let gate = stack.gate().without(&["GATE_HAS"]);
        let run = format!("run --cell scripted --only health,{journey}");
        gate.run(&run).exits(0).says("1 passed, 0 failed");
        gate.run(&format!("{run} --has {need}"))
            .exits(1)
            .says(&format!("{journey} ... FAIL"));
    }
}
