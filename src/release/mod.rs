//! What an environment ships: bundles that are made from the sources, or releases that were promoted.
//!
//! A release is a folder of finished files, with their hashes. Nothing in it is made again, so neither an
//! edit nor a newer katalog changes what it ships.

mod reading;
mod revoked;
mod shipped;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use reading::{read, read_one};
pub use revoked::revoked;
use serde::{Deserialize, Serialize};
pub use shipped::{Shipped, Stored, index};

use crate::bundle::{Bundle, Restricted};
use crate::catalog::{Agent, Catalog};
use crate::language::Language;
use crate::llm::RequestFormat;
use crate::name::ProjectPath;
use crate::text::{pretty_json, sha256};

pub const FOLDER: &str = "releases";
const RECORD: &str = "release.json";
const SCHEMA: u32 = 1;

/// The sound releases of the agents that still run in their environments, by environment and agent.
#[derive(Debug, Default)]
pub struct Releases(BTreeMap<(String, String), Release>);

/// One agent in one environment.
#[derive(Debug, Clone)]
pub struct Release {
    record: Record,
    pub bundles: Vec<Arc<Stored>>,
}

/// `release.json`.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct Record {
    schema: u32,
    agent: String,
    /// This says who could see its parts when it was promoted.
    restricted: Arc<Restricted>,
    /// The SHA-256 of each of its files, by the path from here.
    files: BTreeMap<String, String>,
}

impl Releases {
    pub fn of(&self, environment: &str, agent: &str) -> Option<&Release> {
        self.0.get(&(environment.to_owned(), agent.to_owned()))
    }

    /// What `environment` ships, sorted by agent. `bundles` are those that the sources give for it.
    pub fn shipped<'a>(
        &'a self,
        catalog: &Catalog,
        bundles: &'a [Bundle],
        environment: Option<&str>,
    ) -> Vec<Shipped<'a>> {
        let Some(name) = environment.filter(|name| catalog.settings.has_releases(name)) else {
            return crate::bundle::published(bundles, environment)
                .map(Shipped::Made)
                .collect();
        };
        let releases = self.0.iter().filter(|((own, _), _)| own == name);
        releases
            .flat_map(|(_, release)| release.shipped())
            .collect()
    }
}

impl Release {
    /// `bundles` are those of one agent, in all its languages.
    pub fn new(agent: &Agent, bundles: &[&Bundle], formats: &[RequestFormat]) -> Self {
        let restricted = Arc::new(Restricted::of(bundles.iter().copied()));
        let stored = |bundle: &&Bundle| {
            let json = bundle.json().into_owned();
            let requests = formats.iter().map(|&it| {
                (
                    format!("{it}.json"),
                    pretty_json(&json.request(it, agent.model.as_deref())),
                )
            });
            let files = requests.chain([(Stored::JSON.to_owned(), pretty_json(&json))]);
            let files = files
                .map(|(name, bytes)| (name, String::from_utf8_lossy(&bytes).into_owned()))
                .collect();
            Arc::new(Stored {
                folder: bundle.path(),
                json,
                files,
                restricted: restricted.clone(),
            })
        };
        let bundles: Vec<_> = bundles.iter().map(stored).collect();
        let files = texts(&bundles)
            .map(|(path, text)| (path, sha256(text)))
            .collect();
        let record = Record {
            schema: SCHEMA,
            agent: agent.id.clone(),
            restricted,
            files,
        };
        Self { record, bundles }
    }

    pub fn shipped(&self) -> impl Iterator<Item = Shipped<'_>> {
        self.bundles.iter().map(Shipped::Stored)
    }

    /// The first hand-off to an agent that `release_of` does not ship in that language.
    pub fn broken_handoff<'a>(
        &self,
        release_of: impl Fn(&str) -> Option<&'a Self>,
    ) -> Option<(&str, &Language)> {
        self.bundles.iter().find_map(|stored| {
            let json = &stored.json;
            let is_there = |id: &&String| {
                release_of(id)
                    .is_some_and(|it| it.shipped().any(|it| *it.language() == json.language))
            };
            Some((
                &**json.runtime.handoffs.iter().find(|id| !is_there(id))?,
                &json.language,
            ))
        })
    }

    /// Whether it ships what `bundles` would.
    pub fn is_current<'a>(&self, bundles: impl IntoIterator<Item = &'a Bundle>) -> bool {
        self.digests() == bundles.into_iter().map(Bundle::digest).collect()
    }

    /// Whether it has the same digests and the same request formats.
    pub fn ships_the_same(&self, other: &Self) -> bool {
        self.record.files.keys().eq(other.record.files.keys()) && self.digests() == other.digests()
    }

    fn digests(&self) -> BTreeSet<&str> {
        self.shipped().map(Shipped::digest).collect()
    }

    /// Every file of it, by its path in `folder`. The record comes last.
    pub fn files(&self, folder: &ProjectPath) -> Vec<(ProjectPath, String)> {
        let record = (
            RECORD.to_owned(),
            String::from_utf8_lossy(&pretty_json(&self.record)).into_owned(),
        );
        let files = texts(&self.bundles)
            .map(|(path, text)| (path, text.clone()))
            .chain([record]);
        files
            .map(|(path, text)| (folder.join(&path), text))
            .collect()
    }
}

/// The folder of the release of the agent with this slug.
pub fn folder(environment: &str, slug: &str) -> ProjectPath {
    ProjectPath::from(FOLDER).join(environment).join(slug)
}

fn texts(bundles: &[Arc<Stored>]) -> impl Iterator<Item = (String, &String)> {
    bundles.iter().flat_map(|it| {
        it.files
            .iter()
            .map(|(name, text)| (format!("{}/{name}", it.json.language), text))
    })
}
