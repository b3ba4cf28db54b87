//! Links into the editor of GitHub or GitLab, or into our own, so that nobody needs a terminal to write.

use serde::Serialize;

use super::diff::Diff;
use crate::catalog::{Document, Format, TranslationStatus, Visibility};
use crate::language::Language;
use crate::site::context::PageContext;
use crate::site::item::Item;
use crate::site::links;

/// What a translator needs for a text that is missing or stale in the page's language.
#[derive(Hash, Serialize)]
pub struct Translating<'a> {
    create_url: Option<String>,
    /// A host creates one file at a time, so a pin that needs a file of its own has a second link.
    create_pin_url: Option<String>,
    /// The line that pins a translation to the source as it is now.
    pin: String,
    /// A file that is not Markdown has its pin in this file.
    sidecar: Option<String>,
    /// What has changed in the source since the old pin.
    diff: Option<Diff<'a>>,
}

/// What the controls of an editable site need to know of an item.
#[derive(Hash, Serialize)]
pub struct Handle<'a> {
    /// The path of its main file, by which a request names it.
    path: &'a str,
    /// The editor for its text in the page's language, or else for its original.
    edit_href: Option<String>,
    /// The editor for the translation that is missing or stale in the page's language.
    translate_href: Option<String>,
}

impl<'a> Handle<'a> {
    pub fn of(page: &PageContext<'_>, item: &'a Item) -> Option<Self> {
        let href = |language| editor_href(page, item, language);
        let is_due = |it: &&Document| {
            matches!(
                it.status_in(page.language),
                Some(TranslationStatus::Missing | TranslationStatus::Stale)
            )
        };
        (page.site.is_editable && item.is_ours()).then(|| Self {
            path: item.home(),
            edit_href: item.text(page.language).map(|it| href(&it.language)),
            translate_href: item.document().filter(is_due).map(|_| href(page.language)),
        })
    }
}

pub fn editor_href(page: &PageContext<'_>, item: &Item, language: &Language) -> String {
    page.href(&format!("edit/{}~{language}.html", item.path("")))
}

/// Opens the editor on a new context file in `folder`, which is empty or ends in `/`.
pub fn new_file(page: &PageContext<'_>, folder: &str) -> Option<String> {
    let forge = page.site.view.settings().forge()?;
    Some(forge.new_file(
        &format!("context/{folder}new-file.md"),
        "---\ntitle: \ndescription: \n---\n\n",
    ))
}

pub fn translating<'a>(
    page: &PageContext<'a>,
    document: &Document,
    status: TranslationStatus,
) -> Option<Translating<'a>> {
    let (settings, original) = (page.site.view.settings(), &document.original);
    let is_due = matches!(
        status,
        TranslationStatus::Missing | TranslationStatus::Stale
    );
    if !is_due || !document.origin.is_ours() {
        return None;
    }
    let (pin, is_markdown) = (
        format!("source_sha: \"{}\"", document.source_sha()),
        document.format == Format::Md,
    );
    let shown = document.shown(page.language);
    let path = if status == TranslationStatus::Stale {
        shown.path().clone()
    } else {
        document.path_in(page.language, settings)
    };
    let sidecar = (!is_markdown).then(|| format!("{path}.meta.yaml"));
    let create = || {
        let quoted = |key, value: Option<&str>| {
            value.map(|value| format!("{key}: {}\n", serde_json::Value::from(value)))
        };
        let visibility = Some(original.visibility)
            .filter(|it| *it != Visibility::Org)
            .map(<&str>::from);
        let lines = [
            quoted("title", original.title.as_deref()),
            quoted("description", original.description()),
            quoted("visibility", visibility),
        ];
        let lines = String::from_iter(lines.into_iter().flatten()) + &pin;
        links::edit_url(page, original.path())?;
        let forge = settings.forge()?;
        Some(match &sidecar {
            Some(sidecar) => (
                forge.new_file(&path, ""),
                Some(forge.new_file(sidecar, &format!("{lines}\n"))),
            ),
            None => (
                forge.new_file(&path, &format!("---\n{lines}\n---\n\n")),
                None,
            ),
        })
    };
    let (create_url, create_pin_url) = (status == TranslationStatus::Missing)
        .then(create)
        .flatten()
        .unzip();
    let diff = page
        .site
        .history
        .as_ref()
        .and_then(|it| it.since_pin.get(shown.path()));
    Some(Translating {
        create_url,
        create_pin_url: create_pin_url.flatten(),
        sidecar,
        pin,
        diff: diff.map(|it| Diff::of(it, &original.language)),
    })
}
