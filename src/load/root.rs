//! What makes a folder a project, and which of its paths are input.

use std::fs;
use std::path::Path;

use crate::catalog::Settings;

/// A folder that holds one of this name is output, and is never read as input.
pub const OUTPUT_MARKER: &str = ".katalog";

pub(super) const PROJECT_FOLDERS: [&str; 8] = [
    "agents",
    "context",
    "docs",
    "locales",
    "proposals",
    "skills",
    "templates",
    "themes",
];

/// The nearest folder with a `katalog.yaml`, from `start` upwards, or else `start`.
pub fn find_root(start: &Path) -> &Path {
    let has_settings = |folder: &&Path| folder.join(Settings::FILE).symlink_metadata().is_ok();
    start.ancestors().find(has_settings).unwrap_or(start)
}

pub fn is_project(root: &Path) -> bool {
    let has_manifest = || {
        let entries = fs::read_dir(root.join("agents")).into_iter().flatten();
        entries
            .flatten()
            .any(|entry| is_yaml(&entry.file_name().to_string_lossy()))
    };
    root.join(Settings::FILE).symlink_metadata().is_ok()
        || (root.join("context").is_dir() && has_manifest())
}

pub(super) fn is_yaml(path: &str) -> bool {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    ["yaml", "yml"]
        .iter()
        .any(|yaml| extension.eq_ignore_ascii_case(yaml))
}

/// Whether to read the file, or enter the folder, at `path`.
pub(super) fn is_project_input(path: &str) -> bool {
    let top = path.split('/').next().unwrap_or_default();
    path == Settings::FILE || (PROJECT_FOLDERS.contains(&top) && !is_litter(path))
}

/// Like [`is_project_input`], but with hidden files too, so that they can be reported.
pub(super) fn is_listed(path: &str) -> bool {
    let top = path.split('/').next().unwrap_or_default();
    let name = path.rsplit('/').next().unwrap_or_default();
    let is_of_tools = name.starts_with(".git")
        || name.starts_with(".#")
        || name.starts_with("._")
        || matches!(
            name,
            ".obsidian" | ".vitepress" | ".vuepress" | ".venv" | ".vscode" | ".idea" | ".trash"
        );
    path == Settings::FILE
        || (PROJECT_FOLDERS.contains(&top) && !is_of_tools && !is_left_behind(name))
}

/// Whether the file, or a folder above it, starts with a dot.
pub(super) fn is_hidden(path: &str) -> bool {
    path.contains("/.")
}

/// Hidden files, and what editors and file managers leave behind.
pub(super) fn is_litter(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default();
    name.starts_with('.') || is_left_behind(name)
}

fn is_left_behind(name: &str) -> bool {
    name.starts_with("~$")
        || (name.starts_with('#') && name.ends_with('#'))
        || ["~", ".bak", ".orig", ".swp", ".tmp"]
            .iter()
            .any(|end| name.ends_with(end))
        || matches!(
            name,
            "Thumbs.db" | "desktop.ini" | "__pycache__" | "node_modules"
        )
}

/// Whether a folder of this name at the top of a project is read, or is git's.
pub fn is_input_folder(name: &str) -> bool {
    PROJECT_FOLDERS
        .iter()
        .chain(&super::tools::FOLDERS)
        .chain(&[".git"])
        .any(|folder| folder.eq_ignore_ascii_case(name))
}
