//! Reads `context/` or `docs/` into documents with their translations.

use std::sync::Arc;

use rayon::prelude::*;

use super::document_settings::ReadText;
use super::shelf::{self, Member};
use super::walk::Found;
use crate::catalog::{Access, Catalog, Document, Settings};
use crate::diagnostic::{Code, Diagnostic, Location};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Context,
    Docs,
}

#[derive(Default)]
pub(super) struct Documents {
    /// Sorted by name.
    pub documents: Vec<Arc<Document>>,
    /// Each with its place among the documents.
    orphans: Vec<(usize, Orphan)>,
}

/// A translation without a source, which states no visibility.
struct Orphan {
    path: String,
    /// It is pinned, so the translations beside it cannot have been made from it.
    had_source: bool,
}

pub(super) fn read(
    found: &[Found],
    kind: Kind,
    settings: &Settings,
    diagnostics: &mut Vec<Diagnostic>,
) -> Documents {
    let groups: Vec<_> = shelf::group(found, kind, &settings.languages, diagnostics)
        .into_values()
        .collect();
    let results: Vec<_> = groups
        .par_iter()
        .filter_map(|members| document(members, kind, settings))
        .collect();
    let mut all = Documents::default();
    for (at, mut read) in results.into_iter().enumerate() {
        diagnostics.append(&mut read.diagnostics);
        all.orphans.extend(read.orphan.map(|orphan| (at, orphan)));
        all.documents.push(read.document);
    }
    all
}

struct ReadDocument {
    document: Arc<Document>,
    orphan: Option<Orphan>,
    diagnostics: Vec<Diagnostic>,
}

fn document(members: &[Member<'_>], kind: Kind, settings: &Settings) -> Option<ReadDocument> {
    let mut diagnostics = Vec::new();
    let texts: Vec<_> = (members.iter())
        .map(
            |Member {
                 file,
                 sidecar,
                 name,
             }| {
                let language = name.language.unwrap_or(settings.source_language()).clone();
                ReadText::read(file, *sidecar, name.format, language, &mut diagnostics)
            },
        )
        .collect();
    let mut texts = texts.into_iter();
    let (original, name) = (texts.next()?, &members.first()?.name);

    let translations: Vec<_> = texts.collect();
    let has_pin = |read: &ReadText| read.text.pin.is_some();
    // With a pin, `x.de copy.md` is a translation too.
    let is_orphan = (original.text.language != *settings.source_language() || has_pin(&original))
        && original.settings.visibility.is_none()
        && !original.access.undetermined;
    let orphan = is_orphan.then(|| Orphan {
        path: original.text.path().to_owned(),
        had_source: has_pin(&original) && !translations.is_empty(),
    });
    diagnostics.extend(
        translations
            .iter()
            .flat_map(|text| disagreements(&original, text)),
    );
    let is_disputed = translations.iter().any(|translation| {
        translation.access.undetermined
            || translation.access.is_restricted() && !original.access.is_restricted()
    });

    let id = (kind == Kind::Context)
        .then(|| original.id(&mut diagnostics))
        .flatten();
    let ReadText {
        text,
        settings,
        access,
    } = original;
    let mut document = Document::new(name.name.to_owned(), name.format, text);
    document.id = id.unwrap_or(document.id);
    document.mode = settings.mode.map(|mode| mode.value).unwrap_or_default();
    document.enabled = settings.enabled.is_none_or(|enabled| enabled.value);
    document.access = if is_disputed {
        Access::undetermined()
    } else {
        access
    };
    document.tags = settings.tags.unwrap_or_default().0;
    document.levels = settings.checks.unwrap_or_default();
    document.translations = translations
        .into_iter()
        .map(|read| Arc::new(read.text))
        .collect();
    Some(ReadDocument {
        document: Arc::new(document),
        orphan,
        diagnostics,
    })
}

/// Settings come from the source file. A translation that says otherwise would mislead.
fn disagreements(original: &ReadText, translation: &ReadText) -> Vec<Diagnostic> {
    let (theirs, ours) = (&original.settings, &translation.settings);
    let report = |code, key: &str, span| {
        let source = original.text.path();
        Diagnostic::new(
            code,
            format!("`{key}` differs from that of the source, `{source}`"),
        )
        .at(translation.text.in_settings(span))
        .hint(format!(
            "set `{key}` in the source only: it holds for every language"
        ))
    };
    let mut found = Vec::new();
    if let Some(own) = &ours.visibility
        && own.value != original.access.visibility
        && !original.access.undetermined
    {
        found.push(report(Code::UnclearVisibility, "visibility", &own.span));
    }
    if let Some(own) = &ours.enabled
        && own.value != theirs.enabled.as_ref().is_none_or(|enabled| enabled.value)
    {
        found.push(report(Code::IgnoredSetting, "enabled", &own.span));
    }
    if let Some(own) = &ours.mode
        && own.value
            != theirs
                .mode
                .as_ref()
                .map(|mode| mode.value)
                .unwrap_or_default()
    {
        found.push(report(Code::IgnoredSetting, "mode", &own.span));
    }
    found
}

impl Documents {
    pub fn has_restricted(&self) -> bool {
        self.documents
            .iter()
            .any(|document| document.access.is_restricted())
    }

    /// The source of a lone translation may have been restricted, even as the last such file.
    pub fn reject_orphans(&mut self, any_restricted: bool, diagnostics: &mut Vec<Diagnostic>) {
        let orphans = self.orphans.drain(..);
        for (at, orphan) in orphans.filter(|(_, orphan)| any_restricted || orphan.had_source) {
            Arc::make_mut(&mut self.documents[at]).access = Access::undetermined();
            let message = "this translation has no source file, and states no `visibility`";
            let hint = "if its source was renamed or deleted, do the same with it; if it stands alone, add `visibility: org`";
            let unclear = Diagnostic::new(Code::UnclearVisibility, message).hint(hint);
            diagnostics.push(unclear.at(Location::file(orphan.path)));
        }
    }
}

/// A symbolic link must not give a restricted text a second, more open name.
pub(super) fn reject_opening_links(
    found: &[Found],
    catalog: &Catalog,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let access = |path: &str| {
        let mut inputs = catalog.inputs();
        inputs
            .find(|input| input.source.path == path)
            .map(|input| input.access)
    };
    for link in found {
        if let Some(behind) = link.target.as_deref().and_then(access)
            && behind.is_restricted()
            && access(&link.path).is_some_and(|own| own != behind)
        {
            let message =
                "this symbolic link leads to a restricted file, but is not restricted alike";
            let unclear = Diagnostic::new(Code::UnclearVisibility, message)
                .hint("give it the same `owner`, `visibility` and `grants`, or remove it");
            diagnostics.push(unclear.at(Location::file(&link.path)));
        }
    }
}
