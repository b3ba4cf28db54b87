//! Translations that are stale, or that could not show it.

use crate::catalog::Agent;
use crate::catalog::Catalog;
use crate::diagnostic::{Code, Diagnostic};
use crate::language::Language;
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
                        "the texts in this manifest have changed since they were translated into `{language}`, so that bundle gets the source text"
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

/// A model tends to answer in the language of its instructions.
pub(super) fn untranslated_instructions(catalog: &Catalog, agent: &Agent) -> Vec<Diagnostic> {
    let untranslated = agent
        .delivered()
        .filter(|it| it.as_instructions)
        .filter_map(|binding| {
            let file = catalog.file(binding.file);
            let is_missing = |it: &&Language| file.shown(it).language.primary() != it.primary();
            let missing = Vec::from_iter(
                agent
                    .languages
                    .iter()
                    .filter(is_missing)
                    .map(Language::as_str),
            );
            let message = format!(
                "the instructions `{}` have no text in `{}`",
                file.name,
                missing.join("`, `")
            );
            let hint = format!(
                "translate the file; until then, the one in `{}` stands in",
                file.original.language
            );
            (!missing.is_empty()).then(|| {
                Diagnostic::new(Code::MissingInstructions, message)
                    .at(catalog.in_manifest(&agent.path, &binding.span))
                    .about(file.original.path())
                    .hint(hint)
            })
        });
    untranslated.collect()
}
