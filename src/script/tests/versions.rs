//! What each released model answers to a prompt that it cannot read.

use crate::script::check_version;
use crate::script::note::split;
use crate::script::version::unprompted;

#[test]
fn an_older_model_is_refused_and_a_lost_prompt_is_not_blamed_on_this_one() {
    let this_version = unprompted();
    for (answer, is_served) in [
        (r#"[gate {"version":1,"nonce":"","turn":0}]"#, false),
        (
            "This is agenta-gate's scripted model. It found no prompt that it can read.",
            false,
        ),
        (&this_version, true),
        (r#"[gate {"nonce":"nx0123456789","turn":1}]"#, true),
    ] {
        let (notes, reply) = split(answer);
        assert_eq!(check_version(&notes, &reply).is_ok(), is_served, "{answer}");
    }
}
