//! The editor's own pages, and the pieces with which it answers a request of one of its pages.

mod screen;
mod text;

use std::path::Path;

pub use screen::{Notice, Screen};

use super::Site;
use super::context::{Head, PageContext};
use super::html::editing::editor_href;
use super::item::Phrase;
use crate::diagnostic::Diagnostic;
use crate::language::Language;

#[derive(Hash, serde::Serialize)]
struct Nothing {}

impl Site {
    /// The editor's page at `path`, which starts with a language, if there is one. `root` is the
    /// project's folder.
    pub fn editor_page(&self, path: &str, root: &Path) -> Option<Result<Vec<u8>, Diagnostic>> {
        let page = self.page_at(path).filter(|_| self.is_editable)?;
        let stem = page.path.strip_prefix("edit/")?.strip_suffix(".html")?;
        let rendered = if stem == "review" {
            let title = |key| Phrase::new(page.locale.text(key), page.language);
            let head = Head {
                section: "review",
                title: title("review"),
                description: Some(title("review-lead")),
                name: None,
                environments: Vec::new(),
            };
            page.html("editor/review.html", head, Nothing {})
        } else {
            let (own, tag) = stem.rsplit_once('~')?;
            let item = self
                .items
                .all()
                .find(|it| it.is_ours() && own.ends_with(it.slug()) && it.path("") == own)?;
            let mut languages = self
                .view
                .settings()
                .languages
                .iter()
                .chain([&item.document()?.original.language]);
            text::page(&page, item, languages.find(|it| it.as_str() == tag)?, root)?
        };
        Some(rendered.map(Option::unwrap_or_default))
    }

    /// For a request from the page at `path`.
    pub fn screen(&self, path: &str) -> Option<Screen<'_>> {
        self.page_at(path).map(Screen)
    }

    fn page_at(&self, path: &str) -> Option<PageContext<'_>> {
        let (tag, path) = path.split_once('/')?;
        let language = self
            .languages
            .iter()
            .position(|it| it.language.as_str() == tag)?;
        Some(PageContext::new(
            self,
            language,
            0,
            path.to_owned(),
            &|_| false,
        ))
    }
}

impl Screen<'_> {
    /// The address of the page of the item that has a file at `path`, or else of the home page.
    pub fn href(&self, path: &str) -> String {
        let item = self.0.site.items.by_source(path);
        self.0
            .href(&item.map_or("index.html".to_owned(), |it| it.path(".html")))
    }

    /// The address of the editor for that item's text in `language`.
    pub fn editor_href(&self, path: &str, language: &Language) -> String {
        let item = self.0.site.items.by_source(path);
        item.map_or_else(
            || self.href(path),
            |item| editor_href(&self.0, item, language),
        )
    }
}
