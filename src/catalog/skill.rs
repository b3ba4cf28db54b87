//! A procedure that the model loads for one kind of task.

use std::sync::Arc;

use super::Document;
use crate::name::ProjectPath;
use crate::text::source::Source;

/// A document that is named after its folder, with the files beside it.
#[derive(Debug, Clone)]
pub struct Skill {
    /// The skill's `SKILL.md`.
    pub document: Document,
    /// The text files beside `SKILL.md`, sorted by name.
    pub files: Vec<SkillFile>,
    /// The names of the skill's other files, which no bundle carries, but an export and a pull do.
    pub assets: Vec<String>,
}

impl std::ops::Deref for Skill {
    type Target = Document;

    fn deref(&self) -> &Document {
        &self.document
    }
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
        let main = self.original.path();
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
            document: self.document.within(folder),
            files: files.collect(),
            assets: self.assets.clone(),
        }
    }
}

impl SkillFile {
    /// Its body: front matter is part of it, as it is no setting of ours.
    pub fn content(&self) -> &str {
        &self.source.text[self.source.body_from(0)]
    }
}
