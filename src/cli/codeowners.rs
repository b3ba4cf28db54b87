//! `katalog codeowners`.

use super::{Failure, Folder, console};
use crate::author::Workspace;
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::text::numbers::counted;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// Fail if CODEOWNERS is out of date; write nothing
    #[arg(long)]
    check: bool,
}

pub(super) fn run(args: Args, folder: Folder) -> Result<(), Failure> {
    let file = Workspace::open(&folder.root()?)?.code_owners()?;
    let contents = format!("{} with {}", file.path, counted(file.rules, "rule"));
    if file.is_current() {
        console::status("Unchanged", contents);
    } else if args.check {
        let outdated = Diagnostic::new(
            Code::InvalidExport,
            "this is not what the files' owners give",
        );
        console::errors(&[outdated
            .at(Location::file(file.path))
            .hint("run `katalog codeowners`")])?;
    } else {
        file.save()?;
        console::status("Wrote", contents);
    }
    Ok(())
}
