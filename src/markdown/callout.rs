//! Writes GitHub's alerts and the MkDocs admonitions and tabs.

use comrak::Node;
use comrak::nodes::NodeAlert;

use super::mkdocs::Block;
use super::render::{Then, Writer};

const TITLE: &str = r#"<p class="callout-title">"#;

impl<'a> Writer<'_, 'a> {
    pub(super) fn alert(&mut self, alert: &NodeAlert) -> Then {
        let kind = alert.alert_type.default_title().to_lowercase();
        self.attribute(r#"<div class="callout" data-kind=""#, &kind, r#"">"#);
        self.text(
            TITLE,
            &alert
                .title
                .clone()
                .unwrap_or_else(|| self.default_title(&kind)),
            "</p>\n",
        );
        Then::Close("</div>\n")
    }

    /// Tabs are written one under the other, which reads without a script and prints whole.
    pub(super) fn mkdocs_block(&mut self, node: Node<'a>, block: &Block) -> Then {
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
            Block::Tab => {
                let tree = self.tree;
                let is_tab = |sibling: Option<Node<'a>>| {
                    sibling.and_then(|it| tree.block(it)) == Some(&Block::Tab)
                };
                if !is_tab(node.previous_sibling()) {
                    self.html.push_str(r#"<div class="tabs">"#);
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
        let (opener, closer, kind) = match block {
            Block::Admonition { kind } => (TITLE, "</p>\n", kind.as_str()),
            Block::Collapsible { kind, .. } => (
                r#"<summary class="callout-title">"#,
                "</summary>\n",
                kind.as_str(),
            ),
            Block::Tab => (r#"<p class="tab-title">"#, "</p>\n", ""),
        };
        if title.first_child().is_some() {
            self.wrap(opener, closer)
        } else {
            self.text(opener, &self.default_title(kind), closer)
        }
    }

    fn default_title(&self, kind: &str) -> String {
        self.host
            .label(&format!("callout-{kind}"))
            .map(str::to_owned)
            .unwrap_or_else(|| {
                let mut letters = kind.chars();
                letters
                    .next()
                    .into_iter()
                    .flat_map(char::to_uppercase)
                    .chain(letters)
                    .collect()
            })
    }
}
