//! `katalog check`.

use std::path::PathBuf;

use clap::ValueEnum;
use serde::Serialize;

use super::{Failure, Folder, Saving, console};
use crate::author::{self, Workspace};
use crate::catalog::Audience;
use crate::diagnostic::{Code, Diagnostic, Level, render};
use crate::files::{Change, git};
use crate::llm::{Counter, Depth};
use crate::name;
use crate::project::Options;
use crate::site::Edition;
use crate::text::numbers::counted;
use strum::VariantArray;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The project's folder
    folder: Option<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
    /// Only the findings that hold for this environment
    #[arg(long, value_name = "NAME")]
    env: Option<String>,
    /// Apply the fixes that cannot be wrong, and report the rest
    #[arg(long)]
    fix: bool,
    /// With --fix, print the change as a diff, and write nothing
    #[arg(long, requires = "fix")]
    dry_run: bool,
    /// Say what this code means, and check nothing
    #[arg(long, value_name = "CODE", exclusive = true)]
    explain: Option<String>,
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
    if let Some(raw) = &args.explain {
        return explain(raw);
    }
    let (folder, environment) = (folder.at(args.folder), args.env.as_deref());
    if args.fix {
        fix(
            &folder,
            environment,
            Saving {
                dry_run: args.dry_run,
            },
        )?;
    }
    if args.dry_run {
        return Ok(());
    }
    let mut project = folder.compile_with(options())?;
    project.require_environment(environment)?;
    project.site(Edition::of(&Audience::Org));

    let diagnostics = &environment.map_or_else(
        || project.diagnostics.clone(),
        |_| project.diagnostics_in(environment),
    );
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

fn options() -> Options {
    Options {
        counter: Counter::of(Depth::Turns).into(),
        ..Options::default()
    }
}

fn fix(folder: &Folder, environment: Option<&str>, saving: Saving) -> Result<(), Failure> {
    let (mut workspace, mut mended) = (
        Workspace::in_any_folder(&folder.root()?, options())?,
        Vec::<Diagnostic>::new(),
    );
    workspace.project().require_environment(environment)?;
    loop {
        let project = workspace.project();
        let due = project.diagnostics.iter().filter(|it| {
            (environment.is_none() || it.holds_in(environment)) && !mended.contains(it)
        });
        let (change, found) = author::fix(project, due)?;
        if found.is_empty() {
            break;
        }
        mended.extend(found.into_iter().cloned());
        workspace.stage(change);
    }
    // An error that a fix brings to light was there before, and the check that follows reports it.
    workspace.accept_findings();
    saving.save(workspace, Change::default(), || {
        for same in mended.chunk_by(|a, b| a.code == b.code) {
            let place = same[0]
                .path()
                .filter(|_| same.len() == 1)
                .map_or(counted(same.len(), "place"), ToString::to_string);
            console::status("Fixed", format!("{} in {place}", same[0].code));
        }
    })
}

fn explain(raw: &str) -> Result<(), Failure> {
    let names = Code::VARIANTS.iter().map(|code| code.into_str());
    let code = Code::VARIANTS.iter().find(|code| code.into_str() == raw);
    let code = code.ok_or_else(|| {
        Failure::usage(
            format!("there is no code `{raw}`"),
            name::suggestion(raw, names),
        )
    })?;
    let level = code
        .adjustable_level()
        .map_or("It is always an error.".to_owned(), |level| {
            format!("Its level is `{level}`, which `checks` can change.")
        });
    console::data(format!("{code}\n\n{}\n\n{level}\n", code.explanation()))
}
