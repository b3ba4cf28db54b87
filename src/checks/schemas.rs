//! What an API would refuse of an agent's tools, and of the schema of its answers.

use std::collections::HashMap;

use crate::bundle::Handoff;
use crate::catalog::{Agent, Catalog};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::llm::{Provider, RequestFormat, Tool, schema};

const MOST_OPENAI_TOOLS: usize = 128;

pub(super) fn refused(catalog: &Catalog, agent: &Agent, api: RequestFormat) -> Vec<Diagnostic> {
    let (runtime, mut found) = (&agent.runtime, Vec::new());
    let refused = |what: &str, hint: &str| {
        let message = format!("the API of the format `{api}` refuses {what}");
        Diagnostic::new(Code::InvalidSchema, message).hint(hint)
    };
    for file in &runtime.tool_files {
        for (tool, place) in &file.value.tools {
            found.extend(
                refused_name(tool, api).map(|(what, hint)| refused(what, hint).at(place.clone())),
            );
            let is_demanded =
                file.value.strict.contains(&tool.name) && Provider::Openai.formats().contains(&api);
            let obstacle = is_demanded
                .then(|| schema::obstacle_to_strict(&schema::of_tool(&tool.parameters, api)));
            found.extend(obstacle.flatten().map(|what| {
                refused(
                    &format!("a strict tool with {what}"),
                    "change that, or remove `strict`",
                )
                .at(place.clone())
            }));
        }
    }
    let count = runtime.tools().count() + runtime.handoffs.len();
    if api == RequestFormat::OpenaiChat && count > MOST_OPENAI_TOOLS {
        let too_many = refused(
            "more than 128 tools",
            "hand some of the work to another agent",
        );
        found.extend(
            runtime
                .tool_files
                .last()
                .map(|file| too_many.at(catalog.in_manifest(&agent.path, &file.span))),
        );
    }
    if let Some(file) = runtime
        .output_schema
        .as_ref()
        .filter(|_| api == RequestFormat::Anthropic)
        && let Some(what) =
            schema::obstacle_at_anthropic(&schema::of_output(&file.value.schema, api))
    {
        let source = &file.value.source;
        let keyword = what
            .split(['`', ':'])
            .nth(1)
            .and_then(|word| source.text.find(word));
        let hint = match &*what {
            "recursion" => "write out as many levels as you need",
            "`oneOf`" => "write `anyOf`",
            _ if what.starts_with("an object") => {
                "add that to each object; in Pydantic, set `extra=\"forbid\"`"
            }
            _ => "say it in the `description` instead, and check it in your program",
        };
        let place = keyword
            .filter(|_| !what.starts_with("an object"))
            .unwrap_or_default();
        found.push(
            refused(&format!("an output schema with {what}"), hint)
                .at(Location::span(source, place..place)),
        );
    }
    found
}

fn refused_name(tool: &Tool, api: RequestFormat) -> Option<(&'static str, &'static str)> {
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
        RequestFormat::Openai | RequestFormat::OpenaiChat => None,
    }
}

pub(super) fn doubled_tools(catalog: &Catalog, agent: &Agent) -> Vec<Diagnostic> {
    let own = agent
        .runtime
        .tools()
        .map(|(tool, place)| (tool.name.clone(), place.clone()));
    let handoffs = agent.runtime.handoffs.iter();
    let handoffs = handoffs.map(|id| {
        (
            Handoff::tool_name(&id.value),
            catalog.in_manifest(&agent.path, &id.span),
        )
    });
    let mut seen = HashMap::new();
    let doubled = own.chain(handoffs).filter_map(|(name, place)| {
        let message = format!("`{}` has two tools named `{name}`", agent.id);
        let first = seen.insert(name, place.clone())?;
        let twice = Diagnostic::new(Code::DuplicateKey, message)
            .at(place)
            .also(first, "the first");
        Some(
            twice
                .about(&agent.path)
                .hint("rename one, or name its file once"),
        )
    });
    doubled.collect()
}
