//! `katalog pull`.

use super::{Failure, Folder, console};
use crate::author::{self, Pulled};
use crate::catalog::Package;
use crate::files::git::short;
use crate::text::numbers::counted;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// One of the `packages` in katalog.yaml [default: all]
    name: Option<String>,
}

pub(super) fn run(args: Args, folder: Folder) -> Result<(), Failure> {
    let pulled = author::pull(&folder.root()?, args.name.as_deref(), |name, source| {
        console::status(
            "Fetching",
            format!(
                "`{name}` from {}",
                crate::text::credentials::mask(&source.git)
            ),
        );
    })?;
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
    Ok(())
}
