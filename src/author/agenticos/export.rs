//! An agent as AgenticOS exports it. Each `spec_version` has more keys.

use strum::VariantArray;
use uuid::Uuid;

use super::loss;
use crate::catalog::{Mode, Visibility};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::llm::Parameter;
use crate::text::source::Source;
use crate::yaml::{self, Entries, FromYaml, List, Node, Reader, Spanned, Value};

#[derive(Debug, Default)]
pub(super) struct Export {
    pub name: Option<String>,
    pub description: Option<String>,
    pub instructions: Option<String>,
    pub visibility: Option<Visibility>,
    pub parameters: std::collections::BTreeMap<Parameter, serde_json::Value>,
    /// In prompt order.
    pub context_ids: Vec<Spanned<Uuid>>,
    /// The `context` capability, where it is enabled. Without it, no file reaches the agent.
    pub context: Option<Context>,
}

#[derive(Debug, Default)]
pub(super) struct Context {
    pub hides_read_tool: bool,
    pub overrides: Vec<(Uuid, Mode)>,
}

impl Export {
    pub fn read(source: &Source, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        let node = yaml::parse(source, 0..source.text.len());
        let node = node.map_err(|invalid| diagnostics.push(invalid)).ok()?;
        if ["spec_version", "context_ids"]
            .iter()
            .all(|key| child(&node, key).is_none())
        {
            let other = Diagnostic::new(Code::IgnoredFile, "this is no export of an agent")
                .hint("an export has the key `spec_version`");
            diagnostics.push(other.at(Location::file(&source.path)));
            return None;
        }
        let reader = &mut Reader {
            source,
            diagnostics,
        };
        let mut export = Self::default();
        for (key, value) in reader.entries(&node)? {
            match key.as_str().unwrap_or_default() {
                "spec_version" => {}
                "name" => export.name = reader.field(key, value),
                "description" => export.description = reader.field(key, value),
                "instructions" => export.instructions = reader.field(key, value),
                "visibility" => {
                    export.visibility = Visibility::VARIANTS
                        .iter()
                        .copied()
                        .find(|it| value.as_str() == Some(it.into_str()))
                }
                "model_settings" => export.read_parameters(value, reader),
                "context_ids" => export.context_ids = items(key, value, reader),
                "capabilities" => {
                    for capability in items::<Node>(key, value, reader) {
                        export.read_capability(&capability, reader);
                    }
                }
                _ => report_unless_empty(key, value, reader),
            }
        }
        Some(export)
    }

    fn read_parameters(&mut self, node: &Node, reader: &mut Reader<'_>) {
        for (key, value) in node
            .entries()
            .iter()
            .filter(|(_, value)| value.value != Value::Null)
        {
            let name = key.as_str().unwrap_or_default();
            match Parameter::named(name) {
                Some(parameter) => _ = self.parameters.insert(parameter, value.to_json()),
                None => report_unless_empty(key, value, reader),
            }
        }
    }

    fn read_capability(&mut self, node: &Node, reader: &mut Reader<'_>) {
        let Some(id) = child(node, "id").filter(|_| is_on(node, "enabled", reader)) else {
            return;
        };
        if id.as_str() != Some("context") {
            let message = format!(
                "the capability `{}` is not carried over",
                id.as_str().unwrap_or_default()
            );
            return reader.report(&id.span, loss(message, OF_THE_RUNTIME));
        }
        for (key, value) in node.entries() {
            match key.as_str() {
                Some("id" | "enabled" | "config") => {}
                Some("approval") if value.as_str() == Some("default") => {}
                _ => report_unless_empty(key, value, reader),
            }
        }
        let context = self.context.insert(Context::default());
        let Some(config) = child(node, "config") else {
            return;
        };
        context.hides_read_tool = !is_on(config, "expose_read_tool", reader);
        let entries = child(config, "file_settings");
        let entries = entries.and_then(|node| Entries::<Uuid, Node>::from_yaml(node, reader));
        for (id, settings) in entries.unwrap_or_default().0 {
            // An entry without `mode` means inject, whatever the file says.
            let mode = child(&settings, "mode").and_then(|mode| Mode::from_yaml(mode, reader));
            context
                .overrides
                .push(if is_on(&settings, "enabled", reader) {
                    (id, mode.unwrap_or(Mode::Inject))
                } else {
                    (id, Mode::Off)
                });
        }
    }
}

const OF_THE_RUNTIME: &str = "katalog has nothing like it: set it in whatever runs the agent";

fn report_unless_empty(key: &Node, value: &Node, reader: &mut Reader<'_>) {
    let is_empty = match &value.value {
        Value::Null => true,
        Value::Scalar(text) => text.is_empty(),
        Value::List(items) => items.is_empty(),
        Value::Map(entries) => entries.is_empty(),
    };
    let name = key.as_str().unwrap_or_default();
    let hint = match name {
        "skill_ids" => {
            "the export holds only ids: copy each skill to `skills/`, and name it under `skills`"
        }
        "collection_ids" => "the export holds only ids: name each collection under `knowledge`",
        _ if name.starts_with("model") => "for its window and prices, name the model under `model`",
        _ => OF_THE_RUNTIME,
    };
    if !is_empty {
        reader.report(
            &key.span,
            loss(format!("`{name}` is not carried over"), hint),
        );
    }
}

fn items<T: FromYaml>(key: &Node, value: &Node, reader: &mut Reader<'_>) -> Vec<T> {
    reader.field::<List<T>>(key, value).unwrap_or_default().0
}

/// Each switch of an export is on by default.
fn is_on(node: &Node, key: &str, reader: &mut Reader<'_>) -> bool {
    let switch = child(node, key).and_then(|switch| bool::from_yaml(switch, reader));
    switch.unwrap_or(true)
}

/// The value of `key`, unless it is null.
fn child<'n>(node: &'n Node, key: &str) -> Option<&'n Node> {
    let (_, value) = node
        .entries()
        .iter()
        .find(|(own, _)| own.as_str() == Some(key))?;
    Some(value).filter(|value| !matches!(value.value, Value::Null))
}

impl FromYaml for Uuid {
    fn from_yaml(node: &Node, reader: &mut Reader<'_>) -> Option<Self> {
        let id = node.as_str().and_then(|text| text.parse().ok());
        id.or_else(|| reader.expected(node, "a UUID", "export the agent again"))
    }
}
