//! Copies packages into the project.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use crate::catalog::layout::{InputFolder, is_project_input};
use crate::catalog::{Audience, Catalog, Package, PackageSource, Settings};
use crate::diagnostic::{Code, Kind};
use crate::error::Error;
use crate::files::git::Repository;
use crate::files::{self, Change, Content, Files, StoredJson};
use crate::load::packages::{FILES, Lock, Locked};
use crate::name::{self, ProjectPath};
use crate::project::Project;
use crate::text::pretty_json;
use crate::{checks, load};

/// What became of one package.
pub struct Pulled {
    pub name: String,
    pub before: Option<Locked>,
    pub after: Option<Locked>,
    /// The files that now hold what had been edited by hand.
    pub kept: Vec<ProjectPath>,
}

type Contents = BTreeMap<ProjectPath, Content>;

/// Pulls the package `only`, or all.
pub fn pull(
    project: &Project,
    only: Option<&str>,
    announce: impl Fn(&str, &PackageSource),
) -> Result<(Change, Vec<Pulled>), Error> {
    let Project {
        files,
        catalog,
        diagnostics: found,
        ..
    } = project;
    let root = files.root().unwrap_or(Path::new("."));
    // The other errors may be just what the pull mends.
    let in_settings = found
        .iter()
        .filter(|it| it.path().is_some_and(|path| &**path == Settings::FILE));
    Error::unless_clean(
        in_settings.filter(|it| it.kind == Kind::Input && it.code != Code::InvalidPackage),
    )?;
    let mut lock = match Lock::read(files) {
        // A merge has left it unreadable, and it can be made again.
        Err(error)
            if only.is_none()
                && error
                    .location
                    .as_ref()
                    .is_some_and(|it| it.position.is_some()) =>
        {
            Lock::default()
        }
        read => read.map_err(|found| Error::Invalid(vec![found]))?,
    };
    let packages = &catalog.settings.packages;
    let mut names: BTreeSet<_> = packages
        .keys()
        .chain(lock.packages.keys().filter(|it| name::portable(it) == **it))
        .cloned()
        .collect();
    match only {
        Some(raw) if names.contains(raw) => names.retain(|name| name == raw),
        Some(raw) => {
            return Err(Error::refused(
                format!("there is no package `{raw}`"),
                name::suggestion(raw, names.iter().map(String::as_str)),
            ));
        }
        None if names.is_empty() => {
            return Err(Error::refused(
                "katalog.yaml names no package",
                "add `packages: {company: {git: URL, rev: TAG}}`",
            ));
        }
        None => {}
    }
    let (mut edits, mut pulled) = (Vec::new(), Vec::new());
    for name in names {
        let source = packages
            .get(&name)
            .map(|it| &it.value)
            .inspect(|source| announce(&name, source));
        let (after, contents) = source
            .map(|source| fetch(&name, source, root))
            .transpose()?
            .unzip();
        let (before, contents) = (lock.packages.remove(&name), contents.unwrap_or_default());
        let kept = replace(
            files,
            &Package::folder(&name),
            before.as_ref(),
            contents,
            &mut edits,
        )?;
        lock.packages
            .extend(after.clone().map(|it| (name.clone(), it)));
        pulled.push(Pulled {
            name,
            before,
            after,
            kept,
        });
    }
    lock.schema = Lock::SCHEMA;
    let text = (!lock.packages.is_empty()).then(|| Content {
        bytes: pretty_json(&lock),
        is_executable: false,
    });
    edits.push((Lock::FILE.into(), text));
    Ok((Change::of(files, edits)?, pulled))
}

/// Adds the edits that leave just `contents` in `folder`, and gives the paths at which edits by
/// hand are kept.
fn replace(
    files: &Files,
    folder: &str,
    locked: Option<&Locked>,
    contents: Contents,
    edits: &mut Vec<(ProjectPath, Option<Content>)>,
) -> Result<Vec<ProjectPath>, Error> {
    let (own, mut found, mut kept) = (files.within(folder), Vec::new(), Vec::new());
    let listed = own.walk(&FILES, &mut found);
    if found.iter().any(|it| it.code == Code::UnsafeLink)
        || listed.iter().any(|it| it.path != it.real)
        || *files.real_path(&folder.trim_end_matches('/').into()) != *folder.trim_end_matches('/')
    {
        return Err(Error::refused(
            format!("`{folder}` is or holds a symbolic link"),
            "remove it: a package has only plain files",
        ));
    }
    for file in listed {
        let content = own
            .content(&file.path)
            .map_err(|it| Error::Invalid(vec![it.within(folder)]))?;
        let hash = files::hash(&content.bytes);
        let is_known = locked.is_some_and(|it| it.files.get(&*file.path) == Some(&hash))
            || contents
                .get(&file.path)
                .is_some_and(|it| files::hash(&it.bytes) == hash);
        if !is_known {
            let free = name::numbered(&file.path, |it| own.file(format!("{it}.orig")).is_none());
            kept.push(ProjectPath::from(format!("{folder}{free}.orig")));
            edits.extend(kept.last().map(|path| (path.clone(), Some(content))));
        }
        edits
            .extend((!contents.contains_key(&file.path)).then(|| (file.path.within(folder), None)));
    }
    edits.extend(
        contents
            .into_iter()
            .map(|(path, content)| (path.within(folder), Some(content))),
    );
    Ok(kept)
}

