//! `katalog bundle`.

use clap::ValueEnum;

use super::{Failure, Folder, console};
use crate::catalog::Agent;
use crate::checks;
use crate::diagnostic::Code;
use crate::files::Files;
use crate::language::Language;
use crate::llm::{Provider, RequestFormat};
use crate::order::IntoMap;
use crate::project::digests::{self, Shipment};
use crate::project::history::Subject;
use crate::project::revision::{self, Revision};
use crate::project::{Agents, Options, Project};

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
    /// The bundle of this git revision, of the end of this day, or with this digest
    #[arg(long, value_name = "REV|DATE|DIGEST")]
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

impl Format {
    fn of_request(self) -> Option<RequestFormat> {
        match self {
            Self::Prompt | Self::Json => None,
            Self::Anthropic => Some(RequestFormat::Anthropic),
            Self::Openai => Some(RequestFormat::Openai),
            Self::OpenaiChat => Some(RequestFormat::OpenaiChat),
            Self::Gemini => Some(RequestFormat::Gemini),
        }
    }
}

pub(super) fn run(mut args: Args, folder: Folder) -> Result<(), Failure> {
    let options = Options {
        model: args.model.clone(),
        ..Options::of(Agents::Only(args.agent.clone()))
    };
    let mut project = Project::compile(&files(&mut args, &folder)?, options);
    let (agent, environment) = (
        &project.require_agent(&args.agent)?.clone(),
        args.env.as_deref(),
    );
    let is_released = project.environment(environment).is_gated;
    // What has to be mended in the past, or in sources that a release does not hold, is of no use
    // here.
    project.diagnostics = if args.at.is_some() || is_released {
        project.errors_that_concern(agent, environment)
    } else {
        project.diagnostics_in(environment)
    };
    let format = args.format.of_request();
    if format.is_some() {
        // What the body of another format lacks, or is refused for, says nothing about this one.
        project.diagnostics.retain(|it| {
            !matches!(
                it.code,
                Code::UnsupportedParameter
                    | Code::RefusedParameter
                    | Code::RefusedFormat
                    | Code::ForeignFormat
            )
        });
    }
    console::report(&project.diagnostics)?;
    if is_released && args.model.is_some() {
        return Err(Failure::usage(
            "a release is for the model that it was promoted with",
            "leave out `--model` or `--env`",
        ));
    }
    let bundle = project.require_bundle(agent, environment, args.lang)?;
    // Only `bundle.json` needs all the request bodies, for their hashes.
    let mut json = match args.format {
        Format::Json => bundle.files(&project.catalog.settings).0,
        _ => bundle.json(),
    };
    if !args.set.is_empty() {
        json = json
            .with_values(&args.set.into_map())
            .map_err(|error| Failure::usage(error, "give each as `--set NAME=VALUE`"))?;
    }
    let Some(format) = format else {
        return match args.format {
            Format::Json => console::json(&json),
            _ => console::data(json.prompt),
        };
    };
    if !is_released {
        warn_of_model(&bundle.agent, format);
        let mut found = checks::unsupported(&project.catalog, &bundle.agent, format);
        found.extend(checks::refused(&project.catalog, &bundle.agent, format));
        checks::set_levels(&project.catalog, &mut found);
        crate::diagnostic::tidy(&mut found);
        console::report(&found)?;
    }
    console::json(&bundle.request(&json, format))
}

/// The files of the time that `--at` names. A digest also says which agent, language and
/// environment are meant.
fn files(args: &mut Args, folder: &Folder) -> Result<Files, Failure> {
    let root = folder.root()?;
    let Some(when) = &args.at else {
        return Ok(Files::on_disk(&root));
    };
    let found = Revision::find(&root, when);
    if found.is_ok() || !digests::is_digest(when) {
        return Ok(found?.files);
    }
    let (now, repository) = (
        folder.compile(Agents::Only(args.agent.clone()))?,
        revision::open(&root)?,
    );
    let subject = Subject::Agent(
        now.find_agent(&args.agent)
            .map_or(&args.agent, |it| &it.id)
            .clone(),
    );
    let shipments = digests::shipments(&now, &repository, subject, args.env.as_deref(), when)?;
    let Some(Shipment {
        agent,
        language,
        environment,
        since,
        ..
    }) = shipments.into_iter().next()
    else {
        return Err(digests::unknown(when, Some(&args.agent), &repository).into());
    };
    if args.lang.as_ref().is_some_and(|wanted| *wanted != language) {
        let message = format!("that digest is of the bundle in `{language}`");
        return Err(Failure::usage(message, "leave out `--lang`"));
    }
    (args.agent, args.lang, args.env) = (agent, Some(language), environment);
    Ok(Files::at_commit(&repository, &since.hash))
}

pub(super) fn assignment(raw: &str) -> Result<(String, String), &'static str> {
    let (name, value) = raw.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

/// Such a body is right for a gateway, or for a caller that picks the model, but not as it stands.
fn warn_of_model(agent: &Agent, format: RequestFormat) {
    let target = agent.target();
    // Gemini's body names no model.
    if format == RequestFormat::Gemini
        || agent.raw_model().is_some() && target.formats().contains(&format)
    {
        return;
    }
    let message = match agent.api_model() {
        None => format!("`{}` names no model, so this body has none", agent.id),
        Some(model) if target.provider != Provider::Other => {
            format!("`{model}` is another provider's model, so this body needs a gateway")
        }
        Some(_) => return,
    };
    let hint = format!("pass `--model`, or set `model` in {}", agent.path);
    console::warning(&message, &hint);
}
