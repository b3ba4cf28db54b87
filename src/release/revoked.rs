//! A release must not go on shipping what has been switched off or restricted since.

use std::collections::BTreeSet;

use super::{RECORD, Release, folder};
use crate::catalog::{Access, Agent, Audience, Catalog};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::name;

pub fn revoked(
    release: &Release,
    agent: &Agent,
    environment: &str,
    catalog: &Catalog,
) -> Vec<Diagnostic> {
    let owner = Audience::from(agent.access.owner.clone());
    let why = |is_enabled: bool, access: &Access| match () {
        _ if !is_enabled => Some("has been switched off"),
        _ if !access.undetermined && !agent.access.undetermined && !access.allows(&owner) => {
            Some("its owner may no longer see")
        }
        _ => None,
    };
    let jsons = release.bundles.iter().map(|stored| &stored.json);
    let held = jsons.clone().flat_map(|json| &json.context);
    let names: BTreeSet<_> = held.clone().map(|it| &*it.name).collect();
    // A file that was renamed as well is known by its text.
    let is_gone = |name: &str| {
        catalog
            .files
            .binary_search_by(|file| (*file.name).cmp(name))
            .is_err()
    };
    let hashes: BTreeSet<_> = held
        .filter(|it| is_gone(&it.name))
        .map(|it| &*it.sha256)
        .collect();
    let files = catalog.files.iter().filter_map(|file| {
        let why = why(file.enabled, &file.access)?;
        let is_held = names.contains(&*file.name)
            || (!hashes.is_empty() && file.texts().any(|it| hashes.contains(it.sha256())));
        is_held.then(|| (&file.name, file.original.path(), why))
    });
    let skills = catalog.skills.iter().filter_map(|skill| {
        let why = why(skill.enabled, &skill.access)?;
        let is_held = jsons
            .clone()
            .flat_map(|json| &json.skills)
            .any(|it| it.name == skill.name);
        is_held.then(|| (&skill.name, skill.original.path(), why))
    });
    let diagnostic = |(name, path, why)| {
        let id = &agent.id;
        Diagnostic::new(
            Code::RevokedRelease,
            format!("the release of `{id}` in `{environment}` holds `{name}`, which {why}"),
        )
        .at(Location::file(
            folder(environment, &agent.slug).join(RECORD),
        ))
        .about(path)
        .about(&agent.path)
        .hint(format!(
            "run `katalog promote {} --to {environment}` to ship the agent without it",
            name::shell_word(id)
        ))
    };
    files.chain(skills).map(diagnostic).collect()
}
