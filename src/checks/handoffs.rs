//! Whether the agent that a conversation is handed to is there to take it.

use std::sync::Arc;

use crate::catalog::{Agent, Catalog};
use crate::diagnostic::{Code, Diagnostic};
use crate::name;

pub(super) fn of_agent(catalog: &Catalog, agent: &Agent) -> Vec<Diagnostic> {
    let check = |id: &str| {
        let Some(target) = catalog.agent(id) else {
            let open = catalog
                .agents
                .iter()
                .filter(|it| !it.access.is_restricted());
            let hint = name::suggestion(id, open.map(|it| &*it.id));
            return Some(
                Diagnostic::new(Code::UnknownAgent, format!("there is no agent `{id}`"))
                    .quoting(id)
                    .hint(hint),
            );
        };
        if !agent.is_published() || target.is_unreadable {
            return None;
        }
        let broken = lack(agent, target).map(|(what, hint)| {
            Diagnostic::new(Code::BrokenHandoff, format!("`{id}` {what}")).hint(hint)
        });
        let is_its = |it: &&Arc<Agent>| {
            it.is_published() && it.variant.as_ref().is_some_and(|it| it.of == id)
        };
        let mut forms = [target]
            .into_iter()
            .chain(catalog.agents.iter().filter(is_its));
        Some(
            broken
                .or_else(|| forms.find_map(|it| other_language(agent, it)))?
                .about(&target.path),
        )
    };
    let handoffs = agent.runtime.handoffs.iter();
    handoffs
        .filter_map(|id| Some(check(&id.value)?.at(catalog.in_manifest(&agent.path, &id.span))))
        .collect()
}

fn lack(agent: &Agent, target: &Agent) -> Option<(String, &'static str)> {
    if agent.id == target.id {
        return Some(("is this very agent".to_owned(), "remove the hand-off"));
    }
    if !target.is_published() {
        return Some((
            "is a draft, and has no bundle".to_owned(),
            "publish it, or remove the hand-off",
        ));
    }
    let hint = "name the same `environments` in both";
    match agent.environments.iter().find(|name| !target.runs_in(name)) {
        Some(name) => Some((format!("does not run in `{name}`"), hint)),
        None if agent.environments.is_empty() && !target.environments.is_empty() => Some((
            format!(
                "runs only in `{}`, and this agent in every environment",
                target.environments.join("`, `")
            ),
            hint,
        )),
        None => None,
    }
}

fn other_language(agent: &Agent, target: &Agent) -> Option<Diagnostic> {
    let mut pairs = agent
        .languages
        .iter()
        .map(|own| (own, target.language_near(own)));
    let (own, other) = pairs.find(|(own, other)| own.primary() != other.primary())?;
    let message = format!(
        "`{}` has no bundle in `{own}`, so it takes such conversations in `{other}`",
        target.id
    );
    Some(
        Diagnostic::new(Code::HandoffLanguage, message)
            .hint("add the language to that agent when its texts are translated"),
    )
}
