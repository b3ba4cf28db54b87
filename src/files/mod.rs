//! A tree of files: a folder on disk, a git revision, or either with edits laid over it.
//!
//! A [`Tree`] only lists folders and hands out bytes. Symbolic links, limits and ignore rules are
//! handled once, above it, so a revision is read exactly as its checkout would be.

pub mod branch;
mod change;
mod disk;
pub mod git;
pub mod remote;
mod revision;
mod stamps;
mod stored;
mod walk;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::hash::Hash;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use change::{Change, Step, changed_meanwhile};
#[cfg(unix)]
pub use disk::is_executable;
pub use disk::{lock_file, on_disk, rename, with_parent};
use foldhash::{HashMap, HashSet};
pub use stamps::{Stamp, Stamps};
pub use stored::{StoredJson, schema_of};
pub use walk::{OUTPUT_MARKER, Shared, Walk};

use crate::diagnostic::{Code, Diagnostic, Location};
use crate::name::ProjectPath;
use crate::order::{IntoMap, Order};
use crate::text::fingerprint::Fingerprint;
use crate::text::numbers::grouped;
use crate::text::runs::{LONGEST_RUN, overlong_run};
use crate::text::source::Source;

const LARGEST_FILE: u64 = 8 << 20;
/// Linux gives up on a chain of links at the same length.
const MOST_LINKS: usize = 40;

/// Where the files are kept. No path that it is given leads through a symbolic link.
trait Tree: Send + Sync {
    fn list(&self, folder: &ProjectPath) -> io::Result<Vec<Entry>>;

    /// Gives `None` for a file of more than `most` bytes.
    fn read(&self, file: &ProjectPath, most: u64) -> io::Result<Option<Vec<u8>>>;

    /// Where a symbolic link points, or `None` if that is outside the tree.
    fn follow(&self, link: &ProjectPath) -> io::Result<Option<ProjectPath>>;

    fn is_executable(&self, file: &ProjectPath) -> bool;

    /// Whether `bytes` are the target of a symbolic link, which git has checked out at `file` as a
    /// plain file.
    fn is_flattened_link(&self, _file: &ProjectPath, _bytes: &[u8]) -> bool {
        false
    }

    /// Keeps those of `paths` that are committed, or that hold a committed file.
    fn retain_committed(&self, _paths: &mut Vec<ProjectPath>) {}

    /// Tells the files in `folder` that a parent folder's, the clone's or the user's rules keep out
    /// of git.
    fn unshared(&self, _folder: &str) -> Box<dyn Fn(&ProjectPath) -> bool> {
        Box::new(|_| false)
    }

    /// Only a look that has to notice later changes keeps any.
    fn stamps(&self) -> Option<&Stamps> {
        None
    }
}

#[derive(Debug, Clone)]
struct Entry {
    name: String,
    kind: Kind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    File,
    Folder,
    Link,
}

/// A file that was found, and can be read.
#[derive(Debug, Clone, Hash)]
pub struct InputFile {
    pub path: ProjectPath,
    /// The same path with all symbolic links resolved.
    pub real: ProjectPath,
}

/// All that a copy of a file keeps.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Content {
    pub bytes: Vec<u8>,
    pub is_executable: bool,
}

impl From<String> for Content {
    fn from(text: String) -> Self {
        Self {
            bytes: text.into_bytes(),
            is_executable: false,
        }
    }
}

/// The entries of a folder, sorted by name.
type Listing = Result<Arc<[Entry]>, io::ErrorKind>;

/// One look at a tree. It remembers what it has listed, so a later look needs a new one.
#[derive(Clone)]
pub struct Files {
    tree: Arc<dyn Tree>,
    root: Option<PathBuf>,
    /// Paths start from this folder of the tree. It is empty, or ends in `/`.
    base: String,
    /// The new content of each edited file, or `None` for one that is deleted.
    edits: Arc<BTreeMap<ProjectPath, Option<Content>>>,
    /// The real paths of the files that were read.
    read: Arc<Mutex<HashSet<ProjectPath>>>,
    listings: Arc<Mutex<HashMap<ProjectPath, Listing>>>,
    answers: Arc<Mutex<Fingerprint>>,
    /// The file in which git notes each commit, once the answers depend on those.
    reflog: Arc<std::sync::OnceLock<PathBuf>>,
}

