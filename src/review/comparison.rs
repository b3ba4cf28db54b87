//! Two sides with their bundles paired up, and what the audience may see of them.

use std::sync::Arc;

use foldhash::HashSet;

use super::items::{self, Items};
use super::renames::{self, Renames};
use super::shipped::{Origin, Shipped};
use super::{Kind, Scope, Side};
use crate::catalog::{Access, Agent, Catalog};
use crate::language::Language;
use crate::order::{IntoMap, IntoSet};
use crate::parallel;

/// One agent in one language.
pub(super) struct Pair<'a> {
    /// The id under which it ships.
    pub agent: &'a str,
    pub language: &'a Language,
    pub before: Option<Shipped<'a>>,
    pub after: Option<Shipped<'a>>,
}

/// The open items whose text stands in a restricted one on the other side.
#[derive(Debug, Clone, Default)]
pub(super) struct Moves {
    /// The entries that one change renamed and restricted, or renamed and opened.
    pub whole: HashSet<(Kind, String)>,
    /// The entries that keep their names, but whose diffs may hold restricted lines.
    pub partial: HashSet<(Kind, String)>,
    /// How many of both hold text that was restricted before.
    pub disclosed: usize,
}

pub(super) struct Comparison<'a> {
    pub before: Side<'a>,
    pub after: Side<'a>,
    pub scope: Scope<'a>,
    /// Sorted by agent and language.
    pub pairs: Vec<Pair<'a>>,
    pub moves: Moves,
    pub known: Arc<Known<'a>>,
}

/// What the catalogues of both sides hold, whichever of their bundles are compared.
pub(super) struct Known<'a> {
    pub before: Items<'a>,
    /// A build has no catalogue, so today's stands in for it.
    pub after: Items<'a>,
    /// Empty where the second side is today's project.
    current: Items<'a>,
    pub renames: Renames<'a>,
    is_before_unreliable: bool,
    is_after_unreliable: bool,
}

impl Pair<'_> {
    pub fn differs(&self) -> bool {
        self.before.map(Shipped::digest) != self.after.map(Shipped::digest)
    }

    /// The id of its manifest.
    pub fn source(&self) -> &str {
        self.after
            .or(self.before)
            .map_or(self.agent, |it| it.agent().name)
    }
}

impl<'a> Comparison<'a> {
    pub fn new(before: Side<'a>, after: Side<'a>, scope: Scope<'a>) -> Self {
        let other = after
            .catalog()
            .filter(|it| !std::ptr::eq(*it, scope.current));
        let (then, now) = (
            before.catalog().map(items::of).unwrap_or_default(),
            items::of(other.unwrap_or(scope.current)),
        );
        let known = Known {
            renames: renames::between(&then, &now),
            before: then,
            after: now,
            current: other.map(|_| items::of(scope.current)).unwrap_or_default(),
            is_before_unreliable: before.is_unreliable(),
            is_after_unreliable: other.is_some() && after.is_unreliable(),
        };
        Self {
            before,
            after,
            scope,
            pairs: pairs(before, after, scope),
            moves: Moves::default(),
            known: Arc::new(known),
        }
    }

    /// A comparison of other bundles of the same two projects.
    pub fn narrowed(&self, before: Side<'a>, after: Side<'a>, environment: &'a str) -> Self {
        let scope = Scope {
            environment: Some(environment),
            other_environment: None,
            ..self.scope
        };
        Self {
            before,
            after,
            scope,
            pairs: pairs(before, after, scope),
            moves: self.moves.clone(),
            known: self.known.clone(),
        }
    }

