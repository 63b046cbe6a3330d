//! Which images make the stack, and what their tags say about the release.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::input::needs::Release;

pub const PUBLISHER: &str = "ghcr.io/agenta-ai";

/// `name:tag`. A digest splits at its own colon, and so is put together again unchanged.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Image {
    pub name: String,
    pub tag: String,
}

pub struct Images {
    pub api: Image,
    pub services: Image,
    pub runner: Image,
    pub postgres: Image,
    pub redis: Image,
    pub store: Image,
}

impl Image {
    pub fn tagged(flag: &str, tag: &str, name: &str) -> Result<Self, String> {
        let plain = tag
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c));
        if !plain || !(1..=128).contains(&tag.len()) || tag.starts_with(['.', '-']) {
            return Err(format!("{flag} is not an image's tag, such as v0.113.0"));
        }
        Ok(Self {
            name: name.into(),
            tag: tag.into(),
        })
    }

    /// A whole reference, or only another tag of the image `usual`. No tag never means `latest`:
    /// a verdict must say what it is about.
    pub fn chosen(flag: &str, text: &str, usual: &str) -> Result<Self, String> {
        let (name, tag) = text.rsplit_once(':').unwrap_or((usual, text));
        let plain = name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "_.-/:@".contains(c));
        match Self::tagged(flag, tag, name) {
            Ok(image) if plain && !name.is_empty() => Ok(image),
            _ => Err(format!("{flag} is not a tag, name:tag or name@digest")),
        }
    }

    /// What to say when the engine cannot pull it.
    #[cfg(feature = "containers")]
    pub fn missing(&self, why: &str) -> String {
        let mut message = format!(
            "cannot get the image {self}: {why}. Check the tag, and `docker login` for a private image"
        );
        if self.tag.starts_with("pr-") {
            message += ". A pull request's tag is pr-<number>-<commit>, with the short id of its \
                merge commit (GITHUB_SHA), not of its branch's last commit";
        }
        message
    }
}

impl fmt::Display for Image {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}:{}", self.name, self.tag)
    }
}

impl Serialize for Image {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Images {
    /// The oldest that a tag names, since a feature works only once every part has it. Where a tag
    /// names none, `stated` decides if it is given.
    pub fn release(&self, stated: Option<Release>) -> Result<Option<Release>, String> {
        let parts = [&self.api, &self.services, &self.runner];
        let named: Vec<Release> = parts.iter().flat_map(|image| image.tag.parse()).collect();
        let every_tag_names_one = named.len() == parts.len();
        match (named.into_iter().min(), stated) {
            (Some(tagged), Some(stated)) if every_tag_names_one && tagged != stated => Err(
                format!("--release says {stated}, but the tags say {tagged}"),
            ),
            (tagged, stated) => Ok(stated.or(tagged)),
        }
    }

    pub fn label(&self) -> String {
        format!(
            "the containers {}, {} and {}",
            self.api, self.services, self.runner
        )
    }
}
