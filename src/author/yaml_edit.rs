//! Small edits to YAML that leave its comments and layout alone.
//!
//! YAML has more forms than are foreseen here, so an edit counts only once [`Yaml::verified`] has
//! read its result.

use std::ops::Range;

use crate::text::edit::Edit;
use crate::text::source::Source;
use crate::yaml::{self, Node, Value};

/// The YAML document in some bytes of a source.
pub(super) struct Yaml<'a> {
    source: &'a Source,
    range: Range<usize>,
    root: Node,
}

impl<'a> Yaml<'a> {
    /// `None` unless it is a map or empty.
    pub fn parse(source: &'a Source, range: Range<usize>) -> Option<Self> {
        let root = yaml::parse(source, range.clone()).ok()?;
        matches!(root.value, Value::Map(_) | Value::Null).then_some(Self {
            source,
            range,
            root,
        })
    }

    /// The key and the value of a top-level entry.
    pub fn get(&self, key: &str) -> Option<&(Node, Node)> {
        self.root
            .entries()
            .iter()
            .find(|(own, _)| own.as_str() == Some(key))
    }

    /// `edit`, if it leaves all top-level entries but `key` as they are, and gives that one a value
    /// for which `is_right` holds.
    pub fn verified(
        &self,
        edit: Edit,
        key: &str,
        is_right: impl Fn(&Node) -> bool,
    ) -> Option<Edit> {
        let edited = edit.preview(self.source);
        let end = self.range.end + edited.text.len() - self.source.text.len();
        let after = Yaml::parse(&edited, self.range.start..end)?;
        let is_other = |(own, _): &&(Node, Node)| own.as_str() != Some(key);
        let others = |root| {
            Node::entries(root)
                .iter()
                .filter(is_other)
                .flat_map(|(key, value)| [key, value])
        };
        (all_same(others(&self.root), others(&after.root)) && is_right(&after.get(key)?.1))
            .then_some(edit)
    }

    pub fn set(&self, (key, old): &(Node, Node), value: &str) -> Edit {
        if !self.is_left_out(old) {
            return Edit::replace(old.span.clone(), value);
        }
        let rest = &self.text()[key.span.end..];
        match rest.trim_start_matches(' ').strip_prefix(':') {
            Some(after) => Edit::insert(self.text().len() - after.len(), format!(" {value}")),
            None => Edit::insert(key.span.end, format!(": {value}")),
        }
    }

    /// Adds a top-level entry, written as `block` or as `flow` to match the others.
    pub fn add(&self, block: &str, flow: &str) -> Edit {
        if self.is_flow(&self.root) {
            return self.append(&self.root, flow);
        }
        let is_marker = |line: &&str| matches!(line.trim_end(), "---" | "...");
        let text = self.text()[self.range.clone()].trim_end_matches('\n');
        let end = match text.lines().next_back().filter(is_marker) {
            Some(marker) if !self.root.entries().is_empty() => text.len() - marker.len(),
            _ => self.range.len(),
        };
        let indent = self
            .root
            .entries()
            .first()
            .map_or("", |(key, _)| self.indent(key.span.start));
        let lines = block.lines().map(|line| format!("{indent}{line}\n"));
        self.insert_lines(self.range.start + end, lines.collect())
    }

    /// Gives a top-level key that has no value the one `entry`.
    pub fn nest(&self, empty: &(Node, Node), entry: &str) -> Edit {
        let (key, value) = empty;
        if self.is_flow(&self.root) || !self.is_left_out(value) {
            return self.set(empty, &format!("{{{entry}}}"));
        }
        let line = format!("{}  {entry}\n", self.indent(key.span.start));
        self.insert_lines(self.next_line(key.span.end), line)
    }

    /// Adds `item` at the end of a list or a map.
    pub fn append(&self, collection: &Node, item: &str) -> Edit {
        let (start, end) = (collection.span.start, self.end_of_items(collection));
        let last = match &collection.value {
            Value::List(items) => items.last(),
            _ => collection.entries().last().map(|(key, _)| key),
        };
        let Some(last) = last.map(|last| last.span.start) else {
            return Edit::insert(end, item);
        };
        if !self.is_flow(collection) {
            let dash = if matches!(collection.value, Value::List(_)) {
                "- "
            } else {
                ""
            };
            let line = format!("{}{dash}{item}\n", self.indent(last));
            return self.insert_lines(self.next_line(end), line);
        }
        let rest = &self.text()[end..self.next_line(end)];
        let is_one_a_line = self.text()[start..last].contains('\n');
        if !is_one_a_line
            || rest
                .split('#')
                .next()
                .is_some_and(|code| code.contains([']', '}']))
        {
            return Edit::insert(end, format!(", {item}"));
        }
        // A comment stays on the line that it is about.
        let indent = self.indent(last);
        if rest.trim_start().starts_with(',') {
            Edit::insert(end + rest.len(), format!("{indent}{item},\n"))
        } else {
            Edit::replace(end..end + rest.len(), format!(",{rest}{indent}{item}\n"))
        }
    }

