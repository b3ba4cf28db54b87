//! Whether each agent's model exists, and will go on existing.

use crate::catalog::{Agent, AgentOrigin, Catalog};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::llm::{Model, RequestFormat};

pub(super) fn of_agent(catalog: &Catalog, agent: &Agent) -> Option<Diagnostic> {
    match &agent.model_name {
        _ if agent.origin != AgentOrigin::Manifest || agent.is_unreadable => None,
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
