//! Server-sent events, read as the bytes arrive.
//!
//! The usual parsers do what a browser wants: they replace bad UTF-8 and drop an unfinished last
//! event. To a gate, both are findings.

use serde_json::Value;

use crate::json;

const MAX_FRAME_BYTES: usize = 4 << 20;
const MAX_FRAMES: usize = 100_000;

#[derive(Default)]
pub struct Decoder {
    line: Vec<u8>,
    /// The data lines of the event in progress, each with its line feed.
    data: String,
    after_carriage_return: bool,
}

impl Decoder {
    /// Adds to `frames` the events that `bytes` completes.
    pub fn feed(&mut self, bytes: &[u8], frames: &mut Vec<Value>) -> Result<(), String> {
        for piece in bytes.split_inclusive(|byte| matches!(byte, b'\r' | b'\n')) {
            let after_return =
                std::mem::replace(&mut self.after_carriage_return, piece.ends_with(b"\r"));
            let line = piece
                .strip_suffix(b"\n")
                .or_else(|| piece.strip_suffix(b"\r"));
            self.line.extend_from_slice(line.unwrap_or(piece));
            if self.line.len() + self.data.len() > MAX_FRAME_BYTES {
                return Err("a frame larger than the limit of 4 MiB".into());
            }
            if line.is_some() && !(after_return && piece == b"\n") {
                self.end_line(frames)?;
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<(), String> {
        match self.data.is_empty() && matches!(self.line.first(), None | Some(b':')) {
            true => Ok(()),
            false => Err("a stream cut in the middle of a frame".into()),
        }
    }

    fn end_line(&mut self, frames: &mut Vec<Value>) -> Result<(), String> {
        let line = str::from_utf8(&self.line).map_err(|_| "a frame that is not UTF-8")?;
        if let Some(data) = line.trim_start_matches('\u{feff}').strip_prefix("data:") {
            self.data.push_str(data.strip_prefix(' ').unwrap_or(data));
            self.data.push('\n');
        } else if line.is_empty() && self.data.pop().is_some() {
            if frames.len() == MAX_FRAMES {
                return Err(format!("more frames than the limit of {MAX_FRAMES}"));
            }
            let object = json::parse(&self.data).filter(Value::is_object);
            frames.push(object.unwrap_or_else(|| self.data.as_str().into()));
            self.data.clear();
        }
        self.line.clear();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn decode<'a>(chunks: impl IntoIterator<Item = &'a [u8]>) -> (Vec<Value>, Result<(), String>) {
        let (mut decoder, mut frames) = (Decoder::default(), Vec::new());
        let fed = chunks
            .into_iter()
            .try_for_each(|chunk| decoder.feed(chunk, &mut frames));
        (frames, fed.and_then(|()| decoder.finish()))
    }

    const VARIED: &str = "\u{feff}data:{\"a\":\"é🙂\"}\r\n\r\n: keepalive\n\nevent: x\rid: 1\r\
        data: {\"b\":\r\ndata: 2}\r\rdata: \"[DONE]\"\n\ndata: [DONE]\n\n";

    #[test]
    fn reads_every_valid_spelling() {
        let frames = vec![
            json!({"a": "é🙂"}),
            json!({"b": 2}),
            json!("\"[DONE]\""),
            json!("[DONE]"),
        ];
        assert_eq!(decode([VARIED.as_bytes()]), (frames, Ok(())));
    }

    #[test]
    fn any_split_of_any_bytes_reads_the_same() {
        let mut random = fastrand::Rng::with_seed(7);
        for round in 0..3000 {
            let mut bytes = VARIED.as_bytes().to_vec();
            for _ in 0..round % 3 {
                let at = random.usize(..bytes.len());
                bytes[at] = random.choice([b'\r', b'\n', b':', 0xff, b'x']).unwrap();
            }
            let (mut chunks, mut rest) = (Vec::new(), &bytes[..]);
            while !rest.is_empty() {
                chunks.push(
                    rest.split_off(..random.usize(..=rest.len().min(9)))
                        .unwrap(),
                );
            }
            assert_eq!(decode(chunks), decode([&bytes[..]]), "{bytes:?}");
        }
    }

    #[test]
    fn an_unfinished_last_event_is_a_cut() {
        for stream in ["data: [DONE]", "data: [DONE]\n", "dat"] {
            assert!(
                decode([stream.as_bytes()]).1.unwrap_err().contains("cut"),
                "{stream:?}"
            );
        }
    }
}
