//! Deletes something, with the entries that name it in manifests and in `nav`.

use std::collections::BTreeMap;

use super::effects;
use super::moves::Moves;
use crate::author::yaml_edit::Yaml;
use crate::catalog::layout::is_left_behind;
use crate::catalog::{Form, Reference};
use crate::diagnostic::{Code, Location};
use crate::error::Error;
use crate::files::{Change, Files, git};
use crate::name::{ProjectPath, shell_word};
use crate::order::IntoSet;
use crate::project::Project;
use crate::text::edit::Edit;
use crate::text::numbers::listed;
use crate::text::source::Source;

pub fn remove(project: &Project, path: &ProjectPath) -> Result<Change, Error> {
    let (files, gone) = (&project.files, Moves::in_place(project, path)?);
    require_unreleased(project, &gone)?;
    require_restorable(files, &gone)?;
    let removal = Change::of(
        files,
        gone.files.keys().map(|path| (path.clone(), None::<String>)),
    )?;
    let rest = files.with(&removal);
    let (after, found) = crate::load::load(&rest);
    effects::require_nothing_revealed(project, (&rest, &after), &gone, "delete the file yourself")?;
    // A pattern goes once it has nothing left to match.
    let empty = |found: &[crate::diagnostic::Diagnostic]| {
        Vec::from_iter(
            found
                .iter()
                .filter(|it| it.code == Code::EmptyPattern)
                .flat_map(|it| it.locations().cloned()),
        )
    };
    let (was_empty, is_empty) = (empty(&project.diagnostics), empty(&found));
    let is_due = |it: &Reference<'_>| match it.form {
        Form::Link(_) | Form::Proposal | Form::Export | Form::Base => false,
        Form::Pattern => {
            [&was_empty, &is_empty]
                .map(|all| all.contains(&Location::span(it.source, it.span.clone())))
                == [false, true]
        }
        _ => gone.holds(&it.target),
    };
    let mut edited = BTreeMap::<_, (&Source, Source)>::new();
    // The last goes first, so that the places of the others hold.
    for reference in project
        .catalog
        .references()
        .into_iter()
        .rev()
        .filter(|it| !gone.holds(&it.source.path))
        .filter(is_due)
    {
        let Reference { source, span, .. } = reference;
        let (_, now) = edited
            .entry(&source.path)
            .or_insert_with(|| (source, source.clone()));
        let edit = Yaml::parse(now, 0..now.text.len())
            .and_then(|yaml| yaml.remove(&span))
            .ok_or_else(|| {
                let message = format!(
                    "`{}` is written in a way that katalog cannot edit safely",
                    source.path
                );
                Error::refused(
                    message,
                    format!("take `{}` out of it yourself", &source.text[span]),
                )
            })?;
        *now = edit.preview(now);
    }
    let mut change = Change::default();
    for (source, new) in edited.into_values() {
        change.edit(
            files,
            source,
            vec![Edit::between(source, 0..source.text.len(), &new.text)],
        )?;
    }
    Ok(change.then(removal))
}

/// A folder may hold more than its page shows, such as a person's own notes.
fn require_restorable(files: &Files, gone: &Moves) -> Result<(), Error> {
    let is_unread = |path: &&ProjectPath| {
        !files.has_read(path) && !is_left_behind(path) && path.file_name() != ".DS_Store"
    };
    let mut unread = gone.files.keys().filter(is_unread).into_set();
    if gone.folders.is_empty() || unread.is_empty() {
        return Ok(());
    }
    if let Some(committed) = files.root().and_then(|root| git::unmodified(root).ok()) {
        unread.retain(|path| !committed.contains(*path));
    }
    unread.first().map_or(Ok(()), |path| {
        Err(Error::refused(
            format!("katalog does not read `{path}`, and git could not restore it"),
            "move or delete that file yourself first",
        ))
    })
}

/// A text is retired as a database column is: unbind, promote, and only then delete.
fn require_unreleased(project: &Project, gone: &Moves) -> Result<(), Error> {
    for (environment, released) in project.releases.iter() {
        let held = released.agents.values().filter_map(|it| {
            Some((
                it,
                it.source_paths(&project.catalog)
                    .into_iter()
                    .find(|path| gone.holds(path))?,
            ))
        });
        let held = Vec::from_iter(held);
        let Some((first, path)) = held.first() else {
            continue;
        };
        let ids = || held.iter().map(|(it, _)| &it.source);
        let words = Vec::from_iter(ids().map(|id| shell_word(id))).join(" ");
        let hint = if project
            .catalog
            .agent(&first.source)
            .is_some_and(|it| it.path == *path)
        {
            format!("run `katalog withdraw {words} --from {environment}` first")
        } else {
            format!(
                "take it out of the manifests, run `katalog promote {words} --to {environment}`, and then delete it"
            )
        };
        return Err(Error::refused(
            format!(
                "`{environment}` ships `{path}` in the release of {}",
                listed(ids().map(|id| format!("`{id}`")))
            ),
            hint,
        ));
    }
    Ok(())
}
