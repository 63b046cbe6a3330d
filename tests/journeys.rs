//! The gate itself. Set `AGENTA_BASE` to judge a deployment; without it, the reference stack runs.

fn main() -> std::process::ExitCode {
    agenta_gate::harness()
}
