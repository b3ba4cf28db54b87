//! The texts that stand in a manifest itself, and their translations.

use std::collections::BTreeMap;

use super::translation::{TranslationStatus, short_hash};
use crate::language::{Language, Localized};
use crate::yaml::Spanned;

#[derive(Debug, Clone, Default)]
pub struct InlineTexts {
    pub instructions: Localized,
    /// The text that ends the prompt.
    pub suffix: Localized,
    /// One of the two is a map of language to text. A plain text is meant for every language.
    pub is_translated: bool,
    pub pins: BTreeMap<Language, Spanned<String>>,
}

impl InlineTexts {
    /// The instructions that a bundle in `language` gets, with the language that they are in.
    pub fn instructions_for(&self, language: &Language) -> Option<(&Language, &str)> {
        self.delivered(&self.instructions, language)
    }

    pub fn suffix_for(&self, language: &Language) -> Option<(&Language, &str)> {
        self.delivered(&self.suffix, language)
    }

    /// The source stands in for a stale translation, as it does for a file.
    fn delivered<'a>(
        &self,
        texts: &'a Localized,
        language: &Language,
    ) -> Option<(&'a Language, &'a str)> {
        let picked = texts.pick(language)?;
        if self.is_stale(picked.0) {
            texts.iter().next()
        } else {
            Some(picked)
        }
    }

    fn is_stale(&self, language: &Language) -> bool {
        self.pins
            .get(language)
            .is_some_and(|pin| pin.value != self.source_sha())
    }

    /// What a translation of the instructions and the suffix, as they are now, pins.
    pub fn source_sha(&self) -> String {
        let [instructions, suffix] = self
            .both()
            .map(|texts| texts.iter().next().map_or("", |(_, text)| text));
        short_hash(&[instructions, "\0", suffix])
    }

    /// The languages that either text is translated into, each once.
    pub fn translations(&self) -> impl Iterator<Item = &Language> {
        let all = self
            .both()
            .into_iter()
            .flat_map(|texts| texts.iter().skip(1));
        std::collections::BTreeSet::from_iter(all.map(|(language, _)| language)).into_iter()
    }

    /// Gives `None` where the texts are meant for every language.
    pub fn status_in(&self, language: &Language) -> Option<TranslationStatus> {
        let is_for = |own: &Language| own == language || own.as_str() == language.primary();
        let translation = self.translations().filter(|own| is_for(own)).last();
        let mut sources = self
            .both()
            .into_iter()
            .filter_map(|texts| texts.iter().next());
        self.is_translated.then(|| match translation {
            Some(own) if self.is_stale(own) => TranslationStatus::Stale,
            Some(own) if self.pins.contains_key(own) => TranslationStatus::Current,
            Some(_) => TranslationStatus::Unpinned,
            None if sources.any(|(own, _)| is_for(own)) => TranslationStatus::Original,
            None => TranslationStatus::Missing,
        })
    }

    pub fn both(&self) -> [&Localized; 2] {
        [&self.instructions, &self.suffix]
    }
}
