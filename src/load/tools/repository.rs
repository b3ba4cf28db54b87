//! The files of a repository, each read at most once, and only where it may be shared.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::file::File;
use crate::catalog::{Access, Catalog, Settings};
use crate::diagnostic::{Code, Diagnostic, Level, Location};
use crate::load::file_name::is_image;
use crate::load::folders::Folders;
use crate::load::root::{is_litter, is_project_input, is_yaml};
use crate::load::skills::MAIN_FILE;
use crate::load::walk::{self, Found};
use crate::load::{read, under};
use crate::source::Source;
use crate::{git, name};

pub(super) struct Repository<'a> {
    pub root: &'a Path,
    /// What the project itself holds.
    pub project: &'a Catalog,
    pub folders: &'a Folders<'a>,
    /// All that is not ignored, sorted by path.
    found: Vec<Found>,
    /// One for each of `found`.
    opened: Vec<OnceLock<Result<Arc<File>, Diagnostic>>>,
    /// Whether each text of the project is restricted; `None` in a folder that is no project.
    restricted: Option<HashMap<&'a str, bool>>,
    walk_flaws: Vec<Diagnostic>,
}

impl<'a> Repository<'a> {
    pub fn walk(
        root: &'a Path,
        is_project: bool,
        project: &'a Catalog,
        folders: &'a Folders<'a>,
        watched: &mut BTreeSet<PathBuf>,
    ) -> Self {
        let mut walk_flaws = Vec::new();
        let mut found = walk::walk(
            root,
            is_wanted,
            walk::MOST_REPOSITORY_FILES,
            watched,
            &mut walk_flaws,
        );
        let ignored = ignored_elsewhere(root);
        found.retain(|file| {
            let mut paths = folders_of(&file.path).chain([&*file.path]);
            !is_personal(&file.path) && !paths.any(|path| ignored.contains(path))
        });
        walk_flaws.retain(|flaw| flaw.path().is_none_or(concerns_a_tool));
        let restricted = project.inputs().map(|input| {
            let is_restricted = input.access.is_restricted() || input.access.undetermined;
            (&*input.source.path, is_restricted)
        });
        Self {
            root,
            project,
            folders,
            opened: found.iter().map(|_| OnceLock::new()).collect(),
            found,
            restricted: is_project.then(|| restricted.collect()),
            walk_flaws,
        }
    }

    pub fn find(&self, path: &str) -> Option<&Found> {
        self.place(path).map(|at| &self.found[at])
    }

    pub fn has(&self, path: &str) -> bool {
        self.place(path).is_some()
    }

    pub fn has_any(&self, folders: &[&str]) -> bool {
        (folders.iter()).any(|folder| self.under(folder, "").next().is_some())
    }

    /// The files at any depth of `folder` whose names end in `ending`.
    pub fn under(&self, folder: &str, ending: &str) -> impl Iterator<Item = &Found> {
        let files = under(&self.found, folder).iter();
        files.filter(move |file| file.path.ends_with(ending) && !is_litter(&file.path))
    }

    /// The files that are `name` in some folder, each with that folder, from the root down.
    pub fn named(&self, name: &str) -> Vec<(&str, &Found)> {
        self.in_any_folder(|path| path.strip_suffix(name))
    }

    /// The files in every folder `rules`, each with the folder that holds that one.
    pub fn rules(&self, rules: &str) -> Vec<(&str, &Found)> {
        self.in_any_folder(|path| Some(&path[..path.find(rules).filter(|_| !is_litter(path))?]))
    }

