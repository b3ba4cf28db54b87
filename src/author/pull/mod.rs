//! Copies packages into the project.

mod plain;
mod selection;

use std::collections::BTreeSet;
use std::path::Path;

use selection::{Contents, Selected};

use crate::catalog::{Catalog, Package, PackageSource, Settings};
use crate::diagnostic::{Code, Diagnostic, Kind, Location};
use crate::error::Error;
use crate::files::git::{self, short};
use crate::files::remote::Remote;
use crate::files::{self, Change, Content, Files, StoredJson};
use crate::load::packages::{self, FILES, Lock, Locked};
use crate::name::{self, ProjectPath};
use crate::order::{IntoMap, IntoSet};
use crate::project::Project;
use crate::text::pretty_json;

/// Which commit of a package to take.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// The one that `rev` names. The locked one stays for a damaged copy, and for a tag that has
    /// moved.
    Usual,
    /// The one that `rev` names, whatever is locked.
    Latest,
    Locked,
}

/// What became of one package.
#[derive(Default)]
pub struct Pulled {
    pub name: String,
    pub before: Option<Locked>,
    pub after: Option<Locked>,
    /// The copy was not as `katalog.lock` has it.
    pub was_damaged: bool,
    /// Its tag now names this commit, which was not taken.
    pub moved_to: Option<String>,
    /// The files that now hold what had been edited by hand.
    pub kept: Vec<ProjectPath>,
    /// What the package has, and the copy lacks.
    pub findings: Vec<Diagnostic>,
}

/// Pulls the package `only`, or all.
pub fn pull(
    project: &Project,
    only: Option<&str>,
    aim: Aim,
    announce: impl Fn(&str, &PackageSource),
) -> Result<(Change, Vec<Pulled>), Error> {
    let (files, (mut lock, names)) = (&project.files, chosen(project, only)?);
    let (mut edits, mut all) = (Vec::new(), Vec::new());
    for name in names {
        let folder = Package::folder(&name);
        let before = lock.packages.remove(&name);
        let was_damaged = before
            .as_ref()
            .is_some_and(|it| !packages::edits(&files.within(&folder), it).is_empty());
        let mut pulled = Pulled {
            name,
            before,
            was_damaged,
            ..Pulled::default()
        };
        let contents = match project.catalog.settings.packages.get(&pulled.name) {
            None if aim == Aim::Locked => return Err(not_locked(&pulled.name)),
            None => Contents::new(),
            Some(source) => {
                announce(&pulled.name, &source.value);
                fetch(&mut pulled, &source.value, aim, project)?
            }
        };
        pulled.kept = replace(files, &folder, pulled.before.as_ref(), contents, &mut edits)?;
        lock.packages
            .extend(pulled.after.clone().map(|it| (pulled.name.clone(), it)));
        all.push(pulled);
    }
    if aim != Aim::Locked {
        lock.schema = Lock::SCHEMA;
        let text = (!lock.packages.is_empty()).then(|| Content {
            bytes: pretty_json(&lock),
            is_executable: false,
        });
        edits.push((Lock::FILE.into(), text));
    }
    Ok((Change::of(files, edits)?, all))
}

/// For the package `only`, or for each, how it is behind its repository, if it is.
pub fn behind(
    project: &Project,
    only: Option<&str>,
) -> Result<Vec<(String, Option<String>)>, Error> {
    let (lock, names) = chosen(project, only)?;
    let how = |name: &String| {
        let source = project
            .catalog
            .settings
            .packages
            .get(name)
            .map(|it| &it.value);
        let Some((source, locked)) = source
            .zip(lock.packages.get(name))
            .filter(|(source, locked)| locked.source == **source)
        else {
            return Ok(Some(
                "katalog.lock does not have it as katalog.yaml does".to_owned(),
            ));
        };
        let (remote, rev) = (remote(source, project), revision(source));
        let fetched = remote.fetch(rev).map_err(unreachable(name))?;
        if fetched.commit != locked.commit {
            let what = if fetched.is_tag {
                format!("the tag `{rev}` has moved to")
            } else {
                format!("`{rev}` is at")
            };
            return Ok(Some(format!(
                "it is at {}, and {what} {}",
                short(&locked.commit),
                short(&fetched.commit)
            )));
        }
        let later = fetched
            .is_tag
            .then(|| remote.tag_after(rev))
            .transpose()
            .map_err(unreachable(name))?;
        Ok(later
            .flatten()
            .map(|tag| format!("it is at `{rev}`, and there is `{tag}`")))
    };
    names
        .into_iter()
        .map(|name| how(&name).map(|how| (name, how)))
        .collect()
}

/// The files and skills that `pulled` has brought for the first time, and that no agent gets.
pub fn unbound<'a>(catalog: &'a Catalog, pulled: &Pulled) -> Vec<&'a str> {
    let folder = Package::folder(&pulled.name);
    let is_new = |path: &str| {
        path.strip_prefix(&folder)
            .zip(pulled.before.as_ref())
            .is_some_and(|(inside, before)| !before.files.contains_key(inside))
    };
    let agents = || catalog.agents.iter().chain(&catalog.package_agents);
    let new = catalog
        .documents_and_skills()
        .filter(|it| is_new(it.original.path()));
    new.filter(|it| !agents().any(|agent| catalog.carries(agent, it.original.path())))
        .map(|it| &*it.name)
        .collect()
}