impl Files {
    /// `root` must be a canonical path.
    pub fn on_disk(root: &Path) -> Self {
        Self::new(Arc::new(disk::Disk::new(root, None)), Some(root.to_owned()))
    }

    /// The same, with the stamps of all that will be read through it.
    pub fn stamped(root: &Path) -> (Self, Arc<Stamps>) {
        let stamps = Arc::<Stamps>::default();
        (
            Self::new(
                Arc::new(disk::Disk::new(root, Some(stamps.clone()))),
                Some(root.to_owned()),
            ),
            stamps,
        )
    }

    /// The folder of `repository` as it was in `commit`. Only what is asked for is fetched.
    pub fn at_commit(repository: &Arc<git::Repository>, commit: &str) -> Self {
        Self::new(Arc::new(revision::Revision::new(repository, commit)), None)
    }

    /// The same tree with `change` laid over it. Nothing is written.
    pub fn with(&self, change: &Change) -> Self {
        let inside = change.steps().filter(|(path, _)| !path.starts_with("../"));
        let edits = inside.map(|(path, step)| (self.in_tree(path), step.after.clone()));
        Self {
            edits: Arc::new((*self.edits).clone().into_iter().chain(edits).into_map()),
            base: self.base.clone(),
            ..Self::new(self.tree.clone(), self.root.clone())
        }
    }

    /// The same look at `folder` alone, which ends in `/`. No link leads out of it.
    pub fn within(&self, folder: &str) -> Self {
        Self {
            base: [&self.base, folder].concat(),
            ..self.clone()
        }
    }

    fn in_tree(&self, path: &ProjectPath) -> ProjectPath {
        if self.base.is_empty() {
            return path.clone();
        }
        [&self.base, &**path].concat().trim_end_matches('/').into()
    }

    fn new(tree: Arc<dyn Tree>, root: Option<PathBuf>) -> Self {
        Self {
            tree,
            root,
            base: String::new(),
            edits: Arc::default(),
            read: Arc::default(),
            listings: Arc::default(),
            reflog: Arc::default(),
            answers: Arc::new(Mutex::new(Fingerprint(0))),
        }
    }

    /// The folder on disk. A revision has none.
    pub fn root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    /// What stands at `path` and where it really is, unless a link leads nowhere or out of the
    /// tree.
    pub fn locate(&self, path: &ProjectPath) -> Option<(Kind, ProjectPath)> {
        self.noted(path, self.resolve(path, MOST_LINKS).ok().flatten())
    }

    pub fn file(&self, path: impl Into<ProjectPath>) -> Option<InputFile> {
        let path = path.into();
        let (kind, real) = self.locate(&path)?;
        (kind == Kind::File).then_some(InputFile { path, real })
    }

    /// Whether anything stands at `path`, be it a link that leads nowhere.
    pub fn has(&self, path: &ProjectPath) -> bool {
        !self
            .names_in(path.folder(), |name| name == path.file_name())
            .is_empty()
    }

    /// The file that a setting names by its path from the root, whether or not git ignores it.
    pub fn named(&self, raw: &str) -> Result<InputFile, Diagnostic> {
        let path = crate::name::normalize(raw.trim()).replace('\\', "/");
        let hint = "write its path from the project's folder, without `..`; a link must not lead out of it";
        let missing = || {
            Diagnostic::new(
                Code::MissingFile,
                format!("there is no file `{raw}` in the project"),
            )
        };
        self.file(path.trim_start_matches("./"))
            .ok_or_else(|| missing().quoting(raw).hint(hint))
    }

