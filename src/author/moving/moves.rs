//! The files that one path stands for, and where each of them goes.

use std::collections::BTreeMap;

use crate::author::new::portable;
use crate::catalog::layout::{self, InputFolder, is_image};
use crate::catalog::{Catalog, Document, Format, Package, Settings};
use crate::coding_tools::SKILL_FILE;
use crate::error::Error;
use crate::files::{Change, Files, Kind};
use crate::name::{self, ProjectPath};
use crate::order::IntoMap;
use crate::project::{Project, paths_of};
use crate::release;

/// The new path of each file and folder, by its old one.
#[derive(Debug, Default)]
pub(super) struct Moves {
    pub files: BTreeMap<ProjectPath, ProjectPath>,
    pub folders: BTreeMap<ProjectPath, ProjectPath>,
}

impl Moves {
    /// As with `mv`, a `new` that is a folder takes `old` in.
    pub fn new(project: &Project, old: &ProjectPath, new: &str) -> Result<Self, Error> {
        let (files, old) = (&project.files, subject(project, old)?);
        let raw = ProjectPath::from(portable(
            new.trim_end_matches('/')
                .trim_end_matches(&format!("/{SKILL_FILE}")),
            "",
        )?);
        let is_into = new.ends_with('/') && !is_folder(files, &old) || is_folder(files, &raw);
        let new = match () {
            () if is_into => raw.join(old.file_name()),
            () if is_folder(files, &old)
                || raw.extension() == old.extension()
                || Format::of_path(raw.file_name()).is_some()
                || is_image(&raw) =>
            {
                raw
            }
            () => format!("{raw}.{}", old.extension()).into(),
        };
        require_own(&new)?;
        if new == old || new.starts_with(&*old.join("")) {
            return Err(Error::refused(
                format!("`{old}` cannot be moved into itself"),
                "",
            ));
        }
        let moves = Self::between(project, &old, &new)?;
        if let Some(taken) = moves.files.values().find(|path| files.has(path)) {
            return Err(Error::refused(
                format!("`{taken}` exists already"),
                "move that away first, or choose another name",
            ));
        }
        Ok(moves)
    }

    /// What `path` stands for, with nothing going anywhere.
    pub fn in_place(project: &Project, path: &ProjectPath) -> Result<Self, Error> {
        let path = subject(project, path)?;
        Self::between(project, &path, &path)
    }

    fn between(
        Project { files, catalog, .. }: &Project,
        old: &ProjectPath,
        new: &ProjectPath,
    ) -> Result<Self, Error> {
        let mut moves = Self::default();
        if is_folder(files, old) {
            let has_twins = matches!(
                InputFolder::of(old),
                Some(InputFolder::Context | InputFolder::Docs)
            ) && catalog
                .settings
                .languages
                .iter()
                .all(|it| it.as_str() != old.below_top());
            let twins = catalog
                .links
                .twins(old.clone())
                .into_iter()
                .zip(catalog.links.twins(new.clone()));
            moves.folders = twins
                .take(if has_twins { usize::MAX } else { 1 })
                .into_map();
            moves.files = moves
                .folders
                .keys()
                .flat_map(|folder| files.all_under(folder))
                .map(|path| (path.clone(), moves.of(&path)))
                .into_map();
        } else if let Some(document) = catalog
            .documents()
            .find(|it| it.original.path() == old && it.origin.is_ours())
        {
            moves.files = texts_of(document, new)?;
        } else {
            moves.files = companions(catalog, old)
                .into_iter()
                .zip(companions(catalog, new))
                .filter(|(path, _)| files.has(path))
                .into_map();
        }
        if let Some(link) = moves
            .files
            .keys()
            .find(|path| files.file(*path).is_none_or(|it| it.real != it.path))
        {
            return Err(Error::refused(
                format!("`{link}` is a symbolic link, or lies behind one"),
                "move or delete the link yourself",
            ));
        }
        Ok(moves)
    }

    /// Where the file or folder at `path` is afterwards.
    pub fn of(&self, path: &ProjectPath) -> ProjectPath {
        let in_folder = || {
            self.folders.iter().find_map(|(old, new)| {
                Some(
                    format!(
                        "{new}{}",
                        path.strip_prefix(&**old)
                            .filter(|rest| rest.is_empty() || rest.starts_with('/'))?
                    )
                    .into(),
                )
            })
        };
        self.files
            .get(path)
            .cloned()
            .or_else(in_folder)
            .unwrap_or_else(|| path.clone())
    }

    pub fn holds(&self, path: &ProjectPath) -> bool {
        self.files.contains_key(path)
            || self
                .folders
                .keys()
                .any(|folder| path.join("").starts_with(&*folder.join("")))
    }

