//! `katalog check`.

use std::path::PathBuf;

use clap::ValueEnum;
use serde::Serialize;

use super::{Failure, Folder, console};
use crate::catalog::Audience;
use crate::checks;
use crate::diagnostic::{Diagnostic, Level, render};
use crate::files::git;
use crate::llm::Counter;
use crate::project::Options;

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
    /// Every diagnostic, for programs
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

pub(super) fn run(args: Args, folder: Folder) -> Result<(), Failure> {
    let folder = folder.at(args.folder);
    let mut project = folder.compile_with(Options {
        counter: Counter::for_turns(),
        ..Options::default()
    })?;
    project.check_environments();
    project.site(&Audience::Org);
    project.add_diagnostics(checks::pasted_copies(&project.catalog));
    project.add_diagnostics(crate::load::damaged_tokenizers(&project.catalog, |_| true));

    let diagnostics = &project.diagnostics;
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
            let prefix = git::prefix(&folder.root()?);
            let lines = diagnostics
                .iter()
                .map(|found| render::github(found, &prefix) + "\n");
            console::data(lines.collect::<String>())
        }
    };
    if errors > 0 || (args.strict && warnings > 0) {
        return Err(console::failed(diagnostics));
    }
    console::status(
        "Checked",
        console::contents(&project.catalog) + &console::tally(diagnostics),
    );
    printed
}
