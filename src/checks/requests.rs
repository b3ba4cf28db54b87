//! What an agent's API would refuse of its tools and parameters.

use std::collections::HashMap;

use serde_json::Value;

use crate::bundle::compaction;
use crate::catalog::{Agent, Catalog};
use crate::diagnostic::{Code, Diagnostic, Level, Location};
use crate::llm::{Parameter, Provider, RequestFormat, Tool, subschemas};

const MOST_OPENAI_TOOLS: usize = 128;
const EARLIEST_ANTHROPIC_COMPACTION: usize = 50_000;

pub(super) fn of_agent(catalog: &Catalog, agent: &Agent) -> Vec<Diagnostic> {
    let written = &catalog.settings.formats;
    let apis = agent
        .model
        .as_ref()
        .map_or_else(|| written.clone(), |model| model.apis(written));
    let mut found = Vec::new();
    for &api in &apis {
        found.extend(refused_tools(catalog, agent, api));
    }
    // One API that has them all will do, but a body that is written without one gets a warning.
    let best = apis
        .iter()
        .copied()
        .min_by_key(|&api| unsupported(catalog, agent, api).len());
    for &api in apis
        .iter()
        .filter(|&api| Some(*api) == best || written.contains(api))
    {
        let level = if Some(api) == best && agent.is_published() {
            Level::Error
        } else {
            Level::Warning
        };
        found.extend(
            unsupported(catalog, agent, api)
                .into_iter()
                .map(|it| it.with_level(level)),
        );
    }
    let mut seen = HashMap::<&str, &Location>::new();
    for (tool, place) in agent.runtime.tools() {
        if let Some(first) = seen.insert(&tool.name, place) {
            let twice = Diagnostic::new(
                Code::DuplicateKey,
                format!("`{}` has two tools named `{}`", agent.id, tool.name),
            );
            found.push(
                twice
                    .at(place.clone())
                    .also(first.clone(), "the first")
                    .about(&agent.path)
                    .hint("rename one, or name its file once"),
            );
        }
    }
    let fixed = agent.model.as_ref().filter(|model| !model.takes_sampling);
    for (model, (parameter, value)) in fixed
        .into_iter()
        .flat_map(|it| std::iter::repeat(it).zip(&agent.runtime.parameters))
    {
        if parameter.is_for_sampling() {
            let message = format!(
                "by the model table, `{}` does not take `{parameter}`",
                model.id
            );
            let note = Diagnostic::new(Code::RefusedParameter, message)
                .hint("remove it, as the provider may refuse the request");
            found.push(note.at(catalog.in_manifest(&agent.path, &value.span)));
        }
    }
    found
}

/// Warns of the settings of `agent` that a body of `api` cannot carry.
pub fn unsupported(catalog: &Catalog, agent: &Agent, api: RequestFormat) -> Vec<Diagnostic> {
    let (runtime, provider) = (&agent.runtime, agent.provider().unwrap_or_default());
    let parameters = runtime.parameters.iter().filter_map(|(parameter, value)| {
        let lacks = match parameter.path(api, provider) {
            None => format!("no `{parameter}`"),
            Some(_) if is_refused(*parameter, &value.value, api) => {
                format!("no `{parameter}` of {}", value.value)
            }
            Some(_) => return None,
        };
        Some((lacks, &value.span))
    });
    let compact = runtime
        .compact
        .iter()
        .filter_map(|tokens| match compaction(tokens.value, api) {
            None => Some(("no compaction".to_owned(), &tokens.span)),
            Some(_) => (api == RequestFormat::Anthropic
                && tokens.value < EARLIEST_ANTHROPIC_COMPACTION)
                .then(|| ("no compaction below 50,000 tokens".to_owned(), &tokens.span)),
        });
    let diagnostic = |(lacks, span)| {
        Diagnostic::new(
            Code::UnsupportedParameter,
            format!("the API of the format `{api}` has {lacks}"),
        )
        .at(catalog.in_manifest(&agent.path, span))
        .hint("remove it, or name another API under `formats` in katalog.yaml")
        .with_level(Level::Warning)
    };
    parameters.chain(compact).map(diagnostic).collect()
}

