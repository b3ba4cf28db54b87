//! Turns `[[Page]]` and `![[image.png|300]]` into links and images whose address keeps its
//! brackets.

use comrak::Node;
use comrak::nodes::NodeValue;

use super::nodes::{link_to, make_image, text_of};

pub(super) fn to_links(root: Node<'_>) {
    for node in Vec::from_iter(root.descendants()) {
        let NodeValue::WikiLink(wiki) = node.data().value.clone() else {
            continue;
        };
        // In a table, the pipe before a label has a backslash.
        let name = wiki.url.trim_end_matches('\\');
        let url = format!("[[{name}]]");
        let kind = mime_guess::from_path(name.split('#').next().unwrap_or_default()).first();
        if !wiki.embed || kind.is_none_or(|it| it.type_() != mime_guess::mime::IMAGE) {
            node.data_mut().value = NodeValue::Link(link_to(url));
            continue;
        }
        let label = text_of(node);
        let (width, height) = label.split_once('x').unwrap_or((&label, ""));
        let is_size =
            width.parse::<u16>().is_ok() && (height.is_empty() || height.parse::<u16>().is_ok());
        if is_size || label == name {
            Vec::from_iter(node.children())
                .into_iter()
                .for_each(|child| child.detach());
        }
        make_image(node, url, if is_size { [width, height] } else { [""; 2] });
    }
}
