//! `katalog bundle`.

use clap::ValueEnum;

use super::project::published_bundle;
use super::{Failure, Project, console};
use crate::language::Language;

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The agent's id
    agent: String,
    /// The language [default: the agent's first]
    #[arg(long, value_name = "L")]
    lang: Option<Language>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Debug, Clone, Copy, Default, ValueEnum)]
enum Format {
    /// prompt.md
    #[default]
    Prompt,
    /// bundle.json
    Json,
}

pub(super) fn run(args: Args, project: Project) -> Result<(), Failure> {
    let (compiled, agent) = project.compile_agent(&args.agent)?;
    let bundle = published_bundle(&compiled, &agent, args.lang)?;
    match args.format {
        Format::Prompt => console::data(bundle.prompt()),
        Format::Json => console::json(&bundle.json()),
    }
}
