//! How a coding tool sends what it has loaded.

use std::sync::Arc;

use super::{Access, Text};
use crate::llm::RawCount;

/// What a tool puts around a file's body.
#[derive(Debug, Default, Hash)]
pub struct Frame {
    /// Front matter stands here, where the tool sends it.
    pub before: String,
    pub after: String,
}

impl Frame {
    pub fn new(before: impl Into<String>, after: impl Into<String>) -> Self {
        Self {
            before: before.into(),
            after: after.into(),
        }
    }
}

/// How a tool sends one file.
#[derive(Debug, Default)]
pub struct Envelope {
    /// What is left of the file's own text where the tool cuts it or drops its comments.
    pub text: Option<Arc<Text>>,
    pub frame: Frame,
    /// The tool sends the file so many more times.
    pub repeats: usize,
    /// Part of the file was written by `katalog export`.
    pub has_export: bool,
    /// The globs that say in katalog's dialect what the rule's own mean to the tool.
    pub globs: Vec<String>,
}

/// What a tool sends besides the files that are bound to it.
#[derive(Debug, Clone, Default)]
pub struct Extras {
    pub passages: Vec<Passage>,
    /// The texts that `katalog export` wrote and the model may ask for: skills, and rules without paths.
    pub exported_offers: Vec<String>,
    /// The tool adds sentences of this length only for a repository that has such files.
    pub own_words: RawCount,
    /// A full list pushes out so many tokens of the tool's own entries.
    pub displaced: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Passage {
    pub kind: PassageKind,
    pub text: String,
    /// The access of the file that it tells of.
    pub access: Access,
    /// That file was written by `katalog export`.
    pub is_exported: bool,
    /// With any, it is sent only for work on a path that they match.
    pub globs: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum PassageKind {
    /// An entry in a list of skills, commands, agents or rules.
    Listed,
    /// A file that `katalog export` wrote. The catalogue lists its sources in its place.
    Exported,
    /// The same once more.
    Repeated,
}

impl Extras {
    pub fn at_start(&self) -> impl Iterator<Item = &Passage> {
        self.passages.iter().filter(|it| it.globs.is_empty())
    }
}
