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
use crate::bundle::Bundle;
use crate::files::Stamp;
use crate::text::fingerprint::{Fingerprint, verified, with_checksum};

/// A build does not wait for a coarser clock. The next one then reads more.
const LONGEST_TICK_MILLISECONDS: usize = 12;

/// A key and its value, as the file has them.
type Entry = [[u8; 16]; 2];

pub(super) struct PageCache {
    /// `None` where the running program cannot be told from another, so nothing is trusted.
    program: Option<Fingerprint>,
    /// The [`mark`] of a file, or half a digest, for each key.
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
        let (entries, _) = verified(&bytes).as_chunks().0.as_chunks();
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
        // A power cut may leave a file empty, and its times as they were.
        let known = self.entry(path, input).filter(|&[_, own]| {
            own as u32 == file.length as u32
                && (file.is_untouched || read().is_some_and(|bytes| mark(&bytes) == own))
        });
        self.keep(known);
        known.is_some()
    }

    pub fn record(&self, path: &str, input: Fingerprint, bytes: &[u8]) {
        self.keep(self.key(path, input).map(|key| [key, mark(bytes)]));
    }

    /// The digest of `bundle`. Working it out would take the SHA-256 of each of its texts.
    pub fn digest(&self, bundle: &Bundle) -> String {
        const HALVES: [&str; 2] = ["digest/1", "digest/2"];
        if bundle.frozen.is_some() {
            return bundle.digest().to_owned();
        }
        let input = bundle.fingerprint();
        let digest = match HALVES.map(|half| self.entry(half, input)) {
            [Some([_, first]), Some([_, second])] => format!("{first:032x}{second:032x}"),
            _ => bundle.digest().to_owned(),
        };
        for (half, digits) in HALVES.into_iter().zip([&digest[..32], &digest[32..]]) {
            let value = u128::from_str_radix(digits, 16).ok();
            self.keep(self.key(half, input).zip(value).map(Into::into));
        }
        digest
    }

    /// Makes room for the entries of so many files, and of the digests of the bundles among them.
    pub fn reserve(&self, files: usize) {
        self.current().reserve(files + files / 2);
    }

    /// Gives up what was recorded.
    pub fn take_bytes(&self) -> Vec<u8> {
        let mut entries = std::mem::take(&mut *self.current());
        entries.sort_unstable_by_key(|&[key, _]| u128::from_le_bytes(key));
        with_checksum(entries.into_flattened().into_flattened())
    }

    fn entry(&self, path: &str, input: Fingerprint) -> Option<[u128; 2]> {
        let key = self.key(path, input)?;
        Some([key, *self.earlier.get(&key)?])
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

/// The hash of `bytes`, which ends in their number.
fn mark(bytes: &[u8]) -> u128 {
    xxh3_128(bytes) << u32::BITS | u128::from(bytes.len() as u32)
}

/// The seal is a date made from the file's identity. A copy or an edit breaks it, and the bytes
/// stay the same on any machine.
fn seal(file: &Metadata) -> SystemTime {
    SystemTime::UNIX_EPOCH
        + Duration::from_secs(1_000_000_000 + Stamp::of(file).identity % 500_000_000)
}
