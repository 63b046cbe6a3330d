//! What ended a turn early, as far as the stream's codes and the order of its frames tell.
//!
//! An error's words are never read. They change with each release and each provider, and Agenta
//! rewrites any error that mentions a 401 into advice on the model's key.

use super::{Break, Response};
use crate::json;

/// The codes that name the model or its provider.
const OF_THE_MODEL: [&str; 13] = [
    "no_output",
    "rate_limited",
    "provider_error",
    "model_unavailable",
    "run_first_response_time_limit",
    "run_idle_time_limit",
    "run_total_time_limit",
    "turn_time_limit_reached",
    "builtin_models_not_enabled",
    "starter_credits_exhausted",
    "starter_credits_program_paused",
    "subscription_login_required",
    "subscription_login_refreshed",
];
/// The codes for a limit of the user's plan, or of the sandbox's provider.
const OF_A_QUOTA: [&str; 3] = [
    "concurrent_turns_limit",
    "wallet_balance_exhausted",
    "sandbox_capacity",
];
/// The runner's codes for whatever it did not recognise. Up to v0.113.0 that is every error of a
/// provider. An error of the agent service, or on its way to the runner, has another code.
const UNRECOGNISED: [&str; 2] = ["runner_error", "internal_error"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Suspect {
    Deployment,
    /// The harness was up, so the model or its provider may have failed.
    Model,
    Quota,
}

impl Response {
    /// Who may have caused its error, or kept it from ending in time. `None` if neither happened.
    pub fn suspect(&self) -> Option<Suspect> {
        let statuses = self.frames_of("data-agent-status");
        let phase = statuses.last().map(|it| json::text(&it["data"]["phase"]));
        let is_starting = phase == Some("environment_starting");
        if self.errors().is_empty() {
            return match self.broke {
                Some(Break::Deadline(_)) if self.is_stream() && !is_starting => {
                    Some(Suspect::Model)
                }
                Some(Break::Deadline(_)) => Some(Suspect::Deployment),
                _ => None,
            };
        }
        let coded = self.frames_of("data-agent-error").next();
        let code = coded.map_or("", |frame| json::text(&frame["data"]["code"]));
        if OF_A_QUOTA.contains(&code) {
            return Some(Suspect::Quota);
        }
        if OF_THE_MODEL.contains(&code) || UNRECOGNISED.contains(&code) && !is_starting {
            return Some(Suspect::Model);
        }
        Some(Suspect::Deployment)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn stream(phases: &[&str], more: Vec<Value>) -> Response {
        let status = |phase| json!({"type": "data-agent-status", "data": {"phase": phase}});
        let frames: Vec<_> = phases.iter().map(status).chain(more).collect();
        Response {
            status: Some(200),
            content_type: "text/event-stream".into(),
            frames: frames.into(),
            ..Response::default()
        }
    }

    #[test]
    fn an_errors_code_and_place_decide_and_its_words_do_not() {
        let (starting, ready) = ("environment_starting", "environment_ready");
        for (phases, code, suspect) in [
            (&[starting, ready][..], "runner_error", Suspect::Model),
            (&[], "runner_error", Suspect::Model),
            (&[starting], "runner_error", Suspect::Deployment),
            (&[], "agent_run_failed", Suspect::Deployment),
            (&[starting, ready], "agent_run_failed", Suspect::Deployment),
            (&[starting, ready], "sandbox_gone", Suspect::Deployment),
            (
                &[starting, ready],
                "of_a_later_release",
                Suspect::Deployment,
            ),
            (&[], "rate_limited", Suspect::Model),
            (&[], "run_first_response_time_limit", Suspect::Model),
            (&[], "concurrent_turns_limit", Suspect::Quota),
        ] {
            for words in ["429: Rate limit reached", "runner HTTP 401", ""] {
                let coded = json!({"type": "data-agent-error", "data": {"code": code}});
                let error = json!({"type": "error", "errorText": words});
                let uncoded = stream(phases, vec![error.clone()]);
                assert_eq!(uncoded.suspect(), Some(Suspect::Deployment));
                let response = stream(phases, vec![coded, error]);
                assert_eq!(response.suspect(), Some(suspect), "{phases:?} {code}");
            }
        }
    }

    #[test]
    fn a_stall_is_the_deployments_until_the_harness_is_up() {
        let stalled = |response| Response {
            broke: Some(Break::Deadline(1)),
            ..response
        };
        for (response, suspect) in [
            (Response::default(), Suspect::Deployment),
            (
                stream(&["environment_starting"], vec![]),
                Suspect::Deployment,
            ),
            (stream(&["environment_ready"], vec![]), Suspect::Model),
        ] {
            assert_eq!(response.suspect(), None);
            assert_eq!(stalled(response).suspect(), Some(suspect));
        }
    }
}
