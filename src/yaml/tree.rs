//! Parses YAML into a tree whose scalars are the text that was typed.

use std::collections::HashMap;
use std::ops::Range;

use serde_saphyr::granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, Span};

use crate::diagnostic::{Code, Diagnostic, Location};
use crate::text::source::Source;

const DEEPEST: usize = 32;
/// What aliases and anchors may copy in one document, a value counting as its bytes and some more.
const MOST_COPIED_BYTES: usize = 8 << 20;
const BYTES_PER_NODE: usize = size_of::<Node>();

#[derive(Debug, Clone)]
pub struct Node {
    pub value: Value,
    /// Bytes of the source. Of a list or a map, only its start.
    pub span: Range<usize>,
    /// A scalar without quotes may be a number or a boolean.
    pub is_plain: bool,
}

/// Nodes are equal wherever they stand.
impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Null,
    Scalar(String),
    List(Vec<Node>),
    /// In the order written; a key may come twice.
    Map(Vec<(Node, Node)>),
}

impl Node {
    pub fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar(text) => Some(text),
            _ => None,
        }
    }

    /// Empty for anything but a map.
    pub fn entries(&self) -> &[(Self, Self)] {
        match &self.value {
            Value::Map(entries) => entries,
            _ => &[],
        }
    }

    /// The value of `key`, if this is a map that has it.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let mut entries = self.entries().iter();
        entries.find_map(|(own, value)| (own.as_str() == Some(key)).then_some(value))
    }

    /// A copy with all its values at `span`.
    pub fn moved_to(&self, span: &Range<usize>) -> Self {
        let value = match &self.value {
            Value::List(items) => Value::List(items.iter().map(|it| it.moved_to(span)).collect()),
            Value::Map(entries) => {
                let moved = entries
                    .iter()
                    .map(|(key, it)| (key.moved_to(span), it.moved_to(span)));
                Value::Map(moved.collect())
            }
            other => other.clone(),
        };
        Self {
            value,
            span: span.clone(),
            is_plain: self.is_plain,
        }
    }

    /// The node as data that katalog passes on.
    pub fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Null => serde_json::Value::Null,
            Value::Scalar(text) => {
                let raw = self.is_plain.then(|| boolean_or_number(text)).flatten();
                raw.unwrap_or_else(|| text.as_str().into())
            }
            Value::List(items) => items.iter().map(Self::to_json).collect(),
            Value::Map(entries) => {
                let entries = entries.iter();
                entries
                    .map(|(key, value)| (key.as_str().unwrap_or_default(), value.to_json()))
                    .collect()
            }
        }
    }

    /// Its size in bytes, and its depth.
    fn measure(&self) -> (usize, usize) {
        let add = |(bytes, depth): (usize, usize), child: &Node| {
            let (child_bytes, child_depth) = child.measure();
            (bytes + child_bytes, depth.max(child_depth + 1))
        };
        match &self.value {
            Value::Null => (BYTES_PER_NODE, 0),
            Value::Scalar(text) => (BYTES_PER_NODE + text.len(), 0),
            Value::List(items) => items.iter().fold((BYTES_PER_NODE, 0), add),
            Value::Map(entries) => entries
                .iter()
                .flat_map(|(key, value)| [key, value])
                .fold((BYTES_PER_NODE, 0), add),
        }
    }
}

/// Reads a scalar without quotes by YAML 1.2. Digits after a leading zero stay text, as `007` is no
/// amount.
fn boolean_or_number(text: &str) -> Option<serde_json::Value> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let in_base = |digits, base| u64::from_str_radix(digits, base).ok().map(Into::into);
    match unsigned.as_bytes() {
        _ if matches!(text, "true" | "True" | "TRUE") => Some(true.into()),
        _ if matches!(text, "false" | "False" | "FALSE") => Some(false.into()),
        _ if let Some(digits) = text.strip_prefix("0x") => in_base(digits, 16),
        _ if let Some(digits) = text.strip_prefix("0o") => in_base(digits, 8),
        [b'0', b'0'..=b'9', ..] => None,
        [b'0'..=b'9' | b'.', ..] => serde_json::from_str(text.trim_start_matches('+'))
            .ok()
            .or_else(|| serde_json::Number::from_f64(text.parse().ok()?).map(Into::into)),
        _ => None,
    }
}

