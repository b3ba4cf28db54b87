//! A procedure that the model loads for one kind of task.

use std::sync::Arc;

use super::{Access, Text};
use crate::diagnostic::Levels;
use crate::source::Source;

#[derive(Debug, Clone)]
pub struct Skill {
    /// The name of its folder.
    pub name: String,
    pub slug: String,
    /// Otherwise no agent gets it.
    pub enabled: bool,
    /// `SKILL.md`.
    pub text: Arc<Text>,
    /// The text files beside it, sorted by name.
    pub files: Vec<SkillFile>,
    pub access: Access,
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
