//! Writes text, emphasis, links and images.

use comrak::Node;
use comrak::nodes::{NodeFootnoteReference, NodeLink, NodeValue};

use super::Dialect;
use super::formula::Formula;
use super::nodes::text_of;
use super::render::{Then, Writer};
use super::tags::unguard;
use super::target::Target;

impl<'a> Writer<'_, 'a> {
    /// `None` if the node is a block.
    pub(super) fn inline(&mut self, node: Node<'a>, value: &NodeValue) -> Option<Then> {
        Some(match value {
            NodeValue::Text(text) => self.text("", text, ""),
            NodeValue::SoftBreak => self.wrap("\n", ""),
            NodeValue::LineBreak => self.wrap("<br>\n", ""),
            NodeValue::Code(code) => self.text("<code>", &code.literal, "</code>"),
            NodeValue::Emph(_) => self.wrap("<em>", "</em>"),
            NodeValue::Strong(_) => self.wrap("<strong>", "</strong>"),
            NodeValue::Strikethrough(_) => self.wrap("<del>", "</del>"),
            NodeValue::Raw(harmless) => {
                self.needs_sanitising |= self.dialect == Dialect::Page && harmless != "<br>";
                self.wrap(harmless, "")
            }
            NodeValue::HtmlInline(tag) => self.text(r#"<span class="tag">"#, tag, "</span>"),
            NodeValue::Highlight => self.wrap("<mark>", "</mark>"),
            NodeValue::Subscript => self.wrap("<sub>", "</sub>"),
            NodeValue::ShortCode(short) => self.text("", &short.emoji, ""),
            _ if let Some(formula) = Formula::of(value) => self.formula(formula),
            NodeValue::BlockId(block) => {
                self.attribute(r#"<span id="^"#, &block.name, r#""></span>"#);
                self.unshown(&format!("^{}", block.name));
                Then::Skip
            }
            NodeValue::Link(link) => self.start_link(node, link),
            NodeValue::Image(image) => self.image(node, image),
            NodeValue::FootnoteReference(reference) => self.footnote_reference(reference),
            _ => return None,
        })
    }

    fn formula(&mut self, formula: Formula<'_>) -> Then {
        let Some(mathml) = formula.mathml() else {
            return self.text(r#"<code class="lines">"#, formula.source.trim(), "</code>");
        };
        self.needs_sanitising = true;
        self.html.extend(if formula.is_display {
            [r#"<span class="formula" tabindex="0">"#, &mathml, "</span>"]
        } else {
            ["", &mathml, ""]
        });
        Then::Skip
    }

    fn start_link(&mut self, node: Node<'a>, link: &NodeLink) -> Then {
        let address = match Target::of(&link.url) {
            Target::External => Some(link.url.clone()),
            Target::Local(_) => self.host.link(&link.url),
            Target::Refused => None,
        };
        let Some(address) = address.filter(|_| self.link.is_none()) else {
            // Prompts use such brackets for placeholders too, so they stay as they were typed.
            if link.url == format!("[[{}]]", text_of(node)) {
                return self.text(r#"<span class="dead-link">"#, &link.url, "</span>");
            }
            return self.wrap(r#"<span class="dead-link">"#, "</span>");
        };
        self.link = Some(node);
        self.attribute(r#"<a href=""#, &address, "");
        if self.dialect == Dialect::Page && !link.title.is_empty() {
            self.attribute(r#"" title=""#, &link.title, "");
        }
        self.html.push_str(r#"">"#);
        if node.first_child().is_none() {
            self.text("", &link.url, "");
        }
        Then::Close("</a>")
    }

    pub(super) fn end_link(&mut self, node: Node<'a>, link: &NodeLink, closer: &str) {
        self.html.push_str(closer);
        let is_followed = self.link.take_if(|open| open.same_node(node)).is_some();
        let loses_query = self.dialect == Dialect::Prompt
            && link.url.contains('?')
            && Target::of(&link.url) != Target::External;
        if (!is_followed || loses_query) && text_of(node) != link.url {
            self.aside(&link.url);
        }
        self.label_and_title(node, link);
    }

    /// A model reads both. The label of `[text][label]` is shown if it has a word that the link has not.
    fn label_and_title(&mut self, node: Node<'a>, link: &NodeLink) {
        if self.dialect == Dialect::Page {
            return;
        }
        if let Some(label) = &link.reference {
            let said = (text_of(node) + &link.url).to_lowercase();
            let mut words =
                label.split(|letter: char| letter.is_ascii() && !letter.is_alphabetic());
            if words.any(|word| !said.contains(&word.to_lowercase())) {
                self.aside(&format!("[{}]", unguard(label)));
            }
        }
        self.aside(&link.title);
    }

    /// An image on another host is linked, not loaded: it would tell that host who reads the page.
    fn image(&mut self, node: Node<'a>, image: &NodeLink) -> Then {
        let description = text_of(node);
        let label = if description.is_empty() {
            &image.url
        } else {
            &description
        };
        let target = Target::of(&image.url);
        let source = match &target {
            Target::Local(_) => self.host.image(&image.url),
            Target::External | Target::Refused => None,
        };
        if let Some(source) = source {
            // A docs page may have one picture for light colours and one for dark.
            let only = match image
                .url
                .rsplit_once('#')
                .filter(|_| self.dialect == Dialect::Page)
            {
                Some((_, "only-light" | "gh-light-mode-only")) => " only-light",
                Some((_, "only-dark" | "gh-dark-mode-only")) => " only-dark",
                _ => "",
            };
            self.html.extend([r#"<span class="figure"#, only]);
            self.attribute(r#""><img loading="lazy" src=""#, &source, "");
            for (name, value) in node.data().attrs.iter().flat_map(|it| &it.pairs) {
                let size = value.trim_end_matches("px");
                if ["width", "height"].contains(&&**name)
                    && size.trim_end_matches('%').parse::<u16>().is_ok()
                {
                    self.html.extend(["\" ", name, "=\"", size]);
                }
            }
            self.attribute(r#"" alt=""#, label.trim_matches(['[', ']']), r#"">"#);
            self.text(
                r#"<span aria-hidden="true">"#,
                &description,
                "</span></span>",
            );
        } else if target != Target::External {
            self.text(r#"<span class="dead-link">"#, &description, "</span>");
            self.aside(&image.url);
        } else if self.link.is_some() {
            self.text(r#"<span class="remote-image">"#, label, "</span>");
        } else {
            self.attribute(r#"<a class="remote-image" href=""#, &image.url, r#"">"#);
            self.text("", label, "</a>");
        }
        self.label_and_title(node, image);
        Then::Skip
    }

    fn footnote_reference(&mut self, reference: &NodeFootnoteReference) -> Then {
        self.attribute(r##"<sup><a href="#fn:"##, &reference.name, "\"");
        if reference.ref_num == 1 {
            self.attribute(r#" id="fnref:"#, &reference.name, "\"");
        }
        self.text(">[", &reference.name, "]</a></sup>")
    }
}
