//! Resolves the instructions, the suffix and the pins that stand in a manifest.

use super::manifest::{Instructions, Manifest};
use super::values::{ByLanguage, Translatable};
use crate::catalog::{InlineTexts, Settings};
use crate::diagnostic::{Code, Diagnostic};
use crate::language::{Language, Localized};
use crate::yaml::{Reader, Spanned};

pub(super) fn read(
    manifest: &Manifest,
    languages: &[Language],
    settings: &Settings,
    reader: &mut Reader<'_>,
) -> InlineTexts {
    let instructions = manifest.instructions.clone().and_then(|it| {
        it.and_then(|it| match it {
            Instructions::Text(text) => Some(text),
            Instructions::Files(_) => None,
        })
    });
    let written = [
        ("instructions", instructions),
        ("suffix", manifest.suffix.clone()),
    ];
    let is_translated = written
        .iter()
        .flat_map(|(_, text)| text)
        .any(|it| matches!(it.value, ByLanguage::Each(_)));
    let [instructions, suffix] = written.map(|(key, text)| {
        text.map(|text| localized(key, text, languages, settings, reader))
            .unwrap_or_default()
    });
    let mut texts = InlineTexts {
        instructions,
        suffix,
        is_translated,
        ..InlineTexts::default()
    };
    for (language, pin) in manifest.source_sha.iter().flat_map(|pins| &pins.0) {
        if texts.translations().any(|it| *it == language.value) {
            texts.pins.insert(
                language.value.clone(),
                pin.with(pin.value.trim().to_lowercase()),
            );
        } else {
            let message = format!(
                "nothing in this manifest is translated into `{}`",
                language.value
            );
            reader.report(
                &language.span,
                Diagnostic::new(Code::IgnoredSetting, message).hint("remove this pin"),
            );
        }
    }
    texts
}

fn localized(
    key: &str,
    written: Spanned<Translatable>,
    languages: &[Language],
    settings: &Settings,
    reader: &mut Reader<'_>,
) -> Localized {
    // A plain text is meant for every language.
    let is_by_language = matches!(written.value, ByLanguage::Each(_));
    let texts = written.value.resolve(&settings.languages, reader);
    let is_missing = |language: &&Language| {
        texts
            .iter()
            .all(|(has, _)| has != *language && has.as_str() != language.primary())
    };
    let missing: Vec<_> = languages
        .iter()
        .filter(is_missing)
        .map(Language::as_str)
        .collect();
    if let Some((fallback, _)) = texts.iter().next()
        && is_by_language
        && !missing.is_empty()
    {
        let message = format!("`{key}` has no text in `{}`", missing.join("`, `"));
        let hint = format!("add it; until then, the one in `{fallback}` stands in");
        reader.report(
            &written.span,
            Diagnostic::new(Code::MissingInstructions, message).hint(hint),
        );
    }
    texts
}
