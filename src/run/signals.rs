//! The runtime, and stopping on request.

use std::time::Duration;

use futures_util::future::select_all;
use tokio::runtime::{Builder, Runtime};
use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use crate::output::console;
use crate::report::Exit;

/// After a signal, how long the reports wait for the trials and the clean-up to end.
pub const REPORT_GRACE: Duration = Duration::from_secs(2);
/// How long a call that is under way is heard out, since it may make something.
pub const CALL_GRACE: Duration = Duration::from_secs(3);
/// How long each of the clean-up's two steps may take.
pub const REMOVAL_GRACE: Duration = Duration::from_secs(5);
pub const OVERDUE: &str = "no answer in time after the interrupt";
/// `timeout` and shells send one signal twice: to the process, and to its group.
const ECHO: Duration = Duration::from_millis(100);

/// The gate mostly waits, so two threads serve any number of trials.
pub fn runtime() -> Runtime {
    let runtime = Builder::new_multi_thread()
        .worker_threads(2)
        .enable_all()
        .build();
    runtime.expect("the operating system allows two threads")
}

/// A token that Ctrl-C, SIGTERM or a hang-up cancels. A second signal ends the process at once.
pub fn stop_on_signal(runtime: &Runtime) -> CancellationToken {
    let _context = runtime.enter();
    let kinds = [
        SignalKind::interrupt(),
        SignalKind::terminate(),
        SignalKind::hangup(),
    ];
    let mut signals = kinds.map(|kind| signal(kind).expect("a catchable signal"));
    let stop = CancellationToken::new();
    let token = stop.clone();
    runtime.spawn(async move {
        next(&mut signals).await;
        token.cancel();
        while timeout(ECHO, next(&mut signals)).await.is_ok() {}
        console::err("stopping and cleaning up; a second signal skips that");
        next(&mut signals).await;
        std::process::exit(Exit::Blocked as i32);
    });
    stop
}

async fn next(signals: &mut [Signal]) {
    select_all(signals.iter_mut().map(|signal| Box::pin(signal.recv()))).await;
}

/// The result of `work`, unless it goes on for more than `grace` once `stop` is cancelled.
pub async fn within_grace<T>(
    stop: &CancellationToken,
    grace: Duration,
    work: impl Future<Output = T>,
) -> Option<T> {
    let overdue = async {
        stop.cancelled().await;
        sleep(grace).await;
    };
    tokio::select! {
        result = work => Some(result),
        () = overdue => None,
    }
}
