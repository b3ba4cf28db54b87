//! Turns a body into HTML.

use comrak::arena_tree::NodeEdge;
use comrak::nodes::NodeValue;
use comrak::{Arena, Node};
use foldhash::HashSet;

use super::anchors::{Anchors, Heading};
use super::diagram::Diagrams;
use super::escape::{push_attribute, push_text};
use super::tree::Tree;
use super::{Dialect, sanitiser};

/// What the page around a body supplies.
pub trait Host {
    /// The address for a link to a local file or heading; `None` shows the link as text.
    fn link(&self, url: &str) -> Option<String>;
    /// The address for a local image; `None` shows its description as text.
    fn image(&self, url: &str) -> Option<String>;
    /// An interface string: `callout-note` and its kin, `task-done`, `task-open`, `footnote-back`.
    fn label(&self, key: &str) -> Option<&str>;
    fn diagrams(&self) -> &Diagrams;
}

#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Rendered {
    pub html: String,
    pub headings: Vec<Heading>,
}

/// Renders `body` for a page whose `<h1>` says `title`. Its headings start at `<h2>`, and a first
/// one that repeats the title is left out.
pub fn render(body: &str, dialect: Dialect, title: &str, host: &dyn Host) -> Rendered {
    let arena = Arena::new();
    let tree = Tree::parse(&arena, body, dialect);
    let mut writer = Writer {
        tree: &tree,
        host,
        dialect,
        title,
        html: String::with_capacity(body.len() * 3 / 2),
        closers: Vec::new(),
        anchors: Anchors::default(),
        headings: Vec::new(),
        lines: Vec::new(),
        used_labels: None,
        footnotes: HashSet::default(),
        column: 0,
        link: None,
        needs_sanitising: false,
    };
    let mut skipped: Option<Node<'_>> = None;
    for edge in tree.root.traverse() {
        match (edge, skipped) {
            (NodeEdge::Start(node), None) => match writer.enter(node) {
                Then::Close(closer) => writer.closers.push(closer),
                Then::Skip => skipped = Some(node),
            },
            (NodeEdge::End(node), None) => writer.leave(node),
            (NodeEdge::End(node), Some(outer)) if node.same_node(outer) => skipped = None,
            _ => {}
        }
    }
    Rendered {
        html: if writer.needs_sanitising {
            sanitiser::clean(&writer.html)
        } else {
            writer.html
        },
        headings: writer.headings,
    }
}

/// What follows the start of a node.
pub(super) enum Then {
    /// Its children, and then this markup.
    Close(&'static str),
    /// Nothing: the node is written.
    Skip,
}

pub(super) struct Writer<'w, 'a> {
    pub tree: &'w Tree<'a>,
    pub host: &'w dyn Host,
    pub dialect: Dialect,
    pub title: &'w str,
    pub html: String,
    closers: Vec<&'static str>,
    pub anchors: Anchors,
    pub headings: Vec<Heading>,
    /// The lines of the parsed text, split when the first table needs them.
    pub lines: Vec<&'w str>,
    /// The link definitions in use, collected when the first one is met.
    pub used_labels: Option<HashSet<String>>,
    /// The footnotes written so far.
    pub footnotes: HashSet<String>,
    pub column: usize,
    /// The link whose `<a>` is open.
    pub link: Option<Node<'a>>,
    /// Some of the HTML is an author's or a library's.
    pub needs_sanitising: bool,
}

impl<'a> Writer<'_, 'a> {
    fn enter(&mut self, node: Node<'a>) -> Then {
        let data = node.data();
        if let Some(id) = self.anchors.defined_by(&data) {
            self.attribute(r#"<span id=""#, &id, r#""></span>"#);
        }
        self.inline(node, &data.value)
            .unwrap_or_else(|| self.block(node, &data.value))
    }

    fn leave(&mut self, node: Node<'a>) {
        let closer = self.closers.pop().unwrap_or_default();
        match &node.data().value {
            NodeValue::Link(link) => return self.end_link(node, link, closer),
            NodeValue::TableCell if node.next_sibling().is_none() => self.excess_cells(node),
            _ => {}
        }
        self.html.push_str(closer);
    }

    pub fn wrap(&mut self, opener: &str, closer: &'static str) -> Then {
        self.html.push_str(opener);
        Then::Close(closer)
    }

    /// Writes `before`, then `value` as an attribute's, then `after`.
    pub fn attribute(&mut self, before: &str, value: &str, after: &str) {
        self.html.push_str(before);
        push_attribute(&mut self.html, value);
        self.html.push_str(after);
    }

    /// Writes `before`, then `text` as content, then `after`.
    pub fn text(&mut self, before: &str, text: &str, after: &str) -> Then {
        self.html.push_str(before);
        push_text(&mut self.html, text);
        self.html.push_str(after);
        Then::Skip
    }

    /// Shows text that the model reads and that a Markdown renderer would drop.
    pub fn aside(&mut self, text: &str) {
        if !text.is_empty() {
            self.text(r#" <span class="aside">"#, text, "</span>");
        }
    }
}
