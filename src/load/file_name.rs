//! What a file's path says of it: its name, its language and its format.

use crate::catalog::{Format, Settings, TranslationLayout, layout};
use crate::language::Language;
use crate::name::ProjectPath;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct FileName<'a> {
    /// The path without its top folder, language and extension.
    pub name: &'a str,
    /// A configured language that its first folder or its last dotted part names.
    pub language: Option<&'a Language>,
    pub format: Format,
}

impl<'a> FileName<'a> {
    /// `None` for a file in no format of ours, or among the translations into another language.
    pub fn parse(path: &'a ProjectPath, settings: &'a Settings) -> Option<Self> {
        let translated = layout::in_i18n(path);
        let (stem, extension) =
            split_last_part(translated.map_or(path.below_top(), |(_, inside)| inside))?;
        let format = Format::from_extension(extension)?;
        if let Some((tag, _)) = translated {
            return Some(Self {
                name: stem,
                language: Some(configured(tag, settings)?),
                format,
            });
        }
        let by_folder = || {
            let is_used = settings.translation_layout == Some(TranslationLayout::Folders);
            in_language_folder(stem, settings).filter(|_| is_used)
        };
        let by_suffix = || {
            let (name, tag) = split_last_part(stem)?;
            Some((name, configured(tag, settings)?))
        };
        let (name, language) = match by_folder().or_else(by_suffix) {
            Some((name, language)) => (name, Some(language)),
            None => (stem, None),
        };
        Some(Self {
            name,
            language,
            format,
        })
    }

    /// For `x.fr`, where French is not configured: `x`, and French.
    pub fn as_unconfigured_translation(&self, settings: &Settings) -> Option<(&'a str, Language)> {
        let is_by_folder = settings.translation_layout == Some(TranslationLayout::Folders);
        let by_folder = self.name.split_once('/').filter(|_| is_by_folder);
        let spellings = [
            by_folder.map(|(tag, name)| (name, tag)),
            split_last_part(self.name),
        ];
        let mut spellings = spellings
            .into_iter()
            .flatten()
            .filter(|_| self.language.is_none());
        spellings
            .find_map(|(name, tag)| Some((name, tag.parse().ok().filter(Language::is_well_known)?)))
    }
}

/// For `de/x`, where German is configured: `x`, and German.
pub(super) fn in_language_folder<'a>(
    name: &'a str,
    settings: &'a Settings,
) -> Option<(&'a str, &'a Language)> {
    let (tag, rest) = name.split_once('/')?;
    Some((rest, configured(tag, settings)?))
}

fn configured<'a>(tag: &str, settings: &'a Settings) -> Option<&'a Language> {
    let tag = tag.replace('_', "-");
    let mut languages = settings.languages.iter();
    languages.find(|known| known.as_str().eq_ignore_ascii_case(&tag))
}

fn split_last_part(path: &str) -> Option<(&str, &str)> {
    path.rsplit_once('.')
        .filter(|(_, part)| !part.contains('/'))
}
