//! `katalog pull`.

use super::{Failure, Folder, Saving, console};
use crate::author::{self, Pulled, Workspace};
use crate::catalog::Package;
use crate::diagnostic::Kind;
use crate::files::git::short;
use crate::project::{Agents, Options};
use crate::text::numbers::counted;
use strum::VariantArray;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// One of the `packages` in katalog.yaml [default: all]
    name: Option<String>,
    /// Pull even if the project then has errors, as when a package has dropped a file that an
    /// agent binds
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    saving: Saving,
}

pub(super) fn run(args: Args, folder: Folder) -> Result<(), Failure> {
    let workspace = Workspace::in_any_folder(&folder.root()?, Options::for_errors(Agents::All))?;
    let (change, pulled) =
        author::pull(workspace.project(), args.name.as_deref(), |name, source| {
            console::status(
                "Fetching",
                format!(
                    "`{name}` from {}",
                    crate::text::credentials::mask(&source.git)
                ),
            );
        })?;
    // A release that holds what a package has taken back must stop shipping, so that is no reason
    // to refuse.
    let tolerated = if args.force {
        Kind::VARIANTS
    } else {
        &[Kind::Release]
    };
    let saved = args.saving.save_despite(workspace, change, tolerated, |_| {
        announce(pulled);
        Ok(())
    });
    saved.map_err(|failure| {
        failure.or_forced("change the manifests first, or pass `--force` and mend them afterwards")
    })
}

fn announce(pulled: Vec<Pulled>) {
    for Pulled {
        name,
        before,
        after,
        kept,
    } in pulled
    {
        match after {
            None => console::status("Removed", format!("`{name}`")),
            Some(after) if Some(&after) == before.as_ref() => console::status(
                "Current",
                format!("`{name}` is at {}", short(&after.commit)),
            ),
            Some(after) => {
                let (files, folder) = (counted(after.files.len(), "file"), Package::folder(&name));
                console::status(
                    "Pulled",
                    format!(
                        "`{name}` at {}, {files}; commit {folder} and katalog.lock",
                        short(&after.commit)
                    ),
                );
            }
        }
        for path in kept {
            console::warning(
                &format!("a file was edited by hand, and that version is now `{path}`"),
                "make the change in the package's own repository, then delete this copy",
            );
        }
    }
}
