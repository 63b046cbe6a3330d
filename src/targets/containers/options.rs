//! The options of `--target containers`.

use std::path::Path;
use std::time::Duration;

use clap::builder::BoolishValueParser;

use super::Settings;
use super::description::FUSE_DEVICE;
use super::images::{Image, Images, PUBLISHER};
use crate::input::Invalid;
use crate::input::needs::Release;

#[derive(Clone, clap::Args)]
#[group(id = "containers-options")]
#[command(next_help_heading = "Containers")]
pub struct Options {
    /// The tag of Agenta's published images, such as v0.113.0 or pr-<number>-<merge commit>
    #[arg(long, env = "GATE_TAG")]
    tag: Option<String>,
    /// Another tag, or a whole name:tag, for the API, its migration and its workers
    #[arg(long, env = "GATE_API_IMAGE", value_name = "IMAGE")]
    api_image: Option<String>,
    /// The same for the agent service
    #[arg(long, env = "GATE_SERVICES_IMAGE", value_name = "IMAGE")]
    services_image: Option<String>,
    /// The same for the runner
    #[arg(long, env = "GATE_RUNNER_IMAGE", value_name = "IMAGE")]
    runner_image: Option<String>,
    /// The same for PostgreSQL [default: postgres:17]
    #[arg(long, env = "GATE_POSTGRES_IMAGE", value_name = "IMAGE")]
    postgres_image: Option<String>,
    /// The same for Redis [default: redis:8]
    #[arg(long, env = "GATE_REDIS_IMAGE", value_name = "IMAGE")]
    redis_image: Option<String>,
    /// The same for the store [default: chrislusf/seaweedfs:4.37]
    #[arg(long, env = "GATE_STORE_IMAGE", value_name = "IMAGE")]
    store_image: Option<String>,
    /// Start the store, which keeps working directories. The runner gets FUSE and SYS_ADMIN for it
    /// [default: true, except on Linux without /dev/fuse]
    #[arg(long, env = "GATE_STORE", value_parser = BoolishValueParser::new(), value_name = "BOOL",
        num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    store: Option<bool>,
    /// Let the containers reach the internet, as a real model needs
    #[arg(long, env = "GATE_EGRESS", value_parser = BoolishValueParser::new())]
    egress: bool,
}

impl Options {
    /// Beside another target these options would be ignored, and the wrong thing tested.
    pub fn refuse(&self) -> Result<(), Invalid> {
        let given = [
            ("--tag", self.tag.is_some()),
            ("--api-image", self.api_image.is_some()),
            ("--services-image", self.services_image.is_some()),
            ("--runner-image", self.runner_image.is_some()),
            ("--postgres-image", self.postgres_image.is_some()),
            ("--redis-image", self.redis_image.is_some()),
            ("--store-image", self.store_image.is_some()),
            ("--store", self.store == Some(true)),
            ("--egress", self.egress),
        ];
        for (flag, is_given) in given {
            if is_given {
                let variable = flag[2..].to_uppercase().replace('-', "_");
                return Err(format!("{flag} (GATE_{variable}) needs --target containers").into());
            }
        }
        Ok(())
    }

    /// `stated` is what `--release` says, for images whose tags say nothing.
    pub fn settings(&self, stated: Option<Release>, wait: u64) -> Result<Settings, Invalid> {
        let store = self.store.unwrap_or_else(engine_has_fuse);
        if self.store_image.is_some() && !store {
            return Err("--store-image needs --store".into());
        }
        let images = self.images()?;
        let release = images.release(stated)?;
        Ok(Settings {
            images,
            release,
            old_tag: None,
            store,
            egress: self.egress,
            wait: Duration::from_secs(wait),
        })
    }

    fn images(&self) -> Result<Images, String> {
        let agenta = |part: &str, own: &Option<String>| {
            let name = format!("{PUBLISHER}/agenta-{part}");
            match (own, &self.tag) {
                (Some(own), _) => Image::chosen(&format!("--{part}-image"), own, &name),
                (None, Some(tag)) => Image::tagged("--tag", tag, &name),
                (None, None) => {
                    Err("--target containers needs --tag (GATE_TAG), such as v0.113.0".into())
                }
            }
        };
        let other = |flag, own: &Option<String>, name, tag| {
            Image::chosen(flag, own.as_deref().unwrap_or(tag), name)
        };
        Ok(Images {
            api: agenta("api", &self.api_image)?,
            services: agenta("services", &self.services_image)?,
            runner: agenta("runner", &self.runner_image)?,
            postgres: other("--postgres-image", &self.postgres_image, "postgres", "17")?,
            redis: other("--redis-image", &self.redis_image, "redis", "8")?,
            store: other(
                "--store-image",
                &self.store_image,
                "chrislusf/seaweedfs",
                "4.37",
            )?,
        })
    }
}

/// The skips are settled before the engine is asked anything, so this goes by the machine, which
/// the two share. Off Linux the engine runs in a virtual machine of its own, which has FUSE.
fn engine_has_fuse() -> bool {
    !cfg!(target_os = "linux") || Path::new(FUSE_DEVICE).exists()
}
