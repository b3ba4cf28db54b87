//! The end of every command that edits the project.

use std::path::Path;

use tempfile::TempDir;

use super::{Failure, console};
use crate::author::Workspace;
use crate::diagnostic::Kind;
use crate::files::Change;
use crate::project::{Options, Project};
use crate::text::numbers::counted;

#[derive(Debug, Clone, Copy, clap::Args)]
pub(super) struct Saving {
    /// Print the change as a diff, and write nothing
    #[arg(long)]
    pub dry_run: bool,
}

impl Saving {
    /// Writes `change` with all that was staged before, and then has `announce` say so.
    pub fn save(
        self,
        workspace: Workspace,
        change: Change,
        announce: impl FnOnce(),
    ) -> Result<(), Failure> {
        self.save_despite(workspace, change, &[], |_| {
            announce();
            Ok(())
        })
    }

    /// The same for a change that may bring errors of the kinds `tolerated`. `announce` is given
    /// the project as it is afterwards.
    pub fn save_despite(
        self,
        mut workspace: Workspace,
        change: Change,
        tolerated: &[Kind],
        announce: impl FnOnce(&Project) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        workspace.stage(change);
        let commit = workspace.check(tolerated)?;
        if self.dry_run {
            console::data(commit.change.patch())?;
            console::status(
                "Would change",
                format!(
                    "{}; nothing was written",
                    counted(commit.change.steps().count(), "file")
                ),
            );
        } else {
            commit.write()?;
            announce(commit.project())?;
        }
        console::report(&commit.findings)
    }

    /// Opens a folder that need not be a project, and makes it if it is missing. For a dry run, an
    /// empty one then stands in.
    pub fn start_in(
        self,
        folder: &Path,
        options: Options,
    ) -> Result<(Workspace, Option<TempDir>), Failure> {
        let stand_in = (self.dry_run && !folder.exists())
            .then(TempDir::new)
            .transpose()?;
        let folder = stand_in.as_ref().map_or(folder, TempDir::path);
        let root = std::fs::create_dir_all(folder).and_then(|()| dunce::canonicalize(folder));
        let root = root.map_err(|error| {
            Failure::usage(format!("cannot change `{}`: {error}", folder.display()), "")
        })?;
        Ok((Workspace::in_any_folder(&root, options)?, stand_in))
    }
}
