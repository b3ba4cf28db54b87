//! Keeps each text that takes in another one doing so: by an `@path` import, or as a docs page's include.

use std::sync::Arc;

use foldhash::HashSet;

use super::moves::Moves;
use crate::catalog::{Catalog, Format};
use crate::coding_tools::imports::{self, Dialect, Import};
use crate::files::{Files, InputFile};
use crate::markdown::includes::{self, Include, Piece};
use crate::name::ProjectPath;
use crate::text::edit::Edit;
use crate::text::source::Source;

pub(super) fn edits(catalog: &Catalog, files: &Files, moves: &Moves) -> Vec<(Arc<Source>, Edit)> {
    let own = catalog
        .files
        .iter()
        .filter(|it| it.origin.is_ours() && it.format == Format::Md);
    let texts = own.flat_map(|it| it.texts()).map(|it| it.source.clone());
    let mut edits = of_imports(texts.collect(), files, moves);
    let pages = catalog.docs.iter().filter(|it| it.origin.is_ours());
    let pages = pages.flat_map(|it| it.texts()).map(|it| &it.source);
    let parts = catalog.docs_parts.values().map(|(source, _)| source);
    for source in pages
        .chain(parts)
        .filter(|it| includes::may_include(&it.text))
    {
        let mut seen = HashSet::default();
        for (_, piece) in includes::pieces(&source.text) {
            // A partial may be shown several times, and its path stands once.
            if let Piece::Include(include) = piece
                && let start = include.path.as_ptr().addr() - source.text.as_ptr().addr()
                && seen.insert(start)
                && let Some(path) = included(catalog, files, moves, &source.path, &include)
            {
                let edit = Edit::replace(start..start + include.path.len(), path);
                edits.push((source.clone(), edit));
            }
        }
    }
    edits
}

/// An imported file need not be a source, and may import others in turn.
fn of_imports(texts: Vec<Arc<Source>>, files: &Files, moves: &Moves) -> Vec<(Arc<Source>, Edit)> {
    let mut edits = Vec::new();
    imports::walk(files, texts, &[Dialect::Claude], |source, import| {
        let (file, edit) = of_import(source, import, files, moves)?;
        edits.extend(edit.map(|it| (source.clone(), it)));
        (Format::of_path(&file.path) == Some(Format::Md)).then(|| files.source(&file).ok())?
    });
    edits
}

/// The file that `import` of `source` names, and the edit that keeps it so, if it needs one.
pub(super) fn of_import(
    source: &Source,
    import: &Import,
    files: &Files,
    moves: &Moves,
) -> Option<(InputFile, Option<Edit>)> {
    let (from, file) = import.target(files, &source.path, &source.text)?;
    let written = imports::of(&moves.of(&from), &moves.of(&file.path));
    let edit = (written != imports::of(&from, &file.path)).then(|| {
        let span = import.bare_span(&source.text);
        let id = source.text[span.clone()]
            .find('#')
            .map_or(span.end, |at| span.start + at);
        Edit::replace(span.start..id, written)
    });
    Some((file, edit))
}

/// The new path of `include` in the file `from`, if it needs one.
fn included(
    catalog: &Catalog,
    files: &Files,
    moves: &Moves,
    from: &ProjectPath,
    include: &Include<'_>,
) -> Option<String> {
    let links = &catalog.links;
    let (place, file) = catalog
        .places_of(include, from)
        .into_iter()
        .find_map(|place| {
            let file = [place.clone()]
                .into_iter()
                .chain(links.originals(&place))
                .find(|it| files.file(it).is_some())?;
            Some((place, file))
        })?;
    // The path may leave out the language that its file has.
    let [old, new] = [file.clone(), moves.of(&file)].map(|it| {
        if file.file_name() == place.file_name() {
            it
        } else {
            links.without_suffix(&it)
        }
    });
    let written = if include.path.starts_with("@site") {
        format!("@site/{new}")
    } else if include.is_import {
        let way = moves.of(from).way_to(&new);
        if way.starts_with("../") {
            way
        } else {
            format!("./{way}")
        }
    } else {
        let base = place.strip_suffix(include.path.trim_start_matches("./"));
        base.and_then(|it| new.strip_prefix(it))
            .unwrap_or(&new)
            .to_owned()
    };
    let has_moved = old != new || include.is_import && moves.of(from) != *from;
    (has_moved && written != include.path).then_some(written)
}
