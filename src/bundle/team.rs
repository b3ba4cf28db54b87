//! Which bundle takes a conversation over, as the runtime libraries choose it.

use std::collections::BTreeMap;

use super::Bundle;
use crate::catalog::Variant;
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
    /// variant that `first` is of, where that agent has it.
    pub fn target(&self, first: &Bundle, from: &Bundle, id: &str) -> Option<&'a Bundle> {
        let in_variant = first.agent.variant.as_ref().and_then(|own| {
            let is_it = |it: &Variant| it.of == id && it.name == own.name;
            self.0
                .values()
                .find(|it| it[0].agent.variant.as_ref().is_some_and(is_it))
        });
        let own = in_variant.or(self.0.get(id))?;
        let language = own[0].agent.language_near(&from.language);
        own.iter().find(|it| it.language == *language).copied()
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
