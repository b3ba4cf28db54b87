//! `katalog tokens`.

mod breakdown;
mod gauge;
mod overview;
mod path;
mod spreadsheet;

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::folder::{language_of, require_agent, require_language};
use super::{Failure, Folder, console};
use crate::bundle::report::{Count, Question, Released, Report};
use crate::language::Language;
use crate::project::{Agents, Options};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The agent to break down [default: list every file and agent]
    agent: Option<String>,
    /// One language only
    #[arg(long, value_name = "L")]
    lang: Option<Language>,
    /// Count and price for this model, in place of each agent's own
    #[arg(long, value_name = "M")]
    model: Option<String>,
    /// Count the agents of this environment, with its overrides
    #[arg(long, value_name = "NAME")]
    env: Option<String>,
    /// Count what a coding tool has loaded once it works on this file or folder
    #[arg(long, value_name = "PATH", requires = "agent")]
    path: Option<PathBuf>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Debug, Clone, Copy, Default, ValueEnum)]
enum Format {
    /// Tables with bars
    #[default]
    Human,
    /// For programs
    Json,
    /// A row for each agent and language, for a spreadsheet
    Csv,
}

pub(super) fn run(args: Args, folder: Folder) -> Result<(), Failure> {
    let path = args
        .path
        .as_deref()
        .map(|typed| path_in(&folder, typed))
        .transpose()?;
    let mut project = folder.compile_with(Options {
        environment: args.env.clone(),
        ..Options::of(args.agent.clone().map_or(Agents::All, Agents::Only))
    })?;
    super::folder::require_environment(&project.catalog, args.env.as_deref())?;
    match &args.agent {
        Some(typed) => drop(language_of(
            require_agent(&project, typed)?,
            args.lang.clone(),
        )?),
        None => require_language(&project.catalog, args.lang.as_ref())?,
    }
    if let Some(model) = args
        .model
        .as_ref()
        .and_then(|typed| project.catalog.settings.models.find(typed))
    {
        project.add_diagnostics(crate::load::damaged_tokenizers(&project.catalog, |name| {
            name == model.tokenizer.name
        }));
    }
    if !project.errors_but_for_limits().is_empty() {
        return console::report(&project.diagnostics);
    }

    let models = &project.catalog.settings.models;
    if let Some(typed) = args
        .model
        .as_ref()
        .filter(|typed| models.find(typed).is_none())
    {
        console::warning(
            &format!("unknown model `{typed}`: its counts are uncalibrated"),
            &models.hint_for(typed),
        );
    }
    let question = Question {
        language: args.lang,
        model: args.model,
        path,
        environment: args.env,
        lists_files: args.agent.is_none(),
    };
    let mut report = Report::new(
        question,
        &project.catalog,
        &project.bundles,
        &project.counter,
    );
    for release in project
        .shipped()
        .into_iter()
        .filter(|_| project.has_releases())
    {
        let [usd_per_1000_turns, usd_per_month] = release.spend(&project.catalog);
        let own = report
            .agents
            .iter_mut()
            .find(|it| it.agent == release.agent() && it.language == *release.language());
        own.into_iter().for_each(|it| {
            it.released = Some(Released {
                turn: Count(release.turn()),
                usd_per_1000_turns,
                usd_per_month,
            })
        });
    }
    let printed = match (args.format, &args.agent) {
        (Format::Json, _) => console::json(&report),
        (Format::Csv, _) => console::data(spreadsheet::render(&report)),
        (Format::Human, None) => console::styled(overview::render(&report)),
        (Format::Human, Some(_)) => console::styled(breakdown::render(&report)),
    };
    console::report(&project.diagnostics).and(printed)
}

/// As with git, a path starts from the folder of `-C`, or else from the current one.
fn path_in(folder: &Folder, typed: &Path) -> Result<String, Failure> {
    let root = folder.root()?;
    let from = folder.named().unwrap_or(Path::new(".")).canonicalize()?;
    path::in_project(typed, &from, &root)
}
