//! The built-ins as the model sees them.

use serde_json::{Map, Value, json};

use crate::reference::builtin::Builtin;

/// A tool's description and the JSON Schema of its arguments.
pub fn describe(tool: Builtin) -> (&'static str, Value) {
    let (path, pattern, limit) = (
        ("path", "string"),
        ("pattern", "string"),
        ("limit", "number"),
    );
    match tool {
        Builtin::Read => (
            "Read a file.",
            object(&[path], &[("offset", "number"), limit]),
        ),
        Builtin::Bash => (
            "Run a shell command.",
            object(&[("command", "string")], &[("timeout", "number")]),
        ),
        Builtin::Edit => {
            let mut schema = object(&[path, ("edits", "array")], &[]);
            schema["properties"]["edits"]["items"] =
                object(&[("oldText", "string"), ("newText", "string")], &[]);
            ("Replace pieces of a file.", schema)
        }
        Builtin::Write => ("Write a file.", object(&[path, ("content", "string")], &[])),
        Builtin::Grep => {
            let (case, literal) = (("ignoreCase", "boolean"), ("literal", "boolean"));
            let optional = [
                path,
                ("glob", "string"),
                case,
                literal,
                ("context", "number"),
                limit,
            ];
            ("Search inside files.", object(&[pattern], &optional))
        }
        Builtin::Find => ("Find files by a glob.", object(&[pattern], &[path, limit])),
        Builtin::Ls => ("List a directory.", object(&[], &[path, limit])),
    }
}

/// An object schema from the names and types of its properties.
fn object(required: &[(&str, &str)], optional: &[(&str, &str)]) -> Value {
    let properties = required.iter().chain(optional);
    let properties: Map<_, _> = properties
        .map(|&(name, kind)| (name.to_owned(), json!({"type": kind})))
        .collect();
    let mut schema = json!({"type": "object"});
    if !required.is_empty() {
        schema["required"] = required.iter().map(|&(name, _)| name).collect();
    }
    schema["properties"] = properties.into();
    schema
}
