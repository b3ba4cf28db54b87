//! Raw HTML and prompt tags.
//!
//! CommonMark stops parsing Markdown inside an HTML block, but `<rules>` around a list is no HTML.
//! So a guard character is put wherever such a block could start, and taken out after parsing. A
//! line of nothing but tags is disguised as a heading, which gives it a block of its own.

use std::borrow::Cow;
use std::cell::LazyCell;
use std::sync::LazyLock;

use comrak::Node;
use comrak::nodes::NodeValue;
use regex::Regex;

use super::fences::without_markers;
use super::tag::Tag;
use super::{Dialect, regions};
use crate::text::replaced;

/// A noncharacter: Unicode sets these aside for a program's internal use.
pub(super) const GUARD: char = '\u{FDD0}';
const LINE_GUARD: &str = "###### \u{FDD0}";
/// It stands for a `|` that must not end a cell.
const PIPE: &str = "\u{FDD0}¦";
/// Tags that take effect where they are closed again and have no attributes.
const HARMLESS: [&str; 10] = [
    "details", "summary", "kbd", "sub", "sup", "b", "i", "em", "strong", "mark",
];
/// On a docs page these stay blocks of HTML, as they hold no Markdown.
const VERBATIM: [&str; 3] = ["pre", "script", "style"];
/// How many unclosed tags a closing tag looks past for its partner.
const MAX_UNCLOSED: usize = 16;

/// comrak 1.5 panics on a footnote whose label starts or ends with a no-break space or its like,
/// so such a definition is kept as text.
static ODD_FOOTNOTE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\[(\^[^\] \t\n]*[\s--[ \t\n]][^\] \t\n]*\]:)").expect("the pattern is valid")
});

pub(super) fn guard(text: &str, dialect: Dialect) -> Cow<'_, str> {
    let has_odd_footnote = text.contains("[^") && ODD_FOOTNOTE.is_match(text);
    let has_any = |mark: &str| memchr::memmem::find(text.as_bytes(), mark.as_bytes()).is_some();
    let may_have_pipes = dialect == Dialect::Page && has_any("|") && has_any("`");
    let has_guards = text.contains(GUARD);
    if !has_any("<") && !has_guards && !has_odd_footnote && !may_have_pipes {
        return Cow::Borrowed(text);
    }
    let mut text = Cow::from(text);
    if has_guards {
        text = text.replace(GUARD, "\u{FFFD}").into();
    }
    if has_any("<!--") {
        text = text.replace("<!--", "<\u{FDD0}!--").into();
    }
    if has_odd_footnote {
        text = ODD_FOOTNOTE
            .replace_all(&text, "[\u{FDD0}$1")
            .into_owned()
            .into();
    }
    let mut guarded = String::with_capacity(text.len() + 64);
    let last_ends = LazyCell::new(|| VERBATIM.map(|name| text.rfind(&format!("</{name}>"))));
    for (span, line) in crate::text::source::lines(&text) {
        let content = without_markers(line);
        let markers = &line[..line.len() - content.len()];
        guarded.push_str(markers);
        if markers
            .chars()
            .next_back()
            .is_none_or(|c| " \t>".contains(c))
            && starts_with_tag(content)
        {
            let tag = Tag::at_start(content);
            let is_verbatim = |tag: Tag<'_>| {
                let kind = VERBATIM.iter().position(|name| *name == tag.name);
                dialect == Dialect::Page
                    && !tag.is_closing
                    && kind.is_some_and(|kind| last_ends[kind] > Some(span.start))
            };
            // On a docs page, an element such as `<kbd>` is part of its sentence.
            let stands_apart = dialect == Dialect::Prompt
                || tag.is_some_and(|it| it.is_block() || it.is_component());
            if stands_apart && content.trim_end().ends_with('>') && !tag.is_some_and(is_verbatim) {
                guarded.push_str(LINE_GUARD);
            } else if !tag.is_some_and(is_verbatim) {
                guarded.push(GUARD);
            }
        }
        let row = may_have_pipes
            .then(|| with_pipes_guarded(content))
            .flatten();
        guarded.push_str(row.as_deref().unwrap_or(content));
    }
    Cow::Owned(guarded)
}

/// A row of a table that has code such as `int | None`. GFM would cut that in two, which nobody means.
fn with_pipes_guarded(line: &str) -> Option<String> {
    if !line.trim_start().starts_with('|') || !line.contains('`') {
        return None;
    }
    let prose = regions::outside_backticks(line, 0..line.len());
    let pipes = line.match_indices('|').map(|(at, _)| at);
    let mut in_code = pipes
        .filter(|&at| !regions::holds(&prose, at) && !line[..at].ends_with('\\'))
        .peekable();
    in_code.peek()?;
    Some(replaced(
        line,
        in_code.map(|at| (at..at + 1, PIPE.to_owned())),
    ))
}

fn starts_with_tag(line: &str) -> bool {
    let Some(rest) = line.strip_prefix('<') else {
        return false;
    };
    let after_name = rest.trim_start_matches(|c: char| c.is_alphanumeric() || "/_-".contains(c));
    // What goes on with `:` or `@` is an autolink.
    rest.starts_with(['!', '?', GUARD])
        || after_name.len() < rest.len()
            && after_name
                .chars()
                .next()
                .is_none_or(|c| c == '>' || c.is_whitespace())
}

