//! The output folder: whether it may be written, and katalog's own files in it.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use rayon::prelude::*;
use regex::Regex;

use super::page_cache::PageCache;
use super::{Error, FileList, Part};
use crate::catalog::layout::InputFolder;
use crate::coding_tools;
use crate::files::{self, OUTPUT_MARKER};
use crate::llm::Counter;

const FILE_LIST: &str = "files.json";
const COUNTS: &str = "tokens.cache";
const PAGE_CACHE: &str = "pages.cache";
const LOCK: &str = "lock";
const STAGING: &str = "staging";
/// A folder that holds only these is empty to its user.
const PLACEHOLDERS: [&str; 4] = [".DS_Store", ".gitkeep", "Thumbs.db", "desktop.ini"];

/// A folder that is missing, empty or katalog's own, and is no part of the input.
#[derive(Debug)]
pub struct Destination(PathBuf);

impl Destination {
    /// Changes nothing on disk. `project` is a canonical path.
    pub fn new(out: &Path, project: &Path) -> Result<Self, Error> {
        let real = resolve(out).map_err(Error::io(out))?;
        let top = real
            .strip_prefix(project)
            .ok()
            .and_then(|inside| inside.iter().next());
        if project.starts_with(&real)
            || top.is_some_and(|top| {
                let top = top.to_string_lossy().to_lowercase().into();
                InputFolder::of(&top).is_some() || coding_tools::is_input(&top) || &*top == ".git"
            })
        {
            return Err(Error::Input(out.to_owned()));
        }
        let is_empty = match fs::read_dir(&real) {
            Ok(mut entries) => entries.all(|entry| {
                entry.is_ok_and(|entry| PLACEHOLDERS.iter().any(|name| entry.file_name() == *name))
            }),
            Err(error) if error.kind() == ErrorKind::NotFound => true,
            Err(error) => return Err(Error::io(out)(error)),
        };
        if !is_empty && !real.join(OUTPUT_MARKER).is_dir() {
            return Err(Error::NotOurs(out.to_owned()));
        }
        Ok(Self(real))
    }

    pub fn has_earlier_build(&self) -> bool {
        self.0.join(OUTPUT_MARKER).join(FILE_LIST).exists()
    }

    /// The counts of the last build. Without them, everything is counted anew.
    pub fn counter(&self) -> Counter {
        Counter::from_bytes(&fs::read(self.0.join(OUTPUT_MARKER).join(COUNTS)).unwrap_or_default())
    }
}

/// The real path of something that need not exist yet.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut real = PathBuf::new();
    for part in std::path::absolute(path)?.components() {
        match part {
            Component::ParentDir => drop(real.pop()),
            Component::Normal(_) => {
                real.push(part);
                real = dunce::canonicalize(&real).unwrap_or(real);
            }
            _ => real.push(part),
        }
    }
    Ok(real)
}

/// A destination that this process alone writes, until it is dropped.
pub(super) struct Folder {
    pub path: PathBuf,
    pub staging: PathBuf,
    /// The last build ended then, unless that cannot be told.
    pub sealed: Option<Duration>,
    own: PathBuf,
    _lock: File,
}

