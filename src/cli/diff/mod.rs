//! `katalog diff`.

mod state;

pub(super) use state::State;
use state::{Content, HEAD};

use super::console::{self, ReportFormat};
use super::folder::{require_environment, warn_of_unknown_team};
use super::{Failure, Folder};
use crate::catalog::Audience;
use crate::project::{Agents, Options};
use crate::review::{self, Build, Scope, Side, render};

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
}

pub(super) fn run(args: Args, folder: Folder) -> Result<(), Failure> {
    let (root, audience) = (folder.root()?, Audience::from(args.audience));
    let mut now = folder.compile_with(Options {
        environment: args.env.clone(),
        counter: crate::llm::Counter::for_turns(),
        ..Options::default()
    })?;
    if !now.is_readable {
        // With no new comment, the last one would stand as if it still held.
        if let ReportFormat::Markdown = args.format {
            console::data(render::markdown_of_errors(&now.errors_for(&audience)))?;
        }
        return console::errors(&now.diagnostics);
    }
    warn_of_unknown_team(&now.catalog, &audience);
    let typed = args.base.as_deref().unwrap_or(HEAD);
    let base = State::read(
        typed,
        &root,
        args.env.as_deref(),
        Some(&now).filter(|_| args.other.is_none()),
    )?;
    let (label, environment) = (base.label.clone(), base.environment.clone());
    if let Content::Project(before) = &base.content {
        // The change may be that its last agent leaves the environment.
        require_environment(&before.catalog, args.env.as_deref())
            .or_else(|_| require_environment(&now.catalog, args.env.as_deref()))?;
    }
    if environment != now.environment {
        now = folder.compile_with(Options {
            environment: environment.clone(),
            ..now.again(Agents::All)
        })?;
    }

    // What the work tree restricts is withheld whichever two sides are compared.
    let mut after = None;
    let finished = match args
        .other
        .map(|other| State::read(&other, &root, args.env.as_deref(), None))
        .transpose()?
    {
        Some(State {
            content: Content::Project(project),
            ..
        }) if !project.has_releases() && !base.is_environment => {
            after = Some(project);
            None
        }
        Some(other) => Some(other.into_build()),
        None if now.has_releases() && !base.is_environment => {
            Some(Build::of(&now.shipped(), &now.catalog.settings.formats))
        }
        None => None,
    };
    let scope = Scope {
        audience: Some(&audience),
        environment: environment.as_deref(),
        has_rollout: true,
        current: after.is_some().then_some(&now.catalog),
    };
    let report = match &finished {
        Some(finished) => review::compare(
            Side::Build(&base.into_build()),
            now.snapshot(),
            Some(finished),
            scope,
        ),
        None => review::compare(
            base.side(),
            after.as_ref().unwrap_or(&now).snapshot(),
            None,
            scope,
        ),
    };
    let after = after.as_ref().unwrap_or(&now);
    let printed = match args.format {
        ReportFormat::Human => console::styled(render::human(&report)),
        ReportFormat::Markdown => console::data(render::markdown(
            &report,
            &label,
            &after.errors_for(&audience),
        )),
        ReportFormat::Json => console::json(&report),
    };
    // A broken budget is what the report is for, but a pipeline must not go on to deploy.
    console::errors(&after.diagnostics)?;
    printed
}
