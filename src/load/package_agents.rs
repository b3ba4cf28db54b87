//! Makes the manifest of a package mean in this project what it means in its own.

use super::manifest::Manifest;
use crate::catalog::{Package, Settings};
use crate::language::Language;
use crate::yaml::{Node, Value};

/// These say how the package's own project runs and tests the agent. An eval would also run a
/// command from there.
const LEFT_BEHIND: [&str; 8] = [
    "environments",
    "evals",
    "handoffs",
    "languages",
    "source_sha",
    "status",
    "turns_per_month",
    "variant",
];

/// Puts `package` before each name in the manifest `node`, and drops what does not travel.
pub(super) fn adopt(node: &mut Node, package: &str, settings: &Settings) {
    let Value::Map(entries) = &mut node.value else {
        return;
    };
    entries.retain(|(key, _)| {
        key.as_str()
            .is_some_and(|key| Manifest::KEYS.contains(&key) && !LEFT_BEHIND.contains(&key))
    });
    let (start, folder) = (format!("{package}/"), Package::folder(package));
    for (key, value) in entries {
        match (key.as_str().unwrap_or_default(), &mut value.value) {
            ("context", _) => prefix(value, &start, "context/"),
            ("extends" | "skills" | "subagents", _) => prefix(value, &start, ""),
            ("tools" | "output_schema", _) => prefix(value, &folder, ""),
            ("instructions", Value::List(items)) => {
                for item in items {
                    match item.value {
                        Value::Scalar(_) => prefix(item, &start, "context/"),
                        _ => keep_languages(item, settings),
                    }
                }
            }
            ("description" | "instructions" | "messages" | "name" | "suffix", _) => {
                keep_languages(value, settings)
            }
            _ => {}
        }
    }
}

/// The names are a scalar, the items of a list, or the keys of a map. Each may start with `optional`.
fn prefix(node: &mut Node, start: &str, optional: &str) {
    match &mut node.value {
        Value::Scalar(raw) => {
            let name = raw.trim().trim_start_matches("./");
            *raw = [start, name.strip_prefix(optional).unwrap_or(name)].concat();
        }
        Value::List(items) => items.iter_mut().for_each(|it| prefix(it, start, optional)),
        Value::Map(entries) => entries
            .iter_mut()
            .for_each(|(key, _)| prefix(key, start, optional)),
        Value::Null => {}
    }
}

/// Takes the translations out of a text that are in none of the project's languages.
fn keep_languages(node: &mut Node, settings: &Settings) {
    let is_known = |key: &Node| {
        let is_it = |language: &Language| {
            key.as_str()
                .is_some_and(|tag| tag.eq_ignore_ascii_case(language.as_str()))
        };
        matches!(key.as_str(), Some("role" | "text")) || settings.languages.iter().any(is_it)
    };
    match &mut node.value {
        Value::List(items) => items.iter_mut().for_each(|it| keep_languages(it, settings)),
        Value::Map(entries) if entries.iter().any(|(key, _)| is_known(key)) => {
            entries.retain(|(key, _)| is_known(key));
            entries
                .iter_mut()
                .for_each(|(_, it)| keep_languages(it, settings));
        }
        // As with a file, the original stands in for a translation that is missing.
        Value::Map(entries) if let Some((_, first)) = entries.first() => *node = first.clone(),
        _ => {}
    }
}
