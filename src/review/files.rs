//! The texts that differ, and the translations that this has made stale.

use super::comparison::Comparison;
use super::edits::{self, Edit};
use super::texts::{self, Key};
use super::{Change, FileChange, Side, StaleTranslation, items, moves};
use crate::catalog::Catalog;
use crate::order::IntoSet;
use crate::parallel;
use crate::text::diff::TextDiff;

/// Those that the audience may see, and how many others there are.
pub(super) fn changed(comparison: &mut Comparison) -> (Vec<FileChange>, usize) {
    let edits = edits::between(comparison);
    moves::add(comparison, &edits);
    let is_shown = |edit: &&Edit| {
        comparison.shows(edit.key.kind, edit.key.name)
            && edit
                .before
                .iter()
                .chain(&edit.after)
                .all(|it| comparison.sees(it.access))
    };
    let (shown, withheld): (Vec<_>, Vec<_>) = edits.iter().partition(is_shown);
    (
        parallel::map(shown, |edit| change(comparison, edit)),
        withheld.len(),
    )
}

fn change(comparison: &Comparison, edit: &Edit) -> FileChange {
    let Edit {
        key, before, after, ..
    } = edit;
    let [path_before, path_after] = [before, after].map(|version| version.as_ref()?.path);
    let text_withheld = comparison
        .moves
        .partial
        .contains(&(key.kind, key.name.to_owned()));
    let [old, new] =
        [before, after].map(|version| version.as_ref().map_or(Some(""), |it| it.body.as_deref()));
    let bodies = old
        .zip(new)
        .filter(|_| edit.changes_body() && !text_withheld);
    FileChange {
        kind: key.kind,
        name: key.name.to_owned(),
        language: key.language.cloned(),
        path: match (path_after.or(path_before), key.inner) {
            (Some(path), _) => path.to_owned(),
            (None, "") => key.name.to_owned(),
            (None, inner) => format!("{}/{inner}", key.name),
        },
        renamed_from: path_before.filter(|_| edit.is_renamed).map(str::to_owned),
        change: Change::of(before, after),
        owners: comparison.owners(key.kind, key.name),
        agents: edit.agents.iter().map(|&id| id.to_owned()).collect(),
        settings: edit.settings.clone(),
        text_withheld,
        text: bodies
            .map(|(old, new)| TextDiff::new(old, new))
            .unwrap_or_default(),
    }
}

pub(super) fn made_stale(comparison: &Comparison) -> Vec<StaleTranslation> {
    let Side::Sources(after) = comparison.after else {
        return Vec::new();
    };
    let mut now: Vec<_> = stale(after.catalog).collect();
    match comparison.before {
        Side::Sources(before) => {
            let already = stale(before.catalog).map(|(key, _)| key).into_set();
            now.retain(|(key, _)| {
                !already.contains(&Key {
                    name: comparison.former_name(key.kind, key.name),
                    ..*key
                })
            });
        }
        Side::Shipped(_) | Side::Build(_) if !now.is_empty() => {
            // A translation that was in a bundle was not stale.
            let shipped = comparison
                .changed()
                .filter_map(|pair| pair.before)
                .flat_map(texts::of_bundle);
            let shipped = shipped.map(|(key, _)| key).into_set();
            now.retain(|(key, _)| shipped.contains(key));
        }
        _ => {}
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
        let stale = document
            .translations
            .iter()
            .filter(|text| document.is_stale(text));
        stale.map(move |text| (Key::of_text(kind, document, text), &**text.path()))
    })
}
