use serde_json::{Value, json};

use super::{Matcher, Shape};
use crate::input::journey::placeholders::Values;

fn matcher(yaml: &str) -> Matcher {
    let written: Value = serde_saphyr::from_str(yaml).unwrap();
    serde_json::from_value(written).unwrap()
}

/// A pointer, a check, and how its fault begins. An empty fault is a check that holds.
#[rustfmt::skip]
const COMPARISONS: &[(&str, &str, &str)] = &[
    ("/text", "{contains: [ran, '{{nonce}}'], lacks: denied}", ""),
    ("/text", "{contains: denied, lacks: ran}", r#"no "denied", has "ran""#),
    ("/text", "{equals: other}", r#""ran {{nonce}} (1+1)""#),
    ("/text", "{contains: ran, lacks: {a: 1}}", "a text, which always lacks"),
    ("/names", "{contains: ls, lacks: l}", ""),
    ("/names", "{contains: ls, lacks: {a: 1}}", "a list of texts, which always lacks"),
    ("/records", "{contains: {type: done}, lacks: {type: error}}", ""),
    ("/records", "{contains: {type: done}, lacks: secret}", "a list of records, which always"),
    ("/records", "{contains: {type: done}, lacks: other}", "a list of records, which always"),
    ("/mixed", "{contains: {type: client}, lacks: ls}", ""),
    ("/mixed", "{contains: {type: client}, lacks: bash}", r#"has "bash""#),
    ("/records/0", "{contains: type, lacks: id}", ""),
    ("/records/0", "{contains: type, lacks: 5}", "a map, which always lacks"),
    ("/records", "{text: {contains: done, lacks: other}}", ""),
    ("/records", "{text: {contains: done, lacks: secret}}", r#"has "secret""#),
    ("/records", r#"{text: {contains: "\"secret\"\nhere"}}"#, ""),
    ("/records", "{text: {contains: done, lacks: output}}", r#"has "output""#),
    ("/text", r"{matches: '^ran \w+ {{sum}}$'}", ""),
    ("/text", "{matches: '^{{nonce}}'}", "no match"),
    ("/size", "{matches: '3'}", "not a text"),
    ("/size", "{at_least: 3, at_most: '{{three}}'}", ""),
    ("/size", "{at_least: 3.5}", "not at least 3.5"),
    ("/size", "{at_most: 2}", "not at most 2"),
    ("/size", "{at_most: '{{sum}}'}", "not at most"),
    ("/text", "{at_least: 0}", "not a number"),
    ("/records", "{count: 2}", ""),
    ("/records", "{count: {at_least: 3}}", "a count of 2"),
    ("/records/type=error", "{count: 0}", ""),
    ("/accent", "{count: 1}", ""),
    ("/none", "{count: 0}", "nothing to count"),
    ("/missing", "{count: 0}", "nothing at /missing"),
    ("/records", "{some: {/type: {equals: result}, /data/output: {contains: secret}}}", ""),
    ("/records", "{some: {/type: {equals: done}, /data/output: {contains: secret}}}", "no such item"),
    ("/records", "{some: {/data: {absent: true}}}", ""),
    ("/text", "{some: {'': {contains: ran}}}", "not a list"),
    ("/missing", "{absent: true}", ""),
    ("/none", "{absent: true}", ""),
    ("/size", "{absent: true}", "a value at /size"),
    ("/missing/deeper", "{absent: true}", "no list or map around"),
    ("/text/deeper", "{absent: true}", "no list or map around"),
    ("/arr/id=123/on", "{absent: true}", "`on` cannot index a list"),
    ("/arr/id=999/on", "{absent: true}", "`on` cannot index a list"),
    ("/arr/on", "{absent: true}", "`on` cannot index a list"),
    ("/arr/id=999", "{absent: true}", ""),
    ("/arr/id=123", "{absent: true}", "a value at"),
    ("/arr/id=123/0/off", "{absent: true}", ""),
    ("/arr/id=999/0/off", "{absent: true}", "no list or map around"),
    ("/arr/1", "{absent: true}", ""),
    ("/arr/*/off", "{absent: true}", ""),
    ("/arr/*/on", "{absent: true}", "a value at"),
    ("/arr/*/tags", "{absent: true}", "a value at"),
    ("/arr/*/tags/name=a", "{absent: true}", ""),
    ("/arr/*/tags/name", "{absent: true}", "`name` cannot index a list"),
    ("/arr/*/off/deeper", "{absent: true}", "no list or map around"),
    ("/arr/*/idd", "{count: 0}", "nothing at"),
    ("/arr/idd=123", "{count: 0}", "no item has the key `idd`"),
    ("/arr/idd=123", "{absent: true}", "no item has the key `idd`"),
    ("/arr/0/id=9", "{absent: true}", "a map, where"),
    ("/arr", "{some: {/tags/name: {absent: true}}}", "no such item"),
    ("/cost/0", "{equals: 0}", ""),
    ("", "{contains: {cost: [0]}}", ""),
    ("/cost", "{count: 1, lacks: 0}", "has 0"),
    ("/cost", "{count: 1, lacks: '0'}", "a list of other values, which always"),
    ("/names", "{count: 2, lacks: 0}", "a list of texts, which always"),
    ("/size", "{at_least: 1, lacks: a}", "a single value, which always"),
    ("/large", "{equals: 9007199254740993}", ""),
    ("/large", "{equals: 9007199254740992.0}", "9007199254740993"),
    ("/large", "{at_most: 9007199254740992}", "not at most"),
    ("/text", "{matches: '{{long}}'}", "a pattern that cannot be used: its placeholders"),
];

#[test]
fn each_check_holds_or_names_its_fault() {
    let document = json!({
        "text": "ran nx01 (1+1)",
        "accent": "é",
        "size": 3,
        "arr": [{"id": "123", "on": true, "tags": []}],
        "cost": [0.0],
        "large": 9_007_199_254_740_993_u64,
        "none": null,
        "names": ["ls", "read"],
        "mixed": ["bash", {"type": "client"}],
        "records": [{"type": "result", "data": {"output": "a \"secret\"\nhere"}}, {"type": "done"}],
    });
    let mut values = Values::with_nonce("nx01");
    values.0.insert("sum".into(), "(1+1)".into());
    values.0.insert("three".into(), 3.into());
    values.0.insert("long".into(), "a".repeat(100_000).into());
    for (at, check, expected) in COMPARISONS {
        let check = matcher(check);
        assert_eq!(check.validate(at, Shape::Unknown), Ok(()), "{check}");
        let fault = check.fault_at(&document, at, &values).unwrap_or_default();
        assert_eq!(fault.is_empty(), expected.is_empty(), "{check}: {fault}");
        assert!(fault.starts_with(expected), "{check}: {fault}");
    }
}

#[rustfmt::skip]
const REFUSALS: &[(Shape, &str, &str)] = &[
    (Shape::Unknown, "{}", "checks nothing"),
    (Shape::Unknown, "{absent: false}", "checks nothing"),
    (Shape::Unknown, "{contains: ''}", "part of anything"),
    (Shape::Unknown, "{contains: {}}", "part of anything"),
    (Shape::Unknown, "{lacks: x}", "add a `contains`"),
    (Shape::Unknown, "{text: {lacks: x}}", "add a `contains`"),
    (Shape::Unknown, "{count: 1, text: {}}", "`text` takes a check"),
    (Shape::Unknown, "{text: {contains: {a: 1}}}", "put it in quotes"),
    (Shape::Text, "{contains: 42}", "put it in quotes"),
    (Shape::ListOfRecords, "{count: 1, lacks: x}", "always lacks"),
    (Shape::ListOfRecords, "{count: 1, lacks: '{{nonce}}'}", "always lacks"),
    (Shape::ListOfTexts, "{contains: a, lacks: {name: b}}", "always lacks"),
    (Shape::Unknown, "{matches: '('}", "not a regular expression"),
    (Shape::Unknown, "{matches: '.*'}", "matches any text"),
    (Shape::Unknown, "{matches: 'a|'}", "matches any text"),
    (Shape::Unknown, "{at_least: many}", "a bound is a number"),
    (Shape::Unknown, "{at_least: null}", "a bound is a number"),
    (Shape::Unknown, "{at_least: 2, at_most: 1}", "is above"),
    (Shape::Text, "{at_least: 2}", "under `count`"),
    (Shape::Unknown, "{count: {at_least: 0}}", "every count"),
    (Shape::Unknown, "{count: -1}", "a whole number"),
    (Shape::Unknown, "{count: null}", "a whole number"),
    (Shape::Unknown, "{some: {}}", "checks nothing"),
    (Shape::Unknown, "{some: {type: {equals: a}}}", "starts with a slash"),
    (Shape::Unknown, "{some: {/type: {lacks: a}}}", "add a `contains`"),
    (Shape::Unknown, "{some: {'': {absent: true}}}", "under a pointer"),
    (Shape::Text, "{some: {/a: {equals: a}}}", "for a list"),
    (Shape::Unknown, "{absent: true, equals: 1}", "no other check"),
];

#[test]
fn a_check_that_cannot_fail_or_cannot_hold_is_refused() {
    for (shape, check, expected) in REFUSALS {
        let refusal = matcher(check).validate("/part", *shape).expect_err(check);
        assert!(refusal.contains(expected), "{check}: {refusal}");
    }
}
