//! A tool that a model can call.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Tool {
    pub name: String,
    pub description: String,
    /// A JSON Schema.
    #[schemars(with = "Map<String, Value>")]
    pub parameters: Value,
}

impl Tool {
    pub const LIST_CONTEXT: &str = "list_context";
    pub const READ_CONTEXT: &str = "read_context";
    pub const LIST_SKILLS: &str = "list_skills";
    pub const READ_SKILL: &str = "read_skill";
    /// katalog defines these, and they are answered from the bundle.
    pub const BUILT_IN: [&str; 4] = [
        Self::LIST_CONTEXT,
        Self::READ_CONTEXT,
        Self::LIST_SKILLS,
        Self::READ_SKILL,
    ];

    /// `properties` maps each parameter to its JSON Schema.
    pub fn new(name: &str, description: &str, properties: Value, required: &[&str]) -> Self {
        let mut parameters = json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false});
        // The order of the keys is part of every digest.
        parameters.sort_all_objects();
        Self {
            name: name.to_owned(),
            description: description.to_owned(),
            parameters,
        }
    }

    /// The schema of a parameter that is a text.
    pub fn text(about: &str) -> Value {
        json!({ "type": "string", "description": about })
    }

    pub fn is_built_in(&self) -> bool {
        Self::BUILT_IN.contains(&&*self.name)
    }

    /// OpenAI's strict mode requires every parameter, so our own tools take an empty text for an
    /// optional one. A user's tool stays as it is written.
    pub fn for_openai(&self) -> Self {
        let mut tool = self.clone();
        if self.is_built_in()
            && let Some(properties) = self.parameters["properties"].as_object()
        {
            tool.parameters["required"] = properties.keys().cloned().collect();
        }
        tool
    }
}

/// The schemas directly inside `schema`, each with the key that it stands under.
pub fn subschemas(schema: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let named = ["properties", "$defs", "definitions"]
        .into_iter()
        .flat_map(|key| schema[key].as_object());
    let listed = ["anyOf", "oneOf", "allOf", "prefixItems"]
        .into_iter()
        .flat_map(move |key| {
            schema[key]
                .as_array()
                .into_iter()
                .flatten()
                .map(move |inner| (key, inner))
        });
    let items = schema
        .get("items")
        .filter(|items| !items.is_array())
        .map(|inner| ("items", inner));
    named
        .flatten()
        .map(|(name, inner)| (&**name, inner))
        .chain(listed)
        .chain(items)
}

/// Whether OpenAI can hold a model to `schema`. Each object must require all its keys, and allow no
/// others.
pub fn is_strict(schema: &Value) -> bool {
    const UNSUPPORTED: [&str; 7] = [
        "oneOf",
        "allOf",
        "not",
        "if",
        "patternProperties",
        "uniqueItems",
        "default",
    ];
    let is_typed = ["type", "anyOf", "$ref"]
        .iter()
        .any(|key| schema.get(key).is_some());
    let is_object =
        schema.get("properties").is_some() || schema["type"].to_string().contains("object");
    let is_closed = || {
        let required = schema["required"].as_array().map_or(&[][..], Vec::as_slice);
        let all_required =
            |all: &Map<String, Value>| all.keys().all(|key| required.iter().any(|it| it == key));
        schema["additionalProperties"] == false
            && schema["properties"].as_object().is_some_and(all_required)
    };
    is_typed
        && (!is_object || is_closed())
        && UNSUPPORTED.iter().all(|key| schema.get(key).is_none())
        && subschemas(schema).all(|(_, inner)| is_strict(inner))
}
