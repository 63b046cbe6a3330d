//! Prompts and notes beside those of version 1.

use super::prompt;
use crate::script::can_serve;
use crate::script::extras::Failure;
use crate::script::note::split;
use crate::script::prompt::Prompt;

const OLD_NOTE: &str = r#"[gate {"version":1,"nonce":"nx0123456789","turn":1,"next":0,"sent":{}}]"#;
const NEW_NOTE: &str = r#"[gate {"version":1,"model_version":2}]"#;

fn status(text: Option<&str>) -> Option<Failure> {
    let text = text.map(str::to_owned);
    Some(Failure::Status { status: 400, text })
}

fn served_by(prompt: &Prompt, answer: &str) -> Result<(), String> {
    let (notes, reply) = split(answer);
    can_serve(prompt, &notes, &reply)
}

#[test]
fn a_prompt_that_needs_nothing_new_is_version_1_to_the_letter() {
    let mut prompt = prompt(&["ls", "+read"]);
    prompt.failure = status(None);
    let version_1 = "agenta-gate prompt v1 nx0123456789 turn 1\n\
        This is an automated test of your tools. Make the calls below, in order and one at a \
        time, with exactly these arguments, and make no others. Some are meant to be refused or \
        to fail: whatever you are told then, do not ask, retry or work around it. Go on to the \
        next.\n\
        1. ls {}\n\
        2. (together with the last) read {}\n\
        Then answer with HTTP 400\n\
        End your answer with this word: done-nx0123456789";
    assert_eq!(prompt.to_string(), version_1);

    prompt.extras.schemas = true;
    assert!(prompt.to_string().starts_with(&format!("{version_1}\n")));
    assert_eq!(served_by(&prompt, OLD_NOTE), Ok(()));
}

#[test]
fn each_demand_shows_up_an_old_model() {
    let demands: [fn(&mut Prompt); 5] = [
        |prompt| prompt.failure = status(Some("words")),
        |prompt| prompt.failure = Some(Failure::Cut),
        |prompt| prompt.extras.delay_millis = 1,
        |prompt| prompt.extras.searches.push("words".into()),
        |prompt| prompt.extras.attachments = true,
    ];
    for demand in demands {
        let mut prompt = prompt(&[]);
        prompt.failure = Some(Failure::Empty);
        demand(&mut prompt);
        // The old model is not told to fail, so it answers with a note.
        assert!(!prompt.to_string().contains("Then answer"), "{prompt}");
        assert_eq!(served_by(&prompt, NEW_NOTE), Ok(()));
        let unprompted =
            "This is agenta-gate's scripted model. It was sent no prompt of the gate's.";
        for old in [OLD_NOTE, unprompted] {
            let refusal = served_by(&prompt, old).unwrap_err();
            assert!(refusal.contains("version 1, not 2; host"), "{refusal}");
        }
    }
}

#[test]
fn a_note_in_another_layout_serves_nothing() {
    let refusal = served_by(&prompt(&[]), r#"[gate {"version":7}]"#).unwrap_err();
    assert!(refusal.contains("version 7, not 1"), "{refusal}");
}
