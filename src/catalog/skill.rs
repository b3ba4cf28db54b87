//! A procedure that the model loads for one kind of task.

use std::sync::Arc;

use super::{Access, Text};
use crate::diagnostic::Levels;
use crate::name::ProjectPath;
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
    /// These are the names of its other files, which no bundle can carry.
    #[serde(skip)]
    pub assets: Vec<String>,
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

impl Skill {
    /// The path of each of its files, with its name in the skill.
    pub fn paths(&self) -> impl Iterator<Item = (&str, ProjectPath)> {
        let main = self.text.path();
        let names = self.files.iter().map(|file| &file.name).chain(&self.assets);
        names
            .map(String::as_str)
            .chain([main.file_name()])
            .map(|name| (name, [main.folder(), name].concat().into()))
    }
    /// The same skill as seen from outside `folder`.
    pub fn within(&self, folder: &str) -> Self {
        let files = self.files.iter().map(|file| SkillFile {
            name: file.name.clone(),
            source: file.source.within(folder),
        });
        Self {
            text: Arc::new(self.text.within(folder)),
            files: files.collect(),
            ..self.clone()
        }
    }
}

impl SkillFile {
    /// Its body: front matter is part of it, as it is no setting of ours.
    pub fn content(&self) -> &str {
        &self.source.text[self.source.body_from(0)]
    }
}
