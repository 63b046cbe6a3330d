//! Finds which kind a step is, and gives it that type.

use serde_json::{Map, Value, json};

use super::Compiler;
use crate::input::journey::steps::{Kind, Step, kinds};
use crate::input::{Invalid, suggest, yaml};

impl Compiler<'_> {
    pub(super) fn read_step(&self) -> Result<Step, Invalid> {
        let Value::Object(written) = self.written else {
            return Err(self.error("", "expected a step such as `call: ls`"));
        };
        // A case leaves a key out by setting it to null.
        let mut fields = written.clone();
        fields.retain(|_, value| !value.is_null());
        let kind = fields.keys().find_map(|key| kind_named(key));
        self.refuse_unknown_keys(written, kind)?;
        let Some(kind) = kind else {
            let names: Vec<_> = kinds().iter().map(Kind::name).collect();
            let names = names.join(", ");
            return Err(self.error(
                "",
                format!("a step needs one of these, with a value: {names}"),
            ));
        };
        self.refuse_misplaced_keys(&fields, kind)?;

        let name = kind.name();
        yaml::typed(&json!({name: fields})).map_err(|(pointer, message)| {
            let key = pointer.splitn(3, '/').nth(2).unwrap_or_default();
            self.error(key, message)
        })
    }

    fn refuse_unknown_keys(
        &self,
        written: &Map<String, Value>,
        kind: Option<&Kind>,
    ) -> Result<(), Invalid> {
        for key in written.keys() {
            if kinds().iter().any(|any| any.keys.contains(key)) {
                continue;
            }
            let hint = match kind {
                Some(kind) => suggest(key, kind.keys.iter().map(String::as_str)),
                None => suggest(key, kinds().iter().map(Kind::name)),
            };
            let at = yaml::child(&format!("/steps/{}", self.index), key);
            return Err(self
                .document
                .error(&at, format!("unknown key `{key}`{hint}")));
        }
        Ok(())
    }

    fn refuse_misplaced_keys(
        &self,
        fields: &Map<String, Value>,
        kind: &Kind,
    ) -> Result<(), Invalid> {
        // A key left blank in the file itself would drop its check in silence.
        let in_file = self.document.value["steps"][self.index].as_object();
        if let Some((key, _)) = in_file.into_iter().flatten().find(|(_, it)| it.is_null()) {
            return Err(self.error(key, format!("`{key}` has no value")));
        }
        let Some(key) = fields.keys().find(|key| !kind.keys.contains(key)) else {
            return Ok(());
        };
        let message = match kind_named(key) {
            Some(_) => format!("`{key}` is a step of its own; put `- ` before it"),
            None => format!("`{key}` does not go with `{}`", kind.name()),
        };
        Err(self.error(key, message))
    }
}

fn kind_named(name: &str) -> Option<&'static Kind> {
    kinds().iter().find(|kind| kind.name() == name)
}
