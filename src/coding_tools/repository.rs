//! The files of a repository, each read at most once, and only where it may be shared.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::file::File;
use super::{FolderAccess, SKILL_FILE};
use crate::catalog::layout::{InputFolder, is_image, is_litter, is_project_input, is_yaml};
use crate::catalog::{Access, Catalog, Settings};
use crate::diagnostic::{Code, Diagnostic, Level, Location};
use crate::files::{Files, InputFile, Walk, under};
use crate::name::ProjectPath;
use crate::text::source::Source;

const EVERYTHING: Walk = Walk {
    is_wanted: |path| {
        let is_of_others = matches!(
            path.file_name(),
            ".git" | ".env" | ".venv" | "node_modules" | "__pycache__"
        );
        // Claude Code keeps whole copies of the repository there.
        !is_of_others && &**path != ".claude/worktrees"
    },
    // A broken link elsewhere in the repository is none of our business.
    is_reported: |path| super::is_input(path) && !is_personal(path),
    // The other files are only listed, and not read.
    most: 5_000_000,
};

pub(super) struct Repository<'a> {
    pub files: &'a Files,
    /// What the project itself holds.
    pub project: &'a Catalog,
    pub folder_access: FolderAccess<'a>,
    /// All that is not ignored, sorted by path.
    found: Vec<InputFile>,
    /// One for each of `found`.
    opened: Vec<OnceLock<Result<Arc<File>, Diagnostic>>>,
    /// Whether each text of the project is restricted; `None` in a folder that is no project.
    restricted: Option<HashMap<&'a str, bool>>,
    walk_diagnostics: Vec<Diagnostic>,
}

impl<'a> Repository<'a> {
    pub fn walk(
        files: &'a Files,
        is_project: bool,
        project: &'a Catalog,
        folder_access: FolderAccess<'a>,
    ) -> Self {
        let mut walk_diagnostics = Vec::new();
        let mut found = files.walk(&EVERYTHING, &mut walk_diagnostics);
        found.retain(|file| !is_personal(&file.path));
        files.retain_shared(&mut found);
        let restricted = project.inputs().map(|input| {
            let is_restricted = input.access.is_restricted() || input.access.undetermined;
            (&*input.source.path, is_restricted)
        });
        Self {
            files,
            project,
            folder_access,
            opened: found.iter().map(|_| OnceLock::new()).collect(),
            found,
            restricted: is_project.then(|| restricted.collect()),
            walk_diagnostics,
        }
    }

    pub fn find(&self, path: &str) -> Option<&InputFile> {
        self.place(path).map(|at| &self.found[at])
    }

    pub fn has(&self, path: &str) -> bool {
        self.place(path).is_some()
    }

    pub fn has_any(&self, folders: &[&str]) -> bool {
        (folders.iter()).any(|folder| self.under(folder, "").next().is_some())
    }

    /// The files at any depth of `folder` whose names end in `ending`.
    pub fn under(&self, folder: &str, ending: &str) -> impl Iterator<Item = &InputFile> {
        let files = under(&self.found, folder).iter();
        files.filter(move |file| file.path.ends_with(ending) && !is_litter(&file.path))
    }

    /// The files that are `name` in some folder, each with that folder, from the root down.
    pub fn named(&self, name: &str) -> Vec<(&str, &InputFile)> {
        self.in_any_folder(|path| path.strip_suffix(name))
    }

    /// The files in every folder `rules`, each with the folder that holds that one.
    pub fn rules(&self, rules: &str) -> Vec<(&str, &InputFile)> {
        self.in_any_folder(|path| Some(&path[..path.find(rules).filter(|_| !is_litter(path))?]))
    }

    /// `folder_of` picks files by giving the start of their path. A folder ends in `/`, or is empty.
    pub fn in_any_folder(
        &self,
        folder_of: impl Fn(&ProjectPath) -> Option<&str>,
    ) -> Vec<(&str, &InputFile)> {
        let files = self.found.iter();
        let mut files: Vec<_> = files
            .filter_map(|file| Some((folder_of(&file.path)?, file)))
            .filter(|(folder, _)| folder.is_empty() || folder.ends_with('/'))
            // In a folder of skills, such a file is a template and part of its skill.
            .filter(|(folder, _)| {
                !(folder.starts_with('.') && folder.split('/').nth(1) == Some("skills"))
            })
            .collect();
        files.sort_by_key(|(folder, _)| *folder);
        files
    }

    pub fn images(&self) -> impl Iterator<Item = ProjectPath> {
        let paths = self.found.iter().map(|found| &found.path);
        paths
            .filter(|path| is_image(path) && !self.is_withheld(path))
            .cloned()
    }

    /// `None` for a file with a diagnostic, which is then among [`Self::into_diagnostics`].
    pub fn open(&self, found: &InputFile) -> Option<Arc<File>> {
        let open = || {
            let real = self.real(found)?;
            if real.path != found.path {
                return self.open(real).ok_or_else(|| refused_link(found));
            }
            let language = self.project.settings.source_language().clone();
            Ok(Arc::new(File::new(
                self.files.source(found)?,
                language,
                &(self.folder_access)(&found.path),
            )))
        };
        let opened = self.opened[self.place(&found.path)?].get_or_init(open);
        opened.as_ref().ok().cloned()
    }

