fn main() -> std::process::ExitCode {
    agenta_gate::command()
}
