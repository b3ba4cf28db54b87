//! Which paths of a project are input, and what kind of input each is.

pub use super::input_folder::{InputFolder, i18n_path, in_i18n, leads_to_i18n};
use super::settings::Settings;
use crate::name::ProjectPath;

/// The path of a file of `docs/` or of its translations, from there.
pub fn in_docs(path: &ProjectPath) -> Option<&str> {
    path.strip_prefix("docs/")
        .or_else(|| Some(in_i18n(path)?.1))
}

/// Whether the file is only there for docs pages to include. MkDocs lists such files, and other
/// generators mark them. Hugo's `_index.md` is a page.
pub fn is_partial(path: &ProjectPath, settings: &Settings) -> bool {
    let is_marked = |part: &str| part.starts_with('_') && !part.starts_with("_index.");
    in_docs(path).is_some_and(|path| match &settings.mkdocs {
        Some(it) => it
            .excluded
            .matched_path_or_any_parents(path, false)
            .is_ignore(),
        None => path.split('/').any(is_marked),
    })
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
