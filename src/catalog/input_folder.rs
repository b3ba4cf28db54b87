//! The folders that hold a project's sources.

use strum::VariantArray;

use crate::name::{ProjectPath, apply, keywords};

/// The folders at the top of a project that katalog reads.
#[apply(keywords)]
pub enum InputFolder {
    Agents,
    Context,
    Docs,
    Locales,
    Proposals,
    Skills,
    Templates,
    Themes,
}

impl InputFolder {
    /// In a folder that `exclude` names, this subfolder is still read.
    pub const OWN_PART: &str = "katalog";

    /// The folder that `path` is, or lies in.
    pub fn of(path: &ProjectPath) -> Option<Self> {
        Self::VARIANTS
            .iter()
            .copied()
            .find(|folder| folder.holds(path))
    }

    pub fn holds(self, path: &ProjectPath) -> bool {
        path.top() == self.into_str() || self == Self::Docs && in_i18n(path).is_some()
    }

    pub fn join(self, inside: &str) -> ProjectPath {
        ProjectPath::from(self.into_str()).join(inside)
    }
}

/// Docusaurus keeps the translations of `docs/` in `i18n/LANGUAGE/` and then these folders.
const I18N: [&str; 3] = ["i18n", "docusaurus-plugin-content-docs", "current"];

/// The language of a path among those translations, and the path in `docs/` that it stands for.
pub fn in_i18n(path: &str) -> Option<(&str, &str)> {
    let (language, rest) = path
        .strip_prefix(I18N[0])?
        .strip_prefix('/')?
        .split_once('/')?;
    let inside = I18N[1..].iter().try_fold(rest, |rest, folder| {
        rest.strip_prefix(folder)?.strip_prefix('/')
    })?;
    Some((language, inside))
}

pub fn i18n_path(language: &str, inside: &str) -> ProjectPath {
    [I18N[0], language, I18N[1], I18N[2], inside]
        .join("/")
        .into()
}

/// Whether `path` is a folder on the way to those translations.
pub fn leads_to_i18n(path: &ProjectPath) -> bool {
    path.top() == I18N[0]
        && i18n_path(path.split('/').nth(1).unwrap_or("en"), "").starts_with(&*path.join(""))
}
