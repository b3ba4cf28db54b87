//! The catalogue's own values, as settings write them.

use std::ops::Range;

use schemars::JsonSchema;

use crate::catalog::layout::InputFolder;
use crate::catalog::{
    Access, CodingTool, EvalTrigger, Mode, Role, Status, TranslationLayout, Verdict, Visibility,
    misplaced,
};
use crate::diagnostic::{self, Code, Diagnostic, Location};
use crate::files::{Files, InputFile};
use crate::language::{Language, Localized};
use crate::llm::RequestFormat;
use crate::name;
use crate::order::Order;
use crate::text::source::Source;
use crate::yaml::{Entries, FromYaml, List, Node, Reader, Spanned, Value, choice};

/// As a mode. YAML tools write `off` as `false`.
pub const OTHER_WORDS_FOR_OFF: [&str; 3] = ["disabled", "false", "no"];

/// One value, or a map of language to value.
#[derive(Debug, Clone, JsonSchema)]
#[schemars(untagged, inline)]
pub enum ByLanguage<T> {
    Plain(T),
    Each(Entries<Spanned<Language>, T>),
}

pub type Translatable = ByLanguage<String>;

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
            Self::Each(texts) => (texts.0.into_iter())
                .filter_map(|(language, text)| {
                    configured(language, languages, reader).zip(Some(text))
                })
                .collect::<Vec<_>>(),
        };
        for (_, text) in &mut texts {
            *text = text.trim_start_matches('\n').trim_end().to_owned();
        }
        texts.retain(|(_, text)| !text.is_empty());
        texts.order_by_key(|(language, _)| languages.iter().position(|known| known == language));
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

/// What one file or folder says of who may see it.
pub(super) struct StatedAccess {
    pub owner: Option<Spanned<String>>,
    pub visibility: Option<Spanned<Visibility>>,
    pub grants: Option<Spanned<Names>>,
}

impl StatedAccess {
    /// Who may see it, given its `folder`. It is closed to everyone where that is unclear.
    /// `reader` has just read the bytes `settings`, and holds the errors in them. `suspect` is a key
    /// there that restricts in other words.
    pub fn resolve(
        self,
        folder: &Access,
        suspect: Option<Range<usize>>,
        settings: Range<usize>,
        reader: &mut Reader<'_>,
    ) -> Access {
        if !diagnostic::has_errors(reader.diagnostics)
            && self.visibility.is_none()
            && folder.visibility != Visibility::Private
            && let Some(key) = suspect
        {
            let message = "this looks like a restriction, but katalog does not follow it";
            let hint = "write `visibility: private` or `visibility: team` at the start of a line; if everyone may see this, `visibility: org`";
            return unclear(reader, &key, message, hint);
        }
        self.resolve_known_keys(folder, settings, reader)
    }

    /// The same for settings in which an unknown key is an error anyway.
    pub fn resolve_known_keys(
        self,
        folder: &Access,
        settings: Range<usize>,
        reader: &mut Reader<'_>,
    ) -> Access {
        if diagnostic::has_errors(reader.diagnostics)
            && misplaced::may_restrict(&reader.source.text[settings])
        {
            return Access::undetermined();
        }
        let grants = self.grants.filter(|grants| !grants.value.0.is_empty());
        let visibility = self
            .visibility
            .as_ref()
            .map_or(folder.visibility, |own| own.value);
        match &grants {
            Some(grants) if self.visibility.is_none() && !folder.is_restricted() => {
                let hint = "add `visibility: team`: without it, everyone would see this";
                return unclear(
                    reader,
                    &grants.span,
                    "`grants` is set, but `visibility` is not",
                    hint,
                );
            }
            Some(grants) if visibility != Visibility::Team => {
                let message = format!(
                    "`grants` does nothing with `visibility: {}`",
                    visibility.into_str()
                );
                let ignored = Diagnostic::new(Code::IgnoredSetting, message)
                    .hint("set `visibility: team`, or remove `grants`");
                reader.report(&grants.span, ignored);
            }
            _ => {}
        }
        let owner = self
            .owner
            .as_ref()
            .map(|owner| owner.value.trim().to_owned());
        let access = Access {
            owner: owner
                .filter(|owner| !owner.is_empty())
                .or(folder.owner.clone()),
            visibility,
            grants: grants
                .as_ref()
                .map_or(&folder.grants, |grants| &grants.value.0)
                .clone(),
            undetermined: folder.undetermined,
            is_draft: false,
        };
        if folder.undetermined || access.is_within(&folder.or_owned_by(&access)) {
            return access;
        }
        let widening = (self
            .visibility
            .filter(|own| own.value < folder.visibility)
            .map(|own| own.span))
        .or(grants.map(|grants| grants.span))
        .or(self.owner.map(|owner| owner.span));
        let message = "this lets in someone whom the `.meta.yaml` of a folder above keeps out";
        let hint = "remove this line, or move the file out of that folder";
        unclear(reader, &widening.unwrap_or_default(), message, hint)
    }
}

fn unclear(reader: &mut Reader<'_>, span: &Range<usize>, message: &str, hint: &str) -> Access {
    reader.report(
        span,
        Diagnostic::new(Code::UnclearVisibility, message).hint(hint),
    );
    Access::undetermined()
}

/// The tags of a folder, then those of `own` that are new.
pub(super) fn joined(inherited: &[String], own: Option<Names>) -> Vec<String> {
    let own = own.unwrap_or_default().0.into_iter();
    let new = own.filter(|tag| !inherited.contains(tag));
    inherited.iter().cloned().chain(new).collect()
}

choice! {
    CodingTool: "a coding tool",
    InputFolder: "a folder that katalog reads",
    EvalTrigger: "an occasion",
    RequestFormat: "a request format",
    Role: "a role",
    Status: "a status",
    TranslationLayout: "a layout",
    Verdict: "a verdict",
}

impl<T: FromYaml> FromYaml for ByLanguage<T> {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        match node.value {
            Value::Map(_) => Entries::from_yaml(node, reader).map(Self::Each),
            _ => T::from_yaml(node, reader).map(Self::Plain),
        }
    }
}

impl FromYaml for Names {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let raw = match node.as_str() {
            Some(text) => text.split(',').map(str::to_owned).collect(),
            None => List::<String>::from_yaml(node, reader)?.0,
        };
        let mut seen = std::collections::HashSet::new();
        let names = raw.iter().map(|name| name::normalize(name.trim()));
        Some(Self(
            names
                .filter(|name| !name.is_empty() && seen.insert(name.clone()))
                .collect(),
        ))
    }
}

impl FromYaml for Mode {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let raw = node.as_str().unwrap_or_default().to_lowercase();
        if OTHER_WORDS_FOR_OFF.contains(&&*raw) {
            return Some(Self::Off);
        }
        reader.variant(node, "a mode")
    }
}

impl FromYaml for Visibility {
    const MAY_BE_EMPTY: bool = false;

    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        reader.variant(node, "a visibility")
    }
}

/// Reads a `.meta.yaml`. An empty one may be what a failed save has left of a restriction.
pub(super) fn settings_source(files: &Files, file: &InputFile) -> Result<Source, Diagnostic> {
    let source = files.source(file)?;
    if !source.text.trim().is_empty() {
        return Ok(source);
    }
    Err(
        Diagnostic::new(Code::UnclearVisibility, "this file of settings is empty")
            .at(Location::file(&file.path))
            .hint("restore what it said, or delete it if everyone may see what it stands for"),
    )
}
