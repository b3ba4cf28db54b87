//! `katalog proposal check`: the only command that runs an eval.

use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::author::{self, Workspace};
use crate::bundle::Bundle;
use crate::catalog::{Eval, EvalTrigger, Verdict};
use crate::cli::{Failure, Folder, console};
use crate::project::Agents;
use crate::publish::{self, Destination, Part, Plan};
use crate::text::diff::readable;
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
    let changed: Vec<_> = (pairs.filter(|(old, new)| old.digest() != new.digest()))
        .map(|(_, new)| new)
        .collect();
    let out = TempDir::new()?;
    let plan = Plan {
        parts: vec![Part::Bundles],
        environment: None,
        artifacts: publish::Artifact::of_bundles(&changed, None, &after.catalog.settings.formats)
            .collect(),
        counter: &after.counter,
    };
    publish::publish(&Destination::new(out.path(), &root)?, &plan, || {})?;

    let evals = changed
        .iter()
        .flat_map(|&bundle| bundle.agent.evals.iter().map(move |eval| (bundle, eval)));
    let (due, waiting): (Vec<_>, Vec<_>) =
        evals.partition(|(_, eval)| args.promotion || eval.when == EvalTrigger::Change);
    let (mut failed, mut verdict) = (Vec::new(), Verdict::Passed);
    for &(bundle, eval) in &due {
        if !passes(eval, bundle, out.path(), &root)? {
            failed.push(label(eval, bundle));
            let is_late =
                eval.when == EvalTrigger::Promotion || verdict == Verdict::FailedPromotion;
            verdict = if is_late {
                Verdict::FailedPromotion
            } else {
                Verdict::Failed
            };
        }
    }
    let is_overruled = proposal.verdict == Some(Verdict::FailedPromotion) && !waiting.is_empty();
    if (!due.is_empty() || proposal.verdict.is_some()) && !is_overruled {
        Workspace::open(&root)?.record(proposal, verdict)?;
    }

    if !waiting.is_empty() {
        let runs = counted(waiting.len(), "run");
        console::status(
            "Left",
            format!("{runs} for promotion; `--promotion` includes those"),
        );
    }
    let (runs, bundles) = (
        counted(due.len(), "eval run"),
        counted(changed.len(), "changed bundle"),
    );
    let which = format!("revision {} of `{}`", proposal.revision, proposal.id);
    if !failed.is_empty() {
        console::error(
            &format!(
                "{} of {runs} failed for {which}: {}",
                failed.len(),
                failed.join("; ")
            ),
            "",
        );
        return Err(Failure::Reported(1));
    }
    if due.is_empty() {
        console::status(
            "Built",
            format!("{bundles} for {which}, with no eval to run"),
        )
    } else {
        console::status("Passed", format!("{runs} on {bundles} for {which}"))
    }
    Ok(())
}

fn passes(eval: &Eval, bundle: &Bundle, out: &Path, root: &Path) -> Result<bool, Failure> {
    console::status(
        "Running",
        format!("{}: {}", label(eval, bundle), readable(eval.run.trim())),
    );
    let json = out.join("bundles").join(bundle.path()).join("bundle.json");
    let status = shell(&eval.run)
        .current_dir(root)
        .stdin(Stdio::null())
        .env("KATALOG_BUNDLE", json)
        .env("KATALOG_AGENT", &bundle.agent.id)
        .env("KATALOG_LANG", bundle.language.as_str())
        .status()
        .map_err(|error| Failure::usage(format!("cannot start the shell: {error}"), ""))?;
    Ok(status.success())
}

fn label(eval: &Eval, bundle: &Bundle) -> String {
    readable(&format!(
        "{} ({}), {}",
        bundle.agent.id, bundle.language, eval.name
    ))
}

#[cfg(not(windows))]
fn shell(line: &str) -> Command {
    let mut command = Command::new("sh");
    command.arg("-c").arg(line);
    command
}

#[cfg(windows)]
fn shell(line: &str) -> Command {
    use std::os::windows::process::CommandExt;
    let mut command = Command::new("cmd");
    // `cmd` does not read the quoting that other programs take.
    command.args(["/S", "/C"]).raw_arg(format!("\"{line}\""));
    command
}
