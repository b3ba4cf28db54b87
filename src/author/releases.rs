//! Writes releases.

use std::collections::BTreeMap;
use std::path::Path;

use super::Error;
use super::workspace::lock;
use super::writer::Writer;
use crate::files::Files;
use crate::name::ProjectPath;
use crate::release::Release;

/// Puts each release in its folder, in place of what is there. If one cannot be written, none is.
pub fn write_releases<'a>(
    root: &Path,
    releases: impl Iterator<Item = (ProjectPath, &'a Release)>,
) -> Result<(), Error> {
    let _lock = lock(root).map_err(Error::io("."))?;
    let (files, mut edits) = (Files::on_disk(root), BTreeMap::new());
    for (folder, release) in releases {
        for language in files.names_in(&folder, |name| !name.contains('.')) {
            let old = files.names_in(&folder.join(&language), |name| name.ends_with(".json"));
            edits.extend(
                old.iter()
                    .map(|name| (folder.join(&language).join(name), None)),
            );
        }
        edits.extend(
            release
                .files(&folder)
                .into_iter()
                .map(|(path, text)| (path, Some(text.into()))),
        );
    }
    // Removals come last, so that a run that is killed has lost nothing.
    let mut edits = Vec::from_iter(edits);
    edits.sort_by_key(|(_, content)| content.is_none());
    Writer {
        root: root.to_owned(),
    }
    .apply(&edits)
}