/// The lock, and the names of the packages that are meant.
fn chosen(project: &Project, only: Option<&str>) -> Result<(Lock, BTreeSet<String>), Error> {
    let Project {
        files,
        catalog,
        diagnostics: found,
        ..
    } = project;
    // The other errors may be just what the pull mends.
    let in_settings = found
        .iter()
        .filter(|it| it.path().is_some_and(|path| &**path == Settings::FILE));
    Error::unless_clean(
        in_settings.filter(|it| it.kind == Kind::Input && it.code != Code::InvalidPackage),
    )?;
    let lock = match Lock::read(files) {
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
    let mut names = packages
        .keys()
        .chain(lock.packages.keys().filter(|it| name::portable(it) == **it))
        .cloned()
        .into_set();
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
    Ok((lock, names))
}

/// Gives the files of the package, and notes in `pulled` where they are from.
fn fetch(
    pulled: &mut Pulled,
    source: &PackageSource,
    aim: Aim,
    project: &Project,
) -> Result<Contents, Error> {
    let (name, remote) = (&*pulled.name, remote(source, project));
    let locked = pulled
        .before
        .as_ref()
        .filter(|it| it.source == *source && aim != Aim::Latest);
    if aim == Aim::Locked && locked.is_none() {
        return Err(not_locked(name));
    }
    let latest = (aim != Aim::Locked)
        .then(|| remote.fetch(revision(source)))
        .transpose()
        .map_err(unreachable(name))?;
    let moved = latest
        .as_ref()
        .filter(|it| it.is_tag && locked.is_some_and(|locked| locked.commit != it.commit));
    pulled.moved_to = moved.map(|it| it.commit.clone());
    let locked =
        locked.filter(|_| latest.is_none() || pulled.was_damaged || pulled.moved_to.is_some());
    let commit = locked
        .map(|it| &*it.commit)
        .filter(|it| it.bytes().all(|digit| digit.is_ascii_hexdigit()));
    let fetched = match (latest, commit) {
        (Some(latest), commit) if commit.is_none_or(|it| it == latest.commit) => latest,
        (_, commit) => remote
            .fetch(commit.ok_or_else(|| not_locked(name))?)
            .map_err(|error| {
                Error::refused(
                    format!("cannot restore the locked commit of `{name}`: {error}"),
                    "to take what its `rev` names now, run `katalog pull --force`",
                )
            })?,
    };
    let Selected {
        mut contents,
        settings,
        findings,
    } = selection::select(name, source, &fetched, |agent| {
        locked.is_some_and(|it| it.files.contains_key(&*agent.path))
            || names_agent(&project.catalog, &format!("{name}/{}", agent.id))
    })?;
    // An older katalog has copied less of the same commit.
    contents.retain(|path, _| locked.is_none_or(|it| it.files.contains_key(&**path)));
    let after = Locked {
        source: source.clone(),
        commit: fetched.commit,
        languages: settings.languages.clone(),
        translation_layout: settings.translation_layout,
        files: contents
            .iter()
            .map(|(path, it)| (path.to_string(), files::hash(&it.bytes)))
            .into_map(),
    };
    if locked.is_some_and(|it| it.files != after.files) {
        let differs = Diagnostic::new(
            Code::InvalidPackage,
            format!("the locked commit of `{name}` does not give the files that are recorded here"),
        );
        return Err(differs
            .at(Location::file(Lock::FILE))
            .hint("restore this file with git, or run `katalog pull --force`")
            .into());
    }
    (pulled.after, pulled.findings) = (Some(after), findings);
    Ok(contents)
}

fn remote<'a>(source: &PackageSource, project: &'a Project) -> Remote<'a> {
    Remote::new(&source.git, project.files.root().unwrap_or(Path::new(".")))
}

/// Whether a manifest extends the agent `id`, or has it as a subagent.
fn names_agent(catalog: &Catalog, id: &str) -> bool {
    let bases = catalog
        .agents
        .iter()
        .filter_map(|it| it.settings.get("extends")?.as_str());
    let subagents = catalog
        .agents
        .iter()
        .flat_map(|it| &it.subagents)
        .map(|it| &*it.value);
    bases
        .chain(subagents)
        .any(|raw| name::fold(raw.trim()) == name::fold(id))
}

fn revision(source: &PackageSource) -> &str {
    source.rev.as_deref().unwrap_or("HEAD")
}

fn unreachable(name: &str) -> impl Fn(git::Error) -> Error {
    move |error| {
        Error::refused(
            format!("cannot pull `{name}`: {error}"),
            "check its `git` and `rev` in katalog.yaml, and that `git fetch` can reach it",
        )
    }
}

fn not_locked(name: &str) -> Error {
    Error::refused(
        format!("katalog.lock does not have `{name}` as katalog.yaml does"),
        "run `katalog pull` without `--locked`",
    )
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
        let content = files.content_if_any(&file.path.within(folder))?;
        let content = content.ok_or_else(|| files::changed_meanwhile(&file.path.within(folder)))?;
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
