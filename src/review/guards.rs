//! The changes after which katalog lets through what it stopped before.

use std::collections::{BTreeMap, BTreeSet};

use super::items::Item;
use super::side::Comparison;
use super::{Guard, Kind, LoweredGuard};
use crate::catalog::{Catalog, Document, Settings, Text, TranslationStatus};
use crate::diagnostic::{Code, Levels};

pub(super) fn lowered(comparison: &Comparison) -> Vec<LoweredGuard> {
    // A build keeps no settings.
    let Some(before) = comparison.catalog_before() else {
        return Vec::new();
    };
    let (old_settings, settings) = (&before.settings, &comparison.after.settings);
    let in_settings = lowered_levels([&old_settings.levels; 2], [&settings.levels; 2])
        .chain(allowed_credentials(before, comparison));
    let mut lowered: Vec<_> = in_settings
        .map(|guard| LoweredGuard {
            path: Some(Settings::FILE.to_owned()),
            guard,
        })
        .collect();
    let none = Levels::new();
    let gone: BTreeMap<_, _> = BTreeMap::from_iter(&comparison.items_before)
        .into_iter()
        .filter(|((kind, name), _)| !comparison.exists_now(*kind, name))
        .flat_map(|(_, item)| translation_hashes(item).map(move |hash| (hash, item)))
        .collect();
    for (&(kind, name), item) in BTreeMap::from_iter(&comparison.items_after) {
        if kind == Kind::Attachment {
            continue;
        }
        let old = comparison.items_before.get(&(kind, name));
        let mut add = |path: &str, guard| {
            lowered.push(LoweredGuard {
                path: comparison.shows(kind, name).then(|| path.to_owned()),
                guard,
            });
        };
        // The project's levels are the same on both sides here, as a change to them is told above.
        let old_levels = old.map_or(&none, |old| old.levels);
        lowered_levels(
            [old_levels, &settings.levels],
            [item.levels, &settings.levels],
        )
        .for_each(|guard| add(item.path, guard));
        // A renamed document is known by a translation that has stayed the same.
        let former = || translation_hashes(item).find_map(|hash| gone.get(hash).copied());
        if let Some((old, document)) = old
            .or_else(former)
            .and_then(|old| old.document)
            .zip(item.document)
        {
            for text in &document.translations {
                if let Some(guard) = loosened_pin(old, document, text) {
                    add(text.path(), guard);
                }
            }
        }
        let Some(old) = old else { continue };
        let is_disclosed = comparison.sees(item.access) && !comparison.sees(old.access);
        if !is_disclosed && !old.access.undetermined && !item.access.is_within(old.access) {
            add(item.path, Guard::Access);
        }
    }
    lowered
}

fn translation_hashes<'a>(item: &Item<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    let translations = item.document.into_iter().flat_map(|it| &it.translations);
    translations.map(|text| text.sha256())
}

/// On each side, the first list that has a level for a code decides.
fn lowered_levels(before: [&Levels; 2], after: [&Levels; 2]) -> impl Iterator<Item = Guard> {
    let level = |lists: [&Levels; 2], code: Code| {
        lists
            .iter()
            .find_map(|levels| levels.get(&code).copied())
            .unwrap_or(code.default_level())
    };
    let codes: BTreeSet<_> = before[0].keys().chain(after[0].keys()).copied().collect();
    codes.into_iter().filter_map(move |code| {
        let (before, after) = (level(before, code), level(after, code));
        (after < before).then_some(Guard::Check {
            code,
            before,
            after,
        })
    })
}

fn allowed_credentials(before: &Catalog, comparison: &Comparison) -> impl Iterator<Item = Guard> {
    let old = &before.settings.allow_credentials;
    let sees_all = [before, comparison.after]
        .into_iter()
        .flat_map(Catalog::inputs)
        .all(|input| comparison.sees(input.access));
    let new = comparison
        .after
        .settings
        .allow_credentials
        .iter()
        .filter(|glob| !old.iter().any(|it| it.glob() == glob.glob()));
    new.map(move |glob| {
        let is_open_file = comparison.after.inputs().any(|input| {
            *input.source.path == *glob.glob().glob() && comparison.sees(input.access)
        });
        Guard::Credentials {
            pattern: (sees_all || is_open_file).then(|| glob.glob().to_string()),
        }
    })
}

fn loosened_pin(before: &Document, after: &Document, text: &Text) -> Option<Guard> {
    let old = before
        .text_in(&text.language)
        .filter(|old| old.pin.is_some())?;
    let is_unedited = (old.body(), old.description()) == (text.body(), text.description());
    let was_behind = before.is_stale(old) || before.source_sha() != after.source_sha();
    match after.status_of(text) {
        TranslationStatus::Unpinned => Some(Guard::PinRemoved),
        TranslationStatus::Current if is_unedited && was_behind => Some(Guard::PinnedAgain),
        _ => None,
    }
}
