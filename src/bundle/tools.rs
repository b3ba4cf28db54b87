//! The tools through which a model reads what is not in its prompt, and those of the agent itself.

use serde_json::json;

use super::{Bundle, Wording};
use crate::llm::Tool;

impl Bundle {
    pub fn tools(&self) -> impl Iterator<Item = &Tool> {
        let wording = self.wording();
        let [for_files, for_skills] = wording.tools.get_or_init(|| built_in(wording));
        let for_files = self.linked().next().map(|_| for_files);
        let ours = for_files
            .into_iter()
            .chain(self.skills.first().map(|_| for_skills));
        ours.flatten()
            .chain(self.agent.runtime.tools().map(|(tool, _)| tool))
    }

    /// All tools that a request offers, with those for hand-offs.
    pub fn offered_tools(&self) -> Vec<&Tool> {
        let handoffs = self.handoffs.iter().map(|it| &it.tool);
        self.tools().chain(handoffs).collect()
    }
}

/// They name no file, so they are the same for all agents and providers can cache them.
fn built_in(wording: &Wording) -> [[Tool; 2]; 2] {
    let list = |name, description| Tool::new(name, description, json!({}), &[]);
    let read = |name, description, parameters| Tool::new(name, description, parameters, &["name"]);
    let file = json!({ "name": Tool::text(wording.context_name) });
    let skill = json!({
        "name": Tool::text(wording.skill_name),
        "file": Tool::text(wording.skill_file),
    });
    [
        [
            list(Tool::LIST_CONTEXT, wording.list_context),
            read(Tool::READ_CONTEXT, wording.read_context, file),
        ],
        [
            list(Tool::LIST_SKILLS, wording.list_skills),
            read(Tool::READ_SKILL, wording.read_skill, skill),
        ],
    ]
}
