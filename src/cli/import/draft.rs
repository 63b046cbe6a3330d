//! Turns a session's records into a journey's steps.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};

use super::template;
use crate::input::cells;
use crate::input::journey::placeholders::as_plain_text;
use crate::json;
use crate::output::yaml;
use crate::script::prompt;
use crate::transcript::calls::is_interim;
use crate::transcript::witness::rows::{Body, Record, Row};

/// Of an output, its longest line is checked up to this length.
const MOST_CHARACTERS: usize = 100;

#[derive(Default)]
pub struct Draft {
    steps: Vec<Value>,
    /// What could not be carried over.
    notes: BTreeSet<String>,
    /// The step of each call of this turn, by the call's id and by its card's.
    calls: HashMap<String, usize>,
    /// The message or the answer that began this invoke, where a new template takes effect.
    began_by: usize,
    /// The last call, while the model may still add another to the same message.
    open_call: Option<usize>,
    /// As the steps so far leave it.
    template: Value,
}

impl Draft {
    /// `templates` has each invoke's template, by its trace.
    pub fn of(records: &[Value], templates: &Value) -> Result<Self, String> {
        let mut draft = Self {
            template: cells::scripted().map_err(|error| error.0)?.template(""),
            ..Self::default()
        };
        template::strip(&mut draft.template, "agent", &mut Vec::new());
        for row in records {
            match Record::read(row) {
                Ok(record) if record.is_cut => {
                    draft.note("what Agenta cut from a long record");
                    draft.add(record.body, templates);
                }
                Ok(record) => draft.add(record.body, templates),
                Err(why) => draft.note(format!("a record that cannot be read ({why})")),
            }
        }
        Ok(draft)
    }

    pub fn note(&mut self, left_out: impl Into<String>) {
        self.notes.insert(left_out.into());
    }

    fn add(&mut self, record: Body, templates: &Value) {
        match record {
            Body::Prompt { text, files } => {
                if !files.is_empty() {
                    self.note("the files of a message");
                }
                // A message of the gate's own ends in the orders that the steps give anew.
                let own = text.len() - prompt::within(text).map_or(0, str::len);
                self.calls.clear();
                self.began_by = self.steps.len();
                self.steps.push(json!({"say": text[..own].trim()}));
            }
            _ if self.steps.is_empty() => self.note("what came before the first message"),
            Body::Call { id, tool, input } => self.add_call(id, tool, input),
            Body::Pause(pause) => {
                if let Some(&step) = self.calls.get(pause.call) {
                    let expect = if pause.is_client_tool {
                        "waits"
                    } else {
                        "asks"
                    };
                    self.steps[step]["expect"] = expect.into();
                    self.calls.insert(pause.id.to_owned(), step);
                }
            }
            Body::Answer { card, approved } => {
                if let (Some(&step), Some(approved)) = (self.calls.get(card), approved) {
                    self.steps[step]["card"] = if approved { "approve" } else { "refuse" }.into();
                    self.steps[step]["expect"] = if approved { "allowed" } else { "denied" }.into();
                    self.began_by = step;
                }
            }
            Body::Ran { call, output } => self.end_call(call, "ran", output),
            Body::Failed { output, .. } if is_interim(json::text(output)) => {}
            Body::Failed { call, output } => self.end_call(call, "failed", output),
            Body::Denied { call } => self.end_call(call, "denied", &json!("")),
            Body::Error(error) => self.note(format!("the error that ended a turn: {error}")),
            Body::Done { trace, .. } => self.end_invoke(&templates[trace.unwrap_or_default()]),
            _ => {}
        }
    }

    fn add_call(&mut self, id: &str, tool: &str, input: &Value) {
        // A rebuilt session makes a paused call again, under a new id.
        let is_repeated = |step: &usize| {
            let own = &self.steps[*step];
            let is_open = ["asks", "waits", "allowed"].contains(&json::text(&own["expect"]));
            is_open && own["input"] == *input && json::text(&own["call"]).eq_ignore_ascii_case(tool)
        };
        let repeated = || self.calls.values().copied().filter(is_repeated).min();
        if let Some(step) = self.calls.get(id).copied().or_else(repeated) {
            self.steps[step]["input"] = input.clone();
            self.calls.insert(id.to_owned(), step);
            return;
        }
        let mut step = json!({"call": tool, "input": input, "card": null, "expect": null});
        if self.open_call.replace(self.steps.len()).is_some() {
            step["parallel"] = true.into();
        }
        self.calls.insert(id.to_owned(), self.steps.len());
        self.steps.push(step);
    }

    fn end_call(&mut self, id: &str, outcome: &str, output: &Value) {
        let Some(&index) = self.calls.get(id) else {
            return;
        };
        self.open_call = None;
        let (step, output) = (&mut self.steps[index], json::display(output));
        if step["expect"] == "waits" {
            step["result"] = json::parse(&output).unwrap_or_else(|| output.as_str().into());
            self.began_by = index;
        }
        step["expect"] = outcome.into();
        let longest = output.lines().map(str::trim).max_by_key(|line| line.len());
        if let Some(line) = longest.filter(|line| !line.is_empty()) {
            let start: String = line.chars().take(MOST_CHARACTERS).collect();
            step["output"] = json!({"contains": start});
        }
    }

    fn end_invoke(&mut self, stored: &Value) {
        self.open_call = None;
        if stored.is_null() {
            return self.note("the template of a turn that left no trace");
        }
        let (mut new, mut left_out) = (stored.clone(), Vec::new());
        template::strip(&mut new, "agent", &mut left_out);
        self.notes.extend(left_out);
        let patch = template::patch(&self.template, &new);
        if !patch.is_empty() {
            self.steps[self.began_by]["agent"] = patch.into();
        }
        self.template = new;
    }

    /// What could not be carried over, and the journey.
    pub fn into_text(mut self, session: &str) -> (BTreeSet<String>, String) {
        let harness = self.template["harness"]["kind"]
            .as_str()
            .unwrap_or("pi_core");
        let about = format!("The session {session} goes as it did.");
        let mut text = yaml::line("about", &json!(about));
        text += &yaml::line("harnesses", &json!([harness]));
        text += "steps:\n";
        let mut has_a_check = false;
        for step in &self.steps {
            if step["call"].is_string() && step["expect"].is_null() {
                self.notes
                    .insert(format!("a call of {} that never ended", step["call"]));
                continue;
            }
            has_a_check |= step["call"].is_string();
            text += &yaml::item("  ", step);
        }
        text = as_plain_text(&text);
        if !has_a_check {
            text += "  - reply: {contains: \"done-{{nonce}}\"}\n";
        }
        (self.notes, text)
    }
}
