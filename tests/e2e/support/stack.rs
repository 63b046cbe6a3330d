//! A server that the binary keeps up, and a meddler in front of it.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::process::Child;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use super::Gate;
use super::http::{self, Answer, Request, Server};

pub struct Served {
    pub variables: BTreeMap<String, String>,
    pub home: Gate,
    child: Child,
}

impl Served {
    /// The reference stack, with `options` such as a fault.
    pub fn reference(options: &str) -> Self {
        Self::start(Gate::new(), &format!("serve {options}"))
    }

    pub fn start(home: Gate, arguments: &str) -> Self {
        let mut child = home.spawn(arguments);
        let lines = BufReader::new(child.stdout.as_mut().unwrap())
            .lines()
            .map(Result::unwrap);
        let pairs = lines.take_while(|line| !line.is_empty()).map(|line| {
            let (name, value) = line.split_once('=').unwrap();
            (name.to_owned(), value.trim_matches('\'').to_owned())
        });
        let variables: BTreeMap<_, _> = pairs.collect();
        assert!(!variables.is_empty(), "{}", home.finish(child).text);
        Self {
            variables,
            home,
            child,
        }
    }

    pub fn get(&self, name: &str) -> &str {
        &self.variables[name]
    }

    /// A gate with the variables that `serve` printed.
    pub fn gate(&self) -> Gate {
        self.variables
            .iter()
            .fold(Gate::new(), |gate, (name, value)| gate.env(name, value))
    }

    /// A gate that takes this stack for a real deployment, with only its admin key.
    pub fn as_preview(&self) -> Gate {
        self.as_real()
            .without(&["AGENTA_API_KEY", "AGENTA_PROJECT_ID"])
    }

    /// A gate that takes this stack for a real deployment.
    pub fn as_real(&self) -> Gate {
        self.gate()
            .without(&["GATE_STAND_IN"])
            // It stores nothing.
            .env("GATE_SKIP_WITNESS", "all")
            // Its conversations are not Agenta's.
            .env("GATE_SKIP_PAYLOADS", "true")
    }

    /// What lives on the stack, and how many invokes it has had.
    pub fn inventory(&self) -> Value {
        let key = format!("Access {}", self.get("AGENTA_AUTH_KEY"));
        let request = Request::new("GET", "/api/admin/inventory", &key, &Value::Null);
        serde_json::from_slice(&http::send(self.get("AGENTA_BASE"), &request).body).unwrap()
    }

    /// A proxy. `meddle` gets each request, and the means to pass it on.
    pub fn behind(
        &self,
        meddle: impl Fn(&Request, &dyn Fn() -> Answer) -> Answer + Send + Sync + 'static,
    ) -> Server {
        let base = self.get("AGENTA_BASE").to_owned();
        Server::start(move |request| meddle(request, &|| http::send(&base, request)))
    }

    /// A proxy that changes the answer to each journey's invoke, and spares the first probe.
    pub fn damaging(&self, damage: impl Fn(Answer) -> Answer + Send + Sync + 'static) -> Server {
        self.behind(move |request, pass| {
            if request.is_journey() {
                damage(pass())
            } else {
                pass()
            }
        })
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = kill_process(Pid::from_child(&self.child), Signal::TERM);
        let _ = self.child.wait();
    }
}

/// A stream's frames, without the closing `[DONE]`.
pub fn frames(answer: &Answer) -> Vec<Value> {
    let lines = str::from_utf8(&answer.body).unwrap().lines();
    lines
        .filter_map(|line| serde_json::from_str(line.strip_prefix("data: ")?).ok())
        .collect()
}

pub fn sse(frames: &[Value]) -> Answer {
    let events: String = frames
        .iter()
        .map(|frame| format!("data: {frame}\n\n"))
        .collect();
    Answer::new(200, "text/event-stream", events + "data: [DONE]\n\n")
}
