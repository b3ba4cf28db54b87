//! `katalog eval`.

use std::num::NonZeroUsize;

use super::console::{self, ReportFormat};
use super::{Failure, Folder};
use crate::catalog::{Audience, Eval};
use crate::diagnostic::Kind;
use crate::eval::{Outcome, Run, Runner, Suite};
use crate::project::state::Finder;
use crate::project::{Agents, Options, Project};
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
    /// Test what the environment ships, in place of what the sources give for it
    #[arg(long, requires = "env")]
    released: bool,
    #[command(flatten)]
    jobs: Jobs,
    /// In Markdown, also name the agents that this team owns or was granted
    #[arg(long, value_name = "TEAM")]
    audience: Option<String>,
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
}

#[derive(Debug, Clone, Copy, clap::Args)]
pub(super) struct Jobs {
    /// Run so many evals side by side
    #[arg(long, short, value_name = "N", default_value = "1")]
    jobs: NonZeroUsize,
}

pub(super) fn run(args: Args, folder: Folder) -> Result<(), Failure> {
    let project = folder.compile_with(Options::for_errors(Agents::All))?;
    let finder = Finder {
        now: &project,
        environment: args.env.as_deref(),
        is_against_now: true,
    };
    let base = args
        .changed
        .as_deref()
        .map(|base| finder.find(base))
        .transpose()?;
    let environment = args
        .env
        .as_deref()
        .or_else(|| base.as_ref()?.environment.as_deref());
    let named = args
        .agents
        .iter()
        .map(|raw| Ok(&project.require_agent(raw)?.id));
    let named = named.collect::<Result<Vec<_>, Failure>>()?;
    let released = environment.filter(|_| args.released);
    console::errors(&released.map_or_else(
        || project.errors_in(environment, &[Kind::Release]),
        |_| project.errors_that_stop(environment),
    ))?;
    project.require_environment(environment)?;

    let mut suites = released.map_or_else(
        || Suite::of_sources(&project, environment),
        |name| vec![Suite::of_live(&project, name)],
    );
    let known = base.as_ref().map(|base| {
        base.side(&project, released)
            .digests(environment)
            .into_iter()
            .collect()
    });
    for suite in &mut suites {
        suite.due.retain(|it| {
            if named.is_empty() {
                it.agent.is_published()
            } else {
                named.contains(&&it.agent.id)
            }
        });
        known.iter().for_each(|known| suite.keep_changed(known));
    }
    let runs = args.jobs.run(&folder, &project, &suites, args.promotion)?;
    match args.format {
        ReportFormat::Human => console::styled(table(&runs))?,
        ReportFormat::Markdown => console::data(markdown(&runs, &project, &args.audience.into()))?,
        ReportFormat::Json => console::json(
            &serde_json::json!({"schema": 1, "passed": !runs.iter().any(Run::has_failed), "runs": runs}),
        )?,
    }
    verdict(
        &runs,
        &format!("on {}", counted(bundles(&suites), "bundle")),
    )
}

impl Jobs {
    pub fn run(
        self,
        folder: &Folder,
        project: &Project,
        suites: &[Suite<'_>],
        is_promotion: bool,
    ) -> Result<Vec<Run>, Failure> {
        let announce = |run: &Run, eval: &Eval| {
            console::status(
                "Running",
                format!(
                    "{}: {}",
                    run.label(),
                    credentials::mask(&readable(eval.run.trim()))
                ),
            )
        };
        Ok(Runner {
            root: &folder.root()?,
            project,
            is_promotion,
            jobs: self.jobs,
            announce,
        }
        .run(suites)?)
    }
}

pub(super) fn bundles(suites: &[Suite<'_>]) -> usize {
    suites.iter().map(|it| it.due.len()).sum()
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
