//! The `bundles` folder of an earlier build, as far as it differs from the project.

use std::collections::HashSet;

use crate::bundle::{BundleJson, Index, IndexEntry};
use crate::compile::Compilation;

#[derive(Debug)]
pub struct Build {
    pub(super) index: Index,
    /// For each entry of the index, its bundle unless the project still makes the same.
    pub(super) changed: Vec<Option<BundleJson<'static>>>,
}

impl Build {
    /// `read` is asked only for the bundles that `now` no longer makes.
    pub fn new<E>(
        index: Index,
        now: &Compilation,
        environment: Option<&str>,
        read: impl Fn(&IndexEntry) -> Result<BundleJson<'static>, E>,
    ) -> Result<Self, E> {
        let bundles = now.published(environment).into_iter();
        let current: HashSet<_> = bundles.map(|bundle| bundle.digest()).collect();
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