    /// Reads in parallel, and keeps the order.
    pub fn open_all<'f, F: Iterator<Item = &'f InputFile>>(
        &self,
        files: F,
    ) -> impl Iterator<Item = (&'f InputFile, Arc<File>)> + use<'f, F> {
        let files: Vec<_> = files.collect();
        let open = |found| Some((found, self.open(found)?));
        let opened: Vec<_> = files.into_par_iter().filter_map(open).collect();
        opened.into_iter()
    }

    /// Just the text, under the path by which it was found.
    pub fn source(&self, found: &InputFile) -> Result<Source, Diagnostic> {
        self.real(found).and_then(|_| self.files.source(found))
    }

    /// Whether `path` is restricted, or may be for all that can be told from here.
    pub fn is_withheld(&self, path: &ProjectPath) -> bool {
        // The settings of a project in a subfolder are not read, so nothing of it can be vouched for.
        let is_in_other_project = path.folders().any(|folder| {
            is_project_input(&path[folder.len()..].into())
                && self.has(&format!("{folder}{}", Settings::FILE))
        });
        let own = self.restricted.as_ref().filter(|_| is_project_input(path));
        // These name restricted files or quote them, and are read only later.
        let is_internal = &**path == Settings::FILE
            || InputFolder::Proposals.holds(path)
            || (InputFolder::Agents.holds(path) && is_yaml(path));
        is_in_other_project
            || own.is_some_and(|restricted| match restricted.get(&**path) {
                _ if is_internal => true,
                Some(&is_restricted) => is_restricted,
                None => restricted.values().any(|&is_restricted| is_restricted),
            })
    }

    /// Whether `path` is one of the files of a restricted skill, which shares it with nobody else.
    pub fn is_in_restricted_skill(&self, path: &ProjectPath) -> bool {
        let mains = path
            .folders()
            .filter_map(|home| self.find(&format!("{home}{SKILL_FILE}")));
        // Not through `open`, which may be waiting for this answer.
        let language = self.project.settings.source_language();
        mains
            .filter_map(|main| self.files.source(main).ok())
            .any(|source| {
                File::new(source, language.clone(), Access::ORG)
                    .access
                    .is_restricted()
            })
    }

    pub fn into_diagnostics(self) -> impl Iterator<Item = Diagnostic> + use<> {
        let opened = self.opened.into_iter().filter_map(OnceLock::into_inner);
        let diagnostics = opened.flat_map(|opened| match opened {
            Ok(file) => file.diagnostics.clone(),
            Err(diagnostic) => vec![left_out(diagnostic)],
        });
        diagnostics.chain(self.walk_diagnostics.into_iter().map(left_out))
    }

    fn place(&self, path: &str) -> Option<usize> {
        self.found
            .binary_search_by(|file| (*file.path).cmp(path))
            .ok()
    }

    /// What `found` is once links are resolved, also links among its folders.
    fn real(&self, found: &InputFile) -> Result<&InputFile, Diagnostic> {
        let real = self.find(&found.real);
        let is_let_out = |real: &InputFile| {
            real.path != found.path
                && self.is_in_restricted_skill(&real.path)
                && !self.is_in_restricted_skill(&found.path)
        };
        real.filter(|real| !self.is_withheld(&real.path) && !is_let_out(real))
            .ok_or_else(|| refused_link(found))
    }
}

/// The diagnostic for a file that is not read. The site shows it, so it must not quote the file.
/// What is wrong with one file is a warning. A failed read stays an error, as it hides what is there.
pub(super) fn left_out(mut diagnostic: Diagnostic) -> Diagnostic {
    if diagnostic.code == Code::Unreadable || diagnostic.location.is_none() {
        return diagnostic;
    }
    let position = diagnostic
        .location
        .as_mut()
        .and_then(|at| at.position.take());
    let line = position.map(|at| format!(" (line {})", at.line));
    diagnostic.message = format!(
        "left out: {}{}",
        diagnostic.message,
        line.unwrap_or_default()
    );
    diagnostic.with_level(Level::Warning)
}

fn refused_link(link: &InputFile) -> Diagnostic {
    let message =
        "this is, or leads to, a file that is ignored, personal, restricted or unreadable";
    Diagnostic::new(Code::UnsafeLink, message)
        .at(Location::file(&link.path))
        .hint("point it at a file that everyone may see, or list it in `.katalogignore`")
}

/// `CLAUDE.local.md`, `settings.local.json`, `.env`, `prod.env`.
pub(super) fn is_personal(path: &ProjectPath) -> bool {
    let name = path.file_name().to_ascii_lowercase();
    name.contains(".local.")
        || name.starts_with(".env")
        || name.ends_with(".env")
        || name.ends_with(".local")
}
