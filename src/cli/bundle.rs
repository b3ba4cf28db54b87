//! `katalog bundle`.

use clap::ValueEnum;

use super::project::language_of;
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
    let language = language_of(&agent, args.lang)?;
    let mut bundles = compiled.published(None).into_iter();
    let bundle = bundles
        .find(|bundle| bundle.language == language)
        .ok_or_else(|| {
            let hint = format!("set `status: published` in {}", agent.path);
            Failure::usage(
                format!("`{}` is a draft, and has no bundle", agent.id),
                hint,
            )
        })?;
    match args.format {
        Format::Prompt => console::data(bundle.prompt()),
        Format::Json => console::json(&bundle.json()),
    }
}