pub(super) fn unguard(text: &str) -> Cow<'_, str> {
    if text.contains(GUARD) {
        Cow::Owned(
            text.replace(LINE_GUARD, "")
                .replace(PIPE, "|")
                .replace(GUARD, ""),
        )
    } else {
        Cow::Borrowed(text)
    }
}

/// Takes the guards out of the tree. Lines of tags become `Subtext` nodes, and a prompt's harmless
/// tags `Raw` ones.
pub(super) fn restore(root: Node<'_>, dialect: Dialect) {
    let mut pairing = Pairing::default();
    for node in root.descendants() {
        if is_tag_line(node) {
            node.data_mut().value = NodeValue::Subtext;
        }
        let mut tag = None;
        match &mut node.data_mut().value {
            NodeValue::Text(text) if text.contains(GUARD) => unguard_in_place(text.to_mut()),
            NodeValue::Code(code) => unguard_in_place(&mut code.literal),
            NodeValue::Math(math) => unguard_in_place(&mut math.literal),
            NodeValue::MathBlock(math) => unguard_in_place(&mut math.literal),
            NodeValue::WikiLink(link) => unguard_in_place(&mut link.url),
            NodeValue::BlockDirective(directive) => unguard_in_place(&mut directive.info),
            NodeValue::CodeBlock(code) => {
                unguard_in_place(&mut code.literal);
                unguard_in_place(&mut code.info);
            }
            NodeValue::HtmlBlock(block) => unguard_in_place(&mut block.literal),
            NodeValue::Link(link) | NodeValue::Image(link) => unguard_in_place(&mut link.title),
            NodeValue::LinkReferenceDefinition(definition) => {
                unguard_in_place(&mut definition.title)
            }
            NodeValue::HtmlInline(html) => {
                unguard_in_place(html);
                tag = Some(html.to_ascii_lowercase());
            }
            _ => {}
        }
        if let Some(tag) = tag.filter(|_| dialect == Dialect::Prompt) {
            admit(node, &tag, &mut pairing);
        }
    }
}

fn unguard_in_place(text: &mut String) {
    if let Cow::Owned(clean) = unguard(text) {
        *text = clean;
    }
}

fn is_tag_line(node: Node<'_>) -> bool {
    matches!(&node.data().value, NodeValue::Heading(heading) if heading.level == 6)
        && node.first_child().is_some_and(
            |child| matches!(&child.data().value, NodeValue::Text(text) if text.starts_with(GUARD)),
        )
}

/// Matches closing tags with opening ones, for which it keeps a `T`.
pub(super) struct Pairing<'a, T>(Vec<Unclosed<'a, T>>);

struct Unclosed<'a, T> {
    name: String,
    /// The node within which the tag must be closed, so that the page stays well nested.
    scope: Node<'a>,
    kept: T,
}

impl<T> Default for Pairing<'_, T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'a, T> Pairing<'a, T> {
    pub fn open(&mut self, name: String, scope: Node<'a>, kept: T) {
        self.0.push(Unclosed { name, scope, kept });
    }

    /// The tags that were opened since its partner can no longer be closed.
    pub fn close(&mut self, name: &str, scope: Node<'a>) -> Option<T> {
        let mut latest = self.0.iter().rev().take(MAX_UNCLOSED);
        let distance = latest.position(|it| it.name == name && it.scope.same_node(scope))?;
        self.0.truncate(self.0.len() - distance);
        self.0.pop().map(|it| it.kept)
    }
}

fn admit<'a>(node: Node<'a>, tag: &str, pairing: &mut Pairing<'a, (Node<'a>, String)>) {
    let inner = tag
        .trim_start_matches('<')
        .trim_end_matches(['>', '/', ' ']);
    if inner == "br" {
        node.data_mut().value = NodeValue::Raw("<br>".into());
        return;
    }
    let bare = if inner == "details open" {
        "details"
    } else {
        inner.trim_start_matches('/')
    };
    let Some(name) = HARMLESS.into_iter().find(|name| *name == bare) else {
        return;
    };
    let on_tag_line = |parent: &Node<'_>| matches!(parent.data().value, NodeValue::Subtext);
    let scope = match name {
        "details" => node
            .parent()
            .filter(on_tag_line)
            .and_then(|line| line.parent()),
        "summary" => node.parent().filter(on_tag_line),
        _ => node.parent(),
    };
    let Some(scope) = scope else { return };
    if !inner.starts_with('/') {
        // Outside `<details>`, `<summary>` is a common prompt tag.
        if name != "summary"
            || pairing
                .0
                .last()
                .is_some_and(|outer| outer.name == "details")
        {
            pairing.open(name.to_owned(), scope, (node, format!("<{inner}>")));
        }
    } else if let Some((opening, markup)) = pairing.close(name, scope) {
        opening.data_mut().value = NodeValue::Raw(markup);
        node.data_mut().value = NodeValue::Raw(format!("</{name}>"));
    }
}
