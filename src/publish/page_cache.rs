//! Remembers which input gave which bytes, so that a file that is still right is neither rendered
//! nor read.
//!
//! An entry's key is one hash over the program, the path and the input. So a damaged cache and an
//! upgrade come to the same: no entry matches, and the file is made anew.

use std::fs::{self, File, Metadata};
use std::io;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::survey::Found;
use crate::files::Stamp;
use crate::text::fingerprint::Fingerprint;

/// A build does not wait for a coarser clock. The next one then reads more.
const LONGEST_TICK_MILLISECONDS: usize = 12;

/// A key and the hash of the bytes, as the file has them.
type Entry = [[u8; 16]; 2];

pub(super) struct PageCache {
    /// `None` where the running program cannot be told from another, so nothing is trusted.
    program: Option<Fingerprint>,
    /// The hash of the bytes for each key.
    earlier: HashMap<u128, u128>,
    current: Mutex<Vec<Entry>>,
}

impl PageCache {
    /// Without a file at `path`, it knows nothing.
    pub fn read(path: &Path) -> Self {
        let program = || {
            let file = std::env::current_exe()?.metadata()?;
            io::Result::Ok(Fingerprint::of((
                env!("CARGO_PKG_VERSION"),
                file.len(),
                file.modified()?,
            )))
        };
        let bytes = fs::read(path).unwrap_or_default();
        let (entries, _) = bytes.as_chunks().0.as_chunks();
        Self {
            program: program().ok(),
            earlier: entries
                .iter()
                .map(|pair: &Entry| pair.map(u128::from_le_bytes).into())
                .collect(),
            current: Mutex::default(),
        }
    }

    /// Marks the cache at `path` as that of a build which has just ended. Without that, files are
    /// only read more.
    pub fn seal(path: &Path) {
        let stamp = || {
            let file = File::options().append(true).open(path).ok()?;
            file.set_modified(seal(&file.metadata().ok()?)).ok()?;
            Self::sealed(path)
        };
        // What has the seal's own time may have come after it, and is not trusted. So the seal has
        // to fall on a later tick of the clock than the build's last rename.
        let Some(first) = stamp().filter(|_| cfg!(unix)) else {
            return;
        };
        for _ in 0..LONGEST_TICK_MILLISECONDS {
            if stamp() != Some(first) {
                break;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// When the cache at `path` was sealed, if it still is.
    pub fn sealed(path: &Path) -> Option<Duration> {
        let file = path.metadata().ok()?;
        (file.modified().ok()? == seal(&file)).then(|| Stamp::of(&file).changed)
    }

    /// Whether an earlier build made `file` from `input`. If so, that is recorded again.
    pub fn confirms(
        &self,
        path: &str,
        input: Fingerprint,
        file: Found,
        read: impl FnOnce() -> Option<Vec<u8>>,
    ) -> bool {
        let known = self
            .key(path, input)
            .and_then(|key| Some([key, *self.earlier.get(&key)?]));
        let known = known.filter(|[_, hash]| {
            file.is_untouched || read().is_some_and(|bytes| xxh3_128(&bytes) == *hash)
        });
        self.keep(known);
        known.is_some()
    }

    pub fn record(&self, path: &str, input: Fingerprint, bytes: &[u8]) {
        self.keep(self.key(path, input).map(|key| [key, xxh3_128(bytes)]));
    }

    /// Makes room for the entries of so many files.
    pub fn reserve(&self, files: usize) {
        self.current().reserve(files);
    }

    /// Gives up what was recorded.
    pub fn take_bytes(&self) -> Vec<u8> {
        let mut entries = std::mem::take(&mut *self.current());
        entries.sort_unstable_by_key(|&[key, _]| u128::from_le_bytes(key));
        entries.into_flattened().into_flattened()
    }

    fn key(&self, path: &str, input: Fingerprint) -> Option<u128> {
        Some(Fingerprint::of((self.program?, path, input)).0)
    }

    fn keep(&self, entry: Option<[u128; 2]>) {
        self.current()
            .extend(entry.map(|pair| pair.map(u128::to_le_bytes)));
    }

    fn current(&self) -> MutexGuard<'_, Vec<Entry>> {
        self.current.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The seal is a date made from the file's identity. A copy or an edit breaks it, and the bytes
/// stay the same on any machine.
fn seal(file: &Metadata) -> SystemTime {
    SystemTime::UNIX_EPOCH
        + Duration::from_secs(1_000_000_000 + Stamp::of(file).identity % 500_000_000)
}
