//! The tools through which a model reads what is not in its prompt, and those of the agent itself.

use serde_json::json;

use super::Bundle;
use crate::llm::Tool;

impl Bundle {
    /// Ours name no file, so they are the same for all agents and providers can cache them.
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
        tools.extend(self.agent.runtime.tools().map(|(tool, _)| tool.clone()));
        tools
    }

    /// All tools that a request offers, with those for hand-offs.
    pub fn offered_tools(&self) -> Vec<Tool> {
        let handoffs = self.handoffs.iter().map(|it| it.tool.clone());
        self.tools().into_iter().chain(handoffs).collect()
    }
}
