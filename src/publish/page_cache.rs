//! Remembers which input gave which bytes, so that a file that is still right need not be rendered.
//!
//! An entry is one hash over the program, the path, the input and the bytes. So a damaged page_cache, an
//! upgrade and an edited output file all come to the same: no entry matches, and the file is made anew.

use std::sync::{Mutex, PoisonError};

use foldhash::HashSet;
use xxhash_rust::xxh3::xxh3_128;

use crate::text::fingerprint::Fingerprint;

pub(super) struct PageCache {
    /// `None` where the running program cannot be told from another, so nothing is trusted.
    program: Option<Fingerprint>,
    earlier: HashSet<u128>,
    current: Mutex<Vec<u128>>,
}

impl PageCache {
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let program = || {
            let file = std::env::current_exe()?.metadata()?;
            std::io::Result::Ok(Fingerprint::of((
                env!("CARGO_PKG_VERSION"),
                file.len(),
                file.modified()?,
            )))
        };
        let (entries, _) = bytes.as_chunks();
        Self {
            program: program().ok(),
            earlier: entries.iter().copied().map(u128::from_le_bytes).collect(),
            current: Mutex::default(),
        }
    }

    /// Whether an earlier build made `bytes` from `input`. If so, that is recorded again.
    pub fn confirms(&self, path: &str, input: Fingerprint, bytes: &[u8]) -> bool {
        let known = self
            .entry(path, input, bytes)
            .filter(|entry| self.earlier.contains(entry));
        self.keep(known);
        known.is_some()
    }

    pub fn record(&self, path: &str, input: Fingerprint, bytes: &[u8]) {
        self.keep(self.entry(path, input, bytes));
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut entries = self.current.lock().unwrap_or_else(PoisonError::into_inner);
        entries.sort_unstable();
        entries
            .iter()
            .flat_map(|entry| entry.to_le_bytes())
            .collect()
    }

    fn entry(&self, path: &str, input: Fingerprint, bytes: &[u8]) -> Option<u128> {
        Some(Fingerprint::of((self.program?, path, input, xxh3_128(bytes))).0)
    }

    fn keep(&self, entry: Option<u128>) {
        self.current
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .extend(entry);
    }
}
