//! Resolves what manifests say of subagents.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::bases::pull_hint;
use super::manifest::ToolSettings;
use crate::catalog::{AgentOrigin, Catalog, CodingTool};
use crate::coding_tools::grants_power;
use crate::diagnostic::{Code, Diagnostic};
use crate::name;
use crate::yaml::Reader;

pub(super) fn settings(
    written: ToolSettings,
    reader: &mut Reader<'_>,
) -> BTreeMap<CodingTool, Map<String, Value>> {
    let mut all = BTreeMap::new();
    for (tool, settings) in written.0 {
        let own: &mut Map<_, _> = all.entry(tool).or_default();
        for (key, value) in settings.unwrap_or_default().0 {
            let is_word = !key.value.is_empty()
                && key
                    .value
                    .chars()
                    .all(|it| it.is_ascii_alphanumeric() || "-_".contains(it));
            if is_word && !grants_power(&key.value) {
                own.insert(key.value, value.to_json());
                continue;
            }
            let refused = Diagnostic::new(
                Code::InvalidValue,
                format!("katalog does not write `{}` for a coding tool", key.value),
            );
            reader.report(&key.span, refused.hint("an agent with hooks, permissions or MCP servers belongs in the tool's own folder"));
        }
    }
    all
}

pub(super) fn unknown(catalog: &Catalog) -> Vec<Diagnostic> {
    let named = catalog
        .agents
        .iter()
        .flat_map(|agent| agent.subagents.iter().map(move |raw| (agent, raw)));
    let unknown = named.filter(|(_, raw)| catalog.find_subagent(&raw.value).is_none());
    let open = catalog
        .agents
        .iter()
        .filter(|it| it.origin == AgentOrigin::Manifest && !it.access.is_restricted());
    unknown
        .map(|(agent, raw)| {
            let hint = pull_hint(&raw.value)
                .unwrap_or_else(|| name::suggestion(&raw.value, open.clone().map(|it| &*it.id)));
            Diagnostic::new(
                Code::UnknownAgent,
                format!("there is no agent `{}`", raw.value),
            )
            .quoting(&raw.value)
            .at(catalog.in_manifest(&agent.path, &raw.span))
            .hint(hint)
        })
        .collect()
}
