//! The files of a repository, each read at most once, and only where it may be shared.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::SKILL_FILE;
use super::exported::Record;
use super::file::File;
use crate::catalog::layout::{InputFolder, is_image, is_litter, is_project_input, is_yaml};
use crate::catalog::{Access, Catalog, Settings};
use crate::diagnostic::{Code, Diagnostic, Level, Location};
use crate::files::{Files, InputFile, StoredJson, under};
use crate::name::ProjectPath;
use crate::order::Order;
use crate::parallel;
use crate::text::source::Source;

/// For each text of a project, whether it is restricted.
pub type Restrictions = HashMap<ProjectPath, bool>;

/// What the reader needs to know of the folder around the tools' files.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub is_project: bool,
    /// Gives who may see the folder that a file is in.
    pub folder_access: &'a (dyn Fn(&ProjectPath) -> Access + Sync),
    /// Reads the katalog project in a subfolder.
    pub restrictions: &'a (dyn Fn(&str) -> Restrictions + Sync),
}

pub fn restrictions(catalog: &Catalog) -> Restrictions {
    let inputs = catalog.inputs();
    inputs
        .map(|it| {
            (
                it.source.path.clone(),
                it.access.is_restricted() || it.access.undetermined,
            )
        })
        .collect()
}

/// Its paths start from its own top.
pub(super) struct Repository<'a> {
    /// Where the repository lies in the project. The path is empty, or ends in `/`.
    pub folder: String,
    pub files: Files,
    pub settings: &'a Settings,
    pub record: Record,
    surroundings: Surroundings<'a>,
    /// All that is not ignored, sorted by path.
    found: Vec<InputFile>,
    /// One for each of `found`.
    opened: Vec<OnceLock<Result<Arc<File>, Diagnostic>>>,
    /// The paths of `found` by file name. It is made when it is first needed.
    by_name: OnceLock<HashMap<String, Vec<ProjectPath>>>,
    /// The katalog projects in the repository, by folder.
    projects: Vec<(String, Restrictions)>,
}

impl<'a> Repository<'a> {
    pub fn new(
        files: &Files,
        folder: &str,
        found: Vec<InputFile>,
        project: &'a Catalog,
        surroundings: Surroundings<'a>,
    ) -> Self {
        let is_own = folder.is_empty() && surroundings.is_project;
        let settings = found.iter().map(|it| &it.path).filter(|path| {
            path.file_name() == Settings::FILE && !(is_own && path.folder().is_empty())
        });
        let others = settings.map(|path| {
            (
                path.folder().to_owned(),
                (surroundings.restrictions)(&[folder, path.folder()].concat()),
            )
        });
        let own = is_own.then(|| (String::new(), restrictions(project)));
        let files = files.within(folder);
        Self {
            folder: folder.to_owned(),
            // `katalog export` says what is wrong with it.
            record: Record::read(&files).unwrap_or_default(),
            files,
            settings: &project.settings,
            surroundings,
            projects: own.into_iter().chain(others).collect(),
            by_name: OnceLock::new(),
            opened: found.iter().map(|_| OnceLock::new()).collect(),
            found,
        }
    }

    pub fn folder_access(&self, path: &ProjectPath) -> Access {
        (self.surroundings.folder_access)(&path.within(&self.folder))
    }

    pub fn all(&self) -> &[InputFile] {
        &self.found
    }

    pub fn find(&self, path: &str) -> Option<&InputFile> {
        self.place(path).map(|at| &self.found[at])
    }

    pub fn has(&self, path: &str) -> bool {
        self.place(path).is_some()
    }

