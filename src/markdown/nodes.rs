//! Reads and makes single nodes of comrak's tree.

use comrak::Node;
use comrak::nodes::{Attributes, NodeLink, NodeValue};

/// The words in a node, without markup.
pub(super) fn text_of(node: Node<'_>) -> String {
    let mut text = String::new();
    for inner in node.descendants() {
        match &inner.data().value {
            NodeValue::Text(words) => text.push_str(words),
            NodeValue::Code(code) => text.push_str(&code.literal),
            NodeValue::HtmlInline(tag) => text.push_str(tag),
            NodeValue::SoftBreak | NodeValue::LineBreak => text.push(' '),
            _ => {}
        }
    }
    text
}

pub(super) fn link_to(url: String) -> Box<NodeLink> {
    let mut link = Box::<NodeLink>::default();
    link.url = url;
    link
}

/// A size that is no number is ignored when the image is written.
pub(super) fn make_image(node: Node<'_>, url: String, [width, height]: [&str; 2]) {
    let mut attributes = Box::<Attributes>::default();
    attributes.pairs = vec![
        ("width".into(), width.into()),
        ("height".into(), height.into()),
    ];
    let mut data = node.data_mut();
    (data.value, data.attrs) = (NodeValue::Image(link_to(url)), Some(attributes));
}
