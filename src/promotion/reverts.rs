//! Finds the rollbacks that were made with git, and so left no word in the releases.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::files::Files;
use crate::files::git::Repository;
use crate::load;
use crate::order::IntoMap;
use crate::project::Project;
use crate::release::{self, Record, Released, record_path};

/// The releases of `environment`, each with what a revert has taken out of it as rolled back.
pub(super) fn noted(project: &Project, environment: &str, released: &Released) -> Released {
    let mut released = released.clone();
    // Without a history, there has been no revert either.
    let Some(repository) = project
        .files
        .root()
        .and_then(|root| Repository::open(root).ok())
        .map(Arc::new)
    else {
        return released;
    };
    let reverted = repository
        .reverted(&format!("{}/*/{}", released.folder(), Record::FILE))
        .unwrap_or_default();
    let (reverted, mut earlier) = (reverted.into_map(), BTreeMap::new());
    for release in released.agents.values_mut() {
        let Some(revision) = reverted.get(&record_path(environment, release.id())) else {
            continue;
        };
        let then = earlier.entry(revision).or_insert_with(|| {
            let files = Files::at_commit(&repository, revision);
            release::read_environment(
                &files,
                &load::load(&files).0,
                environment,
                None,
                &mut Vec::new(),
            )
        });
        if let Some(taken_back) = then.agents.get(release.id()) {
            let facts = &taken_back.facts() - &release.facts();
            Arc::make_mut(release).record.rolled_back.extend(facts);
        }
    }
    released
}
