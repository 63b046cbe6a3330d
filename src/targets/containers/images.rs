//! Which images make the stack, and what their tags say about the release.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::input::needs::Release;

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
        match plain && (1..=128).contains(&tag.len()) && !tag.starts_with(['.', '-']) {
            true => Ok(Self {
                name: name.into(),
                tag: tag.into(),
            }),
            false => Err(format!("{flag} is not an image's tag, such as v0.113.0")),
        }
    }

    /// A whole reference, or only another tag of the image `usual`. No tag never means `latest`:
    /// a verdict must say what it is about.
    pub fn chosen(flag: &str, text: &str, usual: &str) -> Result<Self, String> {
        let (name, tag) = text.rsplit_once(':').unwrap_or((usual, text));
        let plain = name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "_.-/:@".contains(c));
        let image = Self::tagged(flag, tag, name)
            .ok()
            .filter(|_| plain && !name.is_empty());
        image.ok_or_else(|| format!("{flag} is not a tag, name:tag or name@digest"))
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
    /// The oldest of the three, since a feature works only once every part has it. One tag that
    /// names no release leaves the whole stack without one.
    pub fn release(&self) -> Option<Release> {
        let releases = [&self.api, &self.services, &self.runner].map(|it| it.tag.parse().ok());
        releases.into_iter().min().flatten()
    }

    pub fn label(&self) -> String {
        format!(
            "the containers {}, {} and {}",
            self.api, self.services, self.runner
        )
    }
}
