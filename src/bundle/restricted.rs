//! What a build records of who may see its parts, so that a later `diff` can withhold them.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::catalog::{Access, Visibility};

/// By name, the teams that may see it.
pub type Teams = BTreeMap<String, Vec<String>>;

/// The parts of the bundles that are not for the whole organisation.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Restricted {
    pub agents: Teams,
    pub files: Teams,
    pub skills: Teams,
}

impl Restricted {
    pub(super) fn extend(&mut self, other: &Self) {
        self.agents.extend(other.agents.clone());
        self.files.extend(other.files.clone());
        self.skills.extend(other.skills.clone());
    }
}

pub(super) fn note(teams: &mut Teams, name: &str, access: &Access) {
    if access.is_restricted() && !teams.contains_key(name) {
        teams.insert(name.to_owned(), access.teams().map(str::to_owned).collect());
    }
}

/// `access`, less those who could not see the part `name` when `teams` were recorded.
pub fn narrowed(access: &Access, teams: &Teams, name: &str) -> Access {
    teams.get(name).map_or_else(
        || access.clone(),
        |teams| {
            access.shared_with(&Access {
                visibility: Visibility::Team,
                grants: teams.clone(),
                ..Access::default()
            })
        },
    )
}
