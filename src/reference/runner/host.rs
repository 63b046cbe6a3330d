//! What all turns share.

use tokio_util::sync::CancellationToken;

use super::model::ModelClient;
use super::session::Sessions;
use crate::reference::fault::Faults;
use crate::reference::tools::Shell;

pub struct Host {
    pub token: String,
    pub faults: Faults,
    pub model: ModelClient,
    pub sessions: Sessions,
    pub shell: Shell,
    pub stopping: CancellationToken,
}
