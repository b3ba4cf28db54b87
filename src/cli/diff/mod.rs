//! `katalog diff`.

mod base;

use std::sync::Arc;

use base::Base;
use clap::ValueEnum;

use super::project::warn_of_unknown_team;
use super::{Failure, Project, console};
use crate::catalog::{Audience, Catalog, View};
use crate::checks;
use crate::compile::{self, Compilation};
use crate::diagnostic::{self, Diagnostic};
use crate::review::render::Errors;
use crate::review::{self, Scope, render};
use crate::tokens::Counter;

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

pub(super) fn run(args: Args, project: Project) -> Result<(), Failure> {
    let root = project.root()?;
    let audience = Audience::from(args.audience);
    let mut loaded = compile::load(&root);
    checks::settle(&loaded.catalog, &mut loaded.diagnostics);
    let comment_on = |catalog: Arc<Catalog>, found: &[Diagnostic]| {
        let errors: Vec<_> = found
            .iter()
            .filter(|found| found.is_error())
            .cloned()
            .collect();
        let shown = View::new(catalog, audience.clone()).findings(&errors);
        Errors {
            withheld: errors.len() - shown.len(),
            shown,
        }
    };
    if diagnostic::has_errors(&loaded.diagnostics) {
        // With no new comment, the last one would stand as if it still held.
        if let Format::Markdown = args.format {
            console::data(render::markdown_of_errors(&comment_on(
                loaded.catalog.into(),
                &loaded.diagnostics,
            )))?;
        }
        return console::errors(&loaded.diagnostics);
    }
    let now = Compilation::new(loaded, Counter::default());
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
            &comment_on(now.catalog.clone(), &now.diagnostics),
        )),
        Format::Json => console::json(&report),
    };
    // A broken budget is what the report is for, but a pipeline must not go on to deploy.
    console::errors(&now.diagnostics)?;
    printed
}
