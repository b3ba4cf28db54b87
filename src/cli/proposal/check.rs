//! `katalog proposal check`.

use crate::author;
use crate::catalog::{EvalTrigger, Verdict};
use crate::cli::eval::{self, Jobs};
use crate::cli::{Failure, Folder, Saving, console};
use crate::diagnostic::Kind;
use crate::eval::{Outcome, Suite};
use crate::project::{Agents, Options};
use crate::review::Side;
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
    let after = now.with_proposal(proposal);
    console::errors(&Vec::from_iter(
        after
            .diagnostics
            .iter()
            .filter(|it| it.kind != Kind::Release)
            .cloned(),
    ))?;

    let (known, mut suites) = (
        Side::Sources(now.snapshot())
            .digests(None)
            .into_iter()
            .collect(),
        Suite::of_sources(&after, None),
    );
    for suite in &mut suites {
        suite.due.retain(|it| it.agent.is_published());
        suite.keep_changed(&known);
    }
    let runs = args.jobs.run(folder, &after, &suites, args.promotion)?;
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
    let is_open =
        verdict == Verdict::Passed && runs.iter().any(|run| run.outcome == Outcome::NotRun);
    if (waiting < runs.len() || proposal.verdict.is_some()) && !is_overruled && !is_open {
        let workspace = folder.edit(Options::for_errors(Agents::None))?;
        let change = author::record(workspace.project(), proposal, verdict)?;
        args.saving.save(workspace, change, || {})?;
    }
    if is_open {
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
