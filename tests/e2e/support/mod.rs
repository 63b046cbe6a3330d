mod gate;
pub mod http;
pub mod recording;
mod stack;
mod stand_in;

pub use gate::{Gate, ROOT, Ran};
pub use stack::{Served, frames, sse};
pub use stand_in::StandIn;

/// One call of `ls` that runs. It needs no snapshot.
pub const LS: &str = "\
about: ls runs.
snapshots: false
steps:
  - call: ls
    expect: ran
    output: {contains: AGENTS.md}
";

/// What `command` shows when its output is a terminal.
pub fn on_terminal(mut command: std::process::Command) -> String {
    use std::io::Read;
    use std::os::unix::ffi::OsStrExt;

    use rustix::pty;

    let screen = pty::openpt(pty::OpenptFlags::RDWR | pty::OpenptFlags::NOCTTY).unwrap();
    pty::unlockpt(&screen).unwrap();
    let name = pty::ptsname(&screen, Vec::new()).unwrap();
    let device = std::fs::File::options()
        .write(true)
        .open(std::ffi::OsStr::from_bytes(name.as_bytes()))
        .unwrap();
    let mut child = command
        .stdout(device.try_clone().unwrap())
        .stderr(device)
        .spawn()
        .unwrap();
    drop(command);
    let mut shown = Vec::new();
    // A terminal ends with an error, not with an end of file.
    let _ = std::fs::File::from(screen).read_to_end(&mut shown);
    child.wait().unwrap();
    String::from_utf8(shown).unwrap()
}