    /// The names in `folder`. A link is among them wherever it leads.
    pub fn names_in(&self, folder: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let real = self.locate(&folder.trim_end_matches('/').into());
        let listing = real
            .and_then(|(_, real)| self.list(&real).ok())
            .unwrap_or_default();
        let names = listing
            .iter()
            .map(|entry| &entry.name)
            .filter(|name| is_wanted(name));
        self.noted(folder, names.cloned().collect())
    }

    pub fn bytes(&self, file: &InputFile) -> Result<Vec<u8>, Diagnostic> {
        self.bytes_up_to(file, LARGEST_FILE)
    }

    pub fn bytes_up_to(&self, file: &InputFile, most: u64) -> Result<Vec<u8>, Diagnostic> {
        let real = self.in_tree(&file.real);
        locked(&self.read).insert(real.clone());
        let read = match self.edits.get(&real) {
            Some(Some(Content { bytes, .. })) => {
                Ok((bytes.len() as u64 <= most).then(|| bytes.clone()))
            }
            _ => self.tree.read(&real, most).map_err(|error| error.kind()),
        };
        let diagnostic = match self.noted(&file.path, read) {
            Ok(Some(bytes)) if !self.tree.is_flattened_link(&real, &bytes) => return Ok(bytes),
            Ok(Some(_)) => Diagnostic::new(Code::UnsafeLink, "this is a symbolic link in git, but this clone has only the link's path in its place")
                .hint("clone again with `git clone -c core.symlinks=true`, which on Windows needs Developer Mode, or commit a copy in place of the link"),
            Ok(None) => Diagnostic::new(Code::Limit, format!("the file is over {} MiB", most >> 20))
                .hint("no prompt holds this much: make it a knowledge collection, or list it in `.katalogignore`"),
            Err(kind) => unreadable(kind),
        };
        Err(diagnostic.at(Location::file(&file.path)))
    }

    pub fn content(&self, path: &ProjectPath) -> Result<Content, Diagnostic> {
        let file = self
            .file(path)
            .ok_or_else(|| unreadable(io::ErrorKind::NotFound).at(Location::file(path)))?;
        self.content_up_to(&file, LARGEST_FILE)
    }

    /// The content at `path` whatever its size, if a file is there. The path may lead up into the
    /// repository.
    pub fn content_if_any(&self, path: &ProjectPath) -> Result<Option<Content>, Diagnostic> {
        if let Some((above, rest)) = self
            .root()
            .and_then(Path::parent)
            .zip(path.strip_prefix("../"))
        {
            return Self::on_disk(above).content_if_any(&rest.into());
        }
        self.file(path)
            .map(|file| self.content_up_to(&file, u64::MAX))
            .transpose()
    }

    fn content_up_to(&self, file: &InputFile, most: u64) -> Result<Content, Diagnostic> {
        let real = self.in_tree(&file.real);
        let edited = self.edits.get(&real).and_then(Option::as_ref);
        Ok(Content {
            bytes: self.bytes_up_to(file, most)?,
            is_executable: edited
                .map_or_else(|| self.tree.is_executable(&real), |it| it.is_executable),
        })
    }

    /// Every file and symbolic link at any depth of `folder`, hidden and ignored ones too. No link
    /// is followed.
    pub fn all_under(&self, folder: &ProjectPath) -> Vec<ProjectPath> {
        let (mut folders, mut found) = (vec![folder.clone()], Vec::new());
        while let Some(folder) = folders.pop() {
            for entry in self
                .list(&self.real_path(&folder))
                .unwrap_or_default()
                .iter()
            {
                let list = if entry.kind == Kind::Folder {
                    &mut folders
                } else {
                    &mut found
                };
                list.push(folder.join(&entry.name));
            }
        }
        found.order();
        self.noted(folder, found)
    }

    /// Whether the file or folder at the real path `path` has been read or listed through this
    /// look.
    pub fn has_read(&self, path: &ProjectPath) -> bool {
        locked(&self.read).contains(path) || locked(&self.listings).contains_key(path)
    }

