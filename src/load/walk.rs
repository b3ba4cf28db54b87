//! Lists input files: the same ones in the same order on every machine.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use ignore::{DirEntry, WalkBuilder};

use super::OUTPUT_MARKER;
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::name;
use crate::numbers::grouped;

pub(super) const MOST_INPUT_FILES: usize = 200_000;
/// A repository's other files are only listed, not read.
pub(super) const MOST_REPOSITORY_FILES: usize = 5_000_000;
const DEEPEST: usize = 32;

#[derive(Debug, Clone)]
pub(super) struct Found {
    /// From the project's folder, with `/` and in NFC.
    pub path: String,
    pub disk: PathBuf,
    /// For a symbolic link, the path of the file that it leads to.
    pub target: Option<String>,
}

/// The files under `root`, sorted by path. `wanted` is asked about each file and each folder.
/// Those folders in which a change would matter are added to `folders`.
/// Only the project's own ignore files count, not the user's or a parent folder's.
pub(super) fn walk(
    root: &Path,
    wanted: fn(&str) -> bool,
    most: usize,
    folders: &mut BTreeSet<PathBuf>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Found> {
    let (refuse, refused) = mpsc::channel();
    let project = root.to_owned();
    let admit = move |entry: &DirEntry| {
        let path = relative(&project, entry.path());
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        if !wanted(&path) || (is_folder && entry.path().join(OUTPUT_MARKER).is_dir()) {
            return false;
        }
        match refusal(&project, entry) {
            Some(diagnostic) => {
                let _ = refuse.send(diagnostic.at(Location::file(path)));
                false
            }
            None => true,
        }
    };
    let entries = WalkBuilder::new(root)
        .standard_filters(false)
        .git_ignore(true)
        .require_git(false)
        .add_custom_ignore_filename(".katalogignore")
        .follow_links(true)
        .filter_entry(admit)
        .build();

    let (mut found, mut linked) = (Vec::new(), Vec::<PathBuf>::new());
    for (seen, entry) in entries.enumerate() {
        if seen > most {
            let message = format!("the project has over {} files and folders", grouped(most));
            let hint = "list those that are not input in `.katalogignore`";
            diagnostics.push(Diagnostic::new(Code::Limit, message).hint(hint));
            return Vec::new();
        }
        match entry {
            Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_file()) => {
                // A link among its folders leads elsewhere too.
                let is_linked = entry.path_is_symlink()
                    || linked.iter().any(|link| entry.path().starts_with(link));
                let target = is_linked
                    .then(|| entry.path().canonicalize().ok())
                    .flatten();
                folders.extend(target.as_deref().and_then(Path::parent).map(Path::to_owned));
                found.push(Found {
                    path: relative(root, entry.path()),
                    target: target.map(|target| relative(root, &target)),
                    disk: entry.into_path(),
                });
            }
            Ok(entry) => {
                folders.extend(
                    entry
                        .path()
                        .canonicalize()
                        .ok()
                        .filter(|path| path.is_dir()),
                );
                linked.extend(entry.path_is_symlink().then(|| entry.into_path()));
            }
            Err(error) => {
                let disk = error_path(&error).unwrap_or(root);
                let path = relative(root, disk);
                if path.is_empty() || wanted(&path) {
                    diagnostics.push(walk_error(&error, disk).at(Location::file(path)));
                }
            }
        }
    }
    diagnostics.extend(refused.try_iter());
    found.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    found
}

pub(super) fn relative(root: &Path, disk: &Path) -> String {
    let path = disk.strip_prefix(root).unwrap_or(disk).to_string_lossy();
    name::normalize(&path.replace(std::path::MAIN_SEPARATOR, "/"))
}

fn refusal(root: &Path, entry: &DirEntry) -> Option<Diagnostic> {
    let is_inside = |path: &Path| path.canonicalize().is_ok_and(|real| real.starts_with(root));
    let name = entry.file_name().to_str();
    if entry.path_is_symlink() && !is_inside(entry.path()) {
        let message = "this symbolic link leads out of the project";
        let hint = "copy the file into the project: a build reads nothing outside it";
        Some(Diagnostic::new(Code::UnsafeLink, message).hint(hint))
    } else if entry.depth() > DEEPEST {
        let message = format!("folders are nested over {DEEPEST} deep");
        Some(Diagnostic::new(Code::Limit, message).hint("move this further up"))
    } else if name.is_none_or(|name| name.contains(char::is_control)) {
        let message = "this name holds a control character, or bytes that are not UTF-8";
        Some(Diagnostic::new(Code::InvalidName, message).hint("rename it"))
    } else {
        None
    }
}

fn error_path(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::Loop { child, .. } => Some(child),
        ignore::Error::WithDepth { err, .. } => error_path(err),
        _ => None,
    }
}

fn walk_error(error: &ignore::Error, disk: &Path) -> Diagnostic {
    if disk.is_symlink() {
        let message = "this symbolic link leads nowhere, or into a loop";
        return Diagnostic::new(Code::UnsafeLink, message).hint("remove it, or point it at a file");
    }
    // The error's own text holds an absolute path.
    let kind = error
        .io_error()
        .map_or(io::ErrorKind::Other, io::Error::kind);
    super::read::unreadable(&kind.into())
}

/// Paths in the catalogue are in NFC, and those on disk may not be.
pub fn on_disk(root: &Path, path: &str) -> PathBuf {
    path.split('/').fold(root.to_owned(), |folder, segment| {
        let as_typed = folder.join(segment);
        if segment.is_ascii() || as_typed.exists() {
            return as_typed;
        }
        let mut entries = folder.read_dir().into_iter().flatten().flatten();
        entries
            .find(|entry| name::normalize(&entry.file_name().to_string_lossy()) == segment)
            .map_or(as_typed, |entry| entry.path())
    })
}
