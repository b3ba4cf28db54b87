//! The callouts and tabs that comrak does not know: `!!! tip`, `=== "Tab"` and `/// note` of
//! MkDocs, and components such as `<Aside>` and `<TabItem>`.
//!
//! Each is rewritten as a block quote that starts with a heading. The line on which such a quote
//! starts tells it from one that the author wrote.

use std::collections::{BTreeMap, BTreeSet};

use super::Dialect;
use super::tags::attribute;

/// Deeper blocks are left as text, which keeps the rewritten lines short.
const MAX_DEPTH: usize = 16;
const INDENT: usize = 4;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Block {
    Admonition { kind: String },
    Collapsible { kind: String, open: bool },
    Tab,
}

pub(super) struct Rewritten {
    pub text: String,
    /// The blocks, by the line of `text` on which they start.
    pub blocks: BTreeMap<usize, Block>,
    /// For each line of `text`, the line of the body that it came from. Both count from 1.
    pub origins: Vec<usize>,
}

struct Open<'a> {
    /// Its first line is indented this far within the block around it.
    indent: usize,
    /// Without a closing line, it ends where its content is no longer indented.
    closer: Option<&'a str>,
    /// A block with a closing line has its content indented as far as its first line of content.
    content_indent: Option<usize>,
}

/// Rewrites every block but those that start on a line in `literal`; `None` if there is no other.
pub(super) fn rewrite(
    body: &str,
    dialect: Dialect,
    literal: &BTreeSet<usize>,
) -> Option<Rewritten> {
    let has = |marker: &str| memchr::memmem::find(body.as_bytes(), marker.as_bytes()).is_some();
    let has_components = dialect == Dialect::Page
        && ["</Aside>", "</Admonition>", "</TabItem>"]
            .into_iter()
            .any(has);
    if !has_components
        && !["!!!", "???", "=== \"", "===+ \"", "===! \"", "///\n"]
            .into_iter()
            .any(has)
        && !body.ends_with("///")
    {
        return None;
    }
    let mut out = Rewritten {
        text: String::new(),
        blocks: BTreeMap::new(),
        origins: vec![0],
    };
    let mut open: Vec<Open<'_>> = Vec::new();
    let lines = (1..).zip(body.lines()).flat_map(|(number, line)| {
        let parts = on_one_line(line).filter(|_| has_components && !literal.contains(&number));
        parts
            .map_or(vec![line], Vec::from)
            .into_iter()
            .map(move |part| (number, part))
    });
    for (number, line) in lines {
        let (mut rest, mut depth) = (line, 0);
        while let Some(inner) = open.get_mut(depth).and_then(|block| block.content(rest)) {
            rest = inner;
            depth += 1;
        }
        let closed = open[..depth]
            .iter()
            .rposition(|block| block.closer == Some(rest.trim()));
        if let Some(depth) = closed.or((depth < open.len()).then_some(depth)) {
            open.truncate(depth);
            out.push_line(&open, "", number);
        }
        if closed.is_some() {
            continue;
        }
        let content = rest.trim();
        let opened = indented(content)
            .or_else(|| slashed(content))
            .filter(|_| !rest.starts_with('\t'))
            .or_else(|| component(content).filter(|_| has_components));
        match opened.filter(|_| depth < MAX_DEPTH && !literal.contains(&number)) {
            Some((block, title, closer)) => {
                let indent = rest.len() - rest.trim_start_matches(' ').len();
                // Components are often indented inside each other, which makes no code block of
                // them.
                let indent = if content.starts_with('<') {
                    indent.min(INDENT - 1)
                } else {
                    indent
                };
                open.push(Open {
                    indent,
                    closer,
                    content_indent: None,
                });
                out.blocks.insert(out.origins.len(), block);
                out.push_line(&open, &format!("# {title} #"), number);
            }
            None => out.push_line(&open, rest, number),
        }
    }
    (!out.blocks.is_empty()).then_some(out)
}

