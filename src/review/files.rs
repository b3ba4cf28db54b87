//! The texts that differ, and the translations that this has made stale.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::side::{Comparison, Pair, Side};
use super::texts::{self, Key, Texts, Version};
use super::{Change, FileChange, Kind, StaleTranslation, items, moves};
use crate::bundle::Bundle;
use crate::catalog::Catalog;
use crate::release::Shipped;
use crate::text::diff::TextDiff;

/// Those that the audience may see, and how many others there are.
pub(super) fn changed(comparison: &mut Comparison) -> (Vec<FileChange>, usize) {
    let now = texts::of_catalog(comparison.after);
    let (before, after) = match comparison.before {
        Side::Nothing => (Texts::new(), now),
        Side::Project(project) => {
            let before = texts::of_catalog(project.catalog);
            comparison.moves = moves::between(comparison, &before, &now);
            (before, now)
        }
        Side::Build(_) => {
            let (before, shipped) = if comparison.finished.is_some() {
                (
                    stored(comparison, |pair| pair.before),
                    stored(comparison, |pair| pair.after),
                )
            } else {
                as_far_as_shipped(comparison, now.clone())
            };
            // What was moved into a restricted file need not be in any bundle now.
            let mut after = now;
            after.retain(|key, _| !comparison.shows(key.kind, key.name));
            after.extend(shipped.clone());
            comparison.moves = moves::between(comparison, &before, &after);
            (before, shipped)
        }
    };
    let comparison = &*comparison;
    let keys: BTreeSet<_> = before.keys().chain(after.keys()).collect();
    let (shown, withheld): (Vec<_>, Vec<_>) = (keys.into_par_iter())
        .filter_map(|key| change(comparison, key, before.get(key), after.get(key)))
        .partition(|change| comparison.shows(change.kind, &change.name));
    (shown, withheld.len())
}

fn change(
    comparison: &Comparison,
    key: &Key,
    before: Option<&Version>,
    after: Option<&Version>,
) -> Option<FileChange> {
    let is_edited = before
        .zip(after)
        .is_none_or(|(before, after)| !before.has_body_of(after));

    let settings = (before.zip(after))
        .filter(|(before, after)| !before.owner.is_plainly(after.owner))
        .map(|(before, after)| before.owner.changes_to(after.owner))
        .unwrap_or_default();
    if !is_edited && settings.is_empty() {
        return None;
    }
    let path = [after, before]
        .into_iter()
        .find_map(|version| version?.path);
    let text_withheld = comparison
        .moves
        .partial
        .contains(&(key.kind, key.name.to_owned()));
    let [old, new] =
        [before, after].map(|version| version.map_or(Some(""), |version| version.body.as_deref()));
    let bodies = old.zip(new).filter(|_| is_edited && !text_withheld);
    Some(FileChange {
        kind: key.kind,
        name: key.name.to_owned(),
        language: key.language.cloned(),
        path: match (path, key.inner) {
            (Some(path), _) => path.to_owned(),
            (None, "") => key.name.to_owned(),
            (None, inner) => format!("{}/{inner}", key.name),
        },
        change: Change::of(&before, &after),
        owners: comparison.owners(key.kind, key.name),
        settings,
        text_withheld,
        text: bodies
            .map(|(old, new)| TextDiff::new(old, new))
            .unwrap_or_default(),
    })
}

/// The texts of the stored bundles that differ, on one side.
fn stored<'a>(
    comparison: &Comparison<'a>,
    side: fn(&Pair<'a>) -> Option<Shipped<'a>>,
) -> Texts<'a> {
    let mut all = Texts::new();
    for pair in comparison.changed() {
        if let Some(Shipped::Stored(stored)) = side(pair) {
            let key = |kind| Key::new(kind, pair.agent, pair.language);
            texts::add_bundle(&mut all, &stored.json);
            texts::add_instructions(
                &mut all,
                key(Kind::Instructions),
                stored.json.instructions().unwrap_or_default(),
            );
            texts::add_instructions(&mut all, key(Kind::Suffix), stored.json.suffix());
        }
    }
    all
}

