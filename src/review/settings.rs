//! Compares settings by what their types serialise to, so that no list of keys is kept here.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use super::report::SettingChange;
use crate::order::IntoSet;
use crate::text::credentials::mask;
use crate::text::diff::readable;

/// Each value is written as a reader is shown it, and is empty where it is not set.
#[derive(Debug, Default)]
pub(super) struct Settings(pub BTreeMap<String, String>);

impl Settings {
    /// Adds the fields of `settings`.
    pub fn and(mut self, settings: &impl Serialize) -> Self {
        if let Ok(Value::Object(fields)) = serde_json::to_value(settings) {
            self.0.extend(
                fields
                    .into_iter()
                    .map(|(key, value)| (key, in_words(&value))),
            );
        }
        self
    }

    pub fn changes_to(&self, after: &Self) -> Vec<SettingChange> {
        let keys = self.0.keys().chain(after.0.keys()).into_set();
        let change = |key: &String| {
            let [before, after] =
                [self, after].map(|side| side.0.get(key).map_or("", |value| value));
            (before != after).then(|| SettingChange {
                key: key.clone(),
                before: readable(&mask(before)),
                after: readable(&mask(after)),
            })
        };
        keys.into_iter().filter_map(change).collect()
    }
}

fn in_words(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => {
            let separator = if items.iter().all(Value::is_string) {
                ", "
            } else {
                "; "
            };
            items
                .iter()
                .map(in_words)
                .collect::<Vec<_>>()
                .join(separator)
        }
        Value::Object(fields) => {
            let fields = fields
                .iter()
                .map(|(key, value)| format!("{key}: {}", in_words(value)));
            fields.collect::<Vec<_>>().join(", ")
        }
        Value::Bool(_) | Value::Number(_) => value.to_string(),
    }
}
