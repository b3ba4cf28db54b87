//! `katalog proposal check`.

use crate::author::{self, Workspace};
use crate::catalog::{EvalTrigger, Verdict};
use crate::cli::{Failure, Folder, console, eval};
use crate::eval::Outcome;
use crate::project::Agents;
use crate::text::numbers::counted;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The proposal's id, or the name of its file
    id: String,
    /// Also run the evals that wait for promotion
    #[arg(long)]
    promotion: bool,
}

pub(super) fn run(args: &Args, folder: &Folder) -> Result<(), Failure> {
    let root = folder.root()?;
    let now = folder.compile_if_readable(Agents::All)?;
    let proposal = author::find_proposal(&now.catalog, &now.diagnostics, &args.id)?;
    author::file_of(proposal, &now.catalog)?;
    let after = now.with_proposal(proposal);
    console::errors(&after.diagnostics)?;

    // A new text adds no bundle and removes none, so the two lists match.
    let pairs = now.published(None).into_iter().zip(after.published(None));
    let changed: Vec<_> = pairs
        .filter(|(old, new)| old.digest() != new.digest())
        .map(|(_, new)| new)
        .collect();
    let runs = eval::runner(&root, &after, None, args.promotion).run(&changed)?;
    let verdict = match runs
        .iter()
        .filter(|run| run.has_failed())
        .map(|run| run.when)
        .max()
    {
        None => Verdict::Passed,
        Some(EvalTrigger::Change) => Verdict::Failed,
        Some(EvalTrigger::Promotion) => Verdict::FailedPromotion,
    };
    let waiting = runs
        .iter()
        .filter(|run| run.outcome == Outcome::Waiting)
        .count();
    let is_overruled = proposal.verdict == Some(Verdict::FailedPromotion) && waiting > 0;
    if (waiting < runs.len() || proposal.verdict.is_some()) && !is_overruled {
        Workspace::open(&root)?.record(proposal, verdict)?;
    }
    let bundles = counted(changed.len(), "changed bundle");
    eval::verdict(
        &runs,
        &format!(
            "on {bundles} for revision {} of `{}`",
            proposal.revision, proposal.id
        ),
    )
}
