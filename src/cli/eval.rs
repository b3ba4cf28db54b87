//! `katalog eval`.

use std::collections::HashSet;
use std::path::Path;

use super::console::{self, ReportFormat};
use super::diff::State;
use super::folder::{require_agent, require_environment};
use super::{Failure, Folder};
use crate::bundle::Bundle;
use crate::catalog::Audience;
use crate::eval::{Outcome, Run, Runner};
use crate::project::{Options, Project};
use crate::review::render::markdown_code;
use crate::text::credentials;
use crate::text::diff::readable;
use crate::text::numbers::counted;
use crate::text::table::{Align, Table};

/// GitHub's limit for a comment has to hold the diff as well.
const MOST_ROWS: usize = 40;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The agents to test [default: all that are published]
    #[arg(value_name = "AGENT")]
    agents: Vec<String>,
    /// Only the bundles that differ from this git revision, build or environment
    #[arg(long, value_name = "BASE")]
    changed: Option<String>,
    /// Also run the evals that wait for promotion
    #[arg(long)]
    promotion: bool,
    /// Test the bundles that the sources give for this environment
    #[arg(long, value_name = "NAME")]
    env: Option<String>,
    /// In Markdown, also name the agents that this team owns or was granted
    #[arg(long, value_name = "TEAM")]
    audience: Option<String>,
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
}

pub(super) fn run(args: Args, folder: Folder) -> Result<(), Failure> {
    let root = folder.root()?;
    let base = args
        .changed
        .as_deref()
        .map(|base| State::read(base, &root, args.env.as_deref(), None))
        .transpose()?;
    let environment = args
        .env
        .clone()
        .or_else(|| base.as_ref()?.environment.clone());
    let project = folder.compile_with(Options {
        environment: environment.clone(),
        ..Options::default()
    })?;
    let named = args
        .agents
        .iter()
        .map(|typed| Ok(&require_agent(&project, typed)?.id));
    let named = named.collect::<Result<Vec<_>, Failure>>()?;
    console::errors(&project.errors_in_sources())?;
    require_environment(&project.catalog, environment.as_deref())?;

    let known: HashSet<_> = base.iter().flat_map(State::digests).collect();
    let is_due = |bundle: &&Bundle| {
        let is_chosen = if named.is_empty() {
            bundle.agent.is_published()
        } else {
            named.contains(&&bundle.agent.id)
        };
        is_chosen
            && environment
                .as_ref()
                .is_none_or(|name| bundle.agent.runs_in(name))
            && !known.contains(bundle.digest())
    };
    let due: Vec<_> = project.bundles.iter().filter(is_due).collect();
    let mut runs = runner(&root, &project, environment.as_deref(), args.promotion).run(&due)?;
    if base.is_some() && environment.is_none() {
        // A change may be in an environment's overrides alone.
        for (name, bundles) in project.overridden() {
            let is_new = |bundle: &&Bundle| {
                is_due(bundle) && due.iter().all(|it| it.agent.id != bundle.agent.id)
            };
            runs.extend(
                runner(&root, &project, Some(name), args.promotion)
                    .run(&Vec::from_iter(bundles.iter().filter(is_new)))?,
            );
        }
    }
    match args.format {
        ReportFormat::Human => console::styled(table(&runs))?,
        ReportFormat::Markdown => console::data(markdown(&runs, &project, &args.audience.into()))?,
        ReportFormat::Json => console::json(
            &serde_json::json!({"schema": 1, "passed": !runs.iter().any(Run::has_failed), "runs": runs}),
        )?,
    }
    verdict(&runs, &format!("on {}", counted(due.len(), "bundle")))
}

pub(super) fn runner<'a>(
    root: &'a Path,
    project: &'a Project,
    environment: Option<&'a str>,
    is_promotion: bool,
) -> Runner<'a> {
    let announce = |run: &Run, eval: &crate::catalog::Eval| {
        console::status(
            "Running",
            format!(
                "{}: {}",
                run.label(),
                credentials::mask(&readable(eval.run.trim()))
            ),
        );
    };
    Runner {
        root,
        project,
        environment,
        is_promotion,
        announce,
    }
}

/// Sums the runs up, and fails if one did. `which` says what they were for.
pub(super) fn verdict(runs: &[Run], which: &str) -> Result<(), Failure> {
    let waiting = runs
        .iter()
        .filter(|run| run.outcome == Outcome::Waiting)
        .count();
    if waiting > 0 {
        console::status(
            "Left",
            format!(
                "{} for promotion; `--promotion` includes those",
                counted(waiting, "run")
            ),
        );
    }
    let all = counted(runs.len() - waiting, "eval run");
    let late = |run: &Run| {
        if run.outcome == Outcome::TimedOut {
            ", which ran out of time"
        } else {
            ""
        }
    };
    let failed: Vec<_> = runs
        .iter()
        .filter(|run| run.has_failed())
        .map(|run| run.label() + late(run))
        .collect();
    if !failed.is_empty() {
        console::error(
            &format!(
                "{} of {all} failed {which}: {}",
                failed.len(),
                failed.join("; ")
            ),
            "",
        );
        return Err(Failure::Reported(1));
    }
    if waiting == runs.len() {
        console::status("Found", format!("no eval to run {which}"));
    } else {
        console::status("Passed", format!("{all} {which}"));
    }
    Ok(())
}

fn table(runs: &[Run]) -> Table {
    let mut table = Table::new([Align::Left, Align::Left, Align::Right]);
    for run in runs.iter().filter(|run| run.outcome != Outcome::Waiting) {
        table.row([
            run.outcome.to_string(),
            run.label(),
            format!("{:.1} s", run.seconds),
        ]);
    }
    table
}

/// A section for the end of the comment that `diff` writes.
fn markdown(runs: &[Run], project: &Project, audience: &Audience) -> String {
    let view = project.view(audience);
    let ran = runs.iter().filter(|run| run.outcome != Outcome::Waiting);
    let (all, failed) = (
        ran.clone().count(),
        ran.clone().filter(|run| run.has_failed()).count(),
    );
    let mut text = match (all, failed) {
        (0, _) => return "\n### Evals: none to run\n".to_owned(),
        (_, 0) => format!("\n### Evals: {} passed\n\n", counted(all, "run")),
        _ => format!(
            "\n### Evals: {failed} of {} failed\n\n",
            counted(all, "run")
        ),
    };
    let mut shown: Vec<_> = ran.filter(|run| view.agent(&run.agent).is_some()).collect();
    shown.sort_by_key(|run| !run.has_failed());
    shown.truncate(MOST_ROWS);
    for run in &shown {
        let outcome = if run.has_failed() {
            format!("**{}**", run.outcome)
        } else {
            run.outcome.to_string()
        };
        text += &format!("- {outcome}: {}\n", markdown_code(&run.label()));
    }
    if shown.len() < all {
        text += &format!(
            "- {} that `katalog eval` lists\n",
            counted(all - shown.len(), "other run")
        );
    }
    text
}
