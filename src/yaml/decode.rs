//! Turns a tree into typed values, reporting every error on the way.

use std::collections::HashMap;
use std::ops::Range;

use strum::VariantArray;

use super::{Node, Value};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::name;
use crate::text::source::Source;

pub trait FromYaml: Sized {
    /// `None` once the reason is reported to `reader`.
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self>;

    /// Whether a key of this type may be left without a value, to mean its default.
    const MAY_BE_EMPTY: bool = true;
}

pub struct Reader<'a> {
    pub source: &'a Source,
    pub diagnostics: &'a mut Vec<Diagnostic>,
}

impl Reader<'_> {
    /// Parses and decodes the bytes `range` of the source.
    pub fn read<T: FromYaml>(&mut self, range: Range<usize>) -> Option<T> {
        match super::parse(self.source, range) {
            Ok(node) => T::from_yaml(&node, self),
            Err(diagnostic) => {
                self.diagnostics.push(diagnostic);
                None
            }
        }
    }

    pub fn report(&mut self, span: &Range<usize>, diagnostic: Diagnostic) {
        let location = Location::span(self.source, span.clone());
        self.diagnostics.push(diagnostic.at(location));
    }

    pub fn invalid<T>(&mut self, node: &Node, message: &str, hint: &str) -> Option<T> {
        let diagnostic = Diagnostic::new(Code::InvalidValue, message)
            .hint(hint)
            .quoting(node.as_str().unwrap_or_default());
        self.report(&node.span, diagnostic);
        None
    }

    pub fn expected<T>(&mut self, node: &Node, what: &str, hint: &str) -> Option<T> {
        self.invalid(node, &mismatch(node, what), hint)
    }

    /// One of `choices`, in any letter case.
    pub fn choice<T: Copy>(&mut self, node: &Node, what: &str, choices: &[(&str, T)]) -> Option<T> {
        let raw = node.as_str().unwrap_or_default().trim();
        let chosen = choices
            .iter()
            .find(|(word, _)| word.eq_ignore_ascii_case(raw));
        chosen.map(|(_, value)| *value).or_else(|| {
            let hint = name::suggestion(raw, choices.iter().map(|(word, _)| *word));
            self.expected(node, what, &hint)
        })
    }

    /// The variant of `T` that `node` names.
    pub fn variant<T: VariantArray + Copy + Into<&'static str>>(
        &mut self,
        node: &Node,
        what: &str,
    ) -> Option<T> {
        let choices: Vec<_> = T::VARIANTS
            .iter()
            .map(|&variant| (variant.into(), variant))
            .collect();
        self.choice(node, what, &choices)
    }

    /// The entries of a map in order, each key once. Nothing counts as an empty map.
    pub fn entries<'n>(&mut self, node: &'n Node) -> Option<Vec<(&'n Node, &'n Node)>> {
        let entries = match &node.value {
            Value::Map(entries) => entries,
            Value::Null => return Some(Vec::new()),
            _ => {
                let hint = "write one `key: value` a line, with a space after the colon";
                return self.expected(node, "keys with values", hint);
            }
        };
        let mut seen = HashMap::new();
        let mut unique = Vec::with_capacity(entries.len());
        for (key, value) in entries {
            let Some(text) = key.as_str() else {
                self.expected::<()>(key, "a key", "put the key, or a text with `{`, in quotes");
                continue;
            };
            if let Some(first) = seen.insert(text, key) {
                let twice = Diagnostic::new(Code::DuplicateKey, format!("`{text}` is set twice"))
                    .also(
                        Location::span(self.source, first.span.clone()),
                        "first set here",
                    )
                    .quoting(text)
                    .hint("keep one of the two");
                self.report(&key.span, twice);
            } else {
                unique.push((key, value));
            }
        }
        Some(unique)
    }

    /// The value of a record's `key`.
    pub fn field<T: FromYaml>(&mut self, key: &Node, value: &Node) -> Option<T> {
        match value.value {
            Value::Null if T::MAY_BE_EMPTY => None,
            Value::Null => {
                let span = key.span.clone();
                T::from_yaml(
                    &Node {
                        span,
                        ..value.clone()
                    },
                    self,
                )
            }
            _ => T::from_yaml(value, self),
        }
    }

    pub fn reject_key(&mut self, key: &Node, _value: &Node, known: &[&str]) {
        let raw = key.as_str().unwrap_or_default();
        let unknown = Diagnostic::new(Code::UnknownKey, format!("unknown key `{raw}`"))
            .quoting(raw)
            .suggesting(raw, known.iter().copied());
        self.report(&key.span, unknown);
    }
}

fn mismatch(node: &Node, expected: &str) -> String {
    let found = match &node.value {
        Value::Null => "nothing".to_owned(),
        Value::Scalar(text) if text.len() <= 60 && !text.contains('\n') => format!("`{text}`"),
        Value::Scalar(_) => "a text".to_owned(),
        Value::List(_) => "a list".to_owned(),
        Value::Map(_) => "a map".to_owned(),
    };
    format!("expected {expected}, found {found}")
}
