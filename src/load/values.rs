//! The catalogue's own values, as settings write them.

use schemars::JsonSchema;
use uuid::Uuid;

use crate::catalog::{Access, CodingTool, EvalTrigger, Mode, RequestFormat, Status, Visibility};
use crate::diagnostic::{Code, Diagnostic};
use crate::language::{Language, Localized};
use crate::name;
use crate::yaml::{Entries, FromYaml, List, Node, Reader, Spanned, Value};

/// As a mode. YAML tools write `off` as `false`.
pub const OTHER_WORDS_FOR_OFF: [&str; 3] = ["disabled", "false", "no"];

/// A text, or a map of language to text.
#[derive(Debug, Clone, JsonSchema)]
#[schemars(untagged)]
pub enum Translatable {
    Plain(String),
    ByLanguage(Entries<Spanned<Language>, String>),
}

/// A list of names, or a text with commas between them.
#[derive(Debug, Clone, Default, JsonSchema)]
#[schemars(with = "List<String>", inline)]
pub struct Names(pub Vec<String>);

impl Translatable {
    /// In the order of `languages`. A plain text is in the first of them.
    pub(super) fn resolve(self, languages: &[Language], reader: &mut Reader<'_>) -> Localized {
        let mut texts = match self {
            Self::Plain(text) => languages
                .first()
                .cloned()
                .zip(Some(text))
                .into_iter()
                .collect(),
            Self::ByLanguage(texts) => (texts.0.into_iter())
                .filter_map(|(language, text)| {
                    configured(language, languages, reader).zip(Some(text))
                })
                .collect::<Vec<_>>(),
        };
        for (_, text) in &mut texts {
            *text = text.trim_start_matches('\n').trim_end().to_owned();
        }
        texts.retain(|(_, text)| !text.is_empty());
        texts.sort_by_key(|(language, _)| languages.iter().position(|known| known == language));
        Localized::new(texts)
    }
}

pub(super) fn configured(
    language: Spanned<Language>,
    languages: &[Language],
    reader: &mut Reader<'_>,
) -> Option<Language> {
    if languages.contains(&language.value) {
        return Some(language.value);
    }
    let known: Vec<_> = languages.iter().map(Language::as_str).collect();
    let message = format!("`{}` is not a language of this project", language.value);
    let hint = format!(
        "use one of {}, or add it to `languages` in katalog.yaml",
        known.join(", ")
    );
    reader.report(
        &language.span,
        Diagnostic::new(Code::UnknownLanguage, message).hint(hint),
    );
    None
}

pub(super) fn access(
    owner: Option<String>,
    visibility: Option<Spanned<Visibility>>,
    grants: Option<Spanned<Names>>,
    reader: &mut Reader<'_>,
) -> Access {
    let visibility = visibility.map(|visibility| visibility.value);
    let grants = grants.filter(|grants| !grants.value.0.is_empty());
    match (&grants, visibility) {
        (Some(grants), None) => {
            let unclear = Diagnostic::new(
                Code::UnclearVisibility,
                "`grants` is set, but `visibility` is not",
            )
            .hint("add `visibility: team`: without it, everyone would see this");
            reader.report(&grants.span, unclear);
            return Access::undetermined();
        }
        (Some(grants), Some(other @ (Visibility::Org | Visibility::Private))) => {
            let message = format!(
                "`grants` does nothing with `visibility: {}`",
                other.as_str()
            );
            let ignored = Diagnostic::new(Code::IgnoredSetting, message)
                .hint("set `visibility: team`, or remove `grants`");
            reader.report(&grants.span, ignored);
        }
        _ => {}
    }
    Access {
        owner: owner
            .map(|owner| owner.trim().to_owned())
            .filter(|owner| !owner.is_empty()),
        visibility: visibility.unwrap_or_default(),
        grants: grants.map(|grants| grants.value.0).unwrap_or_default(),
        undetermined: false,
    }
}

/// Whether `word` is `visibility`, or a slip for it.
pub(super) fn resembles_visibility(word: &str) -> bool {
    (7..=13).contains(&word.len()) && strsim::osa_distance(&word.to_lowercase(), "visibility") <= 2
}

/// Who may see the findings about settings that have an error: everyone, unless the settings say
/// anything at all about visibility.
pub(super) fn access_of_broken(settings: &str) -> Access {
    let mut words = settings.split(|letter: char| !letter.is_alphabetic());
    match words.any(|word| resembles_visibility(word) || word.eq_ignore_ascii_case("grants")) {
        true => Access::undetermined(),
        false => Access::default(),
    }
}

impl FromYaml for Translatable {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        match node.value {
            Value::Map(_) => Entries::from_yaml(node, reader).map(Self::ByLanguage),
            _ => String::from_yaml(node, reader).map(Self::Plain),
        }
    }
}

impl FromYaml for Names {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let typed = match node.as_str() {
            Some(text) => text.split(',').map(str::to_owned).collect(),
            None => List::<String>::from_yaml(node, reader)?.0,
        };
        let mut seen = std::collections::HashSet::new();
        let names = typed.iter().map(|name| name::normalize(name.trim()));
        Some(Self(
            names
                .filter(|name| !name.is_empty() && seen.insert(name.clone()))
                .collect(),
        ))
    }
}

impl FromYaml for Mode {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let typed = node.as_str().unwrap_or_default().to_lowercase();
        if OTHER_WORDS_FOR_OFF.contains(&&*typed) {
            return Some(Self::Off);
        }
        let choices = [Self::Inject, Self::Link, Self::Off].map(|mode| (mode.as_str(), mode));
        reader.choice(node, "a mode", &choices)
    }
}

impl FromYaml for Visibility {
    const MAY_BE_EMPTY: bool = false;

    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let choices = [Self::Org, Self::Team, Self::Private].map(|value| (value.as_str(), value));
        reader.choice(node, "a visibility", &choices)
    }
}

impl FromYaml for Status {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let choices = [("published", Self::Published), ("draft", Self::Draft)];
        reader.choice(node, "a status", &choices)
    }
}

impl FromYaml for EvalTrigger {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let choices = [("change", Self::Change), ("promotion", Self::Promotion)];
        reader.choice(node, "an occasion", &choices)
    }
}

impl FromYaml for RequestFormat {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let choices = Self::ALL.map(|format| (format.as_str(), format));
        reader.choice(node, "a request format", &choices)
    }
}

impl FromYaml for CodingTool {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let choices = Self::ALL.map(|tool| (tool.id(), tool));
        reader.choice(node, "a coding tool", &choices)
    }
}

impl FromYaml for Uuid {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let id = node.as_str().and_then(|text| text.parse().ok());
        id.or_else(|| reader.expected(node, "a UUID", "remove `id` to have one made from the name"))
    }
}
