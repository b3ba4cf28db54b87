//! The two sides of a comparison, with their bundles paired up.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::items::{self, Items};
use super::{Build, Kind, Scope};
use crate::bundle::{self, Bundle, BundleJson, IndexEntry, Spend, Usage};
use crate::catalog::{Access, Agent, Catalog};
use crate::diagnostic::{Code, Diagnostic};
use crate::language::Language;
use crate::llm::{Counter, Tokens};

/// A project as it is or was, compiled.
#[derive(Debug, Clone, Copy)]
pub struct Snapshot<'a> {
    pub catalog: &'a Arc<Catalog>,
    pub bundles: &'a Arc<[Bundle]>,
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

/// One bundle of either kind of side.
#[derive(Clone, Copy)]
pub(super) enum Shipped<'a> {
    Made(&'a Bundle),
    Read(&'a IndexEntry, &'a BundleJson<'static>),
}

/// One agent in one language.
pub(super) struct Pair<'a> {
    pub agent: &'a str,
    pub language: &'a Language,
    pub before: Option<Shipped<'a>>,
    pub after: Option<&'a Bundle>,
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
    pub scope: Scope<'a>,
    /// Sorted by agent and language.
    pub pairs: Vec<Pair<'a>>,
    pub moves: Moves,
    /// The base has an error that may be in the very settings that restricted something.
    is_base_unreliable: bool,
    pub items_before: Items<'a>,
    pub items_after: Items<'a>,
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
    pub fn new(before: Side<'a>, after: Snapshot<'a>, scope: Scope<'a>) -> Self {
        let key = |bundle: &'a Bundle| (&*bundle.agent.id, &bundle.language);
        let mut pairs = BTreeMap::<_, (Option<Shipped>, Option<&Bundle>)>::new();
        for bundle in bundle::published(after.bundles, scope.environment) {
            pairs.entry(key(bundle)).or_default().1 = Some(bundle);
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
                    let read = json.as_ref().map(|json| Shipped::Read(entry, json));
                    *before = read.or(after.map(Shipped::Made));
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
            after: after.catalog,
            scope,
            pairs: pairs.into_iter().map(pair).collect(),
            is_base_unreliable: before.errors().any(|error| error.code != Code::OverBudget),
            moves: Moves::default(),
            items_before,
            items_after: items::of(after.catalog),
        }
    }

    pub fn changed(&self) -> impl Iterator<Item = &Pair<'a>> {
        let differs =
            |pair: &&Pair| pair.before.map(Shipped::digest) != pair.after.map(Bundle::digest);
        self.pairs.iter().filter(differs)
    }

    pub fn catalog_before(&self) -> Option<&'a Catalog> {
        match self.before {
            Side::Project(project) => Some(project.catalog),
            Side::Nothing | Side::Build(_) => None,
        }
    }

    pub fn exists_now(&self, kind: Kind, name: &str) -> bool {
        self.items_after.contains_key(&(kind, name))
    }

    pub fn is_on_both_sides(&self, kind: Kind, name: &str) -> bool {
        let existed = match self.before {
            Side::Build(build) => build.changed.iter().flatten().any(|json| {
                json.agent == name
                    || json.context.iter().any(|it| it.name == name)
                    || json.skills.iter().any(|it| it.name == name)
            }),
            Side::Nothing | Side::Project(_) => self.items_before.contains_key(&(kind, name)),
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
        agents.flat_map(|agent| &agent.environments)
    }

    /// Whether the audience may see it on both sides. An agent is of the kind `Instructions`.
    pub fn shows(&self, kind: Kind, name: &str) -> bool {
        let Some(audience) = self.scope.audience else {
            return true;
        };
        let was_open = match self.before {
            Side::Build(build) => match &build.index.restricted {
                Some(restricted) => {
                    let teams = match kind {
                        Kind::Context | Kind::Doc => restricted.files.get(name),
                        Kind::Instructions => restricted.agents.get(name),
                        Kind::Skill => restricted.skills.get(name),
                    };
                    // 0.1.0 wrote no `formats`, and did not know what a folder's settings restrict.
                    let is_vouched_for =
                        build.index.formats.is_some() || self.exists_now(kind, name);
                    is_vouched_for
                        && teams
                            .is_none_or(|teams| audience.is_among(teams.iter().map(String::as_str)))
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
        was_open
            && !has_moved
            && self
                .access(kind, name)
                .all(|access| access.allows(audience))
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
        [self.catalog_before(), Some(self.after)].map(|catalog| {
            let agents = &catalog?.agents;
            let at = agents.binary_search_by(|agent| (*agent.id).cmp(id)).ok()?;
            Some(&*agents[at])
        })
    }

    fn access<'s>(&'s self, kind: Kind, name: &'s str) -> impl Iterator<Item = &'s Access> {
        let sides = [&self.items_before, &self.items_after].into_iter();
        sides.filter_map(move |side| Some(side.get(&(kind, name))?.access))
    }
}

impl<'a> Shipped<'a> {
    pub fn digest(self) -> &'a str {
        match self {
            Self::Made(bundle) => bundle.digest(),
            Self::Read(entry, _) => &entry.digest,
        }
    }

    pub fn path(self) -> String {
        match self {
            Self::Made(bundle) => format!("{}/bundle.json", bundle.path()),
            Self::Read(entry, _) => entry.path.clone(),
        }
    }

    pub fn json(self) -> Cow<'a, BundleJson<'a>> {
        match self {
            Self::Made(bundle) => Cow::Owned(bundle.json()),
            Self::Read(_, json) => Cow::Borrowed(json),
        }
    }

    /// `None` for a built bundle that does not say where they stand.
    pub fn instructions(self) -> Option<&'a str> {
        match self {
            Self::Made(Bundle {
                agent, language, ..
            }) => agent.instructions.get(language).or(Some("")),
            Self::Read(_, json) => json.instructions(),
        }
    }

    pub fn prompt_tokens(self) -> usize {
        match self {
            Self::Made(bundle) => bundle.cost.prompt().counted,
            Self::Read(_, json) => json.tokens.prompt,
        }
    }

    pub fn turn(self) -> Tokens {
        match self {
            Self::Made(bundle) => bundle.cost.turn(),
            Self::Read(_, BundleJson { tokens, .. }) => Tokens {
                counted: tokens.prompt.saturating_add(tokens.tools),
                low: tokens.turn.low,
                high: tokens.turn.high,
                basis: tokens.basis,
            },
        }
    }

    pub fn on_demand(self) -> Option<Tokens> {
        match self {
            Self::Made(bundle) => Some(bundle.cost.on_demand_total()),
            Self::Read(..) => None,
        }
    }

    /// A build keeps no prices, so for one that was read, those of `now` stand in.
    pub fn price(self, now: &Catalog) -> Option<Spend> {
        match self {
            Self::Made(bundle) => bundle.cost.price(),
            Self::Read(_, json) => {
                let model = now.settings.models.find(json.model.as_deref()?)?;
                let turn = self.turn();
                Usage {
                    model: &model,
                    turn,
                    fixed: turn,
                }
                .per_1000_turns()
            }
        }
    }

    /// A build keeps no turns either, so those of the bundle `now` stand in.
    pub fn per_month(self, catalog: &Catalog, now: Option<&Bundle>) -> Option<Spend> {
        match self {
            Self::Made(bundle) => bundle.cost.per_month(),
            Self::Read(_, json) => {
                let (model, turn) = (
                    catalog.settings.models.find(json.model.as_deref()?)?,
                    self.turn(),
                );
                Usage {
                    model: &model,
                    turn,
                    fixed: turn,
                }
                .per_month(now?.cost.turns_per_month?)
            }
        }
    }
}