    /// Where a file at `path` is, or would be, once the links on the way are resolved.
    pub fn real_path(&self, path: &ProjectPath) -> ProjectPath {
        let mut ends = path
            .match_indices('/')
            .map(|(at, _)| at)
            .chain([path.len()])
            .rev();
        let located = ends
            .find_map(|end| Some([&self.locate(&path[..end].into())?.1, &path[end..]].concat()));
        located.map_or_else(|| path.clone(), ProjectPath::from)
    }

    pub fn source(&self, file: &InputFile) -> Result<Source, Diagnostic> {
        let source = decode(&file.path, &self.bytes(file)?)?;
        let Some(run) = overlong_run(&source.text) else {
            return Ok(source);
        };
        let message = format!(
            "over {} bytes of letters, spaces or signs run on without a break",
            grouped(LONGEST_RUN)
        );
        Err(Diagnostic::new(Code::Limit, message)
            .at(Location::span(&source, run))
            .hint("no tokenizer can count this: remove it, or break it up"))
    }

    /// The folders on disk in which a change could alter an answer that was given.
    pub fn folders_read(&self) -> Vec<PathBuf> {
        let listings = locked(&self.listings);
        let roots = self.root.iter();
        roots
            .flat_map(|root| listings.keys().map(|folder| on_disk(root, folder)))
            .chain(
                self.reflog
                    .get()
                    .and_then(|it| it.parent())
                    .map(Path::to_owned),
            )
            .collect()
    }

    /// Makes a new commit count as a change, even if it changes no file.
    pub fn depend_on_commits(&self) {
        if let Some((stamps, root)) = self.tree.stamps().zip(self.root())
            && let Ok(reflog) = git::reflog(root)
        {
            stamps.note(&reflog);
            self.noted("reflog", reflog.metadata().map(|it| it.len()).ok());
            let _ = self.reflog.set(reflog);
        }
    }

    /// Two looks with the same fingerprint were asked the same, and answered the same. Only one that
    /// keeps stamps has a use for it, and works it out.
    pub fn fingerprint(&self) -> Fingerprint {
        *locked(&self.answers)
    }

    /// Threads ask in any order, so the answers are summed.
    fn noted<T: Hash>(&self, question: &str, answer: T) -> T {
        if self.tree.stamps().is_some() {
            let Fingerprint(own) = Fingerprint::of((&self.base, question, &answer));
            let mut all = locked(&self.answers);
            all.0 = all.0.wrapping_add(own);
        }
        answer
    }

    /// Gives `None` where a link leads out of the tree.
    fn resolve(
        &self,
        path: &str,
        links_left: usize,
    ) -> Result<Option<(Kind, ProjectPath)>, io::ErrorKind> {
        let (mut kind, mut real) = (Kind::Folder, ProjectPath::default());
        for part in path.split_terminator('/') {
            if kind != Kind::Folder {
                return Err(io::ErrorKind::NotFound);
            }
            let listing = self.list(&real)?;
            let at = listing.binary_search_by(|entry| (*entry.name).cmp(part));
            (kind, real) = (
                listing[at.or(Err(io::ErrorKind::NotFound))?].kind,
                real.join(part),
            );
            if kind == Kind::Link {
                let links_left = links_left.checked_sub(1).ok_or(io::ErrorKind::NotFound)?;
                let target = self
                    .tree
                    .follow(&self.in_tree(&real))
                    .map_err(|error| error.kind())?;
                match target
                    .as_ref()
                    .and_then(|target| target.strip_prefix(&self.base))
                    .map(|target| self.resolve(target, links_left))
                    .transpose()?
                {
                    Some(Some(resolved)) => (kind, real) = resolved,
                    _ => return Ok(None),
                }
            }
        }
        Ok(Some((kind, real)))
    }

