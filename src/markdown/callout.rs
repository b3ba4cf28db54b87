//! Writes callouts and tabs, in whichever syntax they came.

use comrak::Node;
use comrak::nodes::{CalloutFold, NodeCallout, NodeValue};

use super::Dialect;
use super::containers::{Block, named};
use super::render::{Then, Writer};

impl<'a> Writer<'_, 'a> {
    /// Renders `> [!info]- Title`, of Obsidian and GitHub.
    pub(super) fn callout(&mut self, node: Node<'a>, callout: &NodeCallout) -> Then {
        let block = block_of(callout, self.dialect);
        let then = self.container(node, &block);
        if node
            .first_child()
            .is_none_or(|first| first.data().value != NodeValue::CalloutTitle)
        {
            self.plain_title(&block, "");
        } else if self
            .host
            .label(&format!("callout-{}", callout.callout_type))
            .is_none()
        {
            self.unshown(&callout.callout_type);
        }
        self.unshown(callout.metadata.as_deref().unwrap_or_default());
        then
    }

    pub(super) fn callout_title(&mut self, title: Node<'a>) -> Then {
        let block = title
            .parent()
            .and_then(|parent| match &parent.data().value {
                NodeValue::Callout(callout) => Some(block_of(callout, self.dialect)),
                _ => None,
            });
        block.map_or(Then::Close(""), |block| self.block_title(title, &block))
    }

    /// Renders `:::tip[Title]{icon="x"}` or `:::tip Title`, of Docusaurus and Starlight.
    pub(super) fn directive(&mut self, node: Node<'a>, info: &str) -> Then {
        let (kind, rest) = info.split_at(info.find([' ', '[', '{']).unwrap_or(info.len()));
        let (kind, rest) = named(kind).map_or(("note".into(), info), |kind| (kind, rest.trim()));
        let (title, attributes) = match rest
            .strip_prefix('[')
            .and_then(|rest| rest.rsplit_once(']'))
        {
            Some(parts) => parts,
            None if rest.starts_with('{') => ("", rest),
            None => (rest, ""),
        };
        let block = match &*kind {
            "details" => Block::Collapsible {
                kind,
                open: self.dialect == Dialect::Prompt,
            },
            _ => Block::Admonition { kind },
        };
        let then = self.container(node, &block);
        self.plain_title(
            &block,
            &if self.dialect == Dialect::Page {
                title.replace(['*', '`'], "")
            } else {
                title.to_owned()
            },
        );
        self.unshown(attributes);
        then
    }

    /// Tabs are written one under the other, which reads without a script and prints whole.
    pub(super) fn container(&mut self, node: Node<'a>, block: &Block) -> Then {
        match block {
            Block::Admonition { kind } => {
                self.attribute(r#"<div class="callout" data-kind=""#, kind, r#"">"#);
                Then::Close("</div>\n")
            }
            Block::Collapsible { kind, open } => {
                self.attribute(
                    r#"<details class="callout" data-kind=""#,
                    kind,
                    if *open { r#"" open>"# } else { r#"">"# },
                );
                Then::Close("</details>\n")
            }
            Block::Element => Then::Close(""),
            Block::Tab(set) => {
                let tree = self.tree;
                let is_tab = |sibling: Option<Node<'a>>| {
                    sibling.and_then(|it| tree.block(it)) == Some(block)
                };
                match &set.sync {
                    _ if is_tab(node.previous_sibling()) => {}
                    Some(key) => self.attribute(r#"<div class="tabs" data-sync=""#, key, r#"">"#),
                    None => self.html.push_str(r#"<div class="tabs">"#),
                }
                self.wrap(
                    r#"<div class="tab">"#,
                    if is_tab(node.next_sibling()) {
                        "</div>\n"
                    } else {
                        "</div></div>\n"
                    },
                )
            }
        }
    }

    pub(super) fn block_title(&mut self, title: Node<'a>, block: &Block) -> Then {
        if title.first_child().is_none() {
            return self.plain_title(block, "");
        }
        let (opener, closer, _) = title_markup(block);
        self.wrap(opener, closer)
    }

    /// An empty `title` stands for the name of the callout's kind.
    fn plain_title(&mut self, block: &Block, title: &str) -> Then {
        let (opener, closer, kind) = title_markup(block);

        let title = Some(title)
            .filter(|it| !it.is_empty())
            .or(self.host.label(&format!("callout-{kind}")));
        self.text(
            opener,
            &title.map_or_else(|| crate::name::capitalised(kind), str::to_owned),
            closer,
        )
    }

    /// Shows markup that has no effect here, if a model reads it.
    pub(super) fn unshown(&mut self, markup: &str) {
        if self.dialect == Dialect::Prompt {
            self.aside(&super::tags::unguard(markup));
        }
    }
}

fn block_of(callout: &NodeCallout, dialect: Dialect) -> Block {
    let kind = callout.callout_type.clone();
    match callout.fold {
        CalloutFold::None => Block::Admonition { kind },
        fold => Block::Collapsible {
            kind,
            open: fold == CalloutFold::Expanded || dialect == Dialect::Prompt,
        },
    }
}

fn title_markup(block: &Block) -> (&'static str, &'static str, &str) {
    match block {
        Block::Admonition { kind } => (r#"<p class="callout-title">"#, "</p>\n", kind),
        Block::Collapsible { kind, .. } => {
            (r#"<summary class="callout-title">"#, "</summary>\n", kind)
        }
        Block::Tab(_) | Block::Element => (r#"<p class="tab-title">"#, "</p>\n", ""),
    }
}
