//! The types as a TypeScript module.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::agents::{AgentType, Types};
use super::shape::{Field, Shape, quoted};

const OPENING: &str = "// The agents of a katalog project. `katalog types --target typescript` writes this file.\n/* eslint-disable */\n";

pub(super) fn source(types: &Types) -> String {
    let mut source = OPENING.to_owned();
    for (name, fields) in &types.records.all {
        let lines = fields.iter().map(
            |Field {
                 name,
                 shape,
                 is_required,
             }| {
                format!(
                    "  {}{}: {};\n",
                    quoted(name),
                    if *is_required { "" } else { "?" },
                    type_of(shape)
                )
            },
        );
        // The type `{}` would take any key.
        let _ = match fields[..] {
            [] => writeln!(source, "\nexport type {name} = Record<string, never>;"),
            _ => writeln!(
                source,
                "\nexport type {name} = {{\n{}}};",
                String::from_iter(lines)
            ),
        };
    }
    source += "\nexport type Agents = {\n";
    for AgentType {
        id,
        languages,
        variables,
        conversation,
        tools,
        output,
        ..
    } in &types.agents
    {
        let keys = [
            ("language", one_of(languages)),
            ("variant", one_of(&types.variants)),
            ("variables", variables.clone()),
            ("conversation", conversation.clone()),
            ("tools", tools.clone()),
            ("output", type_of(output)),
        ];
        let lines = keys.map(|(key, kind)| format!("    {key}: {kind};\n"));
        let _ = writeln!(source, "  {}: {{\n{}  }};", quoted(id), lines.concat());
    }
    source + "};\n"
}

fn one_of(texts: &BTreeSet<String>) -> String {
    match Vec::from_iter(texts.iter().map(|it| quoted(it))).join(" | ") {
        none if none.is_empty() => "never".to_owned(),
        choices => choices,
    }
}

fn type_of(shape: &Shape) -> String {
    match shape {
        Shape::Any => "unknown".to_owned(),
        Shape::Null => "null".to_owned(),
        Shape::Boolean => "boolean".to_owned(),
        Shape::Integer | Shape::Number => "number".to_owned(),
        Shape::Text => "string".to_owned(),
        Shape::Literal(value) => value.to_string(),
        Shape::List(item) => format!("Array<{}>", type_of(item)),
        Shape::Map(item) => format!("Record<string, {}>", type_of(item)),
        Shape::AnyOf(choices) => Vec::from_iter(choices.iter().map(type_of)).join(" | "),
        Shape::Record(name) => name.clone(),
        Shape::Function(arguments) => format!("(input: {arguments}) => unknown"),
    }
}
