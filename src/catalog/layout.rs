//! Which paths of a project are input, and what kind of input each is.

use strum::VariantArray;

use super::settings::Settings;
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

/// The path of a file of `docs/` or of its translations, from there.
pub fn in_docs(path: &ProjectPath) -> Option<&str> {
    path.strip_prefix("docs/")
        .or_else(|| Some(in_i18n(path)?.1))
}

/// Whether the file is only there for docs pages to include. MkDocs has no such files, and Hugo's
/// `_index.md` is a page.
pub fn is_partial(path: &ProjectPath, settings: &Settings) -> bool {
    let is_marked = |part: &str| part.starts_with('_') && !part.starts_with("_index.");
    settings.mkdocs.is_none() && in_docs(path).is_some_and(|it| it.split('/').any(is_marked))
}

pub fn is_project_input(path: &ProjectPath) -> bool {
    &**path == Settings::FILE || (InputFolder::of(path).is_some() && !is_litter(path))
}

/// Whether the file is hidden, or was left behind by an editor or a file manager.
pub fn is_litter(path: &ProjectPath) -> bool {
    path.file_name().starts_with('.') || is_left_behind(path)
}

pub fn is_left_behind(path: &ProjectPath) -> bool {
    let name = path.file_name();
    ["~$", ".#", "._"]
        .iter()
        .any(|start| name.starts_with(start))
        || (name.starts_with('#') && name.ends_with('#'))
        || ["~", ".bak", ".orig", ".swp", ".tmp"]
            .iter()
            .any(|end| name.ends_with(end))
        || matches!(
            name,
            "Thumbs.db" | "desktop.ini" | "__pycache__" | "node_modules"
        )
}

/// Whether the file is one person's own, as `CLAUDE.local.md`, `settings.local.json` and `prod.env`
/// are.
pub fn is_personal(path: &ProjectPath) -> bool {
    let name = path.file_name().to_ascii_lowercase();
    name.contains(".local.")
        || name.starts_with(".env")
        || name.ends_with(".env")
        || name.ends_with(".local")
}

pub fn is_yaml(path: &ProjectPath) -> bool {
    ["yaml", "yml"]
        .iter()
        .any(|yaml| path.extension().eq_ignore_ascii_case(yaml))
}

pub fn is_image(path: &ProjectPath) -> bool {
    let guess = mime_guess::from_ext(path.extension()).first();
    guess.is_some_and(|mime| mime.type_() == mime_guess::mime::IMAGE)
}

/// The path of the file that a `.meta.yaml` belongs to.
pub fn sidecar_owner(path: &ProjectPath) -> Option<&str> {
    let (owner, meta) = path.stem().rsplit_once('.').filter(|_| is_yaml(path))?;
    meta.eq_ignore_ascii_case("meta")
        .then(|| &path[..path.folder().len() + owner.len()])
}
