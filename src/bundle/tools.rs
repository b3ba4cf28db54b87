//! The tools through which a model reads what is not in its prompt.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::Bundle;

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

    /// OpenAI's strict mode requires every parameter. For an optional one, the model sends an empty text.
    pub(super) fn strict(mut self) -> Self {
        let properties = self.parameters["properties"]
            .as_object()
            .into_iter()
            .flatten();
        self.parameters["required"] = properties.map(|(name, _)| name.clone()).collect();
        self
    }

    /// The schema of a parameter that is a text.
    pub fn text(about: &str) -> Value {
        json!({ "type": "string", "description": about })
    }
}

impl Bundle {
    /// They name no file, so they are the same for all agents and providers can cache them.
    pub fn tools(&self) -> Vec<Tool> {
        let wording = self.wording();
        let list = |name, description| Tool::new(name, description, json!({}), &[]);
        let read =
            |name, description, parameters| Tool::new(name, description, parameters, &["name"]);
        let mut tools = Vec::new();
        if self.linked().next().is_some() {
            let parameters = json!({ "name": Tool::text(wording.context_name) });
            tools.push(list(Tool::LIST_CONTEXT, wording.list_context));
            tools.push(read(Tool::READ_CONTEXT, wording.read_context, parameters));
        }
        if !self.skills.is_empty() {
            let parameters = json!({
                "name": Tool::text(wording.skill_name),
                "file": Tool::text(wording.skill_file),
            });
            tools.push(list(Tool::LIST_SKILLS, wording.list_skills));
            tools.push(read(Tool::READ_SKILL, wording.read_skill, parameters));
        }
        tools
    }
}