impl Folder {
    pub fn claim(destination: &Destination) -> Result<Self, Error> {
        let path = destination.0.clone();
        let own = path.join(OUTPUT_MARKER);
        let (lock, staging) = (own.join(LOCK), own.join(STAGING));
        for entry in [&own, &lock, &staging, &own.join(FILE_LIST)] {
            refuse_link(entry)?;
        }
        fs::create_dir_all(&own).map_err(Error::io(&own))?;
        let file = files::lock_file(&lock).map_err(Error::io(&lock))?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::Busy(path.clone()),
            TryLockError::Error(error) => Error::io(&lock)(error),
        })?;
        // A `chmod` moves the time of the seal on, but not the time at which its folder was last
        // written.
        let written = own.metadata().and_then(|it| it.modified()).ok();
        let written = written.and_then(|it| it.duration_since(SystemTime::UNIX_EPOCH).ok());
        let sealed = PageCache::sealed(&own.join(PAGE_CACHE)).min(written);
        // A killed run may have left some.
        unless_missing(fs::remove_dir_all(&staging)).map_err(Error::io(&staging))?;
        fs::create_dir(&staging).map_err(Error::io(&staging))?;
        Ok(Self {
            path,
            staging,
            sealed,
            own,
            _lock: file,
        })
    }

    pub fn file_list(&self) -> Result<FileList, Error> {
        let path = self.own.join(FILE_LIST);
        let has_output = || {
            Part::ALL
                .iter()
                .any(|part| self.path.join(part.folder()).exists())
        };
        match fs::read(&path) {
            Ok(bytes) => FileList::parse(&bytes, &path),
            Err(error) if error.kind() == ErrorKind::NotFound && !has_output() => {
                Ok(FileList::new(None, []))
            }
            Err(_) => Err(Error::DamagedList(path)),
        }
    }

    pub fn save_file_list(&self, list: &FileList<&str>) -> Result<(), Error> {
        self.save(FILE_LIST, &list.to_bytes())
    }

    /// Without one, every file is rendered anew.
    pub fn page_cache(&self) -> PageCache {
        PageCache::read(&self.own.join(PAGE_CACHE))
    }

    pub fn finish(&self) {
        PageCache::seal(&self.own.join(PAGE_CACHE));
    }

    pub fn save_caches(&self, counter: &Counter, page_cache: &PageCache) -> Result<(), Error> {
        let (counts, pages) = rayon::join(
            || self.save(COUNTS, &counter.to_bytes()),
            || self.save(PAGE_CACHE, &page_cache.take_bytes()),
        );
        counts.and(pages)
    }

    fn save(&self, name: &str, bytes: &[u8]) -> Result<(), Error> {
        let (staged, path) = (self.staging.join(name), self.own.join(name));
        if has_content(&path, bytes).unwrap_or(false) {
            return Ok(());
        }
        fs::write(&staged, bytes)
            .and_then(|()| files::rename(&staged, &path))
            .map_err(Error::io(&path))
    }

    /// A link in place of one of the folders of `files` would lead a write or a removal elsewhere.
    pub fn refuse_links<'a>(&self, files: impl Iterator<Item = &'a str>) -> Result<(), Error> {
        folders_of(files)
            .into_iter()
            .try_for_each(|folder| refuse_link(&self.path.join(folder)))
    }

    /// Output that is committed brings other builds' files with each `git pull`. They are on no
    /// list here, so they would stay for good, even once their source is restricted.
    pub fn refuse_strays<'a>(
        &self,
        unlisted: impl ParallelIterator<Item = &'a str>,
    ) -> Result<(), Error> {
        unlisted
            .filter(|path| self.looks_like_output(path))
            .min()
            .map_or(Ok(()), |stray| Err(Error::Stray(self.path.join(stray))))
    }

    /// Whether a build made the file at `path` from a project's texts, to judge by its name and
    /// kind.
    fn looks_like_output(&self, path: &str) -> bool {
        static DATA: LazyLock<Regex> = LazyLock::new(|| {
            let site = r"[^/]+/data/[a-z]+(-\d+)?\.js|api/v1/context/[0-9a-f-]{36}\.json|images/[^/]+-[0-9a-f]{12}\.\w+|sitemap-\d+\.xml";
            let bundles = r"[^/]+/[^/]+/(prompt\.md|bundle\.json)";
            Regex::new(&format!("^(site/({site})|bundles/{bundles})$"))
                .expect("the pattern is valid")
        });
        let Some(stem) = path.strip_suffix(".html") else {
            return DATA.is_match(path);
        };
        let is_ours = |page: String| page.contains(r#" data-home=""#);
        self.path.join(format!("{stem}.txt")).exists()
            || fs::read_to_string(self.path.join(path)).is_ok_and(is_ours)
    }

    /// Removes `files`, and the folders that this leaves empty.
    pub fn remove(&self, files: &[&str]) -> Result<(), Error> {
        for path in files
            .iter()
            .map(|file| self.path.join(file))
            .filter(|path| !path.is_dir() || path.is_symlink())
        {
            unless_missing(fs::remove_file(&path)).map_err(Error::io(&path))?;
        }
        for folder in folders_of(files.iter().copied()).into_iter().rev() {
            // This fails for one that still holds something, as it should.
            let _ = fs::remove_dir(self.path.join(folder));
        }
        Ok(())
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        // What cannot be removed now, the next build removes.
        let _ = fs::remove_dir_all(&self.staging);
        if !self.own.join(FILE_LIST).exists()
            && fs::read_dir(&self.path).is_ok_and(|entries| entries.count() == 1)
        {
            // A first build that failed leaves no trace.
            let _ = fs::remove_dir_all(&self.own).and_then(|()| fs::remove_dir(&self.path));
        }
    }
}

/// Reads no further than the first difference.
pub(super) fn has_content(path: &Path, mut bytes: &[u8]) -> io::Result<bool> {
    let mut file = BufReader::with_capacity(64 << 10, File::open(path)?);
    loop {
        let read = file.fill_buf()?;
        match bytes.strip_prefix(read) {
            Some(rest) if !read.is_empty() => bytes = rest,
            rest => return Ok(rest.is_some_and(<[u8]>::is_empty)),
        }
        file.consume(file.buffer().len());
    }
}

/// Each folder above one of `files`, parents first.
fn folders_of<'a>(files: impl Iterator<Item = &'a str>) -> BTreeSet<&'a str> {
    let mut folders = BTreeSet::new();
    for file in files {
        for (end, _) in file.rmatch_indices('/') {
            if !folders.insert(&file[..end]) {
                break;
            }
        }
    }
    folders
}

fn refuse_link(path: &Path) -> Result<(), Error> {
    if path.is_symlink() {
        Err(Error::Link(path.to_owned()))
    } else {
        Ok(())
    }
}

fn unless_missing(result: io::Result<()>) -> io::Result<()> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            Ok(())
        }
        other => other,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_file_is_compared_to_its_last_byte() -> std::io::Result<()> {
        let (file, bytes) = (tempfile::NamedTempFile::new()?, vec![0; 200_000]);
        std::fs::write(&file, &bytes)?;
        let has = |bytes: &[u8]| super::has_content(file.path(), bytes);
        assert!(has(&bytes)?);
        assert!(!has(&bytes[1..])?);
        assert!(!has(&[&bytes[1..], &[1]].concat())?);
        assert!(!has(&[&bytes[..], &[0]].concat())?);
        Ok(())
    }
}
