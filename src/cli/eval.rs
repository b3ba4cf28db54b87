//! `katalog eval`.

use std::num::NonZeroUsize;

use super::console::{self, ReportFormat};
use super::{Failure, Folder};
use crate::diagnostic::Kind;
use crate::eval::{Comment, Outcome, Run, Runner, Suite};
use crate::order::IntoSet;
use crate::project::state::{Finder, State};
use crate::project::{Agents, Options, Project};
use crate::text::diff::readable;
use crate::text::numbers::counted;
use crate::text::table::{Align, Table};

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
    for suite in &mut suites {
        suite.due.retain(|it| {
            named.contains(&&it.agent.id) || named.is_empty() && it.agent.is_published()
        });
    }
    if let Some(base) = &base {
        keep_changed(&mut suites, &project, base, environment, released);
    }
    let runs = args.jobs.run(&folder, &project, &suites, args.promotion)?;
    match args.format {
        ReportFormat::Human => console::styled(table(&runs))?,
        ReportFormat::Markdown => {
            let before = base.as_ref().and_then(State::project);
            let comment = Comment::new(&runs, &suites, &project, before, &args.audience.into());
            console::data(comment.answers() + &comment.verdicts())?
        }
        ReportFormat::Json => console::json(
            &serde_json::json!({"schema": 1, "passed": runs.iter().all(Run::is_fine), "runs": runs}),
        )?,
    }
    verdict(
        &runs,
        &format!("on {}", counted(bundles(&suites), "bundle")),
    )
}

/// Leaves the bundles that differ from `base`, and has the saved questions put to that side too.
pub(super) fn keep_changed<'a>(
    suites: &mut [Suite<'a>],
    now: &'a Project,
    base: &'a State,
    environment: Option<&str>,
    released: Option<&str>,
) {
    let known = base
        .side(now, released)
        .digests(environment)
        .into_iter()
        .collect();
    for suite in suites {
        suite.keep_changed(&known);
        suite.earlier = base.team(now, suite.environment, released.is_some()).ok();
    }
}

impl Jobs {
    pub fn run(
        self,
        folder: &Folder,
        project: &Project,
        suites: &[Suite<'_>],
        is_promotion: bool,
    ) -> Result<Vec<Run>, Failure> {
        let announce = |run: &Run, what: &str| {
            console::status(
                "Running",
                format!("{}: {}", run.label(), readable(what.trim())),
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
    let skipped = Vec::from_iter(runs.iter().filter(|run| run.outcome == Outcome::NotRun));
    for why in skipped.iter().flat_map(|run| &run.reasons).into_set() {
        console::warning(
            &format!("saved questions were not run: {why}"),
            "set it to have them asked",
        );
    }
    let ran = runs.len() - waiting - skipped.len();
    let all = counted(ran, "eval run");
    for run in runs
        .iter()
        .filter(|run| run.has_failed() && !run.reasons.is_empty())
    {
        let answer = run
            .answer
            .as_ref()
            .map(|it| format!("it answered: {}", it.text.trim()));
        let why = format!("{}: {}", run.label(), run.reasons.join("; "));
        console::error(&readable(&why), &readable(&answer.unwrap_or_default()));
    }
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
    } else if ran > 0 {
        console::status("Passed", format!("{all} {which}"));
    }
    Ok(())
}

fn table(runs: &[Run]) -> Table {
    let mut table = Table::new([Align::Left, Align::Left, Align::Right, Align::Left]);
    for run in runs.iter().filter(|run| run.outcome != Outcome::Waiting) {
        let price = || Some(run.answer.as_ref()?.usd?.to_string());
        table.row([
            run.outcome.to_string(),
            run.label(),
            format!("{:.1} s", run.seconds),
            run.score
                .map(|it| format!("score {it}"))
                .or_else(price)
                .unwrap_or_default(),
        ]);
    }
    table
}
