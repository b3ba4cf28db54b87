//! How a translation stands to its source.

use crate::name::{apply, keywords};

const PIN_DIGITS: usize = 12;

/// How a document stands in one language. Those that need the most work come first.
#[apply(keywords)]
pub enum TranslationStatus {
    /// It is pinned to a source that has changed since.
    Stale,
    Missing,
    Unpinned,
    Current,
    Original,
}

/// The hash by which a translation pins its source.
pub(super) fn short_hash(parts: &[&str]) -> String {
    crate::text::sha256(parts.concat())[..PIN_DIGITS].to_owned()
}
