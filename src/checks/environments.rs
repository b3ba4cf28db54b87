//! Runs a check of one agent in each of its environments, and says where each finding holds.

use super::Subject;
use crate::bundle::Bundle;
use crate::catalog::{Agent, Catalog};
use crate::diagnostic::Diagnostic;
use crate::parallel;

/// For a check that needs no bundle, and so runs on every agent whichever were assembled.
pub(super) fn of_agents(
    catalog: &Catalog,
    check: fn(&Catalog, &Agent) -> Vec<Diagnostic>,
) -> Vec<Diagnostic> {
    let in_all = |agent: &Agent| {
        merged(
            check(catalog, agent),
            agent
                .overrides
                .iter()
                .map(|(name, overridden)| (&**name, check(catalog, overridden))),
        )
    };
    parallel::flat_map(&catalog.agents, |agent| in_all(agent))
}

pub(super) fn of_bundles(
    subject: Subject<'_>,
    check: fn(Subject<'_>, &[&Bundle]) -> Vec<Diagnostic>,
) -> Vec<Diagnostic> {
    let in_environment = |agent: &Agent, name| {
        let own = subject.deployments.get(name).of(&agent.id);
        check(
            subject,
            &Vec::from_iter(own.iter().filter_map(|it| it.source.as_deref())),
        )
    };
    let agents = Vec::from_iter(
        subject
            .deployments
            .get(None)
            .agents()
            .map(|own| &own[0].agent),
    );
    parallel::flat_map(agents, |agent| {
        merged(
            in_environment(agent, None),
            agent
                .overrides
                .keys()
                .map(|name| (&**name, in_environment(agent, Some(name)))),
        )
    })
}

/// `plain` are the findings without any overrides. What an environment has too is told once.
fn merged<'a>(
    mut plain: Vec<Diagnostic>,
    overridden: impl Iterator<Item = (&'a str, Vec<Diagnostic>)>,
) -> Vec<Diagnostic> {
    let is_same = |a: &Diagnostic, b: &Diagnostic| {
        (a.code, &a.message, a.level) == (b.code, &b.message, b.level)
    };
    let mut own = Vec::new();
    for (name, found) in overridden {
        for mended in plain
            .iter_mut()
            .filter(|known| !found.iter().any(|it| is_same(it, known)))
        {
            mended.details.mended_in.push(name.to_owned());
        }
        let new = found
            .into_iter()
            .filter(|it| !plain.iter().any(|known| is_same(it, known)));
        own.extend(new.map(|it| {
            Diagnostic {
                message: format!("in `{name}`, {}", it.message),
                ..it
            }
            .only_in(name)
        }));
    }
    plain.extend(own);
    plain
}
