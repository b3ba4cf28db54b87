//! Writes code blocks, and the diagrams among them.

use comrak::nodes::NodeCodeBlock;

use super::diagram::is_diagram;
use super::highlight::push_code;
use super::render::{Then, Writer};

impl Writer<'_, '_> {
    pub(super) fn code_block(&mut self, code: &NodeCodeBlock) -> Then {
        let language = code
            .info
            .split([' ', ',', '{', ':'])
            .next()
            .unwrap_or_default();
        let drawn = is_diagram(&code.info)
            .then(|| self.host.diagrams().draw(&code.literal).ok())
            .flatten();
        if let Some(image) = &drawn {
            self.html.extend([
                r#"<div class="diagram"><div class="scroll" tabindex="0"><img "#,
                image,
            ]);
            self.attribute(
                r#" alt=""#,
                self.host.label("diagram").unwrap_or_default(),
                r#""></div>"#,
            );
            // A model reads the comments that a drawing lacks.
            let has_comments =
                self.dialect == super::Dialect::Prompt && code.literal.contains("%%");
            self.html.push_str(if has_comments {
                "<details open>"
            } else {
                "<details>"
            });
            self.text(
                "<summary>",
                self.host.label("diagram-source").unwrap_or_default(),
                "</summary>",
            );
        }
        self.html.push_str(r#"<div class="code">"#);
        if !code.info.is_empty() {
            self.text(r#"<p class="code-info">"#, &code.info, "</p>");
        }
        self.html.push_str(r#"<pre tabindex="0"><code>"#);
        push_code(&mut self.html, &code.literal, language);
        self.wrap(
            "</code></pre></div>\n",
            if drawn.is_some() {
                "</details></div>\n"
            } else {
                ""
            },
        )
    }
}
