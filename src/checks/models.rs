//! Whether each agent's model exists, will go on existing, and takes the requests that are written
//! for it.

use crate::bundle::Bundle;
use crate::catalog::{Agent, AgentOrigin, Catalog};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::llm::{ChatSupport, Model, Parameter, RequestFormat};

pub(super) fn of_agent(catalog: &Catalog, agent: &Agent) -> Option<Diagnostic> {
    match &agent.model_name {
        _ if agent.origin != AgentOrigin::Manifest => None,
        Some(raw) => Some(
            unknown_or_retired(catalog, agent, &raw.value)?
                .at(catalog.in_manifest(&agent.path, &raw.span)),
        ),
        None => missing(catalog, agent),
    }
}

fn unknown_or_retired(catalog: &Catalog, agent: &Agent, raw: &str) -> Option<Diagnostic> {
    let table = &catalog.settings.models;
    let Some(model) = &agent.model else {
        let message = format!(
            "unknown model `{raw}`: its counts are uncalibrated, with no window and no price"
        );
        return Some(Diagnostic::new(Code::UnknownModel, message).hint(table.hint_for(raw)));
    };
    retired(catalog, model)
}

/// A build has no clock, so a day is past if the model table is younger.
pub(super) fn retired(catalog: &Catalog, model: &Model) -> Option<Diagnostic> {
    let (table, day) = (&catalog.settings.models, model.shutdown.as_ref()?);
    let fate = if *day <= table.date {
        "was retired"
    } else {
        "will be retired"
    };
    let hint = match &model.successor {
        Some(next) => format!(
            "its successor is `{next}`; `katalog tokens --model {next}` shows what that would cost"
        ),
        None => "choose another model".to_owned(),
    };
    let retired = Diagnostic::new(
        Code::RetiredModel,
        format!("`{}` {fate} on {day}", model.id),
    );
    Some(retired.hint(hint).caused_by(&model.id))
}

/// A request body should name a model. Only Gemini's never does.
fn missing(catalog: &Catalog, agent: &Agent) -> Option<Diagnostic> {
    let is_needed = catalog
        .settings
        .formats
        .iter()
        .any(|format| *format != RequestFormat::Gemini);
    let message = format!(
        "`{}` names no model, so its request bodies have none",
        agent.id
    );
    let missing = Diagnostic::new(Code::MissingModel, message)
        .at(Location::file(&agent.path))
        .hint("set `model`, or add it to each request when you send it");
    (is_needed && agent.is_published()).then_some(missing)
}

/// Says why the model of `bundle` would refuse a request in `format`, if it would.
pub fn refused_format(
    catalog: &Catalog,
    bundle: &Bundle,
    format: RequestFormat,
) -> Option<Diagnostic> {
    let agent = &bundle.agent;
    let (model, raw) = agent.model.as_ref().zip(agent.model_name.as_ref())?;
    let effort = agent.runtime.parameters.get(&Parameter::ReasoningEffort);
    let what = match model.chat {
        _ if format != RequestFormat::OpenaiChat || agent.origin != AgentOrigin::Manifest => {
            return None;
        }
        ChatSupport::Refused => "every request",
        _ if bundle.tools().is_empty() => return None,
        ChatSupport::Full => return None,
        ChatSupport::NoTools => "tools",
        ChatSupport::ToolsWithoutReasoning if effort.is_some_and(|it| it.value == "none") => {
            return None;
        }
        ChatSupport::ToolsWithoutReasoning => "tools, unless `reasoning_effort` is `none`,",
    };
    let message = format!("`{}` refuses {what} through Chat Completions", model.id);
    let hint = "send the body of the format `openai`, which is for the Responses API";
    Some(
        Diagnostic::new(Code::RefusedFormat, message)
            .at(catalog.in_manifest(&agent.path, &raw.span))
            .hint(hint),
    )
}