fn fetch(name: &str, source: &PackageSource, root: &Path) -> Result<(Locked, Contents), Error> {
    let refused = |why: String, hint| Error::refused(format!("cannot pull `{name}`: {why}"), hint);
    let store = tempfile::tempdir().map_err(Error::io("a temporary folder"))?;
    let (repository, commit) = Repository::fetch_into(
        store.path(),
        &source.git,
        source.rev.as_deref().unwrap_or("HEAD"),
        root,
    )
    .map_err(|error| {
        refused(
            error.to_string(),
            "check its `git` and `rev` in katalog.yaml, and that `git fetch` can reach it",
        )
    })?;
    let files = Files::at_commit(&Arc::new(repository), &commit)
        .within(&ProjectPath::from(&source.path).join(""));
    if !load::is_project(&files) {
        return Err(refused(
            "it holds no katalog project".to_owned(),
            "if the project is in a folder of that repository, name it as `path`",
        ));
    }
    let (catalog, mut found) = load::load_as(&files, |settings| {
        settings.sources.clear();
        settings.packages.clear();
    });
    let paths = shared_paths(&catalog, &source.include).map_err(|pattern| {
        refused(
            format!("`{pattern}` matches nothing there that the whole organisation may see"),
            "`include` takes names as `context` does, such as `engineering/**`",
        )
    })?;
    // An error in what stays behind matters only if it leaves unclear who may see something.
    found.retain(|it| {
        it.path().is_none_or(|path| {
            !matches!(
                InputFolder::of(path),
                Some(InputFolder::Agents | InputFolder::Docs | InputFolder::Proposals)
            )
        }) && it.code != Code::UnknownAgent
    });
    found.extend(
        checks::of_texts(&catalog)
            .into_iter()
            .filter(|it| it.path().is_some_and(|path| paths.contains(path))),
    );
    checks::set_levels(&catalog, &mut found);
    let mut contents = Contents::new();
    for path in paths {
        if path.contains(['\\', ':']) {
            return Err(refused(
                format!("`{path}` is no name on every system"),
                "have it renamed, or leave it out with `include`",
            ));
        }
        contents.extend(
            files
                .content(&path)
                .map_err(|it| found.push(it))
                .ok()
                .map(|content| (path, content)),
        );
    }
    Error::unless_clean(&Vec::from_iter(
        found
            .into_iter()
            .map(|it| it.within(&Package::folder(name))),
    ))?;
    let locked = Locked {
        source: source.clone(),
        commit,
        languages: catalog.settings.languages.clone(),
        translation_layout: catalog.settings.translation_layout,
        files: contents
            .iter()
            .map(|(path, it)| (path.to_string(), files::hash(&it.bytes)))
            .collect(),
    };
    Ok((locked, contents))
}

/// The files that the whole organisation may see and `include` asks for. It fails with a pattern
/// that finds none.
fn shared_paths<'a>(
    catalog: &Catalog,
    include: &'a [String],
) -> Result<BTreeSet<ProjectPath>, &'a str> {
    let view = crate::catalog::View::new(Arc::new(catalog.clone()), Audience::Org);
    let mut patterns: Vec<_> = include
        .iter()
        .map(|raw| (raw, name::pattern(raw), false))
        .collect();
    let mut is_included = |name: &str, path: &ProjectPath| {
        let matching = patterns.iter_mut().filter(|(_, pattern, _)| {
            pattern.as_ref().is_some_and(|it| {
                [
                    name,
                    path,
                    path.below_top(),
                    path.folder().trim_end_matches('/'),
                ]
                .iter()
                .any(|spelling| it.is_match(spelling))
            })
        });
        matching.map(|(.., is_used)| *is_used = true).count() > 0 || include.is_empty()
    };
    let mut paths = BTreeSet::new();
    for (_, file) in view
        .files()
        .filter(|(_, it)| is_included(&it.name, it.original.path()))
    {
        for text in file.texts() {
            paths.extend(text.sources().map(|source| source.path.clone()));
            let shown = text
                .local_links()
                .filter_map(|(_, to)| text.path().resolve(&to.path));
            paths.extend(shown.filter(|path| is_project_input(path) && view.image(path).is_some()));
        }
    }
    for (_, skill) in view
        .skills()
        .filter(|(_, it)| is_included(&it.name, it.original.path()))
    {
        paths.extend(
            skill
                .paths()
                .map(|(_, path)| path)
                .chain(skill.texts().map(|text| text.path().clone())),
        );
    }
    let folders: BTreeSet<_> = paths
        .iter()
        .flat_map(|path| path.folders().chain([""]))
        .map(str::to_owned)
        .collect();
    let settings = catalog
        .folder_settings
        .iter()
        .map(|(source, _)| source.path.clone());
    paths.extend(settings.filter(|path| folders.contains(path.folder())));
    patterns
        .iter()
        .find(|(.., is_used)| !is_used)
        .map_or(Ok(paths), |(raw, ..)| Err(raw))
}
