//! Where in a body each address is written, so that a message can mark it and an edit can replace
//! it.

use std::ops::Range;
use std::sync::LazyLock;

use comrak::Arena;
use comrak::nodes::NodeValue;
use foldhash::HashMap;
use regex::Regex;

use super::target::{Local, Target};
use super::tree::Tree;
use super::{Dialect, regions};

/// The address of a link, an image or a definition that points into the project.
#[derive(Debug, Clone)]
pub struct Address {
    /// As [`Link::url`](super::Link::url) has it.
    pub url: String,
    pub target: Local,
    pub is_image: bool,
    /// The bytes of the body that it takes up, without brackets or quotes.
    pub span: Range<usize>,
    /// Brackets or quotes close it, so it may hold spaces.
    pub is_enclosed: bool,
}

/// The tree says which addresses there are. Its columns are those of a rewritten text, so each is
/// then looked for in the body.
pub fn addresses(body: &str, dialect: Dialect) -> Vec<Address> {
    static WRITTEN: LazyLock<Regex> = LazyLock::new(|| {
        let forms = [
            r#"<[A-Za-z]+\s(?:[^<>]*\s)?(?:src|href|to)=["'](?<html>[^"'<>]+)"#,
            r"\[\[(?<wiki>[^\[\]|\n]*[^\[\]|\\\n])",
            r"\][(:]\s*<(?<angled>[^<>\n]+)>",
            r"\][(:]\s*(?<bare>(?:\\.|[^\s()\\]|\([^\s()]*\))+)",
        ];
        Regex::new(&forms.join("|")).expect("the pattern is valid")
    });
    let arena = Arena::new();
    let tree = Tree::parse(&arena, body, dialect);
    let mut is_image = HashMap::<String, bool>::default();
    for node in tree.root.descendants() {
        match &node.data().value {
            NodeValue::Image(link) => _ = is_image.insert(link.url.clone(), true),
            NodeValue::Link(link) => _ = is_image.entry(link.url.clone()).or_default(),
            NodeValue::LinkReferenceDefinition(definition) => {
                _ = is_image.entry(definition.url.clone()).or_default()
            }
            _ => {}
        }
    }
    let (prose, mut found) = (
        regions::outside_code(body, &tree.code_blocks(body)),
        Vec::new(),
    );
    for written in WRITTEN.captures_iter(body) {
        let Some((form, text)) = ["html", "wiki", "angled", "bare"]
            .into_iter()
            .find_map(|form| Some((form, written.name(form)?)))
        else {
            continue;
        };
        let url = match form {
            "wiki" => format!("[[{}]]", text.as_str().trim()),
            _ if is_image.contains_key(text.as_str()) => text.as_str().to_owned(),
            _ => text.as_str().replace('\\', "").replace("&amp;", "&"),
        };
        let is_image = is_image
            .get(&url)
            .copied()
            .or([("<img", true), ("<a ", false)]
                .into_iter()
                .find_map(|(tag, is_image)| written[0].starts_with(tag).then_some(is_image)));
        if let (Some(is_image), Target::Local(target)) = (is_image, Target::of(&url))
            && regions::holds(&prose, text.start())
        {
            found.push(Address {
                url,
                target,
                is_image,
                span: text.range(),
                is_enclosed: form != "bare",
            });
        }
    }
    found
}

impl Address {
    /// The bytes of its path, without the query and the fragment.
    pub fn path_span(&self, body: &str) -> Range<usize> {
        let ends: &[char] = if self.target.is_wiki {
            &['#']
        } else {
            &['#', '?']
        };
        self.span.start
            ..body[self.span.clone()]
                .find(ends)
                .map_or(self.span.end, |at| self.span.start + at)
    }

    /// `path` as it has to be written in this address's place, and encoded as far as its own path
    /// is.
    pub fn spelling(&self, path: &str) -> String {
        let is_encoded = |letter: char| match letter {
            _ if self.target.is_wiki => false,
            ' ' => !self.is_enclosed || self.url.contains("%20"),
            _ if letter.is_ascii() => "()<>#?%\"'".contains(letter),
            _ => self.url.is_ascii() && !self.target.path.is_ascii(),
        };
        let spell = |letter: char| {
            let text = letter.to_string();
            if is_encoded(letter) {
                percent_encoding::utf8_percent_encode(&text, percent_encoding::NON_ALPHANUMERIC)
                    .to_string()
            } else {
                text
            }
        };
        path.chars().map(spell).collect()
    }
}
