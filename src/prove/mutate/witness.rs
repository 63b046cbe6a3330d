//! Every way in which what Agenta stored is damaged. The streams stay as they are.

use serde_json::{Value, json};

use super::damage::Mutant;
use crate::input::checks::CheckId;
use crate::input::witness::WitnessCheck::{self, *};
use crate::json::text;
use crate::judge::Judgement;
use crate::transcript::Conversation;
use crate::transcript::witness::files::{self, ExpectedFile};
use crate::transcript::witness::{Leak, Streams};

/// What a damaged text says.
const DAMAGED: &str = "damaged";

/// The damage is done to the stored data as JSON, at a pointer.
struct Damage<'a> {
    stored: &'a Value,
    /// Of the undamaged conversation. What no check held for has nothing to lose.
    judgement: &'a Judgement,
    line: u32,
    mutants: Vec<Mutant>,
}

pub fn mutants(conversation: &Conversation, judgement: &Judgement, line: u32) -> Vec<Mutant> {
    let stored = json!(conversation.stored);
    let mut damage = Damage {
        stored: &stored,
        judgement,
        line,
        mutants: Vec::new(),
    };
    let streams = Streams::of(conversation);
    for id in streams.sessions() {
        let own = streams.in_session(id);
        damage.records(&format!("/sessions/{id}/records/Ok"));
        damage.interactions(&format!("/sessions/{id}/interactions/Ok"));
        damage.session(&format!("/sessions/{id}/listed/Ok"));
        // A session is named after a message, and gets its files once its agent has started.
        if own
            .iter()
            .any(|it| it.invoke.prompt.as_ref().is_some_and(|it| !it.is_empty()))
        {
            let name = format!("/sessions/{id}/listed/Ok/0/name");
            damage.edit(&name, "the session's name emptied", SessionName, |name| {
                *name = "".into()
            });
        }
        if !own.iter().all(|it| it.has_failed_at_its_start()) {
            damage.mount(
                &format!("/sessions/{id}/mounts/Ok/0"),
                &files::expected(&streams, id),
            );
        }
    }
    damage.spans("/spans/Ok");
    if stored["keys"].as_u64() > Some(0) {
        let (place, at) = ("the records".into(), String::new());
        let leaks = json!([Leak { place, at }]);
        damage.edit(
            "",
            "a key shown in the records",
            SecretsHidden,
            move |stored| {
                stored["leaks"] = leaks.clone();
            },
        );
    }
    damage.mutants
}

impl<'a> Damage<'a> {
    fn records(&mut self, list: &str) {
        let rows = self.rows(list);
        for (index, row) in rows.iter().enumerate() {
            let kind = text(&row["record_type"]);
            let (check, fields) = match kind {
                "message" | "thought" => (RecordsMessages, "text"),
                "tool_call" => (RecordsCalls, "name input"),
                "tool_result" if row["attributes"]["denied"] == true => (RecordsCalls, "denied"),
                "tool_result" => (RecordsCalls, "output isError"),
                "interaction_request" if row["attributes"]["kind"] == "user_approval" => {
                    (RecordsCards, "payload/toolCallId payload/toolCall/rawInput")
                }
                "interaction_response" => (RecordsCards, "payload/approved"),
                "error" => (RecordsEndings, "message"),
                "done" => (RecordsEndings, "stopReason traceId"),
                _ => continue,
            };
            let name = format!("record {} ({kind})", index + 1);
            // The pause of a client tool records the call again.
            let pauses_at_it = |it: &Value| {
                let fields = &it["attributes"];
                fields["kind"] == "client_tool"
                    && fields["payload"]["toolCallId"] == row["attributes"]["id"]
            };
            if kind != "tool_call" || !rows.iter().any(pauses_at_it) {
                self.drop_and_double(list, index, &name, check);
            }
            for field in fields.split(' ') {
                self.change(&format!("{list}/{index}/attributes/{field}"), &name, check);
            }
            if kind == "done" {
                let is_first = |it: &Value| it["turn_id"] == row["turn_id"];
                let first = rows.iter().position(is_first).unwrap_or(index);
                let damage = format!("{name} moved to the start of its turn");
                self.edit_list(list, &damage, RecordsOrder, move |rows| {
                    rows[first..=index].rotate_right(1);
                });
            }
        }
    }

    fn interactions(&mut self, list: &str) {
        for (index, row) in self.rows(list).iter().enumerate() {
            if row["kind"] != "user_approval" {
                continue;
            }
            let (name, at) = (
                format!("interaction {}", index + 1),
                format!("{list}/{index}"),
            );
            self.drop_and_double(list, index, &name, InteractionsStored);
            self.change(
                &format!("{at}/data/request/args"),
                &name,
                InteractionsStored,
            );
            self.change(&format!("{at}/status"), &name, InteractionsSettled);
            self.change(
                &format!("{at}/data/resolution/verdict"),
                &name,
                InteractionsSettled,
            );
        }
    }

