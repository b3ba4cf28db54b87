//! Single values, in the spellings that people use.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

use super::{Entries, FromYaml, Node, Reader};
use crate::diagnostic::{Code, Diagnostic, Level, Levels};
use crate::language::Language;
use crate::order::IntoMap;

impl FromYaml for String {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let hint = "put a text that starts with `[` or `{`, or that holds `: `, in quotes";
        let text = node.as_str().map(str::to_owned);
        warn_if_cut(node, reader);
        text.or_else(|| reader.expected(node, "a text", hint))
    }
}

/// In `Answer ticket #1 first`, YAML sees a comment.
fn warn_if_cut(node: &Node, reader: &mut Reader<'_>) {
    let source = &reader.source.text;
    let Some(plain) = source
        .get(node.span.clone())
        .filter(|raw| node.as_str() == Some(raw))
    else {
        return;
    };
    let comment = source[node.span.end..]
        .strip_prefix(" #")
        .unwrap_or_default();
    if comment.starts_with(|next: char| {
        next.is_numeric() || (next.is_alphabetic() && plain.contains(' '))
    }) {
        let cut = Diagnostic::new(
            Code::IgnoredSetting,
            "the text ends here, as ` #` starts a comment",
        )
        .hint("put the whole text in quotes; for a comment, put a space after the `#`");
        reader.report(&(node.span.end + 1..node.span.end + 2), cut);
    }
}

impl FromYaml for bool {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let choices = [
            ("true", true),
            ("false", false),
            ("yes", true),
            ("no", false),
            ("on", true),
            ("off", false),
        ];
        reader.choice(node, "`true` or `false`", &choices)
    }
}

impl FromYaml for usize {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let digits = node.as_str().unwrap_or_default().replace(['_', ' '], "");
        let number = digits.parse::<u32>().ok().map(|number| number as usize);
        number
            .or_else(|| reader.expected(node, "a whole number", "write only digits, as in `4000`"))
    }
}

impl FromYaml for f64 {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let number = node.as_str().and_then(|text| text.parse().ok());
        let hint = "write a number from 0 to a million, with a point, as in `1.25`";
        number
            .filter(|number| (0.0..=1e6).contains(number))
            .or_else(|| reader.expected(node, "a number", hint))
    }
}

impl FromYaml for Language {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let language = node.as_str().and_then(|tag| tag.parse().ok());
        let hint = "write a tag such as `de` or `pt-BR`, and several as a list: `[en, de]`";
        language.or_else(|| reader.expected(node, "a language", hint))
    }
}

super::choice! { Level: "a level", }

impl FromYaml for Code {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let choices = Self::adjustable().map(|code| (code.into_str(), code));
        let choices: Vec<_> = choices.collect();
        reader.choice(node, "a check whose level can be set", &choices)
    }
}

impl FromYaml for Levels {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        Entries::from_yaml(node, reader).map(|entries| entries.0.into_map())
    }
}

impl JsonSchema for Code {
    fn schema_name() -> Cow<'static, str> {
        "Check".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "enum": Vec::from_iter(Self::adjustable()) })
    }
}
