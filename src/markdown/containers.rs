//! The callouts and tabs that comrak does not know: `!!! tip`, `=== "Tab"` and `/// note` of
//! MkDocs, and components such as `<Aside>` and `<TabItem>`.
//!
//! Each is rewritten as a block quote that starts with a heading. The line on which such a quote
//! starts tells it from one that the author wrote. A line that opens a block which nothing closes is
//! escaped, so that it stays one line.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::Dialect;
use super::fences::Place;
use super::lines::{self, Line, Opening};
use super::tag::Tag;

/// Deeper blocks are left as text, which keeps the rewritten lines short.
const MAX_DEPTH: usize = 16;
const INDENT: usize = 4;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Block {
    Admonition {
        kind: String,
    },
    Collapsible {
        kind: String,
        open: bool,
    },
    Tab(TabSet),
    /// Any other element or component. It keeps its tags, and only its content is moved left.
    Element,
}

/// Neighbouring tabs belong together if this is the same.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct TabSet {
    line: usize,
    /// Sets with one key show the same tab.
    pub sync: Option<String>,
}

#[derive(Default)]
pub(super) struct Rewritten {
    pub text: String,
    /// The blocks, by the line of `text` on which they start.
    pub blocks: BTreeMap<usize, Block>,
    /// For each line of `text`, the line of the body that it came from. Both count from 1.
    pub origins: Vec<usize>,
    /// The lines of the body that open what nothing closes, each with its mark.
    pub unclosed: Vec<(usize, String)>,
}

#[derive(Default)]
struct Open {
    /// Its first line is indented this far within the block around it.
    indent: usize,
    /// Without a closing line, it ends where its content is no longer indented.
    closer: Option<String>,
    is_quoted: bool,
    /// In a component, as in all of MDX, indentation makes no code block.
    is_component: bool,
    /// A block with a closing line loses this much indentation on the current line.
    content_indent: Option<usize>,
    is_in_list: bool,
    tabs: TabSet,
}

/// Rewrites every block but those that start on a line in `literal`; `None` if there is no other.
pub(super) fn rewrite(
    body: &str,
    dialect: Dialect,
    literal: &BTreeSet<usize>,
) -> Option<Rewritten> {
    let has = |marker: &str| memchr::memmem::find(body.as_bytes(), marker.as_bytes()).is_some();
    let has_blocks = ["!!!", "???", "=== \"", "===+ \"", "===! \"", "/// ", ":::"]
        .into_iter()
        .any(has)
        || dialect == Dialect::Page && ["</", "$$"].into_iter().any(has);
    let lines = has_blocks.then(|| lines::of(body, dialect))?;
    // Most of those marks stand in code.
    let may_open = |line: &Line<'_>| {
        line.opening.is_some()
            || line.place == Place::Prose && line.text.trim_start().starts_with(['!', '?', '='])
    };
    lines.iter().find(|line| may_open(line))?;
    let mut out = Rewritten {
        origins: vec![0],
        ..Rewritten::default()
    };
    let (mut open, mut tabs) = (Vec::<Open>::new(), TabSet::default());
    for line in &lines {
        let (mut rest, mut depth, count) = (&*line.text, 0, open.len());
        while let Some(inner) = open
            .get_mut(depth)
            .and_then(|block| block.content(rest, line.place, depth + 1 == count))
        {
            rest = inner;
            depth += 1;
        }
        let (content, number) = (rest.trim(), line.number);
        let indent = &rest[..rest.len() - rest.trim_start().len()];
        let closed = open[..depth].iter().rposition(|block| {
            line.place == Place::Prose && block.closer.as_deref() == Some(content)
        });
        if let Some(depth) = closed.or((depth < open.len()).then_some(depth)) {
            let element = Some(&open[depth]).filter(|it| !it.is_quoted);
            let last = element.map(|it| " ".repeat(it.indent) + content);
            open.truncate(depth);
            out.push_line(&open, &last.unwrap_or_default(), number);
        }
        if closed.is_some() {
            continue;
        }
        if content.starts_with("===! ") {
            tabs.line = number;
        }
        let set = open
            .last()
            .map(|it| &it.tabs)
            .filter(|_| content.starts_with('<'));
        let opened = opened(line, content, set.unwrap_or(&tabs))
            .filter(|_| content.starts_with('<') || !rest.starts_with('\t'));
        let Some((block, title, closer)) =
            opened.filter(|_| depth < MAX_DEPTH && !literal.contains(&number))
        else {
            let is_stray = line.opening == Some(Opening::Unclosed)
                && content.starts_with([':', '$'])
                && width(indent) < INDENT;
            if is_stray {
                out.unclosed.push((
                    number,
                    content
                        .chars()
                        .take_while(|it| ":$".contains(*it))
                        .collect(),
                ));
                out.push_line(&open, &format!("{indent}\\{content}"), number);
            } else {
                out.push_line(&open, rest, number);
            }
            continue;
        };
        let (tag, is_quoted) = (Tag::alone(content), block != Block::Element);
        let sync = tag.and_then(|it| it.attribute("groupId").or(it.attribute("syncKey")));
        open.push(Open {
            indent: width(indent),
            closer,
            is_quoted,
            is_component: tag.is_some_and(Tag::is_component),
            tabs: TabSet {
                line: number,
                sync: sync.map(Into::into),
            },
            ..Open::default()
        });
        out.blocks.insert(out.origins.len(), block);
        out.push_line(
            &open,
            &if is_quoted {
                format!("# {title} #")
            } else {
                content.to_owned()
            },
            number,
        );
    }
    (!out.blocks.is_empty() || !out.unclosed.is_empty()).then_some(out)
}

