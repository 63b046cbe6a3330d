//! `parsing` and `client` against the client that Agenta's web app locks. With the schema that is
//! exported from that client, both must refuse exactly the same streams.
//!
//! `.ci/real-parts` installs it, and runs these with its folder in `GATE_TEST_AI_CLIENT`.

use std::io::Seek;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use serde_json::{Value, json};

use super::tests::{exchange, frame};
use super::{client, parsing};
use crate::input::frames::FrameSchema;
use crate::transcript::calls::CallLog;

/// Whether it resumes the last message, and its frames.
type Stream = (bool, Vec<Value>);

/// Written apart from the schema, so that a type or a field that is lost there shows.
const TYPES: &str = "start start-step finish-step finish abort message-metadata file source-url \
    source-document data-x text-start text-delta text-end reasoning-start reasoning-delta \
    reasoning-end tool-input-start tool-input-delta tool-input-available tool-input-error \
    tool-approval-request tool-output-available tool-output-error tool-output-denied";
const FIELDS: &str = "type id delta errorText toolCallId toolName input inputTextDelta output \
    approvalId sourceId url mediaType title filename data transient dynamic preliminary reason \
    providerExecuted providerMetadata messageId messageMetadata finishReason unheardOf";

static SCHEMA: LazyLock<FrameSchema> = LazyLock::new(|| {
    let output = node().args(["schema.ts", "ai"]).output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap()
});

fn node() -> Command {
    let mut node = Command::new("node");
    node.current_dir(std::env::var("GATE_TEST_AI_CLIENT").expect("GATE_TEST_AI_CLIENT"));
    node.stderr(Stdio::inherit());
    node
}

/// The index of the first stream that the gate refuses.
fn first_refused(conversation: &[Stream]) -> Option<usize> {
    let exchanges: Vec<_> = conversation
        .iter()
        .map(|(resumes, frames)| exchange(*resumes, frames))
        .collect();
    let log = CallLog::read(&exchanges);
    for (at, (_, frames)) in conversation.iter().enumerate() {
        if parsing::flaw(frames, &SCHEMA).is_some()
            || client::flaw(frames, log.resumed_at(at)).is_some()
        {
            return Some(at);
        }
    }
    None
}

fn assert_agreement(conversations: &[Vec<Stream>]) {
    let mut input = tempfile::tempfile().unwrap();
    serde_json::to_writer(std::io::BufWriter::new(&input), conversations).unwrap();
    input.rewind().unwrap();
    let output = node().arg("client.ts").stdin(input).output().unwrap();
    let theirs: Vec<Option<usize>> = serde_json::from_slice(&output.stdout).unwrap();

    assert_eq!(theirs.len(), conversations.len());
    for (conversation, theirs) in conversations.iter().zip(&theirs) {
        assert_eq!(
            first_refused(conversation),
            *theirs,
            "{}",
            json!(conversation)
        );
    }
    let refused = theirs.iter().flatten().count();
    println!("both refuse {refused} of {} conversations", theirs.len());
    assert!(refused > 100 && theirs.len() - refused > 100);
}

#[test]
#[ignore = "needs the AI SDK: run .ci/real-parts"]
fn each_field_of_each_frame() {
    let values = json!([
        "a", 1, true, null, [], {"p": {}}, {"p": []},
    ]);
    let mut frames = Vec::new();
    for kind in TYPES
        .split(' ')
        .chain(["error", "data-", "data", "tool-result"])
    {
        let whole = frame(&format!("{kind}:a"));
        for field in FIELDS.split(' ') {
            let mut changed = whole.clone();
            changed.as_object_mut().unwrap().remove(field);
            frames.push(changed.clone());
            for value in values.as_array().unwrap() {
                changed[field] = value.clone();
                frames.push(changed.clone());
            }
        }
    }
    for reason in "stop length content-filter tool-calls error other unknown tool_calls".split(' ')
    {
        frames.push(json!({"type": "finish", "finishReason": reason}));
    }
    for key in ["__proto__", "constructor", "prototype"] {
        for value in [json!(1), json!(null), json!({"prototype": 1})] {
            frames.push(json!({"type": "data-x", "data": [{key: value}]}));
        }
    }

    let opening = ["text-start:a", "reasoning-start:a", "tool-input-start:a"].map(frame);
    let conversations: Vec<_> = frames
        .into_iter()
        .map(|last| vec![(false, [&opening[..], &[last]].concat())])
        .collect();
    assert_agreement(&conversations);
}

#[test]
#[ignore = "needs the AI SDK: run .ci/real-parts"]
fn frames_in_any_order_across_messages() {
    let kinds: Vec<_> = TYPES.split(' ').collect();
    let mut random = fastrand::Rng::with_seed(7);
    let mut conversations = Vec::new();
    for _ in 0..3000 {
        // Most frames that the gate refuses are drawn again, or few conversations would get far.
        let mut conversation: Vec<Stream> = vec![(false, Vec::new())];
        for _ in 0..random.usize(1..30) {
            if random.u8(..8) == 0 {
                conversation.push((random.bool(), Vec::new()));
            }
            let kind = kinds[random.usize(..kinds.len())];
            let mut next = frame(&format!("{kind}:{}", random.u8(..2)));
            if kind == "tool-input-start" || kind == "tool-input-available" {
                next["dynamic"] = random.bool().into();
            }
            conversation.last_mut().unwrap().1.push(next);
            if first_refused(&conversation).is_some() {
                if random.u8(..8) == 0 {
                    break;
                }
                conversation.last_mut().unwrap().1.pop();
            }
        }
        conversations.push(conversation);
    }
    assert_agreement(&conversations);
}
