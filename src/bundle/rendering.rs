//! Tool definitions as each provider shows them to its models.
//!
//! No provider documents this. The forms are those that fit recorded requests; see docs/models.md.

use serde_json::{Value, json};

use crate::llm::{Provider, RequestFormat, Tool};

pub(super) fn tools(tools: &[&Tool], provider: Provider) -> String {
    match provider {
        Provider::Anthropic => {
            let functions = tools.iter().map(
                |Tool {
                     name,
                     description,
                     parameters,
                     ..
                 }| {
                    let tool =
                        json!({"description": description, "name": name, "parameters": parameters});
                    format!("<function>{}</function>", spaced(&tool))
                },
            );
            joined(functions, "\n")
        }
        Provider::Openai => {
            let functions: String = tools
                .iter()
                .map(|tool| function(&tool.for_api(RequestFormat::Openai)))
                .collect();
            format!("namespace functions {{\n\n{functions}}} // namespace functions")
        }
        Provider::Google | Provider::Other => json!(tools).to_string(),
    }
}

/// JSON with a space after each `:` and `,`.
fn spaced(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", joined(items.iter().map(spaced), ", ")),
        Value::Object(entries) => {
            let entries = entries
                .iter()
                .map(|(key, value)| format!("{}: {}", json!(key), spaced(value)));
            format!("{{{}}}", joined(entries, ", "))
        }
        _ => value.to_string(),
    }
}

fn function(tool: &Tool) -> String {
    let parameters = object(&tool.parameters, &tool.parameters, 0).map(|it| format!("_: {it}"));
    let (about, parameters) = (comment(&tool.description), parameters.unwrap_or_default());
    format!("{about}type {} = ({parameters}) => any;\n\n", tool.name)
}

/// Gives `None` for an object without properties.
fn object(schema: &Value, root: &Value, references: usize) -> Option<String> {
    let properties = schema["properties"]
        .as_object()
        .filter(|all| !all.is_empty())?;
    let required = schema["required"].as_array().map_or(&[][..], Vec::as_slice);
    let lines = properties.iter().map(|(name, schema)| {
        let about = comment(schema["description"].as_str().unwrap_or_default());
        let optional = if required.iter().any(|it| it == name) {
            ""
        } else {
            "?"
        };
        format!(
            "{about}{name}{optional}: {},\n",
            type_of(schema, root, references)
        )
    });
    Some(format!("{{\n{}}}", lines.collect::<String>()))
}

/// A JSON Schema as a TypeScript type.
fn type_of(schema: &Value, root: &Value, references: usize) -> String {
    // A schema may refer to itself.
    const MOST_REFERENCES: usize = 3;
    let inner = |schema| type_of(schema, root, references);
    let target = schema["$ref"]
        .as_str()
        .and_then(|path| root.pointer(path.strip_prefix('#')?));
    if let Some(target) = target.filter(|_| references < MOST_REFERENCES) {
        return type_of(target, root, references + 1);
    }
    if let Some(values) = schema["enum"].as_array() {
        return joined(values.iter().map(Value::to_string), " | ");
    }
    if let Some(choices) = schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
        return joined(choices.iter().map(inner), " | ");
    }
    let named = |name: &Value| match name.as_str().unwrap_or("any") {
        "integer" => "number".to_owned(),
        "array" => inner(&schema["items"]) + "[]",
        "object" => object(schema, root, references).unwrap_or_else(|| "object".to_owned()),
        name => name.to_owned(),
    };
    match &schema["type"] {
        Value::Array(names) => joined(names.iter().map(named), " | "),
        name => named(name),
    }
}

fn comment(text: &str) -> String {
    text.lines().map(|line| format!("// {line}\n")).collect()
}

fn joined(texts: impl Iterator<Item = String>, separator: &str) -> String {
    texts.collect::<Vec<_>>().join(separator)
}
