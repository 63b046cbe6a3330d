//! `POST /services/agent/v0/invoke`.

use std::sync::atomic::Ordering;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::refusal::Refusal;
use super::stream::Adapter;
use super::template::Template;
use super::{Service, connection, messages};
use crate::net;
use crate::reference::api::{Caller, Project};
use crate::reference::fault::{Fault, Faults};
use crate::reference::wire::RunRequest;
use crate::reference::{new_id, streaming};

pub async fn invoke(
    caller: Caller,
    State(service): State<Service>,
    Json(body): Json<Value>,
) -> Response {
    service.store.invokes.fetch_add(1, Ordering::Relaxed);
    let session_id = body["session_id"]
        .as_str()
        .map_or_else(new_id, str::to_owned);
    let trace_id = net::random_key();
    let request = run_request(&body, &session_id, &caller.project(), &service.faults);
    let response = match request {
        Ok(request) => {
            caller.project().sessions.insert(session_id.clone());
            stream(service, request, session_id, trace_id.clone())
        }
        Err(refusal) => {
            let mut status = refusal.status;
            if service.faults.has(Fault::RefusalIs500) && status == StatusCode::BAD_REQUEST {
                status = StatusCode::INTERNAL_SERVER_ERROR;
            }
            let body = json!({
                "session_id": session_id,
                "trace_id": trace_id,
                "status": {"code": status.as_u16(), "message": refusal.message},
            });
            (status, Json(body)).into_response()
        }
    };
    ([("x-ag-trace-id", trace_id)], response).into_response()
}

fn run_request(
    body: &Value,
    session_id: &str,
    project: &Project,
    faults: &Faults,
) -> Result<RunRequest, Refusal> {
    let template = Template::parse(&chosen_template(body, project, faults)?)?;
    // Agenta refuses a bad harness ahead of a bad sandbox.
    template.harness()?;
    let sandbox = template.sandbox()?;
    // Mistakes in the template come first: a missing credential would hide them.
    let mut agent = template.agent(faults)?;
    let (model, model_connection) = connection::resolve(&template.llm, project)?;
    agent.model = model;
    // Nothing reads it. Agenta sends a live secret here, which the gate must redact.
    let authorization = format!("Secret {}", net::random_key());
    Ok(RunRequest {
        sandbox: sandbox.to_owned(),
        sandbox_permission: template.sandbox["permissions"].clone(),
        session_id: Some(session_id.to_owned()),
        agent,
        messages: messages::from_ui(&body["data"]["inputs"]["messages"])?,
        model_connection,
        telemetry: json!({"exporters": {"otlp": {"headers": {"authorization": authorization}}}}),
    })
}

/// The template in the request, or else the saved one that it refers to.
fn chosen_template(body: &Value, project: &Project, faults: &Faults) -> Result<Value, Refusal> {
    let inline = &body["data"]["parameters"]["agent"];
    let id = match body["references"]["workflow_revision"]["id"].as_str() {
        Some(id) if inline.is_null() => id,
        _ => return Ok(inline.clone()),
    };
    let Some(revision) = project.revisions.get(id) else {
        let message = format!("workflow revision '{id}' not found");
        return Err(Refusal::new(StatusCode::NOT_FOUND, message));
    };
    let saved = &revision["data"]["parameters"]["agent"];
    if faults.has(Fault::ReferenceIgnored) {
        return Ok(json!({"llm": saved["llm"]}));
    }
    Ok(saved.clone())
}

fn stream(service: Service, request: RunRequest, session_id: String, trace_id: String) -> Response {
    let body = streaming::body(|writer| async move {
        let mut adapter = Adapter::start(writer, &service.faults, &session_id, &trace_id);
        if !service.latency.is_zero() {
            tokio::time::sleep(service.latency).await;
        }
        let relayed = async { adapter.relay(service.runner.run(&request).await?).await };
        if let Err(message) = relayed.await {
            adapter.fail("agent_run_failed", &message);
        }
        adapter.finish();
    });
    let headers = [
        ("content-type", "text/event-stream; charset=utf-8"),
        ("cache-control", "no-cache"),
        ("x-vercel-ai-ui-message-stream", "v1"),
    ];
    (headers, body).into_response()
}
