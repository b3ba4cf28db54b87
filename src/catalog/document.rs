//! A context file, a docs page or a `SKILL.md`, in all its languages.

use std::iter;
use std::sync::Arc;

use serde::Serialize;
use strum::VariantArray;
use uuid::Uuid;

use super::layout::InputFolder;
use super::translation::TranslationStatus;
use super::{Access, Mode, Origin, Scope, Settings, Text, TranslationLayout};
use crate::diagnostic::Levels;
use crate::language::{Language, Localized};
use crate::name;
use crate::name::{ProjectPath, apply, keywords};

/// Part of every derived id, so it never changes.
const ID_NAMESPACE: Uuid = Uuid::from_u128(0x6b61_7461_6c6f_4700_8c0f_3e5d_91a2_b4c7);

/// It serialises as its settings, which is how `diff` finds those that changed.
#[derive(Debug, Clone, Serialize)]
pub struct Document {
    pub id: Uuid,
    #[serde(skip)]
    pub name: String,
    #[serde(skip)]
    pub slug: String,
    pub format: Format,
    /// For bindings that name no mode.
    pub mode: Mode,
    #[serde(flatten)]
    pub scope: Scope,
    pub enabled: bool,
    #[serde(flatten)]
    pub access: Access,
    pub tags: Vec<String>,
    #[serde(rename = "checks")]
    pub levels: Levels,
    /// It heads a docs page that has no title of its own.
    #[serde(skip)]
    pub nav_title: Localized,
    #[serde(skip)]
    pub origin: Origin,
    #[serde(skip)]
    pub original: Arc<Text>,
    /// In the order of the project's languages.
    #[serde(skip)]
    pub translations: Vec<Arc<Text>>,
}

#[apply(keywords)]
pub enum Format {
    Md,
    Txt,
    Json,
    Yaml,
    Csv,
}

impl Document {
    /// A document with every setting at its default.
    pub fn new(name: String, format: Format, original: Text) -> Self {
        Self {
            id: Uuid::new_v5(&ID_NAMESPACE, name.as_bytes()),
            slug: name::slug(&name),
            name,
            format,
            mode: Mode::default(),
            scope: Scope::default(),
            enabled: true,
            access: Access::default(),
            tags: Vec::new(),
            levels: Levels::new(),
            nav_title: Localized::default(),
            origin: Origin::Project,
            original: Arc::new(original),
            translations: Vec::new(),
        }
    }

    /// The original, then the translations.
    pub fn texts(&self) -> impl Iterator<Item = &Arc<Text>> {
        iter::once(&self.original).chain(&self.translations)
    }

    /// The same document as seen from outside `folder`.
    pub fn within(&self, folder: &str) -> Self {
        let moved = |text: &Arc<Text>| Arc::new(text.within(folder));
        Self {
            original: moved(&self.original),
            translations: self.translations.iter().map(moved).collect(),
            ..self.clone()
        }
    }

    pub fn text_in(&self, language: &Language) -> Option<&Arc<Text>> {
        self.texts().find(|text| text.language == *language)
    }

    /// Where its text in `language` is, or would be.
    pub fn path_in(&self, language: &Language, settings: &Settings) -> ProjectPath {
        let path = self.original.path();
        let (top, name, extension) = (path.top(), &self.name, path.extension());
        ProjectPath::from(match settings.translation_layout {
            _ if let Some(text) = self.text_in(language) => return text.path().clone(),
            _ if InputFolder::Skills.holds(path) => format!("{}SKILL.{language}.md", path.folder()),
            Some(TranslationLayout::Folders) => format!("{top}/{language}/{name}.{extension}"),
            _ => format!("{top}/{name}.{language}.{extension}"),
        })
    }

    /// The text in `de-AT`, and then that in `de`.
    fn texts_for(&self, language: &Language) -> impl Iterator<Item = &Arc<Text>> {
        let in_primary = || {
            self.texts()
                .find(|text| text.language.as_str() == language.primary())
        };
        self.text_in(language)
            .into_iter()
            .chain(iter::once_with(in_primary).flatten())
    }

    /// What a reader of `language` is shown: the translation, stale or not, or else the original.
    pub fn shown(&self, language: &Language) -> &Arc<Text> {
        self.texts_for(language).next().unwrap_or(&self.original)
    }

    /// What an agent gets in `language`: never a stale translation.
    pub fn delivered(&self, language: &Language) -> &Arc<Text> {
        self.texts_for(language)
            .find(|text| !self.is_stale(text))
            .unwrap_or(&self.original)
    }

    /// The description of `text`, or else the original's.
    pub fn description<'a>(&'a self, text: &'a Text) -> Option<&'a str> {
        text.description().or(self.original.description())
    }

    /// Gives `None` for a document that nobody is expected to translate.
    pub fn status_in(&self, language: &Language) -> Option<TranslationStatus> {
        let status = self.text_in(language).map(|text| self.status_of(text));
        status.or(self
            .origin
            .is_translated()
            .then_some(TranslationStatus::Missing))
    }

    pub fn is_stale(&self, text: &Text) -> bool {
        self.status_of(text) == TranslationStatus::Stale
    }

    pub fn status_of(&self, text: &Text) -> TranslationStatus {
        match text.pin.as_ref().map(|pin| &pin.value) {
            _ if text.language == self.original.language => TranslationStatus::Original,
            None => TranslationStatus::Unpinned,
            Some(pin)
                if pin == self.original.source_sha() || pin == self.original.whole_file_sha() =>
            {
                TranslationStatus::Current
            }
            Some(_) => TranslationStatus::Stale,
        }
    }

    /// A pin may also be the hash of the original's whole file, which any tool can work out.
    pub fn whole_file_sha(&self) -> String {
        self.original.whole_file_sha().to_owned()
    }

    /// What a translation of the original, as it is now, pins.
    pub fn source_sha(&self) -> String {
        self.original.source_sha().to_owned()
    }
}

impl Format {
    /// The usual one first.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Md => &["md", "markdown", "mdx"],
            Self::Txt => &["txt", "text"],
            Self::Json => &["json"],
            Self::Yaml => &["yaml", "yml"],
            Self::Csv => &["csv"],
        }
    }

    pub fn from_extension(extension: &str) -> Option<Self> {
        let matches = |known: &&str| known.eq_ignore_ascii_case(extension);
        Self::VARIANTS
            .iter()
            .copied()
            .find(|format| format.extensions().iter().any(matches))
    }

    pub fn of_path(path: &str) -> Option<Self> {
        path.rsplit('.').next().and_then(Self::from_extension)
    }
}
