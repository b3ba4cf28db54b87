//! A tool that a model can call.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::provider::{Provider, RequestFormat};
use super::schema;

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Tool {
    pub name: String,
    pub description: String,
    /// A JSON Schema.
    #[schemars(with = "Map<String, Value>")]
    pub parameters: Value,
    /// Whether OpenAI holds the model to the schema. Without this, it does where it can.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub strict: Option<bool>,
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
            strict: None,
        }
    }

    /// The schema of a parameter that is a text.
    pub fn text(about: &str) -> Value {
        json!({ "type": "string", "description": about })
    }

    pub fn is_built_in(&self) -> bool {
        Self::BUILT_IN.contains(&&*self.name)
    }

    /// The tool as the API of `format` takes it. Only OpenAI's says whether it is strict.
    pub fn for_api(&self, format: RequestFormat) -> Self {
        let mut parameters = schema::of_tool(&self.parameters, format);
        let is_openai = Provider::Openai.formats().contains(&format);
        // Strict mode requires every parameter, so our own tools take an empty text for an
        // optional one.
        if is_openai
            && self.is_built_in()
            && let Some(properties) = self.parameters["properties"].as_object()
        {
            parameters["required"] = properties.keys().cloned().collect();
        }
        let is_strict = || self.strict != Some(false) && schema::is_strict(&parameters);
        Self {
            name: self.name.clone(),
            description: self.description.clone(),
            strict: is_openai.then(is_strict),
            parameters,
        }
    }
}
