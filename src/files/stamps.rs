//! Tells without reading them whether files have changed since they were read.

use std::fs::{File, Metadata};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::locked;

/// A file system's clock ticks coarsely, so a second write may leave the time as it was. These are
/// the longest ticks of those that keep fractions of a second, and of those that do not.
const TICKS: [Duration; 2] = [Duration::from_millis(30), Duration::from_secs(2)];
const FILES_PER_TASK: usize = 256;

/// What the file system says of a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stamp {
    pub identity: u64,
    /// No program can set this time back, as it can that of the last write.
    pub changed: Duration,
    pub length: u64,
}

/// Each path that was looked at, by its folder, with what stood there just before.
#[derive(Debug, Default)]
pub struct Stamps(Mutex<HashMap<PathBuf, Vec<(PathBuf, Seen)>>>);

#[derive(Debug)]
enum Seen {
    Settled(Option<Stamp>),
    /// It changed so lately that another change might not show.
    Unsettled,
}

impl Stamps {
    pub fn note(&self, path: &Path) {
        let seen = match Stamp::at(path) {
            Some(stamp) if !stamp.is_settled() => Seen::Unsettled,
            stamp => Seen::Settled(stamp),
        };
        let folder = path.parent().unwrap_or(path).to_owned();
        locked(&self.0)
            .entry(folder)
            .or_default()
            .push((path.to_owned(), seen));
    }

    /// Takes back one note for each of `paths`. A file that was read a second time, as through a
    /// link, stays noted.
    pub fn forget(&self, mut paths: HashSet<PathBuf>) {
        for noted in locked(&self.0).values_mut() {
            noted.retain(|(path, _)| !paths.remove(path));
        }
    }

    pub fn are_current(&self) -> bool {
        let folders = locked(&self.0);
        let tasks = folders
            .iter()
            .flat_map(|(folder, all)| all.chunks(FILES_PER_TASK).map(move |some| (folder, some)));
        let are_current = |(folder, some): (&PathBuf, &[(PathBuf, Seen)])| {
            let folder = File::open(folder).ok();
            some.iter().all(|(path, seen)| match seen {
                Seen::Settled(then) => *then == Stamp::within(folder.as_ref(), path),
                Seen::Unsettled => false,
            })
        };
        // Unlike `parallel::map`, this stops at the first file that has changed.
        !folders.is_empty() && Vec::from_iter(tasks).into_par_iter().all(are_current)
    }
}

impl Stamp {
    fn at(path: &Path) -> Option<Self> {
        Some(Self::of(&path.metadata().ok()?))
    }

    fn is_settled(self) -> bool {
        let tick = TICKS[usize::from(self.changed.subsec_nanos() == 0)];
        SystemTime::UNIX_EPOCH
            .elapsed()
            .is_ok_and(|now| now.abs_diff(self.changed) > tick)
    }
}

#[cfg(unix)]
impl Stamp {
    pub fn of(file: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        Self {
            identity: file.ino(),
            changed: Duration::new(file.ctime().unsigned_abs(), file.ctime_nsec() as u32),
            length: file.len(),
        }
    }

    /// The open `folder` of `path` answers in two thirds of the time that the whole path takes.
    #[allow(
        clippy::unnecessary_cast,
        reason = "the types differ from system to system"
    )]
    fn within(folder: Option<&File>, path: &Path) -> Option<Self> {
        let Some((folder, name)) = folder.zip(path.file_name()) else {
            return Self::at(path);
        };
        let file = rustix::fs::statat(folder, name, rustix::fs::AtFlags::empty()).ok()?;
        Some(Self {
            identity: file.st_ino as u64,
            changed: Duration::new(
                (file.st_ctime as i64).unsigned_abs(),
                file.st_ctime_nsec as u32,
            ),
            length: file.st_size as u64,
        })
    }
}

#[cfg(not(unix))]
impl Stamp {
    pub fn of(file: &Metadata) -> Self {
        let written = file
            .modified()
            .ok()
            .and_then(|it| it.duration_since(SystemTime::UNIX_EPOCH).ok());
        Self {
            identity: 0,
            changed: written.unwrap_or_default(),
            length: file.len(),
        }
    }

    fn within(_: Option<&File>, path: &Path) -> Option<Self> {
        Self::at(path)
    }
}
