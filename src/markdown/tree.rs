//! Parses a body into comrak's tree. The tree can be very deep: walk it, never recurse over it.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use comrak::nodes::NodeValue;
use comrak::{Arena, Node, Options};

use super::containers::{self, Block};
use super::{Dialect, comments, formula, mdx, pages, tags, wiki};
use crate::order::IntoSet;
use crate::text::source::lines;

pub(super) struct Tree<'a> {
    pub root: Node<'a>,
    /// The text that comrak saw, to which the nodes' positions refer.
    pub text: Cow<'a, str>,
    /// The markup that katalog does not know, each with its line of the body.
    pub unknown: Vec<(usize, String)>,
    blocks: BTreeMap<usize, Block>,
    origins: Vec<usize>,
}

impl<'a> Tree<'a> {
    pub fn parse(arena: &'a Arena<'a>, body: &'a str, dialect: Dialect) -> Self {
        let mut tree = Self::with_blocks(arena, body.into(), dialect);
        if dialect == Dialect::Page {
            tree = tree.without_the_unshown(arena, body);
        }
        if body.contains("[[") {
            wiki::to_links(tree.root);
        }
        if dialect == Dialect::Page {
            for (node, name) in pages::tidy(arena, tree.root, body.contains('<')) {
                tree.unknown
                    .push((tree.body_line(node.data().sourcepos.start.line), name));
            }
        }
        tree
    }

    /// Only a tree says which comments and statements are in code, so a page that has any is parsed
    /// again without them.
    fn without_the_unshown(mut self, arena: &'a Arena<'a>, body: &'a str) -> Self {
        let (comments, mut body) = (self.comments(body), Cow::Borrowed(body));
        if !comments.is_empty() {
            body = comments::removed(&body, &comments).into();
            self = Self::with_blocks(arena, body.clone(), Dialect::Page);
        }
        // A wrapping fence hides tags, and a tag of several lines hides that what is indented below
        // it is no code. Each takes a round more.
        for _ in 0..3 {
            let rest =
                mdx::may_have_any(&body).then(|| mdx::removed(&body, &self.code_blocks(&body)));
            let Some(rest) = rest.flatten() else { break };
            body = rest.into();
            self = Self::with_blocks(arena, body.clone(), Dialect::Page);
        }
        self
    }

    /// The bytes of `body`, which this tree was parsed from, that its comments take up.
    fn comments(&self, body: &str) -> Vec<Range<usize>> {
        if comments::may_have_any(body) {
            comments::find(body, &self.code_blocks(body))
        } else {
            Vec::new()
        }
    }

    fn with_blocks(arena: &'a Arena<'a>, body: Cow<'a, str>, dialect: Dialect) -> Self {
        // Only the parser knows that a `!!! tip` stood in a code block. Those are put back.
        let mut literal = BTreeSet::new();
        for _ in 0..3 {
            let Some(rewritten) = containers::rewrite(&body, dialect, &literal) else {
                break;
            };
            let text = tags::guard(&rewritten.text, dialect).into_owned();
            let tree = Self {
                blocks: rewritten.blocks,
                origins: rewritten.origins,
                unknown: rewritten.unclosed,
                ..Self::of(arena, text.into(), dialect)
            };
            let mut missed = tree.blocks.keys().copied().into_set();
            for node in tree.root.descendants().filter(|node| {
                tree.block(node).is_some() || node.data().value == NodeValue::Subtext
            }) {
                missed.remove(&node.data().sourcepos.start.line);
            }
            if missed.is_empty() {
                return tree;
            }
            literal.extend(missed.into_iter().map(|line| tree.body_line(line)));
        }
        let guarded = match body {
            Cow::Borrowed(body) => tags::guard(body, dialect),
            Cow::Owned(body) => tags::guard(&body, dialect).into_owned().into(),
        };
        Self::of(arena, guarded, dialect)
    }

    fn of(arena: &'a Arena<'a>, text: Cow<'a, str>, dialect: Dialect) -> Self {
        // comrak misses a definition such as `[a]: <b>` at the very end of its input.
        let text = if text.ends_with('>') {
            format!("{text}\n").into()
        } else {
            text
        };
        let root = comrak::parse_document(arena, &text, &options(&text, dialect));
        if dialect == Dialect::Prompt && text.contains('<') || text.contains(tags::GUARD) {
            tags::restore(root, dialect);
        }
        Self {
            root,
            text,
            unknown: Vec::new(),
            blocks: BTreeMap::new(),
            origins: Vec::new(),
        }
    }

    /// The first block that has words. Anchors and a logo may stand above a page's heading.
    pub fn opening(&self) -> Option<Node<'a>> {
        let is_wordless = |it: Node<'a>| {
            matches!(it.data().value, NodeValue::Image(_) | NodeValue::SoftBreak)
                || it
                    .data()
                    .value
                    .text()
                    .is_some_and(|text| text.trim().is_empty())
        };
        self.root
            .children()
            .find(|block| block.first_child().is_none() || !block.children().all(is_wordless))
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

    /// The whole lines of `body` that each code block takes up, in order.
    pub fn code_blocks(&self, body: &str) -> Vec<Range<usize>> {
        let starts: Vec<_> = lines(body).map(|(span, _)| span.start).collect();
        let start_of = |line: usize| {
            starts
                .get(line.saturating_sub(1))
                .copied()
                .unwrap_or(body.len())
        };
        let code = self
            .root
            .descendants()
            .filter(|node| matches!(node.data().value, NodeValue::CodeBlock(_)));
        code.map(|node| node.data().sourcepos)
            .map(|at| {
                start_of(self.body_line(at.start.line))..start_of(self.body_line(at.end.line) + 1)
            })
            .collect()
    }

    /// The line of the body that became `line` of the parsed text.
    pub fn body_line(&self, line: usize) -> usize {
        self.origins.get(line).copied().unwrap_or(line)
    }
}

fn options(text: &str, dialect: Dialect) -> Options<'static> {
    let mut options = Options::default();
    if dialect == Dialect::Page {
        let page = &mut options.extension;
        page.description_lists = true;
        page.highlight = true;
        page.link_attributes = true;
        page.shortcodes = true;
        (page.math_code, page.math_dollars, page.math_dollars_block) = (true, true, true);
        page.math_latex = formula::has_tex_brackets(text);
        page.math_latex_block = page.math_latex;
    }
    options.extension.block_directive = true;

    options.extension.ofm_block_ids = true;
    options.extension.ofm_callouts = true;
    options.extension.wikilinks_title_after_pipe = true;
    options.extension.autolink = true;
    options.extension.footnotes = text.contains("[^");
    options.extension.strikethrough = true;
    options.extension.table = true;
    options.extension.tasklist = true;
    options.parse.leave_footnote_definitions = true;
    options.parse.leave_link_reference_definitions = true;
    options
}

/// The body of a docs page without its comments, or `None` if it has none. Its lines keep their
/// numbers.
pub fn without_comments(body: &str) -> Option<String> {
    let arena = Arena::new();
    let found = comments::may_have_any(body)
        .then(|| Tree::with_blocks(&arena, body.into(), Dialect::Page).comments(body))?;
    (!found.is_empty()).then(|| comments::removed(body, &found).trim_end().to_owned())
}