/// A build knows only the texts that were in a bundle, so only those can be compared with `now`.
fn as_far_as_shipped<'a>(
    comparison: &Comparison<'a>,
    mut now: Texts<'a>,
) -> (Texts<'a>, Texts<'a>) {
    let (before, mut after) = (stored(comparison, |pair| pair.before), Texts::new());
    let mut due = BTreeSet::new();
    for pair in comparison.changed() {
        let key = Key::new(Kind::Instructions, pair.agent, pair.language);
        let is_comparable = pair
            .before
            .is_none_or(|before| before.instructions().is_some());
        if let Some(Shipped::Made(bundle)) = pair.after {
            let suffix = bundle
                .agent
                .inline
                .suffix_for(pair.language)
                .map_or("", |(_, text)| text);
            texts::add_instructions(
                &mut after,
                Key {
                    kind: Kind::Suffix,
                    ..key
                },
                suffix,
            );
            due.extend(keys(bundle));
            let instructions = Shipped::Made(bundle)
                .instructions()
                .filter(|_| is_comparable);
            texts::add_instructions(&mut after, key, instructions.unwrap_or_default());
            after
                .entry(key)
                .and_modify(|version| version.path = Some(&bundle.agent.path));
        }
    }
    for pair in &comparison.pairs {
        if let Some(Shipped::Made(unchanged)) = pair.before {
            keys(unchanged).for_each(|key| _ = due.remove(&key));
        }
    }
    now.retain(|key, _| {
        key.kind.of_item() != Kind::Instructions && (due.contains(key) || before.contains_key(key))
    });
    after.append(&mut now);
    // A coding tool gets some files in part, and it is that part which the build has.
    for entry in comparison.changed().flat_map(|pair| match pair.after {
        Some(Shipped::Made(bundle)) => &bundle.entries[..],
        _ => &[],
    }) {
        let key = Key::new(Kind::Context, &entry.file.name, &entry.text.language);
        after.entry(key).and_modify(|version| {
            (version.body, version.sha256) =
                (Some(entry.text.body().into()), Some(entry.text.sha256()))
        });
    }
    (before, after)
}

fn keys(bundle: &Bundle) -> impl Iterator<Item = Key<'_>> {
    let files = bundle.entries.iter();
    let files = files.map(|entry| Key::new(Kind::Context, &entry.file.name, &entry.text.language));
    let skills = bundle.skills.iter().flat_map(|(_, skill)| {
        let inner = skill.files.iter().map(|file| Some(&*file.name));
        inner
            .chain([None])
            .map(|inner| Key::in_skill(&skill.name, inner))
    });
    files.chain(skills)
}

pub(super) fn made_stale(comparison: &Comparison) -> Vec<StaleTranslation> {
    let mut now: Vec<_> = stale(comparison.after)
        .filter(|_| comparison.finished.is_none())
        .collect();
    if let Side::Build(build) = comparison.before {
        // A translation that was in a bundle was not stale.
        let files = build
            .changed
            .iter()
            .flatten()
            .flat_map(|stored| &stored.json.context);
        let shipped: BTreeSet<_> = files
            .map(|file| Key::new(Kind::Context, &file.name, &file.language))
            .collect();
        now.retain(|(key, _)| shipped.contains(key));
    } else if let Some(catalog) = comparison.catalog_before() {
        let already: BTreeSet<_> = stale(catalog).map(|(key, _)| key).collect();
        now.retain(|(key, _)| !already.contains(key));
    }
    let shown = now
        .into_iter()
        .filter(|(key, _)| comparison.shows(key.kind, key.name));
    let translation = |(key, path): (Key, &str)| {
        Some(StaleTranslation {
            name: key.name.to_owned(),
            language: key.language?.clone(),
            path: path.to_owned(),
        })
    };
    shown.filter_map(translation).collect()
}

/// With their paths.
fn stale(catalog: &Catalog) -> impl Iterator<Item = (Key<'_>, &str)> {
    items::documents(catalog).flat_map(|(kind, document)| {
        let key = move |language| Key::new(kind, &document.name, language);
        let stale = document
            .translations
            .iter()
            .filter(|text| document.is_stale(text));
        stale.map(move |text| (key(&text.language), &**text.path()))
    })
}
