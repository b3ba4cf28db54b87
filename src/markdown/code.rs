//! Writes code blocks, and the diagrams among them.

use std::borrow::Cow;
use std::sync::LazyLock;

use comrak::nodes::NodeCodeBlock;
use regex::Regex;

use super::Dialect;
use super::diagram::is_diagram;
use super::highlight::push_code;
use super::render::{Then, Writer};

/// The languages of commands with their prompts and their output.
const SESSIONS: [&str; 5] = [
    "console",
    "pycon",
    "sh-session",
    "shell-session",
    "shellsession",
];

impl Writer<'_, '_> {
    pub(super) fn code_block(&mut self, code: &NodeCodeBlock) -> Then {
        let is_page = self.dialect == Dialect::Page;
        let language = code
            .info
            .trim_start_matches(['{', ' ', '.'])
            .split([' ', ',', '{', '}', ':'])
            .next()
            .filter(|it| !it.contains('='))
            .unwrap_or_default();
        let drawn = is_diagram(&code.info)
            .then(|| self.host.diagrams().draw(&code.literal).ok())
            .flatten();
        if let Some(image) = &drawn {
            let enlarge = self.host.label("diagram-enlarge").unwrap_or_default();
            self.attribute(
                r#"<div class="diagram"><div title=""#,
                enlarge,
                r#""><img "#,
            );
            self.html.push_str(image);
            self.attribute(
                r#" alt=""#,
                self.host.label("diagram").unwrap_or_default(),
                r#""></div>"#,
            );
            // A model reads the comments that a drawing lacks.
            let has_comments = !is_page && code.literal.contains("%%");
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
        self.html.push_str(if SESSIONS.contains(&language) {
            r#"<div class="code session">"#
        } else {
            r#"<div class="code">"#
        });
        let label = if is_page {
            title(&code.info).unwrap_or(language)
        } else {
            &code.info
        };
        if !label.is_empty() {
            self.text(r#"<p class="code-info">"#, label, "</p>");
        }
        self.html.push_str(r#"<pre tabindex="0"><code>"#);
        let text = if is_page {
            without_highlights(&code.literal)
        } else {
            code.literal.as_str().into()
        };
        push_code(&mut self.html, &text, language);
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

/// `a.py` for `python title="a.py" linenums="1"`.
fn title(info: &str) -> Option<&str> {
    let (_, value) = info.split_once("title=")?;
    match value.strip_prefix(['"', '\'']) {
        Some(quoted) => quoted.split(&value[..1]).next(),
        None => value.split([' ', '}']).next(),
    }
}

/// Docusaurus marks lines with comments, which are no part of the code.
fn without_highlights(code: &str) -> Cow<'_, str> {
    static COMMENT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(
            r"(?m)^[ \t]*(//|#|\{?/\*|<!--) *highlight-(next-line|start|end) *(\*/\}?|-->)?\n",
        )
        .expect("the pattern is valid")
    });
    if code.contains("highlight-") {
        COMMENT.replace_all(code, "")
    } else {
        code.into()
    }
}
