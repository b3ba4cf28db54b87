//! The types as a Python module.

use std::fmt::Write;

use serde_json::Value;

use super::agents::{AgentType, Types};
use super::shape::{Field, Shape, quoted};

const OPENING: &str = r#""""The agents of a katalog project. `katalog types --target python` writes this file."""

# fmt: off
# ruff: noqa
# mypy: disable-error-code="override,no-overload-impl"
# pyright: reportIncompatibleMethodOverride=false, reportNoOverloadImplementation=false
from typing import TYPE_CHECKING, Any, Literal, NotRequired, Protocol, TypedDict, Unpack, overload

import katalog_runtime

"#;

/// No parameter of a function can have one of these names.
const RESERVED: &str = "False None True and as assert async await break class continue def del elif \
    else except finally for from global if import in is lambda nonlocal not or pass raise return \
    self try while with yield";

pub(super) fn source(types: &Types) -> String {
    let mut source = OPENING.to_owned();
    for (name, fields) in &types.records.all {
        let entries = fields.iter().map(
            |Field {
                 name,
                 shape,
                 is_required,
             }| {
                // A record may name one that comes later, or itself.
                let kind = quoted(&type_of(shape));
                let kind = if *is_required {
                    kind
                } else {
                    format!("NotRequired[{kind}]")
                };
                format!("\n    {}: {kind},", quoted(name))
            },
        );
        let end = if fields.is_empty() { "" } else { "\n" };
        let _ = writeln!(
            source,
            "{name} = TypedDict({}, {{{}{end}}})",
            quoted(name),
            String::from_iter(entries)
        );
        if types.records.of_functions.contains(name) {
            let _ = writeln!(
                source,
                "class {name}_Function(Protocol):\n    def __call__({}) -> object: ...",
                parameters(fields)
            );
        }
    }
    source += "\nif TYPE_CHECKING:\n";
    types
        .agents
        .iter()
        .for_each(|agent| source += &class_of(agent));
    source += "    class Catalog(katalog_runtime.Catalog):\n";
    for AgentType {
        id,
        name,
        languages,
        ..
    } in &types.agents
    {
        let overload = if types.agents.len() > 1 {
            "        @overload\n"
        } else {
            ""
        };
        let [languages, variants] = [languages, &types.variants].map(|all| {
            let literals = all.iter().map(|it| Shape::Literal((&**it).into()));
            type_of(&Shape::any_of(literals.chain([Shape::Null])))
        });
        let _ = writeln!(
            source,
            "{overload}        def agent(self, id: Literal[{}], *, language: {languages} = None, variant: {variants} = None) -> {name}: ...",
            quoted(id),
        );
    }
    source += if types.agents.is_empty() {
        "        pass\n"
    } else {
        ""
    };
    source + "else:\n    Catalog = katalog_runtime.Catalog\n"
}

fn class_of(
    AgentType {
        name,
        variables,
        conversation,
        tools,
        output,
        ..
    }: &AgentType,
) -> String {
    let (values, output) = (format!("**variables: Unpack[{variables}]"), type_of(output));
    let lines = [
        format!("class {name}(katalog_runtime.Agent[{conversation}, {tools}]):"),
        format!("    def prompt(self, /, {values}) -> str: ..."),
        format!("    def messages(self, /, {values}) -> list[katalog_runtime.Message]: ..."),
        format!(
            "    def request(self, format: katalog_runtime.Format, /, {values}) -> dict[str, Any]: ..."
        ),
        format!("    def output(self, text: str) -> {output}: ..."),
    ];
    String::from_iter(lines.map(|line| format!("    {line}\n"))) + "\n"
}

fn parameters(fields: &[Field]) -> String {
    let is_plain = |Field { name, .. }: &Field| {
        name.starts_with(|it: char| it.is_ascii_alphabetic())
            && name
                .chars()
                .all(|it| it.is_ascii_alphanumeric() || it == '_')
            && RESERVED.split_whitespace().all(|word| word != name)
    };
    let named = fields.iter().map(|it| {
        let default = if it.is_required { "" } else { " = ..." };
        format!(", {}: {}{default}", it.name, quoted(&type_of(&it.shape)))
    });
    match fields {
        [] => "self".to_owned(),
        _ if fields.iter().all(is_plain) => format!("self, *{}", String::from_iter(named)),
        _ => "self, /, **arguments: Any".to_owned(),
    }
}

fn type_of(shape: &Shape) -> String {
    match shape {
        Shape::Any => "Any".to_owned(),
        Shape::Null => "None".to_owned(),
        Shape::Boolean => "bool".to_owned(),
        Shape::Integer => "int".to_owned(),
        Shape::Number => "float".to_owned(),
        Shape::Text => "str".to_owned(),
        Shape::Literal(Value::Bool(true)) => "Literal[True]".to_owned(),
        Shape::Literal(Value::Bool(false)) => "Literal[False]".to_owned(),
        Shape::Literal(value) => format!("Literal[{value}]"),
        Shape::List(item) => format!("list[{}]", type_of(item)),
        Shape::Map(item) => format!("dict[str, {}]", type_of(item)),
        Shape::AnyOf(choices) => Vec::from_iter(choices.iter().map(type_of)).join(" | "),
        Shape::Record(name) => name.clone(),
        Shape::Function(arguments) => format!("{arguments}_Function"),
    }
}
