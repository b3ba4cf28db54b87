//! The two sides of a comparison, with their bundles paired up.

use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::items::{self, Items};
use super::{Build, Kind, Scope};
use crate::bundle::{self, Bundle, Restricted};
use crate::catalog::{Access, Agent, Catalog};
use crate::diagnostic::{Code, Diagnostic};
use crate::language::Language;
use crate::llm::Counter;
use crate::release::{Releases, Shipped};

/// A project as it is or was, compiled.
#[derive(Debug, Clone, Copy)]
pub struct Snapshot<'a> {
    pub catalog: &'a Arc<Catalog>,
    pub bundles: &'a Arc<[Bundle]>,
    pub releases: &'a Arc<Releases>,
    pub counter: &'a Arc<Counter>,
    pub diagnostics: &'a [Diagnostic],
}

/// What the project is compared with.
#[derive(Debug, Clone, Copy)]
pub enum Side<'a> {
    /// There was no project.
    Nothing,
    Project(Snapshot<'a>),
    Build(&'a Build),
}

/// One agent in one language.
pub(super) struct Pair<'a> {
    pub agent: &'a str,
    pub language: &'a Language,
    pub before: Option<Shipped<'a>>,
    pub after: Option<Shipped<'a>>,
}

/// The open items whose text stands in a restricted one on the other side.
#[derive(Debug, Default)]
pub(super) struct Moves {
    /// These were renamed and restricted in one change, or renamed and opened.
    pub whole: HashSet<(Kind, String)>,
    /// These keep their names, but their diffs may hold restricted lines.
    pub partial: HashSet<(Kind, String)>,
    /// This many of both hold text that was restricted before.
    pub disclosed: usize,
}

pub(super) struct Comparison<'a> {
    pub before: Side<'a>,
    pub after: &'a Catalog,
    /// The second side is these finished bundles, and `after` only says who may see what.
    pub finished: Option<&'a Build>,
    pub scope: Scope<'a>,
    /// Sorted by agent and language.
    pub pairs: Vec<Pair<'a>>,
    pub moves: Moves,
    /// The base has an error that may be in the very settings that restricted something.
    is_base_unreliable: bool,
    pub is_after_unreliable: bool,
    pub items_before: Items<'a>,
    pub items_after: Items<'a>,
    items_current: Items<'a>,
}

impl<'a> Side<'a> {
    pub(super) fn errors(self) -> impl Iterator<Item = &'a Diagnostic> {
        let found = match self {
            Self::Project(project) => project.diagnostics,
            Self::Nothing | Self::Build(_) => &[],
        };
        found.iter().filter(|found| found.is_error())
    }
}

impl<'a> Comparison<'a> {
    pub fn new(
        before: Side<'a>,
        after: &'a Catalog,
        bundles: Vec<Shipped<'a>>,
        scope: Scope<'a>,
    ) -> Self {
        let key = |bundle: &'a Bundle| (&*bundle.agent.id, &bundle.language);
        let mut pairs = BTreeMap::<_, (Option<Shipped>, Option<Shipped>)>::new();
        for bundle in bundles {
            pairs
                .entry((bundle.agent(), bundle.language()))
                .or_default()
                .1 = Some(bundle);
        }
        let mut items_before = HashMap::default();
        match before {
            Side::Nothing => {}
            Side::Project(project) => {
                items_before = items::of(project.catalog);

                for bundle in bundle::published(project.bundles, scope.environment) {
                    pairs.entry(key(bundle)).or_default().0 = Some(Shipped::Made(bundle));
                }
            }
            Side::Build(build) => {
                for (entry, json) in build.index.bundles.iter().zip(&build.changed) {
                    let (before, after) = pairs.entry((&entry.agent, &entry.language)).or_default();
                    *before = json.as_ref().map(Shipped::Stored).or(*after);
                }
            }
        }
        let pair = |((agent, language), (before, after))| Pair {
            agent,
            language,
            before,
            after,
        };
        Self {
            before,
            after,
            finished: None,
            items_current: scope.current.map(items::of).unwrap_or_default(),
            scope,
            pairs: pairs.into_iter().map(pair).collect(),
            is_base_unreliable: before.errors().any(|error| error.code != Code::OverBudget),
            is_after_unreliable: false,
            moves: Moves::default(),
            items_before,
            items_after: items::of(after),
        }
    }

