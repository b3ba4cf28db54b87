//! What Python-Markdown's extensions add within a line of a docs page: icons, keys, raised and
//! underlined words, and lists of attributes.

use std::sync::LazyLock;

use comrak::Node;
use comrak::nodes::NodeValue;
use regex::{Captures, Regex};

use super::nodes::Maker;
use crate::name::capitalised;

static MARK: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r":(?:material|octicons|fontawesome|simple|lucide)-(?<icon>[a-z0-9-]+):(?:\{[^{}]*\})?",
        r"\{\+\+(?<added>[^{}]+)\+\+\}",
        r"\{--(?<del>[^{} ][^{}]*)--\}",
        r#"(?-u:\B)\+\+(?<keys>(?:[A-Za-z0-9-]+|"[^"]+")(?:\+(?:[A-Za-z0-9-]+|"[^"]+"))*)\+\+"#,
        r"\^\^(?<ins>[^\^ ][^\^]*)\^\^",
        r"\^(?<sup>[A-Za-z0-9+-]+)\^",
        r"^\*\[(?<term>[^\]]+)\]:",
        r#"\{:? *(?<attributes>[.#][A-Za-z][^ {}]*(?: +(?:[.#][^ {}]+|[a-z-]+=(?:"[^"]*"|[^ {}]+)))*) *\}"#,
    ];
    Regex::new(&forms.join("|")).expect("the pattern is valid")
});

/// The icons that say something, as in a table of features. The others only decorate.
const SIGNS: [(&str, &str); 8] = [
    ("check", "✓"),
    ("close", "✗"),
    ("x", "✗"),
    ("xmark", "✗"),
    ("arrow-right", "→"),
    ("arrow-left", "←"),
    ("plus", "+"),
    ("minus", "−"),
];

/// All text of a docs page passes through here, so the pattern runs only where a mark may start.
pub(super) fn may_have_any(text: &str) -> bool {
    let bytes = text.as_bytes();
    let mut signs =
        memchr::memchr3_iter(b':', b'+', b'^', bytes).chain(memchr::memchr_iter(b'{', bytes));
    let may_start = |at: usize| match bytes[at..] {
        [b':', b'a'..=b'z', ..] | [b'+', b'+', ..] | [b'^', ..] | [b'{', b'-', b'-', ..] => true,
        [b'{', ..] => text[at + 1..]
            .trim_start_matches([':', ' '])
            .starts_with(['.', '#']),
        _ => bytes[..at].ends_with(b"]"),
    };
    signs.any(may_start) && MARK.is_match(text)
}

/// Replaces the marks in `node`, whose text is `text`.
pub(super) fn read<'a>(make: Maker<'a>, node: Node<'a>, text: &str) {
    let mut copied = 0;
    for mark in MARK.captures_iter(text) {
        let span = mark.get_match().range();
        if let Some(nodes) = meaning(
            make,
            node,
            &mark,
            &text[..span.start],
            span.end == text.len(),
        ) {
            node.insert_before(make.text(&text[copied..span.start]));
            nodes.into_iter().for_each(|it| node.insert_before(it));
            copied = span.end;
        }
    }
    node.data_mut().value = NodeValue::Text(text[copied..].to_owned().into());
}

fn meaning<'a>(
    make: Maker<'a>,
    node: Node<'a>,
    mark: &Captures<'_>,
    before: &str,
    is_last: bool,
) -> Option<Vec<Node<'a>>> {
    let part = |name| mark.name(name).map(|it| it.as_str());
    let element = |name: &str, text: &str| {
        [
            NodeValue::Raw(format!("<{name}>")),
            NodeValue::Text(text.to_owned().into()),
            NodeValue::Raw(format!("</{name}>")),
        ]
        .map(|it| make.node(it))
    };
    let (parent, is_first) = (node.parent()?, before.is_empty());
    let ends_block = is_last && node.next_sibling().is_none();
    if let Some(icon) = part("icon") {
        let name = icon
            .trim_start_matches("solid-")
            .trim_start_matches("regular-")
            .trim_start_matches("brands-");
        let sign = SIGNS.iter().find(|(start, _)| {
            name.strip_prefix(start)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
        });
        // A link or a cell that is nothing but an icon gets the icon's name.
        let is_alone = is_first && ends_block && node.previous_sibling().is_none();
        let words = name
            .trim_end_matches(|it: char| it.is_ascii_digit())
            .replace('-', " ");
        let text = sign
            .map(|(_, sign)| *sign)
            .or(is_alone.then_some(words.trim()));
        Some(Vec::from_iter(text.map(|it| make.text(it))))
    } else if let Some(keys) = part("keys") {
        let keys = keys.split('+').map(|key| {
            element(
                "kbd",
                &capitalised(&key.trim_matches('"').replace('-', " ")),
            )
        });
        Some(
            keys.flat_map(|key| [make.text("+")].into_iter().chain(key))
                .skip(1)
                .collect(),
        )
    } else if let Some(attributes) = part("attributes") {
        let id = attributes.split(' ').find_map(|it| it.strip_prefix('#'));
        let is_pin =
            id.is_some() && ends_block && matches!(parent.data().value, NodeValue::Heading(_));
        let is_attached =
            is_first && node.previous_sibling().is_some() || ends_block && before.ends_with(' ');
        (is_attached && !is_pin).then(|| Vec::from_iter(id.map(|id| make.anchor(id))))
    } else if let Some(term) = part("term") {
        Some(vec![make.text(&format!("{term}:"))])
    } else {
        [
            ("ins", "ins"),
            ("added", "ins"),
            ("del", "del"),
            ("sup", "sup"),
        ]
        .into_iter()
        .find_map(|(form, name)| Some(element(name, part(form)?).into()))
    }
}
