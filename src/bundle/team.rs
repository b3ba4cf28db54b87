//! Which bundle takes a conversation over, as the runtime libraries choose it.

use std::collections::BTreeMap;

use super::Bundle;
use crate::catalog::{Catalog, Variant};
use crate::language::Language;

/// The bundles of one environment, by the ids under which they ship.
#[derive(Clone)]
pub struct Team<'a>(BTreeMap<&'a str, Vec<&'a Bundle>>);

impl<'a> Team<'a> {
    pub fn new(bundles: impl IntoIterator<Item = &'a Bundle>) -> Self {
        let mut all = BTreeMap::<_, Vec<_>>::new();
        for bundle in bundles {
            all.entry(bundle.shipped_id()).or_default().push(bundle);
        }
        Self(all)
    }

    /// That of the agent whose manifest has this id, in `language` or else in its first.
    pub fn bundle(&self, id: &str, language: Option<&Language>) -> Option<&'a Bundle> {
        let mut own = self
            .0
            .values()
            .flatten()
            .copied()
            .filter(|it| it.agent.id == id);
        own.find(|it| Some(&it.language) == language.or(it.agent.languages.first()))
    }

    /// The bundle with the same agent and language as `other`, which is of another team.
    pub fn counterpart(&self, other: &Bundle) -> Option<&'a Bundle> {
        self.bundle(&other.agent.id, Some(&other.language))
    }

    /// The bundle of the agent `id` that takes over from `from`. The conversation stays in the
    /// variant that `first` is of, or else in the nearest one that it extends and that agent has.
    pub fn target(&self, first: &Bundle, from: &Bundle, id: &str) -> Option<&'a Bundle> {
        let in_variant = first.agent.variant.as_ref().and_then(|own| {
            [&own.name].into_iter().chain(&own.within).find_map(|name| {
                let is_it = |it: &Variant| it.of == id && it.name == *name;
                self.0
                    .values()
                    .find(|it| it[0].agent.variant.as_ref().is_some_and(is_it))
            })
        });
        let own = in_variant.or(self.0.get(id))?;
        let language = own[0].agent.language_near(&from.language);
        own.iter().find(|it| it.language == *language).copied()
    }

    /// The name that the sources have today for what a conversation with `first` has read as
    /// `name`. A release keeps the names of its day.
    pub fn name_today<'n>(
        &self,
        first: &'a Bundle,
        name: &'n str,
        catalog: &'n Catalog,
    ) -> &'n str {
        let in_bundle = |bundle: &Bundle| {
            let files = bundle
                .entries
                .iter()
                .map(|it| (&it.file.name, &catalog.file(it.id).name));
            let skills = bundle
                .skills
                .iter()
                .map(|(id, it)| (&it.name, &catalog.skill(*id).name));
            Some(&**files.chain(skills).find(|(shipped, _)| *shipped == name)?.1)
        };
        self.reached_from(first)
            .into_iter()
            .find_map(in_bundle)
            .unwrap_or(name)
    }

    /// `first`, followed by all that it can hand a conversation to.
    pub fn reached_from(&self, first: &'a Bundle) -> Vec<&'a Bundle> {
        let (mut reached, mut next) = (vec![first], 0);
        let mut seen = foldhash::HashSet::from_iter([(&first.agent.id, &first.language)]);
        while let Some(&from) = reached.get(next) {
            let targets = from.agent.runtime.handoffs.iter();
            let targets = targets.filter_map(|id| self.target(first, from, &id.value));
            reached.extend(targets.filter(|it| seen.insert((&it.agent.id, &it.language))));
            next += 1;
        }
        reached
    }
}
