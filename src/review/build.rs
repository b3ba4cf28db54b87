//! The `bundles` folder of an earlier build, as far as it differs from the project.

use std::collections::HashSet;

use crate::bundle::{Bundle, BundleJson, Index, IndexEntry};

#[derive(Debug)]
pub struct Build {
    pub(super) index: Index,
    /// For each entry of the index, its bundle unless the project still makes the same.
    pub(super) changed: Vec<Option<BundleJson<'static>>>,
}

impl Build {
    /// `read` is asked only for the bundles that are not among those of `now`.
    pub fn new<E>(
        index: Index,
        now: &[&Bundle],
        read: impl Fn(&IndexEntry) -> Result<BundleJson<'static>, E>,
    ) -> Result<Self, E> {
        let current: HashSet<_> = now.iter().map(|bundle| bundle.digest()).collect();
        let changed = (index.bundles.iter())
            .map(|entry| {
                (!current.contains(&*entry.digest))
                    .then(|| read(entry))
                    .transpose()
            })
            .collect::<Result<_, _>>()?;
        Ok(Self { index, changed })
    }
}
