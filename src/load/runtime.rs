//! Resolves what a manifest says of its agent's variables, tools, parameters and hand-offs.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value;

use super::Input;
use super::manifest::{Compact, Manifest, Parameters, Variables};
use super::tools::Attachments;
use crate::catalog::{Attachment, Catalog, Runtime, Variable};
use crate::diagnostic::{Code, Diagnostic};
use crate::llm::{Model, Parameter};
use crate::name::{self, ProjectPath};
use crate::text::merge;
use crate::yaml::{self, FromYaml, List, Node, Reader, Spanned};

pub(super) fn read(
    manifest: &Manifest,
    model: Option<&Model>,
    attachments: &Attachments<'_>,
    reader: &mut Reader<'_>,
) -> Runtime {
    let mut runtime = Runtime {
        parameters: parameters(manifest.parameters.as_ref(), reader),
        output_schema: manifest
            .output_schema
            .clone()
            .and_then(|path| attachments.schema(path, reader)),
        compact: manifest
            .compact
            .as_ref()
            .and_then(|compact| threshold(compact, model, reader)),
        metadata: manifest.metadata.as_ref().map(Node::to_json),
        ..Runtime::default()
    };
    for path in manifest.tools.iter().flat_map(|paths| &paths.0) {
        runtime
            .tool_files
            .extend(attachments.tools(path.clone(), reader));
    }
    for id in manifest.handoffs.iter().flat_map(|ids| &ids.0) {
        if runtime
            .handoffs
            .iter()
            .all(|known| name::fold(&known.value) != name::fold(&id.value))
        {
            runtime.handoffs.push(id.clone());
        }
    }
    runtime
}

/// A later entry for a name adds to the earlier one, as an environment's does to its agent's.
pub(super) fn variables(
    written: &Variables,
    reader: &mut Reader<'_>,
) -> BTreeMap<String, Spanned<Variable>> {
    let mut variables = BTreeMap::<_, Spanned<Variable>>::new();
    for (name, settings) in &written.0 {
        if !name
            .value
            .chars()
            .all(|it| it.is_alphanumeric() || "_-.".contains(it))
        {
            let invalid = Diagnostic::new(
                Code::InvalidValue,
                format!("`{}` cannot be the name of a variable", name.value),
            );
            reader.report(
                &name.span,
                invalid.hint("use letters, digits and `_`, without the braces"),
            );
        }
        let known = &mut variables
            .entry(name.value.clone())
            .or_insert(name.with(Variable::default()))
            .value;
        let settings = settings.clone().unwrap_or_default();
        known.description = settings.description.or(known.description.take());
        known.example = settings.example.or(known.example.take());
        known.default = settings.default.or(known.default.take());
    }
    variables
}

/// A later entry replaces an earlier one, and one without a value removes it.
fn parameters(
    written: Option<&Parameters>,
    reader: &mut Reader<'_>,
) -> BTreeMap<Parameter, Spanned<Value>> {
    let mut parameters = BTreeMap::new();
    for (key, node) in written.iter().flat_map(|written| &written.0) {
        let earlier: Option<Spanned<Value>> = parameters.remove(&key.value);
        let is_set = node.value != yaml::Value::Null;
        let Some(mut value) = is_set.then(|| value_of(key.value, node, reader)).flatten() else {
            continue;
        };
        if let Some(mut earlier) = earlier.filter(|_| key.value == Parameter::Extra) {
            merge(&mut earlier.value, &value);
            value = earlier.value;
        }
        parameters.insert(key.value, key.with(value));
    }
    parameters
}

fn value_of(parameter: Parameter, node: &Node, reader: &mut Reader<'_>) -> Option<Value> {
    use Parameter::*;
    let mut number = |low: f64, high: f64| {
        let value = node
            .as_str()
            .and_then(|text| text.parse().ok())
            .filter(|it| (low..=high).contains(it));
        value.map(Value::from).or_else(|| {
            reader.expected(
                node,
                &format!("a number from {low} to {high}"),
                "write it with a point, as in `0.2`",
            )
        })
    };
    match parameter {
        Temperature => number(0.0, 2.0),
        TopP => number(0.0, 1.0),
        FrequencyPenalty | PresencePenalty => number(-2.0, 2.0),
        ThinkingBudget if node.as_str() == Some("-1") => Some((-1).into()),
        Extra => extra(node, reader),
        MaxTokens | TopK | Seed | ThinkingBudget => usize::from_yaml(node, reader).map(Value::from),
        ParallelToolCalls | Store => bool::from_yaml(node, reader).map(Value::from),
        Stop => List::<String>::from_yaml(node, reader).map(|texts| texts.0.into()),
        ServiceTier => String::from_yaml(node, reader).map(Value::from),
        ReasoningEffort => word(
            node,
            &["none", "minimal", "low", "medium", "high", "xhigh", "max"],
            reader,
        ),
        Verbosity => word(node, &["low", "medium", "high"], reader),
        ToolChoice => word(node, &["auto", "required", "none"], reader),
    }
}

