//! Reads the files of tools and the schemas that manifests name.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use serde_json::{Value, json};

use crate::catalog::{SchemaFile, ToolFile};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::files::{Files, InputFile};
use crate::llm::schema::{self, subschemas};
use crate::llm::{RequestFormat, Tool};
use crate::name::{self, ProjectPath};
use crate::text::source::Source;
use crate::yaml::{self, Reader, Spanned};

/// What katalog, Anthropic, MCP and Gemini call a tool's schema.
const SCHEMA_KEYS: [&str; 4] = [
    "parameters",
    "input_schema",
    "inputSchema",
    "parametersJsonSchema",
];
/// The keys that say nothing to a model, or that each request body sets itself.
const IGNORED_KEYS: [&str; 9] = [
    "type",
    "strict",
    "title",
    "annotations",
    "outputSchema",
    "cache_control",
    "icons",
    "execution",
    "_meta",
];
const TYPES: [&str; 7] = [
    "string", "number", "integer", "boolean", "array", "object", "null",
];

/// The keywords of JSON Schema that take a number.
const NUMBERS: [&str; 9] = [
    "minimum",
    "maximum",
    "exclusiveMinimum",
    "exclusiveMaximum",
    "multipleOf",
    "minLength",
    "maxLength",
    "minItems",
    "maxItems",
];
/// The keywords that YAML 1.1 would let one write as `yes` or `no`.
const SWITCHES: [&str; 3] = ["additionalProperties", "uniqueItems", "nullable"];

/// Many agents name one file, which is read once.
pub(super) struct Attachments<'a> {
    files: &'a Files,
    tools: Mutex<HashMap<ProjectPath, Option<Arc<ToolFile>>>>,
    /// The file behind each path that was named, whether or not it could be read.
    pub named: Mutex<HashMap<ProjectPath, ProjectPath>>,
}

impl<'a> Attachments<'a> {
    pub fn new(files: &'a Files) -> Self {
        Self {
            files,
            tools: Mutex::default(),
            named: Mutex::default(),
        }
    }

    pub fn tools(
        &self,
        raw: Spanned<String>,
        reader: &mut Reader<'_>,
    ) -> Option<Spanned<Arc<ToolFile>>> {
        let file = self.find(&raw, reader)?;
        let mut known = self.tools.lock().unwrap_or_else(PoisonError::into_inner);
        let read = known.entry(file.path.clone()).or_insert_with(|| {
            let (source, data) = self.data(&file, reader.diagnostics)?;
            let tools = tools_in(&source, &data, reader.diagnostics);
            let strict = unwrapped(&data)
                .into_iter()
                .filter(|it| it["strict"] == true);
            let strict = strict
                .filter_map(|it| Some(it["name"].as_str()?.to_owned()))
                .collect();
            Some(Arc::new(ToolFile {
                source,
                tools,
                strict,
            }))
        });
        Some(raw.with(read.clone()?))
    }

    pub fn schema(
        &self,
        raw: Spanned<String>,
        reader: &mut Reader<'_>,
    ) -> Option<Spanned<Arc<SchemaFile>>> {
        let file = self.find(&raw, reader)?;
        let (source, mut schema) = self.data(&file, reader.diagnostics)?;
        open_root(&mut schema);
        check_root(&schema, &mut |word, message, hint| {
            reader
                .diagnostics
                .push(invalid(&source, 0, word, &message, hint));
        });
        Some(raw.with(Arc::new(SchemaFile { source, schema })))
    }

    fn find(&self, raw: &Spanned<String>, reader: &mut Reader<'_>) -> Option<InputFile> {
        let file = self
            .files
            .named(&raw.value)
            .map_err(|it| reader.report(&raw.span, it))
            .ok()?;
        let mut named = self.named.lock().unwrap_or_else(PoisonError::into_inner);
        named.insert(file.path.clone(), file.real.clone());
        Some(file)
    }

