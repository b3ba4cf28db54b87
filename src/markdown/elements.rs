//! The tags of a docs page. Those of links, images and headings become nodes like Markdown's own,
//! harmless elements take effect where they are closed, and all others leave only their text.

use comrak::Node;
use comrak::nodes::{NodeCodeBlock, NodeHeading, NodeValue};

use super::escape::{push_attribute, push_text};
use super::nodes::{Maker, built, link_to, make_image};
use super::tag::Tag;
use super::tags::Pairing;

/// The elements that take effect.
pub(super) const KEPT: [&str; 27] = [
    "abbr",
    "b",
    "blockquote",
    "cite",
    "code",
    "del",
    "details",
    "dfn",
    "dl",
    "em",
    "i",
    "ins",
    "kbd",
    "mark",
    "ol",
    "q",
    "s",
    "samp",
    "small",
    "strong",
    "sub",
    "summary",
    "sup",
    "table",
    "u",
    "ul",
    "var",
];
/// The elements that take effect inside a table or a list, where they need not be closed.
pub(super) const PARTS: [&str; 10] = [
    "caption", "dd", "dt", "li", "tbody", "td", "tfoot", "th", "thead", "tr",
];
pub(super) const ATTRIBUTES: [&str; 5] = ["colspan", "open", "rowspan", "start", "title"];
/// The attributes that say where a tag leads.
pub(super) const ADDRESSES: [&str; 5] = ["href", "to", "url", "link", "src"];
/// The tags that lose nothing by being reduced to their text and their link.
const REDUCED: [&str; 18] = [
    "Card",
    "CardGrid",
    "FileTree",
    "Icon",
    "Link",
    "LinkButton",
    "LinkCard",
    "Steps",
    "Tabs",
    "a",
    "audio",
    "button",
    "font",
    "label",
    "picture",
    "source",
    "span",
    "wbr",
];

struct Found<'a> {
    node: Node<'a>,
    source: String,
    /// The place of its other tag among those found.
    partner: Option<usize>,
}

