//! `katalog bind`.

use super::{Failure, Folder, Saving, console};
use crate::author::{self, Bound};
use crate::catalog::Mode;
use crate::project::{Agents, Options};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The context file's name
    file: String,
    /// The agent's id
    agent: String,
    /// How the file reaches the model [default: the file's own mode]
    #[arg(long, value_enum, ignore_case = true)]
    mode: Option<Mode>,
    #[command(flatten)]
    saving: Saving,
}

pub(super) fn run(args: Args, folder: Folder) -> Result<(), Failure> {
    let workspace = folder.edit(Options::of(Agents::Only(args.agent.clone())))?;
    let (change, bound) = author::bind(workspace.project(), &args.file, &args.agent, args.mode)?;
    args.saving.save(workspace, change, || announce(&bound))
}

pub(super) fn announce(
    Bound {
        file,
        agent,
        mode,
        is_new,
        overridden,
    }: &Bound,
) {
    if *is_new {
        console::status("Bound", format!("`{file}` to `{agent}` as {mode}"));
    } else {
        console::status(
            "Unchanged",
            format!("`{agent}` has `{file}` as {mode} already"),
        );
    }
    for (environment, mode) in overridden {
        console::warning(
            &format!("in `{environment}`, `{agent}` still has `{file}` as {mode}"),
            "change that under `environments` in its manifest",
        );
    }
}