    fn data(
        &self,
        file: &InputFile,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<(Arc<Source>, Value)> {
        let source = self
            .files
            .source(file)
            .map_err(|it| diagnostics.push(it))
            .ok()?;
        let data = if file.path.extension().eq_ignore_ascii_case("json") {
            serde_json::from_str(&source.text).map_err(|error| {
                Diagnostic::new(Code::InvalidSchema, format!("this is not JSON: {error}"))
                    .at(Location::line(&source, error.line()))
                    .hint("look for a missing or surplus comma, quote or bracket")
            })
        } else {
            yaml::parse(&source, 0..source.text.len()).map(|node| node.to_json())
        };
        Some((
            Arc::new(source),
            data.map_err(|it| diagnostics.push(it)).ok()?,
        ))
    }
}

fn tools_in(
    source: &Source,
    data: &Value,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<(Tool, Location)> {
    let (mut tools, mut start) = (Vec::new(), 0);
    let written = unwrapped(data);
    if written.is_empty() {
        diagnostics.push(invalid(
            source,
            0,
            "",
            "this file holds no tool",
            "write `{name, description, parameters}`, or a list of those",
        ));
    }
    for written in written {
        let name = written["name"].as_str().unwrap_or_default();
        start = position(source, start, name).unwrap_or(start);
        let mut report = |word: &str, message: String, hint: &str| {
            diagnostics.push(invalid(source, start, word, &message, hint))
        };
        tools.extend(
            tool(written, &mut report)
                .map(|tool| (tool, Location::span(source, start..start + name.len()))),
        );
        start += name.len();
    }
    tools
}

/// The tools in a list, in an answer to MCP's `tools/list`, or as OpenAI and Gemini wrap them.
fn unwrapped(data: &Value) -> Vec<&Value> {
    let wrappers = [
        "result",
        "tools",
        "function",
        "functionDeclarations",
        "function_declarations",
    ];
    match (data, wrappers.iter().find_map(|key| data.get(key))) {
        (Value::Null, _) => Vec::new(),
        (Value::Array(items), _) => items.iter().flat_map(unwrapped).collect(),
        (_, Some(inner)) => unwrapped(inner),
        _ => vec![data],
    }
}

/// It is given the word to point at, the message and the hint.
type Report<'a> = dyn FnMut(&str, String, &str) + 'a;

fn tool(written: &Value, report: &mut Report<'_>) -> Option<Tool> {
    let (Some(name), Some(keys)) = (written["name"].as_str(), written.as_object()) else {
        report(
            "",
            "a tool has no `name`".to_owned(),
            "write `{name, description, parameters}`; a provider's own tools are added by the runtime",
        );
        return None;
    };
    let is_allowed =
        |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '_' | '-' | '.' | ':');
    if name.is_empty() || !name.chars().all(is_allowed) {
        report(
            name,
            format!("no provider takes `{name}` as the name of a tool"),
            "use only letters a to z, digits, `_` and `-`",
        );
    } else if Tool::BUILT_IN.contains(&name) {
        report(
            name,
            format!("`{name}` is one of katalog's own tools"),
            "give this one another name",
        );
    }
    let known = || ["name", "description"].into_iter().chain(SCHEMA_KEYS);
    for key in keys
        .keys()
        .filter(|key| !known().chain(IGNORED_KEYS).any(|it| it == *key))
    {
        report(
            key,
            format!("a tool has no key `{key}`"),
            &name::suggestion(key, known()),
        );
    }
    if !written["description"].is_string() && !written["description"].is_null() {
        report(
            "description",
            "a description must be a text".to_owned(),
            "put it in quotes",
        );
    }
    let schema = SCHEMA_KEYS
        .iter()
        .find_map(|key| keys.get(*key))
        .filter(|it| !it.is_null() && **it != json!({}));
    let mut parameters = schema
        .cloned()
        .unwrap_or_else(|| json!({"type": "object", "properties": {}}));
    lower_types(&mut parameters);
    open_root(&mut parameters);
    check_root(&parameters, report);
    // A tool that could not be strict anyway keeps its digest.
    let could_be_strict =
        || schema::is_strict(&schema::of_tool(&parameters, RequestFormat::Openai));
    Some(Tool {
        strict: (written["strict"] == false && could_be_strict()).then_some(false),
        name: name.to_owned(),
        description: written["description"]
            .as_str()
            .unwrap_or_default()
            .trim_end()
            .to_owned(),
        parameters,
    })
}

/// Pydantic writes a model that holds itself as a `$ref` at the top, where providers need a type.
fn open_root(root: &mut Value) {
    let target = schema::target(root, root).filter(|_| root.get("type").is_none());
    if let Some((Value::Object(target), keys)) = target.cloned().zip(root.as_object_mut()) {
        keys.shift_remove("$ref");
        target
            .into_iter()
            .for_each(|(key, value)| _ = keys.entry(key).or_insert(value));
    }
}

/// Gemini's own form writes `OBJECT` and `STRING`.
fn lower_types(schema: &mut Value) {
    match schema {
        Value::Array(items) => items.iter_mut().for_each(lower_types),
        Value::Object(keys) => {
            for (key, value) in keys {
                match (&**key, value) {
                    ("type", Value::String(word))
                        if TYPES.iter().any(|it| it.to_uppercase() == *word) =>
                    {
                        word.make_ascii_lowercase()
                    }
                    ("const" | "default" | "enum" | "examples", value)
                        if value.get("type").is_none() => {}
                    (_, inner) => lower_types(inner),
                }
            }
        }
        _ => {}
    }
}

fn check_root(schema: &Value, report: &mut Report<'_>) {
    if schema["type"] != "object" {
        report(
            "",
            "providers take only a schema with `type: object`".to_owned(),
            "write `{type: object, properties: {…}}`",
        );
    } else if let Some(key) = ["anyOf", "oneOf", "allOf"]
        .into_iter()
        .find(|key| schema.get(key).is_some())
    {
        report(
            key,
            format!("providers refuse `{key}` at the top of a schema"),
            "move it into a property",
        );
    } else {
        check("", schema, schema, report);
    }
}

fn check(name: &str, schema: &Value, root: &Value, report: &mut Report<'_>) {
    if !schema.is_object() && !schema.is_boolean() {
        return report(
            name,
            format!("`{name}` is not a schema"),
            "write it as in `{type: string}`",
        );
    }
    let types = schema["type"]
        .as_array()
        .map_or(std::slice::from_ref(&schema["type"]), Vec::as_slice);
    for word in types
        .iter()
        .filter(|it| !it.is_null() && !TYPES.iter().any(|known| it == known))
    {
        let word = word
            .as_str()
            .map_or_else(|| word.to_string(), str::to_owned);
        report(
            &word,
            format!("`{word}` is not a type of JSON Schema"),
            &name::suggestion(&word.to_lowercase(), TYPES),
        );
    }
    for key in ["required", "enum"]
        .into_iter()
        .filter(|key| schema.get(key).is_some_and(|it| !it.is_array()))
    {
        report(
            key,
            format!("`{key}` must be a list"),
            "`required` stands beside `properties`, and lists their names",
        );
    }
    for key in NUMBERS.into_iter().filter(|key| schema[key].is_string()) {
        report(
            key,
            format!("`{key}` must be a number"),
            "write it without quotes, as in `0.5`",
        );
    }
    for key in SWITCHES.into_iter().filter(|key| schema[key].is_string()) {
        report(
            key,
            format!("`{key}` must not be a text"),
            "write `true` or `false`, without quotes",
        );
    }
    if schema.get("properties").is_some_and(|it| !it.is_object()) {
        report(
            "properties",
            "`properties` must be a map".to_owned(),
            "write each name with its schema",
        );
    }
    if let Some(properties) = schema["properties"].as_object() {
        let required = schema["required"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|it| it.as_str().unwrap_or_default());
        for key in required.filter(|key| !properties.contains_key(*key)) {
            let hint = name::suggestion(key, properties.keys().map(String::as_str));
            report(
                key,
                format!("`{key}` is required, but is not among the properties"),
                &hint,
            );
        }
    }
    if let Some(target) = schema["$ref"].as_str().filter(|it| {
        it.strip_prefix('#')
            .and_then(|path| root.pointer(path))
            .is_none()
    }) {
        report(
            target,
            format!("`{target}` is not in this schema"),
            "a provider gets no other file, so put it under `$defs`",
        );
    }
    subschemas(schema).for_each(|(name, inner)| check(name, inner, root, report));
}

fn invalid(source: &Source, from: usize, word: &str, message: &str, hint: &str) -> Diagnostic {
    let at = position(source, from, word).or_else(|| position(source, 0, word));
    let span = at.map_or(from..from, |at| at..at + word.len());
    Diagnostic::new(Code::InvalidSchema, message)
        .at(Location::span(source, span))
        .hint(hint)
}

/// Where `word` next stands as a whole key or value. Parsed JSON keeps no places.
fn position(source: &Source, from: usize, word: &str) -> Option<usize> {
    let text = &source.text;
    let mut found = text
        .get(from..)
        .filter(|_| !word.is_empty())?
        .match_indices(word)
        .map(|(at, _)| from + at);
    found.find(|&at| {
        let (before, after) = (text[..at].trim_end_matches(' '), &text[at + word.len()..]);
        (before.is_empty() || before.ends_with(['"', '\'', ':', '-', '[', '{', ',', '\n']))
            && (after.is_empty() || after.starts_with(['"', '\'', ':', ']', '}', ',', '\n']))
    })
}
