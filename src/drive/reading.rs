//! Reads an answer's bytes as the step asks: as JSON, text, base64 or a zip archive.

use std::io::{Cursor, Read};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value};
use zip::ZipArchive;

use super::client;
use crate::input::checks::{CheckId, StepCheck};
use crate::input::journey::{Reading, Request};
use crate::json;
use crate::transcript::{Break, Response};

const MAX_ENTRIES: usize = 10_000;
const MAX_UNPACKED_BYTES: u64 = 16 << 20;

pub fn with_body(mut response: Response, bytes: &[u8], reading: Reading) -> Response {
    // A refusal is JSON, whatever was asked for.
    if !response.is_success() {
        return client::with_body(response, bytes);
    }
    match reading {
        Reading::Json => return client::with_body(response, bytes),
        Reading::Text => response.body = String::from_utf8_lossy(bytes).into(),
        Reading::Base64 => response.body = BASE64_STANDARD.encode(bytes).into(),
        Reading::Zip => match unzip(bytes) {
            Ok(entries) => response.body = entries,
            Err(why) => {
                response.broke = Some(Break::Damaged(format!("not a readable archive: {why}")));
            }
        },
    }
    response
}

/// Why the checks of `request` cannot be made on this answer, which would seem to lack everything.
pub fn unreadable(request: &Request, response: &Response, bytes: &[u8]) -> Option<String> {
    let is_looked_at = !request.checks.is_empty() || !request.keep.is_empty();
    if !is_looked_at || !response.body.is_string() || request.read == Reading::Base64 {
        return None;
    }
    if bytes.starts_with(b"\x1f\x8b") {
        return Some("a body that is compressed with gzip, which the gate did not ask for".into());
    }
    let Ok(text) = str::from_utf8(bytes) else {
        return Some("a body that is not UTF-8; `read: base64` gives its bytes".into());
    };
    let mut ids = request.checks.iter().map(|check| &check.id);
    let must_be_json = response.content_type.contains("json")
        || ids.any(|id| matches!(id, CheckId::Step(_, StepCheck::Json(_))));
    if request.read == Reading::Text || !must_be_json || json::parse(text).is_some() {
        return None;
    }
    Some(match serde_json::from_str::<Value>(text) {
        Ok(_) => format!("JSON deeper than the limit of {} levels", json::MAX_DEPTH),
        Err(_) => "a body that is not JSON; `read: text` gives its text".into(),
    })
}

/// Each entry's text, by its name. Nothing is written to disk.
fn unzip(bytes: &[u8]) -> Result<Value, Box<dyn std::error::Error>> {
    let mut archive = ZipArchive::new(Cursor::new(bytes))?;
    if archive.len() > MAX_ENTRIES {
        return Err("more entries than the limit of 10,000".into());
    }
    let (mut entries, mut room) = (Map::new(), MAX_UNPACKED_BYTES);
    for index in 0..archive.len() {
        let entry = archive.by_index(index)?;
        let name = entry.name()?.into_owned();
        let mut content = Vec::new();
        let size = entry.take(room + 1).read_to_end(&mut content)? as u64;
        room = room
            .checked_sub(size)
            .ok_or("it unpacks to more than the limit of 16 MiB")?;
        entries.insert(name, String::from_utf8_lossy(&content).into());
    }
    Ok(entries.into())
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use serde_json::json;
    use zip::ZipWriter;
    use zip::write::SimpleFileOptions;

    use super::*;

    fn zipped(entries: &[(&str, &[u8])]) -> Vec<u8> {
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, content) in entries {
            writer
                .start_file(*name, SimpleFileOptions::default())
                .unwrap();
            writer.write_all(content).unwrap();
        }
        writer.finish().unwrap().into_inner()
    }

    fn read(status: u16, bytes: &[u8], reading: Reading) -> Response {
        let response = Response {
            status: Some(status),
            ..Response::default()
        };
        with_body(response, bytes, reading)
    }

    #[test]
    fn an_answer_is_read_as_the_step_asks() {
        let archive = zipped(&[("a/é b.txt", b"one"), ("empty", b"")]);
        let cases: [(u16, &[u8], Reading, Value); 6] = [
            (200, b"12", Reading::Json, json!(12)),
            (200, b"12", Reading::Text, json!("12")),
            (200, b"", Reading::Text, json!("")),
            (200, b"\xff\0", Reading::Base64, json!("/wA=")),
            (
                200,
                &archive,
                Reading::Zip,
                json!({"a/é b.txt": "one", "empty": ""}),
            ),
            (
                404,
                br#"{"detail":"no"}"#,
                Reading::Zip,
                json!({"detail": "no"}),
            ),
        ];
        for (status, bytes, reading, body) in cases {
            let response = read(status, bytes, reading);
            assert_eq!((response.body, response.broke), (body, None), "{reading:?}");
        }
    }

    #[test]
    fn a_cut_or_swollen_archive_is_a_damaged_answer() {
        let whole = zipped(&[("a", b"one")]);
        let swollen = zipped(&[("a", &vec![0; 9 << 20]), ("b", &vec![0; 9 << 20])]);
        for (bytes, why) in [
            (&b""[..], "not a readable archive"),
            (&whole[..whole.len() / 2], "not a readable archive"),
            (&swollen, "limit of 16 MiB"),
        ] {
            let outcome = read(200, bytes, Reading::Zip).outcome();
            assert!(outcome.contains(why), "{outcome}");
        }
    }
}