impl Open<'_> {
    /// What `line` holds inside this block, unless the block has ended.
    fn content<'l>(&mut self, line: &'l str) -> Option<&'l str> {
        if self.closer.is_none() {
            return dedent(line, self.indent + INDENT);
        }
        let words = line.trim_start();
        if words.is_empty() {
            return Some("");
        }
        let indent = *self.content_indent.get_or_insert(line.len() - words.len());
        Some(dedent(line, indent).unwrap_or(words))
    }
}

impl Rewritten {
    fn push_line(&mut self, open: &[Open<'_>], content: &str, origin: usize) {
        for block in open {
            self.text.extend(std::iter::repeat_n(' ', block.indent));
            self.text.push_str("> ");
        }
        self.text.push_str(content);
        self.text.push('\n');
        self.origins.push(origin);
    }
}

/// The line without its first `width` columns, if those are blank.
fn dedent(line: &str, width: usize) -> Option<&str> {
    let mut column = 0;
    for (at, byte) in line.bytes().enumerate() {
        match byte {
            _ if column >= width => return Some(&line[at..]),
            b' ' => column += 1,
            b'\t' => column += INDENT - column % INDENT,
            _ => return None,
        }
    }
    Some("")
}

/// A block, its title, and the line that closes it.
type Opened<'a> = (Block, &'a str, Option<&'a str>);

fn indented(line: &str) -> Option<Opened<'_>> {
    let (marker, rest) = line.split_once(' ')?;
    let (words, title) = match rest.split_once('"') {
        Some((words, title)) => (words, title.strip_suffix('"')?),
        None => (rest, ""),
    };
    let mut words = words.split_whitespace();
    let kind = words.next();
    if !words.all(|word| matches!(word, "inline" | "end" | "annotate")) {
        return None;
    }
    let block = match marker {
        "!!!" => Block::Admonition {
            kind: named(kind?)?,
        },
        "???" | "???+" => Block::Collapsible {
            kind: named(kind?)?,
            open: marker == "???+",
        },
        "===" | "===+" | "===!" if kind.is_none() && !title.is_empty() => Block::Tab,
        _ => return None,
    };
    Some((block, title, None))
}

fn slashed(line: &str) -> Option<Opened<'_>> {
    let (fence, rest) = line
        .split_once(' ')
        .filter(|(fence, _)| fence.len() >= 3 && fence.bytes().all(|it| it == b'/'))?;
    let (kind, title) = rest.split_once('|').unwrap_or((rest, ""));
    let block = match kind.trim() {
        "tab" => Block::Tab,
        "details" => Block::Collapsible {
            kind: "note".into(),
            open: false,
        },
        "admonition" => Block::Admonition {
            kind: "note".into(),
        },
        kind => Block::Admonition {
            kind: named(kind).filter(|it| it == kind)?,
        },
    };
    Some((block, title.trim(), Some(fence)))
}

/// The opening tag, the content and the closing tag of a component that is written on one line.
fn on_one_line(line: &str) -> Option<[&str; 3]> {
    let (opening, rest) = line.split_at(line.find('>')? + 1);
    let closer = component(opening.trim())?.2?;
    Some([opening, rest.trim_end().strip_suffix(closer)?, closer])
}

fn component(line: &str) -> Option<Opened<'_>> {
    let tag = line
        .strip_prefix('<')?
        .strip_suffix('>')
        .filter(|tag| !tag.contains("</") && !tag.ends_with('/'))?;
    let value = |name| attribute(tag, name);
    let callout = || {
        Some(Block::Admonition {
            kind: named(value("type").unwrap_or("note"))?,
        })
    };
    let title = value("title").unwrap_or_default();
    Some(match tag.split(' ').next()? {
        "Aside" => (callout()?, title, Some("</Aside>")),
        "Admonition" => (callout()?, title, Some("</Admonition>")),
        "TabItem" => (
            Block::Tab,
            value("label").or(value("value"))?,
            Some("</TabItem>"),
        ),
        _ => return None,
    })
}

pub(super) fn named(kind: &str) -> Option<String> {
    (!kind.is_empty() && kind.chars().all(|it| it.is_alphabetic() || it == '-'))
        .then(|| kind.to_lowercase())
}
