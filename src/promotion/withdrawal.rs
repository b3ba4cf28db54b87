//! Takes agents out of a gated environment.

use std::collections::BTreeSet;

use super::{gated, require_intact};
use crate::error::Error;
use crate::files::Change;
use crate::name::{self, shell_word};
use crate::order::IntoSet;
use crate::project::Project;

/// Gives the ids under which they shipped too. Their manifests may be gone, and the sources may
/// have errors.
pub fn withdraw(
    project: &Project,
    agents: &[String],
    from: &str,
) -> Result<(Change, BTreeSet<String>), Error> {
    let before = gated(project, from)?;
    let shipped = || {
        before
            .agents
            .keys()
            .chain(&before.damaged)
            .map(String::as_str)
    };
    let id_of = |raw: &String| {
        let by_source = || Some(before.of(&project.find_agent(raw)?.id)?.id());
        let id = by_source().or_else(|| shipped().find(|id| name::fold(id) == name::fold(raw)));
        id.map(str::to_owned).ok_or_else(|| {
            Error::refused(
                format!("`{raw}` has no release in `{from}`"),
                name::suggestion(raw, shipped()),
            )
        })
    };
    let ids = agents
        .iter()
        .map(id_of)
        .collect::<Result<BTreeSet<_>, _>>()?;
    let mut released = before.clone();
    ids.iter().for_each(|id| released.remove(id));
    // Only an agent that still has its manifest could come back.
    let sources = ids
        .iter()
        .map(|id| before.agents.get(id).map_or(id, |it| &it.source));
    released.withdrawn.extend(sources.cloned());
    released
        .withdrawn
        .retain(|id| project.catalog.agent(id).is_some());
    require_intact(project, &released)?;
    let stranded = Vec::from_iter(
        released
            .broken_handoffs()
            .filter(|(_, target, _)| ids.contains(*target)),
    );
    if let Some((release, target, _)) = stranded.first() {
        let holders = Vec::from_iter(
            stranded
                .iter()
                .map(|(it, ..)| shell_word(&it.source))
                .into_set(),
        )
        .join(" ");
        return Err(Error::refused(
            format!(
                "the release of `{}` hands off to `{target}`",
                release.source
            ),
            format!(
                "take the hand-off out and run `katalog promote {holders} --to {from}` first, or withdraw those agents too"
            ),
        ));
    }
    Ok((released.change(&project.files)?, ids))
}
