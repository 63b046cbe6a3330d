//! A hosted model outlives the gate's releases, and serves only prompts of its own version.

use super::note::Note;

/// Of the prompts, the notes and the route that hands over the model's requests.
pub const VERSION: u32 = 3;

/// How a model of any version begins its answer to a prompt that it cannot read.
const INTRODUCTION: &str = "This is agenta-gate's scripted model.";

/// This version's answer to a request that holds no prompt of this version.
pub fn unprompted() -> String {
    format!("{INTRODUCTION} It found no prompt of version {VERSION}.")
}

/// An error if a turn's `notes` and `reply` come from a model of another version. Such a turn
/// proves nothing about the deployment.
pub fn check_version(notes: &[Note], reply: &str) -> Result<(), String> {
    let could_not_read = reply.contains(INTRODUCTION) && !reply.contains(&unprompted());
    // The first model said the same with a note that names no prompt.
    if could_not_read || notes.iter().any(|note| note.nonce.is_empty()) {
        return Err(format!(
            "a scripted model that cannot read prompts of version {VERSION}; host `agenta-gate \
            model` of this release of the gate"
        ));
    }
    Ok(())
}
