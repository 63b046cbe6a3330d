//! YAML as JSON values that remember their lines.
//!
//! Cases are filled in before a journey is given its types, so the parser's own errors would
//! come too early. Errors are found by JSON pointer, and pointed at their line from here.

use std::collections::HashMap;
use std::fmt::{self, Display};

use serde::Deserialize;
use serde::de::{DeserializeOwned, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Number, Value};
use serde_path_to_error::Segment;
use serde_saphyr::Spanned;

use super::source::Source;
use super::{Invalid, suggest};

/// In a debug build, twice as many levels overflow a thread's stack.
const MAX_DEPTH: usize = 32;
/// Counted after aliases are expanded.
const MAX_NODES: usize = 100_000;
const MAX_EXPANDED_BYTES: usize = 4 << 20;

pub struct Document<'a> {
    pub source: &'a Source,
    pub value: Value,
    lines: HashMap<String, u32>,
}

impl<'a> Document<'a> {
    pub fn parse(source: &'a Source) -> Result<Self, Invalid> {
        let options = serde_saphyr::options! {
            strict_booleans: true,
            with_snippet: false,
            budget: serde_saphyr::budget! {
                max_depth: MAX_DEPTH,
                max_nodes: MAX_NODES,
                max_total_scalar_bytes: MAX_EXPANDED_BYTES,
            },
        };
        let text = without_empty_last_documents(&source.text);
        let root = serde_saphyr::from_str_with_options(text, options).map_err(|error| {
            // It comes along when a line is copied from a web page, and cannot be seen.
            if let Some(index) = text.lines().position(|line| line.contains(":\u{a0}")) {
                let message = "not valid YAML: a no-break space follows a colon; type a plain one";
                return source.error(index as u32 + 1, message);
            }
            let line = error.location().map_or(1, |at| at.line() as u32);
            let message = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
            source.error(line, format!("not valid YAML: {message}"))
        })?;
        let mut document = Self {
            source,
            value: Value::Null,
            lines: HashMap::new(),
        };
        document.value = document.convert(root, "")?;
        Ok(document)
    }

    /// The line of what `pointer` names, or of the nearest thing around it.
    pub fn line(&self, mut pointer: &str) -> u32 {
        loop {
            match (self.lines.get(pointer), pointer.rsplit_once('/')) {
                (Some(line), _) => return *line,
                (None, Some((parent, _))) => pointer = parent,
                (None, None) => return 1,
            }
        }
    }

    pub fn error(&self, pointer: &str, message: impl Display) -> Invalid {
        self.source.error(self.line(pointer), message)
    }

    /// Gives `value`, which has this document's shape, its type.
    pub fn typed<T: DeserializeOwned>(&self, value: &Value) -> Result<T, Invalid> {
        typed(value).map_err(|(pointer, message)| self.error(&pointer, message))
    }

    fn convert(&mut self, node: Spanned<Node>, pointer: &str) -> Result<Value, Invalid> {
        let line = node.referenced.line() as u32;
        self.lines.entry(pointer.to_owned()).or_insert(line.max(1));
        match node.value {
            Node::Scalar(value) => {
                if let Value::Number(number) = &value
                    && let Some(written) = self.spelling(node.defined)
                    && !is_meant_as_a_number(written, number, pointer)
                {
                    let message = format!(
                        "YAML reads `{written}` as the number {number}; write that, or quote it"
                    );
                    return Err(self.source.error(line, message));
                }
                Ok(value)
            }
            Node::List(nodes) => {
                let mut items = Vec::with_capacity(nodes.len());
                for (index, item) in nodes.into_iter().enumerate() {
                    items.push(self.convert(item, &format!("{pointer}/{index}"))?);
                }
                Ok(Value::Array(items))
            }
            Node::Map(entries) => {
                let mut fields = Map::new();
                for (key, field) in entries {
                    let line = key.referenced.line() as u32;
                    let key = match key.value {
                        Node::Scalar(Value::String(key)) => key,
                        Node::Scalar(_) => self.spelling(key.defined).unwrap_or_default().into(),
                        _ => {
                            let message = "YAML reads a bare {{…}} as a map; put it in quotes";
                            return Err(self.source.error(line, message));
                        }
                    };
                    let pointer = child(pointer, &key);
                    self.lines.insert(pointer.clone(), line);
                    fields.insert(key, self.convert(field, &pointer)?);
                }
                Ok(Value::Object(fields))
            }
        }
    }

