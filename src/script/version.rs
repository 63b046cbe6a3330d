//! Which hosted models can serve which prompts.
//!
//! A hosted model outlives the gate's releases. So every prompt opens with lines that a model of
//! version 1 can follow, and each note says which version wrote it.

use super::note::Note;
use super::prompt::Prompt;

/// The layout of a prompt's opening lines and of a note. Both sides must have the same.
pub const VERSION: u32 = 1;

/// What this release's model can do. Version 2 follows a prompt's [extras](super::extras).
pub const MODEL_VERSION: u32 = 2;

/// All that a model of version 1 says when no user's message holds the prompt.
const VERSION_1_UNPROMPTED: &str = "It was sent no prompt of the gate's.";

/// Whether the model that gave a turn's `notes` and `reply` could do all that `prompt` demands.
/// If not, the turn proves nothing about the deployment, and the error says what to do.
pub fn can_serve(prompt: &Prompt, notes: &[Note], reply: &str) -> Result<(), String> {
    let refusal = |seen: u32, wanted: u32| {
        Err(format!(
            "a scripted model for prompt version {seen}, not {wanted}; \
            host `agenta-gate model` of this release of the gate"
        ))
    };
    let needed = prompt.version();
    for note in notes {
        if note.version != VERSION {
            return refusal(note.version, needed);
        }
        if note.model_version < needed {
            return refusal(note.model_version, needed);
        }
    }
    if needed > 1 && reply.contains(VERSION_1_UNPROMPTED) {
        return refusal(1, needed);
    }
    Ok(())
}