/// Parses the one document in the bytes `range` of `source`.
pub fn parse(source: &Source, range: Range<usize>) -> Result<Node, Diagnostic> {
    let mut builder = Builder {
        source,
        range: range.clone(),
        open: Vec::new(),
        anchors: HashMap::new(),
        copied_bytes: 0,
        root: None,
    };
    for event in Parser::new_from_str(&source.text[range.clone()]) {
        let (event, span) = event.map_err(|error| builder.syntax_error(&error))?;
        builder.take(event, span)?;
    }
    Ok(builder.root.unwrap_or(Node {
        value: Value::Null,
        span: range.start..range.start,
        is_plain: true,
    }))
}

/// Where `text` stops being YAML of any number of documents, and why.
pub fn syntax_error(text: &str) -> Option<(usize, String)> {
    let error = Parser::new_from_str(text).find_map(Result::err)?;
    let at = error.marker().byte_offset().unwrap_or_default();
    Some((
        text.floor_char_boundary(at.min(text.len().saturating_sub(1))),
        error.info(),
    ))
}

struct Builder<'a> {
    source: &'a Source,
    range: Range<usize>,
    open: Vec<Collection>,
    anchors: HashMap<usize, Node>,
    copied_bytes: usize,
    root: Option<Node>,
}

struct Collection {
    anchor: usize,
    span: Range<usize>,
    children: Vec<Node>,
}

impl Builder<'_> {
    fn take(&mut self, event: Event<'_>, span: Span) -> Result<(), Diagnostic> {
        let span = span.byte_range().unwrap_or_default();
        let span = self.range.start + span.start..self.range.start + span.end;
        match event {
            Event::Scalar {
                value,
                style,
                anchor_id,
                ..
            } => {
                let is_plain = matches!(style, ScalarStyle::Plain { .. });
                let is_null = is_plain && matches!(&*value, "" | "~" | "null" | "Null" | "NULL");
                let value = if is_null {
                    Value::Null
                } else {
                    Value::Scalar(value.into_owned())
                };
                self.add(
                    Node {
                        value,
                        span,
                        is_plain,
                    },
                    anchor_id,
                )
            }
            Event::Alias { anchor_id, .. } => {
                let Some(node) = self.anchors.get(&anchor_id).cloned() else {
                    return Err(self.error(span, "this alias stands inside its own anchor"));
                };
                self.charge(&node, span)?;
                self.add(node, 0)
            }
            Event::SequenceStart { anchor_id, .. } | Event::MappingStart { anchor_id, .. } => {
                if self.open.len() >= DEEPEST {
                    return Err(self.too_deep(span));
                }
                self.open.push(Collection {
                    anchor: anchor_id,
                    span,
                    children: Vec::new(),
                });
                Ok(())
            }
            Event::SequenceEnd { .. } => self.close(Value::List),
            Event::MappingEnd { .. } => self.close(into_map),
            _ => Ok(()),
        }
    }

    fn close(&mut self, make: fn(Vec<Node>) -> Value) -> Result<(), Diagnostic> {
        let Some(collection) = self.open.pop() else {
            return Ok(());
        };
        let node = Node {
            value: make(collection.children),
            span: collection.span,
            is_plain: false,
        };
        self.add(node, collection.anchor)
    }

    fn add(&mut self, node: Node, anchor: usize) -> Result<(), Diagnostic> {
        if anchor != 0 {
            self.charge(&node, node.span.clone())?;
            self.anchors.insert(anchor, node.clone());
        }
        match self.open.last_mut() {
            Some(parent) => parent.children.push(node),
            // A `---` at the end of a file opens an empty document.
            None if matches!(node.value, Value::Null) => {}
            None if self.root.is_none() => self.root = Some(node),
            None => {
                let error = self.error(node.span, "a second YAML document starts here");
                return Err(error.hint("keep one document in a file: remove the `---` above"));
            }
        }
        Ok(())
    }

    fn charge(&mut self, copy: &Node, span: Range<usize>) -> Result<(), Diagnostic> {
        let (bytes, depth) = copy.measure();
        self.copied_bytes += bytes;
        if self.open.len() + depth > DEEPEST {
            return Err(self.too_deep(span));
        }
        if self.copied_bytes > MOST_COPIED_BYTES {
            let message = format!("YAML aliases copy over {} MiB", MOST_COPIED_BYTES >> 20);
            return Err(Diagnostic::new(Code::Limit, message)
                .at(Location::span(self.source, span))
                .hint("write the values out, or share long text through a context file"));
        }
        Ok(())
    }

    fn too_deep(&self, span: Range<usize>) -> Diagnostic {
        Diagnostic::new(Code::Limit, format!("YAML is nested over {DEEPEST} deep"))
            .at(Location::span(self.source, span))
            .hint("no setting needs more than a few levels")
    }

    fn error(&self, span: Range<usize>, problem: &str) -> Diagnostic {
        Diagnostic::new(Code::InvalidYaml, format!("invalid YAML: {problem}"))
            .at(Location::span(self.source, span))
    }

    fn syntax_error(&self, error: &ScanError) -> Diagnostic {
        let text = &self.source.text[self.range.clone()];
        let offset = error.marker().byte_offset().unwrap_or_default();
        let at = text.floor_char_boundary(offset.min(text.trim_end().len()));
        let line_start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
        let line = text[line_start..].lines().next().unwrap_or_default();
        let at = self.range.start + at;
        if matches!(error.kind(), ErrorKind::RecursionLimitExceeded) {
            return self.too_deep(at..at + 1);
        }
        self.error(at..at + 1, &error.info())
            .hint(syntax_hint(line, text))
    }
}

