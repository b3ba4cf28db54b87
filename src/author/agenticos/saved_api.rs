//! The saved answers of AgenticOS's context API: its list, and each file with its text.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use uuid::Uuid;

use crate::catalog::Mode;
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::text::source::Source;

const HINT: &str =
    "save the answers of `GET /api/v1/context` and `GET /api/v1/context/{id}` as they are";

/// An item of the list, or the same file in full. Versions differ in their keys.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub(super) struct Item {
    pub id: Uuid,
    pub name: String,
    pub description: Option<String>,
    /// Never in the list.
    pub content: Option<String>,
    pub format: Option<String>,
    pub mode: Option<Mode>,
    pub enabled: Option<bool>,
    pub visibility: Option<String>,
    pub owner_user_id: Option<String>,
    pub shared_groups: Option<Vec<Value>>,
}

#[derive(Debug, Default)]
pub(super) struct Saved {
    /// Those with their text, each with the path that it was read from.
    pub full: BTreeMap<Uuid, (String, Item)>,
    pub listed: BTreeMap<Uuid, (String, Item)>,
    /// How many files a list says there are, and its path.
    pub total: Option<(u64, String)>,
}

impl Saved {
    /// Takes one answer, an array of them, or several one after another.
    pub fn read(&mut self, source: &Source, diagnostics: &mut Vec<Diagnostic>) {
        for answer in serde_json::Deserializer::from_str(&source.text).into_iter() {
            match answer {
                Ok(answer) => self.take(answer, &source.path, diagnostics),
                Err(error) => {
                    let lines = source
                        .text
                        .split_inclusive('\n')
                        .take(error.line().saturating_sub(1));
                    let at = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
                    let invalid =
                        Diagnostic::new(Code::InvalidValue, format!("invalid JSON: {error}"));
                    diagnostics.push(invalid.at(Location::span(source, at..at + 1)).hint(HINT));
                    return;
                }
            }
        }
    }

    fn take(&mut self, mut answer: Value, path: &str, diagnostics: &mut Vec<Diagnostic>) {
        if let Some(total) = answer.get("total").and_then(Value::as_u64) {
            self.total = self.total.take().max(Some((total, path.to_owned())));
        }
        let answer = answer.get_mut("items").map(Value::take).unwrap_or(answer);
        let invalid = |message| {
            let invalid = Diagnostic::new(Code::InvalidValue, message);
            invalid.at(Location::file(path)).hint(HINT)
        };
        if let Value::Array(answers) = answer {
            return (answers.into_iter()).for_each(|answer| self.take(answer, path, diagnostics));
        }
        match Item::deserialize(answer) {
            Err(error) => diagnostics.push(invalid(format!("this is no context file: {error}"))),
            Ok(item) if item.content.is_none() => {
                self.listed.insert(item.id, (path.to_owned(), item));
            }
            Ok(item) => {
                let earlier = self.full.insert(item.id, (path.to_owned(), item.clone()));
                if let Some((other, _)) = earlier.filter(|(_, earlier)| *earlier != item) {
                    let twice = invalid(format!(
                        "`{other}` holds another version of `{}`",
                        item.name
                    ));
                    diagnostics.push(twice.hint("keep the newer one"));
                }
            }
        }
    }
}
