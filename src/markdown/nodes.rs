//! Reads and makes single nodes of comrak's tree.

use comrak::nodes::{Attributes, NodeLink, NodeValue};
use comrak::{Arena, Node};

/// The words in a node, without markup.
pub(super) fn text_of(node: Node<'_>) -> String {
    let mut text = String::new();
    for inner in node.descendants() {
        match &inner.data().value {
            NodeValue::Text(words) => text.push_str(words),
            NodeValue::Code(code) => text.push_str(&code.literal),
            NodeValue::Math(math) => text.push_str(&math.literal),
            NodeValue::HtmlInline(tag) => text.push_str(tag),
            NodeValue::SoftBreak | NodeValue::LineBreak => text.push(' '),
            _ => {}
        }
    }
    text
}

/// comrak's structs cannot be written out by another crate.
pub(super) fn built<T: Default>(fill: impl FnOnce(&mut T)) -> T {
    let mut value = T::default();
    fill(&mut value);
    value
}

pub(super) fn link_to(url: String) -> Box<NodeLink> {
    Box::new(built(|link: &mut NodeLink| link.url = url))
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

/// Makes the nodes that stand in for markup which comrak does not know.
#[derive(Clone, Copy)]
pub(super) struct Maker<'a>(pub &'a Arena<'a>);

impl<'a> Maker<'a> {
    pub fn node(self, value: NodeValue) -> Node<'a> {
        self.0.alloc(value.into())
    }

    pub fn text(self, text: &str) -> Node<'a> {
        self.node(NodeValue::Text(text.to_owned().into()))
    }

    pub fn around(
        self,
        value: NodeValue,
        children: impl IntoIterator<Item = Node<'a>>,
    ) -> Node<'a> {
        let parent = self.node(value);
        children.into_iter().for_each(|child| parent.append(child));
        parent
    }

    /// A place that links can lead to.
    pub fn anchor(self, id: &str) -> Node<'a> {
        let (node, mut attributes) = (self.text(""), Box::<Attributes>::default());
        attributes.id = Some(id.to_owned());
        node.data_mut().attrs = Some(attributes);
        node
    }
}