/// Pairs up keys and values, and takes in what `<<` merges unless the map sets it itself.
fn into_map(children: Vec<Node>) -> Value {
    let mut children = children.into_iter();
    let (merges, mut entries): (Vec<_>, Vec<_>) =
        std::iter::from_fn(|| children.next().zip(children.next()))
            .partition(|(key, _)| key.as_str() == Some("<<"));
    let merged = merges.into_iter().flat_map(|(_, node)| match node.value {
        Value::List(maps) => maps,
        _ => vec![node],
    });
    for map in merged {
        if let Value::Map(mut inherited) = map.value {
            let own: std::collections::HashSet<_> =
                entries.iter().map(|(key, _)| key.as_str()).collect();
            inherited.retain(|(key, _)| !own.contains(&key.as_str()));
            entries.append(&mut inherited);
        }
    }
    Value::Map(entries)
}

fn syntax_hint(line: &str, document: &str) -> &'static str {
    let content = line.trim_start_matches([' ', '-']);
    if document.lines().any(|line| line.starts_with("<<<<<<< ")) {
        "this file holds a merge conflict: keep one side, and delete the lines that git added"
    } else if content.starts_with(['\t', '\u{a0}']) {
        "indent with ordinary spaces: YAML takes neither tabs nor no-break spaces"
    } else if document.contains(":\u{a0}") {
        "a no-break space follows a colon, here or above: type an ordinary space in its place"
    } else if content.starts_with("```") {
        "remove the Markdown fence around the YAML"
    } else if content.starts_with('*') || content.contains("[*") || content.contains(", *") {
        "put a pattern that starts with `*` in quotes, as in `\"*\": link`"
    } else if content.matches(": ").count() > 1 {
        "put a value that holds `: ` in quotes"
    } else {
        "check the indentation, quotes and brackets on this line and the one above"
    }
}
