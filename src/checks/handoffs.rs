//! Whether the agent that a conversation is handed to is there to take it.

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
        let (what, hint) =
            lack(agent, target).filter(|_| agent.is_published() && !target.is_unreadable)?;
        Some(
            Diagnostic::new(Code::BrokenHandoff, format!("`{id}` {what}"))
                .about(&target.path)
                .hint(hint),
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
    if let Some(language) = agent
        .languages
        .iter()
        .find(|it| !target.languages.contains(it))
    {
        return Some((
            format!("has no bundle in `{language}`"),
            "add the language to that agent",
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
