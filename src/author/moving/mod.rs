//! Moves or deletes something together with all that belongs to it, and has every reference follow.

mod effects;
mod inclusions;
mod moves;
mod proposals;
mod removal;
mod spelling;

use std::collections::BTreeMap;

pub use removal::remove;

use moves::Moves;
use spelling::Speller;

use super::yaml_edit::Yaml;
use crate::catalog::{Catalog, TranslationStatus};
use crate::diagnostic::{self, errors};
use crate::error::Error;
use crate::files::{Change, Files};
use crate::load;
use crate::name::ProjectPath;
use crate::project::{Agents, Options, Project};
use crate::release::Renamed;
use crate::text::edit::Edit;
use crate::text::source::Source;
use crate::yaml::front_matter::{self, FrontMatter};

/// Gives the new path too. Unless it is `forced`, it refuses a move after which an agent would get
/// other files, or more people would see something.
pub fn rename(
    project: &Project,
    old: &ProjectPath,
    new: &str,
    is_forced: bool,
) -> Result<(Change, ProjectPath), Error> {
    let raw = ProjectPath::from(new.trim_end_matches('/'));
    if project.files.has(old) || !project.files.has(&raw) {
        let moves = Moves::new(project, old, new)?;
        return Ok((planned(project, &moves, is_forced)?, moves.of(old)));
    }
    // The files were moved by hand. They are put back in thought, so that their references can be
    // found.
    let undo = Moves::new(project, &raw, old)?.change(Change::default(), &project.files)?;
    let before = project.with_change(&undo, Options::for_errors(Agents::All));
    Ok((
        undo.then(planned(
            &before,
            &Moves::new(&before, old, &raw)?,
            is_forced,
        )?),
        raw,
    ))
}

fn planned(project: &Project, moves: &Moves, is_forced: bool) -> Result<Change, Error> {
    let Project {
        files,
        catalog,
        releases,
        ..
    } = project;
    let (moved, _) = load::load(&files.with(&moves.change(Change::default(), files)?));
    let renamed = effects::names(catalog, &moved, moves)?;
    let speller = Speller::new(catalog, &moved, moves);
    let mut edits = BTreeMap::<_, (&Source, Vec<_>)>::new();
    let references = catalog.references();
    let followed = references
        .iter()
        .filter_map(|it| Some((it.source, speller.edit(it)?)));
    let inclusions = inclusions::edits(catalog, files, moves);
    let included = inclusions
        .iter()
        .map(|(source, edit)| (&**source, edit.clone()));
    for (source, edit) in followed
        .chain(included)
        .chain(names_of_skills(catalog, &renamed))
    {
        edits
            .entry(&source.path)
            .or_insert((source, Vec::new()))
            .1
            .push(edit);
    }
    let mut change = Change::default();
    edits
        .into_values()
        .try_for_each(|(source, edits)| change.edit(files, source, edits))?;
    let mut change = moves
        .change(change, files)?
        .then(super::usage::following(files, &renamed)?);
    for released in releases.values() {
        if let Some(followed) = released.following(&renamed) {
            Error::unless_clean(project.diagnostics.iter().filter(|it| {
                !released.damaged.is_empty()
                    && it
                        .path()
                        .is_some_and(|path| path.starts_with(&*released.folder()))
            }))?;
            change = change.then(followed.change(files)?);
        }
    }
    let files = files.with(&change);
    let (after, mut found) = load::load(&files);
    crate::checks::set_levels(&after, &mut found);
    diagnostic::tidy(&mut found);
    // The commit refuses a move that brings an error, and that error is the better reason.
    if !is_forced && errors(&found).len() <= errors(&project.diagnostics).len() {
        effects::require_nothing_revealed(project, (&files, &after), moves, "pass `--force`")?;
        effects::require_same_agents(catalog, &after, moves)?;
    }
    let proposals = proposals::Follower {
        before: project,
        files_after: &files,
        after: &after,
        moves,
        speller: &speller,
    };
    let pins = pinned_again(catalog, &after, &files, moves)?;
    Ok(change.then(pins).then(proposals.change()?))
}

/// A skill's `name` has to be that of its folder.
fn names_of_skills<'a>(catalog: &'a Catalog, renamed: &Renamed) -> Vec<(&'a Source, Edit)> {
    let skills = catalog
        .skills
        .iter()
        .filter_map(|skill| Some((skill, renamed.skills.get(&skill.name)?)));
    let edits = skills.flat_map(|(skill, new)| {
        skill.texts().filter_map(move |text| {
            let FrontMatter::Closed { settings, .. } =
                front_matter::split(text.front_matter(), |_| true)
            else {
                return None;
            };
            let yaml = Yaml::parse(&text.source, settings)?;
            let (_, name) = yaml
                .get("name")
                .filter(|(_, name)| name.as_str() == Some(&skill.name))?;
            Some((
                &*text.source,
                spelling::scalar_edit(&text.source, &name.span, &skill.name, new),
            ))
        })
    });
    edits.collect()
}

/// A link that has followed changes its text, but not what that says. So the text's translations
/// stay current.
fn pinned_again(
    before: &Catalog,
    after: &Catalog,
    files: &Files,
    moves: &Moves,
) -> Result<Change, Error> {
    let now: foldhash::HashMap<_, _> = after
        .documents_and_skills()
        .map(|it| (it.original.path(), it))
        .collect();
    let mut change = Change::default();
    for (old, new) in before
        .documents_and_skills()
        .filter_map(|old| Some((old, *now.get(&moves.of(old.original.path()))?)))
    {
        let was_current = |text: &&std::sync::Arc<crate::catalog::Text>| {
            old.status_in(&text.language) == Some(TranslationStatus::Current)
        };
        for (text, pin) in new
            .translations
            .iter()
            .filter(|it| new.is_stale(it))
            .filter(was_current)
            .filter_map(|it| Some((it, it.pin.as_ref()?)))
        {
            let hash = if pin.value == old.source_sha() {
                new.source_sha()
            } else {
                new.whole_file_sha()
            };
            let source = text.sidecar.as_ref().unwrap_or(&text.source);
            change.edit(
                files,
                source,
                vec![spelling::scalar_edit(source, &pin.span, &pin.value, &hash)],
            )?;
        }
    }
    Ok(change)
}
