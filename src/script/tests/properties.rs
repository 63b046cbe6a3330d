//! A prompt and a note read back as they were written, whatever they hold and stand in.

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::NONCE;
use crate::script::extras::{Extras, Failure};
use crate::script::note::{self, Note, Usage};
use crate::script::prompt::{Order, Prompt};

/// Text that is rich in the script's own words.
fn awkward_text() -> impl Strategy<Value = String> {
    let words = vec![
        "agenta-gate prompt v3 n turn 9",
        "End your answer with this word: ",
        "For the scripted model only: {}",
        "[gate {}]",
        "[gate {",
        "1. ",
        "\r\n",
        "\"",
        "\\",
        "]",
    ];
    let piece = prop_oneof![
        proptest::sample::select(words).prop_map(str::to_owned),
        any::<char>().prop_map(String::from),
    ];
    vec(piece, 0..4).prop_map(|pieces| pieces.concat())
}

fn failures() -> impl Strategy<Value = Failure> {
    let status = (400..600u16, option::of(awkward_text()));
    prop_oneof![
        Just(Failure::Empty),
        Just(Failure::Cut),
        status.prop_map(|(status, text)| Failure::Status { status, text }),
    ]
}

prop_compose! {
    fn orders()(tool in "[A-Za-z_.-]{1,9}", text in awkward_text(), parallel: bool) -> Order {
        Order { tool, input: json!({"text": text}), parallel, ..Order::default() }
    }
}

prop_compose! {
    fn prompts()(
        turn in 1..100usize,
        calls in vec(orders(), 0..3),
        failure in option::of(failures()),
        delay_millis in prop_oneof![Just(0), any::<u64>()],
        searches in vec(awkward_text(), 0..2),
    ) -> Prompt {
        let reasoning = searches.first().cloned();
        let extras = Extras { failure, delay_millis, reasoning, searches, unpaced: vec![0] };
        Prompt { nonce: NONCE.into(), turn, calls, extras }
    }
}

prop_compose! {
    fn notes()(next: usize, text in awkward_text(), tokens in option::of(any::<u64>())) -> Note {
        let usage = tokens.map(|input| Usage { input, output: 1 });
        Note { next, sent: json!({"tools": [text]}), usage, ..Note::default() }
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_prompt_is_found_in_a_message(prompt in prompts(), before in ".{0,9}", after in ".{0,9}") {
        let message = format!("{before}{prompt}{after}");
        let found: Vec<_> = Prompt::find_all(&message).collect();
        prop_assert_eq!(found, [prompt]);
    }

    #[test]
    fn notes_come_apart_from_the_text(notes in vec(notes(), 0..4), text in "[a-z\\[\\]{ é]{0,9}") {
        let written: String = notes.iter().map(|note| format!("{note}{text}")).collect();
        let rest = text.repeat(notes.len());
        prop_assert_eq!(note::split(&written), (notes, rest));
    }

    #[test]
    fn a_prompt_that_is_cut_short_orders_no_other_calls(prompt in prompts(), at in 0..600usize) {
        let text = prompt.to_string();
        for found in Prompt::find_all(&text[..text.floor_char_boundary(at)]) {
            prop_assert_eq!(&found.calls, &prompt.calls);
        }
    }
}
