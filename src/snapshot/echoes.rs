//! The stream, the model, the records and the spans each tell a call's output. A file has a long
//! text once, so that a change to it is one line of the diff.

use std::collections::HashMap;

use serde_json::Value;

use super::ids::each_text;

/// A shorter text is easier to read where it stands.
const SHORTEST: usize = 200;
const KEPT_OF_AN_ECHO: usize = 40;

/// Puts a marker for each long text that is the same as the last one with its start.
pub fn shorten(form: &mut Value) {
    form.sort_all_objects();
    let mut latest = HashMap::new();
    each_text(form, "", &mut |_, text| {
        if let Some(marker) = marker_of(text)
            && latest.insert(marker.clone(), text.clone()).as_ref() == Some(text)
        {
            *text = marker;
        }
    });
}

/// Undoes [`shorten`].
pub fn restore(form: &mut Value) {
    let mut latest: HashMap<String, String> = HashMap::new();
    each_text(form, "", &mut |_, text| {
        if let Some(whole) = latest.get(text) {
            text.clone_from(whole);
        } else if let Some(marker) = marker_of(text) {
            latest.insert(marker, text.clone());
        }
    });
}

fn marker_of(text: &str) -> Option<String> {
    let start = &text[..text.floor_char_boundary(KEPT_OF_AN_ECHO)];
    (text.len() >= SHORTEST).then(|| format!("{start}{{{{as above}}}}"))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_the_same_text_is_an_echo_and_it_comes_back() {
        let [one, other] = ["1", "2"].map(|end| "é".repeat(SHORTEST) + end);
        let echo = "é".repeat(KEPT_OF_AN_ECHO / 2) + "{{as above}}";
        let whole = json!([one, {"a": one}, other, other, one, "short", "short"]);
        let mut form = whole.clone();
        shorten(&mut form);
        assert_eq!(
            form,
            json!([one, {"a": echo}, other, echo, one, "short", "short"])
        );
        restore(&mut form);
        assert_eq!(form, whole);
    }
}