fn is_refused(parameter: Parameter, value: &Value, api: RequestFormat) -> bool {
    match (parameter, api) {
        (Parameter::Temperature, RequestFormat::Anthropic) => value.as_f64() > Some(1.0),
        (Parameter::ReasoningEffort, RequestFormat::Anthropic) => {
            value == "none" || value == "minimal"
        }
        (Parameter::ReasoningEffort, RequestFormat::Gemini) => {
            value == "none" || value == "xhigh" || value == "max"
        }
        (Parameter::MaxTokens, _) => value == 0,
        _ => false,
    }
}

fn refused_tools(catalog: &Catalog, agent: &Agent, api: RequestFormat) -> Vec<Diagnostic> {
    let refused = |what: &str, hint: &str| {
        Diagnostic::new(
            Code::InvalidSchema,
            format!("the API of the format `{api}` refuses {what}"),
        )
        .hint(hint)
    };
    let tools = agent.runtime.tools();
    let mut found: Vec<_> = (tools.filter_map(|(tool, place)| {
        let (what, hint) = refusal(tool, api)?;
        Some(refused(what, hint).at(place.clone()))
    }))
    .collect();
    if api == RequestFormat::OpenaiChat && agent.runtime.tools().count() > MOST_OPENAI_TOOLS {
        let too_many = refused(
            "more than 128 tools",
            "hand some of the work to another agent",
        );
        found.extend(
            agent
                .runtime
                .tool_files
                .last()
                .map(|file| too_many.at(catalog.in_manifest(&agent.path, &file.span))),
        );
    }
    let is_open =
        |schema: &Value| schema["type"] == "object" && schema["additionalProperties"] != false;
    if let Some(file) = &agent.runtime.output_schema
        && api == RequestFormat::Anthropic
        && any_schema(&file.value.schema, is_open)
    {
        let open = refused(
            "an output schema with an open object",
            "give each object `additionalProperties: false`",
        );
        found.push(open.at(Location::file(&file.value.source.path)));
    }
    found
}

fn refusal(tool: &Tool, api: RequestFormat) -> Option<(&'static str, &'static str)> {
    let is_plain = |key: &str| {
        key.len() <= 64
            && key
                .chars()
                .all(|it| it.is_ascii_alphanumeric() || "_-.".contains(it))
    };
    let mut keys = tool.parameters["properties"]
        .as_object()
        .into_iter()
        .flatten();
    let longest = if Provider::Openai.formats().contains(&api) {
        64
    } else {
        128
    };
    let lacks_items = |schema: &Value| schema["type"] == "array" && schema.get("items").is_none();
    match api {
        _ if tool.name.len() > longest => Some(("so long a name", "shorten it to 64 characters")),
        RequestFormat::Gemini => (!tool
            .name
            .starts_with(|first: char| first.is_ascii_alphabetic() || first == '_'))
        .then_some(("this name", "start it with a letter")),
        _ if tool.name.contains(['.', ':']) => {
            Some(("this name", "use only letters a to z, digits, `_` and `-`"))
        }
        RequestFormat::Anthropic => keys.any(|(key, _)| !is_plain(key)).then_some((
            "the name of one of this tool's parameters",
            "use up to 64 letters a to z, digits, `_`, `-` and `.`",
        )),
        _ => any_schema(&tool.parameters, lacks_items).then_some((
            "an array without `items` in this tool",
            "say what the array holds",
        )),
    }
}

fn any_schema(schema: &Value, holds: fn(&Value) -> bool) -> bool {
    holds(schema) || subschemas(schema).any(|(_, inner)| any_schema(inner, holds))
}