    /// Takes out the entry of a list or a map that has the scalar at `span` as its key or its
    /// value.
    pub fn remove(&self, span: &Range<usize>) -> Option<Edit> {
        let mut expected = self.root.clone();
        let edit = self.without(&mut expected, span)?;
        let edited = edit.preview(self.source);
        let after = Yaml::parse(
            &edited,
            self.range.start..self.range.end + edited.text.len() - self.source.text.len(),
        )?;
        is_same(&expected, &after.root).then_some(edit)
    }

    /// Takes out a top-level entry.
    pub fn remove_key(&self, (key, _): &(Node, Node)) -> Option<Edit> {
        self.remove(&key.span)
    }

    /// Gives a top-level entry a value on one line, however many the old one takes up.
    pub fn replace(&self, entry @ (key, old): &(Node, Node), value: &str) -> Edit {
        let start = self.after_colon(key);
        match self.text().get(start..self.end(old)).map(str::trim_end) {
            Some(written) if written.contains('\n') => {
                Edit::replace(start..start + written.len(), format!(" {value}"))
            }
            _ if self.is_flow(old) => Edit::replace(old.span.start..self.end(old), value),
            _ => self.set(entry, value),
        }
    }

    /// The bytes of an item that starts with `first` and ends with `last`. One that has lines of
    /// its own takes those with it, and the comments right above them.
    pub fn extent(&self, first: &Node, last: &Node, is_in_block: bool) -> Range<usize> {
        let end = if self.is_left_out(last) {
            self.after_colon(first)
        } else {
            self.end(last)
        };
        if !is_in_block {
            return first.span.start..end;
        }
        let line_start = |at: usize| self.text()[..at].rfind('\n').map_or(0, |end| end + 1);
        let mut start = line_start(first.span.start);
        while start > 0
            && self.text()[line_start(start - 1)..]
                .trim_start_matches(' ')
                .starts_with('#')
        {
            start = line_start(start - 1);
        }
        start
            ..self.text()[..self.next_line(end)]
                .trim_end_matches('\n')
                .len()
    }

    /// Does the same to `node`, so that the edit's result can be held against that.
    fn without(&self, node: &mut Node, span: &Range<usize>) -> Option<Edit> {
        let is_it = |node: &Node| node.span == *span && node.as_str().is_some();
        let holds_it = |(key, value): &(Node, Node)| is_it(key) || is_it(value);
        let item = |item: &Node| {
            let holds_only_it = only_scalars(item).is_some_and(|all| all.into_iter().any(is_it));
            (item.span.start..self.end(item), holds_only_it)
        };
        let entry = |entry @ (key, value): &(Node, Node)| {
            let end = if self.is_left_out(value) {
                self.after_colon(key)
            } else {
                self.end(value)
            };
            (key.span.start..end, holds_it(entry))
        };
        let is_flow = self.is_flow(node);
        let items: Vec<_> = match &node.value {
            Value::List(items) => items.iter().map(item).collect(),
            Value::Map(entries) => entries.iter().map(entry).collect(),
            _ => return None,
        };
        let Some(at) = items.iter().position(|(_, is_it)| *is_it) else {
            return match &mut node.value {
                Value::List(items) => items.iter_mut().find_map(|item| self.without(item, span)),
                Value::Map(entries) => entries
                    .iter_mut()
                    .find_map(|(_, value)| self.without(value, span)),
                _ => None,
            };
        };
        match &mut node.value {
            _ if items.len() == 1 && !is_flow => node.value = Value::Null,
            Value::List(items) => drop(items.remove(at)),
            Value::Map(entries) => drop(entries.remove(at)),
            _ => {}
        }
        let own = &items[at].0;
        let line_start = self.text()[..own.start]
            .rfind('\n')
            .map_or(0, |end| end + 1);
        let line_end = self.next_line(own.end.saturating_sub(1));
        let has_own_lines = self.text()[line_start..own.start]
            .trim_matches([' ', '-'])
            .is_empty()
            && self.text()[own.end..line_end]
                .split('#')
                .next()
                .is_some_and(|rest| rest.trim_matches([' ', ',', '\n']).is_empty());
        let gone = match (items.get(at + 1), at.checked_sub(1)) {
            _ if !is_flow || has_own_lines => line_start..line_end,
            (Some((next, _)), _) => own.start..next.start,
            (None, Some(previous)) => items[previous].0.end..own.end,
            (None, None) => own.clone(),
        };
        Some(Edit::replace(gone, ""))
    }

