//! Parses a body into comrak's tree. The tree can be very deep: walk it, never recurse over it.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use comrak::nodes::NodeValue;
use comrak::{Arena, Node, Options};

use super::containers::{self, Block};
use super::{Dialect, pages, tags, wiki};

pub(super) struct Tree<'a> {
    pub root: Node<'a>,
    /// The text that comrak saw, to which the nodes' positions refer.
    pub text: Cow<'a, str>,
    blocks: BTreeMap<usize, Block>,
    origins: Vec<usize>,
}

impl<'a> Tree<'a> {
    pub fn parse(arena: &'a Arena<'a>, body: &'a str, dialect: Dialect) -> Self {
        let tree = Self::with_blocks(arena, body, dialect);
        if body.contains("[[") {
            wiki::to_links(tree.root);
        }
        if dialect == Dialect::Page {
            pages::tidy(arena, tree.root);
        }
        tree
    }

    fn with_blocks(arena: &'a Arena<'a>, body: &'a str, dialect: Dialect) -> Self {
        // Only the parser knows that a `!!! tip` stood in a code block. Those are put back.
        let mut literal = BTreeSet::new();
        for _ in 0..3 {
            let Some(rewritten) = containers::rewrite(body, dialect, &literal) else {
                break;
            };
            let text = tags::guard(&rewritten.text).into_owned();
            let tree = Self {
                blocks: rewritten.blocks,
                origins: rewritten.origins,
                ..Self::of(arena, text.into(), dialect)
            };
            let mut missed: BTreeSet<usize> = tree.blocks.keys().copied().collect();
            for node in tree
                .root
                .descendants()
                .filter(|node| tree.block(node).is_some())
            {
                missed.remove(&node.data().sourcepos.start.line);
            }
            if missed.is_empty() {
                return tree;
            }
            literal.extend(missed.into_iter().map(|line| tree.body_line(line)));
        }
        Self::of(arena, tags::guard(body), dialect)
    }

    fn of(arena: &'a Arena<'a>, text: Cow<'a, str>, dialect: Dialect) -> Self {
        let root = comrak::parse_document(arena, &text, &options(dialect));
        if text.contains('<') || text.contains(tags::GUARD) {
            tags::restore(root);
        }
        Self {
            root,
            text,
            blocks: BTreeMap::new(),
            origins: Vec::new(),
        }
    }

    /// The rewritten block that `node` stands for.
    pub fn block(&self, node: Node<'_>) -> Option<&Block> {
        let data = node.data();
        let line = data.sourcepos.start.line;
        let is_title = |child: Node<'_>| {
            let child = child.data();
            matches!(child.value, NodeValue::Heading(_)) && child.sourcepos.start.line == line
        };
        let block = self.blocks.get(&line)?;
        (matches!(data.value, NodeValue::BlockQuote) && node.first_child().is_some_and(is_title))
            .then_some(block)
    }

    /// The rewritten block whose title `node` is.
    pub fn titled_by(&self, node: Node<'_>) -> Option<&Block> {
        node.parent()
            .filter(|_| node.previous_sibling().is_none())
            .and_then(|parent| self.block(parent))
    }

    /// The line of the body that became `line` of the parsed text.
    pub fn body_line(&self, line: usize) -> usize {
        self.origins.get(line).copied().unwrap_or(line)
    }
}

fn options(dialect: Dialect) -> Options<'static> {
    let mut options = Options::default();
    options.extension.block_directive = true;
    options.extension.link_attributes = dialect == Dialect::Page;
    options.extension.ofm_block_ids = true;
    options.extension.ofm_callouts = true;
    options.extension.ofm_comments = dialect == Dialect::Page;
    options.extension.wikilinks_title_after_pipe = true;
    options.extension.autolink = true;
    options.extension.footnotes = true;
    options.extension.strikethrough = true;
    options.extension.table = true;
    options.extension.tasklist = true;
    options.parse.leave_footnote_definitions = true;
    options.parse.leave_link_reference_definitions = true;
    options
}
