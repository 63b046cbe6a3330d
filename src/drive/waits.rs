//! The waits that depend on a deployment's own settings, which journeys refer to by name.

use std::time::Duration;

use crate::input::journey::Seconds;

#[derive(Clone, Copy, Default, clap::Args)]
#[command(next_help_heading = "Waits")]
pub struct Waits {
    /// How long Agenta may take to store a file, a record or a trace
    #[arg(long, alias = "witness-wait", env = "GATE_STORE_SETTLE", default_value = "45", value_name = "SECONDS",
        value_parser = seconds)]
    store_settle: Duration,
    /// How long `park` idles. It must exceed the runner's idle limit for a session
    #[arg(long, env = "GATE_PARK_WAIT", default_value = "165", value_name = "SECONDS",
        value_parser = seconds)]
    park_wait: Duration,
    /// How long a dead runner still owns its sessions. `cold2` waits 20 s longer
    #[arg(long, env = "GATE_OWNER_TTL", default_value = "120", value_name = "SECONDS",
        value_parser = seconds)]
    owner_ttl: Duration,
}

impl Waits {
    pub fn duration(&self, seconds: Seconds) -> Duration {
        match seconds {
            Seconds::Fixed(duration) => duration,
            Seconds::StoreSettle => self.store_settle,
            Seconds::ParkWait => self.park_wait,
            Seconds::OwnerTtl => self.owner_ttl,
        }
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.parse() {
        Ok(seconds @ 0.0..=86_400.0) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("write a number of seconds from 0 to 86400"),
    }
}
