//! `--path`: what a coding tool has loaded once it works on one file or folder.

use std::path::{Component, Path, PathBuf};

use crate::cli::Failure;
use crate::name;

/// `typed`, which starts from the folder `from` and need not exist, as a path from `root`.
pub(super) fn in_project(typed: &Path, from: &Path, root: &Path) -> Result<String, Failure> {
    let mut real = PathBuf::new();
    for part in from.join(typed).components() {
        match part {
            Component::ParentDir => drop(real.pop()),
            _ => real.push(part),
        }
        // The way to the project may lead through links. Inside it, globs see the path as typed.
        if !real.starts_with(root) {
            real = real.canonicalize().unwrap_or(real);
        }
    }
    let inside = real.strip_prefix(root).map_err(|_| {
        let message = format!("`{}` is outside the project", typed.display());
        Failure::usage(
            message,
            "name a file or folder in it, as in `--path src/main.rs`",
        )
    })?;
    let parts: Vec<_> = inside.iter().map(|part| part.to_string_lossy()).collect();
    let is_folder = real.is_dir() || typed.to_string_lossy().ends_with(std::path::is_separator);
    let end = if is_folder && !parts.is_empty() {
        "/"
    } else {
        ""
    };
    Ok(name::normalize(&(parts.join("/") + end)))
}
