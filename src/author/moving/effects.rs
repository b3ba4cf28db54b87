//! What a move does besides moving: it changes names, and may change who gets or sees a file.

use foldhash::{HashMap, HashSet};

use super::moves::Moves;
use crate::catalog::{Access, Agent, AgentOrigin, Catalog};
use crate::diagnostic::Code;
use crate::error::Error;
use crate::files::{Files, Walk};
use crate::name::ProjectPath;
use crate::order::{IntoMap, IntoSet};
use crate::project::Project;
use crate::release::{self, Renamed};

/// The new names, as the catalogue `moved` has them.
pub(super) fn names(before: &Catalog, moved: &Catalog, moves: &Moves) -> Result<Renamed, Error> {
    let read = access_by_path(moved);
    let is_lost = |path: &&ProjectPath| {
        !read.contains_key(&moves.of(path))
            && !before.attachments.contains_key(*path)
            && !before.images.contains_key(*path)
            && !before.docs_parts.contains_key(*path)
    };
    if let Some(lost) = access_by_path(before)
        .into_keys()
        .filter(|path| moves.holds(path))
        .filter(is_lost)
        .min()
    {
        let hint = "keep it in one of the project's folders, under a name that `.gitignore` and `.katalogignore` do not list";
        return Err(Error::refused(
            format!("katalog would not read `{}`", moves.of(lost)),
            hint,
        ));
    }
    let renamed = |named: fn(&Catalog) -> HashMap<&ProjectPath, &String>| {
        let now = named(moved);
        let names = named(before)
            .into_iter()
            .filter_map(|(path, old)| Some((old.clone(), (*now.get(&moves.of(path))?).clone())));
        names.filter(|(old, new)| old != new).into_map()
    };
    Ok(Renamed {
        agents: renamed(|catalog| catalog.agents.iter().map(|it| (&it.path, &it.id)).collect()),
        files: renamed(|catalog| {
            catalog
                .files
                .iter()
                .map(|it| (it.original.path(), &it.name))
                .collect()
        }),
        skills: renamed(|catalog| {
            catalog
                .skills
                .iter()
                .map(|it| (it.original.path(), &it.name))
                .collect()
        }),
        paths: moves
            .files
            .iter()
            .map(|(old, new)| (old.to_string(), new.to_string()))
            .into_map(),
    })
}

/// A restriction may be a folder's, and an ignore file goes by a file's place too.
pub(super) fn require_nothing_revealed(
    before: &Project,
    (files, after): (&Files, &Catalog),
    moves: &Moves,
    otherwise: &str,
) -> Result<(), Error> {
    let now = access_by_path(after);
    let is_opened = |(path, access): &(&ProjectPath, &Access)| {
        now.get(&moves.of(path))
            .is_some_and(|now| !now.is_within(access))
    };
    let mut opened = access_by_path(&before.catalog)
        .into_map()
        .into_iter()
        .filter(is_opened);
    // A file that no page may include is not in the catalogue.
    let is_withheld = |path| {
        before
            .diagnostics
            .iter()
            .any(|it| it.code == Code::RestrictedLink && it.details.paths.contains(path))
    };
    let included = || {
        moves
            .files
            .iter()
            .find(|(old, new)| is_withheld(old) && after.docs_parts.contains_key(*new))
    };
    if let Some(path) = opened.next().map(|it| it.0).or_else(|| Some(included()?.0)) {
        return Err(Error::refused(
            format!("more people could see `{path}` afterwards, as it would lose its restriction"),
            format!("give it a `visibility` and an `owner` of its own first, or {otherwise}"),
        ));
    }
    let mut known = HashSet::from_iter(unignored(&before.files).map(|path| moves.of(&path)));
    // A single file is named, and so is meant.
    known.extend(
        moves
            .files
            .values()
            .filter(|_| moves.folders.is_empty())
            .cloned(),
    );
    match unignored(files).find(|path| !known.contains(path)) {
        Some(path) => Err(Error::refused(
            format!("`{path}` would no longer be ignored"),
            format!("list it in `.gitignore` or `.katalogignore` first, or {otherwise}"),
        )),
        None => Ok(()),
    }
}

/// The paths of all files but releases that the project's ignore files leave in.
pub(super) fn unignored(files: &Files) -> impl Iterator<Item = ProjectPath> {
    const ALL: Walk = Walk {
        is_wanted: |path| path.file_name() != ".git" && &**path != release::FOLDER,
        is_reported: |_| false,
        most: usize::MAX,
    };
    let found = files.walk(&ALL, &mut Vec::new());
    found.into_iter().map(|file| file.path)
}

/// Neither a pattern nor a shell command can follow a file.
pub(super) fn require_same_agents(
    before: &Catalog,
    after: &Catalog,
    moves: &Moves,
) -> Result<(), Error> {
    for (agent, eval) in before
        .agents
        .iter()
        .flat_map(|it| std::iter::repeat(it).zip(&it.evals))
    {
        let words = eval
            .command()
            .unwrap_or_default()
            .split(|letter: char| letter.is_whitespace() || "\"'=;".contains(letter));
        let mut paths = words.map(|word| ProjectPath::from(word.trim_start_matches("./")));
        if let Some(path) = paths.find(|path| moves.files.contains_key(path)) {
            return Err(Error::refused(
                format!("the eval `{}` of `{}` runs `{path}`", eval.name, agent.id),
                format!(
                    "write its new path in {} first, or pass `--force`",
                    agent.path
                ),
            ));
        }
    }
    let agents: HashMap<_, _> = after.agents.iter().map(|it| (&it.path, it)).collect();
    for (old, new) in before
        .agents
        .iter()
        .filter(|it| it.origin == AgentOrigin::Manifest)
        .filter_map(|old| Some((old, *agents.get(&moves.of(&old.path))?)))
    {
        for (old, new) in old.with_overrides().zip(new.with_overrides()) {
            let delivered =
                |catalog: &Catalog, agent: &Agent, place: &dyn Fn(&ProjectPath) -> ProjectPath| {
                    agent
                        .delivered()
                        .map(|it| (place(catalog.file(it.file).original.path()), it.mode))
                        .into_set()
                };
            let (had, has) = (
                delivered(before, old, &|path| moves.of(path)),
                delivered(after, new, &ProjectPath::clone),
            );
            let (what, path) = match (had.difference(&has).next(), has.difference(&had).next()) {
                (Some((lost, _)), Some((gained, _))) if lost == gained => {
                    ("get in another mode", lost)
                }
                (Some((lost, _)), _) => ("no longer get", lost),
                (None, Some((gained, _))) => ("now get", gained),
                (None, None) => continue,
            };
            return Err(Error::refused(
                format!(
                    "`{}` would {what} `{path}`, through a pattern or a folder's settings",
                    old.id
                ),
                format!(
                    "give the file its own entry under `context` in {}, or pass `--force` if that is what you want",
                    old.path
                ),
            ));
        }
    }
    Ok(())
}

fn access_by_path(catalog: &Catalog) -> HashMap<&ProjectPath, &Access> {
    let images = catalog.images.iter().map(|(path, it)| (path, &it.access));
    catalog
        .inputs()
        .map(|it| (&it.source.path, it.access))
        .chain(images)
        .collect()
}
