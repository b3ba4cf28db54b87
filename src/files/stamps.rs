//! Tells without reading them whether files have changed since they were read.

use std::fs::Metadata;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use rayon::prelude::*;

use super::locked;
use crate::text::fingerprint::Fingerprint;

/// A file system's clock ticks coarsely, so a second write may leave the time as it was. These are
/// the longest ticks of those that keep fractions of a second, and of those that do not.
const TICKS: [Duration; 2] = [Duration::from_millis(30), Duration::from_secs(2)];

/// Each path that was looked at, with what the file system said of it just before.
#[derive(Debug, Default)]
pub struct Stamps(Mutex<Vec<(PathBuf, Stamp)>>);

#[derive(Debug, PartialEq)]
enum Stamp {
    Missing,
    /// It changed so lately that another change might not show.
    Unsettled,
    Of(Fingerprint),
}

impl Stamps {
    pub fn note(&self, path: &Path) {
        let stamp = Stamp::take(path);
        locked(&self.0).push((path.to_owned(), stamp));
    }

    pub fn are_current(&self) -> bool {
        let all = locked(&self.0);
        !all.is_empty()
            && all
                .par_iter()
                .all(|(path, stamp)| *stamp != Stamp::Unsettled && Stamp::take(path) == *stamp)
    }
}

impl Stamp {
    fn take(path: &Path) -> Self {
        let Ok(metadata) = path.metadata() else {
            return Self::Missing;
        };
        let (identity, changed) = identity_and_change(&metadata);
        let tick = TICKS[usize::from(changed.subsec_nanos() == 0)];
        match SystemTime::UNIX_EPOCH.elapsed() {
            Ok(now) if now.abs_diff(changed) > tick => {
                Self::Of(Fingerprint::of((identity, changed, metadata.len())))
            }
            _ => Self::Unsettled,
        }
    }
}

/// Which file this is, and when it last changed. No program can set that time back, as it can that of the last write.
#[cfg(unix)]
pub fn identity_and_change(metadata: &Metadata) -> (u64, Duration) {
    use std::os::unix::fs::MetadataExt;
    (
        metadata.ino(),
        Duration::new(
            metadata.ctime().unsigned_abs(),
            metadata.ctime_nsec() as u32,
        ),
    )
}

#[cfg(not(unix))]
pub fn identity_and_change(metadata: &Metadata) -> (u64, Duration) {
    let written = metadata
        .modified()
        .ok()
        .and_then(|it| it.duration_since(SystemTime::UNIX_EPOCH).ok());
    (0, written.unwrap_or_default())
}
