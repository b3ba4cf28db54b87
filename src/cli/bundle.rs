//! `katalog bundle`.

use std::collections::BTreeMap;
use std::sync::Arc;

use clap::ValueEnum;

use super::folder::{require_agent, shipped_bundle};
use super::revision::Revision;
use super::{Failure, Folder, console};
use crate::catalog::Agent;
use crate::checks;
use crate::files::Files;
use crate::language::Language;
use crate::llm::{Provider, RequestFormat};
use crate::project::{Agents, Options, Project};
use crate::release::{Shipped, Stored};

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
    /// The bundle that this environment ships
    #[arg(long, value_name = "NAME")]
    env: Option<String>,
    /// The bundle of this git revision, or of the end of this day
    #[arg(long, value_name = "REV|DATE")]
    at: Option<String>,
    /// Fill a variable; the others take their defaults
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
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
    let root = folder.root()?;
    let files = match &args.at {
        Some(when) => Revision::find(&root, when)?.files,
        None => Files::on_disk(&root),
    };
    let options = Options {
        model: args.model.clone(),
        environment: args.env,
        ..Options::of(Agents::Only(args.agent.clone()))
    };
    let mut project = Project::compile(&files, options);
    let agent = &require_agent(&project, &args.agent)?.clone();
    if args.at.is_some() {
        // What has to be mended in the past is of no use, unless it leaves the bundle unclear.
        project.diagnostics = project.errors_that_concern(agent);
    }
    console::report(&project.diagnostics)?;
    if project.has_releases() && args.model.is_some() {
        return Err(Failure::usage(
            "a release is for the model that it was promoted with",
            "leave out `--model` or `--env`",
        ));
    }
    let mut stored = shipped_bundle(&project, agent, args.lang)?.to_stored();
    if !args.set.is_empty() {
        let json = stored
            .json
            .clone()
            .with_values(&args.set.into_iter().collect());
        let json =
            json.map_err(|error| Failure::usage(error, "give each as `--set NAME=VALUE`"))?;
        stored = Arc::new(Stored {
            json,
            files: BTreeMap::new(),
            folder: stored.folder.clone(),
            restricted: stored.restricted.clone(),
        });
    }
    let bundle = Shipped::Stored(&stored);
    let format = match args.format {
        Format::Prompt => return console::data(bundle.prompt()),
        Format::Json => {
            return bundle
                .stored(Stored::JSON)
                .map_or_else(|| console::json(&stored.json), console::data);
        }
        Format::Anthropic => RequestFormat::Anthropic,
        Format::Openai => RequestFormat::Openai,
        Format::OpenaiChat => RequestFormat::OpenaiChat,
        Format::Gemini => RequestFormat::Gemini,
    };
    if !project.has_releases() {
        warn_of_model(agent, format);
        let mut found = checks::unsupported(&project.catalog, agent, format);
        found.extend(
            project
                .bundles
                .first()
                .and_then(|it| checks::refused_format(&project.catalog, it, format)),
        );
        checks::set_levels(&project.catalog, &mut found);
        found.retain(|it| {
            project
                .diagnostics
                .iter()
                .all(|known| known.message != it.message)
        });
        crate::diagnostic::tidy(&mut found);
        console::report(&found)?;
    }
    console::data(bundle.request(format, &project.catalog))
}

fn assignment(typed: &str) -> Result<(String, String), &'static str> {
    let (name, value) = typed.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.to_owned()))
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
