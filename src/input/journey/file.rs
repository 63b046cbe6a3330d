//! A file that a journey sends, in a message or in a form.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::choices::Upload;
use super::placeholders::Values;

#[derive(Debug)]
pub struct FileContent {
    pub name: String,
    pub media_type: String,
    content: Content,
}

#[derive(Debug)]
enum Content {
    /// With its placeholders still to be filled.
    Text(String),
    Bytes(Vec<u8>),
}

impl FileContent {
    pub(super) fn new(upload: Upload) -> Result<Self, String> {
        let (content, default_type) = match (upload.text, upload.base64) {
            (Some(text), None) => (Content::Text(text), "text/plain"),
            (None, Some(base64)) => (Content::Bytes(decode(&base64)?), "application/octet-stream"),
            _ => return Err("give a file one of `text` and `base64`".into()),
        };
        let media_type = upload.media_type.unwrap_or_else(|| default_type.into());
        if reqwest::multipart::Part::text("")
            .mime_str(&media_type)
            .is_err()
        {
            return Err(format!(
                "`{media_type}` is no media type, such as image/png"
            ));
        }
        Ok(Self {
            name: upload.name,
            media_type,
            content,
        })
    }

    pub fn bytes(&self, values: &Values) -> Vec<u8> {
        match &self.content {
            Content::Text(text) => values.fill_text(text).into_bytes(),
            Content::Bytes(bytes) => bytes.clone(),
        }
    }
}

/// `base64` breaks its output into lines, and YAML folds them with spaces.
fn decode(written: &str) -> Result<Vec<u8>, String> {
    let mut base64 = Values::default().fill_text(written);
    base64.retain(|c| !c.is_ascii_whitespace());
    BASE64_STANDARD
        .decode(base64)
        .map_err(|error| format!("not base64: {error}"))
}
