//! What only a docs page does. No model reads it, so markup that means nothing to a reader can go.

use std::sync::LazyLock;

use comrak::nodes::{NodeCodeBlock, NodeMath, NodeValue};
use comrak::{Arena, Node};
use regex::Regex;

use super::nodes::{Maker, built, make_image};
use super::{elements, marks};

/// MkDocs puts a table of contents here, which each page has beside its text anyway.
const CONTENTS: &str = "[TOC]";

/// Gives each tag that katalog does not know, with its node.
pub(super) fn tidy<'a>(
    arena: &'a Arena<'a>,
    root: Node<'a>,
    has_tags: bool,
) -> Vec<(Node<'a>, String)> {
    let make = Maker(arena);
    let unknown = if has_tags {
        elements::read(make, root)
    } else {
        Vec::new()
    };
    for node in Vec::from_iter(root.descendants()) {
        let data = node.data();
        let is_due = match &data.value {
            NodeValue::Text(text) => text == CONTENTS || marks::may_have_any(text),
            NodeValue::Code(code) => code.literal.starts_with("#!"),
            NodeValue::CodeBlock(code) => code.info == "math",
            NodeValue::Paragraph | NodeValue::Subtext => has_tags,
            NodeValue::Image(_)
            | NodeValue::HtmlBlock(_)
            | NodeValue::Math(_)
            | NodeValue::Highlight
            | NodeValue::Strikethrough(_)
            | NodeValue::ShortCode(_) => true,
            _ => false,
        };
        if let Some(value) = is_due.then(|| data.value.clone()) {
            drop(data);
            tidy_node(make, node, value);
        }
    }
    unknown
}

fn tidy_node<'a>(make: Maker<'a>, node: Node<'a>, value: NodeValue) {
    let set = |value| node.data_mut().value = value;
    match value {
        NodeValue::Text(text) if text == CONTENTS => {
            let own = node
                .parent()
                .filter(|it| it.data().value == NodeValue::Paragraph && it.children().count() == 1);
            own.into_iter().for_each(|it| it.detach());
        }
        NodeValue::Text(text) => marks::read(make, node, &text),
        // MkDocs names the language of a code span in it, as in `#!python range()`.
        NodeValue::Code(mut code) => {
            let named = code.literal[2..]
                .split_once(' ')
                .filter(|(language, _)| language.chars().all(char::is_alphanumeric));
            if let Some((_, rest)) = named.filter(|(language, _)| !language.is_empty()) {
                code.literal = rest.to_owned();
                set(NodeValue::Code(code));
            }
        }
        NodeValue::Image(image) => read_size(node, &image.url),
        NodeValue::Paragraph | NodeValue::Subtext if node.children().all(is_blank) => node.detach(),
        NodeValue::HtmlBlock(block) if block.literal.trim_start().starts_with("<pre") => {
            set(preformatted(&block.literal))
        }
        // The other blocks that are left whole are scripts and styles.
        NodeValue::HtmlBlock(_) => node.detach(),
        NodeValue::CodeBlock(code) => set(NodeValue::Math(built(|it: &mut NodeMath| {
            (it.literal, it.display_math) = (code.literal, true)
        }))),
        // `$HOME/$USER`, `a==b or c==d` and `10:100:5` are not markup.
        NodeValue::Math(math) if math.dollar_math && !math.display_math && touches_a_word(node) => {
            set(NodeValue::Text(format!("${}$", math.literal).into()))
        }
        NodeValue::ShortCode(short) if touches_a_word(node) => {
            set(NodeValue::Text(format!(":{}:", short.code).into()))
        }
        NodeValue::Highlight if touches_a_word(node) => {
            node.insert_before(make.text("=="));
            Vec::from_iter(node.children())
                .into_iter()
                .for_each(|it| node.insert_before(it));
            set(NodeValue::Text("==".into()));
        }
        // One tilde strikes out whole words, as on GitHub, and lowers a part of one, as in `H~2~O`.
        NodeValue::Strikethrough(_) if touches_a_word(node) && has_single_marks(node) => {
            set(NodeValue::Subscript)
        }
        _ => {}
    }
}

fn is_blank(node: Node<'_>) -> bool {
    let data = node.data();
    data.attrs.is_none()
        && (data.value == NodeValue::SoftBreak
            || data.value.text().is_some_and(|it| it.trim().is_empty()))
}

fn touches_a_word<'a>(node: Node<'a>) -> bool {
    let is_word = |it: char| it.is_ascii_alphanumeric() || "_{".contains(it);
    let has = |sibling: Option<Node<'a>>, test: &dyn Fn(&str) -> bool| {
        sibling.is_some_and(|it| it.data().value.text().is_some_and(test))
    };
    has(node.previous_sibling(), &|text| text.ends_with(is_word))
        || has(node.next_sibling(), &|text| {
            text.starts_with(is_word) && !text.starts_with("{ ")
        })
}

fn has_single_marks(node: Node<'_>) -> bool {
    node.first_child().is_some_and(|first| {
        first.data().sourcepos.start.column == node.data().sourcepos.start.column + 1
    })
}

fn preformatted(html: &str) -> NodeValue {
    static TAG: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("</?[A-Za-z][^<>]*>").expect("the pattern is valid"));
    let text = htmlize::unescape(TAG.replace_all(html.trim(), ""));
    NodeValue::CodeBlock(Box::new(built(|it: &mut NodeCodeBlock| {
        it.literal = format!("{}\n", text.trim_matches('\n'))
    })))
}

/// Obsidian writes `![description|300](x.png)`.
fn read_size(image: Node<'_>, url: &str) {
    let Some(last) = image.last_child() else {
        return;
    };
    if let NodeValue::Text(text) = &mut last.data_mut().value
        && let Some((description, width)) = text
            .to_string()
            .rsplit_once('|')
            .filter(|(_, width)| width.parse::<u16>().is_ok())
    {
        *text = description.to_owned().into();
        make_image(image, url.to_owned(), [width, ""]);
    }
}
