//! Holds what the tools load after an import against what they loaded before.

use foldhash::HashSet;

use crate::catalog::{Agent, Binding, Catalog, CodingTool, Mode, PassageKind};
use crate::name::ProjectPath;

/// Each file of which a tool would no longer get some line, or would get it later than now.
pub(super) fn lost(before: &Catalog, after: &Catalog) -> Vec<(ProjectPath, CodingTool)> {
    let mut lost = Vec::new();
    for (tool, agent) in before
        .agents
        .iter()
        .filter_map(|it| Some((it.origin.tool()?, it)))
    {
        let later = after.agents.iter().find(|it| it.origin == agent.origin);
        let [at_start, at_all] = [true, false].map(|is_start| {
            later
                .map(|it| lines(after, it, is_start))
                .unwrap_or_default()
        });
        for binding in agent.bindings.iter().filter(|it| is_loaded(it)) {
            let (own, due) = (
                &before.file(binding.file).original,
                if binding.mode == Mode::Inject {
                    &at_start
                } else {
                    &at_all
                },
            );
            // A link or an import is spelt anew in each place.
            let is_missing = |line: &str| {
                !line.is_empty() && !line.contains(['@', '<', ']']) && !due.contains(line)
            };
            let mut missing = own
                .body()
                .lines()
                .map(str::trim)
                .filter(|line| is_missing(line));
            if missing.any(|line| sent(before, binding).lines().any(|it| it.trim() == line)) {
                lost.push((own.path().clone(), tool));
            }
        }
    }
    lost
}

fn is_loaded(binding: &Binding) -> bool {
    binding.mode == Mode::Inject
        || binding
            .envelope
            .as_ref()
            .is_some_and(|it| !it.globs.is_empty())
}

/// What is left of a file's text once the tool has cut it.
fn sent<'a>(catalog: &'a Catalog, binding: &'a Binding) -> &'a str {
    let abridged = binding.envelope.as_ref().and_then(|it| it.text.as_ref());
    abridged
        .unwrap_or(&catalog.file(binding.file).original)
        .body()
}

fn lines<'a>(catalog: &'a Catalog, tool: &'a Agent, is_start: bool) -> HashSet<&'a str> {
    let own = tool
        .bindings
        .iter()
        .filter(|it| is_loaded(it) && (!is_start || it.mode == Mode::Inject));
    let exported = tool
        .extras
        .passages
        .iter()
        .filter(|it| it.kind == PassageKind::Exported && (!is_start || it.globs.is_empty()));
    let texts = own
        .map(|it| sent(catalog, it))
        .chain(exported.map(|it| &*it.text));
    texts.flat_map(str::lines).map(str::trim).collect()
}
