//! What `katalog.yaml` sets, with every default filled in.

use globset::GlobMatcher;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::CodingTool;
use crate::diagnostic::Levels;
use crate::language::{Language, Localized};
use crate::llm::Encoding;
use crate::llm::ModelTable;
use crate::yaml::Spanned;

#[derive(Debug, Clone)]
pub struct Settings {
    /// Empty where none is set: a folder's name would make the output depend on the folder.
    pub title: Localized,
    /// Never empty. The first is the source language.
    pub languages: Vec<Language>,
    /// `None` where it is not stated, which reads like `Suffix`.
    pub translation_layout: Option<TranslationLayout>,
    /// For the counts of files, and of agents that name no model.
    pub encoding: Encoding,
    /// Ends in `/`.
    pub base_url: Option<String>,
    /// Holds `{path}`.
    pub edit_url: Option<String>,
    pub theme: String,
    /// For agents without one of their own.
    pub budget: Option<Spanned<usize>>,
    pub models: ModelTable,
    /// The request bodies that a build writes beside each `bundle.json`.
    pub formats: Vec<RequestFormat>,
    /// The coding tools whose files are read besides the project's own.
    pub sources: Vec<CodingTool>,
    pub levels: Levels,
    /// Paths that may hold what looks like a credential.
    pub allow_credentials: Vec<GlobMatcher>,
}

/// Where the translations of a file stand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, JsonSchema)]
#[schemars(rename_all = "lowercase")]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase", const_into_str)]
pub enum TranslationLayout {
    /// Beside it, as in `context/x.de.md`.
    Suffix,
    /// In a folder for each language, as in `context/de/x.md`.
    Folders,
}

/// The request body of one provider's API.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "lowercase", const_into_str)]
pub enum RequestFormat {
    /// Messages.
    Anthropic,
    /// Responses.
    OpenAi,
    /// Chat Completions.
    #[serde(rename = "openai-chat")]
    #[strum(serialize = "openai-chat")]
    OpenAiChat,
    /// generateContent.
    Gemini,
}

impl Settings {
    pub const FILE: &str = "katalog.yaml";

    pub fn source_language(&self) -> &Language {
        &self.languages[0]
    }
}
