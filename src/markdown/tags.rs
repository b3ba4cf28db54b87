//! Raw HTML and prompt tags.
//!
//! CommonMark stops parsing Markdown inside an HTML block, but `<rules>` around a list is no HTML.
//! So a guard character is put wherever such a block could start, and taken out after parsing. A
//! line of nothing but tags is disguised as a heading, which gives it a block of its own.

use std::borrow::Cow;
use std::sync::LazyLock;

use comrak::Node;
use comrak::nodes::NodeValue;
use regex::Regex;

/// A noncharacter: Unicode sets these aside for a program's internal use.
pub(super) const GUARD: char = '\u{FDD0}';
const LINE_GUARD: &str = "###### \u{FDD0}";
/// Tags that take effect where they are closed again and have no attributes.
const HARMLESS: [&str; 10] = [
    "details", "summary", "kbd", "sub", "sup", "b", "i", "em", "strong", "mark",
];
/// How many unclosed tags a closing tag looks past for its partner.
const MAX_UNCLOSED: usize = 16;

/// comrak 1.5 panics on a footnote whose label starts or ends with a no-break space or its like,
/// so such a definition is kept as text.
static ODD_FOOTNOTE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\[(\^[^\] \t\n]*[\s--[ \t\n]][^\] \t\n]*\]:)").expect("the pattern is valid")
});

pub(super) fn guard(text: &str) -> Cow<'_, str> {
    let has_odd_footnote = text.contains("[^") && ODD_FOOTNOTE.is_match(text);
    if !text.contains('<') && !text.contains(GUARD) && !has_odd_footnote {
        return Cow::Borrowed(text);
    }
    let mut text = text
        .replace(GUARD, "\u{FFFD}")
        .replace("<!--", "<\u{FDD0}!--");
    if has_odd_footnote {
        text = ODD_FOOTNOTE.replace_all(&text, "[\u{FDD0}$1").into_owned();
    }
    let mut guarded = String::with_capacity(text.len() + 64);
    for line in text.split_inclusive('\n') {
        let content =
            line.trim_start_matches(|c: char| " \t>-+*.)".contains(c) || c.is_ascii_digit());
        let markers = &line[..line.len() - content.len()];
        guarded.push_str(markers);
        if markers
            .chars()
            .next_back()
            .is_none_or(|c| " \t>".contains(c))
            && starts_with_tag(content)
        {
            if content.trim_end().ends_with('>') {
                guarded.push_str(LINE_GUARD);
            } else {
                guarded.push(GUARD);
            }
        }
        guarded.push_str(content);
    }
    Cow::Owned(guarded)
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

/// The value of `name` in an opening tag.
pub(super) fn attribute<'a>(tag: &'a str, name: &str) -> Option<&'a str> {
    let values = tag
        .match_indices(name)
        .filter(|(at, _)| tag[..*at].ends_with(char::is_whitespace));
    let value = values
        .into_iter()
        .find_map(|(at, _)| tag[at + name.len()..].strip_prefix('='))?
        .trim_start_matches('{')
        .trim_start_matches("require(");
    match value.strip_prefix(['"', '\'']) {
        Some(quoted) => quoted.split(&value[..1]).next(),
        None => value.split([' ', '>', '}']).next(),
    }
}

pub(super) fn unguard(text: &str) -> Cow<'_, str> {
    if text.contains(GUARD) {
        Cow::Owned(text.replace(LINE_GUARD, "").replace(GUARD, ""))
    } else {
        Cow::Borrowed(text)
    }
}

/// Takes the guards out of the tree. Lines of tags become `Subtext` nodes, harmless tags `Raw`
/// ones.
pub(super) fn restore(root: Node<'_>) {
    let mut unclosed = Vec::new();
    for node in root.descendants() {
        if is_tag_line(node) {
            node.data_mut().value = NodeValue::Subtext;
        }
        let mut tag = None;
        match &mut node.data_mut().value {
            NodeValue::Text(text) if text.contains(GUARD) => unguard_in_place(text.to_mut()),
            NodeValue::Code(code) => unguard_in_place(&mut code.literal),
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
        if let Some(tag) = tag {
            admit(node, &tag, &mut unclosed);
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

struct Unclosed<'a> {
    name: &'static str,
    markup: String,
    node: Node<'a>,
    /// The node within which the tag must be closed, so that the page stays well nested.
    scope: Node<'a>,
}

fn admit<'a>(node: Node<'a>, tag: &str, unclosed: &mut Vec<Unclosed<'a>>) {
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
        if name != "summary" || unclosed.last().is_some_and(|outer| outer.name == "details") {
            unclosed.push(Unclosed {
                name,
                markup: format!("<{inner}>"),
                node,
                scope,
            });
        }
        return;
    }
    let is_partner = |open: &Unclosed<'a>| open.name == name && open.scope.same_node(scope);
    if let Some(distance) = unclosed
        .iter()
        .rev()
        .take(MAX_UNCLOSED)
        .position(is_partner)
    {
        unclosed.truncate(unclosed.len() - distance);
        if let Some(open) = unclosed.pop() {
            open.node.data_mut().value = NodeValue::Raw(open.markup);
            node.data_mut().value = NodeValue::Raw(format!("</{name}>"));
        }
    }
}
