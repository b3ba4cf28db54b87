//! Front matter as coding tools take it: YAML where it is YAML, and line by line where it is not.

use std::ops::Range;

use serde_json::json;

use crate::catalog::misplaced::resembles_visibility;
use crate::text::source::{self, Source};
use crate::yaml::front_matter::{self, FrontMatter};
use crate::yaml::{self, Node, Spanned, Value};

const KEYS: [&str; 8] = [
    "alwaysApply",
    "applyTo",
    "description",
    "globs",
    "model",
    "name",
    "paths",
    "skills",
];

/// In a tool's file, these keys do not mean what they mean to katalog.
pub const FOREIGN_KEYS: [&str; 7] = [
    "checks",
    "coding_tools",
    "enabled",
    "folder",
    "id",
    "mode",
    "source_sha",
];

#[derive(Debug, Clone, Default)]
pub struct ToolFrontMatter {
    /// In the order written. Of a key that comes twice, the last counts.
    pub fields: Vec<Field>,
    /// The bytes between the fences.
    pub settings: Range<usize>,
    /// 0 where there is no front matter, or it is not closed.
    pub body_start: usize,
    /// The opening fence, where no closing one follows. `fields` is then of the first paragraph.
    pub unclosed: Option<Range<usize>>,
}

/// How far from YAML a line may be for a tool to read it. Each tool gives up at another point.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Syntax {
    Yaml,
    /// A value on one line lacks its quotes, as in `description: Use when: always`.
    Unquoted,
    Broken,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Field {
    pub key: String,
    /// One for a text, and any number for a list. None is empty.
    pub values: Vec<String>,
    /// The bytes of the key.
    pub span: Range<usize>,
    pub syntax: Syntax,
    /// All lines of the value, after the colon.
    pub raw: String,
}

/// Never fails: what cannot be understood is taken as the text that was typed.
pub fn read(text: &str) -> ToolFrontMatter {
    match front_matter::split(text, |key| KEYS.contains(&key) || resembles_visibility(key)) {
        FrontMatter::Absent => ToolFrontMatter::default(),
        FrontMatter::Closed { settings, rest } => ToolFrontMatter {
            fields: fields(text, settings.clone()),
            settings,
            body_start: rest,
            unclosed: None,
        },
        FrontMatter::Unclosed { fence } => {
            let start = text.len() - text[fence.end..].trim_start().len();
            let end = text[start..].find("\n\n").map_or(text.len(), |n| start + n);
            ToolFrontMatter {
                fields: fields(text, start..end),
                settings: start..end,
                body_start: 0,
                unclosed: Some(fence),
            }
        }
    }
}

impl ToolFrontMatter {
    /// The first field that is further from YAML than `tolerated`.
    pub fn beyond(&self, tolerated: Syntax) -> Option<&Field> {
        self.fields.iter().find(|field| field.syntax > tolerated)
    }

    /// The settings in `text` as YAML, without the keys `dropped`. Lines that are YAML already stay as
    /// they are.
    pub fn as_yaml(&self, text: &str, dropped: &[&str]) -> String {
        let line_of = |field: &Field| text[..field.span.start].rfind('\n').map_or(0, |at| at + 1);
        let ends = self
            .fields
            .iter()
            .skip(1)
            .map(line_of)
            .chain([self.settings.end]);
        let kept = self
            .fields
            .iter()
            .zip(ends)
            .filter(|(it, _)| !dropped.contains(&&*it.key) && self.field(&it.key) == Some(it));
        let entries = kept.map(|(field, end)| match (field.syntax, &field.values[..]) {
            (Syntax::Yaml, _) => format!("{}\n", text[line_of(field)..end].trim_end()),
            (_, [value]) => format!("{}: {}\n", field.key, json!(value)),
            (_, values) => format!("{}: {}\n", field.key, json!(values)),
        });
        entries.collect()
    }

    pub fn is(&self, key: &str, value: bool) -> bool {
        self.text(key)
            .is_some_and(|it| it.value.eq_ignore_ascii_case(&value.to_string()))
    }
    pub fn field(&self, key: &str) -> Option<&Field> {
        self.fields.iter().rfind(|field| field.key == key)
    }

    /// Of a list, its first item.
    pub fn text(&self, key: &str) -> Option<Spanned<String>> {
        let field = self.field(key)?;
        Some(Spanned {
            value: field.values.first()?.clone(),
            span: field.span.clone(),
        })
    }
}

