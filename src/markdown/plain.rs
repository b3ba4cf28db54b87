//! A body as running text, for excerpts and search.
//!
//! The common markup is stripped line by line, with no parsing: the code runs over every body of a
//! build, and a stray `*` in a snippet does no harm. Only a docs page with other markup is parsed.

use std::ops::Range;

use comrak::Arena;

use comrak::nodes::NodeValue;

use super::anchors::heading_text;
use super::fences::{self, Fences, Place};
use super::nodes::text_of;
use super::tree::Tree;
use super::{Dialect, marks, mdx};
use crate::text::{scan, source};

/// The words of a body, with a line for each paragraph, heading, item, row and line of code.
#[derive(Debug, Default)]
pub struct PlainText {
    pub text: String,
    /// The bytes of `text` that each heading takes up.
    pub headings: Vec<Range<usize>>,
}

impl PlainText {
    pub fn of(body: &str, dialect: Dialect) -> Self {
        let mut plain = Self {
            text: String::with_capacity(body.len()),
            headings: Vec::new(),
        };
        if dialect == Dialect::Page && has_rare_markup(body) {
            plain.add_tree(body);
        } else {
            plain.add_lines(body, dialect);
        }
        plain.text.pop();
        plain
    }

    fn add_lines(&mut self, body: &str, dialect: Dialect) {
        let mut fences = Fences::default();
        let mut in_paragraph = false;
        for (_, whole) in source::lines(body) {
            let (line, start) = (whole.trim(), self.text.len());
            let was_in_paragraph = std::mem::take(&mut in_paragraph);
            match fences.place_of(whole) {
                Place::Opening | Place::Closing => {}
                Place::Code => self.text.push_str(line),
                Place::Prose if let Some(heading) = heading(line, dialect) => {
                    self.add_heading(&heading)
                }
                Place::Prose if line.bytes().all(|byte| b"-=*_|:>/ ".contains(&byte)) => {}
                Place::Prose if dialect == Dialect::Page && is_definition(line) => {}
                Place::Prose => {
                    let words = without_block_markers(line);
                    if was_in_paragraph && words.len() == line.len() && !starts_own_line(line) {
                        self.text.pop();
                        self.text.push(' ');
                    }
                    push_words(&mut self.text, words, line.starts_with('|'));
                    in_paragraph =
                        self.text.len() > start && !line.starts_with(['|', '<', '!', '?', '=']);
                }
            }
            self.end_line();
        }
    }

    fn add_tree(&mut self, body: &str) {
        let arena = Arena::new();
        let tree = Tree::parse(&arena, body, Dialect::Page);
        for node in tree.root.descendants() {
            match &node.data().value {
                NodeValue::Heading(_) if tree.titled_by(node).is_none() => {
                    self.add_heading(&heading_text(node))
                }
                NodeValue::TableCell => self.text.extend([
                    node.previous_sibling().map_or("", |_| " · "),
                    &text_of(node),
                ]),
                NodeValue::Heading(_) | NodeValue::Paragraph | NodeValue::Subtext => {
                    self.add_line(&text_of(node))
                }
                NodeValue::CodeBlock(code) => {
                    code.literal.lines().for_each(|line| self.add_line(line))
                }
                NodeValue::BlockDirective(it) => self.add_line(
                    without_block_markers(&format!(":::{}", it.info)).trim_end_matches(']'),
                ),
                NodeValue::TableRow(_) => self.end_line(),
                _ => {}
            }
        }
        self.end_line();
    }

    fn add_heading(&mut self, text: &str) {
        self.add_line(text);
        let end = self.text.len().saturating_sub(1);
        self.headings
            .extend((!text.is_empty()).then(|| end - text.len()..end));
    }

    fn add_line(&mut self, line: &str) {
        self.end_line();
        self.text.push_str(line.trim());
        self.end_line();
    }

    fn end_line(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with('\n') {
            self.text.push('\n');
        }
    }
}

