//! A folder in a git commit as a tree of files, read one object at a time.

use std::io::{self, ErrorKind};
use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use super::git::Repository;
use super::{Entry, Kind, Tree, locked, on_disk};
use crate::name::{self, ProjectPath};

const LFS_POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:";

#[derive(Clone)]
struct Object {
    repository: Arc<Repository>,
    hash: String,
    /// The hash is that of a commit in the repository that is checked out at this path.
    is_submodule: bool,
    is_executable: bool,
}

pub(super) struct Revision {
    repository: Arc<Repository>,
    /// It holds the top of the work tree, and the entries of every folder that was listed, by
    /// their paths from that top.
    objects: Mutex<HashMap<ProjectPath, Object>>,
}

impl Revision {
    pub fn new(repository: &Arc<Repository>, commit: &str) -> Self {
        let top = Object {
            repository: repository.clone(),
            hash: commit.to_owned(),
            is_submodule: false,
            is_executable: false,
        };
        Self {
            repository: repository.clone(),
            objects: Mutex::new(HashMap::from_iter([(ProjectPath::default(), top)])),
        }
    }

    fn in_work_tree(&self, path: &str) -> ProjectPath {
        [&self.repository.prefix, path]
            .concat()
            .trim_end_matches('/')
            .into()
    }

    fn object(&self, path: &ProjectPath) -> io::Result<Object> {
        if !locked(&self.objects).contains_key(path) {
            self.entries(&path.folder().trim_end_matches('/').into())?;
        }
        locked(&self.objects)
            .get(path)
            .cloned()
            .ok_or(ErrorKind::NotFound.into())
    }

    /// A tree object is a run of `MODE NAME\0HASH`, with the hash in binary.
    fn entries(&self, folder: &ProjectPath) -> io::Result<Vec<Entry>> {
        let Object {
            mut repository,
            hash,
            is_submodule,
            ..
        } = self.object(folder)?;
        if is_submodule {
            let inside = folder
                .strip_prefix(&self.repository.prefix)
                .unwrap_or_default();
            let checkout = on_disk(&self.repository.folder, inside);
            // One that is not checked out is missing from the work tree's side too.
            if !checkout.join(".git").exists() {
                return Ok(Vec::new());
            }
            repository = Arc::new(Repository::open(&checkout).map_err(io::Error::other)?);
        }
        let bytes = repository
            .object(&format!("{hash}^{{tree}}"), u64::MAX)?
            .unwrap_or_default();
        let (mut rest, mut entries) = (&bytes[..], Vec::new());
        while let Some(end) = memchr::memchr(0, rest) {
            let about = String::from_utf8_lossy(&rest[..end]);
            let (mode, name) = about.split_once(' ').ok_or(ErrorKind::InvalidData)?;
            let (own, after) = rest[end + 1..]
                .split_at_checked(hash.len() / 2)
                .ok_or(ErrorKind::InvalidData)?;
            let kind = match mode {
                "40000" | "160000" => Kind::Folder,
                "120000" => Kind::Link,
                _ => Kind::File,
            };
            let object = Object {
                repository: repository.clone(),
                hash: hex::encode(own),
                is_submodule: mode == "160000",
                is_executable: mode == "100755",
            };
            locked(&self.objects).insert(folder.join(name), object);
            entries.push(Entry {
                name: name::normalize(name),
                kind,
            });
            rest = after;
        }
        Ok(entries)
    }
}

impl Tree for Revision {
    fn list(&self, folder: &ProjectPath) -> io::Result<Vec<Entry>> {
        match self.entries(&self.in_work_tree(folder)) {
            // The project's folder was not in this commit.
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            listed => listed,
        }
    }

    fn read(&self, file: &ProjectPath, most: u64) -> io::Result<Option<Vec<u8>>> {
        let Object {
            repository, hash, ..
        } = self.object(&self.in_work_tree(file))?;
        let bytes = repository.object(&hash, most)?;
        let fetched = || {
            let hash = bytes
                .as_ref()?
                .strip_prefix(LFS_POINTER.as_bytes())?
                .get(..64)?;
            let hash = str::from_utf8(hash)
                .ok()
                .filter(|hash| hex::decode(hash).is_ok())?;
            let path = repository
                .large_files
                .join(&hash[..2])
                .join(&hash[2..4])
                .join(hash);
            (path.metadata().ok()?.len() <= most).then(|| std::fs::read(path).ok())?
        };
        Ok(fetched().or(bytes))
    }

    fn is_executable(&self, file: &ProjectPath) -> bool {
        self.object(&self.in_work_tree(file))
            .is_ok_and(|it| it.is_executable)
    }

    fn follow(&self, link: &ProjectPath) -> io::Result<Option<ProjectPath>> {
        let target = self.read(link, u64::MAX)?.unwrap_or_default();
        let target = String::from_utf8_lossy(&target);
        let target = self
            .in_work_tree(link)
            .resolve(&target)
            .filter(|_| !target.starts_with('/'));
        Ok(target.and_then(|target| Some(target.strip_prefix(&self.repository.prefix)?.into())))
    }
}