/// katalog could neither count nor check a prompt or tools that came this way.
fn extra(node: &Node, reader: &mut Reader<'_>) -> Option<Value> {
    const OURS: [&str; 8] = [
        "model",
        "system",
        "instructions",
        "systemInstruction",
        "input",
        "messages",
        "contents",
        "tools",
    ];
    let entries = reader.entries(node)?;
    match entries
        .iter()
        .find(|(key, _)| OURS.iter().any(|ours| key.as_str() == Some(ours)))
    {
        Some((key, _)) => reader.invalid(
            key,
            "katalog writes this key of a request itself",
            "set it with the manifest's own keys",
        ),
        None => Some(node.to_json()),
    }
}

fn word(node: &Node, words: &[&str], reader: &mut Reader<'_>) -> Option<Value> {
    let choices: Vec<_> = words.iter().map(|word| (*word, *word)).collect();
    reader
        .choice(node, "one of this parameter's words", &choices)
        .map(Value::from)
}

fn threshold(
    compact: &Spanned<Compact>,
    model: Option<&Model>,
    reader: &mut Reader<'_>,
) -> Option<Spanned<usize>> {
    let (message, hint) = match (compact.value, model.and_then(|model| model.window)) {
        (Compact::Switch(false), _) => return None,
        (Compact::Switch(true), Some(_)) => return Some(compact.with(model?.compaction()?)),
        (Compact::Switch(true), None) => (
            "`compact: true` needs a model whose window is known",
            "write the number of tokens to compact at",
        ),
        (Compact::At(tokens), Some(window)) if tokens >= window => (
            "this is past the model's window",
            "write fewer tokens, or `true`",
        ),
        (Compact::At(tokens), _) => return Some(compact.with(tokens)),
    };
    reader.report(
        &compact.span,
        Diagnostic::new(Code::InvalidValue, message).hint(hint),
    );
    None
}

/// Spells each hand-off as its agent's id, now that all agents are read.
pub(super) fn resolve_handoffs(catalog: &mut Catalog) {
    let ids: foldhash::HashMap<_, _> = catalog
        .agents
        .iter()
        .map(|it| (name::fold(&it.id), it.id.clone()))
        .collect();
    for agent in catalog
        .agents
        .iter_mut()
        .filter(|agent| !agent.runtime.handoffs.is_empty())
    {
        Arc::make_mut(agent).edit_in_all_environments(|agent| {
            for handoff in &mut agent.runtime.handoffs {
                handoff.value = ids
                    .get(&name::fold(handoff.value.trim()))
                    .unwrap_or(&handoff.value)
                    .clone();
            }
        });
    }
}

/// An agent's page shows its tools, so it must not be more open than their file. `real` gives the
/// file behind each path.
pub(super) fn attach(
    input: &Input<'_>,
    real: impl Fn(&ProjectPath) -> ProjectPath,
    catalog: &mut Catalog,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let mut attachments = BTreeMap::<ProjectPath, Attachment>::new();
    let restricted: Vec<_> = catalog
        .inputs()
        .filter(|it| it.access.is_restricted())
        .collect();
    for agent in &catalog.agents {
        for Spanned {
            value: source,
            span,
        } in agent.runtime.sources()
        {
            let paths = [source.path.clone(), real(&source.path)];
            let folders = paths
                .iter()
                .map(|path| input.folders.access_to(path).or_owned_by(&agent.access));
            let own = restricted
                .iter()
                .filter(|it| paths.contains(&it.source.path))
                .map(|it| it.access.clone());
            if !agent.access.undetermined
                && folders
                    .chain(own)
                    .any(|limit| !agent.access.is_within(&limit))
            {
                let message = format!(
                    "`{}` is restricted, and more people see this agent",
                    source.path
                );
                let refused = Diagnostic::new(Code::NotGranted, message)
                    .hint("restrict the agent alike, or move the file");
                diagnostics.push(
                    refused
                        .at(catalog.in_manifest(&agent.path, &span))
                        .quoting(&source.path),
                );
            }
            let new = || Attachment {
                source: source.clone(),
                access: agent.access.clone(),
            };
            let known = attachments.entry(source.path.clone()).or_insert_with(new);
            if known.access.is_within(&agent.access) {
                known.access = agent.access.clone();
            }
        }
    }
    catalog.attachments = attachments;
}
