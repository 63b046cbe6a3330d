//! The runtime, and stopping on request.

use tokio::runtime::{Builder, Runtime};
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

use crate::output::console;
use crate::report::Exit;

/// The gate mostly waits, so two threads serve any number of trials.
pub fn runtime() -> Runtime {
    let runtime = Builder::new_multi_thread()
        .worker_threads(2)
        .enable_all()
        .build();
    runtime.expect("the operating system allows two threads")
}

/// A token that Ctrl-C, SIGTERM or a hang-up cancels. A second Ctrl-C ends the process at once.
pub fn stop_on_signal(runtime: &Runtime) -> CancellationToken {
    let _context = runtime.enter();
    let stop = CancellationToken::new();
    for kind in [
        SignalKind::interrupt(),
        SignalKind::terminate(),
        SignalKind::hangup(),
    ] {
        let (mut signals, stop) = (signal(kind).expect("a catchable signal"), stop.clone());
        runtime.spawn(async move {
            signals.recv().await;
            console::err("stopping and cleaning up; Ctrl-C again skips that");
            stop.cancel();
            if kind == SignalKind::interrupt() && signals.recv().await.is_some() {
                std::process::exit(Exit::Blocked as i32);
            }
        });
    }
    stop
}