    /// `folder_of` picks files by giving the start of their path. A folder ends in `/`, or is empty.
    pub fn in_any_folder(&self, folder_of: impl Fn(&str) -> Option<&str>) -> Vec<(&str, &Found)> {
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

    pub fn images(&self) -> impl Iterator<Item = String> {
        let paths = self.found.iter().map(|found| &found.path);
        paths
            .filter(|path| is_image(path) && !self.is_withheld(path))
            .cloned()
    }

    /// `None` for a file with a flaw, which is then among [`Self::into_flaws`].
    pub fn open(&self, found: &Found) -> Option<Arc<File>> {
        let open = || {
            let real = self.real(found)?;
            if real.path != found.path {
                return self.open(real).ok_or_else(|| refused_link(found));
            }
            let language = self.project.settings.source_language().clone();
            Ok(Arc::new(File::new(
                read::source(found)?,
                language,
                &self.folders.above(&found.path).access,
            )))
        };
        let opened = self.opened[self.place(&found.path)?].get_or_init(open);
        opened.as_ref().ok().cloned()
    }

    /// Reads in parallel, and keeps the order.
    pub fn open_all<'f, F: Iterator<Item = &'f Found>>(
        &self,
        files: F,
    ) -> impl Iterator<Item = (&'f Found, Arc<File>)> + use<'f, F> {
        let files: Vec<_> = files.collect();
        let open = |found| Some((found, self.open(found)?));
        let opened: Vec<_> = files.into_par_iter().filter_map(open).collect();
        opened.into_iter()
    }

    /// Just the text, under the path by which it was found.
    pub fn source(&self, found: &Found) -> Result<Source, Diagnostic> {
        self.real(found).and_then(|_| read::source(found))
    }

    /// Whether `path` is restricted, or may be for all that can be told from here.
    pub fn is_withheld(&self, path: &str) -> bool {
        // The settings of a project in a subfolder are not read, so nothing of it can be vouched for.
        let is_in_other_project = folders_of(path).any(|folder| {
            is_project_input(&path[folder.len()..])
                && self.has(&format!("{folder}{}", Settings::FILE))
        });
        let own = self.restricted.as_ref().filter(|_| is_project_input(path));
        // These name restricted files or quote them, and are read only later.
        let is_internal = path == Settings::FILE
            || path.starts_with("proposals/")
            || (path.starts_with("agents/") && is_yaml(path));
        is_in_other_project
            || own.is_some_and(|restricted| match restricted.get(path) {
                _ if is_internal => true,
                Some(&is_restricted) => is_restricted,
                None => restricted.values().any(|&is_restricted| is_restricted),
            })
    }

    /// Whether `path` is one of the files of a restricted skill, which shares it with nobody else.
    pub fn is_in_restricted_skill(&self, path: &str) -> bool {
        self.access_to_skill(path).is_some()
    }

    /// Who may see the skill that `path` is in, if that is restricted.
    fn access_to_skill(&self, path: &str) -> Option<Access> {
        let mut mains =
            folders_of(path).filter_map(|home| self.find(&format!("{home}{MAIN_FILE}")));
        // Not through `open`, which may be waiting for this answer.
        let language = self.project.settings.source_language();
        mains.find_map(|main| {
            let file = File::new(read::source(main).ok()?, language.clone(), Access::ORG);
            Some(file.access).filter(Access::is_restricted)
        })
    }

    pub fn into_flaws(self) -> impl Iterator<Item = Diagnostic> + use<> {
        let opened = self.opened.into_iter().filter_map(OnceLock::into_inner);
        let flaws = opened.flat_map(|opened| match opened {
            Ok(file) => file.flaws.clone(),
            Err(flaw) => vec![left_out(flaw)],
        });
        flaws.chain(self.walk_flaws.into_iter().map(left_out))
    }

    fn place(&self, path: &str) -> Option<usize> {
        self.found
            .binary_search_by(|file| (*file.path).cmp(path))
            .ok()
    }

    /// What `found` is once links are resolved, also links among its folders.
    fn real(&self, found: &Found) -> Result<&Found, Diagnostic> {
        let disk = (found.disk.canonicalize())
            .map_err(|error| read::unreadable(&error).at(Location::file(&found.path)))?;
        let real = self.find(&walk::relative(self.root, &disk));
        let is_let_out = |real: &Found| {
            real.path != found.path
                && self.is_in_restricted_skill(&real.path)
                && !self.is_in_restricted_skill(&found.path)
        };
        real.filter(|real| !self.is_withheld(&real.path) && !is_let_out(real))
            .ok_or_else(|| refused_link(found))
    }
}

/// The finding for a file that is not read. The site shows it, so it must not quote the file.
/// What is wrong with one file is a warning. A failed read stays an error, as it hides what is there.
pub(super) fn left_out(mut flaw: Diagnostic) -> Diagnostic {
    if flaw.code == Code::Unreadable || flaw.location.is_none() {
        return flaw;
    }
    let position = flaw.location.as_mut().and_then(|at| at.position.take());
    let line = position.map(|at| format!(" (line {})", at.line));
    flaw.message = format!("left out: {}{}", flaw.message, line.unwrap_or_default());
    flaw.with_level(Level::Warning)
}

fn refused_link(link: &Found) -> Diagnostic {
    let message =
        "this is, or leads to, a file that is ignored, personal, restricted or unreadable";
    Diagnostic::new(Code::UnsafeLink, message)
        .at(Location::file(&link.path))
        .hint("point it at a file that everyone may see, or list it in `.katalogignore`")
}

/// From the top down, each ending in `/`.
fn folders_of(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..=at])
}

/// What git ignores by rules from outside `root`: a parent's, the clone's or the user's. Only git
/// can say which of those files are tracked all the same, and so belong to everyone.
fn ignored_elsewhere(root: &Path) -> BTreeSet<String> {
    let ignored = git::top(root).and_then(|_| git::ignored(root).ok());
    let paths = ignored.into_iter().flatten();
    paths.map(|path| name::normalize(&path)).collect()
}

/// `CLAUDE.local.md`, `settings.local.json`, `.env`, `prod.env`.
pub(super) fn is_personal(path: &str) -> bool {
    let name = path
        .rsplit('/')
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase();
    name.contains(".local.")
        || name.starts_with(".env")
        || name.ends_with(".env")
        || name.ends_with(".local")
}

fn is_wanted(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default();
    let is_of_others = matches!(name, ".git" | ".venv" | "node_modules" | "__pycache__");
    // Claude Code keeps whole copies of the repository there.
    !is_of_others && name != ".env" && path != ".claude/worktrees"
}

/// A broken link elsewhere in the repository is none of our business.
fn concerns_a_tool(path: &str) -> bool {
    const GUIDES: [&str; 5] = [
        ".cursorrules",
        "AGENTS.md",
        "AGENTS.override.md",
        "CLAUDE.md",
        "GEMINI.md",
    ];
    let top = path.split('/').next().unwrap_or_default();
    super::FOLDERS.contains(&top) || GUIDES.contains(&path.rsplit('/').next().unwrap_or_default())
}
