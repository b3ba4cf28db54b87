//! Holds changed files back until all of them are made.

use std::cell::Cell;
use std::collections::HashSet;
use std::fs;
use std::io::ErrorKind;
use std::path::PathBuf;

use rayon::prelude::*;

use super::folder::has_content;
use super::page_cache::PageCache;
use super::survey::{Found, Survey};
use super::{Artifact, Error, FileList, Folder, Part};
use crate::files::{rename, with_parent};
use crate::text::fingerprint::Fingerprint;

/// A thread makes this much before it writes any, so that katalog and the system do not keep driving
/// each other's code out of the processor's caches.
const BATCH_BYTES: usize = 192 << 10;

pub(super) struct Staging<'a> {
    folder: &'a Folder,
    survey: &'a Survey,
    before: &'a FileList,
    page_cache: &'a PageCache,
    /// In lower case: where letter case does not count, an obsolete file answers to a new name.
    obsolete: HashSet<String>,
    /// The parts that are not there yet. Each goes into place as a whole, with one rename.
    new_parts: Vec<Part>,
}

impl<'a> Staging<'a> {
    pub fn new(
        folder: &'a Folder,
        survey: &'a Survey,
        before: &'a FileList,
        obsolete: &[&str],
        page_cache: &'a PageCache,
    ) -> Self {
        let is_new = |part: &Part| !folder.path.join(part.folder()).exists();
        Self {
            folder,
            survey,
            before,
            page_cache,
            obsolete: obsolete.iter().map(|path| path.to_lowercase()).collect(),
            new_parts: Part::ALL.into_iter().filter(is_new).collect(),
        }
    }

    /// Stages those of `artifacts` that differ from the files in their places, and gives their paths.
    pub fn stage<'p>(&self, artifacts: &'p [Artifact<'_>]) -> Result<Vec<&'p str>, Error> {
        let (mut paths, mut rest) = (Vec::new(), artifacts.iter());
        while rest.len() > 0 {
            let (mut batch, mut held) = (Vec::new(), 0);
            while held < BATCH_BYTES
                && let Some(artifact) = rest.next()
            {
                if let Some(bytes) = self.changed(artifact)? {
                    held += bytes.len();
                    batch.push((&*artifact.path, bytes));
                }
            }
            for (file, bytes) in batch {
                let staged = self.staged(file);
                with_parent(&staged, || fs::write(&staged, &bytes))
                    .map_err(|error| Error::io(&self.folder.path.join(file))(error))?;
                paths.push(file);
            }
        }
        Ok(paths)
    }

    /// The bytes of `artifact`, unless the file in its place has them.
    fn changed(&self, artifact: &Artifact<'_>) -> Result<Option<Vec<u8>>, Error> {
        let file = &*artifact.path;
        let (existing, input) = (self.existing(file)?, Cell::new(None));
        let path = || self.folder.path.join(file);
        let is_known = |fingerprint| {
            input.set(Some(fingerprint));
            existing.is_some_and(|it| {
                self.page_cache
                    .confirms(file, fingerprint, it, || fs::read(path()).ok())
            })
        };
        let Some(bytes) = artifact
            .render_unless(&is_known, self.page_cache)
            .map_err(|diagnostic| Error::Render(diagnostic.into()))?
        else {
            return Ok(None);
        };
        // What is quick to make has no other input than its bytes.
        if input.get().is_none() && is_known(Fingerprint::of(&bytes)) {
            return Ok(None);
        }
        if let Some(input) = input.get() {
            self.page_cache.record(file, input, &bytes);
        }
        match existing {
            Some(it)
                if it.length == bytes.len() as u64
                    && has_content(&path(), &bytes).map_err(Error::io(&path()))? =>
            {
                Ok(None)
            }
            Some(_) if !self.before.holds(file) => Err(Error::InTheWay(path())),
            _ => Ok(Some(bytes)),
        }
    }

    pub fn commit(&self, changed: &[&str]) -> Result<(), Error> {
        let has_files = |part: &&Part| changed.iter().any(|path| part.holds(path));
        let mut moves: Vec<_> = self
            .new_parts
            .iter()
            .filter(has_files)
            .map(|part| part.folder())
            .collect();
        moves.extend(changed.iter().filter(|path| !self.is_in_new_part(path)));
        let put_in_place = |path: &&str| {
            let (from, to) = (self.staged(path), self.folder.path.join(path));
            rename(&from, &to).map_err(Error::io(&to))
        };
        // Last, so that a pipeline never finds a digest there before its bundle.
        let (index, others): (Vec<_>, Vec<_>) = moves
            .into_iter()
            .partition(|path| *path == "bundles/index.json");
        others.par_iter().try_for_each(put_in_place)?;
        index.iter().try_for_each(put_in_place)
    }

    /// A file that is moved by itself waits under a flat name, which spares making its folders.
    fn staged(&self, path: &str) -> PathBuf {
        if self.is_in_new_part(path) {
            self.folder.staging.join(path)
        } else {
            (self.folder.staging).join(format!("{:032x}", Fingerprint::of(path).0))
        }
    }

    fn is_in_new_part(&self, path: &str) -> bool {
        let holds = |part: &Part| part.holds(path) || part.folder() == path;
        self.new_parts.iter().any(holds)
    }

    /// The file that will stand at this path unless it is replaced.
    fn existing(&self, file: &str) -> Result<Option<Found>, Error> {
        let is_obsolete = !self.obsolete.is_empty() && self.obsolete.contains(&file.to_lowercase());
        if self.is_in_new_part(file) || is_obsolete {
            return Ok(None);
        }
        if let Some(found) = self.survey.file(file) {
            return Ok(Some(found));
        }
        // Something else may stand there, or a file whose name differs only in its letter case.
        let path = self.folder.path.join(file);
        match path.symlink_metadata() {
            Ok(found) if found.is_symlink() => Err(Error::Link(path)),
            Ok(found) if !found.is_file() => Err(Error::InTheWay(path)),
            Ok(found) => Ok(Some(Found::of(&found, None))),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(Error::io(&path)(error)),
        }
    }
}
