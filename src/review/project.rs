//! The settings of `katalog.yaml` that differ. Their values may name restricted files, so only
//! their keys are told.

use super::Side;
use super::comparison::Comparison;
use crate::catalog::{Catalog, Settings};
use crate::yaml::{self, Node};

pub(super) fn changed_settings(comparison: &Comparison) -> Vec<String> {
    let Some((before, after)) = comparison
        .sources()
        .map(|(before, after)| (entries(before), entries(after)))
    else {
        let [before, after] = [comparison.before, comparison.after]
            .map(|side: Side<'_>| side.formats(comparison.scope.environment));
        return Vec::from_iter(
            before
                .zip(after)
                .filter(|(before, after)| before != after)
                .map(|_| "formats".to_owned()),
        );
    };
    let only_in = |own: &[(Node, Node)], other: &[(Node, Node)]| -> Vec<String> {
        let differing = own.iter().filter(|entry| !other.contains(entry));
        differing
            .filter_map(|(key, _)| key.as_str().map(str::to_owned))
            .collect()
    };
    super::sorted(
        only_in(&before, &after)
            .iter()
            .chain(&only_in(&after, &before)),
    )
}

fn entries(catalog: &Catalog) -> Vec<(Node, Node)> {
    let source = catalog.manifests.get(Settings::FILE);
    let settings = source.and_then(|source| yaml::parse(source, 0..source.text.len()).ok());
    settings.iter().flat_map(Node::entries).cloned().collect()
}