    fn spelling(&self, at: serde_saphyr::Location) -> Option<&'a str> {
        let start = at.span().byte_offset()? as usize;
        self.source
            .text
            .get(start..start + at.span().byte_len()? as usize)
    }
}

/// `1.10` and `0x10` may be texts that lack their quotes. Only in a check, which compares numbers
/// by value, may a number end in further zeros.
fn is_meant_as_a_number(written: &str, number: &Number, pointer: &str) -> bool {
    const CHECKS: [&str; 5] = ["equals", "contains", "lacks", "at_least", "at_most"];
    let is_in_check = pointer.split('/').any(|key| CHECKS.contains(&key));
    let mut digits = written;
    if is_in_check && written.contains('.') {
        digits = written.trim_end_matches('0').trim_end_matches('.');
    }
    let without_exponent = number.as_f64().unwrap_or_default().to_string();
    written == number.to_string() || digits == without_exponent
}

/// Gives `value` its type, or else the pointer to what is wrong in it, and why.
pub fn typed<T: DeserializeOwned>(value: &Value) -> Result<T, (String, String)> {
    serde_path_to_error::deserialize(value).map_err(|error| {
        let mut pointer = String::new();
        for segment in error.path() {
            pointer = match segment {
                Segment::Seq { index } => format!("{pointer}/{index}"),
                Segment::Map { key } | Segment::Enum { variant: key } => child(&pointer, key),
                Segment::Unknown => pointer,
            };
        }
        (pointer, reword(&error.inner().to_string()))
    })
}

/// People close a file with `---`, which to YAML opens a second document.
fn without_empty_last_documents(text: &str) -> &str {
    let (mut end, mut start_of_line) = (text.len(), text.len());
    for line in text.split_inclusive('\n').rev() {
        start_of_line -= line.len();
        let (content, _comment) = line.split_once('#').unwrap_or((line, ""));
        match content.trim_end() {
            "---" | "..." => end = start_of_line,
            "" => {}
            _ => break,
        }
    }
    &text[..end]
}

/// The JSON pointer to `key` in the map at `pointer`.
pub fn child(pointer: &str, key: &str) -> String {
    format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"))
}

/// Turns serde's words into those of someone who writes YAML.
fn reword(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    for (theirs, ours) in [
        ("unknown field", "unknown key"),
        ("unknown variant", "unknown value"),
    ] {
        if message.starts_with(theirs) {
            let word = quoted.next().unwrap_or_default();
            return format!("{ours} `{word}`{}", suggest(word, quoted));
        }
    }
    let message = message
        .replace("missing field", "missing key")
        .replace("a sequence", "a list")
        .replace("sequence", "list")
        .replace("invalid type:", "wrong type: YAML reads this as");
    if message.ends_with("expected a string") && !message.contains("as null,") {
        return format!("{message}; put it in quotes");
    }
    message
}

enum Node {
    Scalar(Value),
    List(Vec<Spanned<Node>>),
    Map(Vec<(Spanned<Node>, Spanned<Node>)>),
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NodeVisitor)
    }
}

struct NodeVisitor;

macro_rules! scalars {
    ($($method:ident: $type:ty),*) => {
        $(fn $method<E>(self, value: $type) -> Result<Node, E> {
            Ok(Node::Scalar(value.into()))
        })*
    };
}

impl<'de> Visitor<'de> for NodeVisitor {
    type Value = Node;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a value that JSON can hold")
    }

    scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str);

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::Scalar(Value::Null))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Node, A::Error> {
        let items = std::iter::from_fn(|| list.next_element().transpose());
        items.collect::<Result<_, _>>().map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Node, A::Error> {
        let entries = std::iter::from_fn(|| map.next_entry().transpose());
        entries.collect::<Result<_, _>>().map(Node::Map)
    }
}
