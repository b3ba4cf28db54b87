//! `katalog init`.

use std::path::{Path, PathBuf};

use super::{Failure, Folder, console};
use crate::author;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The project's folder, which is made if it is missing [default: the current one]
    folder: Option<PathBuf>,
    /// Also write a pipeline for this host. In a project that exists, write only that
    #[arg(long, value_enum, value_name = "HOST")]
    ci: Option<author::Host>,
}

pub(super) fn run(args: Args, folder: Folder) -> Result<(), Failure> {
    let folder = folder.at(args.folder);
    let root = folder.named().unwrap_or(Path::new("."));
    let is_project = || {
        root.canonicalize()
            .is_ok_and(|root| crate::load::is_project(&crate::files::Files::on_disk(&root)))
    };
    if args.ci.is_none() || !is_project() {
        start(&folder)?;
    }
    if let Some(host) = args.ci {
        let (path, has_new_environments) = author::add_pipeline(root, host)?;
        if has_new_environments {
            console::status(
                "Added",
                "the environments `staging` and `production` to katalog.yaml",
            );
        }
        console::status(
            "Created",
            format!("{path}; its first lines list the variables to set"),
        );
    }
    Ok(())
}

fn start(folder: &Folder) -> Result<(), Failure> {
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
