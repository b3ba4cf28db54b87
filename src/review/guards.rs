//! The changes after which katalog lets through what it stopped before.

use std::collections::BTreeSet;

use super::comparison::Comparison;
use super::{Guard, Kind, LoweredGuard, Rollout};
use crate::catalog::{Agent, Catalog, Document, Settings, Text, TranslationStatus};
use crate::diagnostic::{Code, Levels};
use crate::order::{IntoMap, IntoSet};
use crate::release::record_path;

pub(super) fn lowered(comparison: &Comparison, rollout: &[Rollout]) -> Vec<LoweredGuard> {
    let mut lowered = Vec::new();
    // Bundles keep no settings.
    if let Some((before, after)) = comparison.sources() {
        let in_settings = lowered_levels([&before.settings.levels; 2], [&after.settings.levels; 2])
            .chain(allowed_credentials(before, after, comparison))
            .chain(opened_gates(&before.settings, &after.settings));
        lowered.extend(in_settings.map(|guard| LoweredGuard {
            path: Some(Settings::FILE.to_owned()),
            guard,
        }));
        lowered.extend(of_items(comparison, before, after));
    }
    for Rollout {
        environment,
        promotions,
        ..
    } in rollout
    {
        for promotion in promotions {
            let guards = [
                (!promotion.evals.skipped.is_empty(), Guard::EvalsSkipped),
                (promotion.uncommitted, Guard::Uncommitted),
            ];
            let path = || Some(record_path(environment, &promotion.agent).to_string());
            lowered.extend(
                guards
                    .into_iter()
                    .filter(|(holds, _)| *holds)
                    .map(|(_, guard)| LoweredGuard {
                        path: path(),
                        guard,
                    }),
            );
        }
    }
    lowered
}

fn of_items(comparison: &Comparison, before: &Catalog, after: &Catalog) -> Vec<LoweredGuard> {
    let (known, none, mut lowered) = (&comparison.known, Levels::new(), Vec::new());
    for (&(kind, name), item) in known
        .after
        .iter()
        .filter(|((kind, _), _)| *kind != Kind::Attachment)
        .into_map()
    {
        let former = known.renames.get(&(kind, name)).copied().unwrap_or(name);
        let old = known.before.get(&(kind, former));
        let mut add = |path: &str, guard| {
            lowered.push(LoweredGuard {
                path: comparison.shows(kind, name).then(|| path.to_owned()),
                guard,
            })
        };
        // The project's levels are the same on both sides here, as a change to them is told on its
        // own.
        let old_levels = old.map_or(&none, |old| old.levels);
        lowered_levels(
            [old_levels, &after.settings.levels],
            [item.levels, &after.settings.levels],
        )
        .for_each(|guard| add(item.path, guard));
        let Some(old) = old else { continue };
        if let Some((old, document)) = old.document.zip(item.document) {
            let loosened = document
                .translations
                .iter()
                .filter_map(|text| Some((text.path(), loosened_pin(old, document, text)?)));
            loosened.for_each(|(path, guard)| add(path, guard));
        }
        if let Some((old, new)) = before
            .agent(former)
            .zip(after.agent(name))
            .filter(|_| kind == Kind::Instructions)
        {
            let mut removed = removed_evals(old, new);
            removed.extend(after.environments().into_iter().flat_map(|it| {
                removed_evals(old.in_environment(Some(it)), new.in_environment(Some(it)))
            }));
            removed.into_iter().for_each(|eval| {
                add(
                    item.path,
                    Guard::EvalRemoved {
                        eval: comparison.shows(kind, name).then(|| eval.to_owned()),
                    },
                )
            });
        }
        let is_disclosed = comparison.sees(item.access) && !comparison.sees(old.access);
        if !is_disclosed && !old.access.undetermined && !item.access.is_within(old.access) {
            add(item.path, Guard::Access);
        }
    }
    lowered
}

fn removed_evals<'a>(before: &'a Agent, after: &Agent) -> BTreeSet<&'a str> {
    let names = before.evals.iter().map(|eval| &*eval.name);
    names
        .filter(|name| after.evals.iter().all(|eval| eval.name != *name))
        .into_set()
}

fn opened_gates(before: &Settings, after: &Settings) -> impl Iterator<Item = Guard> {
    before
        .released()
        .filter_map(|name| match after.environments.get(name) {
            Some(now) if now.releases => (before.environments[name].require_evals
                && !now.require_evals)
                .then(|| Guard::EvalsOptional {
                    environment: name.clone(),
                }),
            _ => Some(Guard::GateOpened {
                environment: name.clone(),
            }),
        })
}

/// On each side, the first list that has a level for a code decides.
fn lowered_levels(before: [&Levels; 2], after: [&Levels; 2]) -> impl Iterator<Item = Guard> {
    let level = |lists: [&Levels; 2], code: Code| {
        lists
            .iter()
            .find_map(|levels| levels.get(&code).copied())
            .unwrap_or(code.default_level())
    };
    let codes = before[0].keys().chain(after[0].keys()).copied().into_set();
    codes.into_iter().filter_map(move |code| {
        let (before, after) = (level(before, code), level(after, code));
        (after < before).then_some(Guard::Check {
            code,
            before,
            after,
        })
    })
}

fn allowed_credentials(
    before: &Catalog,
    after: &Catalog,
    comparison: &Comparison,
) -> impl Iterator<Item = Guard> {
    let old = &before.settings.allow_credentials;
    let sees_all = [before, after]
        .into_iter()
        .flat_map(Catalog::inputs)
        .all(|input| comparison.sees(input.access));
    let new = after
        .settings
        .allow_credentials
        .iter()
        .filter(|glob| !old.iter().any(|it| it.glob() == glob.glob()));
    new.map(move |glob| {
        let is_open_file = after.inputs().any(|input| {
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
