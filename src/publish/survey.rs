//! What stands in the output folder, from one walk over it.

use std::fs::{self, DirEntry, Metadata};
use std::path::Path;

use foldhash::HashMap;
use rayon::prelude::*;

use super::Part;
use crate::files::Stamp;

/// It has all but folders, by their paths from the output folder. Only a regular file has a stamp.
pub(super) struct Survey(HashMap<String, Option<Stamp>>);

impl Survey {
    /// Follows no link, and leaves out hidden folders and whatever cannot be read.
    pub fn of(output: &Path, parts: &[Part]) -> Self {
        let found = parts
            .par_iter()
            .flat_map(|part| walk(output, part.folder()));
        Self(found.collect())
    }

    pub fn paths(&self) -> impl ParallelIterator<Item = &str> {
        self.0.par_iter().map(|(path, _)| &**path)
    }

    pub fn file(&self, path: &str) -> Option<Stamp> {
        *self.0.get(path)?
    }
}

/// An open folder answers for its entries much sooner than the file system does for whole paths.
fn walk(output: &Path, folder: &str) -> Vec<(String, Option<Stamp>)> {
    let path = |entry: &DirEntry| [folder, "/", &entry.file_name().to_string_lossy()].concat();
    let entries = fs::read_dir(output.join(folder))
        .into_iter()
        .flatten()
        .flatten();
    let (folders, others): (Vec<_>, Vec<_>) =
        entries.partition(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    let own = others.into_par_iter().with_min_len(256).map(|entry| {
        let file = entry.metadata().ok().filter(Metadata::is_file);
        (path(&entry), file.as_ref().map(Stamp::of))
    });
    let folders: Vec<_> = folders
        .into_iter()
        .map(|it| path(&it))
        .filter(|it| !it.contains("/."))
        .collect();
    own.chain(
        folders
            .par_iter()
            .flat_map_iter(|folder| walk(output, folder)),
    )
    .collect()
}
