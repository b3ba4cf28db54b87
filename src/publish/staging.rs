//! Holds changed files back until all of them are made.

use std::collections::HashSet;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::Path;

use rayon::prelude::*;

use super::{Artifact, Error, FileList, Folder, Part};

pub(super) struct Staging<'a> {
    folder: &'a Folder,
    before: &'a FileList,
    /// In lower case: where letter case does not count, an obsolete file answers to a new name.
    obsolete: HashSet<String>,
    /// The parts that are not there yet. Each goes into place as a whole, with one rename.
    new_parts: Vec<Part>,
}

impl<'a> Staging<'a> {
    pub fn new(folder: &'a Folder, before: &'a FileList, obsolete: &[&str]) -> Self {
        let is_new = |part: &Part| !folder.path.join(part.folder()).exists();
        Self {
            folder,
            before,
            obsolete: obsolete.iter().map(|path| path.to_lowercase()).collect(),
            new_parts: Part::ALL.into_iter().filter(is_new).collect(),
        }
    }

    /// Renders `artifact`, and says whether it differs from the file in its place.
    pub fn stage(&self, artifact: &Artifact<'_>) -> Result<bool, Error> {
        let bytes = (artifact.render)().map_err(|diagnostic| Error::Render(diagnostic.into()))?;
        if !self.is_in_new_part(&artifact.path) && self.is_in_place(&artifact.path, &bytes)? {
            return Ok(false);
        }
        let staged = self.folder.staging.join(&artifact.path);
        with_parent(&staged, || fs::write(&staged, &bytes))
            .map_err(Error::io(&self.folder.path.join(&artifact.path)))?;
        Ok(true)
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
            let (from, to) = (self.folder.staging.join(path), self.folder.path.join(path));
            with_parent(&to, || fs::rename(&from, &to)).map_err(Error::io(&to))
        };
        // Last, so that a pipeline never finds a digest there before its bundle.
        let (index, others): (Vec<_>, Vec<_>) = moves
            .into_iter()
            .partition(|path| *path == "bundles/index.json");
        others.par_iter().try_for_each(put_in_place)?;
        index.iter().try_for_each(put_in_place)
    }

    fn is_in_new_part(&self, path: &str) -> bool {
        self.new_parts.iter().any(|part| part.holds(path))
    }

    fn is_in_place(&self, file: &str, bytes: &[u8]) -> Result<bool, Error> {
        let path = self.folder.path.join(file);
        let existing = match path.symlink_metadata() {
            Ok(existing) => existing,
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(false),
            Err(error) => return Err(Error::io(&path)(error)),
        };
        if existing.is_symlink() {
            return Err(Error::Link(path));
        }
        if !self.obsolete.is_empty() && self.obsolete.contains(&file.to_lowercase()) {
            return Ok(false);
        }
        let is_same = existing.is_file()
            && existing.len() == bytes.len() as u64
            && fs::read(&path).is_ok_and(|old| old == bytes);
        match is_same || (existing.is_file() && self.before.holds(file)) {
            true => Ok(is_same),
            false => Err(Error::InTheWay(path)),
        }
    }
}

/// Most files find their folder there, so it is made only after a first try has failed.
fn with_parent(path: &Path, write: impl Fn() -> io::Result<()>) -> io::Result<()> {
    match (write(), path.parent()) {
        (Err(error), Some(parent)) if error.kind() == ErrorKind::NotFound => {
            fs::create_dir_all(parent).and_then(|()| write())
        }
        (result, _) => result,
    }
}
