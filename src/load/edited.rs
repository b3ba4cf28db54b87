//! Reads one document again after an edit, and takes all else as it was.

use std::collections::BTreeSet;

use super::{Input, images};
use crate::catalog::{Catalog, Document};
use crate::diagnostic::Diagnostic;
use crate::files::Files;
use crate::name::ProjectPath;
use crate::order::IntoSet;

/// `catalog` with `document` as `files` has it, of which `edited` may be a new text. It gives `None`
/// where the edit may change who gets the document, since that takes a whole load.
pub fn one_document(
    catalog: &Catalog,
    files: &Files,
    document: &Document,
    edited: &ProjectPath,
) -> Option<(Catalog, Vec<Diagnostic>)> {
    let texts = document.texts().map(|it| it.path()).chain([edited]);
    let paths = texts
        .flat_map(|it| [it.clone(), format!("{it}.meta.yaml").into()])
        .into_set();
    let listed = Vec::from_iter(paths.into_iter().filter_map(|path| files.file(path)));
    let (input, mut found) = (Input::new(files, &listed), Vec::new());
    let mut alone = Catalog {
        settings: catalog.settings.clone(),
        links: catalog.links.clone(),
        ..Catalog::default()
    };
    input.read_texts(&mut alone, &mut found);
    images::read(&input, &BTreeSet::new(), &mut alone, &mut found);
    let reach = |it: &Document| (it.access.clone(), it.enabled, it.mode, it.name.clone());
    let new = alone
        .document_at(document.original.path())
        .filter(|new| reach(new) == reach(document))?;
    let mut catalog = catalog.with_document(&Document {
        slug: document.slug.clone(),
        ..new.clone()
    });
    catalog.linked_paths.extend(alone.linked_paths);
    for (path, image) in alone.images {
        catalog.images.entry(path).or_insert(image);
    }
    Some((catalog, found))
}
