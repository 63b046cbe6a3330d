//! A turn's answer to `/run`: events, then one result.

use serde_json::Value;

use crate::reference::streaming::BodyWriter;
use crate::reference::wire::{Event, Record};

pub struct Events(pub BodyWriter);

impl Events {
    pub fn send(&self, event: Event) {
        self.write(&Record::Event { event });
    }

    pub fn end(self, result: Value) {
        self.write(&Record::Result { result });
    }

    fn write(&self, record: &Record) {
        let line = serde_json::to_string(record).expect("records have string keys");
        self.0.send(line + "\n");
    }
}
