//! `katalog init`.

use std::path::{Path, PathBuf};

use super::{Failure, Folder, Saving, console};
use crate::author::{self, Started};
use crate::files::Change;
use crate::load;
use crate::project::{Agents, Options};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The project's folder, which is made if it is missing [default: the current one]
    folder: Option<PathBuf>,
    /// Also write a pipeline for this host. In a project that exists, write only that
    #[arg(long, value_enum, value_name = "HOST")]
    ci: Option<author::Host>,
    #[command(flatten)]
    saving: Saving,
}

pub(super) fn run(args: Args, folder: Folder) -> Result<(), Failure> {
    let folder = folder.at(args.folder);
    let (mut workspace, _stand_in) = args.saving.start_in(
        folder.named().unwrap_or(Path::new(".")),
        Options::for_errors(Agents::All),
    )?;
    let (mut started, mut pipeline) = (None, None);
    if args.ci.is_none() || !load::is_project(&workspace.project().files) {
        let (change, files) = author::init(workspace.project())?;
        workspace.stage(change);
        started = Some(files);
    }
    if let Some(host) = args.ci {
        let (change, path, has_new_environments) = author::add_pipeline(workspace.project(), host)?;
        workspace.stage(change);
        pipeline = Some((path, has_new_environments));
    }
    args.saving.save(workspace, Change::default(), || {
        started
            .into_iter()
            .for_each(|started| announce(started, &folder));
        if let Some((path, has_new_environments)) = pipeline {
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
    })
}

fn announce(started: Started, folder: &Folder) {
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
    let next = if started.has_tools {
        "`katalog import tools` makes one source of the coding tools' files"
    } else {
        "`katalog serve` shows the site, and `katalog bundle assistant` the prompt"
    };
    console::message(format!("Next{}: {next}.", place.unwrap_or_default()));
}
