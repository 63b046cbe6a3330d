//! A request to the scripted model, whichever provider's API it came by.

use serde::Serialize;
use serde_json::Value;

use super::note::{self, Note};

#[derive(Default)]
pub struct ModelRequest<'a> {
    pub model: &'a str,
    /// What followed the model's key in the credential, which `rotate` looks for.
    pub key_label: &'a str,
    pub messages: Vec<Message<'a>>,
    pub tools: Vec<Tool<'a>>,
    pub wants_usage: bool,
}

pub struct Tool<'a> {
    pub name: &'a str,
    pub definition: &'a Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    System,
    User,
    Assistant,
    Tool,
}

pub struct Message<'a> {
    pub role: Role,
    /// Without the notes.
    pub text: String,
    pub notes: Vec<Note>,
    /// The calls that the model made, or the one that a tool's result answers.
    pub call_ids: Vec<&'a str>,
    pub attachments: Vec<Attachment>,
}

impl Message<'_> {
    pub fn new(role: Role, text: &str) -> Self {
        let (notes, text) = note::split(text);
        Self {
            role,
            text,
            notes,
            call_ids: Vec::new(),
            attachments: Vec::new(),
        }
    }
}

/// An image or a document that came inside a message.
#[derive(Serialize)]
pub struct Attachment {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(rename = "type")]
    pub media_type: String,
    pub bytes: usize,
}

impl Attachment {
    pub fn from_base64(media_type: &str, data: &str) -> Self {
        Self {
            name: None,
            media_type: media_type.to_owned(),
            bytes: data.trim_end_matches('=').len() * 3 / 4,
        }
    }

    pub fn is_image(&self) -> bool {
        self.media_type.starts_with("image/")
    }
}
