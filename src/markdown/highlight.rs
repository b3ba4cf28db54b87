//! Syntax highlighting, with a handful of classes that a theme colours.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use foldhash::HashMap;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxReference, SyntaxSet};
use xxhash_rust::xxh3::xxh3_128;

use super::escape::push_text;

/// Grammars are regular expressions, and some take quadratic time on a long line.
const MAX_LINE_BYTES: usize = 1000;

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(two_face::syntax::extra_newlines);

/// A token takes the class of the first entry that any of its scopes falls under.
static CLASSES: LazyLock<Vec<(Scope, &str)>> = LazyLock::new(|| {
    [
        ("comment", "hl-comment"),
        ("entity.name.tag", "hl-key"),
        ("meta.mapping.key", "hl-key"),
        ("meta.structure.dictionary.key", "hl-key"),
        ("markup.inserted", "hl-string"),
        ("markup.deleted", "hl-keyword"),
        ("markup.heading", "hl-key"),
        ("string", "hl-string"),
        ("constant", "hl-value"),
        ("keyword.operator", ""),
        ("keyword", "hl-keyword"),
        ("storage", "hl-keyword"),
        ("entity", "hl-key"),
        ("support", "hl-key"),
        ("variable.function", "hl-key"),
    ]
    .into_iter()
    .filter_map(|(scope, class)| Some((Scope::new(scope).ok()?, class)))
    .collect()
});

/// Highlights code, draws diagrams, and remembers the result: an untranslated file is shown once for each language.
#[derive(Default)]
pub struct Highlighter {
    done: Mutex<HashMap<(u128, &'static str), Arc<str>>>,
}

/// What it remembers only saves work, so it adds nothing to the key of a page.
impl std::hash::Hash for Highlighter {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}

impl Highlighter {
    /// The most code that is highlighted on one page. Highlighting runs at about 1 MB/s.
    pub const PAGE_BYTES: usize = 16 * 1024;

    /// Appends `code` as the content of a `<code>` element. It stays plain if `language`, a name
    /// or file extension, is unknown, and after the first `budget` bytes.
    pub fn push(&self, html: &mut String, code: &str, language: &str, budget: usize) {
        let within = &code.as_bytes()[..code.len().min(budget)];
        let end = if code.len() <= budget {
            code.len()
        } else {
            memchr::memrchr(b'\n', within).map_or(0, |at| at + 1)
        };
        let (head, tail) = code.split_at(end);
        match syntax(language)
            .and_then(|syntax| self.remembered(head, &syntax.name, || highlight(head, syntax)))
        {
            Some(highlighted) => html.push_str(&highlighted),
            None => push_text(html, head),
        }
        push_text(html, tail);
    }

    /// The attributes of the image that shows a diagram.
    pub(super) fn diagram(&self, source: &str) -> Option<Arc<str>> {
        self.remembered(source, "mermaid", || {
            super::diagram::image_attributes(source)
        })
    }

    fn remembered(
        &self,
        code: &str,
        kind: &'static str,
        make: impl FnOnce() -> Option<String>,
    ) -> Option<Arc<str>> {
        let done = || self.done.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (xxh3_128(code.as_bytes()), kind);
        if let Some(known) = done().get(&key) {
            return Some(Arc::clone(known));
        }
        let html: Arc<str> = make()?.into();
        done().insert(key, Arc::clone(&html));
        Some(html)
    }
}

fn syntax(language: &str) -> Option<&'static SyntaxReference> {
    let token = match language.to_ascii_lowercase().as_str() {
        "" | "text" | "txt" | "plain" | "plaintext" => return None,
        // The Markdown grammar pulls in every other one, for little colour.
        "markdown" | "md" | "mdx" | "mermaid" => return None,
        "shell" | "console" => "sh",
        "jsonc" | "json5" => "json",
        "csharp" => "cs",
        "jsx" => "tsx",
        "golang" => "go",
        _ => language,
    };
    SYNTAXES.find_syntax_by_token(token)
}

fn highlight(code: &str, syntax: &SyntaxReference) -> Option<String> {
    let mut parser = ParseState::new(syntax);
    let mut scopes = ScopeStack::new();
    let mut spans = Spans {
        html: String::with_capacity(code.len() * 2),
        class: "",
    };
    for line in code.split_inclusive('\n') {
        if line.len() > MAX_LINE_BYTES {
            return None;
        }
        let mut written = 0;
        for (at, change) in parser.parse_line(line, &SYNTAXES).ok()? {
            spans.push(line.get(written..at)?, &scopes);
            written = at;
            scopes.apply(&change).ok()?;
        }
        spans.push(line.get(written..)?, &scopes);
    }
    spans.switch("");
    Some(spans.html)
}

/// Writes tokens, with one `<span>` for each run of a class.
struct Spans {
    html: String,
    class: &'static str,
}

impl Spans {
    fn push(&mut self, token: &str, scopes: &ScopeStack) {
        if !token.trim().is_empty() {
            let applies = |prefix: Scope| {
                scopes
                    .as_slice()
                    .iter()
                    .any(|scope| prefix.is_prefix_of(*scope))
            };
            self.switch(
                CLASSES
                    .iter()
                    .find(|(prefix, _)| applies(*prefix))
                    .map_or("", |(_, class)| class),
            );
        }
        push_text(&mut self.html, token);
    }

    fn switch(&mut self, class: &'static str) {
        if class == self.class {
            return;
        }
        if !self.class.is_empty() {
            self.html.push_str("</span>");
        }
        if !class.is_empty() {
            self.html.extend([r#"<span class=""#, class, r#"">"#]);
        }
        self.class = class;
    }
}
