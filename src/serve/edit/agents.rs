//! Changes which files an agent gets, and adds, renames and deletes items.

use super::desk::{Desk, Refusal, said};
use super::protocol::Outcome;
use crate::author::{self, NewFile};
use crate::catalog::layout::InputFolder;
use crate::catalog::{FileId, Mode};
use crate::error::Error;
use crate::files::Change;
use crate::name::{self, ProjectPath};
use crate::project::Project;
use crate::site::editor::Notice;

pub fn bind(
    desk: &Desk<'_>,
    file: &str,
    agent: &str,
    mode: Option<Mode>,
) -> Result<Outcome, Refusal> {
    let workspace = desk.workspace()?;
    let project = workspace.project();
    let (id, own) = (
        visible_file(desk, project, file)?,
        desk.agent(project, agent)?,
    );
    if !own.may_see(&project.catalog.file(id).access) {
        return Err(said("not-granted"));
    }
    let (change, bound) = desk.told(author::bind(project, file, agent, mode))?;
    let key = if bound.overridden.is_empty() {
        "saved"
    } else {
        "saved-but-overridden"
    };
    Ok(desk.done(key, desk.commit(workspace, change)?, |_| None))
}

pub fn swap(desk: &Desk<'_>, agent: &str, [one, other]: [&str; 2]) -> Result<Outcome, Refusal> {
    edit_agent(desk, agent, |project| {
        let files = [
            visible_file(desk, project, one)?,
            visible_file(desk, project, other)?,
        ];
        desk.told(author::swap(project, agent, files))
    })
}

pub fn set_read_tool(desk: &Desk<'_>, agent: &str, is_on: bool) -> Result<Outcome, Refusal> {
    edit_agent(desk, agent, |project| {
        desk.told(author::set_read_tool(project, agent, is_on))
    })
}

/// The file belongs to the owner of `agent`, and the page goes on to its editor.
pub fn add_file(desk: &Desk<'_>, name: String, agent: Option<&str>) -> Result<Outcome, Refusal> {
    let mut workspace = desk.workspace()?;
    let project = workspace.project();
    let owner = agent
        .map(|id| desk.agent(project, id))
        .transpose()?
        .and_then(|it| it.access.owner.clone());
    let language = project.catalog.settings.source_language().clone();
    let new = NewFile {
        name,
        description: None,
        owner,
    };
    let (mut change, path) =
        author::add_file(project, &new).map_err(|it| with_key(desk, it, "bad-name"))?;
    if let Some(agent) = agent {
        workspace.stage(change);
        (change, _) = desk.told(author::bind(workspace.project(), &path, agent, None))?;
    }
    desk.commit(workspace, change)?;
    Ok(desk.done("created", Vec::new(), |site| {
        Some(site.editor_href(&path, &language))
    }))
}

/// `name` is a name as the item's page shows it, without its top folder and its extension.
pub fn rename(desk: &Desk<'_>, path: &str, name: &str) -> Result<Outcome, Refusal> {
    let workspace = desk.workspace()?;
    let (project, name) = (workspace.project(), name::normalize(name.trim()));
    let (old, old_name) = visible_item(desk, project, path)?;
    let is_skill = InputFolder::Skills.holds(old);
    let new = match old.below_top().rfind(&format!("{old_name}.")) {
        _ if name.is_empty() => return Err(said("bad-name")),
        Some(at) if !is_skill => format!(
            "{}/{}{name}.{}",
            old.top(),
            &old.below_top()[..at],
            old.extension()
        ),
        _ => format!("{}/{name}", old.top()),
    };
    let (change, new) = author::rename(project, old, &new, false)
        .map_err(|it| with_key(desk, it, "not-renamed"))?;
    let new = if is_skill && new.file_name() != old.file_name() {
        new.join(old.file_name())
    } else {
        new
    };
    let findings = desk.commit(workspace, change)?;
    desk.editor.store.follow(path, &new)?;
    Ok(desk.done("renamed", findings, |site| Some(site.href(&new))))
}

pub fn delete(desk: &Desk<'_>, path: &str) -> Result<Outcome, Refusal> {
    let workspace = desk.workspace()?;
    let (old, _) = visible_item(desk, workspace.project(), path)?;
    let change =
        author::remove(workspace.project(), old).map_err(|it| with_key(desk, it, "not-deleted"))?;
    Ok(
        desk.done("deleted", desk.commit(workspace, change)?, |site| {
            Some(site.href(path))
        }),
    )
}

fn edit_agent(
    desk: &Desk<'_>,
    agent: &str,
    edit: impl FnOnce(&Project) -> Result<Change, Refusal>,
) -> Result<Outcome, Refusal> {
    let workspace = desk.workspace()?;
    desk.agent(workspace.project(), agent)?;
    let change = edit(workspace.project())?;
    Ok(desk.done("saved", desk.commit(workspace, change)?, |_| None))
}

fn visible_file(desk: &Desk<'_>, project: &Project, name: &str) -> Result<FileId, Refusal> {
    let found = project.catalog.file_named(name);
    found
        .filter(|id| {
            project
                .catalog
                .file(*id)
                .access
                .allows(&desk.editor.audience)
        })
        .ok_or(said("gone"))
}

/// The path and the name of the agent or the document whose main file is at `path`.
fn visible_item<'p>(
    desk: &Desk<'_>,
    project: &'p Project,
    path: &str,
) -> Result<(&'p ProjectPath, &'p str), Refusal> {
    match project.catalog.agents.iter().find(|it| *it.path == *path) {
        Some(agent) => desk.agent(project, &agent.id).map(|it| (&it.path, &*it.id)),
        None => desk
            .document(project, path)
            .map(|it| (it.original.path(), &*it.name)),
    }
}

fn with_key(desk: &Desk<'_>, error: Error, key: &'static str) -> Refusal {
    Notice {
        key,
        ..desk.refusal(error, desk.project)
    }
}
