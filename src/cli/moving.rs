//! `katalog mv` and `katalog rm`.

use std::path::PathBuf;

use super::{Failure, Folder, Saving, console};
use crate::author::{self, Workspace};
use crate::files::{Change, Step};
use crate::name::ProjectPath;
use crate::project::Options;
use crate::release;
use crate::text::numbers::counted;

#[derive(Debug, clap::Args)]
pub(super) struct MoveArgs {
    /// The path of a context file, agent, skill, docs page, file of tools, image or folder
    old: PathBuf,
    /// Its new path, or the folder to move it into
    new: PathBuf,
    /// Move it even if an agent then gets other files, or more people may see it
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    saving: Saving,
}

#[derive(Debug, clap::Args)]
pub(super) struct RemoveArgs {
    /// The path of a context file, translation, agent, skill, docs page, file of tools, image or
    /// folder
    path: PathBuf,
    #[command(flatten)]
    saving: Saving,
}

pub(super) fn rename(args: MoveArgs, folder: Folder) -> Result<(), Failure> {
    let (old, new) = (
        folder.path_of(&args.old)?.trim_end_matches('/').into(),
        folder.path_of(&args.new)?,
    );
    let workspace = folder.edit(Options::default())?;
    let (change, new) = author::rename(workspace.project(), &old, &new, args.force)?;
    save(
        args.saving,
        workspace,
        change,
        ("Moved", format!("{old} to {new}")),
    )
}

pub(super) fn remove(args: RemoveArgs, folder: Folder) -> Result<(), Failure> {
    let path = folder.path_of(&args.path)?.trim_end_matches('/').into();
    let workspace = folder.edit(Options::default())?;
    let change = author::remove(workspace.project(), &path)?;
    save(
        args.saving,
        workspace,
        change,
        ("Removed", path.to_string()),
    )
}

fn save(
    saving: Saving,
    mut workspace: Workspace,
    change: Change,
    (verb, what): (&str, String),
) -> Result<(), Failure> {
    let is_gone = |(path, step): &(&ProjectPath, &Step)| {
        step.before.is_some() && step.after.is_none() && path.top() != release::FOLDER
    };
    let others = change.steps().filter(is_gone).count().saturating_sub(1);
    workspace.stage(change);
    workspace.renew_generated()?;
    let steps = || workspace.staged().steps();
    let companions = if others > 0 {
        format!(", with {}", counted(others, "more file"))
    } else {
        String::new()
    };
    let edited = Vec::from_iter(
        steps()
            .filter(|(_, step)| step.before.is_some() && step.after.is_some())
            .map(|(path, _)| path.clone()),
    );
    saving.save(workspace, Change::default(), || {
        console::status(verb, what + &companions);
        edited
            .iter()
            .for_each(|path| console::status("Updated", path));
    })
}
