//! `katalog check`.

use std::path::{Path, PathBuf};

use clap::ValueEnum;
use serde::Serialize;

use super::{Failure, Project, console};
use crate::catalog::Audience;
use crate::compile::compile;
use crate::diagnostic::{Diagnostic, Level, render};
use crate::tokens::Counter;
use crate::{checks, git};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The project's folder
    folder: Option<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Debug, Clone, Copy, Default, ValueEnum)]
enum Format {
    /// For a terminal
    #[default]
    Human,
    /// Every finding, for programs
    Json,
    /// Annotations for a pull request
    Github,
}

#[derive(Serialize)]
struct Report<'a> {
    errors: usize,
    warnings: usize,
    diagnostics: &'a [Diagnostic],
}

pub(super) fn run(args: Args, project: Project) -> Result<(), Failure> {
    let root = project.at(args.folder).root()?;
    let mut compiled = compile(&root, Counter::default());
    compiled.checked_site(&Audience::Org);
    compiled.add_findings(checks::pasted_copies(&compiled.catalog));

    let diagnostics = &compiled.diagnostics;
    let count = |level| {
        diagnostics
            .iter()
            .filter(|found| found.level == level)
            .count()
    };
    let (errors, warnings) = (count(Level::Error), count(Level::Warning));
    let printed = match args.format {
        Format::Human => {
            console::diagnostics(diagnostics);
            Ok(())
        }
        Format::Json => console::json(&Report {
            errors,
            warnings,
            diagnostics,
        }),
        Format::Github => {
            let prefix = path_in_repository(&root);
            let lines = diagnostics
                .iter()
                .map(|found| render::github(found, &prefix) + "\n");
            console::data(lines.collect::<String>())
        }
    };
    if errors > 0 || (args.strict && warnings > 0) {
        console::failed(diagnostics);
        return Err(Failure::of(diagnostics));
    }
    console::status(
        "Checked",
        console::contents(&compiled.catalog) + &console::tally(diagnostics),
    );
    printed
}

/// GitHub wants paths from the top of the repository.
fn path_in_repository(root: &Path) -> String {
    let inside = git::top(root)
        .and_then(|top| root.strip_prefix(top).ok())
        .unwrap_or(Path::new(""));
    inside
        .iter()
        .map(|folder| format!("{}/", folder.display()))
        .collect()
}
