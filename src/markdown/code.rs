//! Writes code blocks.

use comrak::nodes::NodeCodeBlock;

use super::render::{Then, Writer};

impl Writer<'_, '_> {
    pub(super) fn code_block(&mut self, code: &NodeCodeBlock) -> Then {
        let language = code
            .info
            .split([' ', ',', '{', ':'])
            .next()
            .unwrap_or_default();
        self.html.push_str(r#"<div class="code">"#);
        if !code.info.is_empty() {
            self.text(r#"<p class="code-info">"#, &code.info, "</p>");
        }
        self.html.push_str(r#"<pre tabindex="0"><code>"#);
        self.host.highlighter().push(
            &mut self.html,
            &code.literal,
            language,
            self.highlight_budget,
        );
        if !language.is_empty() {
            self.highlight_budget = self.highlight_budget.saturating_sub(code.literal.len());
        }
        self.wrap("</code></pre></div>\n", "")
    }
}
