//! Whether a saved question names what there is, so that a slip shows before a model is paid.

use crate::catalog::{Agent, Catalog};
use crate::diagnostic::{Code, Diagnostic};
use crate::name;

pub(super) fn of_agent(catalog: &Catalog, agent: &Agent) -> Vec<Diagnostic> {
    let reads = agent.expected_reads.iter();
    let reads = reads
        .filter(|it| {
            catalog.find_file(&it.value).is_none() && catalog.find_skill(&it.value).is_none()
        })
        .map(|raw| {
            let bound = agent.bindings.iter().map(|it| &*catalog.file(it.file).name);
            let unknown = Diagnostic::new(
                Code::UnknownFile,
                format!("there is no file or skill `{}`", raw.value),
            );
            (unknown.hint(name::suggestion(&raw.value, bound)), raw)
        });
    let agents = agent.expected_agents.iter();
    let agents = agents
        .filter(|it| catalog.agent(&it.value).is_none())
        .map(|raw| {
            let targets = agent.runtime.handoffs.iter().map(|it| &*it.value);
            let unknown = Diagnostic::new(
                Code::UnknownAgent,
                format!("there is no agent `{}`", raw.value),
            );
            (unknown.hint(name::suggestion(&raw.value, targets)), raw)
        });
    let own = reads
        .chain(agents)
        .filter(|(_, raw)| !agent.inherits(&raw.span));
    own.map(|(found, raw)| {
        found
            .quoting(&raw.value)
            .at(catalog.in_manifest(&agent.path, &raw.span))
    })
    .collect()
}
