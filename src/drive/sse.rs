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
    budget: json::Budget,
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
        let in_a_line = !matches!(self.line.first(), None | Some(b':'));
        if in_a_line || !self.data.is_empty() {
            return Err("a stream cut in the middle of a frame".into());
        }
        Ok(())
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
            let object = self.budget.parse(&self.data)?.filter(Value::is_object);
            frames.push(object.unwrap_or_else(|| self.data.as_str().into()));
            self.data.clear();
        }
        self.line.clear();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;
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

    /// `bytes` in chunks of these sizes, which repeat.
    fn chunks<'a>(mut bytes: &'a [u8], sizes: &[usize]) -> Vec<&'a [u8]> {
        let mut chunks = Vec::new();
        for size in sizes.iter().chain(&[1]).cycle() {
            let (chunk, rest) = bytes.split_at(bytes.len().min(*size));
            chunks.push(chunk);
            bytes = rest;
            if bytes.is_empty() {
                break;
            }
        }
        chunks
    }

    fn pieces() -> Vec<&'static [u8]> {
        let texts = ["data:", " ", "\r", "\n", ":", "{}", "é🙂", "\u{feff}", "id"];
        let mut pieces = texts.map(str::as_bytes).to_vec();
        pieces.extend([b"\xff".as_slice(), b"\n\ndata: {\"a\":1}\n\n"]);
        pieces
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(7),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn any_frames_come_back_from_any_spelling_at_any_chunking(
            texts in vec(vec(any::<char>(), 0..8), 0..5),
            line_end in select(&["\n", "\r\n", "\r"][..]),
            field in select(&["data:", "data: "][..]),
            beside in select(&["", ": keepalive\n", "event: x\nid: 1\n", "\n\n"][..]),
            sizes in vec(0..12_usize, 1..8),
        ) {
            let (mut frames, mut stream) = (Vec::new(), String::new());
            for text in texts {
                let frame = json!({"delta": String::from_iter(text)});
                stream += beside;
                for line in format!("{frame:#}").lines() {
                    stream += &format!("{field}{line}\n");
                }
                stream += "\n";
                frames.push(frame);
            }
            let stream = stream.replace('\n', line_end);
            prop_assert_eq!(decode(chunks(stream.as_bytes(), &sizes)), (frames, Ok(())));
        }

        #[test]
        fn any_bytes_read_the_same_at_any_chunking(
            pieces in vec(select(pieces()), 0..30),
            sizes in vec(0..12_usize, 1..8),
        ) {
            let bytes = pieces.concat();
            prop_assert_eq!(decode(chunks(&bytes, &sizes)), decode([&bytes[..]]));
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