    pub fn changed(&self) -> impl Iterator<Item = &Pair<'a>> {
        let differs =
            |pair: &&Pair| pair.before.map(Shipped::digest) != pair.after.map(Shipped::digest);
        // The first call works the digests out, which is worth all cores.
        self.pairs
            .par_iter()
            .filter(differs)
            .collect::<Vec<_>>()
            .into_iter()
    }

    pub fn catalog_before(&self) -> Option<&'a Catalog> {
        match self.before {
            Side::Project(project) => Some(project.catalog),
            Side::Nothing | Side::Build(_) => None,
        }
    }

    pub fn exists_now(&self, kind: Kind, name: &str) -> bool {
        self.items_after.contains_key(&(kind.of_item(), name))
    }

    pub fn is_on_both_sides(&self, kind: Kind, name: &str) -> bool {
        let existed = match self.before {
            Side::Build(build) => build
                .changed
                .iter()
                .flatten()
                .map(|stored| &stored.json)
                .any(|json| {
                    json.agent == name
                        || json.context.iter().any(|it| it.name == name)
                        || json.skills.iter().any(|it| it.name == name)
                }),
            Side::Nothing | Side::Project(_) => {
                self.items_before.contains_key(&(kind.of_item(), name))
            }
        };
        existed && self.exists_now(kind, name)
    }

    pub fn sees(&self, access: &Access) -> bool {
        self.scope
            .audience
            .is_none_or(|audience| access.allows(audience))
    }

    /// The environments that the agents which the audience may see name, on the side `catalog`.
    pub fn environments(&self, catalog: &'a Catalog) -> impl Iterator<Item = &'a String> {
        let agents = catalog
            .agents
            .iter()
            .filter(|agent| self.shows(Kind::Instructions, &agent.id));
        agents
            .flat_map(|agent| &agent.environments)
            .chain(catalog.settings.environments.keys())
    }

    /// Whether the audience may see it on both sides. An agent is of the kind `Instructions`.
    pub fn shows(&self, kind: Kind, name: &str) -> bool {
        let Some(audience) = self.scope.audience else {
            return true;
        };
        let kind = kind.of_item();
        let was_open = match self.before {
            Side::Build(build) => match &build.index.restricted {
                Some(restricted) => {
                    // 0.1.0 wrote no `formats`, and did not know what a folder's settings restrict.
                    let is_vouched_for =
                        build.index.formats.is_some() || self.exists_now(kind, name);
                    is_vouched_for && self.was_open(restricted, kind, name)
                }
                // Nothing says who could see it, so the project has to vouch for it.
                None => self.exists_now(kind, name),
            },
            Side::Nothing | Side::Project(_) => {
                !self.is_base_unreliable || self.exists_now(kind, name)
            }
        };
        let has_moved =
            !self.moves.whole.is_empty() && self.moves.whole.contains(&(kind, name.to_owned()));
        let finished = self
            .finished
            .and_then(|build| build.index.restricted.as_ref());
        was_open
            && finished.is_none_or(|restricted| self.was_open(restricted, kind, name))
            && (!self.is_after_unreliable || self.items_current.contains_key(&(kind, name)))
            && !has_moved
            && self
                .access(kind, name)
                .all(|access| access.allows(audience))
    }

    /// Whether the audience could see it when a build or a release recorded `restricted`. The item may
    /// have left the project since.
    pub fn was_open(&self, restricted: &Restricted, kind: Kind, name: &str) -> bool {
        let teams = match kind {
            Kind::Context | Kind::Doc => restricted.files.get(name),
            Kind::Instructions | Kind::Suffix => restricted.agents.get(name),
            Kind::Attachment => None,
            Kind::Skill => restricted.skills.get(name),
        };
        teams
            .zip(self.scope.audience)
            .is_none_or(|(teams, audience)| audience.is_among(teams.iter().map(String::as_str)))
    }

    /// Whether the audience may see it, as a part of both bundles.
    pub fn shows_in(&self, bundles: [Option<Shipped>; 2], kind: Kind, name: &str) -> bool {
        self.shows(kind, name)
            && bundles.iter().flatten().all(|bundle| match bundle {
                Shipped::Made(_) => true,
                Shipped::Stored(stored) => self.was_open(&stored.restricted, kind, name),
            })
    }

    /// How many of the files, skills and agents that the audience may see were withheld before.
    pub fn disclosed(&self) -> usize {
        let Some(audience) = self.scope.audience else {
            return 0;
        };
        let is_disclosed = |&(kind, name): &(Kind, &str)| {
            // Settings that could not be read may have been open all along.
            !self.shows(kind, name)
                && !self.moves.whole.contains(&(kind, name.to_owned()))
                && self.access(kind, name).all(|access| !access.undetermined)
        };
        let open = self
            .items_after
            .iter()
            .filter(|(_, item)| item.access.allows(audience));
        open.filter(|(key, _)| is_disclosed(key)).count() + self.moves.disclosed
    }

    /// The old one and the new one, where it has changed hands.
    pub fn owners(&self, kind: Kind, name: &str) -> Vec<String> {
        super::sorted(self.access(kind, name).flat_map(|access| &access.owner))
    }

    /// As it was and as it is, where that is known.
    pub fn agents(&self, id: &str) -> [Option<&'a Agent>; 2] {
        [self.catalog_before(), Some(self.after)].map(|catalog| Some(&**catalog?.agent(id)?))
    }

    fn access<'s>(&'s self, kind: Kind, name: &'s str) -> impl Iterator<Item = &'s Access> {
        let sides = [&self.items_before, &self.items_after, &self.items_current].into_iter();
        sides.filter_map(move |side| Some(side.get(&(kind.of_item(), name))?.access))
    }
}
