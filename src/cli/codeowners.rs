//! `katalog codeowners`.

use super::{Failure, Folder, Saving, console};
use crate::codeowners::CodeOwners;
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::error::Error;
use crate::project::{Agents, Options};
use crate::text::numbers::counted;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Fail if CODEOWNERS is out of date; write nothing
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    saving: Saving,
}

pub(super) fn run(args: Args, folder: Folder) -> Result<(), Failure> {
    let workspace = folder.edit(Options::for_errors(Agents::None))?;
    let project = workspace.project();
    Error::unless_clean(project.diagnostics.iter().filter(|_| !project.is_readable))?;
    let CodeOwners {
        path,
        rules,
        change,
    } = CodeOwners::of(&project.catalog, &project.files)
        .map_err(|why| Failure::usage(why.message, why.hint.unwrap_or_default()))?;
    let (verb, contents) = (
        if change.is_empty() {
            "Unchanged"
        } else {
            "Wrote"
        },
        format!("{path} with {}", counted(rules, "rule")),
    );
    if args.check && !change.is_empty() {
        let outdated = Diagnostic::new(
            Code::InvalidExport,
            "this is not what the files' owners give",
        );
        return console::errors(&[outdated
            .at(Location::file(path))
            .hint("run `katalog codeowners`")]);
    }
    args.saving
        .save(workspace, change, || console::status(verb, contents))
}
