//! `katalog init`.

use std::path::{Path, PathBuf};

use super::{Failure, Project, console};
use crate::author;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The project's folder, which is made if it is missing [default: the current one]
    folder: Option<PathBuf>,
}

pub(super) fn run(args: Args, project: Project) -> Result<(), Failure> {
    let project = project.at(args.folder);
    let started = author::init(project.named().unwrap_or(Path::new(".")))?;
    let folder = project.named().unwrap_or(Path::new(""));
    for path in started.written {
        console::status("Created", folder.join(path).display());
    }
    for path in started.kept {
        let advice = if path == ".gitignore" {
            "; have it list `/dist/`"
        } else {
            ""
        };
        console::status(
            "Kept",
            format!("your {}{advice}", folder.join(path).display()),
        );
    }
    let place = project
        .named()
        .map(|folder| format!(" in {}", folder.display()));
    console::message(format!(
        "Next{}: `katalog serve` shows the site, and `katalog bundle assistant` the prompt.",
        place.unwrap_or_default()
    ));
    Ok(())
}
