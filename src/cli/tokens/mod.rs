//! `katalog tokens`.

mod breakdown;
mod overview;
mod path;
mod report;
mod table;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::ValueEnum;
use report::{AgentCost, FileCount, Report};

use super::project::{language_of, require_agent};
use super::{Failure, Project, console};
use crate::bundle::Bundle;
use crate::catalog::Catalog;
use crate::compile::{self, Compilation};
use crate::diagnostic::{Code, Diagnostic};
use crate::language::Language;
use crate::model::Tokenizer;
use crate::name;
use crate::tokens::Counter;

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
}

pub(super) fn run(args: Args, project: Project) -> Result<(), Failure> {
    let path = args
        .path
        .as_deref()
        .map(|typed| path_in(&project, typed))
        .transpose()?;
    let compiled = compile_for(&args, &project)?;
    // Being over a limit leaves the counts right, and is when they are needed most.
    let spoils_counts = |found: &Diagnostic| {
        let limits = [Code::OverBudget, Code::OverWindow, Code::OverEffectiveLimit];
        found.is_error() && !limits.contains(&found.code)
    };
    if compiled.diagnostics.iter().any(spoils_counts) {
        return console::report(&compiled.diagnostics);
    }

    let report = report(&args, path, &compiled);
    let printed = match (args.format, &args.agent) {
        (Format::Json, _) => console::json(&report),
        (Format::Human, None) => console::styled(overview::render(&report)),
        (Format::Human, Some(_)) => console::styled(breakdown::render(&report)),
    };
    console::report(&compiled.diagnostics).and(printed)
}

/// As with git, a path starts from the folder of `-C`, or else from the current one.
fn path_in(project: &Project, typed: &Path) -> Result<String, Failure> {
    let root = project.root()?;
    let from = project.named().unwrap_or(Path::new(".")).canonicalize()?;
    path::in_project(typed, &from, &root)
}

fn compile_for(args: &Args, project: &Project) -> Result<Compilation, Failure> {
    let mut loaded = compile::load(&project.root()?);
    let Some(typed) = &args.agent else {
        if let Some(language) = &args.lang {
            require_language(&loaded.catalog, language)?;
        }
        return Ok(Compilation::new(loaded, Counter::default()));
    };
    let agent = require_agent(&mut loaded, typed)?;
    language_of(&agent, args.lang.clone())?;
    Ok(Compilation::for_agent(loaded, &agent, Counter::default()))
}

fn require_language(catalog: &Catalog, language: &Language) -> Result<(), Failure> {
    let known = &catalog.settings.languages;
    match known.contains(language) {
        true => Ok(()),
        false => Err(Failure::usage(
            format!("`{language}` is not a language of this project"),
            name::suggestion(language.as_str(), known.iter().map(Language::as_str)),
        )),
    }
}

fn report<'a>(args: &Args, path: Option<String>, compiled: &'a Compilation) -> Report<'a> {
    let (catalog, counter) = (&*compiled.catalog, &*compiled.counter);
    let models = &catalog.settings.models;
    let tokenizer = match &args.model {
        None => Tokenizer::Exact(catalog.settings.encoding),
        Some(typed) => match models.find(typed) {
            Some(model) => model.tokenizer.clone(),
            None => {
                let hint = name::closest(typed, models.ids()).map_or_else(
                    || "describe it under `models` in katalog.yaml".to_owned(),
                    |meant| format!("did you mean `{meant}`?"),
                );
                let message = format!("unknown model `{typed}`: its counts are uncalibrated");
                console::warning(&message, &hint);
                Tokenizer::UNKNOWN
            }
        },
    };

    let language = args.lang.as_ref();
    let bundles = compiled.bundles.iter();
    let bundles = bundles.filter(|bundle| language.is_none_or(|only| bundle.language == *only));
    let agents = bundles.map(|bundle| {
        let mut agent = bundle.agent.clone();
        if let Some(typed) = &args.model {
            agent = Arc::new(agent.with_model(typed, models));
        }
        if let Some(path) = &path {
            agent = Arc::new(path::at_work_on(&agent, path));
        }
        let mut cost = match Arc::ptr_eq(&agent, &bundle.agent) {
            true => AgentCost::of(bundle, catalog),
            false => AgentCost::of(
                &Bundle::assemble(catalog, &agent, &bundle.language, counter),
                catalog,
            ),
        };
        if path.is_some() {
            cost.drop_scoped_offers();
        }
        cost
    });
    let files = || FileCount::all(catalog, language, &tokenizer, counter);
    Report {
        prices_date: &models.date,
        encoding: args.agent.is_none().then(|| tokenizer.encoding()),
        files: args.agent.is_none().then(files),
        agents: agents.collect(),
        path,
    }
}
