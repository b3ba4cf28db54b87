//! The tool with which a model hands its conversation to another agent.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::wording::Wording;
use crate::catalog::{Agent, Catalog};
use crate::language::Language;
use crate::llm::Tool;
use crate::name;

/// OpenAI takes no longer name for a tool.
const LONGEST_NAME: usize = 64;

#[derive(Debug, Clone, PartialEq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Handoff {
    /// The id of the agent that takes over.
    pub agent: String,
    /// The language of that agent's bundle, where it has none in this one's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<Language>,
    /// The tool's description holds that of the agent.
    pub described: bool,
    #[serde(flatten)]
    pub tool: Tool,
}

impl Handoff {
    /// A target that the agent's owner may not see is only named.
    pub(super) fn all(agent: &Agent, language: &Language, catalog: &Catalog) -> Vec<Self> {
        let targets = agent
            .runtime
            .handoffs
            .iter()
            .filter_map(|id| catalog.agent(&id.value));
        let handoff = |target: &Agent| {
            let about = target
                .description
                .get(language)
                .filter(|_| agent.may_see(&target.access));
            let opening = format!("{} {}.", Wording::of(language).hand_off, target.id);
            let description = about.map_or(opening.clone(), |about| format!("{opening} {about}"));
            Self {
                agent: target.id.clone(),
                language: Some(target.language_near(language).clone()).filter(|it| it != language),
                described: about.is_some(),
                tool: Tool::new(&Self::tool_name(&target.id), &description, json!({}), &[]),
            }
        };
        targets.map(|it| handoff(it)).collect()
    }

    pub fn tool_name(id: &str) -> String {
        let plain = name::portable(id).replace(|it: char| !it.is_ascii_alphanumeric(), "_");
        let mut name = format!("transfer_to_{}", plain.to_ascii_lowercase());
        name.truncate(LONGEST_NAME);
        name
    }
}
