//! Pairs the texts of the two sides up, and keeps those that differ.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use foldhash::HashMap;

use super::comparison::{Comparison, Pair};
use super::texts::{self, Key, Texts, Version};
use super::{Kind, SettingChange, Side};
use crate::order::Order;
use crate::parallel;
use crate::text::fingerprint::Fingerprint;

pub(super) struct Edit<'a> {
    /// The key on the second side, unless the text is gone.
    pub key: Key<'a>,
    pub before: Option<Version<'a>>,
    pub after: Option<Version<'a>>,
    pub is_renamed: bool,
    pub settings: Vec<SettingChange>,
    /// Where bundles are compared, the visible agents that get this very edit.
    pub agents: BTreeSet<&'a str>,
}

impl<'a> Edit<'a> {
    /// Gives `None` where nothing differs.
    pub fn new(
        key: Key<'a>,
        before: Option<Version<'a>>,
        after: Option<Version<'a>>,
        is_renamed: bool,
    ) -> Option<Self> {
        let settings = before
            .as_ref()
            .zip(after.as_ref())
            .map(|(old, new)| old.settings.changes_to(new.settings));
        let is_renamed = is_renamed && before.is_some() && after.is_some();
        let edit = Self {
            key,
            before,
            after,
            is_renamed,
            settings: settings.unwrap_or_default(),
            agents: BTreeSet::new(),
        };
        (edit.changes_body() || is_renamed || !edit.settings.is_empty()).then_some(edit)
    }

    pub fn changes_body(&self) -> bool {
        self.before
            .as_ref()
            .zip(self.after.as_ref())
            .is_none_or(|(old, new)| !old.has_body_of(new))
    }

    /// Edits with the same identity are told once.
    fn identity(&self, comparison: &Comparison<'_>) -> (Key<'a>, Fingerprint) {
        let is_inline = self.key.kind.of_item() == Kind::Instructions;
        let versions = [&self.before, &self.after].map(|it| {
            it.as_ref()
                .map(|it| (it.sha256.or(it.body.as_deref()), comparison.sees(it.access)))
        });
        let settings = Vec::from_iter(self.settings.iter().map(|it| (&it.before, &it.after)));
        // Instructions that are not translated are one text for all languages.
        (
            Key {
                language: self.key.language.filter(|_| !is_inline),
                ..self.key
            },
            Fingerprint::of((versions, settings)),
        )
    }
}

pub(super) fn between<'a>(comparison: &Comparison<'a>) -> Vec<Edit<'a>> {
    match (comparison.before, comparison.after) {
        (Side::Nothing | Side::Sources(_), Side::Sources(after)) => {
            let before = comparison.before.catalog();
            let old = before.map(|it| texts::of_catalog(it, Some(after.catalog)));
            let paired = paired(
                comparison,
                old.unwrap_or_default(),
                texts::of_catalog(after.catalog, before),
            );
            parallel::flat_map(paired, |it| {
                Edit::new(it.key, it.before, it.after, it.is_renamed)
            })
        }
        _ => of_bundles(comparison),
    }
}

struct Paired<'a> {
    key: Key<'a>,
    before: Option<Version<'a>>,
    after: Option<Version<'a>>,
    is_renamed: bool,
}

/// Sorted by key.
fn paired<'a>(
    comparison: &Comparison<'a>,
    mut before: Texts<'a>,
    after: Texts<'a>,
) -> Vec<Paired<'a>> {
    let pair = |(key, after): (Key<'a>, _)| {
        let name = comparison.former_name(key.kind, key.name);
        Paired {
            key,
            before: before.remove(&Key { name, ..key }),
            after: Some(after),
            is_renamed: name != key.name,
        }
    };
    let mut all = Vec::from_iter(after.into_iter().map(pair));
    all.extend(before.into_iter().map(|(key, before)| Paired {
        key,
        before: Some(before),
        after: None,
        is_renamed: false,
    }));
    all.order_by_key(|it| it.key);
    all
}

/// Two agents may hold different versions of one text, so each pair of bundles is compared on its
/// own.
fn of_bundles<'a>(comparison: &Comparison<'a>) -> Vec<Edit<'a>> {
    let has_build = [comparison.before, comparison.after]
        .iter()
        .any(|side| matches!(side, Side::Build(_)));
    let texts = |bundle: Option<_>| {
        let mut texts = bundle.map(texts::of_bundle).unwrap_or_default();
        texts.retain(|key, _| key.kind != Kind::Attachment || !has_build);
        texts
    };
    let shipped_before = LazyLock::new(|| {
        let mut versions = HashMap::<_, Vec<Version<'_>>>::default();
        for (key, version) in comparison.pairs.iter().flat_map(|pair| texts(pair.before)) {
            let known = versions.entry(key).or_default();
            known.extend((!known.iter().any(|it| it.has_body_of(&version))).then_some(version));
        }
        versions
    });
    let of_pair = |pair: &Pair<'a>| {
        let edits = paired(comparison, texts(pair.before), texts(pair.after))
            .into_iter()
            .filter_map(
                |Paired {
                     key,
                     before,
                     after,
                     is_renamed,
                 }| {
                    let before = match (before, &after) {
                        // The reasons tell of a text that only enters or leaves this bundle.
                        (Some(_), None)
                            if comparison.exists_now(key.kind, key.name)
                                && (key.kind.of_item() != Kind::Instructions
                                    || pair.after.is_none()) =>
                        {
                            return None;
                        }
                        (None, Some(new)) => shipped_before
                            .get(&key)
                            .and_then(|all| {
                                all.iter().find(|it| it.has_body_of(new)).or(all.first())
                            })
                            .cloned(),
                        (before, _) => before,
                    };
                    Edit::new(key, before, after, is_renamed).filter(|edit| {
                        edit.before
                            .as_ref()
                            .is_none_or(|it| it.body.is_some() || it.sha256.is_some())
                    })
                },
            );
        let agent = pair
            .after
            .or(pair.before)
            .filter(|_| comparison.shows_agent(pair))
            .map(|it| it.agent().name);
        Vec::from_iter(edits.map(|edit| (edit.identity(comparison), edit, agent)))
    };
    let mut distinct = BTreeMap::new();
    for (identity, edit, agent) in parallel::flat_map(comparison.changed(), of_pair) {
        // A text that languages share is told as one in the project's first.
        let source = comparison.catalog_after().settings.source_language();
        let key = Some(edit.key).filter(|key| key.language == Some(source));
        let known = distinct.entry(identity).or_insert(edit);
        known.key = key.unwrap_or(known.key);
        known.agents.extend(agent);
    }
    distinct.into_values().collect()
}
