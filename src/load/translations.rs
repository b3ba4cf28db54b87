//! Holds a translation against its source.

use std::collections::{BTreeMap, HashMap};

use super::document_settings::ReadText;
use super::file_name::in_language_folder;
use crate::catalog::{Catalog, Document};
use crate::diagnostic::{Code, Diagnostic, Fix, Level, Location};
use crate::text::numbers::counted;

/// Reports a pin on what would be the original: its source was deleted, or renamed without it.
pub(super) fn lacks_source(original: &ReadText, diagnostics: &mut Vec<Diagnostic>) -> bool {
    let Some(pin) = &original.text.pin else {
        return false;
    };
    let message = "this translation is pinned to a source, but there is none";
    let hint = "if its source was renamed or deleted, do the same with it; if it is the original now, remove `source_sha`";
    let orphan = Diagnostic::new(Code::MissingSource, message).hint(hint);
    diagnostics.push(orphan.at(original.text.in_settings(&pin.span)));
    true
}

/// Reports where `translation` disagrees with its source. An empty one is of no use.
pub(super) fn is_usable(
    original: &ReadText,
    translation: &ReadText,
    diagnostics: &mut Vec<Diagnostic>,
) -> bool {
    let is_empty = translation.text.body().is_empty() && !original.text.body().is_empty();
    if is_empty && !translation.access.undetermined {
        let empty = Diagnostic::new(
            Code::EmptyText,
            "this translation is empty, so its source stands in for it",
        );
        diagnostics.push(
            empty
                .at(Location::file(translation.text.path()))
                .hint("write it, or delete the file"),
        );
        return false;
    }
    diagnostics.extend(other_visibility(original, translation));

    let (source, own) = (&original.settings, &translation.settings);
    let differing = [
        (
            "enabled",
            own.enabled
                .as_ref()
                .filter(|it| it.value != original.is_enabled())
                .map(|it| &it.span),
        ),
        (
            "mode",
            own.mode
                .as_ref()
                .filter(|it| {
                    it.value
                        != source
                            .mode
                            .as_ref()
                            .map(|mode| mode.value)
                            .unwrap_or_default()
                })
                .map(|it| &it.span),
        ),
        (
            "owner",
            own.owner
                .as_ref()
                .filter(|_| translation.access.owner != original.access.owner)
                .map(|it| &it.span),
        ),
        (
            "grants",
            own.grants
                .as_ref()
                .filter(|_| translation.access.grants != original.access.grants)
                .map(|it| &it.span),
        ),
    ];
    let hint = format!(
        "set it in the source, `{}`: it holds for every language",
        original.text.path()
    );
    let differing = differing
        .into_iter()
        .filter_map(|(key, span)| Some((key, span?)));
    diagnostics.extend(
        differing.map(|(key, span)| translation.ignored(key, span, "in a translation", &hint)),
    );
    true
}

/// The diagnostic for a translation into a language that the project does not have.
pub(super) fn unconfigured(original: &ReadText, translation: &ReadText) -> Diagnostic {
    let language = &translation.text.language;
    other_visibility(original, translation).unwrap_or_else(|| {
        let message = format!("left out, as `{language}` is not a language of this project");
        Diagnostic::new(Code::UnconfiguredLanguage, message)
            .at(Location::file(translation.text.path()))
            .hint(format!(
                "add `{language}` to `languages` in katalog.yaml to use it"
            ))
    })
}

/// A translation states its own visibility, so that it stays restricted when its source is gone.
pub(super) fn other_visibility(original: &ReadText, translation: &ReadText) -> Option<Diagnostic> {
    let (due, own) = (original.access.visibility, translation.text.visibility);
    if own == due || original.access.undetermined || translation.access.undetermined {
        return None;
    }
    let place = match &translation.settings.visibility {
        Some(stated) => translation.text.in_settings(&stated.span),
        None => Location::file(translation.text.path()),
    };
    let diagnostic = if own < due {
        let message = format!(
            "a translation of a restricted file must state `visibility: {}` itself, or it would be published once its source is gone",
            due.into_str()
        );
        let fix = Fix::Set {
            file: translation.text.path().clone(),
            key: "visibility",
            value: due.to_string(),
        };
        Diagnostic::new(Code::MissingVisibility, message)
            .hint("`katalog check --fix` or `katalog translations accept --visibility` writes that into every translation that lacks it")
            .fix(fix)
    } else {
        let message = format!(
            "`visibility` differs from that of the source, `{}`",
            original.text.path()
        );
        Diagnostic::new(Code::UnclearVisibility, message)
            .hint("state the same `visibility` in both")
    };
    Some(diagnostic.at(place))
}

/// `en/x.md` beside `de/x.md` may be one text in two languages, or two texts about two countries.
/// That must be settled before an agent gets both, or one of them is restricted alone.
pub(super) fn unstated_layout(catalog: &Catalog) -> Option<Diagnostic> {
    let settings = &*catalog.settings;
    if settings.translation_layout.is_some() {
        return None;
    }
    let mut by_name = BTreeMap::<_, Vec<&Document>>::new();
    for documents in [&catalog.files, &catalog.docs] {
        for document in documents
            .iter()
            .filter(|document| document.origin.is_translated())
        {
            let name = in_language_folder(&document.name, settings)
                .map_or(&*document.name, |(name, _)| name);
            by_name
                .entry((document.original.path().top(), name))
                .or_default()
                .push(document);
        }
    }
    let twins: Vec<_> = by_name
        .into_values()
        .filter(|twins| twins.len() > 1)
        .collect();
    let first = twins.first()?;
    let set_of: HashMap<_, _> = (twins.iter().enumerate())
        .flat_map(|(set, twins)| twins.iter().map(move |twin| (twin.original.path(), set)))
        .collect();
    let is_doubled = catalog.agents.iter().any(|agent| {
        let paths = agent
            .delivered()
            .map(|binding| catalog.file(binding.file).original.path());
        let mut seen = foldhash::HashSet::default();
        paths
            .filter_map(|path| set_of.get(path))
            .any(|set| !seen.insert(set))
    });
    let is_exposed = twins.iter().any(|twins| {
        twins
            .iter()
            .any(|twin| twin.access.visibility != twins[0].access.visibility)
    });
    let message = format!(
        "`{}` and `{}` look like one text in two languages, but count as two ({} like this)",
        first[0].original.path(),
        first[1].original.path(),
        counted(twins.len(), "name"),
    );
    let unclear = Diagnostic::new(Code::UnclearLayout, message)
        .at(Location::file(first[0].original.path()))
        .about(first[1].original.path())
        .hint("write `translation_layout: folders` in katalog.yaml if they are translations, and `translation_layout: suffix` if they are not");
    Some(unclear.with_level(if is_doubled || is_exposed {
        Level::Error
    } else {
        Level::Warning
    }))
}
