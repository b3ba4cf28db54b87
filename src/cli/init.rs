//! `katalog init`.

use std::path::{Path, PathBuf};

use super::{Failure, Folder, console};
use crate::author;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The project's folder, which is made if it is missing [default: the current one]
    folder: Option<PathBuf>,
}

pub(super) fn run(args: Args, folder: Folder) -> Result<(), Failure> {
    let folder = folder.at(args.folder);
    let started = author::init(folder.named().unwrap_or(Path::new(".")))?;
    let shown = folder.named().unwrap_or(Path::new(""));
    for path in started.written {
        console::status("Created", shown.join(path).display());
    }
    for path in started.kept {
        let advice = if path == ".gitignore" {
            "; have it list `/dist/`"
        } else {
            ""
        };
        console::status(
            "Kept",
            format!("your {}{advice}", shown.join(path).display()),
        );
    }
    let place = folder
        .named()
        .map(|folder| format!(" in {}", folder.display()));
    console::message(format!(
        "Next{}: `katalog serve` shows the site, and `katalog bundle assistant` the prompt.",
        place.unwrap_or_default()
    ));
    Ok(())
}
