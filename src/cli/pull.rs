//! `katalog pull`.

use super::{Failure, Folder, Saving, console};
use crate::author::{self, Aim, Pulled, Workspace};
use crate::catalog::Package;
use crate::checks;
use crate::diagnostic::Kind;
use crate::files::git::short;
use crate::project::{Agents, Options, Project};
use crate::text::numbers::counted;
use strum::VariantArray;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// One of the `packages` in katalog.yaml [default: all]
    name: Option<String>,
    /// Restore the commits that katalog.lock has
    #[arg(long)]
    locked: bool,
    /// Say which packages are behind their repositories, and fail if one is; write nothing
    #[arg(long, conflicts_with_all = ["locked", "force", "dry_run"])]
    check: bool,
    /// Pull even if a tag has moved, or if the project then has errors, as when a package has
    /// dropped a file that an agent binds
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    saving: Saving,
}

pub(super) fn run(args: Args, folder: Folder) -> Result<(), Failure> {
    let workspace = Workspace::in_any_folder(&folder.root()?, Options::for_errors(Agents::All))?;
    if args.check {
        return check(workspace.project(), args.name.as_deref());
    }
    let aim = match (args.locked, args.force) {
        (true, _) => Aim::Locked,
        (_, true) => Aim::Latest,
        _ => Aim::Usual,
    };
    let (change, pulled) = author::pull(
        workspace.project(),
        args.name.as_deref(),
        aim,
        |name, source| {
            console::status(
                "Fetching",
                format!(
                    "`{name}` from {}",
                    crate::text::credentials::mask(&source.git)
                ),
            );
        },
    )?;
    // A release that holds what a package has taken back must stop shipping, so that is no reason
    // to refuse.
    let tolerated = if args.force {
        Kind::VARIANTS
    } else {
        &[Kind::Release]
    };
    let saved = args
        .saving
        .save_despite(workspace, change, tolerated, |after| {
            pulled.iter().for_each(|it| announce(it, after));
            console::diagnostics(&checks::ignored_by_git(&after.files));
            Ok(())
        });
    saved.map_err(|failure| {
        failure.or_forced("change the manifests first, or pass `--force` and mend them afterwards")
    })
}

fn check(project: &Project, only: Option<&str>) -> Result<(), Failure> {
    let all = author::behind(project, only)?;
    for (name, how) in &all {
        console::data(how.as_ref().map_or_else(
            || format!("`{name}` is current\n"),
            |how| format!("`{name}` is behind: {how}\n"),
        ))?;
    }
    if all.iter().any(|(_, how)| how.is_some()) {
        Err(Failure::Reported(1))
    } else {
        Ok(())
    }
}

fn announce(pulled: &Pulled, project: &Project) {
    let name = &pulled.name;
    match &pulled.after {
        None => console::status("Removed", format!("`{name}`")),
        Some(after) if pulled.after == pulled.before => {
            let verb = if pulled.was_damaged {
                "Restored"
            } else {
                "Current"
            };
            console::status(verb, format!("`{name}` is at {}", short(&after.commit)));
        }
        Some(after) => {
            let (files, folder) = (counted(after.files.len(), "file"), Package::folder(name));
            console::status(
                "Pulled",
                format!(
                    "`{name}` at {}, {files}; commit {folder} and katalog.lock",
                    short(&after.commit)
                ),
            );
        }
    }
    if let Some(commit) = &pulled.moved_to {
        console::warning(
            &format!(
                "the tag of `{name}` has moved to {} since it was pulled, and the locked commit was kept",
                short(commit)
            ),
            &format!("if its owners meant that, run `katalog pull --force {name}`"),
        );
    }
    for path in &pulled.kept {
        console::warning(
            &format!("a file was edited by hand, and that version is now `{path}`"),
            "make the change in the package's own repository, then delete this copy",
        );
    }
    let unbound = author::unbound(&project.catalog, pulled);
    if !unbound.is_empty() {
        console::warning(
            &format!(
                "no agent gets what is new in `{name}`: `{}`",
                unbound.join("`, `")
            ),
            &format!(
                "add it to a manifest, where a pattern such as `{name}/**` also takes what comes later"
            ),
        );
    }
    console::diagnostics(&pulled.findings);
}