/// Gives each tag that katalog does not know, with its node.
pub(super) fn read<'a>(make: Maker<'a>, root: Node<'a>) -> Vec<(Node<'a>, String)> {
    let found = paired(root);
    let (mut unknown, mut lists) = (Vec::new(), 0_usize);
    for Found {
        node,
        source,
        partner,
    } in &found
    {
        let (node, Some(tag)) = (*node, Tag::alone(source)) else {
            continue;
        };
        let partner = partner.map(|at| found[at].node);
        let name = &*name_of(tag);
        if partner.is_some() && ["dl", "ol", "table", "ul"].contains(&name) {
            lists = if tag.is_closing { lists - 1 } else { lists + 1 };
        }
        let is_known = tag.is_block() || KEPT.contains(&name) || REDUCED.contains(&name);
        let id = tag
            .attribute("id")
            .or(tag.attribute("name").filter(|_| name == "a"));
        if let Some(id) = id.filter(|_| !tag.is_component()) {
            node.insert_before(make.anchor(&id));
        }
        match name {
            "br" | "hr" => node.data_mut().value = NodeValue::Raw(format!("<{name}>")),
            "img" | "Image" if let Some(url) = tag.attribute("src") => {
                let [width, height, alt] =
                    ["width", "height", "alt"].map(|it| tag.attribute(it).unwrap_or_default());
                make_image(node, url.into(), [&width, &height]);
                node.append(make.text(&alt));
            }
            "Code"
                if let Some((code, line)) = tag.attribute("code").zip(
                    node.parent()
                        .filter(|it| it.data().value == NodeValue::Subtext),
                ) =>
            {
                let block = built(|it: &mut NodeCodeBlock| {
                    it.info = tag.attribute("lang").unwrap_or_default().into();
                    it.info.extend(
                        tag.attribute("title")
                            .map(|title| format!(" title=\"{title}\"")),
                    );
                    it.literal = format!("{}\n", code.trim_matches('\n'));
                });
                line.insert_after(make.node(NodeValue::CodeBlock(Box::new(block))));
                node.detach();
            }
            "Badge" if let Some(text) = tag.attribute("text") => {
                let mut html = String::from(r#"<span class="badge">"#);
                push_text(&mut html, &text);
                node.data_mut().value = NodeValue::Raw(html + "</span>");
            }
            _ if KEPT.contains(&name) && partner.is_some()
                || PARTS.contains(&name) && lists > 0 =>
            {
                node.data_mut().value = NodeValue::Raw(rebuilt(tag, name));
            }
            // A placeholder such as `<name>` is text.
            _ if !is_known && partner.is_none() && !tag.is_empty && !source.contains('=') => {}
            _ => {
                if !is_known && !tag.is_closing {
                    unknown.push((node, format!("<{name}>")));
                }
                reduce(make, node, tag, partner);
            }
        }
    }
    unknown
}

fn name_of(tag: Tag<'_>) -> String {
    if tag.is_component() {
        tag.name.to_owned()
    } else {
        tag.name.to_ascii_lowercase()
    }
}

fn paired(root: Node<'_>) -> Vec<Found<'_>> {
    let (mut found, mut pairing) = (Vec::<Found<'_>>::new(), Pairing::default());
    for node in root.descendants() {
        let NodeValue::HtmlInline(source) = &node.data().value else {
            continue;
        };
        let (Some(tag), Some(parent)) = (Tag::alone(source), node.parent()) else {
            continue;
        };
        let name = name_of(tag);
        // An element that styles words ends with its paragraph, as emphasis does.
        let is_phrase = !tag.is_block() && KEPT.contains(&&*name);
        let is_in_paragraph = matches!(
            parent.data().value,
            NodeValue::Paragraph | NodeValue::Subtext
        );
        let scope = parent
            .parent()
            .filter(|_| is_in_paragraph && !is_phrase)
            .unwrap_or(parent);
        let (at, mut partner) = (found.len(), None);
        if tag.is_closing {
            partner = pairing.close(&name, scope);
        } else if !tag.is_empty && !PARTS.contains(&&*name) && !["br", "img"].contains(&&*name) {
            pairing.open(name, scope, at);
        }
        if let Some(opening) = partner {
            found[opening].partner = Some(at);
        }
        found.push(Found {
            node,
            source: source.clone(),
            partner,
        });
    }
    found
}

/// The tag with only the attributes that are harmless. A class could pass for one of the site's.
fn rebuilt(tag: Tag<'_>, name: &str) -> String {
    let mut html = format!("<{}{name}", if tag.is_closing { "/" } else { "" });
    for (name, value) in ATTRIBUTES
        .into_iter()
        .filter_map(|it| Some((it, tag.attribute(it)?)))
    {
        html.extend([" ", name, "=\""]);
        push_attribute(&mut html, &value);
        html.push('"');
    }
    html + ">"
}

/// Leaves of a tag its title, its link and its description.
fn reduce<'a>(make: Maker<'a>, node: Node<'a>, tag: Tag<'_>, closing: Option<Node<'a>>) {
    let first_of = |names: &[&str]| {
        names
            .iter()
            .find_map(|it| tag.attribute(it))
            .filter(|it| !it.is_empty())
    };
    let own =
        |names: &[&str]| first_of(names).filter(|_| tag.is_component() || tag.name == "iframe");
    let title = own(&["title", "label", "text"])
        .map(|it| make.around(NodeValue::Strong(Default::default()), [make.text(&it)]));
    let url = first_of(&ADDRESSES);
    let lead = match url {
        Some(url) => {
            let link = make.around(
                NodeValue::Link(link_to(url.into())),
                title.map_or_else(|| content(node, closing), |it| vec![it]),
            );
            link.data_mut().sourcepos = node.data().sourcepos;
            Some(link)
        }
        None => title,
    };
    let parts = lead
        .into_iter()
        .chain(own(&["description"]).map(|it| make.text(&it)));
    for (at, part) in parts.enumerate() {
        if at > 0 {
            node.insert_before(make.node(NodeValue::LineBreak));
        }
        node.insert_before(part);
    }
    if let [b'h' | b'H', level @ b'1'..=b'6'] = tag.name.as_bytes()
        && let Some(line) = node
            .parent()
            .filter(|it| it.data().value == NodeValue::Subtext)
        && closing.is_some_and(|it| line.last_child().is_some_and(|last| last.same_node(it)))
    {
        line.data_mut().value =
            NodeValue::Heading(built(|it: &mut NodeHeading| it.level = level - b'0'));
    }
    // Words on either side of a block, or of a title, must not run together.
    let is_gap = tag.is_block() || title.is_some() && closing.is_some();
    node.data_mut().value = NodeValue::Text(if is_gap { " " } else { "" }.into());
}

/// What stands between two tags in one paragraph, or else in the paragraph after the first.
fn content<'a>(opening: Node<'a>, closing: Option<Node<'a>>) -> Vec<Node<'a>> {
    let (Some(closing), Some(line)) = (closing, opening.parent()) else {
        return Vec::new();
    };
    let holds_closing = |block: Node<'a>| closing.parent().is_some_and(|it| it.same_node(block));
    let has_words = |block: &Node<'a>| {
        block.children().any(|it| {
            it.data()
                .value
                .text()
                .is_some_and(|text| !text.trim().is_empty())
        })
    };
    let first = if holds_closing(line) {
        opening.next_sibling()
    } else {
        let mut blocks = line
            .following_siblings()
            .skip(1)
            .take_while(|it| !holds_closing(it));
        blocks.find(has_words).and_then(|it| it.first_child())
    };
    let nodes = first.into_iter().flat_map(|it| it.following_siblings());
    nodes.take_while(|it| !it.same_node(closing)).collect()
}
