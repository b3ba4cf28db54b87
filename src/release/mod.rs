//! What a gated environment ships: finished bundles, which name their sources.
//!
//! ```text
//! releases/production/environment.json           lists the agents, with a checksum of each record
//! releases/production/support/release.json       the record: the bundles without their texts
//! releases/production/context/returns.md.txt     a text, once for all agents
//! ```
//!
//! Nothing in a release is made again, so neither an edit nor a newer katalog changes what it
//! ships.

mod freezing;
mod reader;
mod reading;
mod record;
mod renaming;
mod shelf;
mod sources;
mod store;
mod thawing;
mod version_1;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use freezing::Replacement;
pub use reading::{read, read_environment};
pub use record::{Evals, Record};
pub use renaming::Renamed;
pub use shelf::Shelf;
pub use sources::revoked;

use crate::bundle::Handoff;
use crate::bundle::frozen::{Frozen, KeptTexts};
use crate::catalog::Access;
use crate::language::Language;
use crate::name::{self, ProjectPath};
use crate::order::IntoSet;

pub const FOLDER: &str = "releases";

/// The releases of each gated environment, by its name.
pub type Releases = BTreeMap<String, Released>;

/// The releases of one environment.
#[derive(Debug, Clone, Default)]
pub struct Released {
    pub environment: String,
    /// The intact releases, by the ids under which they ship.
    pub agents: BTreeMap<String, Arc<Release>>,
    /// The ids of the releases that cannot be read.
    pub damaged: BTreeSet<String>,
    /// The agents that were taken out, and that `promote --all` must not bring back.
    pub withdrawn: BTreeSet<String>,
    /// Something has been promoted to the environment, even if it was withdrawn since.
    pub is_in_use: bool,
    /// All of them were read, and not just one agent's.
    pub is_whole: bool,
    /// The version of each text that is stored under the text's own name.
    newest: BTreeMap<String, String>,
}

/// One agent in one environment.
#[derive(Debug, Clone)]
pub struct Release {
    /// The id of its manifest today, which `mv` keeps up to date.
    pub source: String,
    pub record: Record,
    pub texts: Arc<KeptTexts>,
    /// Who may see each file of tools and each schema that it holds. One that is gone has no
    /// entry.
    attachments: BTreeMap<String, Access>,
}

impl Released {
    pub fn folder(&self) -> ProjectPath {
        ProjectPath::from(FOLDER).join(&self.environment)
    }

    /// The release that was made from the manifest of `agent`.
    pub fn of(&self, agent: &str) -> Option<&Arc<Release>> {
        let namesake = self.agents.get(agent).filter(|it| it.source == agent);
        namesake.or_else(|| self.agents.values().find(|it| it.source == agent))
    }

    /// Puts `release` in place of the one from the same manifest.
    pub fn insert(&mut self, mut release: Release) {
        self.withdrawn.remove(&release.source);
        let earlier = self.of(&release.source).cloned();
        earlier.iter().for_each(|earlier| release.succeed(earlier));
        let is_new = |(path, hash): &(&String, &String)| {
            earlier
                .as_ref()
                .is_none_or(|it| it.record.texts.get(*path) != Some(hash))
        };
        self.newest.extend(
            release
                .record
                .texts
                .iter()
                .filter(is_new)
                .map(|(path, hash)| (path.clone(), hash.clone())),
        );
        self.remove(earlier.as_ref().map_or(release.id(), |it| it.id()));
        self.agents
            .insert(release.id().to_owned(), Arc::new(release));
    }

    /// Whether `release` would bring back what a rollback or a withdrawal has taken out.
    pub fn would_be_undone_by(&self, release: &Release) -> bool {
        if let Some(current) = self.of(&release.source) {
            return !current.record.rolled_back.is_disjoint(&release.facts());
        }
        let records = || self.agents.values().map(|it| &it.record);
        let is_rolled_back = |(path, version): (&String, &String)| {
            records().any(|it| it.rolled_back.contains(version))
                && records().all(|it| it.texts.get(path) != Some(version))
        };
        self.withdrawn.contains(&release.source) || release.record.texts.iter().any(is_rolled_back)
    }

    pub fn remove(&mut self, id: &str) {
        self.agents.remove(id);
        self.damaged.remove(id);
    }

    /// Each hand-off to an agent that is not released in that language, with the release that has
    /// it.
    pub fn broken_handoffs(&self) -> impl Iterator<Item = (&Release, &str, &Language)> {
        self.agents.values().flat_map(move |release| {
            release
                .record
                .bundles
                .iter()
                .flat_map(move |(language, skeleton)| {
                    let targets = skeleton.bundle.get("handoffs").and_then(|it| it.as_array());
                    let tools: Vec<Handoff> = skeleton.key("handoff_tools");
                    let is_missing = move |id: &&str| {
                        let other = tools
                            .iter()
                            .find(|it| it.agent == *id)
                            .and_then(|it| it.language.as_ref());
                        let has_bundle = |it: &Arc<Release>| {
                            other
                                .into_iter()
                                .chain([language])
                                .any(|own| it.record.bundles.contains_key(own))
                        };
                        !self.damaged.contains(*id) && !self.agents.get(*id).is_some_and(has_bundle)
                    };
                    targets
                        .into_iter()
                        .flatten()
                        .filter_map(|id| id.as_str())
                        .filter(is_missing)
                        .map(move |id| (&**release, id, language))
                })
        })
    }
}

impl Release {
    /// The id under which it ships.
    pub fn id(&self) -> &str {
        &self.record.agent
    }

    pub fn frozen(&self) -> impl Iterator<Item = (&Language, Frozen)> {
        self.record.bundles.iter().map(|(language, skeleton)| {
            let frozen = Frozen {
                slug: name::portable(self.id()),
                skeleton: skeleton.clone(),
                texts: self.texts.clone(),
                restricted: self.record.restricted.clone(),
            };
            (language, frozen)
        })
    }

    pub fn digests(&self) -> BTreeSet<&str> {
        self.record
            .bundles
            .values()
            .map(|it| it.word("digest"))
            .into_set()
    }
}

/// The path of the record of the agent that ships as `id`.
pub fn record_path(environment: &str, id: &str) -> ProjectPath {
    format!(
        "{FOLDER}/{environment}/{}/{}",
        name::portable(id),
        Record::FILE
    )
    .into()
}
