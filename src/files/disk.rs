//! A folder on disk as a tree of files.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::{Entry, Kind, Stamps, Tree, git};
use crate::name::{self, ProjectPath};
use crate::order::IntoSet;

/// No system takes a longer path as the target of a link.
const LONGEST_TARGET: usize = 4096;

pub(super) struct Disk {
    /// The folder's canonical path.
    root: PathBuf,
    /// Where to note what is read.
    stamps: Option<Arc<Stamps>>,
    /// The hash of each symbolic link that git tracks. Git is asked only once a file looks like
    /// one.
    links: OnceLock<BTreeMap<ProjectPath, String>>,
}

impl Tree for Disk {
    fn stamps(&self) -> Option<&Stamps> {
        self.stamps.as_deref()
    }

    fn list(&self, folder: &ProjectPath) -> io::Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for entry in self.noted(folder).read_dir()? {
            let entry = entry?;
            let kind = match entry.file_type()? {
                kind if kind.is_symlink() => Kind::Link,
                kind if kind.is_dir() => Kind::Folder,
                kind if kind.is_file() => Kind::File,
                // Reading a pipe or a device could block for ever.
                _ => continue,
            };
            let name = name::normalize(&entry.file_name().to_string_lossy());
            entries.push(Entry { name, kind });
        }
        Ok(entries)
    }

    fn read(&self, file: &ProjectPath, most: u64) -> io::Result<Option<Vec<u8>>> {
        let opened = File::open(self.noted(file))?;
        let size = opened.metadata()?.len();
        if size > most {
            return Ok(None);
        }
        let mut bytes = Vec::with_capacity(size as usize);
        // Taking no more than its size spares a second call to find its end.
        opened.take(size).read_to_end(&mut bytes)?;
        Ok(Some(bytes))
    }

    fn follow(&self, link: &ProjectPath) -> io::Result<Option<ProjectPath>> {
        Ok(self.inside(&dunce::canonicalize(self.noted(link))?))
    }

    fn is_executable(&self, file: &ProjectPath) -> bool {
        on_disk(&self.root, file)
            .metadata()
            .is_ok_and(|it| is_executable(&it))
    }

    fn is_flattened_link(&self, file: &ProjectPath, bytes: &[u8]) -> bool {
        let links = || {
            self.links.get_or_init(|| {
                git::top(&self.root)
                    .and_then(|_| git::links(&self.root).ok())
                    .unwrap_or_default()
            })
        };
        (1..=LONGEST_TARGET).contains(&bytes.len())
            && bytes.last() != Some(&b'\n')
            && links()
                .get(file)
                .is_some_and(|hash| git::is_hash_of(hash, bytes))
    }

    fn retain_committed(&self, paths: &mut Vec<ProjectPath>) {
        let committed = git::committed(&self.root).unwrap_or_default();
        paths.retain(|path| {
            holds(&committed, path) || {
                let inside = path.join("");
                committed
                    .range(inside.clone()..)
                    .next()
                    .is_some_and(|file| file.starts_with(&*inside))
            }
        });
    }

    fn unshared(&self, folder: &str) -> Box<dyn Fn(&ProjectPath) -> bool> {
        let start = on_disk(&self.root, folder);
        let Some(top) = git::top(&start) else {
            return Box::new(|_| false);
        };
        if let Some(stamps) = &self.stamps {
            let above = start
                .ancestors()
                .take_while(|it| it.starts_with(top))
                .map(|it| it.join(".gitignore"));
            above
                .chain([".git/index", ".git/info/exclude"].map(|it| top.join(it)))
                .for_each(|path| stamps.note(&path));
        }
        match git::ignored(&start) {
            Ok(ignored) => Box::new(move |path| holds(&ignored, path)),
            // Only git knows which ignored files are committed all the same, so without it all stay
            // out.
            Err(_) => {
                let entries = ignore::WalkBuilder::new(&start)
                    .hidden(false)
                    .ignore(false)
                    .follow_links(true)
                    .build();
                let shared = entries
                    .flatten()
                    .filter_map(|entry| Self::new(&start, None).inside(entry.path()))
                    .into_set();
                Box::new(move |path| !shared.contains(path))
            }
        }
    }
}

impl Disk {
    pub fn new(root: &Path, stamps: Option<Arc<Stamps>>) -> Self {
        Self {
            root: root.to_owned(),
            stamps,
            links: OnceLock::new(),
        }
    }

    fn noted(&self, path: &str) -> PathBuf {
        let path = on_disk(&self.root, path);
        self.stamps.iter().for_each(|stamps| stamps.note(&path));
        path
    }

    fn inside(&self, path: &Path) -> Option<ProjectPath> {
        let inside = path.strip_prefix(&self.root).ok()?.to_string_lossy();
        Some(inside.replace(std::path::MAIN_SEPARATOR, "/").into())
    }
}

#[cfg(unix)]
pub fn is_executable(metadata: &std::fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o100 != 0
}

#[cfg(not(unix))]
pub fn is_executable(_: &std::fs::Metadata) -> bool {
    false
}

/// Opens a file that is there only to be locked. Windows locks none that is open only for
/// appending, and empties none that another process has locked.
pub fn lock_file(path: &Path) -> io::Result<File> {
    File::options()
        .create(true)
        .write(true)
        .truncate(false)
        .open(path)
}

/// Whether git's `list` has `path`, or a folder above it.
fn holds(list: &BTreeSet<ProjectPath>, path: &ProjectPath) -> bool {
    path.folders()
        .chain([&**path])
        .any(|path| list.contains(path))
}

/// Where `path` is in the folder `root`. A name on disk need not be in NFC, as `path` is.
pub fn on_disk(root: &Path, path: &str) -> PathBuf {
    if path.is_ascii() && !path.is_empty() && cfg!(unix) {
        return root.join(path.trim_matches('/'));
    }
    let mut found = root.to_owned();
    for part in path.split_terminator('/') {
        let spelled_otherwise = (!part.is_ascii() && found.join(part).symlink_metadata().is_err())
            .then(|| {
                let mut names = found
                    .read_dir()
                    .into_iter()
                    .flatten()
                    .flatten()
                    .map(|entry| entry.file_name());
                names.find(|name| name::normalize(&name.to_string_lossy()) == part)
            });
        found.push(spelled_otherwise.flatten().unwrap_or(part.into()));
    }
    found
}

/// Also makes the folder of `to`. Windows moves no file that another program has open, which a
/// virus scanner or the preview does for a moment after each save.
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    const SHARING_VIOLATION: i32 = 32;
    let attempt = || with_parent(to, || std::fs::rename(from, to));
    let may_be_open = |error: &io::Error| {
        error.kind() == io::ErrorKind::PermissionDenied
            || error.raw_os_error() == Some(SHARING_VIOLATION)
    };
    for milliseconds in [10, 40, 150, 400, 1400] {
        match attempt() {
            Err(error) if cfg!(windows) && may_be_open(&error) => {
                std::thread::sleep(Duration::from_millis(milliseconds))
            }
            result => return result,
        }
    }
    attempt()
}

/// Most files find their folder there, so it is made only after a first try has failed.
pub fn with_parent(path: &Path, write: impl Fn() -> io::Result<()>) -> io::Result<()> {
    match (write(), path.parent()) {
        (Err(error), Some(parent)) if error.kind() == io::ErrorKind::NotFound => {
            std::fs::create_dir_all(parent).and_then(|()| write())
        }
        (result, _) => result,
    }
}