    pub fn changed(&self) -> impl Iterator<Item = &Pair<'a>> {
        // The first call works the digests out, which is worth all cores.
        parallel::map(&self.pairs, |pair| pair.differs().then_some(pair))
            .into_iter()
            .flatten()
    }

    pub fn catalog_after(&self) -> &'a Catalog {
        self.after.catalog().unwrap_or(self.scope.current)
    }

    /// Both catalogues, where the sources themselves are compared.
    pub fn sources(&self) -> Option<(&'a Catalog, &'a Catalog)> {
        match (self.before, self.after) {
            (Side::Sources(before), Side::Sources(after)) => Some((before.catalog, after.catalog)),
            _ => None,
        }
    }

    pub fn exists_now(&self, kind: Kind, name: &str) -> bool {
        self.known.after.contains_key(&(kind.of_item(), name))
    }

    /// The name that an item had on the first side. One that the audience could not see there
    /// counts as new.
    pub fn former_name(&self, kind: Kind, name: &'a str) -> &'a str {
        let former = self.known.renames.get(&(kind.of_item(), name));
        former
            .filter(|former| self.shows(kind, former) && self.shows(kind, name))
            .map_or(name, |former| former)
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
        let (kind, known) = (kind.of_item(), &*self.known);
        let has_moved =
            !self.moves.whole.is_empty() && self.moves.whole.contains(&(kind, name.to_owned()));
        [self.before, self.after]
            .into_iter()
            .all(|side| self.was_built_open(side, kind, name))
            && (!known.is_before_unreliable || self.exists_now(kind, name))
            && (!known.is_after_unreliable || known.current.contains_key(&(kind, name)))
            && !has_moved
            && self
                .access(kind, name)
                .all(|access| access.allows(audience))
    }

    /// A release may hold a text that was restricted when it was promoted, and whose source is open
    /// now.
    pub fn shows_part(&self, kind: Kind, part: Origin<'_>) -> bool {
        self.sees(part.access) && self.shows(kind, part.name)
    }

    pub fn shows_agent(&self, pair: &Pair<'_>) -> bool {
        pair.before
            .iter()
            .chain(&pair.after)
            .all(|it| self.shows_part(Kind::Instructions, it.agent()))
    }

    /// Whether the audience could see it when `side` was built. It may have left the project since.
    fn was_built_open(&self, side: Side<'_>, kind: Kind, name: &str) -> bool {
        let Side::Build(build) = side else {
            return true;
        };
        let teams = build
            .index
            .restricted
            .as_ref()
            .and_then(|restricted| match kind {
                Kind::Context | Kind::Doc => restricted.files.get(name),
                Kind::Instructions | Kind::Suffix | Kind::Messages => restricted.agents.get(name),
                Kind::Skill => restricted.skills.get(name),
                Kind::Attachment => None,
            });
        // An index of 0.1.0 has no `formats`, and does not know what a folder's settings restrict.
        let is_complete = build.index.restricted.is_some() && build.index.formats.is_some();
        (is_complete || self.exists_now(kind, name))
            && teams
                .zip(self.scope.audience)
                .is_none_or(|(teams, audience)| audience.is_among(teams.iter().map(String::as_str)))
    }

    /// How many of the files, skills and agents that the audience may see were withheld before.
    pub fn disclosed(&self) -> usize {
        let is_disclosed = |&(kind, name): &(Kind, &str)| {
            // Settings that could not be read may have been open all along.
            !self.shows(kind, name)
                && !self.moves.whole.contains(&(kind, name.to_owned()))
                && self.access(kind, name).all(|access| !access.undetermined)
        };
        let open = self
            .known
            .after
            .iter()
            .filter(|(_, item)| self.scope.audience.is_some() && self.sees(item.access));
        open.filter(|(key, _)| is_disclosed(key)).count() + self.moves.disclosed
    }

    /// The old one and the new one, where it has changed hands.
    pub fn owners(&self, kind: Kind, name: &str) -> Vec<String> {
        let names = self
            .known
            .renames
            .get(&(kind.of_item(), name))
            .copied()
            .filter(|former| self.shows(kind, former))
            .into_iter()
            .chain([name]);
        super::sorted(
            names
                .flat_map(|name| self.access(kind, name))
                .flat_map(|access| &access.owner),
        )
    }

    /// What the agent `after` was among the sources of the first side.
    pub fn agent_before(&self, after: &'a Agent) -> Option<&'a Agent> {
        let before = self
            .sources()?
            .0
            .agent(self.former_name(Kind::Instructions, &after.id))?;
        Some(before)
    }

    fn access<'s>(&'s self, kind: Kind, name: &'s str) -> impl Iterator<Item = &'s Access> {
        let sides = [&self.known.before, &self.known.after, &self.known.current].into_iter();
        sides.filter_map(move |side| Some(side.get(&(kind.of_item(), name))?.access))
    }
}

fn pairs<'a>(before: Side<'a>, after: Side<'a>, scope: Scope<'_>) -> Vec<Pair<'a>> {
    let by_key = |side: Side<'a>, environment| {
        side.bundles(environment)
            .into_iter()
            .map(|it| (it.key(), it))
            .into_map()
    };
    let (mut old, mut new) = (
        by_key(before, scope.environment),
        by_key(after, scope.other_environment.or(scope.environment)),
    );
    if let Side::Build(build) = before {
        // What was not read is the same as on the other side.
        let unread = build.entries().filter(|(_, bundle)| bundle.is_none());
        old.extend(
            unread
                .filter_map(|(entry, _)| new.get(&(&*entry.agent, &entry.language)))
                .map(|it| (it.key(), *it)),
        );
    }
    let keys = old.keys().chain(new.keys()).copied().into_set();
    let pair = |key @ (agent, language)| Pair {
        agent,
        language,
        before: old.remove(&key),
        after: new.remove(&key),
    };
    keys.into_iter().map(pair).collect()
}
