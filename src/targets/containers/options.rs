//! The options of `--target containers`.

use std::path::Path;
use std::time::Duration;

use clap::builder::BoolishValueParser;

use super::Settings;
use super::description::FUSE_DEVICE;
use super::images::{Image, Images, PUBLISHER};
use crate::input::Invalid;
use crate::input::needs::Release;

const PARTS: [&str; 6] = ["api", "services", "runner", "postgres", "redis", "store"];

#[derive(Clone, clap::Args)]
#[group(id = "containers-options")]
#[command(next_help_heading = "Containers")]
pub struct Options {
    /// The tag of Agenta's published images, such as v0.113.0 or pr-<number>-<merge commit>
    #[arg(long, env = "GATE_TAG")]
    tag: Option<String>,
    /// Another tag, name:tag or name@digest for one part: api, services, runner, postgres, redis or store
    #[arg(long, env = "GATE_IMAGE", value_delimiter = ',', value_name = "PART=IMAGE", value_parser = of_a_part)]
    image: Vec<(String, String)>,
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
            ("--image", !self.image.is_empty()),
            ("--store", self.store == Some(true)),
            ("--egress", self.egress),
        ];
        for (flag, is_given) in given {
            if is_given {
                let variable = flag[2..].to_uppercase();
                return Err(format!("{flag} (GATE_{variable}) needs --target containers").into());
            }
        }
        Ok(())
    }

    /// `stated` is what `--release` says, for images whose tags say nothing.
    pub fn settings(&self, stated: Option<Release>, wait: u64) -> Result<Settings, Invalid> {
        let store = self.store.unwrap_or_else(engine_has_fuse);
        if self.image("store").is_some() && !store {
            return Err("--image store needs --store".into());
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

    fn image(&self, part: &str) -> Option<&str> {
        let (_, image) = self.image.iter().rfind(|(own, _)| own == part)?;
        Some(image)
    }

    fn images(&self) -> Result<Images, String> {
        let other = |part, name: &str, tag| {
            Image::chosen(
                &format!("--image {part}"),
                self.image(part).unwrap_or(tag),
                name,
            )
        };
        let agenta = |part| {
            let name = format!("{PUBLISHER}/agenta-{part}");
            match (self.image(part), &self.tag) {
                (Some(own), _) => other(part, &name, own),
                (None, Some(tag)) => Image::tagged("--tag", tag, &name),
                (None, None) => {
                    Err("--target containers needs --tag (GATE_TAG), such as v0.113.0".into())
                }
            }
        };
        Ok(Images {
            api: agenta("api")?,
            services: agenta("services")?,
            runner: agenta("runner")?,
            postgres: other("postgres", "postgres", "17")?,
            redis: other("redis", "redis", "8")?,
            store: other("store", "chrislusf/seaweedfs", "4.37")?,
        })
    }
}

fn of_a_part(text: &str) -> Result<(String, String), String> {
    match text.split_once('=') {
        Some((part, image)) if PARTS.contains(&part) => Ok((part.into(), image.into())),
        _ => Err(format!(
            "write PART=IMAGE, with one of {}",
            PARTS.join(", ")
        )),
    }
}

/// The skips are settled before the engine is asked anything, so this goes by the machine, which
/// the two share. Off Linux the engine runs in a virtual machine of its own, which has FUSE.
fn engine_has_fuse() -> bool {
    !cfg!(target_os = "linux") || Path::new(FUSE_DEVICE).exists()
}
