//! What a build records of who may see its parts, so that a later `diff` can withhold them.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Bundle;
use crate::catalog::Access;

/// By name, the teams that may see it.
type Teams = BTreeMap<String, Vec<String>>;

/// The parts of the bundles that are not for the whole organisation.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Restricted {
    pub agents: Teams,
    pub files: Teams,
    pub skills: Teams,
}

impl Restricted {
    pub fn of<'a>(bundles: impl IntoIterator<Item = &'a Bundle>) -> Self {
        let mut all = Self::default();
        bundles.into_iter().for_each(|bundle| all.add(bundle));
        all
    }

    pub fn add(&mut self, bundle: &Bundle) {
        note(&mut self.agents, &bundle.agent.id, &bundle.agent.access);
        for entry in &bundle.entries {
            note(&mut self.files, &entry.file.name, &entry.file.access);
        }
        for (_, skill) in bundle.skills.iter().chain(&bundle.preloaded) {
            note(&mut self.skills, &skill.name, &skill.access);
        }
    }

    pub fn extend(&mut self, other: &Self) {
        self.agents.extend(other.agents.clone());
        self.files.extend(other.files.clone());
        self.skills.extend(other.skills.clone());
    }
}

fn note(teams: &mut Teams, name: &str, access: &Access) {
    if access.is_restricted() && !teams.contains_key(name) {
        teams.insert(name.to_owned(), access.teams().map(str::to_owned).collect());
    }
}