    fn list(&self, folder: &ProjectPath) -> Listing {
        let folder = &self.in_tree(folder);
        if let Some(known) = locked(&self.listings).get(folder) {
            return known.clone();
        }
        let mut entries = self.tree.list(folder).map_err(|error| error.kind());
        let start = folder.join("");
        let mut edited = BTreeMap::new();
        for (path, content) in self
            .edits
            .range(start.clone()..)
            .take_while(|(path, _)| path.starts_with(&*start))
        {
            let inside = &path[start.len()..];
            match inside.split_once('/') {
                None if content.is_none() => _ = edited.entry(inside).or_insert(None),
                None => _ = edited.insert(inside, Some(Kind::File)),
                Some((name, _)) => {
                    edited.extend(content.as_ref().map(|_| (name, Some(Kind::Folder))))
                }
            }
        }
        if !edited.is_empty() {
            let mut all = entries.unwrap_or_default();
            all.retain(|entry| !edited.contains_key(&*entry.name));
            all.extend(edited.into_iter().filter_map(|(name, kind)| {
                Some(Entry {
                    name: name.to_owned(),
                    kind: kind?,
                })
            }));
            entries = Ok(all);
        }
        let listing = entries.map(|mut entries| {
            entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
            entries.into()
        });
        locked(&self.listings).insert(folder.clone(), listing.clone());
        listing
    }
}

/// Whether one of the files in `sorted` is at `path`.
pub fn is_among(sorted: &[InputFile], path: &ProjectPath) -> bool {
    sorted.binary_search_by(|it| it.path.cmp(path)).is_ok()
}

/// The files in `sorted` whose paths start with `folder`.
pub fn under<'a>(sorted: &'a [InputFile], folder: &str) -> &'a [InputFile] {
    let rest = &sorted[sorted.partition_point(|file| *file.path < *folder)..];
    &rest[..rest.partition_point(|file| file.path.starts_with(folder))]
}

/// Turns the bytes of the file at `path` into text.
pub fn decode(path: &ProjectPath, bytes: &[u8]) -> Result<Source, Diagnostic> {
    // UTF-16 without a BOM can be valid UTF-8, with every other byte a NUL.
    let location = match (
        memchr::memchr(0, bytes).is_some(),
        simdutf8::basic::from_utf8(bytes),
    ) {
        (false, Ok(text)) => return Ok(Source::new(path, text.to_owned())),
        (false, Err(_)) => {
            let source = Source::new(path, String::from_utf8_lossy(bytes).into_owned());
            let at = source
                .text
                .find(char::REPLACEMENT_CHARACTER)
                .unwrap_or_default();
            Location::span(&source, at..at + char::REPLACEMENT_CHARACTER.len_utf8())
        }
        (true, _) => Location::file(path),
    };
    let hint = if path.extension().eq_ignore_ascii_case("csv") {
        "save it as UTF-8; in Excel, choose \"CSV UTF-8\""
    } else {
        "save it as UTF-8"
    };
    Err(
        Diagnostic::new(Code::NotUtf8, format!("`{path}` is not UTF-8 text"))
            .at(location)
            .hint(hint),
    )
}

fn unreadable(kind: io::ErrorKind) -> Diagnostic {
    let hint = match kind {
        io::ErrorKind::NotFound => "it vanished while the project was read: run the command again",
        _ => "check its permissions, or list it in `.katalogignore`",
    };
    Diagnostic::new(Code::Unreadable, format!("cannot read this: {kind}")).hint(hint)
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The SHA-256 of a file, whichever line ends a checkout has given it.
pub fn hash(bytes: &[u8]) -> String {
    crate::text::sha256(with_plain_line_ends(bytes))
}

/// Whether two files have the same [`hash`].
pub fn are_alike(one: &[u8], other: &[u8]) -> bool {
    with_plain_line_ends(one) == with_plain_line_ends(other)
}

fn with_plain_line_ends(bytes: &[u8]) -> Cow<'_, [u8]> {
    match memchr::memchr(b'\r', bytes).map(|_| str::from_utf8(bytes)) {
        Some(Ok(text)) => text.replace("\r\n", "\n").into_bytes().into(),
        _ => bytes.into(),
    }
}
