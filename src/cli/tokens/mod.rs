//! `katalog tokens`.

mod breakdown;
mod gauge;
mod overview;
mod spreadsheet;
mod usage;

use std::path::PathBuf;

use clap::ValueEnum;

use super::{Failure, Folder, console};
use crate::bundle::report::RealUsage;
use crate::bundle::report::{Question, Report};
use crate::deployment::Deployment;
use crate::diagnostic::Kind;
use crate::language::Language;
use crate::project::{Agents, language_of};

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
        .map(|raw| folder.path_of(raw))
        .transpose()?;
    let (mut project, environment) = (
        folder.compile(args.agent.clone().map_or(Agents::All, Agents::Only))?,
        args.env.as_deref(),
    );
    project.require_environment(environment)?;
    match &args.agent {
        Some(raw) => _ = language_of(project.require_agent(raw)?, args.lang.clone())?,
        None => project.require_language(args.lang.as_ref())?,
    }
    if let Some(model) = args
        .model
        .as_ref()
        .and_then(|raw| project.catalog.settings.models.find(raw))
    {
        project.add_diagnostics(crate::load::damaged_tokenizers(&project.catalog, |name| {
            name == model.tokenizer.name
        }));
    }
    let found = project.diagnostics_in(environment);
    // Being over a limit leaves the counts right, and is when they are needed most.
    if !project
        .errors_in(environment, &[Kind::Cost, Kind::Release])
        .is_empty()
    {
        return console::report(&found);
    }

    let models = &project.catalog.settings.models;
    if let Some(raw) = args.model.as_ref().filter(|raw| models.find(raw).is_none()) {
        console::warning(
            &format!("unknown model `{raw}`: its counts are uncalibrated"),
            &models.hint_for(raw),
        );
    }
    let question = Question {
        language: args.lang,
        model: args.model,
        path,

        lists_files: args.agent.is_none(),
    };
    let deployments = project.environment(environment);
    let sources = Vec::from_iter(deployments.deployments.iter().filter_map(|it| {
        Some((
            it.source.as_deref()?,
            it.live.as_deref().filter(|_| deployments.is_gated),
        ))
    }));
    let mut report = Report::new(question, &project.catalog, &sources, &project.counter);
    for id in deployments.agents().map(|own| &own[0].agent.id) {
        let all = project.catalog.settings.usage.of_agent(id).iter();
        for traffic in
            all.filter(|it| environment.is_none() || it.environment.as_deref() == environment)
        {
            // The estimate for an environment's traffic is that of what the environment ships.
            let name = traffic.environment.as_deref();
            let there = project
                .deployments
                .all()
                .filter(|it| it.name.as_deref() == name);
            let bundles = there
                .flat_map(|it| it.of(id))
                .filter_map(Deployment::live_or_source);
            report.usage.extend(RealUsage::of(
                traffic,
                &Vec::from_iter(bundles),
                &project.catalog,
            ));
        }
    }
    let printed = match (args.format, &args.agent) {
        (Format::Json, _) => console::json(&report),
        (Format::Csv, _) => console::data(spreadsheet::render(&report)),
        (Format::Human, None) => {
            console::styled(overview::render(&report) + &usage::overview(&report.usage))
        }
        (Format::Human, Some(_)) => {
            console::styled(breakdown::render(&report) + &usage::breakdown(&report.usage))
        }
    };
    console::report(&found).and(printed)
}
