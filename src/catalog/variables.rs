//! The placeholders that a runtime fills in an agent's instructions and suffix.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Variable {
    pub description: Option<String>,
    pub example: Option<String>,
    /// Without one, a runtime must give a value.
    pub default: Option<String>,
}

impl Variable {
    /// The value that is counted.
    pub fn sample(&self) -> Option<&str> {
        self.example.as_deref().or(self.default.as_deref())
    }
}

/// What stands for something else in a text that takes variables.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mark<'a> {
    /// `{{ name }}`.
    Placeholder(&'a str),
    /// The backslash of `\{{`, which makes the braces text.
    Escape,
}

/// Each mark in `text`, with its bytes. Whatever else has the shape of a placeholder is found too,
/// so that a condition or a filter of another template language does not pass for text. JSON does
/// not have it.
pub fn marks(text: &str) -> impl Iterator<Item = (Range<usize>, Mark<'_>)> {
    static MARK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"\\\{\{|\{\{[^{}":\n]+\}\}"#).expect("the pattern is valid"));
    MARK.find_iter(text).map(|found| match found.as_str() {
        r"\{{" => (found.start()..found.start() + 1, Mark::Escape),
        written => (
            found.range(),
            Mark::Placeholder(written.trim_matches(['{', '}']).trim()),
        ),
    })
}

pub fn placeholders(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    marks(text).filter_map(|(span, mark)| match mark {
        Mark::Placeholder(name) => Some((span, name)),
        Mark::Escape => None,
    })
}

/// `text` without its escapes, and with each placeholder replaced that `value` has something for.
pub fn resolved<T: AsRef<str> + Default>(
    text: &str,
    mut value: impl FnMut(&str) -> Option<T>,
) -> String {
    let values = marks(text).filter_map(|(span, mark)| match mark {
        Mark::Placeholder(name) => Some((span, value(name)?)),
        Mark::Escape => Some((span, T::default())),
    });
    crate::text::replaced(text, values)
}
