//! What must hold of katalog's own parsers for any text. The fuzzer and `cargo test` both run
//! these.

use katalog::internals::front_matter::{FrontMatter, split};
use katalog::internals::imports::{self, Dialect};
use katalog::internals::route::{Route, is_local};
use katalog::internals::*;

fn source(text: &str) -> Source {
    Source::new("input", text.to_owned())
}

/// Every span lies in the text, and every finding can be printed.
pub fn front_matter(text: &str) {
    let source = source(text);
    let text = &*source.text;
    let mut diagnostics = Vec::new();
    let mut spans = Vec::new();
    match split(text, |key| key == "visibility") {
        FrontMatter::Absent => {
            assert!(!text.starts_with("---\nvisibility: ") || text.contains(": //"))
        }
        FrontMatter::Unclosed { fence } => spans.push(fence),
        FrontMatter::Closed { settings, rest } => {
            assert!(settings.end < rest);
            spans.push(source.body_from(rest));
            let diagnostics = &mut diagnostics;
            Reader {
                source: &source,
                diagnostics,
            }
            .read::<Manifest>(settings);
        }
    }
    let lenient = tool_front_matter::read(text);
    spans.push(source.body_from(lenient.body_start));
    for field in &lenient.fields {
        assert!(field.items().all(|item| !item.is_empty()));
        spans.push(field.span.clone());
    }
    for span in spans.into_iter().take(8) {
        assert!(text.get(span.clone()).is_some());
        diagnostics.push(Diagnostic::new(Code::Limit, "here").at(Location::span(&source, span)));
    }
    for diagnostic in diagnostics.iter().take(16) {
        assert!(render::plain(diagnostic).contains(diagnostic.code.into_str()));
        assert!(!render::github(diagnostic, "").contains('\n'));
    }
}

struct Page(Diagrams);

impl Host for Page {
    fn link(&self, path: &str) -> Option<String> {
        (path.len() > 1).then(|| "page.html".to_owned())
    }

    fn image(&self, path: &str) -> Option<String> {
        (path.len() > 1).then(|| "image.png".to_owned())
    }

    fn label(&self, _: &str) -> Option<&str> {
        None
    }

    fn diagrams(&self) -> &Diagrams {
        &self.0
    }
}

/// No text becomes a script, and no tag is left open to swallow the rest of the page.
pub fn markdown(text: &str) {
    let source = source(text);
    let body = &source.text[source.body_from(0)];
    let html = render_markdown(
        body,
        MarkdownDialect::Prompt,
        "Title",
        &Page(Diagrams::default()),
    )
    .html;
    let mut open = Vec::new();
    for tag in html.split('<').skip(1) {
        let (tag, _) = tag.split_once('>').expect("a tag ends");
        let outside_values: String = tag.split('"').step_by(2).collect();
        assert!(
            !outside_values.contains(" on") && !tag.contains("href=\"javascript:"),
            "{html}"
        );
        match tag.split(' ').next().unwrap_or_default() {
            "script" | "style" | "iframe" | "object" => panic!("{html}"),
            "br" | "wbr" | "hr" | "img" | "input" => {}
            name => match name.strip_prefix('/') {
                Some(closed) => assert_eq!(open.pop(), Some(closed), "{html}"),
                None => open.push(name),
            },
        }
    }
    assert!(open.is_empty(), "{html}");
    let lines = body.lines().count();
    assert!(
        Outline::of(body, MarkdownDialect::Prompt)
            .links
            .iter()
            .all(|link| link.line <= lines)
    );
    assert!(
        PlainText::of(body, MarkdownDialect::Prompt)
            .text
            .lines()
            .count()
            <= lines
    );
}

/// Imports are stretches of the text that start with `@`, in order and apart.
pub fn imports(text: &str) {
    let text = &*source(text).text;
    for dialect in [Dialect::Claude, Dialect::Copilot, Dialect::Gemini] {
        let mut reached = 0;
        for import in imports::find(text, dialect) {
            assert!(reached <= import.span.start && text[import.span.clone()].starts_with('@'));
            assert!(!import.looks_like_a_file() || !import.bare_path().is_empty());
            reached = import.span.end;
        }
    }
    assert!(regions::without_block_comments(text).len() <= text.len());
}

/// A listing stays within its limit, and no name but this machine's passes as local.
pub fn route(text: &str) {
    if let Route::Listing { limit, .. } = Route::parse(text) {
        assert!((1..=100).contains(&limit));
    }
    if is_local(text) {
        let name = text
            .trim_end_matches(|letter: char| letter.is_ascii_digit())
            .to_lowercase();
        assert!(
            [
                "localhost",
                "localhost:",
                "127.0.0.",
                "127.0.0.1:",
                "[::1]",
                "[::1]:"
            ]
            .contains(&&*name)
        );
    }
}
