//! An agent's variables, example turns, tools, parameters and hand-offs, and its base.

use serde::Serialize;
use serde_json::Value;

use crate::catalog::{Agent, Role, ToolFile, Variable};
use crate::language::Language;
use crate::llm::Tool;
use crate::site::context::{PageContext, Reference};

/// A file that hundreds of agents share names this many of them.
const AGENTS_SHOWN: usize = 24;

#[derive(Hash, Serialize)]
pub struct RuntimeData<'a> {
    variables: Vec<(&'a str, &'a Variable)>,
    messages: Vec<Message<'a>>,
    base: Option<Reference<'a>>,
    variant: Option<&'a str>,
    extended_by: Agents<'a>,
    tool_files: Vec<FileData<'a>>,
    /// The tools for reading and for hand-offs, which katalog adds.
    added_tools: Vec<ToolData>,
    parameters: Vec<(&'static str, String)>,
    output_schema: Option<String>,
    handoffs: Agents<'a>,
    /// The agents that hand conversations to this one.
    handed_from: Agents<'a>,
    restricted_handoffs: usize,
}

#[derive(Hash, Serialize)]
struct Message<'a> {
    role: Role,
    lang: &'a Language,
    text: &'a str,
}

#[derive(Hash, Serialize)]
struct FileData<'a> {
    path: &'a str,
    tools: Vec<ToolData>,
    shared_with: Agents<'a>,
}

#[derive(Hash, Serialize)]
struct ToolData {
    name: String,
    description: String,
    parameters: Vec<Parameter>,
}

#[derive(Hash, Serialize)]
struct Parameter {
    name: String,
    kind: String,
    description: Option<String>,
    is_required: bool,
}

#[derive(Hash, Serialize)]
struct Agents<'a> {
    first: Vec<Reference<'a>>,
    more: usize,
}

impl<'a> RuntimeData<'a> {
    pub fn of(page: &PageContext<'a>, agent: &'a Agent, has_withheld_text: bool) -> Self {
        let (view, runtime) = (&page.site.view, &agent.runtime);
        let users = page.lens.users();
        let handoffs: Vec<_> = runtime
            .handoffs
            .iter()
            .filter_map(|id| view.agent(&id.value))
            .collect();
        let file = |file: &'a ToolFile| {
            let sharing = users
                .of_tool_file
                .get(&file.source.path)
                .into_iter()
                .flatten();
            FileData {
                path: &file.source.path,
                tools: file
                    .tools
                    .iter()
                    .map(|(tool, _)| ToolData::of(tool))
                    .collect(),
                shared_with: Agents::of(
                    page,
                    sharing.filter(|it| it.id != agent.id).map(|it| &**it),
                ),
            }
        };
        let parameters = runtime
            .parameters
            .iter()
            .map(|(key, it)| (key.into(), it.value.to_string()));
        let messages = agent
            .inline
            .messages
            .iter()
            .filter(|_| !has_withheld_text)
            .filter_map(|(role, texts)| {
                let (lang, text) = agent
                    .inline
                    .delivered(texts, agent.language_for(page.language))?;
                Some(Message {
                    role: *role,
                    lang,
                    text,
                })
            });
        let base = agent.base.as_ref().and_then(|id| view.agent(&id.value));
        let extending = users.extending.get(&agent.id).into_iter().flatten();
        Self {
            messages: messages.collect(),
            added_tools: page
                .lens
                .bundles
                .added_tools(agent, page.language)
                .iter()
                .map(ToolData::of)
                .collect(),
            base: base.map(|it| page.agent_reference(it)),
            variant: agent.variant.as_ref().map(|it| &*it.name),
            extended_by: Agents::of(page, extending.map(|it| &**it)),
            variables: agent.declared_variables().collect(),
            tool_files: runtime
                .tool_files
                .iter()
                .map(|it| file(&it.value))
                .collect(),
            parameters: parameters
                .chain(
                    runtime
                        .compact
                        .iter()
                        .map(|it| ("compact", it.value.to_string())),
                )
                .collect(),
            output_schema: runtime
                .output_schema
                .as_ref()
                .map(|it| format!("{:#}", it.value.schema)),
            restricted_handoffs: runtime.handoffs.len() - handoffs.len(),
            handoffs: Agents::of(page, handoffs.into_iter().map(|it| &**it)),
            handed_from: Agents::of(
                page,
                users
                    .handing_to
                    .get(&agent.id)
                    .into_iter()
                    .flatten()
                    .map(|it| &**it),
            ),
        }
    }
}

impl ToolData {
    fn of(tool: &Tool) -> Self {
        let required = tool.parameters["required"].as_array();
        let properties = tool.parameters["properties"]
            .as_object()
            .into_iter()
            .flatten();
        let parameters = properties.map(|(name, schema)| Parameter {
            name: name.clone(),
            kind: type_of(schema),
            description: schema["description"].as_str().map(str::to_owned),
            is_required: required.is_some_and(|all| all.iter().any(|it| it == name)),
        });
        Self {
            name: tool.name.clone(),
            description: tool.description.clone(),
            parameters: parameters.collect(),
        }
    }
}

/// A JSON Schema in short, such as `string[]` or `"de" | "pl"`.
fn type_of(schema: &Value) -> String {
    let either = |key: &str, spell: fn(&Value) -> String| {
        Some(Vec::from_iter(schema[key].as_array()?.iter().map(spell)).join(" | "))
    };
    let choices = either("enum", Value::to_string)
        .or_else(|| schema.get("const").map(Value::to_string))
        .or_else(|| either("anyOf", type_of).or(either("oneOf", type_of)))
        .or_else(|| either("type", |it| it.as_str().unwrap_or_default().to_owned()));
    choices.unwrap_or_else(
        || match (schema["type"].as_str(), schema["properties"].as_object()) {
            (Some("array"), _) => match type_of(&schema["items"]) {
                item if item.contains('|') => format!("({item})[]"),
                item => item + "[]",
            },
            (_, Some(fields)) => format!(
                "{{{}}}",
                Vec::from_iter(
                    fields
                        .iter()
                        .map(|(name, it)| format!("{name}: {}", type_of(it)))
                )
                .join(", ")
            ),
            (name, _) => name
                .or_else(|| schema["$ref"].as_str()?.rsplit('/').next())
                .unwrap_or("any")
                .to_owned(),
        },
    )
}

impl<'a> Agents<'a> {
    fn of(page: &PageContext<'a>, mut agents: impl Iterator<Item = &'a Agent>) -> Self {
        let first = agents
            .by_ref()
            .take(AGENTS_SHOWN)
            .map(|it| page.agent_reference(it))
            .collect();
        Self {
            first,
            more: agents.count(),
        }
    }
}
