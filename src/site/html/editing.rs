//! Links into the editor of GitHub or GitLab, so that nobody needs a terminal to write.

use serde::Serialize;

use super::diff::Diff;
use crate::catalog::{Document, Format, TranslationLayout, TranslationStatus, Visibility};
use crate::site::context::PageContext;
use crate::site::links;

/// What a translator needs for a text that is missing or stale in the page's language.
#[derive(Hash, Serialize)]
pub struct Translating<'a> {
    create_url: Option<String>,
    /// The line that pins a translation to the source as it is now.
    pin: String,
    /// A file that is not Markdown has its pin in this file.
    sidecar: Option<String>,
    /// What has changed in the source since the old pin.
    diff: Option<Diff<'a>>,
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
        shown.path().to_string()
    } else {
        path_of_translation(page, document)
    };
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
        let front_matter = format!(
            "---\n{}{pin}\n---\n\n",
            String::from_iter(lines.into_iter().flatten())
        );
        links::edit_url(page, original.path())?;
        Some(
            settings
                .forge()?
                .new_file(&path, if is_markdown { &front_matter } else { "" }),
        )
    };
    let create_url = (status == TranslationStatus::Missing)
        .then(create)
        .flatten();
    let diff = page
        .site
        .history
        .as_ref()
        .and_then(|it| it.since_pin.get(shown.path()));
    Some(Translating {
        create_url,
        sidecar: (!is_markdown).then(|| format!("{path}.meta.yaml")),
        pin,
        diff: diff.map(|it| Diff::of(it, &original.language)),
    })
}

fn path_of_translation(page: &PageContext<'_>, document: &Document) -> String {
    let (path, language) = (document.original.path(), page.language);
    let (top, name, extension) = (path.top(), &document.name, path.extension());
    match page.site.view.settings().translation_layout {
        _ if top == "skills" => format!("{}SKILL.{language}.md", path.folder()),
        Some(TranslationLayout::Folders) => format!("{top}/{language}/{name}.{extension}"),
        _ => format!("{top}/{name}.{language}.{extension}"),
    }
}
