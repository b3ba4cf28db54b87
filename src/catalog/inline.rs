//! The texts that stand in a manifest itself, and their translations.

use std::collections::BTreeMap;

use super::FileId;
use super::translation::{TranslationStatus, short_hash};
use crate::language::{Language, Localized};
use crate::name::{apply, keywords};
use crate::order::IntoSet;
use crate::yaml::Spanned;

#[derive(Debug, Clone, Default)]
pub struct InlineTexts {
    pub instructions: Vec<Instruction>,
    /// The text that ends the prompt.
    pub suffix: Localized,
    /// Example turns, which come before the user's.
    pub messages: Vec<(Role, Localized)>,
    /// One of the texts is a map of language to text. A plain text is meant for every language.
    pub is_translated: bool,
    pub pins: BTreeMap<Language, Spanned<String>>,
}

/// One text among the instructions.
#[derive(Debug, Clone, Default)]
pub struct Instruction {
    pub text: Localized,
    /// The files of the instructions that stand before it.
    pub follows: Vec<FileId>,
}

#[apply(keywords)]
pub enum Role {
    User,
    Assistant,
}

/// The key of a manifest under which a text stands.
#[apply(keywords)]
pub enum InlineKey {
    Instructions,
    Suffix,
    Messages,
}

impl InlineTexts {
    /// The one of `texts` that a bundle in `language` gets, with the language that it is in. The
    /// source stands in for a stale translation, as it does for a file.
    pub fn delivered<'a>(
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

    /// Every text that a bundle in `language` gets.
    pub fn all_delivered(&self, language: &Language) -> impl Iterator<Item = (&Language, &str)> {
        self.all()
            .filter_map(move |texts| self.delivered(texts, language))
    }

    /// What a bundle in `language` gets under `key`, as one text for people to read.
    pub fn joined_for(&self, key: InlineKey, language: &Language) -> Option<(&Language, String)> {
        self.join(key, |texts| self.delivered(texts, language))
    }

    /// What is written under `key`, as one text for each language that has any of it.
    pub fn joined(&self, key: InlineKey) -> Localized {
        let languages = self.languages_of(key).into_iter();
        Localized::new(
            languages
                .filter_map(|it| Some((it.clone(), self.written_in(key, it)?)))
                .collect(),
        )
    }

    /// The same for one language, whether or not that is stale.
    pub fn written_in(&self, key: InlineKey, language: &Language) -> Option<String> {
        self.join(key, |texts| texts.pick(language))
            .map(|(_, text)| text)
    }

    pub fn languages_of(&self, key: InlineKey) -> Vec<&Language> {
        let mut languages = Vec::new();
        for (language, _) in self.under(key).flat_map(|(_, texts)| texts.iter()) {
            languages.extend((!languages.contains(&language)).then_some(language));
        }
        languages
    }

    fn join<'a>(
        &'a self,
        key: InlineKey,
        pick: impl Fn(&'a Localized) -> Option<(&'a Language, &'a str)>,
    ) -> Option<(&'a Language, String)> {
        let picked = Vec::from_iter(
            self.under(key)
                .filter_map(|(role, texts)| Some((role, pick(texts)?))),
        );
        let (_, (language, _)) = picked.first()?;
        Some((
            language,
            as_one_text(picked.iter().map(|&(role, (_, text))| (role, text))),
        ))
    }

    fn under(&self, key: InlineKey) -> impl Iterator<Item = (Option<Role>, &Localized)> {
        let instructions = self
            .instructions
            .iter()
            .map(|it| (InlineKey::Instructions, None, &it.text));
        let messages = self
            .messages
            .iter()
            .map(|(role, text)| (InlineKey::Messages, Some(*role), text));
        let all = instructions
            .chain([(InlineKey::Suffix, None, &self.suffix)])
            .chain(messages);
        all.filter(move |it| it.0 == key)
            .map(|(_, role, texts)| (role, texts))
    }

    /// Each text of the instructions, in each language.
    pub fn written_instructions(&self) -> impl Iterator<Item = (&Language, &str)> {
        self.instructions.iter().flat_map(|it| it.text.iter())
    }

    pub fn all(&self) -> impl Iterator<Item = &Localized> {
        let keys = <InlineKey as strum::VariantArray>::VARIANTS.iter();
        keys.flat_map(|&key| self.under(key))
            .map(|(_, texts)| texts)
    }

    pub fn is_stale(&self, language: &Language) -> bool {
        self.pins
            .get(language)
            .is_some_and(|pin| pin.value != self.source_sha())
    }

    /// What a translation of these texts, as they are now, pins.
    pub fn source_sha(&self) -> String {
        let source = |key| {
            self.join(key, |texts| texts.iter().next())
                .map(|(_, text)| text)
        };
        let [instructions, suffix] =
            [InlineKey::Instructions, InlineKey::Suffix].map(|key| source(key).unwrap_or_default());
        let messages = source(InlineKey::Messages).map(|text| format!("\0{text}"));
        short_hash(&[&instructions, "\0", &suffix, &messages.unwrap_or_default()])
    }

    /// The languages that any text is translated into, each once.
    pub fn translations(&self) -> impl Iterator<Item = &Language> {
        let all = self.all().flat_map(|texts| texts.iter().skip(1));
        all.map(|(language, _)| language).into_set().into_iter()
    }

    /// Gives `None` where the texts are meant for every language.
    pub fn status_in(&self, language: &Language) -> Option<TranslationStatus> {
        let is_for = |own: &Language| own == language || own.as_str() == language.primary();
        let translation = self.translations().filter(|own| is_for(own)).last();
        let mut sources = self.all().filter_map(|texts| texts.iter().next());
        self.is_translated.then(|| match translation {
            Some(own) if self.is_stale(own) => TranslationStatus::Stale,
            Some(own) if self.pins.contains_key(own) => TranslationStatus::Current,
            Some(_) => TranslationStatus::Unpinned,
            None if sources.any(|(own, _)| is_for(own)) => TranslationStatus::Original,
            None => TranslationStatus::Missing,
        })
    }
}

/// Texts with a blank line between them, and each message with its role in front.
pub fn as_one_text<T: AsRef<str>>(texts: impl Iterator<Item = (Option<Role>, T)>) -> String {
    let texts = texts.map(|(role, text)| match role {
        Some(role) => format!("{role}: {}", text.as_ref()),
        None => text.as_ref().to_owned(),
    });
    Vec::from_iter(texts).join("\n\n")
}
