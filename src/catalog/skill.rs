//! A procedure that the model loads for one kind of task.

use std::sync::Arc;

use super::{Access, Text};
use crate::diagnostic::Levels;
use crate::text::source::Source;

/// It serialises as its settings, which is how `diff` finds those that changed.
#[derive(Debug, Clone, serde::Serialize)]
pub struct Skill {
    /// A skill is named after its folder.
    #[serde(skip)]
    pub name: String,
    #[serde(skip)]
    pub slug: String,
    pub enabled: bool,
    /// This is its `SKILL.md`.
    #[serde(flatten)]
    pub text: Arc<Text>,
    /// These are the text files beside it, sorted by name.
    #[serde(skip)]
    pub files: Vec<SkillFile>,
    #[serde(flatten)]
    pub access: Access,
    #[serde(rename = "checks")]
    pub levels: Levels,
}

#[derive(Debug, Clone)]
pub struct SkillFile {
    /// Its path in the skill's folder.
    pub name: String,
    pub source: Arc<Source>,
}

impl SkillFile {
    /// Its body: front matter is part of it, as it is no setting of ours.
    pub fn content(&self) -> &str {
        &self.source.text[self.source.body_from(0)]
    }
}