    fn session(&mut self, list: &str) {
        if self.rows(list).is_empty() {
            return;
        }
        self.drop_and_double(list, 0, "the session", SessionListed);
        self.change(
            &format!("{list}/0/flags/is_running"),
            "the session",
            SessionEnded,
        );
    }

    fn mount(&mut self, mount: &str, expected: &[ExpectedFile]) {
        let count = format!("{mount}/count");
        self.edit(&count, "the mount emptied", MountFiles, |count| {
            *count = 0.into()
        });
        let list = format!("{mount}/files");
        for (index, row) in self.rows(&list).iter().enumerate() {
            if !expected
                .iter()
                .any(|it| !it.is_in_doubt && it.is_at(text(&row["path"])))
            {
                continue;
            }
            let name = format!("the file {}", text(&row["path"]));
            self.edit_list(&list, &format!("{name} dropped"), MountFiles, move |rows| {
                rows.remove(index);
            });
            self.change(&format!("{list}/{index}/download/Ok"), &name, MountFiles);
        }
    }

    fn spans(&mut self, list: &str) {
        for (index, row) in self.rows(list).iter().enumerate() {
            let (kind, at) = (
                text(&row["span_type"]),
                format!("{list}/{index}/attributes/ag"),
            );
            let name = format!("span {} ({kind})", index + 1);
            let tokens = format!("{at}/metrics/tokens");
            if row["parent_id"].is_null() {
                self.edit_list(list, &format!("{name} dropped"), TraceStored, move |rows| {
                    rows.remove(index);
                });
                self.change(&format!("{at}/data/outputs"), &name, TraceOutput);
                self.change(&format!("{tokens}/cumulative/prompt"), &name, TraceTotal);
            } else if kind == "tool" {
                self.drop_and_double(list, index, &name, TraceCalls);
                self.change(&format!("{at}/data/inputs"), &name, TraceCalls);
                self.change(&format!("{at}/data/outputs"), &name, TraceCalls);
            } else if kind != "agent" {
                self.change(&format!("{tokens}/incremental/prompt"), &name, TraceTokens);
            }
        }
    }

    fn rows(&self, list: &str) -> &'a [Value] {
        self.stored.pointer(list).map_or(&[], crate::json::items)
    }

    fn drop_and_double(&mut self, list: &str, index: usize, name: &str, check: WitnessCheck) {
        self.edit_list(list, &format!("{name} dropped"), check, move |rows| {
            rows.remove(index);
        });
        self.edit_list(list, &format!("{name} doubled"), check, move |rows| {
            rows.insert(index, rows[index].clone());
        });
    }

    /// Gives a field another value. One that says nothing, such as a count of 0, is left alone.
    fn change(&mut self, field: &str, name: &str, check: WitnessCheck) {
        let new: Value = match self.stored.pointer(field) {
            Some(Value::Bool(old)) => (!old).into(),
            Some(Value::Number(old)) if old.as_f64() != Some(0.0) => 1.into(),
            Some(Value::String(old)) if !old.is_empty() => DAMAGED.into(),
            Some(Value::Object(_)) => json!({DAMAGED: true}),
            _ => return,
        };
        let key = field
            .trim_end_matches("/Ok")
            .rsplit('/')
            .next()
            .unwrap_or(field);
        let damage = format!("another {key} in {name}");
        self.edit(field, &damage, check, move |old| *old = new.clone());
    }

    fn edit_list(
        &mut self,
        list: &str,
        damage: &str,
        check: WitnessCheck,
        edit: impl Fn(&mut Vec<Value>) + 'static,
    ) {
        self.edit(list, damage, check, move |rows| {
            edit(rows.as_array_mut().expect("it has rows"));
        });
    }

    fn edit(
        &mut self,
        pointer: &str,
        damage: &str,
        check: WitnessCheck,
        edit: impl Fn(&mut Value) + 'static,
    ) {
        let has_held = self.judgement.has_held(&CheckId::Witness(check));
        if !has_held || self.stored.pointer(pointer).is_none() {
            return;
        }
        let pointer = pointer.to_owned();
        let apply = move |conversation: &mut Conversation| {
            let mut stored = json!(conversation.stored);
            edit(stored.pointer_mut(&pointer).expect("it was there just now"));
            conversation.stored = serde_json::from_value(stored).expect("no type has changed");
        };
        self.mutants.push(Mutant {
            line: self.line,
            damage: damage.to_owned(),
            remedy: check.to_string(),
            apply: Box::new(apply),
        });
    }
}
