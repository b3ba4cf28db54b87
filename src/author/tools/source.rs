//! What an import is made of: each source that takes the place of some of the tools' files.

use std::collections::{BTreeMap, BTreeSet};

use super::super::settings::Setting;
use crate::catalog::CodingTool;
use crate::coding_tools::SKILL_FILE;
use crate::name::{ProjectPath, apply, keywords};

pub(super) type Tools = BTreeSet<CodingTool>;

/// The key of the manifest that lists a source.
#[apply(keywords)]
pub enum Listing {
    Context,
    Skills,
    Subagents,
}

/// It is moved whole or not at all.
pub(super) struct Source {
    pub listing: Listing,
    /// It is listed by these names. A text that is for several folders has one for each.
    pub names: Vec<String>,
    pub tools: Tools,
    /// The tools' files that it replaces.
    pub originals: Vec<ProjectPath>,
    /// So many copies of it are among them.
    pub copies: usize,
    /// The files that it imports, at any depth.
    pub imports: Vec<ProjectPath>,
    pub files: Vec<NewFile>,
}

impl Source {
    /// Its originals, where each skill is named by its `SKILL.md` alone.
    pub fn mains(&self) -> impl Iterator<Item = &ProjectPath> {
        let skills = Vec::from_iter(
            self.originals
                .iter()
                .filter(|it| it.file_name() == SKILL_FILE),
        );
        self.originals.iter().filter(move |path| {
            skills
                .iter()
                .all(|main| main == path || !path.starts_with(main.folder()))
        })
    }
}

pub(super) struct NewFile {
    pub path: ProjectPath,
    /// The files that it stands for. It is made from the first.
    pub from: Vec<ProjectPath>,
    pub content: NewContent,
}

pub(super) enum NewContent {
    /// The links in `body` still start from the file that it is made from.
    Markdown {
        settings: String,
        body: String,
    },
    Text(String),
    /// A copy in which only the links change.
    Links,
    Copy,
}

/// What a person should know of an import.
#[derive(Default)]
pub struct Remarks {
    /// Each file that stays where it is, with the reason.
    pub left: BTreeMap<ProjectPath, String>,
    /// The files that seem to have been copies of each other, with their texts.
    pub drifted: Vec<[(ProjectPath, String); 2]>,
    /// The texts that the tools loaded for different work, and now load for the widest.
    pub widened: Vec<ProjectPath>,
}

impl Remarks {
    pub(super) fn leave(&mut self, path: &ProjectPath, why: &str) {
        self.left
            .entry(path.clone())
            .or_insert_with(|| why.to_owned());
    }
}

/// The line of front matter that keeps a text to `tools`.
pub(super) fn only_for(tools: &Tools) -> String {
    format!("coding_tools: {}\n", ids(tools))
}

pub(super) fn ids(tools: &Tools) -> String {
    Setting::Names(tools.iter().map(ToString::to_string).collect()).written(false)
}

pub(super) const RESTRICTED: &str =
    "it is restricted, and an export writes only what everyone may see";
pub(super) const NEVER_LOADED: &str = "no tool loads it";
pub(super) const POWERFUL: &str =
    "it sets hooks, permissions or MCP servers, which katalog never writes";
pub(super) const DRIFTED: &str =
    "another copy has its name and differs; make them the same, and import again";

/// A body that opens with a rule would be taken for front matter, unless it has some above it.
pub(super) fn markdown(settings: &str, body: &str) -> String {
    if settings.is_empty() && !body.starts_with("---") && !body.starts_with("+++") {
        return format!("{body}\n");
    }
    format!("---\n{settings}---\n\n{body}\n")
}
