//! Bundles that were written earlier: the output of a build, or an environment's releases.

use std::collections::HashSet;
use std::sync::Arc;

use crate::bundle::{Index, IndexEntry};
use crate::llm::RequestFormat;
use crate::release::{self, Shipped, Stored};

#[derive(Debug)]
pub struct Build {
    pub(super) index: Index,
    /// For each entry of the index, its bundle unless the other side has the same.
    pub(super) changed: Vec<Option<Arc<Stored>>>,
}

impl Build {
    /// `read` is asked only for the bundles that are not among `others`.
    pub fn new<E>(
        index: Index,
        others: &[Shipped<'_>],
        read: impl Fn(&IndexEntry) -> Result<Stored, E>,
    ) -> Result<Self, E> {
        let known: HashSet<_> = others.iter().map(|bundle| bundle.digest()).collect();
        let read = |entry: &IndexEntry| {
            (!known.contains(&*entry.digest))
                .then(|| read(entry).map(Arc::new))
                .transpose()
        };
        let changed = index.bundles.iter().map(read).collect::<Result<_, _>>()?;
        Ok(Self { index, changed })
    }

    pub fn of(bundles: &[Shipped<'_>], formats: &[RequestFormat]) -> Self {
        let changed = bundles
            .iter()
            .map(|bundle| Some(bundle.to_stored()))
            .collect();
        Self {
            index: release::index(bundles, None, formats),
            changed,
        }
    }

    pub fn shipped(&self) -> impl Iterator<Item = Shipped<'_>> {
        self.changed.iter().flatten().map(Shipped::Stored)
    }
}
