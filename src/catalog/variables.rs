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

/// Each `{{ name }}` in `text`, with its bytes. Whatever else has that shape is found too, so that
/// a condition or a filter of another template language does not pass for text. JSON does not have
/// it.
pub fn placeholders(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    static PLACEHOLDER: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r#"\{\{[^{}":\n]+\}\}"#).expect("the pattern is valid"));
    PLACEHOLDER.find_iter(text).map(|found| {
        (
            found.range(),
            found.as_str().trim_matches(['{', '}']).trim(),
        )
    })
}
