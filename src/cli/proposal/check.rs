//! `katalog proposal check`.

use crate::author;
use crate::cli::eval::{self, Jobs};
use crate::cli::{Failure, Folder, Saving, console};
use crate::eval::Trial;
use crate::project::{Agents, Options};
use crate::text::numbers::counted;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The proposal's id, or the name of its file
    id: String,
    /// Also run the evals that wait for promotion
    #[arg(long)]
    promotion: bool,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    saving: Saving,
}

pub(super) fn run(args: &Args, folder: &Folder) -> Result<(), Failure> {
    let now = folder.compile_if_readable(Agents::All)?;
    let proposal = author::find_proposal(&now, &args.id)?;
    author::file_of(proposal, &now.catalog)?;
    let trial = Trial::new(&now, proposal)?;
    let suites = trial.suites();
    let runs = args
        .jobs
        .run(folder, &trial.after, &suites, args.promotion)?;
    if let Some(verdict) = trial.verdict(&runs) {
        let workspace = folder.edit(Options::for_errors(Agents::None))?;
        let change = author::record(workspace.project(), proposal, verdict)?;
        args.saving.save(workspace, change, || {})?;
    }
    if Trial::is_open(&runs) {
        console::status(
            "Left",
            "the proposal's verdict as it was, since not all evals were run",
        );
    }
    let bundles = counted(eval::bundles(&suites), "changed bundle");
    eval::verdict(
        &runs,
        &format!(
            "on {bundles} for revision {} of `{}`",
            proposal.revision, proposal.id
        ),
    )
}