impl Open {
    /// What `line` holds inside this block, unless the block has ended. Authors indent between two
    /// tags as they like, so only the indentation within a list or a code block means something.
    fn content<'l>(&mut self, line: &'l str, place: Place, is_innermost: bool) -> Option<&'l str> {
        if self.closer.is_none() {
            return dedent(line, self.indent + INDENT);
        }
        let words = line.trim_start();
        if !words.is_empty() && matches!(place, Place::Prose | Place::Opening) {
            let own = width(&line[..line.len() - words.len()]);
            let is_free =
                is_innermost && !self.is_in_list && (self.is_component || words.starts_with('<'));
            let indent = self
                .content_indent
                .filter(|_| !is_free)
                .map_or(own, |it| it.min(own));
            self.content_indent = Some(indent);
            self.is_in_list = is_innermost && starts_item(words) || self.is_in_list && own > indent;
        }
        Some(dedent(line, self.content_indent.unwrap_or_default()).unwrap_or(words))
    }
}

/// The line starts an item of a list, a definition or a footnote.
fn starts_item(line: &str) -> bool {
    let marker = line.split([' ', '\t']).next().unwrap_or_default();
    matches!(marker, "-" | "+" | "*" | ":")
        || marker.starts_with("[^")
        || marker
            .strip_suffix(['.', ')'])
            .is_some_and(|it| it.parse::<u32>().is_ok())
}

fn width(indent: &str) -> usize {
    indent.bytes().fold(0, |column, byte| {
        column
            + if byte == b'\t' {
                INDENT - column % INDENT
            } else {
                1
            }
    })
}

impl Rewritten {
    fn push_line(&mut self, open: &[Open], content: &str, origin: usize) {
        for block in open {
            self.text.extend(std::iter::repeat_n(' ', block.indent));
            self.text.push_str(if block.is_quoted { "> " } else { "" });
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
type Opened<'a> = (Block, Cow<'a, str>, Option<String>);

fn opened<'a>(line: &Line<'_>, content: &'a str, tabs: &TabSet) -> Option<Opened<'a>> {
    match line.opening {
        Some(Opening::Closed) => slashed(content, tabs).or_else(|| tagged(content, tabs)),
        _ if line.place == Place::Prose => indented(content, tabs),
        _ => None,
    }
}

fn indented<'a>(line: &'a str, tabs: &TabSet) -> Option<Opened<'a>> {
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
        "===" | "===+" | "===!" if kind.is_none() && !title.is_empty() => Block::Tab(tabs.clone()),
        _ => return None,
    };
    Some((block, title.into(), None))
}

fn slashed<'a>(line: &'a str, tabs: &TabSet) -> Option<Opened<'a>> {
    let (fence, rest) = line
        .split_once(' ')
        .filter(|(fence, _)| fence.len() >= 3 && fence.bytes().all(|it| it == b'/'))?;
    let (kind, title) = rest.split_once('|').unwrap_or((rest, ""));
    let block = match kind.trim() {
        "tab" => Block::Tab(tabs.clone()),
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
    Some((block, title.trim().into(), Some(fence.to_owned())))
}

fn tagged<'a>(line: &'a str, tabs: &TabSet) -> Option<Opened<'a>> {
    let tag =
        Tag::alone(line).filter(|it| it.is_component() || it.is_block() && it.name != "pre")?;
    let (block, title) = match tag.name {
        "Aside" | "Admonition" => {
            let kind = tag.attribute("type").and_then(|it| named(&it));
            (
                Block::Admonition {
                    kind: kind.unwrap_or("note".into()),
                },
                tag.attribute("title"),
            )
        }
        "TabItem" => (
            Block::Tab(tabs.clone()),
            tag.attribute("label").or(tag.attribute("value")),
        ),
        _ => (Block::Element, None),
    };
    Some((
        block,
        title.unwrap_or_default().replace('\n', " ").into(),
        Some(format!("</{}>", tag.name)),
    ))
}

pub(super) fn named(kind: &str) -> Option<String> {
    (!kind.is_empty() && kind.chars().all(|it| it.is_alphabetic() || it == '-'))
        .then(|| kind.to_lowercase())
}