fn has_rare_markup(body: &str) -> bool {
    let has_any = |text: &str| {
        let mut tags = memchr::memchr_iter(b'<', text.as_bytes());
        tags.any(|at| text[at + 1..].starts_with(|it: char| it.is_ascii_alphabetic()))
            || text.starts_with("import ")
            || text.starts_with("export ")
            || text.contains("==")
            || marks::may_have_any(text)
    };
    mdx::has_wrapper(body) || fences::may_have_in_prose(body, has_any)
}

/// The text of the heading that `line` is. It is parsed only if it has markup.
fn heading(line: &str, dialect: Dialect) -> Option<String> {
    let text = line
        .strip_prefix('#')?
        .trim_start_matches('#')
        .strip_prefix(' ')?;
    let is_markup =
        |(at, sign): (usize, &str)| !matches!(sign, "&" | ":") || !text[at + 1..].starts_with(' ');
    if !text
        .match_indices(['#', '&', '*', ':', '<', '[', '\\', '_', '`', '{', '~'])
        .any(is_markup)
    {
        return Some(text.trim().to_owned());
    }
    let arena = Arena::new();
    Some(heading_text(
        Tree::parse(&arena, line, dialect).root.first_child()?,
    ))
}

/// A link's definition, which a docs page does not show.
fn is_definition(line: &str) -> bool {
    line.starts_with('[')
        && !line.starts_with("[^")
        && line
            .split_once(']')
            .is_some_and(|(_, rest)| rest.starts_with(": "))
}

/// A tag, or a numbered item.
fn starts_own_line(line: &str) -> bool {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    line.starts_with('<') || after_number.len() < line.len() && after_number.starts_with(['.', ')'])
}

fn without_block_markers(line: &str) -> &str {
    let mut line = line.trim_start_matches(['>', ' ']);
    if line.starts_with("[!") {
        return line
            .split_once(']')
            .map_or(line, |(_, title)| title.trim_start_matches(['+', '-', ' ']));
    }
    if line.starts_with(":::") {
        return line.split_once([' ', '[']).map_or("", |(_, title)| title);
    }
    match line.split_once(' ') {
        Some(("!!!" | "???" | "???+" | "===", rest))
            if !rest.contains(' ') || rest.ends_with('"') =>
        {
            line = rest
                .split_once('"')
                .map_or("", |(_, title)| title.trim_end_matches('"'));
        }
        Some(("-" | "*" | "+", rest)) => {
            line = rest
                .strip_prefix("[ ] ")
                .or_else(|| rest.strip_prefix("[x] "))
                .unwrap_or(rest);
        }
        _ => {}
    }
    line.trim_matches(['|', ' '])
}

fn push_words(text: &mut String, mut line: &str, is_table_row: bool) {
    let length = line.len();
    for from_start in scan::find_all(line.as_bytes(), is_mark) {
        // A mark in an address or in a footnote's label has been skipped with it.
        let Some(at) = from_start.checked_sub(length - line.len()) else {
            continue;
        };
        let (words, rest) = line.split_at(at);
        let (mark, mut rest) = rest.split_at(1);
        match mark {
            "|" if is_table_row => {
                text.push_str(words.trim_end());
                text.push_str(" · ");
                rest = rest.trim_start();
            }
            "[" if rest.starts_with('^') => {
                text.push_str(words);
                rest = skip_past(rest, b']').map_or(rest, |after| after.trim_start_matches(':'));
            }
            "[" => text.push_str(words.strip_suffix('!').unwrap_or(words)),
            "]" if rest.starts_with('(') => {
                text.push_str(words);
                rest = skip_past(rest, b')').unwrap_or(rest);
            }
            "|" => text.push_str(&line[..=at]),
            "*" if words.ends_with(' ') && rest.starts_with(' ') => text.push_str(&line[..=at]),
            _ => text.push_str(words),
        }
        line = rest;
    }
    text.push_str(line);
}

#[inline]
fn is_mark(byte: u8) -> bool {
    (byte == b'*') | (byte == b'`') | (byte == b'[') | (byte == b']') | (byte == b'|')
}

/// What follows the next `end`. The search is bounded, so that a line of openers stays linear.
fn skip_past(text: &str, end: u8) -> Option<&str> {
    let at = memchr::memchr(end, &text.as_bytes()[..text.len().min(2048)])?;
    Some(&text[at + 1..])
}
