//! What an agent's API and its model would refuse of its parameters and its request bodies.

use std::ops::Range;

use super::schemas;
use crate::bundle::compaction;
use crate::catalog::{Agent, AgentOrigin, Catalog};
use crate::diagnostic::{Code, Diagnostic, Level};
use crate::llm::{Host, Parameter, Parameters, Provider, Refused, RequestFormat, Sampling};

pub(super) fn of_agent(catalog: &Catalog, agent: &Agent) -> Vec<Diagnostic> {
    let written = &catalog.settings.formats;
    let apis = agent.apis(written);
    let mut found = Vec::from_iter(
        apis.iter()
            .flat_map(|&api| schemas::refused(catalog, agent, api)),
    );
    // One API that has them all will do, but a body that is written without one gets a warning.
    let best = apis
        .iter()
        .copied()
        .min_by_key(|&api| unsupported(catalog, agent, api).len());
    for &api in apis
        .iter()
        .filter(|&api| Some(*api) == best || written.contains(api))
    {
        let level = if Some(api) == best {
            Level::Error
        } else {
            Level::Warning
        };
        found.extend(
            unsupported(catalog, agent, api)
                .into_iter()
                .map(|it| it.with_level(level)),
        );
        found.extend(refused(catalog, agent, api));
    }
    found.extend(foreign_formats(catalog, agent));
    if !agent.is_published() {
        let unshipped = found
            .iter_mut()
            .filter(|it| it.code.adjustable_level().is_some());
        unshipped.for_each(|it| it.level = it.level.min(Level::Warning));
    }
    found.extend(schemas::doubled_tools(catalog, agent));
    found
}

/// Warns of the settings of `agent` that a body of `api` cannot carry, and so goes without.
pub fn unsupported(catalog: &Catalog, agent: &Agent, api: RequestFormat) -> Vec<Diagnostic> {
    let (runtime, provider) = (&agent.runtime, agent.target().provider);
    let parameters = runtime.parameters.iter().filter_map(|(parameter, value)| {
        let lacks = match parameter.path(api, provider) {
            _ if *parameter == Parameter::Extra => return None,
            None => format!("no `{parameter}`"),
            Some(_) if parameter.has_value(&value.value, api) => return None,
            Some(_) => format!("no `{parameter}` of {}", value.value),
        };
        Some((lacks, &value.span))
    });
    let compact = runtime
        .compact
        .iter()
        .filter(|it| compaction(it.value, api).is_none());
    let compact = compact.map(|tokens| match api {
        RequestFormat::Anthropic => ("no compaction below 50,000 tokens".to_owned(), &tokens.span),
        _ => ("no compaction".to_owned(), &tokens.span),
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

/// Why the model of `agent` would refuse its body of the format `api`.
pub fn refused(catalog: &Catalog, agent: &Agent, api: RequestFormat) -> Vec<Diagnostic> {
    let (runtime, provider) = (&agent.runtime, agent.target().provider);
    let limits = agent
        .model
        .as_ref()
        .map(|it| it.limits.clone())
        .unwrap_or_default();
    let who = agent
        .model
        .as_ref()
        .map_or("the provider".to_owned(), |it| format!("`{}`", it.id));
    let at = |span: &Range<usize>| catalog.in_manifest(&agent.path, span);
    let mut sent = runtime.parameter_values();
    sent.retain(|it, value| it.path(api, provider).is_some() && it.has_value(value, api));
    let (all, mut found) = (Parameters(&sent), Vec::new());
    for &parameter in sent.keys() {
        let place = at(&runtime.parameters[&parameter].span);
        if let Some(Refused { what, hint }) = limits
            .refusal(parameter, all)
            .or_else(|| all.conflict(parameter, api))
        {
            found.push(
                Diagnostic::new(Code::RefusedParameter, format!("{who} refuses {what}"))
                    .at(place)
                    .hint(hint),
            );
        } else if parameter.is_for_sampling() && limits.sampling == Sampling::Ignored {
            let ignored =
                Diagnostic::new(Code::IgnoredSetting, format!("{who} ignores `{parameter}`"));
            found.push(ignored.at(place).hint("remove it"));
        }
    }
    let compact = runtime
        .compact
        .iter()
        .filter(|it| limits.refuses_compaction && compaction(it.value, api).is_some());
    found.extend(compact.map(|it| {
        let refused = Diagnostic::new(Code::RefusedParameter, format!("{who} refuses `compact`"));
        refused.at(at(&it.span)).hint("remove it")
    }));
    // A gateway calls the model through whichever API takes the request.
    let is_direct = matches!(agent.target().host, None | Some(Host::Azure));
    let is_chat = api == RequestFormat::OpenaiChat && agent.origin == AgentOrigin::Manifest;
    let what = limits
        .chat_refusal(all, agent.has_tools())
        .filter(|_| is_chat && is_direct);
    found.extend(what.zip(agent.model_name.as_ref()).map(|(what, raw)| {
        Diagnostic::new(
            Code::RefusedFormat,
            format!("{who} refuses {what} through Chat Completions"),
        )
        .at(at(&raw.span))
        .hint(
            "write the format `openai`, which is for the Responses API, in place of `openai-chat`",
        )
    }));
    found
}

/// A body in another provider's format is right for a gateway, but not for that provider.
fn foreign_formats(catalog: &Catalog, agent: &Agent) -> Option<Diagnostic> {
    let (written, target) = (&catalog.settings.formats, agent.target());
    let raw = agent
        .model_name
        .as_ref()
        .filter(|_| agent.is_published() && agent.origin == AgentOrigin::Manifest)?;
    let foreign = Vec::from_iter(
        written
            .iter()
            .filter(|it| !target.formats().contains(it))
            .map(|it| it.file_name()),
    );
    if foreign.is_empty() || target.provider == Provider::Other {
        return None;
    }
    let message = format!(
        "`{}` is another provider's model, so only a gateway takes its {}",
        raw.value,
        foreign.join(" and ")
    );
    let found = Diagnostic::new(Code::ForeignFormat, message)
        .at(catalog.in_manifest(&agent.path, &raw.span));
    Some(
        match target.formats().iter().find(|it| written.contains(it)) {
            Some(own) => found
                .hint(format!("send its {}", own.file_name()))
                .with_level(Level::Note),
            None => found.hint(format!(
                "add `{}` to `formats` in katalog.yaml",
                target.formats()[0]
            )),
        },
    )
}