    /// Adds the moves to the `edits` of the same files.
    pub fn change(&self, mut edits: Change, files: &Files) -> Result<Change, Error> {
        self.files
            .iter()
            .try_for_each(|(old, new)| edits.rename(files, old, new))?;
        Ok(edits)
    }
}

/// A skill is its folder, and a document is known by its original.
fn subject(
    Project { files, catalog, .. }: &Project,
    path: &ProjectPath,
) -> Result<ProjectPath, Error> {
    if !files.has(path) {
        let by_name = catalog
            .find_file(path)
            .map(|id| catalog.file(id).original.path())
            .or(catalog.find_agent(path).map(|it| &it.path));
        let known = catalog.inputs().map(|it| &*it.source.path);
        let hint = by_name
            .map(|it| &**it)
            .or_else(|| name::closest(path, known))
            .map_or("name it by its path".to_owned(), |meant| {
                format!("did you mean `{meant}`?")
            });
        return Err(Error::refused(
            format!("there is no file or folder `{path}`"),
            hint,
        ));
    }
    require_own(path)?;
    if let Some(tools) = catalog
        .documents_and_skills()
        .find(|it| !it.origin.is_ours() && it.original.path() == path)
    {
        return Err(Error::refused(
            format!("`{}` belongs to a coding tool", tools.original.path()),
            "that tool says where its files are",
        ));
    }
    let is_skill = catalog
        .skills
        .iter()
        .any(|skill| skill.original.path() == path);
    Ok(if is_skill {
        path.folder().trim_end_matches('/').into()
    } else {
        path.clone()
    })
}

fn require_own(path: &ProjectPath) -> Result<(), Error> {
    let hint = match path.top() {
        release::FOLDER => "only `katalog promote` and `katalog withdraw` change releases",
        Package::FOLDER => {
            "a package changes in its own repository, and under `packages` in katalog.yaml"
        }
        _ if path.is_empty()
            || &**path == Settings::FILE
            || InputFolder::of(path).is_some() && !path.contains('/') =>
        {
            "katalog looks for it in just that place"
        }
        _ => return Ok(()),
    };
    Err(Error::refused(
        format!("`{path}` is not for this command"),
        hint,
    ))
}

fn is_folder(files: &Files, path: &ProjectPath) -> bool {
    matches!(files.locate(path), Some((Kind::Folder, _)))
}

/// Each of a document's paths is its name with something before it and something after, such as a
/// language.
fn texts_of(
    document: &Document,
    new: &ProjectPath,
) -> Result<BTreeMap<ProjectPath, ProjectPath>, Error> {
    let old = document.original.path();
    let around = |path: &'_ ProjectPath| {
        let inside = path.below_top();
        let starts = [0].into_iter().chain(inside.find('/').map(|at| at + 1));
        starts.into_iter().find_map(|at| {
            Some((
                inside[..at].to_owned(),
                inside[at..]
                    .strip_prefix(&document.name)
                    .filter(|rest| rest.starts_with('.'))?
                    .to_owned(),
            ))
        })
    };
    let (before, after) = around(old).unwrap_or_default();
    let inside = new.below_top();
    let name = inside.strip_prefix(&before).unwrap_or(inside);
    let name = name
        .strip_suffix(&after)
        .or_else(|| name.strip_suffix(&format!(".{}", old.extension())));
    let name = name.ok_or_else(|| {
        Error::refused(
            format!("`{new}` has another ending than `{old}`"),
            "a move keeps a file's format",
        )
    })?;
    let moved = |path: &ProjectPath| {
        if let Some((language, _)) = layout::in_i18n(path).filter(|_| InputFolder::Docs.holds(new))
        {
            return Some((
                path.clone(),
                layout::i18n_path(language, &format!("{name}.{}", path.extension())),
            ));
        }
        around(path).map(|(before, after)| {
            (
                path.clone(),
                format!("{}/{before}{name}{after}", new.top()).into(),
            )
        })
    };
    paths_of(document)
        .map(|path| {
            moved(path).ok_or_else(|| {
                Error::refused(
                    format!("`{path}` is named in a way that katalog cannot follow"),
                    "move it yourself",
                )
            })
        })
        .collect()
}

/// The file at `path`, its `.meta.yaml`, and the translations that an image or an included text may have.
fn companions(catalog: &Catalog, path: &ProjectPath) -> Vec<ProjectPath> {
    let languages = catalog
        .settings
        .languages
        .iter()
        .filter(|_| is_image(path) || Format::of_path(path) == Some(Format::Md));
    let translations = languages.flat_map(|language| catalog.links.translations(path, language));
    [path.clone(), format!("{path}.meta.yaml").into()]
        .into_iter()
        .chain(translations)
        .collect()
}
