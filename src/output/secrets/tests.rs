use base64::prelude::BASE64_URL_SAFE;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::*;

const KEY: &str = "sk-été-0123456789abcdef";

fn masked(secret: &str, text: &str) -> String {
    let mut text = text.to_owned();
    Secrets::of([secret]).text(&mut text);
    text
}

#[test]
fn masks_whole_and_cut_secrets_and_web_tokens() {
    for (text, expected) in [
        (format!("a {KEY} b {KEY}"), "a [redacted] b [redacted]"),
        (format!("Bearer {KEY}!"), "[redacted]!"),
        (format!("cut {}...", &KEY[..16]), "cut [redacted]..."),
        ("sk-été-1".into(), "sk-été-1"),
        (
            "eyJhbGci.eyJzdWIi.c2ln, eyJust a word".into(),
            "[redacted], eyJust a word",
        ),
    ] {
        assert_eq!(masked(&format!("Bearer {KEY}"), &text), expected);
    }
}

#[test]
fn masks_a_secret_that_is_escaped_for_a_url_or_for_json() {
    for (secret, spelt) in [
        ("/a+bc=dé~0123", "%2Fa%2Bbc%3Dd%C3%A9~0123"),
        ("/a+bc=dé~0123", "/a%2bbc%3dd%c3%a9%7e0123"),
        ("/a+bc=dé~0123", "%252Fa%252Bbc%253Dd%25C3%25A9~0123"),
        ("/a+bc=dé~0123", r"\/a\u002Bbc\u003dd\u00e9~0123"),
        ("/a+bc=dé~0123", r"\\\/a+bc=d\\u00e9~0123"),
        ("open sesame", "open+sesame"),
        ("100%25-🙂-sure", r"100%25-\ud83d\ude42-sure"),
        (r#"a"b\\c-012345"#, r#"a\"b\\\\c-012345"#),
        (r#"a"b\\c-012345"#, r#"a"b\\c-012345"#),
    ] {
        let text = masked(secret, &format!("<{spelt}>"));
        assert_eq!(text, "<[redacted]>", "{spelt}");
    }
}

#[test]
fn masks_a_secret_anywhere_in_base64() {
    let secret = "t0k~en???>>>0123456789";
    for before in ["", "a", "ab", "cookie="] {
        for engine in [BASE64_STANDARD, BASE64_URL_SAFE] {
            let text = masked(secret, &engine.encode(format!("{before}{secret};")));
            let left = text.replace(MASK, "").len();
            assert!(left <= before.len() * 4 / 3 + 6, "{text}");
        }
    }
}

#[test]
fn a_header_is_held_with_its_cookies_and_its_password() {
    for (value, part) in [
        ("a=1; CF_Authorization=t0ken==; b=2", "t0ken=="),
        ("session=\"t0ken%2F1\"", "t0ken/1"),
        ("Basic bWU6aHVudGVyMjI=", "hunter22"),
    ] {
        assert!(header_parts(value).contains(&part.to_owned()), "{value}");
    }
}

#[test]
fn masks_a_secret_however_it_is_split() {
    let (text, secrets) = (format!("before {KEY} after"), Secrets::of([KEY]));
    let cuts: Vec<_> = text.char_indices().map(|(at, _)| at).collect();
    for (index, &first) in cuts.iter().enumerate() {
        for &second in &cuts[index..] {
            let mut pieces =
                [&text[..first], &text[first..second], &text[second..]].map(String::from);
            secrets.pieces(pieces.iter_mut().collect());
            assert_eq!(pieces.concat(), "before [redacted] after");
        }
    }
}

#[test]
fn masks_all_of_a_value_but_its_own_structure() {
    #[derive(Serialize, Deserialize)]
    struct Saved {
        #[serde(default)]
        status: u32,
        outcome: Result<Value, ()>,
    }
    let saved = Saved {
        status: 1234567,
        outcome: Ok(json!({KEY: [KEY], "said": "the status", "1234567": 1})),
    };
    let (saved, _) = Secrets::of([KEY, "status", "outcome", "1234567"]).data(saved);
    assert_eq!(saved.status, 1234567);
    let masked = json!({"[redacted]": 1, "said": "the [redacted]"});
    assert_eq!(saved.outcome, Ok(masked));
}
