//! What only a docs page does. No model reads it, so markup that means nothing to a reader can go.

use std::sync::LazyLock;

use comrak::nodes::NodeValue;
use comrak::{Arena, Node};
use regex::Regex;

use super::nodes::{make_image, text_of};
use super::tags::attribute;

/// The elements that only arrange what is inside them.
const LAYOUT: [&str; 11] = [
    "CardGrid",
    "FileTree",
    "Steps",
    "Tabs",
    "center",
    "div",
    "figcaption",
    "figure",
    "p",
    "picture",
    "span",
];

/// A statement of MDX.
static UNSHOWN: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^(import (.+ from )?['"][^ ]+['"];?$|export (const|let|function|default) )"#)
        .expect("the pattern is valid")
});

pub(super) fn tidy<'a>(arena: &'a Arena<'a>, root: Node<'a>) {
    let mut unshown = Vec::new();
    for node in Vec::from_iter(root.descendants()) {
        let value = node.data().value.clone();
        match value {
            NodeValue::Paragraph | NodeValue::Subtext
                if starts_like_code(node) && UNSHOWN.is_match(text_of(node).trim()) =>
            {
                unshown.push(node)
            }
            NodeValue::Subtext if node.children().all(is_layout) => unshown.push(node),
            // With JSX in it, such as `src={require("x.png")}`, a tag is no HTML.
            NodeValue::Text(tag) if tag.starts_with("<img ") && tag.ends_with("/>") => {
                read_image(arena, node, &tag)
            }
            NodeValue::Image(image) => read_size(node, &image.url),
            NodeValue::HtmlInline(_) if is_layout(node) => unshown.push(node),
            NodeValue::HtmlInline(tag) if tag.starts_with("<img") => read_image(arena, node, &tag),
            _ => {}
        }
    }
    unshown.into_iter().for_each(|node| node.detach());
}

fn starts_like_code(block: Node<'_>) -> bool {
    let starts = |text: &str| {
        text.is_empty()
            || ["import ", "export "]
                .iter()
                .any(|start| text.starts_with(start))
    };
    block
        .first_child()
        .is_some_and(|first| first.data().value.text().is_some_and(starts))
}

fn is_layout(node: Node<'_>) -> bool {
    match &node.data().value {
        NodeValue::HtmlInline(tag) => LAYOUT.contains(
            &tag.trim_start_matches(['<', '/'])
                .split([' ', '>', '\n'])
                .next()
                .unwrap_or_default(),
        ),
        value => value.text().is_some_and(|text| text.trim().is_empty()),
    }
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

fn read_image<'a>(arena: &'a Arena<'a>, node: Node<'a>, tag: &str) {
    let Some(url) = attribute(tag, "src") else {
        return;
    };
    make_image(
        node,
        url.to_owned(),
        ["width", "height"].map(|name| attribute(tag, name).unwrap_or_default()),
    );
    node.append(arena.alloc(
        NodeValue::Text(attribute(tag, "alt").unwrap_or_default().to_owned().into()).into(),
    ));
}
