//! The bundles that an earlier build has written.

use foldhash::{HashMap, HashSet};

use super::shipped::Shipped;
use crate::bundle::{BundleJson, Index, IndexEntry};
use crate::catalog::Mode;

#[derive(Debug)]
pub struct Build {
    pub index: Index,
    /// For each entry of the index, its bundle unless the other side has the same.
    read: Vec<Option<BundleJson<'static>>>,
    /// The body of each linked file, by its hash. Hundreds of agents may link the same one.
    linked: HashMap<String, String>,
}

impl Build {
    /// `read` is asked only for the bundles whose digests are not among `known`.
    pub fn new<E>(
        index: Index,
        known: &HashSet<&str>,
        read: impl Fn(&IndexEntry) -> Result<BundleJson<'static>, E>,
    ) -> Result<Self, E> {
        let mut linked = HashMap::default();
        let mut read = |entry: &IndexEntry| {
            let mut json = read(entry)?;
            for file in json.context.iter_mut().filter(|it| it.mode == Mode::Link) {
                linked.extend(
                    file.content
                        .take()
                        .map(|body| (file.sha256.to_string(), body.into_owned())),
                );
            }
            Ok(json)
        };
        let read = index.bundles.iter().map(|entry| {
            (!known.contains(&*entry.digest))
                .then(|| read(entry))
                .transpose()
        });
        Ok(Self {
            read: read.collect::<Result<_, E>>()?,
            index,
            linked,
        })
    }

    pub(super) fn bundles(&self) -> impl Iterator<Item = Shipped<'_>> {
        self.entries().filter_map(|(_, bundle)| bundle)
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (&IndexEntry, Option<Shipped<'_>>)> {
        let both = self.index.bundles.iter().zip(&self.read);
        both.map(|(entry, json)| {
            (
                entry,
                json.as_ref()
                    .map(|json| Shipped::Stored(entry, json, &self.linked)),
            )
        })
    }
}