impl Field {
    /// Its values, each split at commas.
    pub fn items(&self) -> impl Iterator<Item = &str> {
        (self.values.iter()).flat_map(|value| super::globs::split(value))
    }
}

fn fields(text: &str, block: Range<usize>) -> Vec<Field> {
    let source = Source {
        path: Default::default(),
        text: text[..block.end].to_owned(),
    };
    // One line that is not YAML must not spoil a folded text or a list under another key.
    as_yaml(&source, block.clone()).unwrap_or_else(|| {
        let read = |entry: Range<usize>| {
            as_yaml(&source, entry.clone())
                .unwrap_or_else(|| Vec::from_iter(as_raw_line(text, entry)))
        };
        entries(text, block).into_iter().flat_map(read).collect()
    })
}

fn as_yaml(source: &Source, range: Range<usize>) -> Option<Vec<Field>> {
    let Value::Map(entries) = yaml::parse(source, range).ok()?.value else {
        return None;
    };
    let field = |(key, value): &(Node, Node)| {
        let values = match &value.value {
            Value::List(items) => clean(items.iter().filter_map(Node::as_str)),
            _ => clean(value.as_str().into_iter()),
        };
        Some(Field {
            // In `globs:*.ts,a: b`, YAML sees a key where the tools see none.
            key: key.as_str().filter(|key| !key.contains(':'))?.to_owned(),
            values,
            span: key.span.clone(),
            syntax: Syntax::Yaml,
            raw: source
                .text
                .get(key.span.end..value.span.end)
                .unwrap_or_default()
                .trim_start_matches(':')
                .to_owned(),
        })
    };
    entries.iter().map(field).collect()
}

/// The bytes of each key with the lines that belong to it.
fn entries(text: &str, block: Range<usize>) -> Vec<Range<usize>> {
    let mut entries = Vec::<Range<usize>>::new();
    let mut margin = None;
    for (span, line) in source::lines(&text[block.clone()]) {
        let span = block.start + span.start..block.start + span.end;
        let indent = line.len() - line.trim_start().len();
        let is_key = front_matter::key(line).is_some() && line.contains(':');
        if is_key && indent <= *margin.get_or_insert(indent) {
            entries.push(span);
        } else if let Some(last) = entries.last_mut() {
            last.end = span.end;
        }
    }
    entries
}

fn as_raw_line(text: &str, entry: Range<usize>) -> Option<Field> {
    let (key, rest) = text[entry.clone()].split_once(':')?;
    let lines = rest.lines().map(str::trim);
    let lines: Vec<_> = lines
        .filter(|line| !line.is_empty() && !line.starts_with("# "))
        .collect();
    let items = lines.iter().map(|line| line.strip_prefix("- "));
    let values = match items.collect::<Option<Vec<_>>>() {
        Some(items) => clean(items.into_iter().map(unquoted)),
        None => clean([unquoted(&lines.join(" "))].into_iter()),
    };
    Some(Field {
        key: unquoted(key).to_owned(),
        values,
        span: entry.start..entry.start + key.len(),
        syntax: match lines[..] {
            [_] if !rest.trim_start_matches(' ').starts_with(['\n', '"', '\'']) => Syntax::Unquoted,
            _ => Syntax::Broken,
        },
        raw: rest.trim_end().to_owned(),
    })
}

fn clean<'a>(values: impl Iterator<Item = &'a str>) -> Vec<String> {
    let values = values.map(str::trim).filter(|value| !value.is_empty());
    values.map(str::to_owned).collect()
}

fn unquoted(text: &str) -> &str {
    let text = text.trim();
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_is_not_yaml() {
        for (block, key, expected) in [
            ("globs: **/*", "globs", &["**/*"][..]),
            ("globs:*.ts", "globs", &["*.ts"]),
            (
                "paths:\n  - **/*.ts\n  - '*.js'",
                "paths",
                &["**/*.ts", "*.js"],
            ),
            (
                "description: Use when: always",
                "description",
                &["Use when: always"],
            ),
            ("description: 'It's fine'", "description", &["It's fine"]),
            (
                "description: >\n  one\n  two\nglobs: *",
                "description",
                &["one two"],
            ),
            ("name: a\nname: b", "name", &["b"]),
            ("globs:\nalwaysApply: true", "globs", &[]),
        ] {
            let text = format!("---\n{block}\n---\nBody");
            let front_matter = read(&text);
            assert_eq!(front_matter.field(key).unwrap().values, expected, "{block}");
            assert_eq!(&text[front_matter.body_start..], "Body");
        }
    }
}
