//! `katalog bundle`.

use clap::ValueEnum;

use super::folder::{published_bundle, require_agent};
use super::{Failure, Folder, console};
use crate::catalog::Agent;
use crate::checks;
use crate::language::Language;
use crate::llm::{Provider, RequestFormat};
use crate::project::{Agents, Options};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The agent's id
    agent: String,
    /// The language [default: the agent's first]
    #[arg(long, value_name = "L")]
    lang: Option<Language>,
    /// Make and check the bundle for this model, in place of the agent's own
    #[arg(long, value_name = "M")]
    model: Option<String>,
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
    /// A request body for Anthropic's Messages API
    Anthropic,
    /// A request body for OpenAI's Responses API
    Openai,
    /// A request body for Chat Completions
    OpenaiChat,
    /// A request body for Gemini's generateContent
    Gemini,
}

pub(super) fn run(args: Args, folder: Folder) -> Result<(), Failure> {
    let project = folder.compile_with(Options {
        model: args.model,
        ..Options::of(Agents::Only(args.agent.clone()))
    })?;
    let agent = require_agent(&project, &args.agent)?;
    console::report(&project.diagnostics)?;
    let bundle = published_bundle(&project, agent, args.lang)?;
    let format = match args.format {
        Format::Prompt => return console::data(bundle.prompt()),
        Format::Json => return console::json(&bundle.json()),
        Format::Anthropic => RequestFormat::Anthropic,
        Format::Openai => RequestFormat::Openai,
        Format::OpenaiChat => RequestFormat::OpenaiChat,
        Format::Gemini => RequestFormat::Gemini,
    };
    warn_of_model(agent, format);
    if !project.catalog.settings.formats.contains(&format) {
        let mut refused = Vec::from_iter(checks::refused_format(&project.catalog, bundle, format));
        checks::set_levels(&project.catalog, &mut refused);
        crate::diagnostic::tidy(&mut refused);
        console::report(&refused)?;
    }
    console::json(&bundle.request(format))
}

/// Such a body is right for a gateway, or for a caller that picks the model, but not as it stands.
fn warn_of_model(agent: &Agent, format: RequestFormat) {
    let provider = match format {
        RequestFormat::Anthropic => Provider::Anthropic,
        RequestFormat::Openai | RequestFormat::OpenaiChat => Provider::Openai,
        // Its body names no model.
        RequestFormat::Gemini => return,
    };
    let is_foreign = |own| own != provider && own != Provider::Other;
    let message = match agent.api_model() {
        None => format!("`{}` names no model, so this body has none", agent.id),
        Some(model) if agent.provider().is_some_and(is_foreign) => {
            format!("`{model}` is another provider's model, so this body needs a gateway")
        }
        Some(_) => return,
    };
    let hint = format!("pass `--model`, or set `model` in {}", agent.path);
    console::warning(&message, &hint);
}
