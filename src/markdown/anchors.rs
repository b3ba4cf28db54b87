//! The ids of headings: pinned with `{ #id }`, or made from the text as GitHub does.

use comrak::Node;
use comrak::nodes::{Ast, NodeValue};
use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::nodes::text_of;
use super::tag::Tag;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Heading {
    /// 1 for an outermost heading. Levels that the author skipped are closed up.
    pub depth: usize,
    pub id: String,
    pub text: String,
    /// Whether the author gave the id.
    pub pinned: bool,
    /// The line of the body, from 1.
    pub line: usize,
}

/// Gives out the ids of one page, each once.
#[derive(Default)]
pub(super) struct Anchors {
    taken: HashSet<String>,
    repeats: HashMap<String, usize>,
    levels: Vec<u8>,
}

impl Anchors {
    /// Describes a heading and takes its `{ #id }` out of the tree.
    pub fn heading(&mut self, node: Node<'_>, level: u8, line: usize) -> Heading {
        let pin = take_pin(node);
        let text = text_of(node).trim().to_owned();
        self.levels.retain(|outer| *outer < level);
        self.levels.push(level);
        let pinned = pin.is_some();
        let id = self.unique(pin.unwrap_or_else(|| slug(&text)));
        Heading {
            depth: self.levels.len(),
            id,
            text,
            pinned,
            line,
        }
    }

    /// Makes the next heading an outermost one, whatever its level.
    pub fn restart_depth(&mut self) {
        self.levels.clear();
    }

    /// The id that a node other than a heading defines, as `<a name="terms">` does, unless it is taken.
    pub fn defined_by(&mut self, node: &Ast) -> Option<String> {
        let id = match &node.value {
            NodeValue::HtmlInline(tag) => {
                let tag = Tag::alone(tag).filter(|it| it.name == "a")?;
                tag.attribute("id").or(tag.attribute("name"))?.into()
            }
            _ => node.attrs.as_ref()?.id.clone()?,
        };
        (is_id(&id) && self.taken.insert(id.clone())).then_some(id)
    }

    fn unique(&mut self, wanted: String) -> String {
        let mut id = wanted.clone();
        while !self.taken.insert(id.clone()) {
            let repeats = self.repeats.entry(wanted.clone()).or_default();
            *repeats += 1;
            id = format!("{wanted}-{repeats}");
        }
        id
    }
}

/// The words of a heading, without its `{ #id }`.
pub(super) fn heading_text(heading: Node<'_>) -> String {
    take_pin(heading);
    text_of(heading).trim().to_owned()
}

/// Ids hold no `:`, which leaves those that do to footnotes and templates.
fn is_id(id: &str) -> bool {
    !id.is_empty() && id.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
}

/// comrak's own attribute syntax would also swallow `{name=value}`, which the model reads.
fn take_pin(heading: Node<'_>) -> Option<String> {
    let mut last = heading.last_child()?.data_mut();
    let NodeValue::Text(text) = &mut last.value else {
        return None;
    };
    let commented = |opening, closing| text.strip_suffix(closing)?.rsplit_once(opening);
    let (before, inside) = commented("{/*", "*/}")
        .or(commented("<!--", "-->"))
        .or(commented("{", "}"))?;
    let is_class = |part: &&str| part.strip_prefix('.').is_some_and(is_id);
    let parts = inside.trim_start_matches(':').split_whitespace();
    let mut others = parts.filter(|part| !is_class(part) && !part.starts_with("data-toc-label="));
    let id = others.next()?.strip_prefix('#');
    let id = id
        .filter(|id| is_id(id) && others.next().is_none())?
        .to_owned();
    *text = before.trim_end().to_owned().into();
    Some(id)
}

fn slug(text: &str) -> String {
    let slug: String = text
        .chars()
        .filter(|&c| c.is_alphanumeric() || matches!(c, ' ' | '-' | '_'))
        .map(|c| if c == ' ' { '-' } else { c })
        .flat_map(char::to_lowercase)
        .collect();
    if slug.is_empty() {
        "section".into()
    } else {
        slug
    }
}
