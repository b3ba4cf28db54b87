//! The settings of `katalog.yaml` that differ. Their values may name restricted files, so only
//! their keys are told.

use super::side::{Comparison, Side};
use crate::catalog::{Catalog, Settings};
use crate::yaml::{self, Node};

pub(super) fn changed_settings(comparison: &Comparison) -> Vec<String> {
    if comparison.finished.is_some() {
        return Vec::new();
    }
    if let Side::Build(build) = comparison.before {
        let differing = build
            .index
            .formats
            .iter()
            .filter(|built| **built != comparison.after.settings.formats);
        return differing.map(|_| "formats".to_owned()).collect();
    }
    let Some(before) = comparison.catalog_before().map(entries) else {
        return Vec::new();
    };
    let after = entries(comparison.after);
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
