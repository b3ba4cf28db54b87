//! Translations whose pinned heading ids are not those of their source.

use std::collections::BTreeSet;

use super::links::markdown_documents;
use crate::catalog::{Catalog, Text};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::order::IntoSet;
use crate::parallel;

/// A pinned id is there so that one link works in every language.
pub(super) fn differing(catalog: &Catalog) -> Vec<Diagnostic> {
    let documents = markdown_documents(catalog).filter(|it| !it.translations.is_empty());
    parallel::flat_map(documents, |document| {
        let original = pins(&document.original);
        let current = document
            .translations
            .iter()
            .filter(|text| !document.is_stale(text));
        current.filter_map(move |text| differing_pins(&document.original, &original, text))
    })
}

fn differing_pins(original: &Text, expected: &BTreeSet<&str>, text: &Text) -> Option<Diagnostic> {
    let own = pins(text);
    let listed = |ids: Vec<&&str>, verb: &str| {
        (!ids.is_empty()).then(|| {
            format!(
                "{verb} {}",
                ids.iter()
                    .map(|id| format!("`#{id}`"))
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        })
    };
    let differences = [
        listed(expected.difference(&own).collect(), "lacks"),
        listed(own.difference(expected).collect(), "adds"),
    ];
    let differences: Vec<_> = differences.into_iter().flatten().collect();
    if differences.is_empty() {
        return None;
    }
    let odd = text
        .outline()
        .headings
        .iter()
        .find(|heading| !expected.contains(&*heading.id));
    let place = odd.map_or(Location::file(text.path()), |odd| {
        text.in_line(odd.line, &odd.id)
    });
    let message = format!(
        "compared with `{}`, this translation {}",
        original.path(),
        differences.join(" and ")
    );
    Some(
        Diagnostic::new(Code::HeadingIdsDiffer, message)
            .at(place)
            .hint("give each heading the same `{ #id }` in every language"),
    )
}

fn pins(text: &Text) -> BTreeSet<&str> {
    let outline = text.outline_if(|may_have| may_have.pins);
    let headings = outline.into_iter().flat_map(|it| &it.headings);
    headings
        .filter(|heading| heading.pinned)
        .map(|heading| &*heading.id)
        .into_set()
}
