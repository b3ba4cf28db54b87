//! `katalog diff`.

mod base;

use base::Base;
use clap::ValueEnum;

use super::folder::warn_of_unknown_team;
use super::{Failure, Folder, console};
use crate::catalog::Audience;
use crate::project::Agents;
use crate::review::{self, Scope, render};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// A git revision, or the `bundles` folder of an earlier build [default: HEAD]
    base: Option<String>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Also show what this team owns or was granted
    #[arg(long, value_name = "TEAM")]
    audience: Option<String>,
    /// Compare the bundles of this environment only [default: that of a `bundles` folder, or all]
    #[arg(long, value_name = "NAME")]
    env: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, ValueEnum)]
enum Format {
    /// For a terminal
    #[default]
    Human,
    /// A comment for a pull request
    Markdown,
    /// For a pipeline
    Json,
}

pub(super) fn run(args: Args, folder: Folder) -> Result<(), Failure> {
    let root = folder.root()?;
    let audience = Audience::from(args.audience);
    let now = folder.compile(Agents::All)?;
    if !now.is_readable {
        // With no new comment, the last one would stand as if it still held.
        if let Format::Markdown = args.format {
            console::data(render::markdown_of_errors(&now.errors_for(&audience)))?;
        }
        return console::errors(&now.diagnostics);
    }
    let base = Base::read(args.base.as_deref(), &root, &now, args.env)?;
    warn_of_unknown_team(&now.catalog, &audience);
    let scope = Scope {
        audience: Some(&audience),
        environment: base.environment.as_deref(),
    };
    let report = review::compare(base.side(), now.snapshot(), scope);
    let printed = match args.format {
        Format::Human => console::styled(render::human(&report)),
        Format::Markdown => console::data(render::markdown(
            &report,
            &base.label,
            &now.errors_for(&audience),
        )),
        Format::Json => console::json(&report),
    };
    // A broken budget is what the report is for, but a pipeline must not go on to deploy.
    console::errors(&now.diagnostics)?;
    printed
}
