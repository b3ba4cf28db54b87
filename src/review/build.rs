//! Bundles that were written earlier: the output of a build, or an environment's releases.

use std::collections::HashSet;
use std::sync::Arc;

use crate::bundle::{Index, IndexEntry};
use crate::catalog::Mode;
use crate::llm::RequestFormat;
use crate::release::{self, Shipped, Stored};
use crate::text::fingerprint::Fingerprint;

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
        let mut seen = HashSet::new();
        let read = |entry: &IndexEntry| {
            let stored = (!known.contains(&*entry.digest))
                .then(|| read(entry))
                .transpose()?;
            Ok(stored.map(|mut stored| {
                // Hundreds of agents may link one file, and a comparison needs its text once.
                for file in stored
                    .json
                    .context
                    .iter_mut()
                    .filter(|it| it.mode == Mode::Link)
                {
                    if !seen.insert(Fingerprint::of((&file.name, &file.language, &file.sha256))) {
                        file.content = None;
                    }
                }
                Arc::new(stored)
            }))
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
