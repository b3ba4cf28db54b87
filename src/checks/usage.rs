//! Files that are bound to no purpose, or in a mode that does not suit them.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::catalog::{AgentOrigin, Catalog, Delivery, Text};
use crate::deployment::Deployments;
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::text::numbers::{counted, grouped};

/// About six pages. Standing knowledge is seldom longer.
const LONG_INJECTED_TOKENS: usize = 4000;

pub(super) fn unreachable_files(catalog: &Catalog) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for agent in catalog.agents_and_overrides() {
        let unreachable = agent
            .bindings
            .iter()
            .filter(|binding| binding.delivery == Delivery::Unreachable);
        let unreachable: Vec<_> = unreachable.collect();
        // One diagnostic for each pattern, not for each of its files.
        for bindings in unreachable.chunk_by(|a, b| a.span == b.span) {
            let what = match bindings {
                [only] => format!("`{}`", catalog.file(only.file).name),
                _ => counted(bindings.len(), "linked file"),
            };
            let message = format!(
                "`{}` has `read_tool: false`, so it can never read {what}",
                agent.id
            );
            let unreachable = Diagnostic::new(Code::UnreachableFile, message)
                .about(catalog.file(bindings[0].file).original.path())
                .at(catalog.in_manifest(&agent.path, &bindings[0].span));
            found.push(unreachable.hint("make it `inject` or `off`, or turn `read_tool` on"));
        }
    }
    found
}

pub(super) fn unused_files(catalog: &Catalog) -> Vec<Diagnostic> {
    let mut is_carried = vec![catalog.agents.is_empty(); catalog.files.len()];
    for binding in catalog
        .agents_and_overrides()
        .flat_map(|agent| &agent.bindings)
    {
        is_carried[binding.file.0] |= binding.delivery.is_on();
    }
    let files = catalog.files.iter().zip(is_carried);
    let unused = files
        .filter(|(file, is_carried)| file.enabled && file.origin.is_ours() && !is_carried)
        .map(|(file, _)| {
            Diagnostic::new(
                Code::UnusedFile,
                format!("no agent carries `{}`", file.name),
            )
            .at(Location::file(file.original.path()))
            .hint("bind it to one, or move it to `docs/` if it is for people")
        });
    unused.collect()
}

/// An injected file without a body tells the model nothing, and a linked one wastes its call.
pub(super) fn empty_files(catalog: &Catalog) -> Vec<Diagnostic> {
    let files = catalog
        .files
        .iter()
        .filter(|file| file.enabled && file.origin.is_ours() && !file.access.undetermined);
    let texts = files
        .map(|file| &file.original)
        .filter(|text| text.source.text.trim().is_empty());
    let empty = |text: &Arc<Text>| {
        Diagnostic::new(Code::EmptyText, "this file is empty")
            .at(Location::file(text.path()))
            .hint("write its text, or delete it")
    };
    texts.map(empty).collect()
}

pub(super) fn long_injected_files(deployments: &Deployments) -> Vec<Diagnostic> {
    let mut longest = BTreeMap::new();
    for (_, bundle) in deployments.distinct_sources() {
        for (entry, tokens) in bundle.entries.iter().zip(bundle.entry_tokens()) {
            let most = longest
                .get(&entry.id)
                .map_or(LONG_INJECTED_TOKENS, |(most, _, _)| *most);
            if entry.injected && !entry.as_instructions && tokens.counted > most {
                longest.insert(entry.id, (tokens.counted, entry, &bundle.agent));
            }
        }
    }
    let long = longest.into_values().map(|(tokens, entry, agent)| {
        let (name, tokens, language) = (&entry.file.name, grouped(tokens), &entry.text.language);
        let message = format!("`{}` pays {tokens} tokens for `{name}` ({language}) on every turn", agent.id);
        let hint = match agent.origin {
            AgentOrigin::Manifest => "link it, split off the part that is always needed, or make it a knowledge collection",
            _ => "scope it to the paths that it is about, or move what only some tasks need into a skill",
        };
        Diagnostic::new(Code::LongInjectedFile, message)
            .about(&agent.path)
            .at(Location::file(entry.file.original.path()))
            .hint(hint)
    });
    long.collect()
}
