//! Translations that are stale, or that could not show it.

use crate::catalog::Catalog;
use crate::diagnostic::{Code, Diagnostic};
use crate::text::numbers::counted;

pub(super) fn stale_and_unpinned(catalog: &Catalog) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let mut unpinned = 0;
    let skills = catalog.skills.iter().map(|it| &it.document);
    let files = catalog
        .files
        .iter()
        .map(|it| &**it)
        .chain(skills)
        .map(|file| (file, "agents get the source text"));
    let docs = catalog
        .docs
        .iter()
        .map(|doc| (&**doc, "readers see a notice"));
    for (document, consequence) in files.chain(docs) {
        for text in &document.translations {
            let Some(pin) = &text.pin else {
                unpinned += 1;
                continue;
            };
            if document.is_stale(text) {
                let source = document.original.path();
                let message =
                    format!("`{source}` has changed since it was translated, so {consequence}");
                let hint = format!(
                    "update this file, then run `katalog translations accept \"{}\"`",
                    text.path()
                );
                let stale = Diagnostic::new(Code::StaleTranslation, message);
                found.push(stale.at(text.in_settings(&pin.span)).hint(hint));
            }
        }
    }
    for agent in &catalog.agents {
        for language in agent.inline.translations() {
            match agent.inline.pins.get(language) {
                None => unpinned += 1,
                Some(pin) if pin.value != agent.inline.source_sha() => {
                    let message = format!(
                        "the instructions or the suffix have changed since they were translated into `{language}`, so that bundle gets the source text"
                    );
                    let hint = format!(
                        "update the translation, then run `katalog translations accept \"{}\" --lang {language}`",
                        agent.path
                    );
                    found.push(
                        Diagnostic::new(Code::StaleTranslation, message)
                            .at(catalog.in_manifest(&agent.path, &pin.span))
                            .hint(hint),
                    );
                }
                Some(_) => {}
            }
        }
    }
    if unpinned > 0 {
        let message = format!(
            "{} without `source_sha` will not be marked stale when the source changes",
            counted(unpinned, "translation"),
        );
        let hint = "`katalog translations accept --unpinned` pins each to its source as it is now";
        found.push(Diagnostic::new(Code::UnpinnedTranslations, message).hint(hint));
    }
    found
}
