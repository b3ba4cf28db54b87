//! Parses TOML into the same tree as YAML, so that one reader decodes both.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::tree::{Node, Value};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::text::source::Source;

/// Parses the bytes `range` of `source`.
pub fn parse_toml(source: &Source, range: Range<usize>) -> Result<Node, Diagnostic> {
    match DeTable::parse(&source.text[range.clone()]) {
        Ok(table) => {
            let table = Spanned::new(table.span(), DeValue::Table(table.into_inner()));
            Ok(node(&table, source, range.start))
        }
        Err(error) => {
            let at = range.start + error.span().unwrap_or_default().start;
            Err(Diagnostic::new(
                Code::InvalidYaml,
                format!("invalid TOML: {}", error.message()),
            )
            .at(Location::span(source, at..at + 1))
            .hint(
                "between `+++` lines, write `key = \"value\"`; for `key: value`, use `---` lines",
            ))
        }
    }
}

fn node(value: &Spanned<DeValue<'_>>, source: &Source, start: usize) -> Node {
    let shifted = |span: Range<usize>| start + span.start..start + span.end;
    let span = shifted(value.span());
    let is_plain = !value.get_ref().is_str();
    let value = match value.get_ref() {
        DeValue::String(text) => Value::Scalar(text.to_string()),
        DeValue::Array(items) => {
            Value::List(items.iter().map(|item| node(item, source, start)).collect())
        }
        DeValue::Table(table) => {
            let entries = table.iter().map(|(key, value)| {
                let (name, span) = (
                    Value::Scalar(key.get_ref().to_string()),
                    shifted(key.span()),
                );
                (
                    Node {
                        value: name,
                        span,
                        is_plain: false,
                    },
                    node(value, source, start),
                )
            });
            Value::Map(entries.collect())
        }
        _ => Value::Scalar(source.text[span.clone()].to_owned()),
    };
    Node {
        value,
        span,
        is_plain,
    }
}
