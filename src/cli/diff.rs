//! `katalog diff`.

use super::console::{self, ReportFormat};
use super::eval::{self, Jobs};
use super::folder::warn_of_unknown_team;
use super::{Failure, Folder};
use crate::catalog::Audience;
use crate::diagnostic::{self, Kind};
use crate::eval::{Comment, Suite};
use crate::files::git;
use crate::llm::{Counter, Depth};
use crate::project::state::{Content, Finder, HEAD, State};
use crate::project::{Agents, Options};
use crate::review::{self, Scope, Side, render};
use crate::text::numbers::counted;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// A git revision, the `bundles` folder of a build, or an environment [default: HEAD]
    base: Option<String>,
    /// Another of those [default: the work tree]
    other: Option<String>,
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
    /// Also show what this team owns or was granted
    #[arg(long, value_name = "TEAM")]
    audience: Option<String>,
    /// Compare what this environment ships [default: that of a `bundles` folder, or all]
    #[arg(long, value_name = "NAME")]
    env: Option<String>,
    /// Also run the evals of what has changed. A comment then opens with the answers before and after
    #[arg(long, conflicts_with = "other")]
    evals: bool,
    #[command(flatten)]
    jobs: Jobs,
}

pub(super) fn run(args: Args, folder: Folder) -> Result<(), Failure> {
    let (prefix, audience) = (git::prefix(&folder.root()?), Audience::from(args.audience));
    let now = folder.compile_with(Options {
        // An eval gets whole bundles, with all their counts.
        counter: if args.evals {
            Counter::default()
        } else {
            Counter::of(Depth::Turns)
        }
        .into(),
        ..Options::for_errors(Agents::All)
    })?;
    if !now.is_readable {
        // With no new comment, the last one would stand as if it still held.
        if let ReportFormat::Markdown = args.format {
            console::data(
                render::marker(&prefix)
                    + &render::markdown_of_errors(&now.errors_for(&audience, None)),
            )?;
        }
        return console::errors(&now.diagnostics);
    }
    warn_of_unknown_team(&now.catalog, &audience);
    let finder = Finder {
        now: &now,
        environment: args.env.as_deref(),
        is_against_now: args.other.is_none(),
    };
    let base = finder.find(args.base.as_deref().unwrap_or(HEAD))?;
    let other = args.other.map(|other| finder.find(&other)).transpose()?;
    // The change may be that the last agent leaves the environment.
    if base
        .project()
        .is_none_or(|before| before.require_environment(finder.environment).is_err())
    {
        now.require_environment(finder.environment)?;
    }
    let [first, second] = [Some(&base), other.as_ref()].map(|state| state?.environment.as_deref());
    let environment = first.or(second);
    let after = match &other {
        Some(other) => other.side(&now, environment),
        // An environment is compared with what a promotion would make of it.
        None if matches!(base.content, Content::Environment) => Side::Sources(now.snapshot()),
        None => now.side(environment),
    };
    let scope = Scope {
        audience: Some(&audience),
        environment,
        other_environment: second,
        ..Scope::of(now.snapshot())
    };
    let report = review::compare(base.side(&now, environment), after, scope);
    let after = other.as_ref().and_then(State::project).unwrap_or(&now);
    let (mut suites, mut runs) = (Vec::new(), Vec::new());
    let is_tested = args.evals && now.errors_in(environment, &[Kind::Release]).is_empty();
    if is_tested {
        suites = Suite::of_sources(&now, environment);
        suites
            .iter_mut()
            .for_each(|it| it.due.retain(|it| it.agent.is_published()));
        eval::keep_changed(&mut suites, &now, &base, environment, None);
        runs = args.jobs.run(&folder, &now, &suites, false)?;
    }
    let evals = || {
        let comment = Comment::new(&runs, &suites, &now, base.project(), &audience);
        [comment.answers(), comment.verdicts()]
    };
    let printed = match args.format {
        ReportFormat::Human => console::styled(render::human(&report)),
        ReportFormat::Markdown => console::data(
            render::marker(&prefix)
                + &render::markdown(
                    &report,
                    &base.label,
                    &after.errors_for(&audience, None),
                    is_tested.then(evals).unwrap_or_default(),
                ),
        ),
        ReportFormat::Json => console::json(&report),
    };
    // A broken budget is what the report is for, but a pipeline must not go on to deploy.
    console::errors(&diagnostic::errors(
        after
            .diagnostics
            .iter()
            .filter(|it| environment.is_none() || it.holds_in(environment)),
    ))?;
    if is_tested {
        eval::verdict(
            &runs,
            &format!("on {}", counted(eval::bundles(&suites), "bundle")),
        )?;
    }
    printed
}
