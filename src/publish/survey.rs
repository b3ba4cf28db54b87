//! What stands in the output folder, from one walk over it.

use std::fs::{self, DirEntry, Metadata};
use std::path::Path;
use std::time::Duration;

use foldhash::HashMap;
use rayon::prelude::*;

use super::Part;
use crate::files::Stamp;
use crate::parallel;

/// It has all but folders, by their paths from the output folder. What is no regular file is
/// `None`.
pub(super) struct Survey(HashMap<String, Option<Found>>);

/// The entries of one folder.
type Listing = Vec<(String, Option<Found>)>;

#[derive(Debug, Clone, Copy)]
pub(super) struct Found {
    pub length: u64,
    /// It is as the last build left it, and where that left it.
    pub is_untouched: bool,
}

impl Survey {
    /// Follows no link, and leaves out hidden folders and whatever cannot be read. The last build
    /// ended at `sealed`.
    pub fn of(output: &Path, parts: &[Part], sealed: Option<Duration>) -> Self {
        let sealed = still_sealed(output, sealed);
        let folders = parallel::flat_map(parts, |part| walk(output, part.folder(), sealed));
        let count = folders.iter().map(Vec::len).sum();
        let mut found = HashMap::with_capacity_and_hasher(count, Default::default());
        found.extend(folders.into_iter().flatten());
        Self(found)
    }

    pub fn paths(&self) -> impl ParallelIterator<Item = &str> {
        self.0.par_iter().map(|(path, _)| &**path)
    }

    pub fn file(&self, path: &str) -> Option<Found> {
        *self.0.get(path)?
    }
}

impl Found {
    pub fn of(file: &Metadata, sealed: Option<Duration>) -> Self {
        Self {
            length: file.len(),
            // Windows tells only when a file was written, and a copy keeps that time.
            is_untouched: cfg!(unix)
                && sealed.is_some_and(|sealed| Stamp::of(file).changed < sealed),
        }
    }
}

/// Files that are moved in with their folder keep their times, so none is trusted below a folder
/// that has changed.
fn still_sealed(folder: &Path, sealed: Option<Duration>) -> Option<Duration> {
    sealed.filter(|&sealed| {
        folder
            .metadata()
            .is_ok_and(|it| Stamp::of(&it).changed < sealed)
    })
}

/// An open folder answers for its entries much sooner than the file system does for whole paths.
fn walk(output: &Path, folder: &str, sealed: Option<Duration>) -> Vec<Listing> {
    let path = |entry: &DirEntry| [folder, "/", &entry.file_name().to_string_lossy()].concat();
    let real = output.join(folder);
    let sealed = still_sealed(&real, sealed);
    let entries = fs::read_dir(real).into_iter().flatten().flatten();
    let (folders, others): (Vec<_>, Vec<_>) =
        entries.partition(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
    let folders = folders.into_iter().map(|it| path(&it));
    let folders = Vec::from_iter(folders.filter(|it| !it.contains("/.")));
    let own = others.into_par_iter().with_min_len(256).map(|entry| {
        let file = entry.metadata().ok().filter(Metadata::is_file);
        (path(&entry), file.map(|file| Found::of(&file, sealed)))
    });
    let own = own.collect();
    let mut all = parallel::flat_map(&folders, |folder| walk(output, folder, sealed));
    all.push(own);
    all
}
