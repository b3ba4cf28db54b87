//! The headings and links of a body, without rendering it.

use comrak::Arena;
use comrak::nodes::NodeValue;
use unicode_normalization::UnicodeNormalization;

use super::anchors::{Anchors, Heading};
use super::diagram::is_diagram;
use super::elements::ADDRESSES;
use super::formula::Formula;
use super::tag::Tag;
use super::target::{Local, Target};
use super::tree::Tree;
use super::{Dialect, fences, mdx};

#[derive(Debug, Default, Clone, PartialEq, Eq)]
pub struct Outline {
    pub headings: Vec<Heading>,
    /// The ids that `<a name="…">` tags define.
    pub anchors: Vec<String>,
    pub links: Vec<Link>,
    /// Each is the line on which a diagram starts, with its source.
    pub diagrams: Vec<(usize, String)>,
    /// The markup that katalog could not read, each with its line: a tag, or the mark that opens a
    /// block or a formula.
    pub unknown: Vec<(usize, String)>,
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

/// What the outline of a body may have. It is much cheaper than parsing.
#[derive(Debug, Clone, Copy)]
pub struct Clues {
    pub local_links: bool,
    pub diagrams: bool,
    /// Headings with an id of their own.
    pub pins: bool,
}

impl Clues {
    pub fn of(body: &str) -> Self {
        let is_pin = |at: usize| {
            let rest = body[at + 1..].trim_start_matches([':', ' ', '/', '*', '-']);
            rest.starts_with('#')
        };
        Self {
            local_links: may_link_locally(body),
            diagrams: memchr::memmem::find(body.as_bytes(), b"mermaid").is_some(),
            pins: memchr::memchr2_iter(b'{', b'!', body.as_bytes()).any(is_pin),
        }
    }
}

impl Outline {
    pub fn of(body: &str, dialect: Dialect) -> Self {
        let arena = Arena::new();
        let tree = Tree::parse(&arena, body, dialect);
        let mut anchors = Anchors::default();
        let mut outline = Self {
            unknown: tree.unknown.clone(),
            ..Self::default()
        };
        for node in tree.root.descendants() {
            let data = node.data();
            let line = tree.body_line(data.sourcepos.start.line);
            outline.anchors.extend(anchors.defined_by(&data));
            match &data.value {
                NodeValue::Heading(heading) if tree.titled_by(node).is_none() => {
                    outline
                        .headings
                        .push(anchors.heading(node, heading.level, line));
                }
                value if Formula::of(value).is_some_and(|it| it.mathml().is_none()) => {
                    outline.unknown.push((line, "$".into()))
                }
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
        // MkDocs drops the letters that have no accent to lose, so "Größe" is `groe`.
        let stripped = ids.clone().rev().filter(|id| !id.is_ascii()).map(|id| {
            (
                format!(
                    " {}",
                    String::from_iter(id.nfkd().filter(char::is_ascii_alphanumeric))
                ),
                id.clone(),
            )
        });
        outline.ids = pinned
            .chain(stripped)
            .chain(loose)
            .chain(ids.map(|id| (id.clone(), id.clone())))
            .collect();
        outline
    }

    /// The same for a body that was put together. `origins` has the line that each line came from.
    pub fn renumbered(mut self, origins: &[usize]) -> Self {
        let lines = (self.headings.iter_mut().map(|it| &mut it.line))
            .chain(self.links.iter_mut().map(|it| &mut it.line))
            .chain(
                self.diagrams
                    .iter_mut()
                    .chain(&mut self.unknown)
                    .map(|(line, _)| line),
            );
        lines.for_each(|line| {
            *line = origins
                .get(line.saturating_sub(1))
                .copied()
                .unwrap_or(*line)
        });
        self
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
        [b'[', b'[', ..] => true,
        [b'<', ..] => Tag::at_start(&body[at..]).is_some_and(|tag| {
            tag.attributes()
                .any(|(name, _)| ADDRESSES.iter().any(|it| it.eq_ignore_ascii_case(name)))
        }),
        [b']', b'(' | b':', ..] => {
            let address = body[at + 2..].trim_start_matches([' ', '<']);
            let scheme_end = address.bytes().take(8).position(|byte| byte == b':');
            scheme_end.is_none_or(|end| Target::of(&address[..=end]) != Target::External)
        }
        _ => false,
    })
}

/// False if the outline of a docs page has no unknown markup. Much cheaper than parsing it.
pub fn may_have_unknown(body: &str) -> bool {
    let has_any = |it: &str| {
        memchr::memchr2(b'<', b'$', it.as_bytes()).is_some()
            || it.contains(":::")
            || it.contains("\\[")
    };
    body.contains("```math")
        || mdx::has_wrapper(body)
        || has_any(body) && fences::may_have_in_prose(body, has_any)
}

/// The text of the top-level heading that `body` starts with. Only that block is parsed, unless
/// statements or tags of a docs page stand above it.
pub fn opening_heading(body: &str, dialect: Dialect) -> Option<String> {
    let mut lines = body.lines().skip_while(|line| line.trim().is_empty());
    let first = lines.next()?;
    let is_preamble = ["import ", "export ", "<", "!["]
        .iter()
        .any(|it| first.starts_with(it));
    let block = match lines.next().filter(|rule| rule.starts_with('=')) {
        _ if is_preamble && dialect == Dialect::Page => body.to_owned(),
        Some(rule) => format!("{first}\n{rule}"),
        None => first
            .trim_start()
            .starts_with('#')
            .then(|| first.to_owned())?,
    };
    let arena = Arena::new();
    let node = Tree::parse(&arena, &block, dialect).opening()?;
    let is_top = matches!(&node.data().value, NodeValue::Heading(heading) if heading.level == 1);
    is_top
        .then(|| Anchors::default().heading(node, 1, 1).text)
        .filter(|text| !text.is_empty())
}