    /// The files in any folder that have this name.
    pub fn with_name(&self, name: &str) -> &[ProjectPath] {
        let by_name = self.by_name.get_or_init(|| {
            let mut all = HashMap::<_, Vec<_>>::new();
            for InputFile { path, .. } in &self.found {
                all.entry(path.file_name().to_owned())
                    .or_default()
                    .push(path.clone());
            }
            all
        });
        by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// `file`, with what `katalog export` wrote set apart. Only the project itself has the sources
    /// of that.
    pub fn without_export(&self, file: File) -> Arc<File> {
        let has_sources = self.surroundings.is_project && self.folder.is_empty();
        Arc::new(if has_sources {
            file.without_export(&self.record)
        } else {
            file
        })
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

    /// The same in any letter case.
    pub fn named_in_any_case(&self, name: &str) -> Vec<(&str, &InputFile)> {
        self.in_any_folder(|path| {
            let (folder, end) = path.split_at_checked(path.len().checked_sub(name.len())?)?;
            end.eq_ignore_ascii_case(name).then_some(folder)
        })
    }

    /// Whether `folder` is, or lies in, that of a skill.
    pub fn is_in_skill(&self, folder: &str) -> bool {
        folder
            .match_indices('/')
            .any(|(at, _)| self.has(&format!("{}{SKILL_FILE}", &folder[..=at])))
            || (folder.starts_with('.') && folder.split('/').nth(1) == Some("skills"))
    }

    /// `folder_of` picks files by giving the start of their path. A folder ends in `/`, or is
    /// empty.
    pub fn in_any_folder(
        &self,
        folder_of: impl Fn(&ProjectPath) -> Option<&str>,
    ) -> Vec<(&str, &InputFile)> {
        let files = self.found.iter();
        let mut files: Vec<_> = files
            .filter_map(|file| Some((folder_of(&file.path)?, file)))
            .filter(|(folder, _)| folder.is_empty() || folder.ends_with('/'))
            // In a folder of skills, such a file is a template and part of its skill.
            .filter(|(folder, _)| !self.is_in_skill(folder))
            .collect();
        files.order_by_key(|(folder, _)| *folder);
        files
    }

    pub fn images(&self) -> impl Iterator<Item = ProjectPath> {
        let paths = self.found.iter().map(|found| &found.path);
        paths
            .filter(|path| is_image(path) && !self.is_withheld(path))
            .map(|path| path.within(&self.folder))
    }

    /// `None` for a file with a diagnostic, which is then among [`Self::into_diagnostics`].
    pub fn open(&self, found: &InputFile) -> Option<Arc<File>> {
        let open = || {
            let real = self.real(found)?;
            if real.path != found.path {
                return self.open(real).ok_or_else(|| refused_link(found));
            }
            let language = self.settings.source_language().clone();
            let file = File::new(
                self.files.source(found)?,
                language,
                &self.folder_access(&found.path),
            );
            Ok(self.without_export(file))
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
        parallel::map(files, open).into_iter().flatten()
    }

    /// Just the text, under the path by which it was found.
    pub fn source(&self, found: &InputFile) -> Result<Source, Diagnostic> {
        self.real(found).and_then(|_| self.files.source(found))
    }

    /// Whether `path` is restricted, or may be for all that can be told from here.
    pub fn is_withheld(&self, path: &ProjectPath) -> bool {
        self.projects.iter().any(|(folder, restricted)| {
            let inside = path.strip_prefix(folder).map(ProjectPath::from);
            let is_excluded = |path: &ProjectPath| {
                folder.is_empty() && self.folder.is_empty() && self.settings.excludes(path)
            };
            let Some(path) = inside.filter(|it| is_project_input(it) && !is_excluded(it)) else {
                return false;
            };
            // These name restricted files or quote them.
            let is_internal = &*path == Settings::FILE
                || InputFolder::Proposals.holds(&path)
                || (InputFolder::Agents.holds(&path) && is_yaml(&path));

            is_internal
                || restricted
                    .get(&path)
                    .map_or_else(|| restricted.values().any(|&it| it), |&it| it)
        })
    }

    /// Whether `path` is one of the files of a restricted skill, which shares it with nobody else.
    pub fn is_in_restricted_skill(&self, path: &ProjectPath) -> bool {
        let mains = path
            .folders()
            .filter_map(|home| self.find(&format!("{home}{SKILL_FILE}")));
        // Not through `open`, which may be waiting for this answer.
        let language = self.settings.source_language();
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
        opened.flat_map(|opened| match opened {
            Ok(file) => file.diagnostics.clone(),
            Err(diagnostic) => vec![left_out(diagnostic)],
        })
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
/// What is wrong with one file is a warning. A failed read stays an error, as it hides what is
/// there.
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
