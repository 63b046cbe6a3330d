//! The promises that a suite sets out to prove, which `coverage` accounts for.

use serde::Deserialize;

use super::journey::Journey;
use super::source::Source;
use super::yaml::Document;
use super::{Invalid, suggest};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a claim with `id` and `says`")]
pub struct Claim {
    pub id: String,
    pub says: String,
    /// Why no journey proves it.
    pub uncovered: Option<String>,
}

impl Claim {
    pub fn is_made_by(&self, journey: &Journey) -> bool {
        journey.claims.contains(&self.id)
    }
}

/// Reads the claims. Each has a journey or a reason, and each journey names only these.
pub fn parse(source: &Source, journeys: &[&Journey]) -> Result<Vec<Claim>, Invalid> {
    let document = Document::parse(source)?;
    let claims: Vec<Claim> = document.typed(&document.value)?;
    let ids = || claims.iter().map(|claim| claim.id.as_str());
    for journey in journeys {
        if let Some(id) = journey
            .claims
            .iter()
            .find(|id| ids().all(|known| known != *id))
        {
            let message = format!("{} has no claim `{id}`{}", source.path, suggest(id, ids()));
            return Err(journey.source.error(journey.claims_line, message));
        }
    }
    for (index, claim) in claims.iter().enumerate() {
        let proven = journeys.iter().any(|journey| claim.is_made_by(journey));
        let problem = match (proven, &claim.uncovered) {
            _ if ids().take(index).any(|id| id == claim.id) => "is listed twice",
            (false, None) => "has no journey; write one, or say why not under `uncovered`",
            (true, Some(_)) => "has a journey, so it is not `uncovered`",
            _ => continue,
        };
        return Err(document.error(&format!("/{index}"), format!("`{}` {problem}", claim.id)));
    }
    Ok(claims)
}
