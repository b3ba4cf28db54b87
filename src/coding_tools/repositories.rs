//! Divides a folder into the git repositories in it.

use super::repository::{Repository, Surroundings};
use crate::catalog::Catalog;
use crate::files::{Files, InputFile, Shared};
use crate::order::Order;

/// The folder itself comes first. A submodule is part of the repository that has it.
pub(super) fn divide<'a>(
    files: &Files,
    shared: &Shared,
    project: &'a Catalog,
    surroundings: Surroundings<'a>,
) -> Vec<Repository<'a>> {
    let mut folders = vec![""];
    folders.extend(
        shared
            .repositories
            .iter()
            .map(String::as_str)
            .filter(|folder| !is_submodule(files, folder)),
    );
    folders.order();
    let mut own = vec![Vec::new(); folders.len()];
    for file in &shared.found {
        let at = file
            .path
            .folders()
            .rev()
            .find_map(|folder| folders.binary_search(&folder).ok())
            .unwrap_or(0);
        // A link that leads out of its repository is left with no file behind it.
        let [path, real] = [&file.path, &file.real].map(|path| match at {
            0 => path.clone(),
            _ => path.strip_prefix(folders[at]).unwrap_or_default().into(),
        });
        own[at].push(InputFile { path, real });
    }
    let all = folders.into_iter().zip(own);
    all.map(|(folder, found)| Repository::new(files, folder, found, project, surroundings))
        .collect()
}

fn is_submodule(files: &Files, folder: &str) -> bool {
    let parents = [0]
        .into_iter()
        .chain(folder.match_indices('/').map(|(at, _)| at + 1));
    parents
        .map(|at| folder.split_at(at))
        .any(|(parent, inside)| {
            let modules = files
                .file(format!("{parent}.gitmodules"))
                .and_then(|it| files.source(&it).ok());
            let mut settings = modules
                .iter()
                .flat_map(|it| it.text.lines())
                .filter_map(|line| line.split_once('='));
            settings.any(|(key, path)| {
                key.trim() == "path"
                    && path.trim().trim_matches('"') == inside.trim_end_matches('/')
            })
        })
}
