//! The list of the files that katalog wrote. Only what is on it is ever replaced or removed.

use std::path::{Component, Path};

use rayon::slice::ParallelSliceMut;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::{Error, Part};
use crate::files::schema_of;

const SCHEMA: u32 = 1;
/// What the JSON has around each path, and at most around the list.
const LINE_BYTES: usize = 8;
const OTHER_BYTES: usize = 512;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct FileList<File = String> {
    schema: u32,
    /// What the bundles were built for.
    pub environment: Option<String>,
    /// Sorted.
    pub files: Vec<File>,
    /// Shows an edit, which could otherwise leave a restricted page behind or remove a user's
    /// file.
    checksum: String,
}

impl<File: AsRef<str> + Ord + Send + Serialize> FileList<File> {
    pub fn new(environment: Option<String>, files: impl IntoIterator<Item = File>) -> Self {
        let mut list = Self {
            schema: SCHEMA,
            environment,
            files: Vec::from_iter(files),
            checksum: String::new(),
        };
        list.files.par_sort_unstable();
        list.checksum = list.due_checksum();
        list
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        // A buffer that grows leaves as much behind again, and this comes at the peak of a build.
        let lines = self
            .files
            .iter()
            .map(|file| file.as_ref().len() + LINE_BYTES);
        let mut bytes = Vec::with_capacity(lines.sum::<usize>() + OTHER_BYTES);
        serde_json::to_writer_pretty(&mut bytes, self).expect("texts and numbers serialise");
        bytes
    }

    fn due_checksum(&self) -> String {
        let mut hasher = Xxh3::new();
        let files = self.files.iter().map(File::as_ref);
        for line in self.environment.as_deref().into_iter().chain(files) {
            hasher.update(line.as_bytes());
            hasher.update(b"\n");
        }
        format!("{:032x}", hasher.digest128())
    }
}

impl FileList {
    /// `path` is where `bytes` were read from.
    pub fn parse(bytes: &[u8], path: &Path) -> Result<Self, Error> {
        match serde_json::from_slice::<Self>(bytes) {
            Ok(list) if list.is_valid() => Ok(list),
            _ => match schema_of(bytes) {
                Ok(schema) if schema > SCHEMA => Err(Error::NewerList(path.to_owned())),
                _ => Err(Error::DamagedList(path.to_owned())),
            },
        }
    }

    pub fn holds(&self, path: &str) -> bool {
        self.files
            .binary_search_by(|file| file.as_str().cmp(path))
            .is_ok()
    }

    fn is_valid(&self) -> bool {
        let stays_inside = |file: &String| {
            Part::ALL.iter().any(|part| part.holds(file))
                && Path::new(file)
                    .components()
                    .all(|part| matches!(part, Component::Normal(_)))
        };
        self.schema == SCHEMA
            && self.checksum == self.due_checksum()
            && self.files.iter().all(stays_inside)
    }
}
