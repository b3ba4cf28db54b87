//! Which tools get a text, and when.

use std::collections::BTreeSet;

use crate::catalog::{Binding, CodingTool, Delivery, all_in};
use crate::coding_tools::rule_folders;
use crate::order::IntoSet;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Extent {
    /// For all work in this folder, which ends in `/`. The empty one stands for always.
    Folder(String),
    Paths(Vec<String>),
    OnDemand,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reach {
    pub extent: Extent,
    pub tools: BTreeSet<CodingTool>,
}

impl Extent {
    pub const ALWAYS: Self = Self::Folder(String::new());

    /// A tool reads files by itself, so `read_tool` makes no difference.
    pub fn of(binding: &Binding) -> Self {
        match &binding.folder {
            _ if binding.delivery == Delivery::Injected => Self::ALWAYS,
            Some(folder) => Self::Folder(folder.clone()),
            None if binding.paths.is_empty() => Self::OnDemand,
            None => Self::Paths(binding.paths.clone()),
        }
    }

    /// Whether a text is loaded for this reason whenever it would be for `other`.
    pub fn covers(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Folder(outer), Self::Folder(inner)) => inner.starts_with(outer),
            (Self::Folder(outer), Self::Paths(globs)) => {
                globs.iter().all(|it| it.starts_with(outer))
            }
            (Self::Paths(all), Self::Paths(some)) => some.iter().all(|it| all.contains(it)),
            _ => self == other,
        }
    }
}

impl Reach {
    /// The reaches of one text, merged where they are alike or would bring it to some tool twice.
    pub fn merged(reaches: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut all = Vec::<Self>::new();
        for mut new in reaches {
            while let Some((at, extent)) = all
                .iter()
                .enumerate()
                .find_map(|(at, old)| Some((at, old.joined(&new)?)))
            {
                new = Self {
                    extent,
                    tools: &all.remove(at).tools | &new.tools,
                };
            }
            all.push(new);
        }
        all
    }

    /// The extent that serves both, if they belong together.
    fn joined(&self, other: &Self) -> Option<Extent> {
        match (&self.extent, &other.extent) {
            (Extent::Paths(own), Extent::Paths(more)) => Some(Extent::Paths(
                own.iter()
                    .chain(more.iter().filter(|it| !own.contains(it)))
                    .cloned()
                    .collect(),
            )),
            (own, same) if own == same => Some(own.clone()),
            _ if self.readers().is_disjoint(&other.readers()) => None,
            (wider, other) | (other, wider) if wider.covers(other) => Some(wider.clone()),
            (Extent::Folder(folder), Extent::Paths(globs))
            | (Extent::Paths(globs), Extent::Folder(folder))
                if globs.iter().any(|it| may_match_in(it, folder)) =>
            {
                let has_globs = self
                    .tools
                    .union(&other.tools)
                    .all(|tool| !rule_folders(*tool).is_empty());
                Some(if has_globs {
                    Extent::Paths([globs.clone(), vec![all_in(folder)]].concat())
                } else {
                    Extent::ALWAYS
                })
            }
            _ => None,
        }
    }

    /// Its tools, and those that read the files in which these get a text.
    fn readers(&self) -> BTreeSet<CodingTool> {
        use CodingTool::{Careti, ClaudeCode, Codex, Copilot, Cursor, GeminiCli};
        let others = self.tools.iter().flat_map(|tool| match tool {
            Codex | Careti => &[Codex, Copilot, Cursor, Careti][..],
            ClaudeCode | GeminiCli => &[Copilot],
            Copilot | Cursor => &[],
        });
        self.tools.iter().chain(others).copied().into_set()
    }
}

fn may_match_in(glob: &str, folder: &str) -> bool {
    let start = glob.split(['*', '?', '[', '{']).next().unwrap_or_default();
    !glob.contains('/') || folder.starts_with(start) || start.starts_with(folder)
}
