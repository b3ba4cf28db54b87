//! The headings and links of a body, without rendering it.

use comrak::Arena;
use comrak::nodes::NodeValue;

use super::Dialect;
use super::anchors::{Anchors, Heading};
use super::diagram::is_diagram;
use super::target::{Local, Target};
use super::tree::Tree;

#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Outline {
    pub headings: Vec<Heading>,
    /// The ids that `<a name="…">` tags define.
    pub anchors: Vec<String>,
    pub links: Vec<Link>,
    /// Each is the line on which a diagram starts, with its source.
    pub diagrams: Vec<(usize, String)>,
    /// Each id by itself, and by its letters alone.
    ids: foldhash::HashMap<String, String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Link {
    pub url: String,
    pub is_image: bool,
    /// The line of the body, from 1.
    pub line: usize,
}

impl Outline {
    pub fn of(body: &str, dialect: Dialect) -> Self {
        let arena = Arena::new();
        let tree = Tree::parse(&arena, body, dialect);
        let mut anchors = Anchors::default();
        let mut outline = Self::default();
        for node in tree.root.descendants() {
            let data = node.data();
            let line = tree.body_line(data.sourcepos.start.line);
            match &data.value {
                NodeValue::Heading(heading) if tree.titled_by(node).is_none() => {
                    outline
                        .headings
                        .push(anchors.heading(node, heading.level, line));
                }
                NodeValue::HtmlInline(tag) => outline.anchors.extend(anchors.tag(tag)),
                NodeValue::BlockId(block) => outline.anchors.push(format!("^{}", block.name)),
                NodeValue::CodeBlock(code) if is_diagram(&code.info) => {
                    outline.diagrams.push((line, code.literal.clone()))
                }
                NodeValue::Link(link) | NodeValue::Image(link) => {
                    let is_image = matches!(data.value, NodeValue::Image(_));
                    outline.links.push(Link {
                        url: link.url.clone(),
                        is_image,
                        line,
                    });
                }
                _ => {}
            }
        }
        let ids = outline
            .headings
            .iter()
            .map(|heading| &heading.id)
            .chain(&outline.anchors);
        // Of two ids with the same letters the first counts, and an exact match beats both.
        let loose = ids
            .clone()
            .rev()
            .map(|id| (format!(" {}", letters(id)), id.clone()));
        // A wiki link names a heading by its words, even where that has an id of its own.
        let pinned = outline
            .headings
            .iter()
            .filter(|it| it.pinned)
            .map(|it| (format!("  {}", letters(&it.text)), it.id.clone()));
        outline.ids = pinned
            .chain(loose)
            .chain(ids.map(|id| (id.clone(), id.clone())))
            .collect();
        outline
    }

    /// The id that `fragment` means. GitHub and MkDocs spell the id of one heading differently, so
    /// case, accents and punctuation are ignored where nothing matches exactly.
    pub fn find(&self, fragment: &str) -> Option<&str> {
        let loose = || {
            Some(letters(fragment))
                .filter(|it| !it.is_empty())
                .and_then(|it| self.ids.get(&format!(" {it}")))
        };
        self.ids.get(fragment).or_else(loose).map(String::as_str)
    }

    /// The id of the heading that `link` means.
    pub fn target_of(&self, link: &Local) -> Option<&str> {
        let fragment = link.fragment.as_deref()?;
        let by_words = || {
            self.ids
                .get(&format!("  {}", letters(fragment)))
                .filter(|_| link.is_wiki)
        };
        self.find(fragment)
            .or_else(|| by_words().map(String::as_str))
    }

    /// The id here of the heading that `fragment` names in `other`, the same text in another
    /// language. Headings are matched by position, if both texts are built alike.
    pub fn find_translated(&self, other: &Self, fragment: &str) -> Option<&str> {
        let id = other.find(fragment)?;
        let alike = self
            .headings
            .iter()
            .map(|h| h.depth)
            .eq(other.headings.iter().map(|h| h.depth));
        let (_, here) = other
            .headings
            .iter()
            .zip(&self.headings)
            .find(|(there, _)| alike && there.id == id)?;
        Some(&here.id)
    }
}

fn letters(id: &str) -> String {
    deunicode::deunicode(id)
        .chars()
        .filter(char::is_ascii_alphanumeric)
        .map(|c| c.to_ascii_lowercase())
        .collect()
}

/// False only if `body` holds no link or image with a local target. Much cheaper than parsing it.
pub fn may_link_locally(body: &str) -> bool {
    let bytes = body.as_bytes();
    memchr::memchr3_iter(b'[', b']', b'<', bytes).any(|at| match bytes[at..] {
        [b'[', b'[', ..] | [b'<', b'i', b'm', b'g', ..] => true,
        [b']', b'(' | b':', ..] => {
            let address = body[at + 2..].trim_start_matches([' ', '<']);
            let scheme_end = address.bytes().take(8).position(|byte| byte == b':');
            scheme_end.is_none_or(|end| Target::of(&address[..=end]) != Target::External)
        }
        _ => false,
    })
}

/// The text of the top-level heading that `body` starts with. Only that block is parsed.
pub fn opening_heading(body: &str, dialect: Dialect) -> Option<String> {
    let mut lines = body
        .lines()
        .skip_while(|line| line.trim().is_empty() || line.starts_with("import "));
    let first = lines.next()?;
    let block = match lines.next().filter(|rule| rule.starts_with('=')) {
        Some(rule) => format!("{first}\n{rule}"),
        None => first
            .trim_start()
            .starts_with('#')
            .then(|| first.to_owned())?,
    };
    let arena = Arena::new();
    let node = Tree::parse(&arena, &block, dialect).root.first_child()?;
    let is_top = matches!(&node.data().value, NodeValue::Heading(heading) if heading.level == 1);
    is_top
        .then(|| Anchors::default().heading(node, 1, 1).text)
        .filter(|text| !text.is_empty())
}