    fn after_colon(&self, key: &Node) -> usize {
        key.span.end + usize::from(self.text()[key.span.end..].starts_with(':'))
    }

    pub fn is_flow(&self, node: &Node) -> bool {
        let opens = |bracket| self.text()[node.span.start..].starts_with(bracket);
        match node.value {
            Value::List(_) => opens('['),
            Value::Map(_) => opens('{'),
            _ => false,
        }
    }

    /// A scalar with its quotes.
    pub fn written(&self, scalar: &Node) -> &str {
        &self.text()[scalar.span.clone()]
    }

    fn text(&self) -> &str {
        &self.source.text
    }

    fn is_left_out(&self, node: &Node) -> bool {
        let is_spelled = || {
            self.text()
                .get(node.span.clone())
                .is_some_and(|raw| raw == "~" || raw.eq_ignore_ascii_case("null"))
        };
        matches!(node.value, Value::Null) && !is_spelled()
    }

    /// Where the last item ends, or the opening bracket if there is none.
    fn end_of_items(&self, collection: &Node) -> usize {
        match (&collection.value, collection.entries().last()) {
            (Value::List(items), _) if let Some(last) = items.last() => self.end(last),
            (_, Some((key, value))) if self.is_left_out(value) => self.after_colon(key),
            (_, Some((_, value))) => self.end(value),
            _ => self.text().ceil_char_boundary(collection.span.start + 1),
        }
    }

    fn end(&self, node: &Node) -> usize {
        if matches!(node.value, Value::Null | Value::Scalar(_)) {
            return node.span.end;
        }
        let end = self.end_of_items(node);
        let bracket = self.text()[end..]
            .find([']', '}'])
            .filter(|_| self.is_flow(node));
        bracket.map_or(end, |at| end + at + 1)
    }

    fn indent(&self, at: usize) -> &str {
        let line = self.text()[..at].rsplit('\n').next().unwrap_or_default();
        &line[..line.len() - line.trim_start_matches(' ').len()]
    }

    fn next_line(&self, at: usize) -> usize {
        self.text()[at..]
            .find('\n')
            .map_or(self.text().len(), |end| at + end + 1)
    }

    /// The last line of a file may have no line end.
    fn insert_lines(&self, at: usize, lines: String) -> Edit {
        if at == 0 || self.text()[..at].ends_with('\n') {
            Edit::insert(at, lines)
        } else {
            Edit::insert(at, format!("\n{lines}"))
        }
    }
}

/// `text` as a scalar that reads the same in block and in flow style, and to any YAML reader.
pub(super) fn scalar(text: &str) -> String {
    let is_keyword =
        ["null", "true", "false", "yes", "no", "on", "off"].contains(&&*text.to_lowercase());
    let is_plain = text.starts_with(char::is_alphabetic)
        && !text.ends_with(' ')
        && text
            .chars()
            .all(|letter| letter.is_alphanumeric() || " -_./".contains(letter));
    if is_plain && !is_keyword {
        text.to_owned()
    } else {
        serde_json::Value::from(text).to_string()
    }
}

/// The scalars of a node that leads to a single one, as a group of `nav` with one page does.
fn only_scalars(node: &Node) -> Option<Vec<&Node>> {
    match &node.value {
        Value::List(items) if let [only] = &items[..] => only_scalars(only),
        Value::Map(entries) if let [(key, value)] = &entries[..] => {
            Some([vec![key], only_scalars(value).unwrap_or_default()].concat())
        }
        Value::List(_) | Value::Map(_) => None,
        Value::Null | Value::Scalar(_) => Some(vec![node]),
    }
}

fn all_same<'n>(a: impl Iterator<Item = &'n Node>, b: impl Iterator<Item = &'n Node>) -> bool {
    let (a, b): (Vec<_>, Vec<_>) = (a.collect(), b.collect());
    a.len() == b.len() && a.into_iter().zip(b).all(|(a, b)| is_same(a, b))
}

fn is_same(a: &Node, b: &Node) -> bool {
    let flat = |map| {
        Node::entries(map)
            .iter()
            .flat_map(|(key, value)| [key, value])
    };
    match (&a.value, &b.value) {
        (Value::Null, Value::Null) => true,
        // A block of text at the very end of a file gains a line end when a line follows.
        (Value::Scalar(a), Value::Scalar(b)) => a.trim_end() == b.trim_end(),
        (Value::List(a), Value::List(b)) => all_same(a.iter(), b.iter()),
        (Value::Map(_), Value::Map(_)) => all_same(flat(a), flat(b)),
        _ => false,
    }
}
